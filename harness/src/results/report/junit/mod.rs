//! `junit.xml`: a suite per test, and a test case per case, by judged verdict.

mod fold;

use super::{
    abridge,
    text::{self, printable},
};
use crate::{
    base::test_of,
    results::{
        Reader, Record,
        baseline::{Baseline, Judgement, Verdict},
    },
};
use anyhow::Result;
use fold::{Alike, escaped_len};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::{collections::BTreeMap, io::Write, time::Duration};

/// The most bytes of details in all. Later cases have their one-line message alone.
const DETAILS_LIMIT: usize = 4 << 20;

pub fn write(mut results: Reader, baseline: &Baseline, out: impl Write) -> Result<()> {
    let mut kinds = BTreeMap::<(String, String), Alike>::new();
    let mut room = DETAILS_LIMIT;
    for record in &mut results {
        let record = record?;
        let (test, judgement) = (test_of(&record.name), baseline.judge(&record.name, &record.outcome));
        let verdict = judgement.verdict;
        let kind =
            if record.outcome.is_error_of_the_suite() { "SuiteError".into() } else { verdict.to_string() };
        let mut case = TestCase::new(&record.name, status(&record, &judgement, &kind));
        case.set_classname(test).set_time(Duration::from_secs_f32(record.outcome.seconds));
        let details =
            (verdict.is_failure() || verdict == Verdict::Warn).then(|| details(&record, &judgement));
        if let Some(details) = details.filter(|details| escaped_len(details) <= room) {
            room -= escaped_len(&details);
            if verdict == Verdict::Warn {
                case.set_system_out(details);
            } else {
                case.status.set_description(details);
            }
        }
        kinds
            .entry((test.into(), kind))
            .or_insert_with_key(|(test, kind)| Alike::new(test, kind, verdict))
            .add(case);
    }
    let mut suites = BTreeMap::<String, TestSuite>::new();
    for case in fold::to_fit(kinds.into_values().collect()).chain(about_the_run(&results)) {
        let name = case.classname.as_deref().unwrap_or("clverdict");
        let suite = suites.entry(name.into()).or_insert_with_key(|name| TestSuite::new(name));
        suite.time = Some(suite.time.unwrap_or_default() + case.time.unwrap_or_default());
        suite.add_test_case(case);
    }
    let device = abridge::cut(&results.header.device.name, abridge::LINE);
    let mut report = Report::new(printable(&format!("clverdict on {device}")));
    report.set_time(suites.values().filter_map(|suite| suite.time).sum());
    Ok(report.add_test_suites(suites.into_values()).serialize(out)?)
}

/// A test case that tells of a run that ended early, or had no case.
fn about_the_run(results: &Reader) -> Option<TestCase> {
    let mut status;
    if let lacking @ 1.. = results.lacking() {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type("Missing").set_message(text::unfinished(lacking));
        return Some(TestCase::new("the run is complete", status));
    }
    status = TestCaseStatus::skipped();
    status.set_message(text::NO_CASES);
    (results.header.planned == 0).then(|| TestCase::new("the run has cases", status))
}

fn status(record: &Record, Judgement { verdict, remark }: &Judgement, kind: &str) -> TestCaseStatus {
    use Verdict::*;
    let mut status = match verdict {
        Pass | Warn => return TestCaseStatus::success(),
        Skip | KnownFault | KnownFlake => TestCaseStatus::skipped(),
        Fail | UnexpectedPass | LostFeature => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Crash | Timeout | Missing => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let why = if verdict.is_new_failure() || remark.is_empty() { record.outcome.summary() } else { remark };
    status.set_message(printable(&format!("{kind}: {why:.200}")));
    if *verdict != Skip {
        status.set_type(kind);
    }
    status
}

fn details(record: &Record, judgement: &Judgement) -> String {
    let mut lines = text::brief_details(&record.outcome, judgement);
    let log = record.outcome.evidence.iter().flat_map(|evidence| evidence.build_log.lines());
    lines.extend(log.take(20).map(|line| format!("build log: {}", abridge::cut(line, abridge::LINE))));
    text::printable_lines(&lines)
}
