//! What the terminal and the page say of one cause.

use super::{Case, Parts, Section, title};
use crate::results::{baseline::Verdict, report::Tally};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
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
}

/// A group, and its place in a report.
pub struct Entry {
    pub group: Group,
    pub section: Section,
    /// Such as `12 of 40 cases of svm.svm_migrate with kind=coarse`.
    pub title: String,
    /// What went wrong, in one line.
    pub why: String,
    /// The command that runs the example again, if it has one.
    pub replay: String,
    /// The keys of the findings that make the group.
    pub findings: Vec<String>,
    /// What is to be said of the group as a whole. Its details have these lines too.
    pub remarks: Vec<String>,
    /// The places among all results of its cases, and of its example.
    pub(crate) members: Vec<usize>,
    pub(crate) example_index: usize,
}

impl Entry {
    pub(super) fn new(members: BTreeSet<usize>, mut parts: Parts) -> Self {
        // The test with the most such cases is likely the one whose subject this is.
        parts.sort_by_key(|&(.., part)| {
            let rank = &part.example.rank;
            (rank.finding, rank.is_lost, Reverse(part.members.len()), rank)
        });
        let own = BTreeMap::from_iter(parts.iter().map(|&(name, test, _)| (name, test)));
        let (example, tests) = (&parts[0].2.example, Vec::from_iter(own.keys().map(|name| name.as_str())));
        let (mut tally, mut inside, mut others) = (Tally::default(), Vec::new(), Vec::new());
        for (index, Case { params, verdict }) in own.values().flat_map(|test| &test.cases) {
            if members.contains(index) {
                tally.add(*verdict);
                inside.push(&**params);
            } else if !matches!(verdict, Verdict::Skip | Verdict::Missing) {
                others.push(&**params);
            }
        }
        let count_of = |wanted| tally.count(|verdict| verdict == wanted);
        let verdict = Verdict::ALL.into_iter().rfind(|&it| count_of(it) > 0).expect("a group has a case");
        let (title, shared) = title::title(&tests, &inside, [&inside[..], &others].concat());

        let (count, name) = (members.len(), &example.rank.name);
        let mut remarks = Vec::from_iter(title::unnamed(&tests));
        if count_of(verdict) < count {
            let why = "; the driver seems to corrupt memory here, and so fails in varying ways";
            let corrupts = parts[0].1.corrupts && example.section == Section::Program;
            remarks.push(format!("{tally}{}", if corrupts { why } else { "" }));
        }
        let mut details = remarks.clone();
        details.extend((count > 1).then(|| format!("for example: {name}")));
        // The example's other findings of this group, where its own lines lack them.
        let further =
            parts[1..].iter().map(|(.., part)| &part.example).filter(|it| it.index == example.index);
        details.extend(further.map(|it| it.why.clone()).filter(|why| !example.details.contains(why)));
        details.extend(example.details.iter().cloned());
        let findings = BTreeSet::from_iter(parts.iter().filter_map(|(.., part)| part.finding.clone()));
        Self {
            group: Group { count, shared, verdict, example: name.clone(), details },
            section: example.section,
            title: if count > 1 { title } else { name.clone() },
            why: example.why.clone(),
            replay: example.replay.clone(),
            findings: findings.into_iter().collect(),
            remarks,
            members: members.into_iter().collect(),
            example_index: example.index,
        }
    }
}
