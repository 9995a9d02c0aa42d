//! `baseline`: writes or updates a baseline from results.

use anyhow::{Context, Result, ensure};
use harness::results::{
    Reader,
    baseline::{self, Observed, Rewritten},
    report::{
        folder,
        text::{self, counted, printable},
    },
};
use std::{fs, io::Write, path::PathBuf};

/// The most changed lines that are printed per file, and the most unsteady cases.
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
    /// Print the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let observed = observe(&args.runs)?;
    let files = baseline::update(&args.baseline, &args.flakes, &observed, args.exact)?;
    for Rewritten { path, text, .. } in files.iter().filter(|_| !args.dry_run) {
        // A baseline that is a link stays one.
        let path = path.canonicalize().unwrap_or(path.clone());
        path.parent()
            .map(fs::create_dir_all)
            .transpose()
            .with_context(|| format!("cannot write {}", path.display()))?;
        folder::replace(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
    }
    for Rewritten { path, added, removed, .. } in &files {
        println!("{}: {} removed, {} added", path.display(), counted(removed.len(), "line"), added.len());
        for (sign, lines) in [('-', removed), ('+', added)] {
            lines.iter().take(SHOWN).for_each(|line| println!("  {sign} {}", printable(line)));
        }
    }
    if files.is_empty() {
        println!("{} agrees with these results", args.baseline.display());
    }
    if !observed.unsteady.is_empty() {
        println!("These cases differ between the runs, and belong in a flake list:");
        observed.unsteady.iter().take(SHOWN).for_each(|name| println!("  {name}"));
    }
    Ok(())
}

fn observe(runs: &[PathBuf]) -> Result<Observed> {
    let (mut observed, mut first) = (Observed::default(), None);
    for path in runs {
        let mut reader = Reader::open(path)?;
        let driver = reader.header.device.driver();
        let first = first.get_or_insert(driver.clone());
        ensure!(
            *first == driver,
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
    Ok(observed)
}
