//! Adds the lines that a baseline lacks.

use super::{Draft, Groups};
use crate::{
    base::{CaseName, Outcome, Status},
    results::baseline::{
        Verdict,
        sheet::{Expected, Line},
    },
};
use std::collections::BTreeMap;

/// The most causes that get a block of their own.
const BLOCKS_PER_TEST: usize = 10;

/// The cases under one comment, after the outcome that it quotes.
type Block<'a> = (&'a Outcome, Groups<'a>);

impl Draft<'_> {
    /// Adds a block for each test, status and cause that the baseline does not yet expect.
    pub(super) fn append(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        for (test, cases) in &observed.tests {
            let mut blocks = BTreeMap::<(Status, String), Block>::new();
            for (name, outcome) in cases {
                let (status, wanted) = match baseline.judge(name, outcome).verdict {
                    Verdict::UnexpectedPass => (Status::Pass, (Expected::Is(Status::Pass), None)),
                    verdict if verdict.is_failure() => (outcome.status, self.wanted.of(name, outcome)),
                    _ => continue,
                };
                let cause = (status, if status == Status::Pass { String::new() } else { outcome.cause() });
                let cause = if blocks.len() < BLOCKS_PER_TEST || blocks.contains_key(&cause) {
                    cause
                } else {
                    (status, String::new())
                };
                blocks
                    .entry(cause)
                    .or_insert((outcome, BTreeMap::new()))
                    .1
                    .entry(wanted)
                    .or_default()
                    .push(name);
            }
            for ((status, _), (example, groups)) in blocks {
                let lines = self.lines_of(CaseName::parse(test).area);
                if lines.last().is_some_and(|line| *line != Line::Blank) {
                    lines.push(Line::Blank);
                }
                lines.push(Line::Comment(match status {
                    Status::Pass => "# Exceptions to a wildcard line.".into(),
                    // The quotes keep a driver's words from ending in `.txt`, which deqp-runner would include.
                    _ => format!("# Not yet explained: \"{}\"", example.cause().escape_default()),
                }));
                for ((expected, known), cases) in groups {
                    let entry =
                        |name| Line::Entry { name, expected, rest: String::new(), known: known.clone() };
                    lines.extend(
                        observed.names_for(&cases, exact || status == Status::Skip).into_iter().map(entry),
                    );
                }
            }
        }
    }
}
