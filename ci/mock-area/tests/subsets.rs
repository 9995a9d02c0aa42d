//! `--smoke`, and which isolated cases share a worker.

mod common;

use common::*;
use std::collections::BTreeSet;

#[test]
fn smoke_has_one_wimpy_case_of_every_test_and_says_so() {
    let list = |flags| BTreeSet::from_iter(run(&mut mock(flags)).stdout.lines().map(String::from));
    let (smoke, tests) = (list("--list-cases --smoke"), list("--list"));
    assert!(smoke.is_subset(&list("--list-cases --wimpy")));
    assert_eq!((smoke.len(), list("--list --smoke")), (tests.len(), tests));
    let (ran, records) = run_out("passes --host --smoke");
    assert_eq!((ran.code, records.len()), (Some(0), 1));
    assert!(ran.stdout.contains("Smoke run"), "{}", ran.stdout);
}

#[test]
fn isolated_cases_share_a_worker_only_while_invalid_calls_are_refused() {
    let out = tempfile::tempdir().unwrap();
    run(mock("refuses terminates --host --jobs 1 --out").arg(out.path()).env("MOCK_FAULTS", "isolated"));
    let records = records(out.path());
    let processes =
        |test| [0, 1, 2, 3].map(|n| records[&format!("{test}.n={n}")].outcome.notes["process"].clone());
    let [before, alone, after, last] = processes("refuses");
    assert_eq!(after, last);
    assert_eq!(BTreeSet::from([before, alone, after]).len(), 3);
    assert_eq!(BTreeSet::from(processes("terminates")).len(), 4);
}
