//! A run that is stopped from outside blames no driver, finishes its reports, and has its folder to itself.

mod common;

use common::*;
use harness::{base::Status, kits::rendezvous::poll};
use std::{
    fs, io,
    process::{Child, Command, Stdio},
    time::Duration,
};
use tempfile::TempDir;

const ARGS: &str = "--host --jobs 1 passes hangs";

/// A run whose worker hangs in `hangs.n=1`.
struct Hung {
    out: TempDir,
    supervisor: Child,
    worker: String,
}

impl Hung {
    fn new(mut command: Command) -> Self {
        let out = tempfile::tempdir().unwrap();
        let pid_file = out.path().join("pid");
        command.arg("--out").arg(out.path()).env("MOCK_PID_FILE", &pid_file).stdout(Stdio::null());
        let supervisor = command.spawn().unwrap();
        let worker = || fs::read_to_string(&pid_file).unwrap_or_default();
        assert!(poll(Duration::from_secs(60), || !worker().is_empty()));
        Self { worker: worker(), out, supervisor }
    }

    /// Runs a shell line that knows both processes, and gives the status of the hung case at the run's end.
    fn after(&mut self, line: &str) -> Status {
        let ids = [("worker", self.worker.clone()), ("supervisor", self.supervisor.id().to_string())];
        assert!(Command::new("sh").args(["-c", line]).envs(ids).status().unwrap().success());
        assert_eq!(self.supervisor.wait().unwrap().code(), Some(1));
        assert_reported(&self.out);
        records(self.out.path())["hangs.n=1"].outcome.status
    }
}

impl Drop for Hung {
    fn drop(&mut self) {
        let _ = self.supervisor.kill();
    }
}

#[track_caller]
fn assert_reported(out: &TempDir) {
    assert!(fs::read_to_string(out.path().join("junit.xml")).unwrap().contains("<error "));
    assert!(out.path().join("report.html").exists());
}

#[test]
fn a_signal_to_all_processes_is_no_crash_and_resume_runs_the_case() {
    for line in ["kill $supervisor $worker", "kill $worker; sleep 0.1; kill $supervisor"] {
        let mut hung = Hung::new(mock(ARGS));
        // The supervisor may have ended its worker by then.
        assert_eq!(hung.after(&format!("{line}; true")), Status::Missing, "{line}");
        run(mock(ARGS).args(["--resume", "--timeout", "1", "--out"]).arg(hung.out.path()));
        assert_eq!(records(hung.out.path())["hangs.n=1"].outcome.status, Status::Timeout);
    }
}

#[test]
fn a_signal_to_the_worker_alone_is_a_crash() {
    assert_eq!(Hung::new(mock(ARGS)).after("kill $worker"), Status::Crash);
}

#[test]
fn a_hang_up_ends_the_run_with_reports_except_under_nohup() {
    let with = |handling: &str| {
        let mut command = Command::new("env");
        command.args([handling, env!("CARGO_BIN_EXE_test_mock")]).args(ARGS.split(' '));
        Hung::new(command)
    };
    assert_eq!(with("--default-signal=HUP").after("kill -HUP $supervisor"), Status::Missing);
    assert_eq!(with("--ignore-signal=HUP").after("kill -HUP $supervisor; kill -ABRT $worker"), Status::Crash);
}

#[test]
fn a_closed_standard_output_ends_the_run_with_reports() {
    let (out, (_, writer)) = (tempfile::tempdir().unwrap(), io::pipe().unwrap());
    let mut command = mock(ARGS);
    command.arg("--out").arg(out.path()).stdout(writer.try_clone().unwrap()).stderr(writer);
    assert_eq!(command.status().unwrap().code(), Some(1));
    assert_reported(&out);
    assert_eq!(records(out.path()).len(), 6);
}

#[test]
fn a_second_run_into_a_folder_is_refused_and_touches_nothing() {
    let mut hung = Hung::new(mock(ARGS));
    for (args, cause) in [("", "another run is writing"), ("--resume", "another run"), ("--shard 0/1", "I/N")]
    {
        let ran = run(mock(&format!("--host passes {args} --out")).arg(hung.out.path()));
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert_eq!(hung.after("kill $supervisor"), Status::Missing);
    assert!(!hung.out.path().join("previous.jsonl").exists());
    assert_eq!(run(mock("--host passes --out").arg(hung.out.path())).code, Some(0));
}
