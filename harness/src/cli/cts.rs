//! The command line and environment of the Khronos CTS, put in our terms.

use crate::runner::Options;
use anyhow::{Context, Result, bail, ensure};
use std::{ffi::OsString, num::NonZeroUsize, time::SystemTime};

/// Options with one dash, which clap would read as runs of letters.
const SPELLINGS: [(&str, &str); 10] = [
    ("-list", "--list"),
    ("-host", "--host"),
    ("-oldAPI", "--old-api"),
    ("-continueOnError", "--continue-on-error"),
    ("-noGlobalVariables", "--no-global-variables"),
    ("-noGenericAddressSpace", "--no-generic-address-space"),
    ("-useHostPtr", "--use-host-ptr"),
    ("-debug", "--print-source"),
    ("-internalIterations", "--iterations"),
    ("-maxDeviceThreads", "--max-device-threads"),
];

/// Replaces the options with one dash.
pub fn respell(args: &[OsString]) -> impl Iterator<Item = OsString> {
    args.iter()
        .map(|arg| SPELLINGS.iter().find(|(theirs, _)| arg == theirs).map_or(arg.clone(), |s| s.1.into()))
}

/// The type's part in a `P:gpu0` device name; empty for any type.
fn device_type(word: &str) -> Option<&'static str> {
    match word.strip_prefix("CL_DEVICE_TYPE_").map_or(word.into(), str::to_lowercase).as_str() {
        "gpu" => Some("gpu"),
        "cpu" => Some("cpu"),
        "accelerator" => Some("acc"),
        "custom" => Some("custom"),
        "all" | "default" => Some(""),
        _ => None,
    }
}

/// Takes the last name if `read` makes something of it.
fn pop<T>(names: &mut Vec<String>, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let value = read(names.last()?)?;
    names.pop();
    Some(value)
}

/// Takes the trailing words off the names, and applies them, the thread options and the environment.
pub fn apply(options: &mut Options, env: impl Fn(&str) -> Option<String>) -> Result<()> {
    let names = &mut options.names;
    if pop(names, |word| (word == "randomize").then_some(())).is_some() {
        options.settings.seed = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    }
    if let Some(count @ 1..) = pop(names, |word| word.parse::<i64>().ok()) {
        ensure!(count <= 1 << 24, "the element count {count} is above the limit of {}", 1 << 24);
        options.settings.elements = count as u32;
    }
    let kind = pop(names, device_type);
    let device = pop(names, |word| word.strip_prefix("id")?.parse::<u32>().ok());
    let platform = pop(names, |word| word.strip_prefix("pid")?.parse::<u32>().ok());
    if names.iter().any(|name| name == "all") {
        names.clear();
    }

    if options.device.is_none() {
        let index = |name| {
            env(name).map(|text| text.trim().parse().with_context(|| format!("{name}={text} is no number")))
        };
        let from_env = |text: String| {
            device_type(text.trim()).with_context(|| format!("CL_DEVICE_TYPE={text} is no type"))
        };
        let kind = kind.map(Ok).or_else(|| env("CL_DEVICE_TYPE").map(from_env)).transpose()?;
        let device = device.map(Ok).or_else(|| index("CL_DEVICE_INDEX")).transpose()?;
        let platform = platform.map(Ok).or_else(|| index("CL_PLATFORM_INDEX")).transpose()?;
        if kind.is_some_and(|kind| !kind.is_empty()) || device.is_some() || platform.is_some() {
            let (platform, device) = (platform.unwrap_or_default(), device.unwrap_or_default());
            options.device = Some(format!("{platform}:{}{device}", kind.unwrap_or_default()));
        }
    } else if kind.is_some_and(|kind| !kind.is_empty()) || device.is_some() || platform.is_some() {
        bail!("both --device and the trailing words choose a device; give one of them");
    }

    let cts = &options.cts;
    let single = cts.disable_threadpool || env("CL_TEST_SINGLE_THREADED").is_some();
    let threads = cts.num_worker_threads.or(single.then_some(1)).or(cts.num_threadpool_threads);
    options.jobs = options.jobs.or(threads.and_then(NonZeroUsize::new));
    options.wimpy |= env("CL_WIMPY_MODE").is_some();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        options: Options,
    }

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    fn read(line: &str, env: &[(&str, &str)]) -> Result<Options> {
        let mut options = Line::try_parse_from(respell(&words(line)))?.options;
        apply(&mut options, |name| env.iter().find(|entry| entry.0 == name).map(|entry| entry.1.into()))?;
        Ok(options)
    }

    #[test]
    fn trailing_words_are_taken_from_the_end_in_their_order() {
        let options = read("x a b pid1 id2 CL_DEVICE_TYPE_GPU 512 randomize -oldAPI -t 3", &[]).unwrap();
        assert_eq!((options.names.join(" "), options.device.unwrap()), ("a b".into(), "1:gpu2".into()));
        assert_eq!((options.settings.elements, options.jobs.unwrap().get()), (512, 3));
        assert!(options.settings.seed > 0 && options.settings.atomics.old_api);
        assert_eq!(read("x gpu id0", &[]).unwrap().names, ["gpu"]);
        assert!(read("x all a all", &[]).unwrap().names.is_empty());
    }

    #[test]
    fn only_the_scenario_of_wrong_objects_changes_what_cases_do() {
        let flags = |list| read(&format!("x --invalid-object-scenarios={list}"), &[]).unwrap().case_flags();
        assert!(["nullptr", "junk", ""].into_iter().all(|list| flags(list).is_empty()));
        assert_eq!(
            flags("valid_object_wrong_type"),
            ["--invalid-object-scenarios=nullptr,valid_object_wrong_type"]
        );
    }

    #[test]
    fn the_command_line_wins_over_the_environment() {
        let env = [("CL_DEVICE_TYPE", "cpu"), ("CL_PLATFORM_INDEX", "2"), ("CL_WIMPY_MODE", "")];
        let device = |line| read(line, &env).unwrap().device.unwrap();
        assert_eq!(
            [device("x"), device("x pid0 gpu"), device("x --device gpu0")],
            ["2:cpu0", "0:gpu0", "gpu0"]
        );
        assert!(read("x", &env).unwrap().wimpy);
        assert!(read("x", &[("CL_DEVICE_TYPE", "fpga")]).is_err());
        assert!(read("x --device cpu0 gpu", &[]).is_err());
    }
}
