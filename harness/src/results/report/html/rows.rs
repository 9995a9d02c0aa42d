//! The cases of the page. Every one has its name, verdict and first line, and as many as fit have their details.

use super::to_json;
use crate::{
    base::{Status, spec_url},
    results::{
        Record,
        baseline::{Judgement, Verdict},
        report::{abridge, groups::Entry},
    },
};
use anyhow::Result;
use std::collections::{HashMap, HashSet};

/// Why the page holds a case's details. Each purpose has room of its own, so that none crowds out another.
#[derive(Clone, Copy)]
enum Purpose {
    Example,
    KnownExample,
    Histogram,
    Other,
}

/// The bytes of details per [`Purpose`].
const ROOM: [usize; 4] = [12 << 20, 3 << 20, 3 << 20, 4 << 20];
/// The bytes of first lines and remarks that differ.
const TEXT_ROOM: usize = 4 << 20;

/// Numbers for strings that many cases share.
#[derive(Default)]
pub(super) struct Table {
    numbers: HashMap<String, usize>,
    size: usize,
}

impl Table {
    fn number(&mut self, text: &str) -> usize {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            self.size += text.len();
            self.numbers.insert(text.into(), self.numbers.len());
            self.numbers.len() - 1
        })
    }

    pub fn into_list(self) -> Vec<String> {
        let mut entries = Vec::from_iter(self.numbers);
        entries.sort_unstable_by_key(|&(_, number)| number);
        entries.into_iter().map(|(text, _)| text).collect()
    }
}

/// What is kept between records.
#[derive(Default)]
pub(super) struct Rows {
    /// The parts of names.
    pub words: Table,
    pub texts: Table,
    /// The places of the groups' examples among all results.
    examples: HashSet<usize>,
    spent: [usize; 4],
}

impl Rows {
    pub fn new(groups: &[Entry]) -> Self {
        Self { examples: groups.iter().map(|group| group.example_index).collect(), ..Self::default() }
    }

    fn text(&mut self, text: &str) -> usize {
        let text = abridge::cut(text, abridge::LINE);
        let fits = self.texts.size < TEXT_ROOM || text.is_empty() || self.texts.numbers.contains_key(&text);
        self.texts.number(if fits { &text } else { "(see results.jsonl)" })
    }

    /// A `Row` of `data.js`.
    pub fn row(&mut self, index: usize, record: &Record, judgement: &Judgement) -> Result<Vec<u8>> {
        let (outcome, verdict) = (&record.outcome, judgement.verdict);
        let words = Vec::from_iter(record.name.split('.').map(|word| self.words.number(word)));
        let is_brief =
            outcome.notes.is_empty() && outcome.evidence.is_none() && outcome.message == outcome.summary();
        let purpose = match outcome.status {
            _ if self.examples.contains(&index) && verdict.is_failure() => Some(Purpose::Example),
            _ if self.examples.contains(&index) => Some(Purpose::KnownExample),
            _ if !outcome.histograms.is_empty() => Some(Purpose::Histogram),
            Status::Skip => None,
            Status::Pass | Status::Warn | Status::Missing if is_brief => None,
            _ => Some(Purpose::Other),
        };
        let (summary, remark) = (self.text(outcome.summary()), self.text(&judgement.remark));
        let milliseconds = (outcome.seconds * 1000.0).round() as u64;
        let brief =
            (words, verdict as usize, Verdict::from(outcome.status) as usize, summary, remark, milliseconds);
        if let Some(purpose) = purpose.map(|purpose| purpose as usize) {
            let outcome = abridge::outcome(outcome);
            let clauses = Vec::from_iter(outcome.findings().iter().map(|finding| spec_url(&finding.clause)));
            let row = to_json((&brief, outcome, clauses))?;
            if self.spent[purpose] + row.len() <= ROOM[purpose] {
                self.spent[purpose] += row.len();
                return Ok(row);
            }
        }
        to_json([brief])
    }
}
