//! `diff`: the cases whose status or findings differ between two runs, or two drivers.

use anyhow::Result;
use harness::{
    base::{Finding, Status, test_of},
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
type Statuses = [Option<Status>; 2];

/// The statuses, and where they are equal the findings that each run alone has.
type Change = (Statuses, [Vec<String>; 2]);

#[derive(Default)]
struct Compared {
    statuses: Statuses,
    /// The findings in each run.
    findings: [BTreeSet<String>; 2],
    /// The summary of the worse of the two outcomes.
    why: String,
}

impl Compared {
    /// Results of the first release have no findings to compare.
    fn change(&self) -> Change {
        let [a, b] = &self.findings;
        let is_comparable = self.statuses[0] == self.statuses[1] && !a.is_empty() && !b.is_empty();
        let only = |these: &BTreeSet<String>, those| {
            Vec::from_iter(these.difference(those).filter(|_| is_comparable).cloned())
        };
        (self.statuses, [only(a, b), only(b, a)])
    }
}

/// Pass and Warn are alike, as they are to a baseline.
fn differs((statuses, findings): &Change) -> bool {
    let [a, b] = statuses
        .map(|status| status.map(|status| if status == Status::Warn { Status::Pass } else { status }));
    a != b || findings.iter().any(|only| !only.is_empty())
}

/// Prints the differences, and says whether there are none. Runs that were stopped before any case ran do not agree.
pub fn run(args: &Args) -> Result<bool> {
    let mut tests = BTreeMap::<String, BTreeMap<String, Compared>>::new();
    let (mut lines, mut idle, mut is_stopped) = (Vec::new(), Vec::new(), false);
    for (side, (letter, path)) in [("A", &args.a), ("B", &args.b)].into_iter().enumerate() {
        let (mut reader, mut ran) = (Reader::open(path)?, false);
        for record in &mut reader {
            let record = record?;
            let outcome = &record.outcome;
            let is_unrun = outcome.status == Status::Missing && !outcome.is_error_of_the_suite();
            ran |= !is_unrun && outcome.status != Status::Skip;
            is_stopped |= is_unrun;
            let test = tests.entry(test_of(&record.name).into()).or_default();
            let case = test.entry(record.name.clone()).or_default();
            case.statuses[side] =
                Some(if outcome.is_error_of_the_suite() { Status::Missing } else { outcome.status });
            case.findings[side] = outcome.findings().iter().map(Finding::key).collect();
            let gained = outcome.findings().iter().find(|finding| !case.findings[0].contains(&finding.key()));
            if let Some(gained) = gained {
                case.why = format!("{:.160}", gained.message);
            } else if case.why.is_empty()
                || !outcome.message.is_empty() && case.statuses[0] < case.statuses[1]
            {
                case.why = format!("{:.160}", outcome.summary());
            }
        }
        idle.extend((!ran).then_some(letter));
        is_stopped |= reader.lacking() > 0;
        lines.push(format!("{letter}: {}", reader.path.display()));
        let unfinished = (reader.lacking() > 0).then(|| text::unfinished(reader.lacking()));
        lines.extend(
            text::heading(&reader.header).into_iter().chain(unfinished).map(|line| format!("   {line}")),
        );
    }
    let mut counts = BTreeMap::<Change, usize>::new();
    tests.values().flat_map(BTreeMap::values).for_each(|case| *counts.entry(case.change()).or_default() += 1);
    let mut changes = Vec::from_iter(counts.iter().filter(|(change, _)| differs(change)));
    changes.sort_by_key(|(([a, b], _), _)| std::cmp::Reverse((*b, *a)));
    for &(change @ (statuses, [lost, gained]), &count) in &changes {
        let title = match *statuses {
            [Some(a), Some(b)] if a == b => {
                let only = [(gained, "B"), (lost, "A")].into_iter().filter(|(keys, _)| !keys.is_empty());
                let only =
                    Vec::from_iter(only.map(|(keys, run)| format!("{} only in {run}", keys.join(" "))));
                format!("{a} in both, with {}", only.join(", and "))
            }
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
    lines.extend((!idle.is_empty()).then(|| format!("Nothing ran in {}", idle.join(" or "))));
    // A reader such as `head` may have had enough.
    let _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)));
    Ok(different == 0 && (idle.is_empty() || !is_stopped))
}

/// The names of a test's cases with this change, and the first few reasons.
fn describe(cases: &BTreeMap<String, Compared>, change: &Change, exact: bool) -> Vec<String> {
    let changed = || cases.iter().filter(|(_, case)| case.change() == *change);
    let role = |case: &Compared| if case.change() == *change { Role::MustMatch } else { Role::MustNotMatch };
    let names = if exact || changed().count() < 2 {
        changed().map(|(name, _)| name.clone()).collect()
    } else {
        compress(&Vec::from_iter(cases.iter().map(|(name, case)| (&**name, role(case)))))
    };
    let reasons = BTreeSet::from_iter(changed().map(|(_, case)| &case.why).filter(|why| !why.is_empty()));
    let names = names.into_iter().map(|name| format!("  {name}"));
    names.chain(reasons.into_iter().take(2).map(|why| format!("      ({why})"))).collect()
}
