//! The names of tests, cases and clauses. No driver is loaded for them.

use super::{Area, Selection};
use crate::{
    results::baseline::Catalog,
    runner::{
        Launcher, Options,
        protocol::{ListedTest, Order, Reply, Request},
    },
};
use anyhow::{Result, bail};
use std::{
    collections::BTreeSet,
    io::{self, BufWriter, Write},
};

/// An area's tests, from a worker that loads no driver.
pub fn list(options: &Options, area: &Area) -> Result<Vec<ListedTest>> {
    let mut link = Launcher::new(area.program.clone(), options.settings.clone()).start()?;
    if options.smoke {
        link.send_order(&Order::Smoke);
    }
    let Reply::Tests(tests) = link.ask(&Request::List { wimpy: options.is_quick() })? else {
        bail!("{} answered out of turn", area.program.display());
    };
    Ok(tests)
}

impl Selection {
    /// Every case of the areas, selected or not. A program of several areas has them all.
    pub(super) fn catalog(&self) -> Catalog {
        let names = self.tests.iter().flatten().flat_map(|ListedTest { info, cases, .. }| {
            cases.iter().map(|case| format!("{}.{}{}", info.area, info.name, case.suffix))
        });
        Catalog::new(names, self.tests.len() > 1)
    }

    /// The tests that have a case in the selection, in the order of registration.
    pub(super) fn used_tests(&self) -> impl Iterator<Item = &ListedTest> {
        let used = BTreeSet::from_iter(self.cases.iter().map(|case| (case.area, case.at.0 as usize)));
        used.into_iter().map(|(area, test)| &self.tests[area][test])
    }
}

/// Prints the list that `options` ask for. That of tests is the CTS's: sorted, and each after a tab.
pub(super) fn print(options: &Options, selection: &Selection) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if options.list_clauses {
        for test in selection.used_tests() {
            let clauses = Vec::from_iter(test.clauses()).join("\t");
            writeln!(out, "{}.{}\t{clauses}", test.info.area, test.info.name)?;
        }
    } else if options.list_cases {
        selection.cases.iter().try_for_each(|case| writeln!(out, "{}", case.name))?;
    } else {
        let tests = BTreeSet::from_iter(selection.used_tests().map(|test| &test.info.name));
        tests.iter().try_for_each(|test| writeln!(out, "\t{test}"))?;
    }
    out.flush()
}
