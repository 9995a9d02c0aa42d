//! `mutants`: how many of the faulty driver's faults the suite catches, and with which tests.

mod trial;

use crate::layout::AREAS;
use anyhow::{Result, ensure};
use faulty_layer::Fault;
use harness::Rng;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::Mutex,
    thread,
};
use trial::{Finding, Rig};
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

/// The faults that cannot show on the rig's driver, with the reasons: `unobservable.txt` of its baseline.
fn unobservable(rig: &Rig) -> BTreeMap<String, String> {
    let text =
        rig.baseline.iter().find_map(|folder| fs::read_to_string(folder.join("unobservable.txt")).ok());
    let lines = text.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with('#'));
    lines
        .filter_map(|line| line.split_once(':'))
        .map(|(name, why)| (name.trim().into(), why.trim().into()))
        .collect()
}

/// Tries the tests that `chosen` picks, area by area and the fault's own first, until one catches it.
fn attempt(rig: &Rig, fault: &Fault, chosen: impl Fn(bool, &str) -> bool, flags: &[&str]) -> Result<Finding> {
    let is_own = |area: usize| AREAS[area].0 == fault.area.name();
    let mut areas = Vec::from_iter(0..AREAS.len());
    areas.sort_by_key(|&area| !is_own(area));
    let mut best = Finding::NeverFired;
    for area in areas {
        let tests = rig.areas[area].1.iter().map(String::as_str).filter(|test| chosen(is_own(area), test));
        best = best.max(rig.trial(fault.name, area, &Vec::from_iter(tests), flags)?);
        if best.catcher().is_some() {
            break;
        }
    }
    Ok(best)
}

/// The quick round: each fault against its hinted tests, a fault per core.
fn first_round(rig: &Rig, faults: &[&Fault]) -> Result<BTreeMap<&'static str, Finding>> {
    let (queue, found) = (Mutex::new(faults.iter()), Mutex::new(BTreeMap::new()));
    let work = || -> Result<()> {
        let next = || queue.lock().expect("no thread panics").next();
        while let Some(fault) = next() {
            let finding =
                attempt(rig, fault, |_, test| matches(fault.hints, test), &["--wimpy", "--jobs", "1"])?;
            if let Finding::Caught(case) = &finding {
                println!("{:<44} wimpy  {case}", fault.name);
            }
            found.lock().expect("no thread panics").insert(fault.name, finding);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..harness::sys::cores()).map(|_| scope.spawn(work)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })?;
    Ok(found.into_inner()?)
}

/// Says whether every fault that can show was caught.
pub fn run(args: &Args) -> Result<bool> {
    let catalogue = faulty_layer::catalogue();
    let named = |f: &&Fault| {
        args.names.is_empty() || matches(&args.names, f.name) || matches(&args.names, f.area.name())
    };
    let mut faults = Vec::from_iter(catalogue.iter().filter(named));
    ensure!(!faults.is_empty(), "no fault is named so; docs/faulty-driver.md says how to list them");
    let rig = Rig::new(args.device.as_deref())?;
    let excused = unobservable(&rig);
    for (name, why) in excused.iter().filter(|(name, _)| faults.iter().any(|fault| fault.name == *name)) {
        println!("{name:<44} cannot show here: {why}");
    }
    faults.retain(|fault| !excused.contains_key(fault.name));
    if let Some(count) = args.sample {
        faults.sort_by_key(|fault| Rng::for_case(0, fault.name).u64());
        faults.truncate(count);
    }

    let mut found = first_round(&rig, &faults)?;
    let mut only_full = 0;
    for fault in &faults {
        let finding = found.get_mut(fault.name).expect("every fault had its first round");
        // One at a time from here on, since a lost update or a weak order shows only on free cores.
        let stages = [("wimpy", &["--wimpy"][..]), ("full", &[])];
        for (mode, flags) in stages.into_iter().take(if args.wimpy { 1 } else { 2 }) {
            for hinted in [true, false] {
                if finding.catcher().is_none() {
                    let chosen = |own, test: &str| matches(fault.hints, test) == hinted && (own || hinted);
                    *finding = finding.clone().max(attempt(&rig, fault, chosen, flags)?);
                    if let Finding::Caught(case) = finding {
                        only_full += usize::from(mode == "full");
                        println!("{:<44} {mode:<6} {case}", fault.name);
                    }
                }
            }
        }
        match finding {
            Finding::NeverFired => println!("{:<44} SURVIVED: never triggered", fault.name),
            Finding::Unnoticed => println!("{:<44} SURVIVED: triggered, but not noticed", fault.name),
            Finding::Caught(_) => {}
        }
    }

    let caught = found.values().filter_map(Finding::catcher).count();
    let score = |count: usize| {
        format!("{count} of {} ({:.1}%)", faults.len(), 100.0 * count as f64 / faults.len().max(1) as f64)
    };
    println!("Wimpy mode catches {}", score(caught - only_full));
    if !args.wimpy {
        println!("Full mode catches {}", score(caught));
    }
    if args.each_test {
        each_test(&rig, &faults, &found)?;
    }
    Ok(caught == faults.len())
}

/// Gives each test that was first at no fault a try of its own: at the faults that hint at it or whose catcher
/// is named like it.
fn each_test(rig: &Rig, faults: &[&Fault], found: &BTreeMap<&str, Finding>) -> Result<()> {
    let catchers = BTreeSet::from_iter(found.values().filter_map(Finding::catcher));
    let first_word = |test: &str| test.split('_').next().map(String::from);
    for (area, (_, tests)) in rig.areas.iter().enumerate() {
        'tests: for test in tests.iter().filter(|test| !catchers.contains(test.as_str())) {
            let alike = |fault: &Fault| found[fault.name].catcher().and_then(first_word) == first_word(test);
            let mut likely =
                Vec::from_iter(faults.iter().filter(|fault| matches(fault.hints, test) || alike(fault)));
            likely.sort_by_key(|fault| !matches(fault.hints, test));
            for fault in &likely {
                if rig.trial(fault.name, area, &[test], &["--wimpy"])?.catcher().is_some() {
                    println!("{test:<44} also catches {}", fault.name);
                    continue 'tests;
                }
            }
            println!("{test:<44} catches none of the {} faults near it", likely.len());
        }
    }
    Ok(())
}
