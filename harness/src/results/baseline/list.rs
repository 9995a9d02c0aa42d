//! A skip or flake list, as deqp-runner reads them: an unanchored regular expression per line.

use super::{
    catalog::Catalog,
    doubts::Doubts,
    expression,
    known::{Known, Pool, Scope},
    lines::{Reason, Text},
    matching::{Memo, Patterns},
};
use anyhow::{Context, Result, ensure};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The most patterns of all skip lists, or of all flake lists.
const PATTERN_LIMIT: usize = 10_000;
/// The most files that they are read from, includes counted.
const FILE_COUNT_LIMIT: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct List {
    patterns: Patterns,
    items: Vec<Item>,
    /// By a name and a finding, the first pattern that excuses it.
    excuses: Arc<Memo<Option<u32>>>,
}

/// What is said of one pattern.
#[derive(Clone, Debug)]
pub struct Item {
    text: String,
    pub reason: Arc<str>,
    pub known: Known,
    pub path: Arc<Path>,
    pub number: usize,
}

struct Gathered<'a> {
    items: Vec<Item>,
    files: usize,
    pool: Pool,
    doubts: &'a mut Doubts,
}

impl List {
    pub(super) fn read(paths: &[PathBuf], doubts: &mut Doubts) -> Result<Self> {
        let mut gathered = Gathered { items: Vec::new(), files: 0, pool: Pool::default(), doubts };
        paths.iter().try_for_each(|path| gathered.file(path))?;
        let items = gathered.items;
        if items.is_empty() {
            return Ok(Self::default());
        }
        let parse = |item: &Item| {
            expression::parse(&item.text).with_context(|| format!("{}:{}", item.path.display(), item.number))
        };
        Ok(Self { patterns: Patterns::new(items.iter().map(parse))?, items, excuses: Arc::default() })
    }

    /// The lines that match `name`, in their order.
    pub fn matches(&self, name: &str) -> Vec<&Item> {
        self.patterns.all(name).into_iter().map(|id| &self.items[id as usize]).collect()
    }

    /// The first line that matches `name` and lets it have the finding `key`, or any finding if that is empty.
    pub fn excuse(&self, name: &str, key: &str) -> Option<&Item> {
        let knows = |id: u32| self.items[id as usize].known.as_ref().is_none_or(|known| known.contains(key));
        let search = || self.patterns.first(name, |id| key.is_empty() || knows(id));
        self.items.first()?;
        self.excuses.get(&format!("{name} {key}"), search).map(|id| &self.items[id as usize])
    }

    /// The same list without its known findings.
    pub fn excusing_all(&self) -> Self {
        let items = self.items.iter().map(|item| Item { known: None, ..item.clone() });
        Self { patterns: self.patterns.clone(), items: items.collect(), excuses: Arc::default() }
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The reason of the first line that matches `name`.
    pub fn reason(&self, name: &str) -> Option<&str> {
        self.patterns.first(name, |_| true).map(|id| &*self.items[id as usize].reason)
    }

    pub(super) fn find_unmatched(&self, catalog: &Catalog, doubts: &mut Doubts) {
        let is_used = self.patterns.used_by(catalog.names());
        for (_, item) in (0..).zip(&self.items).filter(|(id, _)| !is_used(*id)) {
            if catalog.would_have(item.text.replace('\\', "").trim_start_matches(['^', '('])) {
                doubts.unmatched(&item.path, item.number, &item.text);
            }
        }
    }
}

impl Gathered<'_> {
    fn file(&mut self, path: &Path) -> Result<()> {
        self.files += 1;
        let (mut reason, mut scope, shared) = (Reason::default(), Scope::default(), Arc::from(path));
        for (number, line) in Text::read(path)?.lines() {
            let place = || format!("{}:{number}", path.display());
            let (text, comment) = expression::split(line);
            if text.is_empty() {
                if scope.pass(comment).with_context(place)? {
                    continue;
                }
                self.doubts.examine_comment(path, number, comment);
                if comment.is_empty() { reason = Reason::default() } else { reason.comment(comment) }
            } else if text.ends_with(".txt") {
                ensure!(
                    self.files < FILE_COUNT_LIMIT,
                    "{}: more than {FILE_COUNT_LIMIT} files are included; does one include itself?",
                    place()
                );
                self.file(&path.parent().unwrap_or(path).join(text))?;
            } else {
                ensure!(self.items.len() < PATTERN_LIMIT, "{}: more than {PATTERN_LIMIT} patterns", place());
                let known = self.pool.add(&scope.take());
                self.pool.ensure_small().with_context(place)?;
                self.items.push(Item {
                    text: text.into(),
                    reason: reason.or_own(comment),
                    known: self.pool.get(known).clone(),
                    path: Arc::clone(&shared),
                    number,
                });
            }
        }
        Ok(())
    }
}
