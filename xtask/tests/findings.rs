//! A gate that knows findings, from a run through `baseline` to the next run and `diff`.

mod common;

use common::Place;

/// A run of the mock area on a driver with these faults.
fn run(faults: &str, args: &str) -> String {
    format!("MOCK_FAULTS={faults} ./test_mock --host {args}")
}

#[test]
fn a_case_reports_every_finding() {
    let (place, all) =
        (Place::new(), "query/CL_EVENT_COMMAND_TYPE program/pixels misuse/a_write_past_the_edge_accepted");
    place.expect(&run("type,open,pixel,accept", "paints --out all"), 1, &format!("findings: {all}\n"));
    let first = r#""name":"CL_EVENT_COMMAND_TYPE","impact":"query","clause":"OpenCL_API#opencl-runtime""#;
    assert!(place.read("all/results.jsonl").contains(first));
    place.expect(&run("open", "paints"), 0, "allowed, since nobody has decided");
}

#[test]
fn a_known_case_that_gains_a_finding_is_a_new_failure() {
    let place = Place::new();
    place.expect(&run("type", "paints --out before"), 1, "");
    place.expect("./clverdict baseline before --baseline known", 0, "query/CL_EVENT_COMMAND_TYPE");
    place.expect(&run("type", "paints --baseline known --seed 5"), 0, "only known faults");
    place.expect(&run("type,pixel", "paints --baseline known --out after"), 1, "gains program/pixels");
    place.expect("./clverdict diff before after", 1, "Fail in both, with program/pixels only in B: 1 case");

    place.expect("echo mock.paints,Fail > old.csv", 0, "");
    place.expect(&run("type,pixel", "paints --baseline old.csv"), 0, "only known faults");
    place.expect("./clverdict baseline before --baseline old.csv", 0, "");
    place.expect(&run("type,pixel", "paints --baseline old.csv"), 1, "1 new failure");
}

#[test]
fn a_known_flake_excuses_only_its_findings() {
    let place = Place::new();
    place.expect("mkdir known && printf '# Rare.\\npaints\\n' > known/flakes.txt", 0, "");
    place.expect(
        &run("type", "paints --baseline known --out seen"),
        0,
        "Every finding is excused by 1 flake",
    );
    place.expect("./clverdict baseline seen --baseline known", 0, "");
    assert_eq!(
        place.read("known/flakes.txt"),
        "# Rare.\n#known-findings: query/CL_EVENT_COMMAND_TYPE\npaints\n"
    );
    place.expect(&run("type", "paints --baseline known"), 0, "1 KnownFlake");
    place.expect(&run("none", "paints --baseline known"), 0, "1 Pass");
    place.expect(&run("type,pixel", "paints --baseline known"), 1, "gains program/pixels");
}

#[test]
fn a_wide_flake_learns_no_finding_that_is_known_elsewhere() {
    let (place, wide) = (Place::new(), "#known-findings: program/crash\nmock\n");
    let (query, both) = ("query/CL_EVENT_COMMAND_TYPE", "program/pixels query/CL_EVENT_COMMAND_TYPE");
    place.expect(&run("type", "paints --out one"), 1, "");
    place.expect(&run("type,pixel", "paints --out two"), 1, "");
    place.expect("./clverdict baseline one --baseline by_line", 0, "");
    place.expect(&format!("printf '{wide}' > by_line/flakes.txt"), 0, "");
    place.expect("./clverdict baseline one --baseline by_line", 0, "");
    assert_eq!(place.read("by_line/flakes.txt"), wide);

    // A line of the first release knows every finding.
    place.expect("mkdir old && cp by_line/flakes.txt old && echo mock.paints,Fail > old/mock.csv", 0, "");
    place.expect("./clverdict baseline one --baseline old", 0, "");
    assert_eq!(place.read("old/flakes.txt"), wide);

    let list = |narrow: &str| format!("#known-findings: {narrow}\npaints\n{wide}");
    place.expect(&format!("mkdir by_flake && printf '{}' > by_flake/flakes.txt", list(query)), 0, "");
    for (results, narrow) in [("one", query), ("two", both)] {
        place.expect(&format!("./clverdict baseline {results} --baseline by_flake"), 0, "");
        assert_eq!(place.read("by_flake/flakes.txt"), list(narrow));
    }
    for folder in ["by_line", "by_flake"] {
        place.expect(&format!("./clverdict baseline two --baseline {folder}"), 0, "");
        place.expect(&run("type,pixel", &format!("paints --baseline {folder}")), 0, "");
    }
}

#[test]
fn only_the_chosen_impacts_fail_a_run() {
    let place = Place::new();
    place.expect(
        &run("type,accept,abort", "paints misuses --fail-on program --out run"),
        0,
        "leaves out misuse/crash",
    );
    assert!(place.read("run/results.csv").contains("mock.paints,Fail"));
    place.expect("./clverdict report run --fail-on Program,QUERY", 1, "FAILED 1 of 2");
    place.expect(&run("type,pixel", "paints --fail-on program"), 1, "1 Fail");
    place.expect(&run("none", "crashes --fail-on program"), 1, "program/crash");
    place.expect(&run("abort", "asks --fail-on program"), 1, "program/crash");
    place.expect(&run("none", "panics --fail-on query"), 1, "error of the suite");
    place.expect(&run("none", "paints --fail-on typo"), 1, "program, query, misuse");

    place.expect("./clverdict baseline run --baseline known", 0, "");
    place.expect(&run("none", "misuses --baseline known --fail-on program"), 0, "");
    place.expect(&run("none", "misuses --baseline known"), 1, "1 unexpected pass");
}

#[test]
fn an_error_of_the_suite_cannot_be_excused() {
    let (place, tests) = (Place::new(), "panics panics_in_a_callback checks_nothing");
    place.expect(
        &run("none", &format!("{tests} --out run")),
        1,
        "An error of the suite left 3 cases Missing",
    );
    place.expect("./clverdict baseline run --baseline known; ! grep -rs mock.panics known", 0, "");
    place.expect(
        "mkdir -p known && echo 'mock.*.n=1,ExpectedFail' > known/a.csv && echo n=1 > known/flakes.txt",
        0,
        "",
    );
    let said = place.expect(&run("none", &format!("{tests} --baseline known")), 1, "3 unjudged cases");
    assert!(!said.contains("Known"), "{said}");

    // As the first release stored it.
    place.expect("sed 's/\"Missing\"/\"Fail\"/' run/results.jsonl > old.jsonl", 0, "");
    place.expect("./clverdict report old.jsonl --baseline known", 1, "3 unjudged cases");
}
