//! `coverage`: the pages that map the specification's clauses, and the tests of the Khronos CTS, to our tests.

mod clauses;
mod cts;
mod page;

pub use cts::droppable;

use crate::layout;
use anyhow::{Context, Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    process::Command,
};

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if a page is out of date
    #[arg(long)]
    check: bool,
}

/// Each test's name, and the clauses that it checks.
type Registry = BTreeMap<String, BTreeSet<String>>;

pub fn run(args: &Args) -> Result<()> {
    let (checkout, registry) = (layout::checkout()?, registry()?);
    let of_clauses = page::write(&clauses::parse(include_str!("clauses.txt"))?, &registry)?;
    for (name, page) in [("docs/coverage.md", of_clauses), ("docs/cts-map.md", cts::page(&registry)?)] {
        let path = checkout.join(name);
        if args.check {
            let stored = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
            ensure!(stored.lines().eq(page.lines()), "{name} is out of date; run `cargo xtask coverage`");
        } else {
            fs::write(path, page).with_context(|| format!("cannot write {name}"))?;
        }
    }
    Ok(())
}

fn registry() -> Result<Registry> {
    let mut registry = Registry::new();
    for area in layout::areas()? {
        let (name, output) =
            (area.program.display(), Command::new(&area.program).arg("--list-clauses").output());
        let output = output.with_context(|| format!("cannot start {name}"))?;
        ensure!(output.status.success(), "{name} --list-clauses failed ({})", output.status);
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let (test, clauses) =
                line.split_once('\t').with_context(|| format!("{name} printed {line:?}"))?;
            let test = harness::base::CaseName::parse(test).test;
            registry.insert(test.into(), clauses.split('\t').map(String::from).collect());
        }
    }
    Ok(registry)
}
