//! `baseline`: writes or updates a baseline from results.

use crate::layout;
use anyhow::{Context, Result, ensure};
use harness::{
    base::{CaseName, tool},
    device::DeviceId,
    results::{
        Reader,
        baseline::{self, Baseline, Catalog, Observed, Rewritten, Sources},
        report::{
            folder,
            text::{self, counted, printable},
        },
    },
};
use std::{collections::BTreeSet, fs, io::Write, path::PathBuf, process::Command};

/// The most removed lines, and the most added ones, that are printed for a file that was written.
const SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// The --out folders, or the results.jsonl files, of runs on one driver
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// What to write or update: a FILE.csv, or a folder with a file per area
    #[arg(long, value_name = "PATH")]
    baseline: PathBuf,
    /// Leave alone the cases that this list matches, as those in the folder's flakes.txt; repeatable
    #[arg(long, value_name = "FILE")]
    flakes: Vec<PathBuf>,
    /// Write exact names and no wildcards, as deqp-runner needs
    #[arg(long)]
    exact: bool,
    /// Print all changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (observed, device) = observe(&args.runs)?;
    let load = || Baseline::load(&Sources::of_target(&args.baseline, &args.flakes)?);
    let mut notices = Vec::from_iter(baseline::check_driver(&args.baseline, &device)?);
    notices.extend(load()?.gained(observed.conditions(), usize::MAX));
    let mut files = baseline::update(&args.baseline, &args.flakes, &observed, args.exact)?;
    files.extend(baseline::driver_file(&args.baseline, &device)?);
    if !args.dry_run {
        files.iter().try_for_each(write)?;
    }
    files.iter().for_each(|file| print_changes(file, if args.dry_run { usize::MAX } else { SHOWN }));
    if files.is_empty() {
        println!("{} agrees with these results", args.baseline.display());
    }
    // The lines get the numbers that they have now.
    let mut written = load()?;
    written.review(&device, || catalog(&observed));
    notices.extend(written.idle_lines(observed.conditions(), usize::MAX));
    notices.iter().for_each(|notice| println!("{}", printable(notice)));
    if !observed.unsteady.is_empty() {
        println!("These cases differ between the runs, and belong in a flake list:");
        observed.flake_lines().lines().for_each(|line| println!("  {line}"));
    }
    Ok(())
}

fn write(Rewritten { path, text, .. }: &Rewritten) -> Result<()> {
    // A baseline that is a link stays one.
    let path = path.canonicalize().unwrap_or(path.clone());
    path.parent()
        .map(fs::create_dir_all)
        .transpose()
        .with_context(|| format!("cannot write {}", path.display()))?;
    folder::replace(&path, |out| Ok(out.write_all(text.as_bytes())?))
}

fn print_changes(Rewritten { path, added, removed, .. }: &Rewritten, most: usize) {
    println!("{}: {} removed, {} added", path.display(), counted(removed.len(), "line"), added.len());
    for (sign, lines) in [('-', removed), ('+', added)] {
        lines.iter().take(most).for_each(|line| println!("  {sign} {}", printable(line)));
        if lines.len() > most {
            println!(
                "  {sign} and {} more; --dry-run prints all before they are written",
                lines.len() - most
            );
        }
    }
}

fn observe(runs: &[PathBuf]) -> Result<(Observed, DeviceId)> {
    let (mut observed, mut device) = (Observed::default(), None);
    for path in runs {
        let mut reader = Reader::open(path)?;
        let (driver, first) =
            (reader.header.device.driver(), device.get_or_insert(reader.header.device.clone()).driver());
        ensure!(
            first == driver,
            "{} is of {driver:?}, not {first:?}; a baseline is of one driver",
            path.display()
        );
        observed.add_header(&reader.header);
        observed.add_conditions(&reader.conditions);
        reader.by_ref().try_for_each(|record| record.map(|record| observed.add(record)))?;
        if reader.lacking() > 0 {
            eprintln!("warning: {}: {}", path.display(), text::unfinished(reader.lacking()));
        }
    }
    ensure!(observed.names().next().is_some(), "nothing ran in these runs, so there is nothing to record");
    if observed.is_all_skipped() {
        eprintln!("warning: nothing ran in these runs, since the device lacks what each case needs");
    }
    Ok((observed, device.expect("a run is required")))
}

/// The cases of the runs' areas. Those that did not run are known if the area's binary is here.
fn catalog(observed: &Observed) -> Catalog {
    let area = |test: &str| CaseName::parse(test).area.to_owned();
    let (mut names, mut partial) =
        (Vec::from_iter(observed.names().map(String::from)), observed.partial_tests());
    let lacking = BTreeSet::from_iter(partial.iter().map(|test| area(test)));
    let is_lacking = |(name, ..): &(&str, &str, &str)| lacking.contains(*name);
    let binaries =
        if layout::AREAS.iter().any(is_lacking) { layout::areas().unwrap_or_default() } else { Vec::new() };
    for ((name, ..), binary) in layout::AREAS.iter().zip(binaries).filter(|(area, _)| is_lacking(area)) {
        if let Ok(listed) = tool::output(Command::new(binary.program).arg("--list-cases")) {
            names.extend(listed.lines().map(String::from));
            partial.retain(|test| area(test) != *name);
        }
    }
    let areas = BTreeSet::from_iter(names.iter().map(|name| area(name)));
    let mut catalog = Catalog::new(names, layout::AREAS.iter().all(|(name, ..)| areas.contains(*name)));
    partial.into_iter().for_each(|test| catalog.add_partial(test));
    catalog
}
