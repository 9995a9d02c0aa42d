//! Failures and warnings as one entry per cause, with what matters most first. The terminal and the page show the same.

mod cause;
mod entry;
mod example;
mod section;
mod title;

pub use cause::cause;
pub use entry::{Entry, Group};
pub use section::Section;

use super::races::Races;
use crate::{
    base::{CaseName, Finding, test_of},
    results::{
        Record,
        baseline::{Judgement, Verdict, shows_corruption},
    },
};
use cause::Cause;
use example::{Example, Rank};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, btree_map},
    sync::OnceLock,
};

/// The most causes of one test. Further ones share one more, so that memory stays bounded.
const CAUSES: usize = 100;

struct Case {
    /// Its name after `AREA.TEST`.
    params: Box<str>,
    verdict: Verdict,
}

/// The cases of one test that have one cause.
struct Part {
    /// Their places among all results.
    members: Vec<usize>,
    finding: Option<String>,
    /// The [`cause::stem`], if all of them have the same.
    stem: Option<String>,
    example: Example,
}

#[derive(Default)]
struct Test {
    cases: BTreeMap<usize, Case>,
    parts: BTreeMap<Cause, Part>,
    /// Whether a correct program showed signs of corrupted memory, which fails now in one way and now in another.
    corrupts: bool,
}

/// The parts of a group, each with its test.
type Parts<'a> = Vec<(&'a String, &'a Test, &'a Part)>;

#[derive(Default)]
pub struct Groups {
    /// By `AREA.TEST`.
    tests: BTreeMap<String, Test>,
    count: usize,
    gathered: OnceLock<Vec<Entry>>,
    /// How many of the Missing cases met an error of the suite.
    pub(super) errors_of_the_suite: usize,
    pub(super) races: Races,
    /// The commands that come after the run, each after what it is for.
    pub next: Vec<(&'static str, String)>,
}

impl Groups {
    /// Takes every result. Pass and Skip make no group, but tell what sets the others apart.
    pub fn add(&mut self, record: &Record, judgement: Judgement) {
        let (name, index, verdict) = (test_of(&record.name), self.count, judgement.verdict);
        (self.count, self.gathered) = (index + 1, OnceLock::new());
        let test = self.tests.entry(name.into()).or_default();
        test.cases.insert(index, Case { params: record.name[name.len()..].into(), verdict });
        self.races.add(&record.outcome);
        if verdict <= Verdict::Pass {
            return;
        }
        let outcome = &record.outcome;
        self.errors_of_the_suite += usize::from(outcome.is_error_of_the_suite());
        for (mut cause, at) in cause::causes(record, &judgement) {
            test.corrupts |= cause.is_of_program() && shows_corruption(outcome);
            let is_further = test.parts.len() >= CAUSES && !test.parts.contains_key(&cause);
            if is_further {
                (cause.what, cause.within) = (String::new(), name.into());
            }
            let (rank, stem) = (Rank::of(record, at), cause::stem(&cause, &record.name));
            let example = |rank| {
                let mut example = Example::new(rank, index, outcome, &judgement);
                example.why.insert_str(0, if is_further { "further causes, such as: " } else { "" });
                example
            };
            match test.parts.entry(cause) {
                btree_map::Entry::Vacant(place) => {
                    let finding = at.map(|at| Finding::key(&outcome.findings()[at]));
                    place.insert(Part { members: vec![index], finding, stem, example: example(rank) });
                }
                btree_map::Entry::Occupied(mut place) => {
                    let part = place.get_mut();
                    part.members.push(index);
                    part.stem.take_if(|ours| Some(&*ours) != stem.as_ref());
                    if rank < part.example.rank {
                        part.example = example(rank);
                    }
                }
            }
        }
    }

    /// The groups, without those that the baseline knows.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.with_known().iter().filter(|entry| !entry.group.verdict.is_known())
    }

    /// The failure that matters most, of those that can be replayed.
    pub fn first_failure(&self) -> Option<&Entry> {
        self.entries().find(|entry| entry.group.verdict.is_new_failure() && !entry.replay.is_empty())
    }

    pub(super) fn with_known(&self) -> &[Entry] {
        self.gathered.get_or_init(|| gather(self.tests.iter()))
    }

    /// The groups that one test would have alone. Its name has no area.
    pub(super) fn of_test(&self, test: &str) -> impl Iterator<Item = Entry> {
        let groups = gather(self.tests.iter().filter(|(name, _)| CaseName::parse(name).test == test));
        groups.into_iter().filter(|entry| !entry.group.verdict.is_known())
    }
}

impl Test {
    /// Each part, with the cause that it shares with others.
    fn joined(&self) -> impl Iterator<Item = (Cause, &Part)> {
        let corrupted = self.parts.iter().filter(|(cause, _)| self.corrupts && cause.is_of_program());
        let chief =
            corrupted.min_by_key(|(_, part)| (part.example.rank.is_lost, Reverse(part.members.len())));
        self.parts.iter().map(move |(cause, part)| {
            let (cause, like) = chief.filter(|_| cause.is_of_program()).unwrap_or((cause, part));
            (Cause { what: like.stem.as_ref().unwrap_or(&cause.what).clone(), ..cause.clone() }, part)
        })
    }
}

fn gather<'a>(tests: impl Iterator<Item = (&'a String, &'a Test)>) -> Vec<Entry> {
    let mut by_cause = BTreeMap::<Cause, Parts>::new();
    for (name, test) in tests {
        test.joined().for_each(|(cause, part)| by_cause.entry(cause).or_default().push((name, test, part)));
    }
    // Findings that always come together are one entry.
    let mut by_cases = BTreeMap::<_, Parts>::new();
    for (cause, parts) in by_cause {
        let members = BTreeSet::from_iter(parts.iter().flat_map(|(.., part)| &part.members).copied());
        by_cases.entry((cause.impact, members)).or_default().extend(parts);
    }
    let mut groups =
        Vec::from_iter(by_cases.into_iter().map(|((_, members), parts)| Entry::new(members, parts)));
    groups.sort_by_cached_key(|Entry { group, section, .. }| {
        (*section, Reverse(group.verdict.min(Verdict::Crash)), Reverse(group.count), group.example.clone())
    });
    groups
}
