//! Which cases the names on a command line mean.

use crate::runner::protocol::{CaseRef, ListedTest};
use anyhow::{Result, bail};
use wildmatch::WildMatch;

/// A case that is part of the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub name: String,
    /// The index of the area among those of the run.
    pub area: usize,
    pub at: CaseRef,
    pub cost: u32,
}

/// An area, a test with or without its area, or a case or its beginning; `*` is a wildcard.
struct Pattern<'a> {
    text: &'a str,
    wildcards: Option<[WildMatch; 2]>,
    used: bool,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str) -> Self {
        let wildcards =
            text.contains('*').then(|| [WildMatch::new(text), WildMatch::new(&format!("{text}.*"))]);
        Self { text, wildcards, used: false }
    }

    /// Whether the pattern is `name`, or its beginning up to a dot.
    fn covers(&self, name: &str) -> bool {
        match &self.wildcards {
            Some(wildcards) => wildcards.iter().any(|wildcard| wildcard.matches(name)),
            None => name.strip_prefix(self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        }
    }

    fn matches(&mut self, area: &str, test: &str, name: &str) -> bool {
        // A bare word never looks at parameters, so `*_add` does not pick up a case that ends in `op=fetch_add`.
        let found = if self.text.contains(['.', '=']) {
            self.covers(name) || self.covers(&name[area.len() + 1..])
        } else {
            self.text == area || self.covers(test)
        };
        self.used |= found;
        found
    }
}

/// The cases that `names` match (all, if there are none) and `excluded` do not, in the order of registration.
pub fn select(areas: &[Vec<ListedTest>], names: &[String], excluded: &[String]) -> Result<Vec<Case>> {
    let [mut wanted, mut unwanted] =
        [names, excluded].map(|texts| Vec::from_iter(texts.iter().map(|t| Pattern::new(t))));
    let mut cases = Vec::new();
    for (area, tests) in areas.iter().enumerate() {
        for (test_index, ListedTest { info, cases: listed, .. }) in (0..).zip(tests) {
            for (case_index, case) in (0..).zip(listed) {
                let name = format!("{}.{}{}", info.area, info.name, case.suffix);
                let any = |patterns: &mut [Pattern]| {
                    patterns
                        .iter_mut()
                        .fold(false, |any, pattern| any | pattern.matches(&info.area, &info.name, &name))
                };
                if (names.is_empty() | any(&mut wanted)) & !any(&mut unwanted) & case.in_mode {
                    cases.push(Case { name, area, at: CaseRef(test_index, case_index), cost: case.cost });
                }
            }
        }
    }
    if let Some(unused) = wanted.iter().chain(&unwanted).find(|pattern| !pattern.used) {
        bail!("no test or case is named {:?}; {}", unused.text, suggestion(areas, unused.text));
    }
    if cases.is_empty() {
        bail!("the named cases are all left out; drop --wimpy, --smoke or an --exclude");
    }
    Ok(cases)
}

fn suggestion(areas: &[Vec<ListedTest>], text: &str) -> String {
    fn nearest<T>(items: impl Iterator<Item = T>, distance: impl Fn(&T) -> usize) -> Option<T> {
        items.min_by_key(distance)
    }
    let words = || text.split('.').take(2);
    let distance =
        |name: &str| words().map(|word| strsim::osa_distance(word, name)).min().unwrap_or_default();
    let Some(test) = nearest(areas.iter().flatten(), |test| distance(&test.info.name)) else {
        return "there are no tests".into();
    };
    let mut name = test.info.name.clone();
    if text.contains('=') {
        let cases = test.cases.iter().map(|case| format!("{}.{name}{}", test.info.area, case.suffix));
        name = nearest(cases, |case| strsim::osa_distance(case, text)).unwrap_or_default();
    }
    format!("did you mean {name}? --list and --list-cases show the names")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{results::TestInfo, runner::protocol::ListedCase};

    fn selected(names: &[&str], excluded: &[&str]) -> Result<Vec<String>> {
        let test = |name: &str, suffixes: &[&str]| ListedTest {
            info: TestInfo {
                area: "a".into(),
                name: name.into(),
                description: String::new(),
                spec: String::new(),
            },
            timeout: None,
            also_checks: Vec::new(),
            cases: suffixes
                .iter()
                .map(|&s| ListedCase { suffix: s.into(), cost: 1, in_mode: true })
                .collect(),
        };
        let areas = [vec![test("add", &[".n=1.op=x", ".n=10.op=add"]), test("add_all", &[""])]];
        let owned = |texts: &[&str]| Vec::from_iter(texts.iter().map(|&text| text.into()));
        Ok(select(&areas, &owned(names), &owned(excluded))?.into_iter().map(|case| case.name).collect())
    }

    #[test]
    fn names_match_whole_parts() {
        assert_eq!(selected(&["add"], &[]).unwrap(), ["a.add.n=1.op=x", "a.add.n=10.op=add"]);
        assert_eq!(selected(&["add.n=1"], &[]).unwrap(), ["a.add.n=1.op=x"]);
        assert_eq!(selected(&["*.n=10"], &[]).unwrap(), ["a.add.n=10.op=add"]);
        assert_eq!(selected(&["a"], &["*dd"]).unwrap(), ["a.add_all"]);
    }

    #[test]
    fn a_name_that_matches_nothing_gets_a_suggestion() {
        let error = |names, excluded| selected(names, excluded).unwrap_err().to_string();
        assert!(error(&["add_al"], &[]).contains("did you mean add_all?"));
        assert!(error(&[], &["a.add.n=1.op=y"]).contains("did you mean a.add.n=1.op=x?"));
        assert!(error(&["add"], &["add"]).contains("all left out"));
    }
}
