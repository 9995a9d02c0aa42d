//! `junit.xml`.

use crate::{failure_full_of_markup, reported, sample_report};
use std::fs;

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
