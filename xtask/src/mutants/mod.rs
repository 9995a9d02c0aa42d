//! `mutants`: how many of the faulty driver's faults the suite catches, and with which tests.

mod notes;
mod search;
mod trial;

use crate::layout;
use anyhow::{Result, ensure};
use faulty_layer::Fault;
use harness::base::Rng;
use notes::Catchers;
use search::Search;
use std::collections::BTreeSet;
use trial::{Mode, Rig};
use wildmatch::WildMatch;

/// Which test catches which faults, from the root of the checkout.
const CATCHERS: &str = "ci/faulty-layer/catchers.txt";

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
    let excused = notes::unobservable(rig.baseline.as_deref())?;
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
    let (faults, catchers) = (choose(args, &rig)?, Catchers::read(&layout::checkout()?.join(CATCHERS))?);
    let modes = &[Mode::Wimpy, Mode::Full][..if args.wimpy { 1 } else { 2 }];
    let search = Search { rig: &rig, catchers: &catchers, modes };

    let mut caught = search.faults(&faults)?;
    caught.retain(|(finding, _)| finding.catcher().is_some());
    let score = |count: usize| {
        format!("{count} of {} ({:.1}%)", faults.len(), 100.0 * count as f64 / faults.len().max(1) as f64)
    };
    println!("Wimpy mode catches {}", score(caught.iter().filter(|(_, mode)| *mode != Mode::Full).count()));
    if !args.wimpy {
        println!("Full mode catches {}", score(caught.len()));
    }

    if args.each_test {
        let done = BTreeSet::from_iter(caught.iter().filter_map(|(finding, _)| finding.catcher()));
        let areas = rig.areas.iter().enumerate();
        let tests = areas.flat_map(|(area, (_, tests))| tests.iter().map(move |test| (area, test.as_str())));
        let rest = Vec::from_iter(tests.filter(|(_, test)| !done.contains(test)));
        let (total, (excused, idle)) = (done.len() + rest.len(), search.tests(&rest, &faults)?);
        let catching = total - excused - idle;
        println!("{catching} of {total} tests catch a fault, {excused} say why not, and {idle} do neither");
    }
    Ok(caught.len() == faults.len())
}
