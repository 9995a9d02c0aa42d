//! The options that reach workers, and so test bodies.

use serde::{Deserialize, Serialize};

/// What a case may depend on beside its name and the device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct Settings {
    /// A case's inputs depend on this and its name only
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Run each case N times, or until it fails
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// The problem size of the tests that have one
    #[arg(long, value_name = "N", default_value_t = 16384, value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    pub elements: u32,
    /// Print each program before it is built
    #[arg(long)]
    pub print_source: bool,
    #[command(flatten, next_help_heading = "Atomics")]
    pub atomics: AtomicSwitches,
}

/// The switches of `test_c11_atomics`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct AtomicSwitches {
    /// Use host threads and no device: checks the suite's own oracles
    #[arg(long)]
    pub host: bool,
    /// Use the atomic functions of OpenCL 1.2
    #[arg(long)]
    pub old_api: bool,
    /// Skip the cases with program-scope variables
    #[arg(long)]
    pub no_global_variables: bool,
    /// Skip the cases with generic pointers
    #[arg(long)]
    pub no_generic_address_space: bool,
    /// Share ordinary host memory with the device instead of an SVM allocation
    #[arg(long)]
    pub use_host_ptr: bool,
    /// Operations per thread
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub iterations: Option<u32>,
    /// The most work-items that contend
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65536))]
    pub max_device_threads: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, repeat: 1, elements: 16384, print_source: false, atomics: AtomicSwitches::default() }
    }
}

impl Settings {
    /// The flags that give these settings again, for a replay command.
    pub fn to_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        push_flags(&serde_json::json!(self), &serde_json::json!(Self::default()), &mut flags);
        flags
    }
}

/// Fields are named as their flags, so every field that differs from its default spells its own flag.
fn push_flags(group: &serde_json::Value, defaults: &serde_json::Value, flags: &mut Vec<String>) {
    use serde_json::Value;
    for (field, value) in group.as_object().into_iter().flatten() {
        let flag = format!("--{}", field.replace('_', "-"));
        match value {
            _ if *value == defaults[field] => {}
            Value::Object(_) => push_flags(value, &defaults[field], flags),
            Value::Bool(_) => flags.push(flag),
            Value::String(text) => flags.extend([flag, text.clone()]),
            number => flags.extend([flag, number.to_string()]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        settings: Settings,
    }

    #[test]
    fn flags_give_the_settings_back() {
        let parse = |flags: &[String]| Line::parse_from([&["x".into()], flags].concat()).settings;
        assert_eq!(parse(&[]), Settings::default());
        let flags = ["--seed", "7", "--old-api", "--max-device-threads", "3"].map(String::from);
        assert_eq!(parse(&flags).to_flags(), flags);
    }
}
