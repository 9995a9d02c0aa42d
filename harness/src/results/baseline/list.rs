//! A skip or flake list, as deqp-runner reads them: an unanchored regular expression per line.

use super::{
    known::{Known, Scope},
    lines::{self, Reason},
    sheet::Expected,
};
use anyhow::{Context, Result, bail, ensure};
use regex::{Regex, RegexSet, RegexSetBuilder};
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
    patterns: RegexSet,
    items: Vec<Item>,
}

/// What is said of one pattern.
#[derive(Clone, Debug)]
pub struct Item {
    pub reason: Arc<str>,
    pub known: Known,
    pub path: Arc<Path>,
    pub number: usize,
}

#[derive(Default)]
struct Gathered {
    patterns: Vec<String>,
    items: Vec<Item>,
    files: usize,
}

impl List {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut gathered = Gathered::default();
        paths.iter().try_for_each(|path| gathered.file(path))?;
        let patterns = RegexSetBuilder::new(gathered.patterns).size_limit(64 << 20).build();
        Ok(Self { patterns: patterns.context("the list is too large")?, items: gathered.items })
    }

    /// The lines that match `name`, in their order.
    pub fn matches(&self, name: &str) -> Vec<&Item> {
        if self.items.is_empty() || !self.patterns.is_match(name) {
            return Vec::new();
        }
        self.patterns.matches(name).iter().map(|index| &self.items[index]).collect()
    }

    /// The same list without its known findings.
    pub fn excusing_all(&self) -> Self {
        let items = self.items.iter().map(|item| Item { known: None, ..item.clone() });
        Self { patterns: self.patterns.clone(), items: items.collect() }
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The reason of the first line that matches `name`.
    pub fn reason(&self, name: &str) -> Option<&str> {
        self.matches(name).first().map(|item| &*item.reason)
    }
}

impl Gathered {
    fn file(&mut self, path: &Path) -> Result<()> {
        self.files += 1;
        let (mut reason, mut scope, shared) = (Reason::default(), Scope::default(), Arc::from(path));
        for (number, line) in (1..).zip(lines::read(path)?) {
            let place = || format!("{}:{number}", path.display());
            if (line.is_empty() || line.starts_with('#')) && scope.pass(&line).with_context(place)? {
                continue;
            }
            if line.is_empty() {
                reason = Reason::default();
            } else if line.starts_with('#') {
                reason.comment(&line);
            } else if line.ends_with(".txt") {
                ensure!(
                    self.files < FILE_COUNT_LIMIT,
                    "{}: more than {FILE_COUNT_LIMIT} files are included; does one include itself?",
                    place()
                );
                self.file(&path.parent().unwrap_or(path).join(&line))?;
            } else {
                ensure!(
                    self.patterns.len() < PATTERN_LIMIT,
                    "{}: more than {PATTERN_LIMIT} patterns",
                    place()
                );
                self.patterns.push(pattern(&line).with_context(place)?);
                self.items.push(Item {
                    reason: reason.take(),
                    known: scope.take(),
                    path: Arc::clone(&shared),
                    number,
                });
            }
        }
        Ok(())
    }
}

fn pattern(line: &str) -> Result<String> {
    ensure!(!line.ends_with(".txt.zst"), "compressed lists are not read; unpack it");
    if line.rsplit_once(',').is_some_and(|(_, word)| Expected::parse(word.trim()).is_some()) {
        bail!("this is a line of a baseline; a list has no status column");
    }
    if !line.contains(['*', '+', '?', '(', ')', '[', ']', '{', '}', '|', '^', '$', '\\']) {
        return Ok(regex::escape(line));
    }
    Regex::new(line).context("this is no regular expression (any text is `.*`, not `*`)")?;
    Ok(line.into())
}
