//! A baseline's `pins.txt`, which makes its driver behave alike on every host. A CPU driver generates code for the
//! host's processor, and so has other faults on another.

use super::{
    Sources, is_of_driver,
    lines::{self, Text},
};
use crate::{
    base::{name::is_word, sys},
    device::DeviceId,
    results::Pins,
};
use anyhow::{Context, Result, bail, ensure};
use std::env;

/// Ends the line of a pin that a processor without AVX2 could not follow.
const IF_AVX2: &str = "if avx2";

impl Sources {
    /// The pins of the baselines that are of this device's driver. A variable that the user has set stays theirs.
    pub fn pins(&self, device: &DeviceId) -> Result<Pins> {
        let mut pins = Pins::new();
        for folder in &self.baseline {
            let path = folder.join("pins.txt");
            if !path.is_file() || !is_of_driver(folder, device)? {
                continue;
            }
            for (number, line) in Text::read(&path)?.lines() {
                let pin =
                    parse(line, sys::has_avx2()).with_context(|| format!("{}:{number}", path.display()));
                pins.extend(pin?);
            }
        }
        pins.retain(|name, _| env::var_os(name).is_none());
        Ok(pins)
    }
}

fn parse(line: &str, has_avx2: bool) -> Result<Option<(String, String)>> {
    let line = lines::unquoted(line.split('#').next().unwrap_or_default());
    if line.is_empty() {
        return Ok(None);
    }
    let (name, rest) = line.split_once('=').context("write `NAME=VALUE`")?;
    let (name, mut words) = (name.trim(), rest.split_whitespace());
    let value = lines::unquoted(words.next().context("write `NAME=VALUE`")?);
    // A baseline is data. It must not choose what code the workers load.
    let names_code = ["LD_", "OCL_ICD_", "OPENCL_"].iter().any(|start| name.starts_with(start))
        || ["PATH", "DIR", "PLUGINS"].iter().any(|end| name.ends_with(end));
    ensure!(
        is_word(name) && name == name.to_uppercase() && !names_code,
        "{name:?} cannot be pinned; name a variable of the driver, in capitals"
    );
    ensure!(value.split(['-', '.']).all(is_word), "{value:?} is no value to pin; write a word or a number");
    let applies = match &*Vec::from_iter(words).join(" ").to_lowercase() {
        "" => true,
        IF_AVX2 => has_avx2,
        _ => bail!("only `{IF_AVX2}` may follow the value"),
    };
    Ok(applies.then(|| (name.into(), value.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_is_a_plain_setting_that_the_processor_can_follow() {
        let pin = Some(("ARCH".into(), "core-avx2".into()));
        assert_eq!(parse("ARCH = core-avx2  IF  avx2 # why", true).unwrap(), pin);
        assert_eq!(parse("ARCH=core-avx2", false).unwrap(), pin);
        assert_eq!(parse("ARCH=core-avx2 if avx2", false).unwrap(), None);
        for wrong in ["ARCH", "ARCH=", "arch=x", "LD_PRELOAD=x.so", "PATH=bin", "A=/tmp", "A=b if sse"] {
            assert!(parse(wrong, true).is_err(), "{wrong}");
        }
    }
}
