//! Keeps `junit.xml` within what CI systems take, by letting one test case stand for many.

use crate::results::{baseline::Verdict, report::text::counted};
use quick_junit::{TestCase, TestCaseStatus};
use std::cmp::Reverse;

/// The most bytes of the file. GitLab takes 30 MB.
const LIMIT: usize = 28_000_000;
/// The most bytes of the tags and indentation of a suite, a test case, and an element within that.
const SUITE_TAGS: usize = 200;
const CASE_TAGS: usize = 85;
const INNER_TAGS: usize = 60;

/// The most bytes that ASCII text takes in XML.
pub(super) fn escaped_len(text: &str) -> usize {
    text.len() + "quot;".len() * text.matches(['<', '>', '&', '\'', '"']).count()
}

fn size(case: &TestCase) -> usize {
    let inner = match &case.status {
        TestCaseStatus::Success { .. } => [&case.system_out, &None, &None],
        TestCaseStatus::NonSuccess { message, ty, description, .. }
        | TestCaseStatus::Skipped { message, ty, description } => [message, ty, description],
    };
    let tags = CASE_TAGS + if inner[0].is_some() { INNER_TAGS } else { 0 };
    let texts = inner.into_iter().chain([&case.classname]).flatten().chain([&case.name]);
    tags + texts.map(|text| escaped_len(text)).sum::<usize>()
}

/// The cases of one test that have one verdict.
pub(super) struct Alike {
    test: String,
    kind: String,
    verdict: Verdict,
    cases: Vec<TestCase>,
    /// What is written in their place.
    stand_in: Option<TestCase>,
    size: usize,
}

impl Alike {
    pub fn new(test: &str, kind: &str, verdict: Verdict) -> Self {
        Self { test: test.into(), kind: kind.into(), verdict, cases: Vec::new(), stand_in: None, size: 0 }
    }

    pub fn add(&mut self, case: TestCase) {
        self.size += size(&case);
        self.cases.push(case);
    }

    /// Lets the first case stand for all, if that is shorter, and gives the bytes saved.
    fn fold(&mut self, with_names: bool) -> usize {
        let mut case = self.cases[0].clone();
        let (first, count) = (case.name.as_str(), counted(self.cases.len(), "case"));
        let mut text = format!("This stands for {count}, which report.html lists. The first is {first}\n");
        if let TestCaseStatus::NonSuccess { description: Some(details), .. } = &case.status {
            text += details;
        }
        if with_names {
            text += &format!("Their names, after {}:\n", self.test);
            text.extend(self.cases.iter().flat_map(|case| [&case.name[self.test.len()..], "\n"]));
        }
        match case.status {
            TestCaseStatus::Success { .. } => _ = case.set_system_out(text),
            _ => _ = case.status.set_description(text),
        }
        case.name = format!("{}: every {}", self.test, self.kind).into();
        case.time = self.cases.iter().map(|case| case.time).sum();
        let saved = self.size.saturating_sub(size(&case));
        if saved > 0 {
            (self.stand_in, self.size) = (Some(case), self.size - saved);
        }
        saved
    }
}

/// The test cases to write. Folding begins with what matters least, and stops as soon as the file fits. Cases that
/// fail the run come last, and keep their names unless those alone are too many.
pub(super) fn to_fit(mut kinds: Vec<Alike>) -> impl Iterator<Item = TestCase> {
    let mut total: usize = kinds.iter().map(|kind| SUITE_TAGS + kind.test.len() + kind.size).sum();
    let mut order = Vec::from_iter(&mut kinds);
    order.sort_by_key(|kind| {
        (kind.verdict.is_failure(), kind.verdict != Verdict::Missing, kind.verdict, Reverse(kind.size))
    });
    for names_fit in [true, false] {
        for kind in &mut order {
            if total > LIMIT {
                total -= kind.fold(names_fit && kind.verdict.is_failure());
            }
        }
    }
    // The worst of a test comes first.
    kinds.sort_by_key(|kind| Reverse(kind.verdict));
    kinds.into_iter().flat_map(|kind| kind.stand_in.map_or(kind.cases, |case| vec![case]))
}
