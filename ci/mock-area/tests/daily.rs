//! A driver author's day: what a run ends with, `--rerun-failed`, and `--bisect`.

mod common;

use common::*;
use std::{fs, os::unix::fs::symlink, process::Command};
use tempfile::TempDir;

/// A folder with `./mock` in it.
fn place() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    symlink(env!("CARGO_BIN_EXE_test_mock"), folder.path().join("mock")).unwrap();
    folder
}

/// Runs a shell line, checks its exit status and some of its words, and gives all that it printed.
#[track_caller]
fn expect(place: &TempDir, line: &str, code: i32, part: &str) -> String {
    let ran = run(Command::new("sh").args(["-c", line]).current_dir(place));
    let said = ran.stdout + &ran.stderr;
    assert!(ran.code == Some(code) && said.contains(part), "{line}: {:?}\n{said}", ran.code);
    said
}

#[test]
fn a_terminal_gets_programs_then_queries_then_a_line_per_misuse() {
    let line = "MOCK_FAULTS=type,pixel,accept script -qec './mock --host paints passes' /dev/null";
    let said = expect(&place(), line, 1, "");
    let parts =
        ["correct programs", "pixels: 1 of 2", "to queries", "CL_EVENT_COMMAND_TYPE", "Invalid calls"];
    let rest = parts.iter().fold(&*said, |rest, part| rest.split_once(part).expect(&said).1);
    let misuse = Vec::from_iter(rest.lines().skip(1).take_while(|line| !line.is_empty()));
    assert!(matches!(misuse[..], [line] if line.contains("mock.paints: a write past the edge")), "{said}");
}

#[test]
fn the_commands_at_the_end_of_a_run_work() {
    let place = place();
    let after = |said: &str, purpose: &str| {
        said.split_once(purpose).expect(said).1.lines().nth(1).unwrap().to_owned()
    };
    let said = expect(&place, "./mock --host --seed 3 passes fails", 1, "");
    expect(&place, &after(&said, "To replay"), 1, "1 cases, full mode, seed 3");
    let said = expect(&place, &after(&said, "To get a report"), 1, "6 cases");
    assert!(place.path().join(after(&said, "To see every failure").trim()).is_file());
    expect(&place, &after(&said, "To run only what failed"), 1, "1 cases, full mode, seed 3");
    expect(&place, "./mock --rerun-failed results", 1, "--rerun-failed results --out results-2\n");
    assert!(!expect(&place, "./mock --host passes", 0, "").contains("\nTo "));
}

#[test]
fn piped_tests_come_in_one_order_though_the_first_ends_last() {
    let said = expect(&place(), "./mock --host --jobs 3 --timeout 1 races asks hangs", 1, "");
    assert_eq!(
        Vec::from_iter(said.lines().filter_map(|line| line.strip_suffix("..."))),
        ["hangs", "asks", "races"]
    );
}

#[test]
fn a_rerun_has_the_failures_the_seed_and_the_baseline_of_its_run() {
    let place = place();
    let first = "echo mock.fails.n=1,Fail > known.csv; \
                 ./mock --host --seed 7 --baseline known.csv --out a fails fails_by_seed crashes warns";
    expect(&place, first, 1, "");
    expect(&place, "mkdir sub && cd sub && ../mock --rerun-failed ../a --out ../b", 1, "2 new failures");
    let [a, b] = ["a", "b"].map(|name| records(&place.path().join(name)));
    assert_eq!(Vec::from_iter(b.keys()), ["crashes.n=1", "fails_by_seed.n=1"]);
    assert_eq!(a["fails_by_seed.n=1"].outcome.message, b["fails_by_seed.n=1"].outcome.message);
    expect(&place, "./mock --rerun-failed a --seed 8 crashes", 1, "1 cases, full mode, seed 8");
    expect(&place, "./mock --rerun-failed a --list-cases", 0, "mock.fails_by_seed.n=1\nmock.crashes.n=1\n");
    expect(&place, "./mock --rerun-failed a passes", 1, "selects no case that failed");
    expect(&place, "rm known.csv; ./mock --rerun-failed a", 1, "known.csv\", which is not here");
}

#[test]
fn results_of_the_first_release_are_run_again_with_the_options_of_their_replay_commands() {
    let old = r#"./mock --host --seed 7 --out a fails; sed '1s/,"options":[^]]*]//' a/results.jsonl > old"#;
    expect(
        &place(),
        &format!("{old}; ./mock --rerun-failed old"),
        1,
        "Options: --seed 7 --host\nThat run is of an older",
    );
}

#[test]
fn a_rerun_into_its_own_folder_loses_nothing() {
    let place = place();
    let read = |name| fs::read_to_string(place.path().join("a").join(name)).unwrap();
    expect(&place, "MOCK_FAULTS=pixel ./mock --host --out a paints passes", 1, "");
    let (whole, again) = (read("results.jsonl"), "./mock --rerun-failed a --out a");
    for (mistake, cause) in
        [("--sead 1", "--sead"), ("nothing", "nothing"), ("--resume", "drop one of the two")]
    {
        expect(&place, &format!("{again} {mistake}"), 1, cause);
        assert!(read("results.jsonl") == whole && !read("report.html").is_empty());
    }
    expect(&place, &format!("MOCK_FAULTS=pixel {again}"), 1, "kept as a/original.jsonl");
    expect(&place, again, 0, "1 Pass");
    expect(&place, again, 0, "Nothing failed in a/results.jsonl");
    assert_eq!(read("original.jsonl"), whole);
}

#[test]
fn a_part_of_the_failures_may_not_replace_them_all() {
    let place = place();
    expect(&place, "MOCK_FAULTS=pixel ./mock --host --out a paints fails", 1, "");
    for part in ["paints", "--exclude fails", "--shard 1/2"] {
        expect(&place, &format!("./mock --rerun-failed a --out a {part}"), 1, "name another --out");
    }
    expect(&place, "./mock --rerun-failed a --out b paints", 0, "leaves out 1 case");
    expect(&place, "./mock --rerun-failed a --out a", 1, "2 cases");
}

#[test]
fn a_rerun_does_not_pass_on_another_driver_unless_that_is_asked_for() {
    let place = place();
    let edit = r#"sed '1s/"platform":"none"/"platform":"Mine"/; 1s/"options"/"pins":{"A":"1"},&/'"#;
    expect(
        &place,
        &format!("MOCK_FAULTS=pixel ./mock --host --out a paints; {edit} a/results.jsonl > b"),
        0,
        "",
    );
    expect(&place, "./mock --rerun-failed b", 1, "is of the platform \"Mine\"");
    expect(&place, "./mock --rerun-failed b --bisect", 125, "choose one with --device");
    expect(&place, "./mock --rerun-failed b --device cpu0", 0, "That run had the pins A=1");
}

#[test]
fn a_rerun_prints_no_calls_unasked_and_heeds_the_workers_of_the_cts() {
    let line = "./mock --host --trace --print-source --jobs 2 --out a fails; ./mock --rerun-failed a -m";
    expect(&place(), line, 1, "Options: --host --jobs 1\n");
}

#[test]
fn results_that_cannot_be_run_again_are_refused_with_the_cause() {
    let place = place();
    expect(&place, "./mock --host --out a passes fails", 1, "");
    let with = |option| format!(r#"sed '1s/"options":\[/&"{option}",/' a/results.jsonl > b"#);
    for (make, cause) in [
        ("true".into(), "cannot read"),
        ("head -1 a/results.jsonl > b".into(), "no result for 6 cases"),
        (with("--out=elsewhere"), "cannot take over"),
        (with("--compilation-program=true"), "may not start a program"),
    ] {
        expect(&place, &format!("{make}; ./mock --rerun-failed b"), 1, cause);
    }
}

#[test]
fn bisect_gives_125_only_where_the_driver_was_not_judged() {
    let place = place();
    for (args, code, part) in [
        ("--host passes", 0, "PASSED"),
        ("--host crashes", 1, "FAILED"),
        ("--host fails panics", 1, "FAILED"),
        ("--host passes panics", 125, "1 case Missing"),
        ("--host skips.n=1", 125, "no case ran"),
        ("--host pases", 125, "passes"),
        ("--host --sead 1", 125, "--sead"),
        ("--host passes --out a --resume", 125, "--resume"),
        ("passes --device absent", 125, "absent"),
    ] {
        expect(&place, &format!("./mock --bisect {args}"), code, part);
        if code == 125 {
            expect(&place, &format!("./mock {args}; test $? -le 1"), 0, "");
        }
    }
}

#[test]
fn git_bisect_run_passes_over_a_commit_without_a_device() {
    let history = "git init -q . && git config user.name a && git config user.email a@example.org
        for state in '' '' '' absent '' pixel pixel pixel; do
            echo $state > state; git add state; git commit -q --allow-empty -m \"state: $state\"
        done
        MOCK_FAULTS=pixel ./mock --host --out bad paints passes > /dev/null
        git bisect start HEAD HEAD~7
        git bisect run sh -c 'grep -q absent state && set -- --device absent paints || set -- --rerun-failed bad
            MOCK_FAULTS=$(cat state) ./mock --bisect \"$@\"'
        git bisect log; test $(git rev-list --count refs/bisect/bad) = 6";
    expect(&place(), history, 0, "# skip: ");
}
