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

#[test]
fn a_run_that_cannot_start_leaves_no_green_file_and_loses_no_result() {
    for (args, results) in [
        ("passes", "previous.jsonl"),
        ("passes --resume", "results.jsonl"),
        ("--host passes --resume --baseline absent.csv", "results.jsonl"),
        ("--host passes --shard 0/1", "results.jsonl"),
        ("--host passes --reusme", "results.jsonl"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run_here = |args: &str| {
            let variables =
                [("CL_CONFORMANCE_RESULTS_FILENAME", "cts.json"), ("OPENCL_DYLIB_PATH", "/no/such.so")];
            run(mock(args).args(["--out", "."]).envs(variables).current_dir(&folder)).code
        };
        let read = |name| fs::read(folder.path().join(name)).ok();
        assert_eq!(run_here("--host passes"), Some(0));
        let old = ["results.jsonl", "cts.json"].map(read);
        assert_eq!([run_here(args), run_here(args)], [Some(1); 2]);
        assert_eq!(
            ["junit.xml", "report.html", "results.csv", "cts.json"].map(read),
            [const { None }; 4],
            "{args}"
        );
        assert_eq!([results, "cts.json.previous"].map(read), old, "{args}");
        assert_eq!((run_here("--host passes --resume"), read("cts.json.previous")), (Some(0), None));
    }
}

#[test]
fn resume_names_a_damaged_line_and_keeps_the_file() {
    let out = tempfile::tempdir().unwrap();
    let path = out.path().join("results.jsonl");
    run_into(out.path(), "passes");
    let damaged = fs::read_to_string(&path).unwrap().replacen("\"Pass\"", "\"Past\"", 1);
    fs::write(&path, &damaged).unwrap();
    let ran = run_into(out.path(), "--resume passes");
    assert!(ran.stderr.starts_with(&format!("error: {}:2: ", path.display())), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
}

#[test]
fn a_run_that_wrote_nothing_does_not_displace_the_one_before() {
    let out = tempfile::tempdir().unwrap();
    run_into(out.path(), "fails");
    let results = fs::read(out.path().join("results.jsonl")).unwrap();
    run_into(out.path(), "no_such_test");
    fs::write(out.path().join("results.jsonl"), "").unwrap();
    run_into(out.path(), "passes");
    assert_eq!(fs::read(out.path().join("previous.jsonl")).unwrap(), results);
}

#[test]
fn resume_of_a_finished_run_says_that_nothing_ran() {
    let out = tempfile::tempdir().unwrap();
    assert!(!run_into(out.path(), "--resume passes skips").stdout.contains("Nothing ran"));
    let ran = run_into(out.path(), "--resume passes skips");
    assert_eq!(ran.code, Some(0));
    assert!(ran.stdout.contains("Nothing ran this time: --resume kept 5 results"), "{}", ran.stdout);
}
