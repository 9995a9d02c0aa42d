//! `report.html` of made-up results, as Chromium draws it. `ci/mock-area/tests/report/` has that of real runs.

use crate::{browser::Browser, failure_full_of_markup, record, reported, sample_report};
use harness::{
    base::{Bar, Finding, Impact, Outcome, Status},
    results::Record,
};
use std::fs;

#[test]
fn results_of_the_first_release_have_groups_evidence_a_map_and_histograms() {
    let (folder, _) = sample_report("report.html");
    let mut page = Browser::at(folder.path());
    for text in ["scope=all", "Source", "sums:", "never overlapped"] {
        page.open(text);
    }
    page.click(".cell.KnownFault", "1");
    page.shows(&[
        "2 new failures, 1 unexpected pass, 1 newly skipped case, 1 missing case",
        "Known faults of this driver|KnownFault|Both cases of demo.add with scope=all|Claims the scope",
        "Replay|Copy|test_demo demo.add.ty=int.scope=all|Build log|error: undeclared",
        "|kernel void test() {}|",
        "index|expected|got|3|7|0|",
        "r0=1 r1=0|0|forbidden",
        "no longer claimed: double precision",
        "|all|device|group|int|1 of 1|1 KnownFault|",
        "KnownFault|Fail|demo.add.ty=int.scope=all|500 ms",
    ]);
}

#[test]
fn an_old_histogram_gains_the_forbidden_outcome_that_only_its_control_lists() {
    let bars = |labels: &[&str]| {
        labels.iter().map(|&it| Bar { label: it.into(), count: 5, forbidden: false }).collect()
    };
    let mut litmus = record("demo.litmus", Status::Pass, "");
    litmus.outcome.histograms =
        [("outcomes".into(), bars(&["r=1"])), ("control".into(), bars(&["r=0", "r=1"]))].into();
    let folder = reported(1, [litmus]);
    let mut page = Browser::at(folder.path());
    page.open("demo.litmus");
    page.shows(&["|r=0|0|forbidden|r=1|5|"]);
}

#[test]
fn markup_from_a_driver_stays_text() {
    let folder = reported(1, [failure_full_of_markup()]);
    let mut page = Browser::at(folder.path());
    page.open("printed");
    assert_eq!(page.eval("document.title.startsWith('clverdict: ') && document.images.length"), 0);
    let (text, shown) =
        (page.text(), r#"<img src=x onerror="document.title='ran'">]]>&amp;\u{0}\u{1b}[31m\u{202e}"#);
    assert!(text.matches(shown).count() >= 7, "{text}");
}

#[test]
fn a_count_finds_its_own_area_though_another_names_it() {
    let skips =
        ["svm.map", "demo.svm_fence.n=0", "demo.add.n=0"].map(|name| record(name, Status::Skip, "needs svm"));
    let folder = reported(3, skips);
    let mut page = Browser::at(folder.path());
    page.click("#totals tr:nth-child(3) a", "1");
    page.shows(&["|1 case found|Skip|svm.map|"]);
}

#[test]
fn a_hundred_thousand_cases_make_a_small_page_that_can_be_searched() {
    let case = |n: usize| {
        let name = format!("demo.t{}.ty=t{}.scope=s{}.n={}", n / 1000, n / 100 % 10, n / 10 % 10, n % 10);
        if n / 10 % 10 == 7 {
            record(&name, Status::Fail, &format!("{n} wrong"))
        } else {
            record(&name, Status::Pass, "")
        }
    };
    let folder = reported(100_000, (0..100_000).map(case));
    assert!(fs::metadata(folder.path().join("report.html")).unwrap().len() < 5 << 20);
    let mut page = Browser::at(folder.path());
    page.shows(&["All 100 cases of demo.t0 with scope=s7"]);
    page.click("#links a", "Tests");
    page.search("ty=t3 FAIL");
    assert_eq!(page.eval("scrollY"), 0);
    page.shows(&["1,000 cases found", "Show more (950 left)"]);
    assert_eq!(page.eval("document.querySelectorAll('*').length < 5000"), true);
}

#[test]
fn findings_and_calls_are_listed_and_errors_of_the_suite_stand_apart() {
    let mut failure = record("demo.add.n=0", Status::Fail, "wrong");
    let mut finding = Finding::new(Impact::Query, "event type", "got <b>0</b>");
    finding.clause = "OpenCL_API#event-objects".into();
    failure.outcome.evidence_mut().findings =
        vec![finding, Finding::new(Impact::Program, "pixels", "3 wrong")];
    failure.outcome.evidence_mut().calls = vec!["clFirst()".into(), "clLast(offset 7)".into()];
    let error = Record { name: "demo.add.n=1".into(), outcome: Outcome::error_of_the_suite("a panic") };
    let folder = reported(3, [failure, error, record("demo.add.n=2", Status::Missing, "interrupted")]);
    let mut page = Browser::at(folder.path());
    page.open("demo.add.n=0");
    page.shows(&[
        "|1 failure, 1 missing case, 1 error of the suite|",
        "|query|event_type|OpenCL_API#event-objects|got <b>0</b>|program|pixels|3 wrong|",
        "|Calls that led to it|clFirst()|clLast(offset 7)|",
        "Errors of the suite, not of the driver|Missing|demo.add.n=1|",
        "Never run|Missing|demo.add.n=2|",
    ]);
    assert_eq!(
        page.eval("[...document.links].some((a) => a.href.endsWith('/OpenCL_API.html#event-objects'))"),
        true
    );
    page.search("clLast(offset 7)");
    page.shows(&["|1 case found|Fail|demo.add.n=0|"]);
}

#[test]
fn the_banner_of_a_run_that_checked_nothing_says_so() {
    let mut page = Browser::new();
    for (planned, skips, banner) in
        [(0, 0, "|Nothing ran|"), (1, 1, "|Nothing ran|"), (2, 0, "|Nothing ran: |2 missing")]
    {
        let folder =
            reported(planned, (0..skips).map(|_| record("demo.add.n=0", Status::Skip, "needs images")));
        page.load_report(folder.path());
        page.shows(&[banner]);
    }
}
