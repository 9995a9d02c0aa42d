//! `junit.xml`.

use crate::{failure_full_of_markup, record, reported, sample_report};
use harness::{
    base::{Outcome, Status},
    results::Record,
};
use std::fs;

fn xml_of(records: Vec<Record>) -> String {
    fs::read_to_string(reported(records.len(), records).path().join("junit.xml")).unwrap()
}

/// The file for twice the cases of the first release's full run, with names as long.
fn doubled_run(status: impl Fn(usize) -> Status) -> String {
    let case = |n: usize| {
        let name = format!(
            "c11_atomics.atomic_fetch_{}.ty=uint.order=acq_rel.scope=device.place=global.n={n}",
            n / 4000
        );
        record(&name, status(n), "needs 64-bit atomics, or <else> the \"sums\" are wrong")
    };
    let xml = xml_of((0..240_000).map(case).collect());
    assert!(xml.len() < 30_000_000, "{} bytes", xml.len());
    xml
}

#[test]
fn each_verdict_has_its_element_and_type() {
    let (_folder, xml) = sample_report("junit.xml");
    for part in [
        r#"tests="12" failures="3" errors="2""#,
        r#"<skipped message="KnownFault: Claims the scope, but its compiler does not declare it." type="KnownFault"/>"#,
        r#"<failure message="Fail: sums: 1 of 8 wrong" type="Fail">"#,
        r#"type="UnexpectedPass">"#,
        r#"<failure message="LostFeature: no longer claimed: double precision" type="LostFeature">"#,
        r#"type="KnownFlake"/>"#,
        r#"type="Crash">"#,
        "[3] expected 7, got 0",
        "<system-out>the two sides never overlapped",
    ] {
        assert!(xml.contains(part), "no {part} in\n{xml}");
    }
}

#[test]
fn markup_stays_text_and_an_unfinished_run_is_an_error() {
    let xml = fs::read_to_string(reported(3, [failure_full_of_markup()]).path().join("junit.xml")).unwrap();
    assert!(xml.contains("build log: &lt;/script&gt;") && xml.contains(r"&amp;amp;\u{0}\u{1b}[31m"), "{xml}");
    assert!(!xml.contains("<img") && xml.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
    assert!(xml.contains("<error message=\"the run ended with no result for 2 cases"), "{xml}");
}

#[test]
fn a_large_run_stays_below_30_mb_and_lists_each_failure() {
    let xml = doubled_run(|n| if n % 40 == 0 { Status::Fail } else { [Status::Pass, Status::Skip][n % 2] });
    assert!(xml.contains(r#"failures="6000""#) && !xml.contains("every Fail"));
    assert!(xml.contains("atomic_fetch_10: every Skip") && xml.contains("This stands for 2000 cases"));
}

#[test]
fn a_large_run_that_only_fails_still_names_each_case() {
    let xml = doubled_run(|_| Status::Fail);
    let numbers = xml.split(".n=").filter_map(|rest| rest[..rest.find(['"', '\n'])?].parse::<usize>().ok());
    assert_eq!(std::collections::HashSet::<usize>::from_iter(numbers).len(), 240_000);
    assert!(xml.contains("every Fail") && !xml.contains("<skipped"));
}

#[test]
fn an_error_of_the_suite_is_told_from_a_case_that_never_ran() {
    let error = Record { name: "demo.add.n=0".into(), outcome: Outcome::error_of_the_suite("a panic") };
    let xml = xml_of(vec![error, record("demo.add.n=1", Status::Missing, "interrupted")]);
    assert!(
        xml.contains(r#"a panic" type="SuiteError""#) && xml.contains(r#"interrupted" type="Missing""#),
        "{xml}"
    );
}

#[test]
fn one_large_record_leaves_both_reports_small_and_room_for_others() {
    let mut large = record("demo.add.n=0", Status::Fail, &"<".repeat(6 << 20));
    large.outcome.notes.extend((0..20_000).map(|n| (n.to_string(), "\u{1}".repeat(20))));
    let evidence = large.outcome.evidence_mut();
    [evidence.build_log, evidence.output, evidence.source, evidence.replay] =
        ["&"; 4].map(|text| text.repeat(2 << 20));
    let folder = reported(2, [large, record("demo.copy.n=0", Status::Fail, "small\nits second line")]);
    for name in ["junit.xml", "report.html"] {
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(text.len() < 1 << 20, "{name} has {} bytes", text.len());
        assert!(text.contains(" more bytes]") && text.contains("its second line"), "{name}");
    }
}
