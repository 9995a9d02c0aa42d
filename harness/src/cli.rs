//! The command line that the area binaries and `run-all` share.

use crate::{
    baseline::Sources,
    cts, devices,
    link::Launcher,
    registry::Suite,
    results::{DeviceId, Shard},
    run::{self, Area},
    settings::Settings,
    worker,
};
use anyhow::Result;
use clap::{Args, FromArgMatches};
use std::{
    env,
    ffi::OsString,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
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
    /// A quick subset that still has every test and every value of every axis
    #[arg(short, long)]
    pub wimpy: bool,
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
    /// Write the results, the reports and the evidence of each failure here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Finish the run whose results are in --out, keeping the cases that it has done
    #[arg(long, requires = "out")]
    pub resume: bool,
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
    pub cts: cts::CtsOptions,
    /// The arguments as given, for `--in-process` to hand to an area's binary.
    #[arg(skip)]
    pub given: Vec<OsString>,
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

    pub fn jobs(&self) -> usize {
        if self.in_process { 1 } else { self.jobs.map_or(crate::sys::cores().min(16), usize::from) }
    }

    /// The workers for `cost` estimated milliseconds of work. Past four, each must have two seconds' worth:
    /// a driver may take that long to start, and longer when many start at once.
    pub fn jobs_for(&self, cost: u64) -> usize {
        let worthwhile = (cost.div_ceil(2000) as usize).max(4);
        if self.jobs.is_some() { self.jobs() } else { self.jobs().min(worthwhile) }
    }

    /// Finds the device, and says how to start `program` as a worker on it.
    pub fn launcher(&self, program: &Path) -> Result<(Launcher, DeviceId)> {
        let verbose = self.verbose || self.settings.print_source;
        let launcher = Launcher { verbose, ..Launcher::new(program.into(), self.settings.clone()) };
        if self.settings.atomics.host {
            let [name, version, platform] = ["host threads", "no OpenCL", "none"].map(String::from);
            return Ok((launcher, DeviceId { name, version, platform, ..DeviceId::default() }));
        }
        let found = devices::find(self.device.as_deref())?;
        Ok((Launcher { vendors: found.vendors, device: Some(found.device.at), ..launcher }, found.device.id))
    }

    /// The flags that make a later run of a case the same as this one.
    pub fn replay_flags(&self) -> Vec<String> {
        let flag = |name: &str, value: Option<String>| value.map(|value| [name.into(), value]);
        let flags = [
            flag("--device", self.device.clone()),
            flag("--timeout", self.timeout.map(|timeout| timeout.as_secs_f64().to_string())),
        ];
        flags.into_iter().flatten().flatten().chain(self.settings.to_flags()).collect()
    }
}

/// Parses the options of a run together with a program's own. A mistake ends the process with status 1.
pub fn parse<Extra: Args + FromArgMatches>(command: clap::Command, args: Vec<OsString>) -> (Options, Extra) {
    let about = command.get_about().cloned().unwrap_or_default();
    let command = Extra::augment_args(Options::augment_args(command).next_help_heading("Other"));
    let parsed =
        command.about(about).version(env!("CARGO_PKG_VERSION")).try_get_matches_from(cts::respell(&args));
    let parsed = parsed
        .and_then(|matches| Ok((Options::from_arg_matches(&matches)?, Extra::from_arg_matches(&matches)?)));
    let (mut options, extra) = parsed.unwrap_or_else(|error| exit_with(&error));
    if let Err(error) = cts::apply(&mut options, |name| env::var(name).ok()) {
        exit_with(&clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error:#}\n")));
    }
    (Options { given: args[1..].into(), ..options }, extra)
}

/// Prints help or a mistake in the arguments, and exits with 0 or 1.
pub fn exit_with(error: &clap::Error) -> ! {
    let _ = error.print();
    std::process::exit(error.use_stderr().into())
}

/// The exit status of a command that says whether it succeeded, or has an error to print.
pub fn exit_code(result: Result<bool>) -> ExitCode {
    match result {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[derive(Args)]
struct NoExtra {}

/// The `main` of an area's binary.
pub fn main(area: &'static str, register: fn(&mut Suite)) -> ExitCode {
    main_with(area, register, |_, _: NoExtra| None)
}

/// The `main` of an area with options of its own. If `tool` returns a result, it takes the place of the run.
pub fn main_with<Extra: Args + FromArgMatches>(
    area: &'static str,
    register: fn(&mut Suite),
    tool: impl FnOnce(&Options, Extra) -> Option<Result<bool>>,
) -> ExitCode {
    worker::serve_if_asked(area, register);
    let command = clap::Command::new(format!("test_{area}")).about(format!("The {area} tests of clverdict"));
    let (options, extra) = parse(command, env::args_os().collect());
    exit_code(tool(&options, extra).unwrap_or_else(|| {
        run::run(&options, &[Area { program: env::current_exe()?, linked: Some((area, register)) }])
    }))
}
