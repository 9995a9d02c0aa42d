//! A second run into the same `--out`: afresh, or with `--resume`.

mod common;

use common::*;
use harness::base::Status;
use std::{fs, path::Path};

fn run_into(out: &Path, args: &str) -> Ran {
    run(mock(args).args(["--host", "--jobs", "1", "--out"]).arg(out))
}

#[test]
fn nothing_of_an_earlier_run_passes_for_the_new_ones() {
    let folder = tempfile::tempdir().unwrap();
    let (out, exists) = (folder.path(), |name| folder.path().join(name).exists());
    run_into(out, "fails crashes");
    fs::write(out.join("evidence/mock.fails.n=1/mine.c"), "").unwrap();
    assert_eq!(run_into(out, "passes").code, Some(0));
    assert!(!exists("evidence/mock.crashes.n=1") && !exists("evidence/mock.fails.n=1/failure.txt"));
    assert!(exists("evidence/mock.fails.n=1/mine.c") && exists("junit.xml") && exists("report.html"));

    let results = fs::read(out.join("results.jsonl")).unwrap();
    assert_eq!(run_into(out, "no_such_test").code, Some(1));
    assert!(!["results.jsonl", "results.csv", "junit.xml", "report.html"].into_iter().any(exists));
    assert_eq!(fs::read(out.join("previous.jsonl")).unwrap(), results);
}

#[test]
fn resume_keeps_what_was_done_and_runs_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let (out, path) = (folder.path(), folder.path().join("results.jsonl"));
    let args = "--resume passes fails crashes returns_early";
    run_into(out, args);
    let statuses =
        || Vec::from_iter(records(out).into_iter().map(|(name, record)| (name, record.outcome.status)));
    let (whole, text) = (statuses(), fs::read_to_string(&path).unwrap());

    // Cut within a line, with one case never run and one failure that a second run would not give.
    let text = text[..text.find("mock.crashes.n=1").unwrap()]
        .replace("passes.n=0\",\"status\":\"Pass", "passes.n=0\",\"status\":\"Missing")
        .replace("sums: 1 of 3 wrong", "from the first run");
    fs::write(&path, text).unwrap();
    let ran = run_into(out, args);
    assert_eq!((ran.code, statuses()), (Some(1), whole));
    assert!(
        ran.stdout.contains("from the first run") && ran.stdout.contains("10 cases in"),
        "{}",
        ran.stdout
    );
    assert_eq!(records(out)["crashes.n=1"].outcome.status, Status::Crash);
    let lines = |name| fs::read_to_string(out.join(name)).unwrap().lines().count();
    assert_eq!((lines("results.jsonl"), lines("results.csv")), (11, 10));
    assert!(out.join("evidence/mock.fails.n=1/failure.txt").exists());
}

#[test]
fn resume_refuses_another_run_and_leaves_it_alone() {
    let out = tempfile::tempdir().unwrap();
    run_into(out.path(), "passes");
    for (args, cause) in
        [("fails", "other cases"), ("passes --seed 1", "--seed"), ("passes --shard 1/2", "--shard")]
    {
        let ran = run_into(out.path(), &format!("--resume {args}"));
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(records(out.path()).len() == 3 && out.path().join("report.html").exists());
    }
}
