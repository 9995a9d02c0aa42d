//! `diff`: the cases whose status differs between two runs, or two drivers.

use anyhow::Result;
use harness::{
    base::{Status, test_of},
    results::{
        Reader,
        baseline::{Role, compress},
        report::text::{self, counted, printable},
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Args {
    /// The --out folder, or the results.jsonl, of a run
    #[arg(value_name = "A")]
    a: PathBuf,
    /// The same of the run to compare it with
    #[arg(value_name = "B")]
    b: PathBuf,
    /// Print every case's name, with no wildcards
    #[arg(long)]
    exact: bool,
}

/// A case's status in each run, if it is there.
type Change = [Option<Status>; 2];

#[derive(Default)]
struct Compared {
    change: Change,
    /// The summary of the worse of the two outcomes.
    why: String,
}

/// Pass and Warn are alike, as they are to a baseline.
fn differs(change: Change) -> bool {
    let [a, b] =
        change.map(|status| status.map(|status| if status == Status::Warn { Status::Pass } else { status }));
    a != b
}

/// Prints the differences, and says whether there are none.
pub fn run(args: &Args) -> Result<bool> {
    let mut tests = BTreeMap::<String, BTreeMap<String, Compared>>::new();
    let mut lines = Vec::new();
    for (side, (letter, path)) in [("A", &args.a), ("B", &args.b)].into_iter().enumerate() {
        let mut reader = Reader::open(path)?;
        for record in &mut reader {
            let record = record?;
            let outcome = &record.outcome;
            let test = tests.entry(test_of(&record.name).into()).or_default();
            let case = test.entry(record.name.clone()).or_default();
            case.change[side] = Some(outcome.status);
            if case.why.is_empty() || !outcome.message.is_empty() && case.change[0] < case.change[1] {
                case.why = format!("{:.160}", outcome.summary());
            }
        }
        lines.push(format!("{letter}: {}", reader.path.display()));
        let unfinished = (reader.lacking() > 0).then(|| text::unfinished(reader.lacking()));
        lines.extend(
            text::heading(&reader.header).into_iter().chain(unfinished).map(|line| format!("   {line}")),
        );
    }
    let mut counts = BTreeMap::<Change, usize>::new();
    tests.values().flat_map(BTreeMap::values).for_each(|case| *counts.entry(case.change).or_default() += 1);
    let mut changes = Vec::from_iter(counts.iter().filter(|(change, _)| differs(**change)));
    changes.sort_by_key(|([a, b], _)| std::cmp::Reverse((*b, *a)));
    for &(&change, &count) in &changes {
        let title = match change {
            [Some(a), Some(b)] => format!("{a} in A, {b} in B"),
            [Some(a), None] => format!("{a} in A, not in B"),
            [None, b] => format!("Not in A, {} in B", b.expect("a case is in some run")),
        };
        lines.extend([String::new(), format!("{title}: {}", counted(count, "case"))]);
        tests.values().for_each(|cases| lines.extend(describe(cases, change, args.exact)));
    }
    let different: usize = changes.iter().map(|(_, count)| **count).sum();
    lines
        .extend([String::new(), format!("{different} of {} differ", counted(counts.values().sum(), "case"))]);
    // A reader such as `head` may have had enough.
    let _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)));
    Ok(different == 0)
}

/// The names of a test's cases with this change, and the first few reasons.
fn describe(cases: &BTreeMap<String, Compared>, change: Change, exact: bool) -> Vec<String> {
    let changed = || cases.iter().filter(|(_, case)| case.change == change);
    let role = |case: &Compared| if case.change == change { Role::MustMatch } else { Role::MustNotMatch };
    let names = if exact || changed().count() < 2 {
        changed().map(|(name, _)| name.clone()).collect()
    } else {
        compress(&Vec::from_iter(cases.iter().map(|(name, case)| (&**name, role(case)))))
    };
    let reasons = BTreeSet::from_iter(changed().map(|(_, case)| &case.why).filter(|why| !why.is_empty()));
    let names = names.into_iter().map(|name| format!("  {name}"));
    names.chain(reasons.into_iter().take(2).map(|why| format!("      ({why})"))).collect()
}
