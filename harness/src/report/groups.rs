//! Failures and warnings, grouped by what they share.

use crate::{name::CaseName, outcome::Status, results::Record};
use regex::Regex;
use std::{collections::BTreeMap, sync::LazyLock};

/// Cases of one test with one status and, numbers apart, one message.
pub struct Group {
    pub count: usize,
    /// The parameters that all of them have.
    pub shared: Vec<(String, String)>,
    pub example: Record,
}

impl Group {
    /// Such as `12 cases of svm.svm_migrate with kind=coarse`.
    pub fn title(&self) -> String {
        if self.count == 1 {
            return self.example.name.clone();
        }
        let name = CaseName::parse(&self.example.name);
        let shared = Vec::from_iter(self.shared.iter().map(|(key, value)| format!("{key}={value}")));
        let with = if shared.is_empty() { String::new() } else { format!(" with {}", shared.join(", ")) };
        format!("{} cases of {}.{}{with}", self.count, name.area, name.test)
    }
}

/// What the cases of a group have in common; failures sort first.
pub type Key = (std::cmp::Reverse<Status>, String, String);

/// The group that a record belongs to; none for Pass and Skip.
pub fn key(record: &Record) -> Option<Key> {
    static NUMBERS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?\b\d[\w.]*").expect("a valid pattern"));
    let (name, outcome) = (CaseName::parse(&record.name), &record.outcome);
    (outcome.status > Status::Pass).then(|| {
        let cause = NUMBERS.replace_all(outcome.summary(), "#").into();
        (std::cmp::Reverse(outcome.status), format!("{}.{}", name.area, name.test), cause)
    })
}

#[derive(Default)]
pub struct Groups(BTreeMap<Key, Group>);

impl Groups {
    pub fn add(&mut self, record: &Record) {
        let Some(key) = key(record) else { return };
        let name = CaseName::parse(&record.name);
        let group = self.0.entry(key).or_insert_with(|| {
            let shared = name.params().map(|(key, value)| (key.into(), value.into())).collect();
            Group { count: 0, shared, example: record.clone() }
        });
        group.count += 1;
        group.shared.retain(|(key, value)| name.params().any(|param| param == (key, value)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.0.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Outcome;

    #[test]
    fn a_group_keeps_the_parameters_that_all_its_cases_have() {
        let mut groups = Groups::default();
        for (name, status, message) in [
            ("a.t.ty=int.scope=all", Status::Fail, "sum: 3 of 8 wrong"),
            ("a.t.ty=long.scope=all", Status::Fail, "sum: 12 of 16 wrong"),
            ("a.t.ty=long.scope=one", Status::Pass, ""),
            ("a.t.ty=int.scope=one", Status::Crash, "died"),
        ] {
            groups.add(&Record { name: name.into(), outcome: Outcome::new(status, message) });
        }
        let titles = Vec::from_iter(groups.iter().map(Group::title));
        assert_eq!(titles, ["a.t.ty=int.scope=one", "2 cases of a.t with scope=all"]);
    }
}
