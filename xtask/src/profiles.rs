//! `profiles`: whether the suite accuses a device that is correct, but differs from the driver beneath.

use crate::layered::{Beneath, NONE};
use anyhow::{Context, Result, ensure};
use faulty_layer::{PROFILES, Profile};
use harness::{
    base::{Finding, Outcome, Status},
    results::{
        Record,
        baseline::{Baseline, Sources, Verdict},
        report::text::{counted, printable, unfinished},
    },
};
use std::{collections::HashMap, env, path::PathBuf, process::Command};

/// The most cases that are shown of one profile.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Profiles, and areas, tests or cases as for run-all. No profile: each. No others: all of wimpy mode
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The real driver under the layer
    #[arg(long, value_name = "SPEC")]
    device: Option<String>,
    /// Leave out these tests or cases; repeatable
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Run part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Worker processes
    #[arg(long, value_name = "N")]
    jobs: Option<String>,
    /// The deadline per case and per build
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// Keep the results of each run in a new folder in this one
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Inject this fault under each profile, to see that the profile does not hide it
    #[arg(long, value_name = "FAULT", default_value = NONE)]
    fault: String,
    /// Print the profiles
    #[arg(long)]
    list: bool,
}

impl Args {
    /// The profiles that are named, and the arguments that run the cases that are.
    fn split(&self) -> Result<(Vec<&'static Profile>, Vec<&str>)> {
        let (mut profiles, mut arguments) = (Vec::<&Profile>::new(), vec!["run-all", "--wimpy"]);
        for name in &self.names {
            match faulty_layer::choose_profile(name).ok().flatten() {
                Some(profile) => profiles.push(profile),
                None => arguments.push(name),
            }
        }
        arguments.extend(self.exclude.iter().flat_map(|name| ["--exclude", name]));
        for (flag, value) in [("--shard", &self.shard), ("--jobs", &self.jobs), ("--timeout", &self.timeout)]
        {
            arguments.extend(value.iter().flat_map(|value| [flag, value]));
        }
        faulty_layer::choose(&self.fault)
            .ok()
            .with_context(|| format!("no fault is named {:?}", self.fault))?;
        let is_named =
            |profile: &&Profile| profiles.is_empty() || profiles.iter().any(|it| it.name == profile.name);
        Ok((PROFILES.iter().filter(is_named).collect(), arguments))
    }
}

/// Says whether no profile has a finding or an error of the suite that the driver beneath lacks.
pub fn run(args: &Args) -> Result<bool> {
    if args.list {
        PROFILES.iter().for_each(|profile| println!("{:<17} {}", profile.name, profile.description));
        return Ok(true);
    }
    let (profiles, arguments) = args.split()?;
    let (beneath, scratch) = (Beneath::new(args.device.as_deref())?, tempfile::tempdir()?);
    let lists = beneath.baseline.iter().map(|folder| folder.join("flakes.txt")).filter(|path| path.exists());
    let flakes = Baseline::load(&Sources { flakes: lists.collect(), ..Sources::default() })?;
    let results = |fault: &str, profile: &str| {
        let out = args.out.as_deref().unwrap_or(scratch.path()).join(profile);
        // Older results would be read as this run's if it could not start.
        ensure!(!out.exists(), "{} exists; remove it, or give another --out", out.display());
        let mut command = Command::new(env::current_exe()?);
        // All is built already.
        let run =
            beneath.run(command.args(&arguments).env_remove("CARGO_MANIFEST_DIR"), fault, profile, &out)?;
        ensure!(run.fired || profile == NONE, "the OpenCL loader did not load the layer; ocl-icd 2.3 does");
        ensure!(run.lacking == 0, "{}", unfinished(run.lacking));
        Ok(run.records)
    };

    let usual = results(NONE, NONE).context("cannot run the driver beneath; --list names the profiles")?;
    println!("{:<17} {}", "beneath", tally(&usual));
    let usual = HashMap::<_, _>::from_iter(usual.iter().map(|record| (&record.name, &record.outcome)));
    let (mut passed, mut ran) = (true, false);
    for Profile { name, .. } in profiles {
        let records = results(&args.fault, name).with_context(|| format!("cannot run {name}"))?;
        let new = |record: &Record| news(record, usual.get(&record.name).copied(), &flakes);
        let accusations = Vec::from_iter(records.iter().filter_map(new));
        println!("{name:<17} {}; {} beyond the driver beneath", tally(&records), accusations.len());
        accusations.iter().take(SHOWN).for_each(|line| println!("    {}", printable(line)));
        if accusations.len() > SHOWN {
            println!("    and {} more", accusations.len() - SHOWN);
        }
        passed &= accusations.is_empty();
        ran |= records.iter().any(|record| record.outcome.status != Status::Skip);
    }
    ensure!(ran, "no case ran under any profile");
    Ok(passed)
}

fn tally(records: &[Record]) -> String {
    let count =
        |counts: fn(Status) -> bool| records.iter().filter(|record| counts(record.outcome.status)).count();
    let (ran, failed) = (count(|status| status != Status::Skip), count(Status::is_failure));
    format!("{} ran, {} skipped, {failed} failed", counted(ran, "case"), records.len() - ran)
}

/// What a case shows under a profile and not on the driver beneath, unless it is a known flake of that driver.
fn news(record: &Record, beneath: Option<&Outcome>, flakes: &Baseline) -> Option<String> {
    let Record { name, outcome } = record;
    if outcome.status == Status::Missing {
        let is_usual =
            beneath.is_some_and(|usual| usual.is_error_of_the_suite() && usual.cause() == outcome.cause());
        return (!is_usual).then(|| format!("{name}: {}", outcome.summary()));
    }
    let usual = Vec::from_iter(beneath.into_iter().flat_map(Outcome::findings).map(Finding::key));
    let mut gained = outcome.clone();
    gained.evidence_mut().findings.retain(|finding| !usual.contains(&finding.key()));
    let first = gained.findings().first().filter(|_| outcome.status.is_failure())?;
    let is_flake = flakes.judge(name, &gained).verdict == Verdict::KnownFlake;
    let keys = Vec::from_iter(gained.findings().iter().map(Finding::key)).join(" ");
    (!is_flake).then(|| format!("{name}: {keys}: {}", first.message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layered::tests::{failure, known};

    #[test]
    fn only_what_the_driver_beneath_lacks_is_new() {
        let flakes = known("flakes.txt", "#known-findings: program/late\nflaky\n");
        let new = |name: &str, outcome, beneath: Outcome| {
            news(&Record { name: name.into(), outcome }, Some(&beneath), &flakes).unwrap_or_default()
        };
        let (pass, panic) = (Outcome::new(Status::Pass, ""), Outcome::error_of_the_suite("it panicked"));
        assert_eq!(new("a.t", pass.clone(), failure(&["type"])), "");
        assert_eq!(new("a.t", failure(&["type"]), failure(&["type", "pixels"])), "");
        assert_eq!(
            new("a.t", failure(&["type", "pixels"]), failure(&["type"])),
            "a.t: program/pixels: wrong"
        );
        assert_eq!(
            new("a.t", failure(&["late"]), Outcome::new(Status::Skip, "")),
            "a.t: program/late: wrong"
        );

        assert_eq!(new("a.flaky", failure(&["late", "type"]), failure(&["type"])), "");
        assert!(new("a.flaky", failure(&["pixels"]), pass.clone()).contains("program/pixels"));

        assert_eq!(new("a.t", panic.clone(), panic.clone()), "");
        assert_eq!(new("a.flaky", panic, pass), "a.flaky: error of the suite: it panicked");
        let lost = Outcome::new(Status::Missing, "interrupted");
        assert_eq!(new("a.t", lost.clone(), lost), "a.t: interrupted");
    }
}
