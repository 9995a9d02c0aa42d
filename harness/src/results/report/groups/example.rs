//! The case that stands for a group.

use super::{Section, cause};
use crate::{
    base::{Evidence, Outcome, Status, shell},
    results::{
        Record,
        baseline::Judgement,
        report::{abridge, text},
    },
};

/// The lower, the better an example. It does not depend on the order in which results arrive.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// A case whose first finding is another has that one's mismatches and calls.
    pub finding: Option<usize>,
    is_rare: bool,
    /// Wrong values tell more than a crash does.
    pub is_lost: bool,
    length: usize,
    pub name: String,
}

impl Rank {
    pub fn of(Record { name, outcome }: &Record, finding: Option<usize>) -> Self {
        let is_rare = outcome.evidence.as_ref().is_some_and(|evidence| evidence.needs_batch == Some(true));
        let is_lost = outcome.status > Status::Fail;
        Self { finding, is_rare, is_lost, length: name.len(), name: name.clone() }
    }
}

pub(super) struct Example {
    pub rank: Rank,
    /// The case's place among all results.
    pub index: usize,
    pub section: Section,
    pub why: String,
    pub details: Vec<String>,
    pub replay: String,
}

impl Example {
    pub fn new(rank: Rank, index: usize, whole: &Outcome, judgement: &Judgement) -> Self {
        let finding = rank.finding.map(|at| &whole.findings()[at]);
        let alone = finding.filter(|_| rank.finding > Some(0)).map(|finding| {
            let replay = whole.evidence.as_ref().map(|evidence| evidence.replay.clone()).unwrap_or_default();
            let evidence = Evidence { findings: vec![finding.clone()], replay, ..Evidence::default() };
            Outcome { evidence: Some(evidence.into()), ..Outcome::new(whole.status, &finding.message) }
        });
        let outcome = alone.as_ref().unwrap_or(whole);
        let why = match cause::last_words(outcome).or_else(|| cause::compiler_error(outcome)) {
            _ if cause::is_told_by_baseline(judgement) => judgement.remark.clone(),
            Some(words) if !outcome.summary().contains(words) => format!("{}: {words}", outcome.summary()),
            _ => match cause::fatal_call(outcome) {
                Some(function) => format!("{} in {function}", outcome.summary()),
                None => outcome.summary().into(),
            },
        };
        let outcome = abridge::outcome(outcome);
        let impact = finding.map(|finding| finding.impact);
        Self {
            rank,
            index,
            section: Section::of(judgement.verdict, impact, whole.is_error_of_the_suite()),
            why: abridge::cut(&why, abridge::LINE),
            details: text::brief_details(&outcome, judgement),
            replay: outcome.evidence.map(|evidence| shell::in_ascii(&evidence.replay)).unwrap_or_default(),
        }
    }
}
