//! What the CTS's scripts and deqp-runner read. `cargo xtask ci` puts deqp-runner on `PATH`.

mod common;

use common::*;
use harness::source::OfflineCompiler;
use serde_json::json;
use std::{fs, path::Path, process::Command};

#[test]
fn the_results_file_has_only_pass_fail_and_skip() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = mock("crashes passes kernels warns -w -host");
    command.env("CL_CONFORMANCE_RESULTS_FILENAME", "r.json").env("BAZEL_TEST", "1");
    let ran = run(command.env("TEST_UNDECLARED_OUTPUTS_DIR", folder.path()));
    let saved = folder.path().join("r.json");
    let file: serde_json::Value = serde_json::from_slice(&fs::read(&saved).unwrap()).unwrap();
    let results = json!({ "passes": "pass", "warns": "pass", "crashes": "fail", "kernels": "skip" });
    assert_eq!(
        file,
        json!({ "cmd": env!("CARGO_BIN_EXE_test_mock"), "args": "--wimpy", "results": results })
    );
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.stdout.contains("\nkernels test not supported\n") && ran.stdout.contains("\ncrashes FAILED\n")
    );
    let end = format!("FAILED 1 of 3 tests.\nSaving results to {}: success!\n", saved.display());
    assert!(ran.stdout.ends_with(&end), "{}", ran.stdout);
}

#[test]
fn a_passing_run_is_ascii_and_never_says_the_failing_word() {
    let ran = run(&mut mock("--host warns"));
    assert_eq!(ran.code, Some(0));
    assert!(ran.stdout.contains("a log said") && ran.stdout.ends_with("PASSED test.\n"), "{}", ran.stdout);
    assert!(ran.stdout.is_ascii() && !ran.stdout.contains(['\u{1b}']) && !ran.stdout.contains("FAILED"));
}

#[test]
fn a_run_that_checks_nothing_says_so() {
    for (args, end) in [
        ("kernels returns_early", "Nothing ran, so nothing was checked\nSKIPPED 2 of 2 tests.\n"),
        ("skips.n=1", "Nothing ran, so nothing was checked\nSKIPPED 1 of 1 tests.\n"),
        ("passes --shard 9/9", "Nothing ran: this run has no cases\nSKIPPED 0 of 0 tests.\n"),
    ] {
        let ran = run(mock(args).arg("--host"));
        assert!(
            ran.code == Some(0) && ran.stdout.ends_with(end) && !ran.stdout.contains("PASSED"),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn an_option_may_be_repeated() {
    let ran = run(&mut mock("passes -w -w --wimpy -host -host -t 2 -t 1 --seed 1 --seed 2"));
    assert!(ran.code == Some(0) && ran.stdout.contains("wimpy mode, seed 2"), "{}", ran.stderr);
    let ran = run(&mut mock("--list-cases passes --exclude passes.n=0 --exclude passes.n=1"));
    assert_eq!(ran.stdout, "mock.passes.n=2\n");
}

/// Has deqp-runner run `list`, and checks that it gives each of `rows`, and calls nothing a flake.
#[track_caller]
fn assert_deqp_runner_gives(list: &str, options: &[&str], rows: &[&str]) {
    let root = tempfile::tempdir().unwrap();
    let suite = root.path().join("test_conformance");
    fs::create_dir_all(suite.join("mock")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_test_mock"), suite.join("mock/test_mock")).unwrap();
    fs::write(suite.join("list.csv"), list).unwrap();
    fs::write(
        root.path().join("suite.toml"),
        format!("[[cl_cts]]\ncl_folder = {:?}\nprofile = \"list.csv\"\n", root.path()),
    )
    .unwrap();
    let mut runner = Command::new("deqp-runner");
    runner.current_dir(&root).args(["suite", "--suite", "suite.toml", "--output", "out"]);
    let ran = run(runner.args(options));
    let results = fs::read_to_string(root.path().join("out/results.csv")).expect(&ran.stderr);
    for row in rows {
        assert!(results.lines().any(|line| line.starts_with(row)), "no {row} in\n{results}");
    }
    assert!(!results.contains("Flake"), "{results}");
}

#[test]
fn deqp_runner_reads_each_test() {
    assert_deqp_runner_gives(
        "Good,mock/test_mock -host passes\nBad,mock/test_mock -host warns crashes fails passes\n\
         Idle,mock/test_mock -host kernels\n",
        &[],
        &[
            "Good,Pass,",
            "Good@passes,Pass,",
            "Bad,Fail,",
            "Bad@warns,Pass,",
            "Bad@crashes,Fail,",
            "Idle,Skip,",
        ],
    );
}

#[test]
fn deqp_runner_outwaits_a_hang_that_lasts_as_long_as_its_timer() {
    assert_deqp_runner_gives(
        "Area,mock/test_mock -host --jobs 1 --timeout 6 hangs passes\n",
        &["--timeout", "6"],
        &["Area,Fail,", "Area@hangs,Fail,", "Area@passes,Pass,"],
    );
}

#[test]
fn an_offline_compiler_gets_the_interface_of_the_cts_and_its_failure_is_named() {
    let cache = tempfile::tempdir().unwrap();
    let binary_mode = |extra: &[&str]| {
        let mut command =
            mock("kernels.deed=right --device cpu0 --compilation-mode binary --compilation-cache-path");
        run(command.arg(cache.path()).args(extra)).stdout
    };
    let said = binary_mode(&["--compilation-program", "sh -c 'echo $0 $@ >&2; exit 3'"]);
    for part in
        ["exit status: 3", "--mode=binary --source=", ".cl --output=", " --cl-device-info=", " -- -cl-std=CL"]
    {
        assert!(said.contains(part), "no {part} in\n{said}");
    }
    assert!(binary_mode(&["--compilation-cache-mode", "force-read"]).contains("from the cache"));
}

const OFFLINE_COMPILER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cl_offline_compiler");

/// The supplied compiler, in a folder with a kernel and a device's description.
fn offline_compiler(folder: &Path, mode: &str) -> Command {
    let kernel = "kernel void test(global atomic_int *p) { atomic_fetch_add(p + get_global_id(0), ONE); }";
    fs::write(folder.join("k.cl"), kernel).unwrap();
    fs::write(folder.join("info"), "CL_DEVICE_ADDRESS_BITS=64\n").unwrap();
    let mut command = Command::new(OFFLINE_COMPILER);
    let args = "--source=k.cl --output=out --cl-device-info=info -- -cl-std=CL3.1 -DONE=1";
    command.current_dir(folder).arg(format!("--mode={mode}")).args(args.split(' '));
    command
}

#[test]
fn the_supplied_offline_compilers_make_valid_spir_v_with_the_tools_of_this_system() {
    let folder = tempfile::tempdir().unwrap();
    let validate = || {
        let ran = run(Command::new("spirv-val").arg(folder.path().join("out")));
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    };
    let ran = run(&mut offline_compiler(folder.path(), "spir-v"));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    validate();
    let cxx = "struct Cell { int n; void bump() { n++; } }; kernel void test(global Cell *c) { c->bump(); }";
    fs::write(folder.path().join("out"), OfflineCompiler::find().unwrap().compile(cxx, 64).unwrap()).unwrap();
    validate();
}

#[test]
fn only_a_clang_that_has_the_flag_for_typed_pointers_gets_it() {
    let folder = tempfile::tempdir().unwrap();
    // bash reads this file first, and so finds a function under the compiler's name.
    let stand_in = r#"fake() { [[ $1 == -dumpversion ]] && echo "$RELEASE" || echo "$@" >&2; }"#;
    fs::write(folder.path().join("env"), stand_in).unwrap();
    for (release, has_flag) in [("14.0.6", false), ("15.0.6", true), ("16", true), ("17.0.6", false)] {
        let mut command = offline_compiler(folder.path(), "spir-v");
        let ran = run(command.envs([
            ("BASH_ENV", "./env"),
            ("CLANG", "fake"),
            ("LLVM_SPIRV", "true"),
            ("RELEASE", release),
        ]));
        assert!(ran.code == Some(0) && ran.stderr.contains("-cl-std=CL3.0 -DONE=1"), "{}", ran.stderr);
        assert_eq!(ran.stderr.contains("-no-opaque-pointers"), has_flag, "{release}");
    }
    let ran = run(offline_compiler(folder.path(), "binary").env("CLANG", "no-such-clang"));
    assert!(ran.code == Some(1) && ran.stderr.contains("found no no-such-clang"), "{}", ran.stderr);
}
