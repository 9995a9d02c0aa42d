//! The command line: ours, and that of the Khronos CTS.

pub(crate) mod cts;
mod inherit;

#[doc(hidden)]
pub use crate::compat::in_cli::*;

use crate::{
    results::report::folder,
    runner::{self, Area, run::Unjudged},
    suite::Suite,
};
use anyhow::Result;
use clap::{Args, FromArgMatches};
use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

/// Parses the options of a run together with a program's own. A mistake ends the process with status 1.
pub fn parse<Extra: Args + FromArgMatches>(
    command: clap::Command,
    args: Vec<OsString>,
) -> (runner::Options, Extra) {
    try_parse(command, &args).unwrap_or_else(|error| exit_with(&error))
}

/// [`parse`], for a command that goes on to run cases. A mistake leaves no report of the run before.
pub fn parse_run<Extra: Args + FromArgMatches>(
    command: clap::Command,
    args: Vec<OsString>,
) -> (runner::Options, Extra) {
    try_parse(command, &args).unwrap_or_else(|error| {
        let words = Vec::from_iter(cts::respell(&args).map(|arg| arg.into_string().unwrap_or_default()));
        if error.use_stderr() && !words.iter().any(|word| word.starts_with("--list")) {
            let path_after = |flag: &str| {
                words.iter().enumerate().rev().find_map(|(index, word)| match word.strip_prefix(flag)? {
                    "" => args.get(index + 1).map(Path::new),
                    rest => rest.strip_prefix('=').map(Path::new),
                })
            };
            let is_read =
                |out| path_after("--rerun-failed").is_some_and(|run| folder::would_displace(out, run));
            // The results stay where they are, since the mistake may be a misspelt `--resume`.
            runner::withdraw(path_after("--out").filter(|out| !is_read(out)), true);
        }
        if error.use_stderr() && words.iter().any(|word| word == "--bisect") {
            let _ = error.print();
            std::process::exit(Unjudged::STATUS.into());
        }
        exit_with(&error)
    })
}

fn try_parse<Extra: Args + FromArgMatches>(
    command: clap::Command,
    args: &[OsString],
) -> Result<(runner::Options, Extra), clap::Error> {
    let about = command.get_about().cloned().unwrap_or_default();
    let command = Extra::augment_args(runner::Options::augment_args(command).next_help_heading("Other"));
    // As in the CTS, an option may be repeated, and its last value holds.
    let command = command.about(about).version(env!("CARGO_PKG_VERSION")).args_override_self(true);
    let invalid = |error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error:#}\n"));
    let read = |args: &[OsString]| -> Result<_, clap::Error> {
        let matches = command.clone().try_get_matches_from(cts::respell(args))?;
        let mut options = runner::Options::from_arg_matches(&matches)?;
        cts::apply(&mut options, |name| env::var(name).ok()).map_err(invalid)?;
        Ok((options, matches))
    };
    let (mut options, mut matches) = read(args)?;
    if let Some(run) = &options.rerun_failed {
        let inherited = inherit::arguments(run, &command, &matches, &options).map_err(invalid)?;
        (options, matches) = read(&[&args[..1], &inherited, &args[1..]].concat())?;
    }
    Ok((runner::Options { given: args[1..].into(), ..options }, Extra::from_arg_matches(&matches)?))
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
            // The error may be that the terminal is gone.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            if error.is::<Unjudged>() { Unjudged::STATUS.into() } else { ExitCode::FAILURE }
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
    tool: impl FnOnce(&runner::Options, Extra) -> Option<Result<bool>>,
) -> ExitCode {
    runner::serve_if_asked(area, register);
    let command = clap::Command::new(format!("test_{area}")).about(format!("The {area} tests of clverdict"));
    let (options, extra) = parse_run(command, env::args_os().collect());
    exit_code(tool(&options, extra).unwrap_or_else(|| {
        runner::run(&options, &[Area { program: env::current_exe()?, linked: Some((area, register)) }])
    }))
}
