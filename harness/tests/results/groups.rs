//! One entry per cause, and what matters first.

use crate::{baseline_of, record};
use harness::{
    base::{Finding, Impact, Status},
    results::{
        Record,
        report::{Summary, groups::Section, overview, text},
    },
};

/// A failure whose findings are named by the words of each message before its colon.
fn failure(name: &str, findings: &[(Impact, &str)]) -> Record {
    let mut record = record(name, Status::Fail, findings[0].1);
    let findings = findings.iter().map(|&(impact, message)| Finding::new(impact, message, message));
    record.outcome.evidence_mut().findings = findings.collect();
    record
}

fn wrong(name: &str, message: &str) -> Record {
    failure(name, &[(Impact::Program, message)])
}

fn crash(name: &str, impact: Impact, output: &str) -> Record {
    let mut record = failure(name, &[(impact, "crash: the worker died")]);
    (record.outcome.status, record.outcome.evidence_mut().output) = (Status::Crash, output.into());
    record
}

fn pass(name: &str) -> Record {
    record(name, Status::Pass, "")
}

/// The entries, which must be the same in whatever order the results come.
fn entries(records: &[Record]) -> Vec<(Section, String)> {
    let [forwards, backwards] =
        [Vec::from_iter(records), Vec::from_iter(records.iter().rev())].map(|records| {
            let mut summary = Summary::default();
            records.into_iter().for_each(|record| summary.add(record));
            Vec::from_iter(
                summary.groups.entries().map(|it| (it.section, it.title.clone(), it.group.details.clone())),
            )
        });
    assert_eq!(forwards, backwards);
    forwards.into_iter().map(|(section, title, _)| (section, title)).collect()
}

fn titles(records: &[Record]) -> Vec<String> {
    entries(records).into_iter().map(|(_, title)| title).collect()
}

#[test]
fn impact_comes_before_status_and_size() {
    let records = [
        crash("a.misuse", Impact::Misuse, ""),
        failure("a.query.n=0", &[(Impact::Query, "CL_MEM_SIZE: 1")]),
        failure("a.query.n=1", &[(Impact::Query, "CL_MEM_SIZE: 2")]),
        wrong("a.wrong", "sums: 1 wrong"),
        crash("a.zap", Impact::Program, ""),
    ];
    let sections = [Section::Program, Section::Program, Section::Query, Section::Misuse];
    let titles = ["a.zap", "a.wrong", "Both cases of a.query", "a.misuse"].map(String::from);
    assert_eq!(entries(&records), Vec::from_iter(sections.into_iter().zip(titles)));
}

#[test]
fn messages_that_look_alike_do_not_join_unrelated_tests_or_impacts() {
    let refused = "clEnqueueCopyImage failed: clEnqueueCopyImage returned CL_INVALID_VALUE (-30)";
    let records = [
        wrong("a.broadcast.n=0", "the results: 3 of 8 wrong"),
        wrong("a.broadcast.n=1", "the results: 4 of 8 wrong"),
        wrong("a.fma.n=0", "the results: 6 of 64 wrong"),
        wrong("a.copy", refused),
        wrong("b.longest", refused),
        failure("a.errors", &[(Impact::Misuse, refused)]),
    ];
    let expected =
        ["Both cases of a.broadcast", "Both cases of a.copy and b.longest", "a.fma.n=0", "a.errors"];
    assert_eq!(titles(&records), expected);
}

#[test]
fn a_title_names_only_parameters_that_set_its_cases_apart() {
    let case = |kind, n| format!("a.copy.padded=no.kind={kind}.n={n}");
    let mut records =
        Vec::from_iter((0..4).flat_map(|n| [wrong(&case("1d", n), "pixels"), pass(&case("2d", n))]));
    records.push(record("a.copy.padded=yes.kind=1d.n=0", Status::Skip, "needs padding"));
    assert_eq!(titles(&records), ["All 4 cases of a.copy with kind=1d"]);
    records.push(pass(&case("1d", 4)));
    assert_eq!(titles(&records), ["4 of 5 cases of a.copy with kind=1d"]);
}

#[test]
fn a_fault_that_corrupts_memory_is_one_entry() {
    let overrun = "the buffer after the copy: 9 wrong";
    let mut records = [
        wrong("a.copy.n=0", overrun),
        wrong("a.copy.n=1", overrun),
        wrong("a.copy.n=2", "guard bytes: 1 wrong"),
        wrong("a.longest", overrun),
        crash("a.copy.n=3", Impact::Program, "malloc(): invalid size"),
    ];
    assert_eq!(titles(&records), ["All 5 cases of a.copy and longest"]);
    records[4].outcome.evidence_mut().output.clear();
    assert_eq!(titles(&records).len(), 3);
}

#[test]
fn invalid_calls_are_not_said_to_corrupt_memory_because_a_correct_one_does() {
    let mut dying = failure("a.copy.n=2", &[(Impact::Misuse, "overlap: accepted")]);
    dying.outcome.status = Status::Crash;
    let mut summary = Summary::default();
    summary.add(&crash("a.copy.n=0", Impact::Program, "malloc(): invalid size"));
    summary.add(&failure("a.copy.n=1", &[(Impact::Misuse, "overlap: accepted")]));
    summary.add(&dying);
    assert_eq!(summary.groups.entries().last().unwrap().remarks, ["1 Fail, 1 Crash"]);
}

#[test]
fn the_end_of_a_run_has_no_line_like_the_start_of_a_test_and_a_command_that_survives_printing() {
    let mut record = wrong("a.copy", &format!("pixels: {}", "wrong ".repeat(100)));
    record.outcome.evidence_mut().replay = "test_a --device \u{e9} a.copy".into();
    let mut summary = Summary::default();
    summary.add(&record);
    assert!(overview::in_brief(&summary)[1].ends_with(" more bytes]"));
    let replay = &summary.groups.first_failure().unwrap().replay;
    assert_eq!(replay, r#"test_a --device "$(printf '\303\251')" a.copy"#);
}

#[test]
fn a_finding_named_after_a_parameter_is_one_entry_and_so_is_a_mistake_with_one_answer() {
    let status =
        |command| wrong(&format!("a.order.command={command}"), &format!("status of the {command}: 2"));
    let misuse = |name, message| failure(name, &[(Impact::Misuse, message)]);
    let records = [
        status("copy"),
        status("copy_rect"),
        misuse("a.errors.mistake=overlap", "overlap: expected CL_MEM_COPY_OVERLAP (-8), but it succeeded"),
        misuse("b.errors.mistake=overlap", "overlap: expected CL_MEM_COPY_OVERLAP (-8), but it succeeded"),
        misuse(
            "c.errors.mistake=overlap",
            "overlap: expected CL_MEM_COPY_OVERLAP (-8), got CL_INVALID_VALUE (-30)",
        ),
    ];
    let expected =
        ["Both cases of a.order", "Both cases of a.errors and b.errors", "c.errors.mistake=overlap"];
    assert_eq!(titles(&records), expected);
}

#[test]
fn crashes_in_one_function_are_one_entry_unless_it_only_waits() {
    let dying = |call: &str| {
        ["a.fill", "a.large"].map(|name| {
            let mut record = crash(name, Impact::Program, "");
            record.outcome.evidence_mut().calls = vec![format!("{call}(queue1, size=2) did not return")];
            record
        })
    };
    assert_eq!(titles(&dying("clEnqueueSVMMemFill")), ["Both cases of a.fill and large"]);
    assert_eq!(titles(&dying("clFinish")), ["a.fill", "a.large"]);
}

#[test]
fn a_known_fault_is_listed_for_what_it_gained_alone() {
    let baseline = baseline_of(&[("a.csv", "#known-findings: program/pixels\na.write,Fail")]);
    let mut summary = Summary { baseline, ..Summary::default() };
    summary.add(&failure("a.write", &[(Impact::Program, "pixels: 1 wrong"), (Impact::Query, "type: 7")]));
    let entries = Vec::from_iter(summary.groups.entries().map(|entry| (entry.section, entry.why.as_str())));
    assert_eq!(entries, [(Section::Query, "type: 7")]);
}

#[test]
fn results_without_findings_are_grouped_by_their_messages() {
    let old = |name, message| record(name, Status::Fail, message);
    let records =
        [old("a.add.n=0", "sums: 1 wrong"), old("a.add.n=1", "sums: 25 wrong"), old("a.add.n=2", "guards")];
    let expected =
        ["Both cases of a.add with n=0|1", "a.add.n=2"].map(|title| (Section::Unranked, title.into()));
    assert_eq!(entries(&records), expected);
}

#[test]
fn the_details_of_a_failure_have_its_calls() {
    let mut outcome = wrong("a.copy", "pixels").outcome;
    outcome.evidence_mut().calls = vec!["clFirst()".into(), "clLast()".into()];
    assert!(text::details(&outcome).join("\n").contains("led to it:\n  clFirst()\n  clLast()"));
}
