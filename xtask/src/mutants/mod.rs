//! `mutants`: how many of the faulty driver's faults the suite catches, and with which tests.

mod catchers;
mod notes;
mod search;
mod trial;

use crate::layout;
use anyhow::{Result, ensure};
use catchers::Catchers;
use faulty_layer::Fault;
use harness::base::Rng;
use search::Search;
use std::collections::BTreeSet;
use trial::{Catch, Mode, Rig};
use wildmatch::WildMatch;

#[derive(clap::Args)]
pub struct Args {
    /// Faults or areas; `*` is a wildcard. None: all
    #[arg(value_name = "FAULT")]
    names: Vec<String>,
    /// The real driver under the layer
    #[arg(long, value_name = "SPEC")]
    device: Option<String>,
    /// Do not try full mode on the faults that wimpy mode misses
    #[arg(short, long)]
    wimpy: bool,
    /// Only this many faults, always the same ones
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Then look for a fault that each remaining test catches
    #[arg(long)]
    each_test: bool,
}

fn matches(patterns: &[impl AsRef<str>], name: &str) -> bool {
    patterns.iter().any(|pattern| WildMatch::new(pattern.as_ref()).matches(name))
}

/// The faults that `args` asks for, less those that cannot show on the rig's driver.
fn choose(args: &Args, rig: &Rig) -> Result<Vec<&'static Fault>> {
    let named = |f: &&Fault| {
        args.names.is_empty() || matches(&args.names, f.name) || matches(&args.names, f.area.name())
    };
    let mut faults = Vec::from_iter(faulty_layer::catalogue().iter().filter(named));
    ensure!(!faults.is_empty(), "no fault is named so; docs/faulty-driver.md says how to list them");
    let excused = notes::unobservable(rig.beneath.baseline.as_deref())?;
    faults.retain(|fault| {
        excused
            .get(fault.name)
            .inspect(|why| println!("{:<44} cannot show here: {why}", fault.name))
            .is_none()
    });
    if let Some(count) = args.sample {
        faults.sort_by_key(|fault| Rng::for_case(0, fault.name).u64());
        faults.truncate(count);
    }
    Ok(faults)
}

/// Says whether every fault that can show was caught.
pub fn run(args: &Args) -> Result<bool> {
    let rig = Rig::new(args.device.as_deref())?;
    let (faults, path) = (choose(args, &rig)?, layout::checkout()?.join(catchers::FILE));
    let modes = &[Mode::Wimpy, Mode::Full][..if args.wimpy { 1 } else { 2 }];
    let search = Search { rig: &rig, catchers: &Catchers::read(&path)?, modes };
    let record = |catches: &[Catch]| {
        // Read again, to keep what another run has added meanwhile.
        let mut catchers = Catchers::read(&path)?;
        catches.iter().for_each(|catch| catchers.add(catch.test(), catch.fault));
        catchers.write(&path, rig.tests().map(|(_, test)| test))
    };

    let caught = search.faults(&faults)?;
    let score = |count: usize| {
        format!("{count} of {} ({:.1}%)", faults.len(), 100.0 * count as f64 / faults.len().max(1) as f64)
    };
    println!("Wimpy mode catches {}", score(caught.iter().filter(|catch| catch.mode != Mode::Full).count()));
    if !args.wimpy {
        println!("Full mode catches {}", score(caught.len()));
    }
    record(&caught)?;

    if args.each_test {
        let done = BTreeSet::from_iter(caught.iter().map(Catch::test));
        let more =
            search.tests(&Vec::from_iter(rig.tests().filter(|(_, test)| !done.contains(test))), &faults)?;
        println!("{} of {} tests catch a fault", done.len() + more.len(), rig.tests().count());
        record(&more)?;
    }
    Ok(caught.len() == faults.len())
}
