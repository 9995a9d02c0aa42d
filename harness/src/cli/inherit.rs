//! The options that `--rerun-failed` takes over from the run that it reads.

use crate::{base::Settings, results::Reader, runner::Options};
use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args, Command, parser::ValueSource};
use std::{ffi::OsString, path::Path};

/// With the settings, these are all that a run records. Results may come from anyone, so they get no other say.
const FLAGS: [&str; 6] = ["device", "timeout", "batch", "jobs", "fail-on", "invalid-object-scenarios"];
const FILES: [&str; 3] = ["baseline", "skips", "flakes"];
const PROGRAMS: [&str; 2] = ["compilation-program", "spirv-validator"];

/// The arguments of `run` that the command line does not override. `matches` and `options` are of that line alone.
pub(super) fn arguments(
    run: &Path,
    command: &Command,
    matches: &ArgMatches,
    options: &Options,
) -> Result<Vec<OsString>> {
    let mut results = Reader::open(run)?;
    let recorded = results.conditions.options.take().map_or_else(|| of_replay(&mut results), Ok)?;
    let settings = Settings::augment_args(Command::new(""));
    let is_setting = |flag: &str| settings.get_arguments().any(|arg| arg.get_long() == Some(flag));
    let mut arguments = vec![format!("--seed={}", results.header.seed)];
    arguments.extend(results.header.wimpy.then(|| "--wimpy".into()));
    let (mut words, run) = (recorded.iter().map(String::as_str), run.display());
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let flag = flag.trim_start_matches('-');
        let arg = command.get_arguments().find(|arg| arg.get_long() == Some(flag));
        let arg =
            arg.filter(|_| FLAGS.contains(&flag) || FILES.contains(&flag) || is_setting(flag)).with_context(
                || format!("{run} was run with {word:.100?}, which --rerun-failed cannot take over"),
            )?;
        let value = value.or_else(|| arg.get_action().takes_values().then(|| words.next()).flatten());
        // The CTS's words and variables set the device and the workers too. No option could turn printing off again.
        if matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
            || flag == "device" && options.device.is_some()
            || flag == "jobs" && options.jobs.is_some()
            || matches!(flag, "trace" | "print-source")
        {
            continue;
        }
        let text = value.unwrap_or_default();
        // A shipped baseline lies elsewhere on each machine, and `run-all` finds this one's.
        if flag == "baseline"
            && !Path::new(text).exists()
            && matches!(matches.try_get_one("known_faults"), Ok(Some(true)))
        {
            continue;
        }
        ensure!(
            !PROGRAMS.contains(&flag),
            "{run} was run with --{flag} {text:?}; give that option again, since results may not start a program"
        );
        ensure!(
            !FILES.contains(&flag) || Path::new(text).exists(),
            "{run} was run with --{flag} {text:?}, which is not here; give --{flag} with its place"
        );
        arguments.push(value.map_or(format!("--{flag}"), |value| format!("--{flag}={value}")));
    }
    Ok(arguments.into_iter().map(OsString::from).collect())
}

/// The first release recorded a run's options only in its replay commands, between the program and the cases.
fn of_replay(results: &mut Reader) -> Result<Vec<String>> {
    for record in results {
        let record = record?;
        let Some(words) = record.outcome.evidence.and_then(|evidence| shlex::split(&evidence.replay)) else {
            continue;
        };
        // `--batch` comes last, and is that of one case.
        let flags = words.iter().skip_while(|word| !word.starts_with("--"));
        if !words.is_empty() {
            return Ok(flags
                .take_while(|&word| *word != record.name && word != "--batch")
                .cloned()
                .collect());
        }
    }
    Ok(Vec::new())
}
