//! The options that reach workers, and so test bodies.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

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
    /// Print each OpenCL call to standard error as it is made
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trace: bool,
    #[command(flatten, next_help_heading = "Atomics")]
    pub atomics: AtomicSwitches,
    #[command(flatten, next_help_heading = "Offline compilation")]
    pub compilation: Compilation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CompilationMode {
    Online,
    Binary,
    SpirV,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CacheMode {
    CompileIfAbsent,
    ForceRead,
    Overwrite,
    DumpClFiles,
}

/// How source becomes a program, as in the CTS.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct Compilation {
    /// Give the driver source, or what an offline compiler makes of it
    #[arg(long, value_name = "MODE", value_enum, default_value = "online")]
    pub compilation_mode: CompilationMode,
    /// When to run the offline compiler
    #[arg(long, value_name = "MODE", value_enum, default_value = "compile-if-absent")]
    pub compilation_cache_mode: CacheMode,
    /// The folder of sources and compiled files
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub compilation_cache_path: PathBuf,
    /// The offline compiler
    #[arg(long, value_name = "COMMAND", default_value = "cl_offline_compiler")]
    pub compilation_program: String,
    /// Do not validate SPIR-V
    #[arg(long)]
    pub disable_spirv_validation: bool,
    /// The validator of SPIR-V
    #[arg(long, value_name = "COMMAND", default_value = "spirv-val")]
    pub spirv_validator: String,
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
        let matches = <Self as clap::Args>::augment_args(clap::Command::new("")).get_matches_from([""]);
        clap::FromArgMatches::from_arg_matches(&matches).expect("every setting has a default")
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
        let flags = "--seed 7 --old-api --max-device-threads 3 --compilation-mode spir-v";
        let flags = Vec::from_iter(flags.split(' ').map(String::from));
        assert_eq!(parse(&flags).to_flags(), flags);
    }
}
