//! `junit.xml`: a suite per test, and a test case per case, by judged verdict.

use super::text::{self, printable};
use crate::{
    base::test_of,
    results::{
        Reader, Record,
        baseline::{Baseline, Judgement, Verdict},
    },
};
use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::{collections::BTreeMap, io::Write, time::Duration};

/// The most bytes of details in all. Later cases have their one-line message alone.
const DETAILS_LIMIT: usize = 4 << 20;

pub fn write(mut results: Reader, baseline: &Baseline, out: impl Write) -> Result<()> {
    let mut suites = BTreeMap::<String, TestSuite>::new();
    let mut add = |suite: &str, case: TestCase| {
        let suite = suites.entry(suite.into()).or_insert_with_key(|name| TestSuite::new(name));
        suite.time = Some(suite.time.unwrap_or_default() + case.time.unwrap_or_default());
        suite.add_test_case(case);
    };
    let mut spent = 0;
    for record in &mut results {
        let record = record?;
        let (suite, judgement) = (test_of(&record.name), baseline.judge(&record.name, &record.outcome));
        let mut case = TestCase::new(&record.name, status(&record, &judgement));
        case.set_classname(suite).set_time(Duration::from_secs_f32(record.outcome.seconds));
        if spent < DETAILS_LIMIT && (judgement.verdict.is_failure() || judgement.verdict == Verdict::Warn) {
            let details = details(&record, &judgement);
            spent += details.len();
            if judgement.verdict == Verdict::Warn {
                case.set_system_out(details);
            } else {
                case.status.set_description(details);
            }
        }
        add(suite, case);
    }
    if let lacking @ 1.. = results.lacking() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type("Missing").set_message(text::unfinished(lacking));
        add("clverdict", TestCase::new("the run is complete", status));
    }
    let mut report = Report::new(printable(&format!("clverdict on {}", results.header.device.name)));
    report.set_time(suites.values().filter_map(|suite| suite.time).sum());
    Ok(report.add_test_suites(suites.into_values()).serialize(out)?)
}

fn status(record: &Record, Judgement { verdict, remark }: &Judgement) -> TestCaseStatus {
    use Verdict::*;
    let mut status = match verdict {
        Pass | Warn => return TestCaseStatus::success(),
        Skip | KnownFault | KnownFlake => TestCaseStatus::skipped(),
        Fail | UnexpectedPass | LostFeature => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Crash | Timeout | Missing => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let why = if verdict.is_new_failure() || remark.is_empty() { record.outcome.summary() } else { remark };
    status.set_message(printable(&format!("{verdict}: {why:.200}")));
    if *verdict != Skip {
        status.set_type(verdict.to_string());
    }
    status
}

fn details(record: &Record, judgement: &Judgement) -> String {
    let mut lines = text::judged_details(&record.outcome, judgement);
    let log = record.outcome.evidence.iter().flat_map(|evidence| evidence.build_log.lines());
    lines.extend(log.take(20).map(|line| format!("build log: {line}")));
    text::printable_lines(&lines)
}
