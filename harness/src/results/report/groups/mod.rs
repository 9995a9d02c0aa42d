//! Failures and warnings as one entry per cause, with what matters most first. The terminal and the page show the same.

mod cause;
mod example;
mod section;
mod title;

pub use cause::cause;
pub use section::Section;

use super::Tally;
use crate::{
    base::{CaseName, Finding, Impact, test_of},
    results::{
        Record,
        baseline::{Judgement, Verdict, shows_corruption},
    },
};
use cause::Cause;
use example::{Example, Rank};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::OnceLock,
};

/// The cases that have one cause. A case with several findings may be in several groups.
pub struct Group {
    pub count: usize,
    /// The parameters that set them apart from the other cases of their tests.
    pub shared: Vec<(String, String)>,
    /// The worst among them.
    pub verdict: Verdict,
    /// The name of one case, and what there is to say about it.
    pub example: String,
    pub details: Vec<String>,
    pub section: Section,
    /// What went wrong, in one line.
    pub why: String,
    /// The command that runs the example again, if it has one.
    pub replay: String,
    /// As `AREA.TEST`.
    pub tests: Vec<String>,
    /// The keys of the findings that make the group.
    pub findings: Vec<String>,
    /// The places among all results of its cases, and of its example.
    pub(super) members: Vec<usize>,
    pub(super) example_index: usize,
    /// What is to be said of the group as a whole. The details have these lines too.
    pub(super) remarks: Vec<String>,
    title: String,
}

impl Group {
    /// Such as `12 of 40 cases of svm.svm_migrate with kind=coarse`.
    pub fn title(&self) -> String {
        self.title.clone()
    }
}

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
    gathered: OnceLock<Vec<Group>>,
    /// How many of the Missing cases met an error of the suite.
    pub(super) errors_of_the_suite: usize,
}

impl Groups {
    /// Takes every result. Pass and Skip make no group, but tell what sets the others apart.
    pub fn add(&mut self, record: &Record, judgement: Judgement) {
        let (name, index, verdict) = (test_of(&record.name), self.count, judgement.verdict);
        (self.count, self.gathered) = (index + 1, OnceLock::new());
        let test = self.tests.entry(name.into()).or_default();
        test.cases.insert(index, Case { params: record.name[name.len()..].into(), verdict });
        if verdict <= Verdict::Pass {
            return;
        }
        let outcome = &record.outcome;
        self.errors_of_the_suite += usize::from(outcome.is_error_of_the_suite());
        for (mut cause, at) in cause::causes(record, &judgement) {
            test.corrupts |= may_move(&cause) && shows_corruption(outcome);
            let is_further = test.parts.len() >= CAUSES && !test.parts.contains_key(&cause);
            if is_further {
                (cause.what, cause.within) = (String::new(), name.into());
            }
            let rank = Rank::of(record, at);
            let example = |rank| {
                let mut example = Example::new(rank, index, outcome, &judgement);
                example.why.insert_str(0, if is_further { "further causes, such as: " } else { "" });
                example
            };
            match test.parts.entry(cause) {
                Entry::Vacant(place) => {
                    let finding = at.map(|at| Finding::key(&outcome.findings()[at]));
                    place.insert(Part { members: vec![index], finding, example: example(rank) });
                }
                Entry::Occupied(mut place) => {
                    let part = place.get_mut();
                    part.members.push(index);
                    if rank < part.example.rank {
                        part.example = example(rank);
                    }
                }
            }
        }
    }

    /// The groups, without those that the baseline knows.
    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.with_known().iter().filter(|group| !group.verdict.is_known())
    }

    pub(super) fn with_known(&self) -> &[Group] {
        self.gathered.get_or_init(|| gather(self.tests.iter()))
    }

    /// The groups that one test would have alone. Its name has no area.
    pub(super) fn of_test(&self, test: &str) -> impl Iterator<Item = Group> {
        let groups = gather(self.tests.iter().filter(|(name, _)| CaseName::parse(name).test == test));
        groups.into_iter().filter(|group| !group.verdict.is_known())
    }
}

fn may_move(cause: &Cause) -> bool {
    cause.verdict == Verdict::Fail && cause.impact.is_none_or(|impact| impact == Impact::Program)
}

fn gather<'a>(tests: impl Iterator<Item = (&'a String, &'a Test)>) -> Vec<Group> {
    let mut by_cause = BTreeMap::<Cause, Parts>::new();
    for (name, test) in tests {
        for (cause, part) in &test.parts {
            let mut cause = cause.clone();
            if test.corrupts && may_move(&cause) {
                (cause.what, cause.within) = (String::new(), name.clone());
            }
            by_cause.entry(cause).or_default().push((name, test, part));
        }
    }
    // Findings that always come together are one entry.
    let mut by_cases = BTreeMap::<_, Parts>::new();
    for (cause, parts) in by_cause {
        let members = BTreeSet::from_iter(parts.iter().flat_map(|(.., part)| &part.members).copied());
        by_cases.entry((cause.impact, members)).or_default().extend(parts);
    }
    let mut groups = Vec::from_iter(by_cases.into_iter().map(|((_, members), parts)| group(members, parts)));
    groups.sort_by_cached_key(|group| {
        (group.section, Reverse(group.verdict.min(Verdict::Crash)), Reverse(group.count), group.example.clone())
    });
    groups
}

fn group(members: BTreeSet<usize>, mut parts: Parts) -> Group {
    parts.sort_by_key(|(.., part)| &part.example.rank);
    let (example, own) = (&parts[0].2.example, BTreeMap::from_iter(parts.iter().map(|part| (part.0, part.1))));
    let tests = Vec::from_iter(own.keys().map(|&name| name.clone()));
    let (mut tally, mut inside, mut peers) = (Tally::default(), Vec::new(), Vec::new());
    for (index, Case { params, verdict }) in own.values().flat_map(|test| &test.cases) {
        if members.contains(index) {
            tally.add(*verdict);
            inside.push(&**params);
        } else if !matches!(verdict, Verdict::Skip | Verdict::Missing) {
            peers.push(&**params);
        }
    }
    let verdict = Verdict::ALL.into_iter().rfind(|&worst| tally.count(|verdict| verdict == worst) > 0);
    let (title, shared) = title::title(&tests, &inside, [&inside[..], &peers].concat());

    let is_mixed = tally.count(|own| Some(own) == verdict) < members.len() && parts[0].1.corrupts;
    let mixed = is_mixed.then(|| format!("{tally}: the driver seems to corrupt memory here, so it fails in varying ways"));
    let remarks = Vec::from_iter(title::unnamed(&tests).into_iter().chain(mixed));
    let mut details = remarks.clone();
    details.extend((members.len() > 1).then(|| format!("for example: {}", example.rank.name)));
    // The example's other findings of this group, where its own lines lack them.
    let others = parts.iter().map(|(.., part)| &part.example).skip(1).filter(|it| it.index == example.index);
    details.extend(others.map(|other| other.why.clone()).filter(|why| !example.details.contains(why)));
    details.extend(example.details.iter().cloned());
    Group {
        count: members.len(),
        shared,
        verdict: verdict.expect("a group has a case"),
        title: if members.len() > 1 { title } else { example.rank.name.clone() },
        example: example.rank.name.clone(),
        example_index: example.index,
        section: example.section,
        why: example.why.clone(),
        replay: example.replay.clone(),
        findings: Vec::from_iter(BTreeSet::from_iter(parts.iter().filter_map(|part| part.2.finding.clone()))),
        members: members.into_iter().collect(),
        details,
        remarks,
        tests,
    }
}
