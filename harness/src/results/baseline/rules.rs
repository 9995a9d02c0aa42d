//! The `NAME,Status` lines of all files of a baseline, packed so that millions of them take little memory.

use super::{
    catalog::Catalog,
    doubts::Doubts,
    known::{Known, Pool},
    matching::{Globs, Memo, Names, Texts},
    sheet::Expected,
};
use std::{path::PathBuf, sync::Arc};

/// What one line says.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub expected: Expected,
    pub known: &'a Known,
    pub reason: &'a str,
    /// The index of its file, and the number of the line in that.
    pub at: (usize, usize),
}

struct Entry {
    expected: Expected,
    number: u32,
    block: u32,
}

/// What neighbouring lines share, beside their reason.
#[derive(PartialEq)]
struct Block {
    file: u32,
    known: u32,
}

#[derive(Default)]
pub(super) struct Rules {
    /// These two have an item per line.
    entries: Vec<Entry>,
    names: Texts,
    /// These two have an item per block.
    blocks: Vec<Block>,
    reasons: Texts,
    last_reason: Arc<str>,
    pub pool: Pool,
    exact: Names,
    /// The lines with a `*`, the last first, and their names as globs.
    wildcards: Vec<u32>,
    globs: Globs,
    matched: Memo<Option<u32>>,
}

impl Rules {
    pub fn add(
        &mut self,
        at: (usize, usize),
        name: &str,
        expected: Expected,
        known: &Known,
        reason: Arc<str>,
    ) {
        let block = Block { file: at.0 as u32, known: self.pool.add(known) };
        if self.blocks.last() != Some(&block) || reason != self.last_reason {
            self.blocks.push(block);
            self.reasons.push(&reason);
            self.last_reason = reason;
        }
        self.entries.push(Entry { expected, number: at.1 as u32, block: self.reasons.count() - 1 });
        self.names.push(name);
    }

    /// Makes the lines searchable. Gives the first that contradicts an earlier line of its file, after that one.
    pub fn finish(&mut self) -> Option<(&str, [Rule<'_>; 2])> {
        let ids = |wild: bool| {
            let names = &self.names;
            (0..names.count()).filter(move |&id| names.get(id).contains('*') == wild)
        };
        let mut conflict: Option<(u32, u32)> = None;
        let exact = Names::new(&self.names, ids(false), |earlier, later| {
            let [a, b] = [earlier, later].map(|id| self.rule(id));
            if a.at.0 == b.at.0 && a.expected != b.expected && conflict.is_none_or(|(_, first)| later < first)
            {
                conflict = Some((earlier, later));
            }
        });
        (self.exact, self.wildcards) = (exact, ids(true).rev().collect());
        self.globs = Globs::new(self.wildcards.iter().map(|&id| Some(glob(self.names.get(id)))));
        conflict.map(|(earlier, later)| (self.names.get(later), [self.rule(earlier), self.rule(later)]))
    }

    fn rule(&self, id: u32) -> Rule<'_> {
        let Entry { expected, number, block } = self.entries[id as usize];
        let Block { file, known } = self.blocks[block as usize];
        let at = (file as usize, number as usize);
        Rule { expected, known: self.pool.get(known), reason: self.reasons.get(block), at }
    }

    /// The last line with this whole name.
    pub fn exact(&self, name: &str) -> Option<Rule<'_>> {
        self.exact.find(&self.names, name).map(|id| self.rule(id))
    }

    /// The last wildcard line that matches `name`.
    pub fn wildcard(&self, name: &str) -> Option<Rule<'_>> {
        self.wildcards.first()?;
        let index = self.matched.get(name, || self.globs.first(&format!("{name}.")))?;
        Some(self.rule(self.wildcards[index as usize]))
    }

    pub fn find_unmatched(&self, paths: &[PathBuf], catalog: &Catalog, doubts: &mut Doubts) {
        let used = self.globs.none_retired();
        for name in catalog.names() {
            self.globs.search(&format!("{name}."), &used, |index| {
                self.globs.retire(index, &used);
                u32::MAX
            });
        }
        let mut wildcards = (0..self.wildcards.len() as u32).rev();
        for id in 0..self.names.count() {
            let name = self.names.get(id);
            let is_used = if name.contains('*') {
                wildcards.next().is_some_and(|index| used.has(index))
            } else {
                catalog.has(name)
            };
            if !is_used && catalog.would_have(name) {
                let (file, number) = self.rule(id).at;
                doubts.unmatched(&paths[file], number, name);
            }
        }
    }
}

/// Names are matched with a dot after them. So a final `.*` may also stand for nothing, and `*.key=value.*` finds
/// the last parameter too.
fn glob(name: &str) -> String {
    if name.ends_with(".*") { name.into() } else { format!("{name}.") }
}
