//! `run-all`: the four areas as one run.

use crate::{install, layout, left_out::LeftOut, shipped, survey};
use anyhow::{Context, Result};
use clap::Args;
use harness::{
    cli,
    device::DeviceId,
    results::baseline::is_of_driver,
    runner::{self, Options},
};
use std::{ffi::OsString, fs, path::PathBuf};

/// What `run-all` takes beyond an area's options.
#[derive(Args)]
pub struct Extra {
    /// If there is no OpenCL driver, install the loader and PoCL with the system's package manager
    #[arg(long)]
    install: bool,
    /// Use the shipped baseline of the device's driver. If there is none, every failure counts; but a
    /// first try with --install and no --baseline only reports them
    #[arg(long)]
    known_faults: bool,
}

pub fn run(args: Vec<OsString>) -> Result<bool> {
    let command = clap::Command::new("run-all").about("Run the four areas of clverdict, with one summary");
    let (mut options, extra): (_, Extra) = cli::parse_run(command, [vec!["run-all".into()], args].concat());
    options.given.retain(|arg| arg != "--install" && arg != "--known-faults");
    let prepared = prepare(&mut options, &extra).and_then(|is_judged| Ok((is_judged, layout::areas()?)));
    if prepared.is_err() && !options.only_lists() && !options.reruns_in_place() {
        runner::withdraw(options.out.as_deref(), options.resume);
    }
    let (is_judged, areas) = prepared.map_err(|error| options.unjudged(error))?;
    if is_judged { runner::run(&options, &areas) } else { survey::run(options, &areas) }
}

/// Installs a driver and adds its baseline, as far as `extra` asks. Says whether failures are to fail the run.
fn prepare(options: &mut Options, extra: &Extra) -> Result<bool> {
    if extra.install && runner::devices::find(None).is_err() {
        install::first_driver(&mut LeftOut::default())?;
    }
    if extra.known_faults && !options.only_lists() {
        match shipped_baseline(&runner::devices::find(options.device.as_deref())?.device.id)? {
            // `--rerun-failed` took it over.
            Some(folder) if options.known.baseline.contains(&folder) => {}
            Some(folder) => {
                options.given.extend(["--baseline".into(), folder.clone().into()]);
                options.known.baseline.insert(0, folder);
            }
            // With `--in-process` an area's own binary takes over, and the other two are there to judge.
            None if extra.install
                && options.known.baseline.is_empty()
                && !options.in_process
                && !options.bisect
                && options.rerun_failed.is_none() =>
            {
                return Ok(false);
            }
            None => eprintln!("No baseline is shipped for this driver, so every failure counts."),
        }
    }
    Ok(true)
}

/// The shipped baseline whose `driver.txt` begins the device's `PLATFORM DRIVER_VERSION`.
pub fn shipped_baseline(device: &DeviceId) -> Result<Option<PathBuf>> {
    let folder = shipped::folder()?;
    let entries = fs::read_dir(&folder)
        .with_context(|| format!("no baselines in {}; use --baseline", folder.display()))?;
    for folder in entries.flatten().map(|entry| entry.path()) {
        if is_of_driver(&folder, device)? {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}
