//! `bench`: our time beside that of the Khronos CTS.

mod atomics;
mod cold;
mod programs;

use anyhow::{Result, ensure};
use harness::{
    base::sys,
    results::report::text::printable,
    runner::devices::{self, Listed},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Tests of c11_atomics, or programs if --cts is a folder. None: all that can be compared
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    /// gpu0, cpu1, P:D, or part of a device's or platform's name. None: the first device
    #[arg(long, value_name = "SPEC")]
    device: Option<String>,
    /// The Khronos test_c11_atomics, or the folder of a whole build of the CTS to time wimpy mode against.
    /// None: our own atomics tests with --batch 1 --jobs 1
    #[arg(long, value_name = "PATH")]
    cts: Option<PathBuf>,
    /// With a folder: the seconds after which each of its programs is stopped
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// With a folder: our tests or cases to leave out, as in run-all. Repeatable
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    match args.cts.as_deref().filter(|path| path.is_dir()) {
        Some(build) => programs::run(args, build),
        None => {
            let is_plain = args.exclude.is_empty() && args.limit.is_none();
            ensure!(is_plain, "--exclude and --limit need the folder of a whole build in --cts");
            atomics::run(args)
        }
    }
}

/// Finds the device, and prints what is about to be timed on it.
fn heading(args: &Args, what: &str) -> Result<Listed> {
    let device = devices::find(args.device.as_deref())?;
    println!("{}", printable(&device.line()));
    let build = if cfg!(debug_assertions) { ", not a release build" } else { "" };
    println!("{what}, {} cores, cold caches, one run{build}\n", sys::cores());
    Ok(device)
}

/// Those of `all` that are wanted, or all if none is. Each of them is `what`.
fn choose(wanted: &[String], mut all: Vec<String>, what: &str) -> Result<Vec<String>> {
    let wanted = Vec::from_iter(
        wanted.iter().map(|name| name.trim().trim_start_matches("c11_atomics.").to_lowercase()),
    );
    for name in &wanted {
        ensure!(all.contains(name), "{name:?} is not {what}; they are {}", all.join(", "));
    }
    all.retain(|name| wanted.is_empty() || wanted.contains(name));
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_chosen_once_and_must_be_on_both_sides() {
        let names = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
        let chosen = |wanted: &[&str]| choose(&names(wanted), names(&["a", "b"]), "a test");
        assert_eq!(chosen(&[]).unwrap(), ["a", "b"]);
        assert_eq!(chosen(&["c11_atomics.b", " B"]).unwrap(), ["b"]);
        assert!(chosen(&["c"]).unwrap_err().to_string().contains("a, b"));
    }
}
