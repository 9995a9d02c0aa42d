//! `baseline`, and what a run says of its baseline.

mod common;

use common::Place;

const RUN: &str = "./test_mock --host --jobs 1";

#[test]
fn a_clean_run_makes_a_baseline_that_refuses_another_driver() {
    let place = Place::new();
    place.expect(
        &format!("{RUN} passes --out run && ./clverdict baseline run --baseline known"),
        0,
        "driver.txt",
    );
    let said = place.expect(&format!("{RUN} passes --baseline known"), 0, "no change");
    assert!(!said.contains("another"), "{said}");
    place.expect("./clverdict baseline run --baseline one.csv", 0, "one.csv");
    assert_eq!(place.read("one.csv"), "");
    place.expect("./clverdict baseline run --baseline one.csv", 0, "no driver.txt says");

    let edit = |field: &str| format!(r#"sed '1s/"{field}":"/&new /' run/results.jsonl > edited"#);
    let update = "./clverdict baseline edited --baseline known";
    let version = "sed -i 's/$/ 7/' known/driver.txt";
    place.expect(
        &format!("{version} && {} && {update}", edit("driver_version")),
        0,
        "another version of the driver",
    );
    place.expect(&format!("{} && {update}", edit("platform")), 1, "of another driver");
    place.expect(&format!("{update}/new.csv"), 1, "of another driver");
    place.expect(
        &format!("echo Acme 7 > known/driver.txt; {RUN} passes --baseline known"),
        0,
        "of another driver",
    );
}

#[test]
fn runs_with_no_results_are_refused() {
    let place = Place::new();
    place.expect(
        &format!(
            "echo mock > all.txt; {RUN} passes --skips all.txt --out run; head -1 run/results.jsonl > head"
        ),
        0,
        "",
    );
    for run in ["run", "head"] {
        place.expect(&format!("./clverdict baseline {run} --baseline known"), 1, "nothing ran");
    }
    assert!(!place.0.path().join("known").exists());
}

#[test]
fn lines_that_match_no_case_are_named_whatever_is_selected() {
    let place = Place::new();
    let lines = r"mock.fails.n=1,Fail\nmock.renamed.*,Fail\nsvm.t,Fail\nmock.passes.n=77,Fail\n";
    let said =
        place.expect(&format!("printf '{lines}' > a.csv; {RUN} passes --baseline a.csv --out run"), 0, "");
    for said in [said, place.expect("./clverdict baseline run --baseline a.csv", 0, "")] {
        assert_eq!(
            Vec::from_iter(said.lines().filter(|line| line.contains("no case"))),
            ["a.csv:2 matches no case: mock.renamed.*", "a.csv:4 matches no case: mock.passes.n=77"]
        );
    }
}

#[test]
fn an_update_tells_of_gained_features_and_of_changes_that_it_does_not_print() {
    let place = Place::new();
    let features = r#"sed '1s/}$/,"features":{"mock":{"pipes":true}}}/' run/results.jsonl > more"#;
    let case = r#"echo '{"name":"mock.many.n='$n'","status":"Fail","seconds":1}' >> more"#;
    place.expect(&format!("{RUN} passes --out run; {features}; for n in $(seq 50); do {case}; done"), 0, "");
    let update =
        "echo '#claimed-feature: nothing (mock)' > a.csv; ./clverdict baseline more --baseline a.csv";
    let said = place.expect(&format!("{update} --dry-run"), 0, "Gained in mock: pipes\n");
    assert_eq!(said.matches("+ mock.many.n=").count(), 50);
    place.expect(update, 0, "+ and 12 more");
}
