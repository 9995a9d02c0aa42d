//! A run against a baseline: only changes fail it, and each kind has its own words.

mod common;

use common::*;
use std::fs;

const KNOWN: &str = "# The log says FAILED.\nmock.fails.n=1,Fail\nmock.crashes.n=1,Crash\nother.t,Fail\n";

/// Runs with a baseline folder of these files, and gives the CTS's results and `results.csv` too.
fn against(files: &[(&str, &str)], args: &str) -> (Ran, serde_json::Value, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut command = mock(&format!("--host --baseline . --out out {args}"));
    let ran = run(command.current_dir(&folder).env("CL_CONFORMANCE_RESULTS_FILENAME", "cts.json"));
    let read = |name| fs::read_to_string(folder.path().join(name)).expect(&ran.stderr);
    let (cts, csv) =
        (serde_json::from_str::<serde_json::Value>(&read("cts.json")).unwrap(), read("out/results.csv"));
    (ran, cts["results"].clone(), csv)
}

#[test]
fn known_faults_pass_the_run_and_keep_their_raw_status() {
    let (ran, cts, csv) = against(&[("mock.csv", KNOWN)], "fails crashes");
    assert_eq!((ran.code, cts), (Some(0), serde_json::json!({ "fails": "pass", "crashes": "pass" })));
    assert!(ran.stdout.contains("Known faults of this driver:\n  The log says Failed. (2 cases)\n"));
    assert!(!ran.stdout.contains("FAILED") && ran.stdout.ends_with("success!\n"), "{}", ran.stdout);
    assert!(csv.contains("mock.fails.n=1,Fail,") && csv.contains("mock.crashes.n=1,Crash,"));
}

#[test]
fn each_kind_of_change_fails_the_run_in_its_own_words() {
    for (line, test, group, total) in [
        ("", "fails_by_seed", "Fail: mock.fails_by_seed.n=1", "1 new failure"),
        ("mock.exits.n=1,Fail", "exits", "mock.csv expects Fail", "1 new failure"),
        ("mock.passes.*,Fail", "passes", "UnexpectedPass: All 3 cases", "3 unexpected passes"),
        (
            "#unclaimed: nothing (mock)",
            "returns_early",
            "no longer claimed: a device",
            "1 newly skipped case",
        ),
    ] {
        let (ran, cts, _) = against(&[("mock.csv", &format!("{KNOWN}{line}"))], &format!("fails {test}"));
        assert_eq!((ran.code, &cts[test], &cts["fails"]), (Some(1), &"fail".into(), &"pass".into()));
        for part in [group, &format!("\n{test} FAILED\n"), &format!("Against the baseline: {total}\n")] {
            assert!(ran.stdout.contains(part), "no {part} in\n{}", ran.stdout);
        }
    }
}

#[test]
fn a_listed_skip_is_not_run_and_a_flake_may_fail() {
    let lists = [("skips.txt", "hangs.n=1\n \n"), ("more.txt", "# Rare.\nfails")];
    let (ran, _, csv) = against(&lists, "hangs fails --flakes more.txt");
    assert_eq!(ran.code, Some(0));
    assert!(csv.contains("mock.hangs.n=1,Skip,") && csv.contains("mock.hangs.n=2,Pass,"), "{csv}");
    assert!(ran.stdout.contains("Known flakes of this driver:\n  Rare. (1 case)"), "{}", ran.stdout);
}

#[test]
fn a_baseline_pins_its_own_driver_and_the_results_say_so() {
    let folder = tempfile::tempdir().unwrap();
    let start = |args: &str| run(mock(&format!("unpinned --out out {args}")).current_dir(&folder));
    let stored = || harness::results::Reader::open(&folder.path().join("out")).unwrap();
    assert_eq!(start("").code, Some(0));
    assert!(stored().conditions.features["mock"]["a compiler"]);
    let driver = stored().header.device.driver();
    for (name, text) in [("mock.csv", ""), ("pins.txt", "MOCK_PIN=1"), ("driver.txt", "Another driver")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(start("--baseline .").code, Some(0));

    fs::write(folder.path().join("driver.txt"), driver).unwrap();
    assert!(start("--baseline . --resume").stderr.contains("results of a run with no pins"));
    let ran = start("--baseline .");
    assert_eq!(ran.code, Some(1));
    for part in
        ["Pinned by the baseline: MOCK_PIN=1\n", "records no features of mock", "replay: env MOCK_PIN=1 "]
    {
        assert!(ran.stdout.contains(part), "no {part} in\n{}", ran.stdout);
    }
    assert_eq!(stored().conditions.pins["MOCK_PIN"], "1");
}
