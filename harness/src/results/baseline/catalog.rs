//! The cases that a program knows, and whether a line that matches none of them was meant for one.

use super::doubts::is_near;
use crate::base::{CaseName, test_of};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Every case of some areas, selected or not.
#[derive(Default)]
pub struct Catalog {
    /// Sorted.
    names: Vec<String>,
    areas: BTreeSet<String>,
    tests: HashSet<String>,
    /// The values of each key.
    values: HashMap<String, HashSet<String>>,
    /// The tests, as `AREA.TEST`, that have further cases.
    partial: Vec<String>,
    /// Whether these are all areas of the suite.
    is_whole: bool,
}

impl Catalog {
    /// `is_whole` says that the suite has no other areas.
    pub fn new(names: impl IntoIterator<Item = String>, is_whole: bool) -> Self {
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        let mut catalog = Self { is_whole, ..Self::default() };
        names.chunk_by(|a, b| test_of(a) == test_of(b)).for_each(|cases| catalog.add_test(&cases[0]));
        for (key, value) in
            HashSet::<_>::from_iter(names.iter().flat_map(|name| CaseName::parse(name).params()))
        {
            catalog.values.entry(key.into()).or_default().insert(value.into());
        }
        Self { names, ..catalog }
    }

    /// Adds a test, as `AREA.TEST`, of which not all cases are among the names.
    pub fn add_partial(&mut self, test: &str) {
        self.add_test(test);
        self.partial.push(test.into());
    }

    fn add_test(&mut self, name: &str) {
        let CaseName { area, test, .. } = CaseName::parse(name);
        self.areas.insert(area.into());
        self.tests.insert(test.into());
    }

    /// Neighbours come far apart, so that a line that matches many of them soon meets one.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        const STEP: usize = 251;
        (0..STEP).flat_map(|first| self.names.iter().skip(first).step_by(STEP)).map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.binary_search_by(|other| other.as_str().cmp(name)).is_ok()
    }

    pub(super) fn has_area(&self, area: &str) -> bool {
        self.areas.contains(area)
    }

    /// Whether the cases that a name or pattern was written for would be here, so that it is a mistake if it matches
    /// none. One of another area or suite is not.
    pub(super) fn would_have(&self, line: &str) -> bool {
        let (head, rest) = line.split_at(line.find(|c| !is_in_word(c)).unwrap_or(line.len()));
        if self.has_area(head) && !rest.starts_with('|') {
            let start = line.split(|c| !is_in_word(c) && c != '.').next().unwrap_or_default();
            return !self.partial.iter().any(|test| test.starts_with(start) || test == test_of(start));
        }
        if self.areas.iter().any(|area| area != head && is_near(head, area)) {
            return true;
        }
        if !self.partial.is_empty() || rest.starts_with('-') || line.contains(['@', '/']) {
            return false;
        }
        let may_name_an_area = !head.is_empty() && rest.starts_with('.') && !self.tests.contains(head);
        self.is_whole
            || !may_name_an_area && line.split(|c| !is_in_word(c) && c != '=').any(|part| self.is_hint(part))
    }

    /// Whether a part of a pattern is one of the tests, or one of the parameters with a slip in its value.
    fn is_hint(&self, part: &str) -> bool {
        let Some((key, value)) = part.split_once('=') else { return self.tests.contains(part) };
        let is_word = value.len() > 4 && value.bytes().all(|byte| !byte.is_ascii_digit());
        self.values.get(key).is_some_and(|values| {
            is_word && !values.contains(value) && values.iter().any(|other| is_near(value, other))
        })
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
