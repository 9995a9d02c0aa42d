//! Names in which `*` stands for any text, kept so that a case meets only those that could match it.

use crate::base::test_of;
use std::collections::HashMap;
use wildmatch::WildMatchPattern;

struct Entry<T> {
    order: usize,
    patterns: Vec<WildMatchPattern<'*', '\0'>>,
    value: T,
}

pub struct Wildcards<T> {
    /// By `AREA.TEST`; under an empty key those that spell out no test.
    by_test: HashMap<String, Vec<Entry<T>>>,
    len: usize,
}

impl<T> Default for Wildcards<T> {
    fn default() -> Self {
        Self { by_test: HashMap::new(), len: 0 }
    }
}

impl<T> Wildcards<T> {
    /// A final `.*` may also stand for nothing, so that `*.key=value.*` finds the last parameter too.
    pub fn push(&mut self, name: &str, value: T) {
        let patterns = [name].into_iter().chain(name.strip_suffix(".*")).map(WildMatchPattern::new).collect();
        let test = Some(test_of(name)).filter(|test| !test.contains('*')).unwrap_or_default();
        self.by_test.entry(test.into()).or_default().push(Entry { order: self.len, patterns, value });
        self.len += 1;
    }

    /// The value of the latest name that matches `case`.
    pub fn last_match(&self, case: &str) -> Option<&T> {
        let matches = |entry: &&Entry<T>| entry.patterns.iter().any(|pattern| pattern.matches(case));
        let found =
            [test_of(case), ""].into_iter().filter_map(|test| self.by_test.get(test)?.iter().rfind(matches));
        found.max_by_key(|entry| entry.order).map(|entry| &entry.value)
    }
}
