//! Failures and warnings, grouped by what they share.

use super::{abridge, text};
use crate::{
    base::{CaseName, test_of},
    results::{
        Record,
        baseline::{Judgement, Verdict},
    },
};
use std::{cmp::Reverse, collections::BTreeMap};

/// Cases of one test with one verdict and, numbers apart, one message.
pub struct Group {
    pub count: usize,
    /// The parameters that all of them have.
    pub shared: Vec<(String, String)>,
    pub verdict: Verdict,
    /// The name of the first case, and what there is to say about it.
    pub example: String,
    pub details: Vec<String>,
}

impl Group {
    /// Such as `12 cases of svm.svm_migrate with kind=coarse`.
    pub fn title(&self) -> String {
        if self.count == 1 {
            return self.example.clone();
        }
        let shared = Vec::from_iter(self.shared.iter().map(|(key, value)| format!("{key}={value}")));
        let with = if shared.is_empty() { String::new() } else { format!(" with {}", shared.join(", ")) };
        format!("{} cases of {}{with}", self.count, test_of(&self.example))
    }
}

/// The most groups of one test and verdict. Further causes share one more, so that memory stays bounded.
const CAUSES: usize = 20;

/// What the cases of a group have in common.
pub fn cause(record: &Record, judgement: &Judgement) -> String {
    let remark = || abridge::cut(&judgement.remark, abridge::LINE);
    match judgement.verdict {
        Verdict::UnexpectedPass | Verdict::LostFeature => remark(),
        verdict if verdict.is_known() && !judgement.remark.is_empty() => remark(),
        _ => record.outcome.cause(),
    }
}

#[derive(Default)]
pub struct Groups {
    /// By verdict, the worst first, then by test and by cause.
    groups: BTreeMap<(Reverse<Verdict>, String), BTreeMap<Option<String>, Group>>,
    /// How many of the Missing cases met an error of the suite.
    pub(super) errors_of_the_suite: usize,
}

impl Groups {
    /// Pass and Skip make no group.
    pub fn add(&mut self, record: &Record, judgement: Judgement) {
        if judgement.verdict <= Verdict::Pass {
            return;
        }
        let (name, cause) = (CaseName::parse(&record.name), Some(cause(record, &judgement)));
        self.errors_of_the_suite += usize::from(record.outcome.is_error_of_the_suite());
        let causes =
            self.groups.entry((Reverse(judgement.verdict), test_of(&record.name).into())).or_default();
        let cause = if causes.len() < CAUSES || causes.contains_key(&cause) { cause } else { None };
        let group = causes.entry(cause).or_insert_with(|| Group {
            count: 0,
            shared: name.params().map(|(key, value)| (key.into(), value.into())).collect(),
            verdict: judgement.verdict,
            example: record.name.clone(),
            details: text::brief_details(&record.outcome, &judgement),
        });
        group.count += 1;
        group.shared.retain(|(key, value)| name.params().any(|param| param == (key, value)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.groups.values().flat_map(BTreeMap::values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Outcome, Status};

    #[test]
    fn a_group_keeps_the_parameters_that_all_its_cases_have() {
        let mut groups = Groups::default();
        for (name, status, message) in [
            ("a.t.ty=int.scope=all", Status::Fail, "/tmp/a_x.cl:1: 3 of 8 wrong"),
            ("a.t.ty=long.scope=all", Status::Fail, "/tmp/a_y.cl:2: 12 of 16 wrong"),
            ("a.t.ty=long.scope=one", Status::Pass, ""),
            ("a.t.ty=int.scope=one", Status::Crash, "died"),
        ] {
            let record = Record { name: name.into(), outcome: Outcome::new(status, message) };
            groups.add(&record, Judgement::new(status, ""));
        }
        let titles = Vec::from_iter(groups.iter().map(Group::title));
        assert_eq!(titles, ["a.t.ty=int.scope=one", "2 cases of a.t with scope=all"]);
    }
}
