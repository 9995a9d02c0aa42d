//! A faulty worker costs one case, and a stopped supervisor loses nothing.

mod common;

use common::*;
use harness::{base::Status, kits::rendezvous::poll};
use std::{
    fs,
    process::{Command, Stdio},
    time::Duration,
};

#[test]
fn each_misdeed_costs_its_own_case_and_no_other() {
    let (ran, records) = run_out("--host --timeout 3 --jobs 4 --exclude kernels --exclude returns_early");
    assert_eq!(ran.code, Some(1));
    for (test, status, message) in [
        ("passes", Status::Pass, ""),
        ("fails", Status::Fail, "sums: 1 of 3 wrong"),
        ("warns", Status::Warn, "a log"),
        ("skips", Status::Skip, "needs a miracle"),
        ("checks_nothing", Status::Missing, "nothing was checked"),
        ("panics", Status::Missing, "a bug in the test"),
        ("panics_in_a_callback", Status::Missing, "a bug in the callback"),
        ("crashes", Status::Crash, "SIGABRT"),
        ("exits", Status::Crash, "exit status: 0"),
        ("hangs", Status::Timeout, "3 s"),
        ("outlives_its_kill", Status::Timeout, "3 s"),
        ("writes_garbage", Status::Crash, "garbage"),
    ] {
        let outcome = |n| &records[&format!("{test}.n={n}")].outcome;
        assert_eq!([0, 1, 2].map(|n| outcome(n).status), [Status::Pass, status, Status::Pass], "{test}");
        assert!(outcome(1).message.contains(message), "{test}: {}", outcome(1).message);
    }
}

#[test]
fn on_a_real_driver_only_the_culprits_of_a_batch_fail() {
    let (_, records) = run_out("kernels returns_early --device cpu0 --timeout 10 --jobs 1");
    let outcome = |case: &str| &records[&format!("kernels.deed={case}")].outcome;
    let cases =
        ["right.n=0", "right.n=1", "unbuildable.n=0", "wrong.n=0", "underrun.n=0", "fault.n=0", "spin.n=0"];
    use Status::*;
    assert_eq!(cases.map(|case| outcome(case).status), [Pass, Pass, Fail, Fail, Fail, Crash, Timeout]);
    let evidence = |case| outcome(case).evidence.clone().unwrap();
    assert!(evidence("unbuildable.n=0").build_log.contains("error"));
    assert!(evidence("fault.n=0").source.contains("#define DEED 4"));
    assert_eq!(evidence("wrong.n=0").mismatches[0].got, "99");
    assert_eq!(evidence("wrong.n=0").needs_batch, Some(false));
    assert!(outcome("underrun.n=0").message.contains("guard bytes before"));
    assert_eq!(records["returns_early"].outcome.message, "returned early");
}

#[test]
fn a_case_that_fails_only_in_its_batch_is_warn_with_the_batchs_source() {
    let (ran, records) = run_out("crowded --device cpu0");
    let outcome = &records["crowded.n=1"].outcome;
    assert_eq!((ran.code, outcome.status), (Some(0), Status::Warn), "{}", ran.stdout);
    assert_eq!(outcome.evidence.as_ref().unwrap().source.matches("__COUNTER__").count(), 2);
    assert_eq!(run_out("crowded.n=1 --device cpu0").1["crowded.n=1"].outcome.status, Status::Pass);
}

#[test]
fn the_replay_command_gives_the_same_failure() {
    let (_, records) = run_out("--host --seed 41 fails_by_seed");
    let outcome = &records["fails_by_seed.n=1"].outcome;
    let replayed = run(Command::new("sh").arg("-c").arg(&outcome.evidence.as_ref().unwrap().replay));
    assert_eq!(replayed.code, Some(1));
    assert!(replayed.stdout.contains(&outcome.message), "{}", replayed.stdout);
    assert!(!run(&mut mock("--host fails_by_seed")).stdout.contains(&outcome.message));
}

/// Sends `signal` to a supervisor whose worker hangs, and gives the exit code and the statuses it left.
fn stopped_by(signal: &str) -> (Option<i32>, Vec<Status>) {
    let out = tempfile::tempdir().unwrap();
    let pid_file = out.path().join("pid");
    let mut command = mock("--host --jobs 1 passes hangs");
    let mut child = command
        .arg("--out")
        .arg(out.path())
        .env("MOCK_PID_FILE", &pid_file)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let patience = Duration::from_secs(60);
    assert!(poll(patience, || !read(pid_file.clone()).is_empty()
        && read(out.path().join("results.csv")).lines().count() == 4));
    let kill = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let code = child.wait().unwrap().code();
    // A dead process has no command line, reaped or not.
    let worker = format!("/proc/{}/cmdline", read(pid_file));
    assert!(poll(patience, || read(worker.clone().into()).is_empty()), "the worker is still there");
    (code, records(out.path()).values().map(|record| record.outcome.status).collect())
}

#[test]
fn ctrl_c_marks_the_rest_missing_and_leaves_no_worker() {
    use Status::*;
    assert_eq!(stopped_by("INT"), (Some(1), vec![Pass, Missing, Missing, Pass, Pass, Pass]));
}

#[test]
fn a_killed_supervisor_leaves_its_results_and_no_worker() {
    assert_eq!(stopped_by("KILL"), (None, vec![Status::Pass; 4]));
}
