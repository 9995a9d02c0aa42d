//! `report.html`, as Chromium draws it. `CHROMIUM` names the browser if it is not `chromium` on `PATH`.

use crate::{failure_full_of_markup, record, reported, sample_report};
use harness::{
    base::{Finding, Impact, Outcome, Status},
    results::Record,
};
use regex::Regex;
use std::{env, fs, os::unix::fs::MetadataExt, path::Path, process::Command};

/// Steps that a test adds to the page: `click` finds an element by its text, and `find` types a search.
const STEPS: &str = r#"
/** @param {string} selector @param {string} text */
const click = (selector, text) => {
  const target = [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
  target.click();
  target.parentElement.dispatchEvent(new Event("toggle"));
};
/** @param {string} query */
const find = (query) => Object.assign(searchBox, { value: query }).dispatchEvent(new Event("input"));
"#;

/// The page's markup after `steps`, without its scripts.
fn drawn(folder: &Path, steps: &str) -> String {
    let page = folder.join("report.html");
    let steps =
        format!("<script>{STEPS}{steps}; for (const s of [...document.scripts]) s.remove();</script>");
    fs::write(&page, fs::read_to_string(&page).unwrap() + &steps).unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --dump-dom";
    let output = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(flags.split(' '))
        // Chromium's sandbox refuses to start as root.
        .args((fs::metadata(&page).unwrap().uid() == 0).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.join("profile").display()))
        .arg(&page)
        .output()
        .expect("Chromium is installed");
    let markup = String::from_utf8(output.stdout).unwrap();
    let has_run = markup.contains("</h1>") && !markup.contains("<script");
    assert!(has_run, "a script failed: {}", String::from_utf8_lossy(&output.stderr));
    markup
}

#[track_caller]
fn assert_shows(markup: &str, parts: &[&str]) {
    let text = Regex::new("(<[^>]*>)+").unwrap().replace_all(markup, "|");
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in\n{text}"));
}

#[test]
fn the_sample_has_groups_evidence_a_map_and_histograms() {
    let (folder, _) = sample_report("report.html");
    let steps = r#"click("summary", "scope=all"); click("summary", "Source"); click("summary", "sums:");
        click("summary", "never overlapped"); click("summary .name", "demo.litmus"); click(".cell.KnownFault", "1")"#;
    assert_shows(
        &drawn(folder.path(), steps),
        &[
            "2 new failures, 1 unexpected pass, 1 newly skipped case, 1 missing case",
            "Known faults of this driver|KnownFault|Every case of demo.add with scope=all|Claims the scope",
            "Replay|test_demo demo.add.ty=int.scope=all|Build log|error: undeclared",
            "|kernel void test() {}|",
            "index|expected|got|3|7|0|",
            "r0=1 r1=0|0|forbidden",
            "no longer claimed: double precision",
            "|all|device|group|int|1|1|1|long|1|1|1|",
            "KnownFault|demo.add.ty=int.scope=all|500 ms",
        ],
    );
}

#[test]
fn markup_from_a_driver_stays_text() {
    let markup = drawn(reported(1, [failure_full_of_markup()]).path(), r#"click("summary", "printed")"#);
    assert!(markup.contains("<title>clverdict: ") && !markup.contains("<img"));
    let shown = r#"&lt;img src=x onerror="document.title='ran'"&gt;]]&gt;&amp;amp;\u{0}\u{1b}[31m\u{202e}"#;
    assert!(markup.matches(shown).count() >= 6, "{markup}");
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
    let markup = drawn(folder.path(), r#"find("ty=t3 FAIL")"#);
    assert_shows(
        &markup,
        &["Every case of 100 tests with scope=s7", "1,000 cases found", "Show more (950 left)"],
    );
    assert!(markup.matches('<').count() < 10_000);
}

#[test]
fn findings_are_listed_and_errors_of_the_suite_stand_apart() {
    let mut failure = record("demo.add.n=0", Status::Fail, "wrong");
    let mut finding = Finding::new(Impact::Query, "event type", "got <b>0</b>");
    finding.clause = "OpenCL_API#event-objects".into();
    failure.outcome.evidence_mut().findings =
        vec![finding, Finding::new(Impact::Program, "pixels", "3 wrong")];
    let error = Record { name: "demo.add.n=1".into(), outcome: Outcome::error_of_the_suite("a panic") };
    let folder = reported(3, [failure, error, record("demo.add.n=2", Status::Missing, "interrupted")]);
    let markup = drawn(folder.path(), "");
    assert_shows(
        &markup,
        &[
            "|1 failure, 1 missing case, 1 error of the suite|",
            "|query|event_type|OpenCL_API#event-objects|got &lt;b&gt;0&lt;/b&gt;|program|pixels|3 wrong|",
            "Errors of the suite, not of the driver|Missing|demo.add.n=1|",
            "Never run|Missing|demo.add.n=2|",
        ],
    );
    assert!(markup.contains("/OpenCL_API.html#event-objects\""));
}

#[test]
fn the_banner_of_a_run_that_checked_nothing_says_so() {
    for (planned, skips, banner) in
        [(0, 0, "|Nothing ran|"), (1, 1, "|Nothing ran|"), (2, 0, "|Nothing ran: 2 missing")]
    {
        let folder =
            reported(planned, (0..skips).map(|_| record("demo.add.n=0", Status::Skip, "needs images")));
        assert_shows(&drawn(folder.path(), ""), &[banner]);
    }
}
