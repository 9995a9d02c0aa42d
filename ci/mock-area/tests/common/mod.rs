//! Runs `test_mock` and reads what it left.
#![allow(dead_code, reason = "each test file uses its own part")]

use harness::results::Record;
use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::{Command, Output},
};

/// The mock area with these space-separated arguments.
pub fn mock(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test_mock"));
    command.args(args.split_whitespace());
    command
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Ran {
    let Output { status, stdout, stderr } = command.output().unwrap();
    Ran {
        code: status.code(),
        stdout: String::from_utf8(stdout).unwrap(),
        stderr: String::from_utf8(stderr).unwrap(),
    }
}

/// The records of `results.jsonl`, by name without the area.
pub fn records(out: &Path) -> BTreeMap<String, Record> {
    let text = fs::read_to_string(out.join("results.jsonl")).unwrap();
    let records = text.lines().skip(1).map(|line| serde_json::from_str::<Record>(line).unwrap());
    records.map(|record| (record.name["mock.".len()..].into(), record)).collect()
}

/// Runs with `--out`, and gives the records too.
pub fn run_out(args: &str) -> (Ran, BTreeMap<String, Record>) {
    let out = tempfile::tempdir().unwrap();
    let ran = run(mock(args).arg("--out").arg(out.path()));
    assert!(out.path().join("results.jsonl").exists(), "{}", ran.stderr);
    (ran, records(out.path()))
}
