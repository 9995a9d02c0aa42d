//! The options of a run, which the area binaries and `run-all` share.

use crate::{
    base::{Settings, wrong_objects},
    results::{
        Shard,
        baseline::{FailOn, Sources},
    },
};
use clap::Args;
use std::{
    ffi::OsString,
    num::NonZeroUsize,
    path::{self, PathBuf},
    time::Duration,
};

/// The options of a run.
#[derive(Clone, Debug, Args)]
pub struct Options {
    /// Areas, tests or cases; `*` is a wildcard. None: everything
    #[arg(value_name = "NAME", allow_negative_numbers = true)]
    pub names: Vec<String>,
    /// Leave out these tests or cases; repeatable
    #[arg(long, value_name = "NAME")]
    pub exclude: Vec<String>,
    /// gpu0, cpu1, P:D, or part of a device's or platform's name. None: the first device
    #[arg(long, value_name = "SPEC")]
    pub device: Option<String>,
    /// Print the names of the tests; loads no driver
    #[arg(long)]
    pub list: bool,
    /// Print the names of the cases; loads no driver
    #[arg(long)]
    pub list_cases: bool,
    /// Print each test with the clauses of the specification that it checks; loads no driver
    #[arg(long, conflicts_with_all = ["list", "list_cases"])]
    pub list_clauses: bool,
    /// A quick subset with some cases of every test
    #[arg(short, long)]
    pub wimpy: bool,
    /// The quickest subset: one of the wimpy cases of every test
    #[arg(long)]
    pub smoke: bool,
    /// Worker processes [default: the cores, at most 16, and fewer for a short run]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Cases per program; 1 builds every case alone [default: each test's choice]
    #[arg(long, value_name = "N")]
    pub batch: Option<NonZeroUsize>,
    /// The deadline per case and per build [default: 60, and less for tests that expect hangs]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// Run part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub known: Sources,
    #[command(flatten)]
    pub fail_on: FailOn,
    /// Write the results, the reports and the evidence of each failure here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Finish the run whose results are in --out, keeping the cases that it has done
    #[arg(long, requires = "out")]
    pub resume: bool,
    /// Run the cases that failed in this --out folder or results.jsonl, with its seed and options
    #[arg(long, value_name = "RUN")]
    pub rerun_failed: Option<PathBuf>,
    /// For `git bisect run`: exit with 125 if the driver could not be judged
    #[arg(long, conflicts_with = "resume")]
    pub bisect: bool,
    /// Stop at the first failure that counts; the rest are Missing
    #[arg(long)]
    pub fail_fast: bool,
    /// Let the driver print to standard error
    #[arg(short, long)]
    pub verbose: bool,
    /// Run in this process, with no worker and no deadline, for a debugger
    #[arg(long)]
    pub in_process: bool,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten, next_help_heading = "From the Khronos CTS")]
    pub cts: CtsOptions,
    /// The arguments as given, for `--in-process` to hand to an area's binary.
    #[arg(skip)]
    pub given: Vec<OsString>,
}

/// The CTS's options that have no counterpart of the same name.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CtsOptions {
    /// Like --jobs
    #[arg(long, value_name = "N")]
    pub(crate) num_worker_threads: Option<usize>,
    /// Like --jobs
    #[arg(short = 't', long, value_name = "N")]
    pub(crate) num_threadpool_threads: Option<usize>,
    /// Like --jobs 1
    #[arg(short = 'm', long)]
    pub(crate) disable_threadpool: bool,
    /// No effect: a run always goes on
    #[arg(long)]
    pub(crate) continue_on_error: bool,
    /// With valid_object_wrong_type, negative tests also pass live objects of the wrong kind. NULL is always tried
    #[arg(long, value_name = "LIST")]
    pub(crate) invalid_object_scenarios: Option<String>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("give I/N with I from 1 to N, as in 2/4")
}

impl Options {
    /// Whether a list is asked for instead of a run.
    pub fn only_lists(&self) -> bool {
        self.list || self.list_cases || self.list_clauses
    }

    /// Whether only cases of wimpy mode are asked for.
    pub(crate) fn is_quick(&self) -> bool {
        self.wimpy || self.smoke
    }

    /// The flags that make a later run of a case the same as this one.
    pub fn replay_flags(&self) -> Vec<String> {
        let flag = |name: &str, value: Option<String>| value.map(|value| [name.into(), value]);
        let flags = [
            flag("--device", self.device.clone()),
            flag("--timeout", self.timeout.map(|timeout| timeout.as_secs_f64().to_string())),
        ];
        flags.into_iter().flatten().flatten().chain(self.case_flags()).collect()
    }

    /// The flags that a run records, for `--rerun-failed`. Their files can be found from any folder.
    pub(crate) fn recorded_flags(&self) -> Vec<String> {
        let numbers = [("--batch", self.batch), ("--jobs", self.jobs)];
        let numbers = numbers.into_iter().filter_map(|(flag, number)| Some((flag, number?.to_string())));
        let Sources { baseline, skips, flakes } = &self.known;
        let files = [("--baseline", baseline), ("--skips", skips), ("--flakes", flakes)].into_iter();
        let whole = |file: &PathBuf| path::absolute(file).unwrap_or(file.clone()).display().to_string();
        let files = files.flat_map(|(flag, files)| files.iter().map(move |file| (flag, whole(file))));
        let others = numbers.chain(files).chain(self.fail_on.words().map(|words| ("--fail-on", words)));
        self.replay_flags().into_iter().chain(others.flat_map(|(flag, value)| [flag.into(), value])).collect()
    }

    /// The CTS looks for the word anywhere in the list, and passes over all else.
    pub(crate) fn wants_wrong_objects(&self) -> bool {
        self.cts.invalid_object_scenarios.as_ref().is_some_and(|list| list.contains(wrong_objects::SCENARIO))
    }

    /// The flags that change what a case does.
    pub(crate) fn case_flags(&self) -> Vec<String> {
        let scenarios = format!("--invalid-object-scenarios=nullptr,{}", wrong_objects::SCENARIO);
        self.settings.to_flags().into_iter().chain(self.wants_wrong_objects().then_some(scenarios)).collect()
    }
}
