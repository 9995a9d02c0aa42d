//! `run-all --known-faults` outside a checkout, on the system's first driver. The mock area stands in for SVM's.

mod common;

use common::Place;

const RUN: &str = "CLVERDICT_HOME=home TMPDIR=. bin/clverdict run-all --host --jobs 1";

/// As after `cargo install`. The program is copied, since it looks beside its own file.
fn installed() -> Place {
    let place = Place::new();
    let links = "for area in c11_atomics synchronization runtime; do ln -s \"$built/test_$area\" bin; done";
    let built = "built=$(dirname \"$(readlink clverdict)\")";
    place.expect(
        &format!("mkdir bin && cp clverdict bin && ln -s ../test_mock bin/test_svm && {built} && {links}"),
        0,
        "",
    );
    place
}

/// A package that has a baseline for no driver.
fn packaged() -> Place {
    let place = installed();
    place.expect("mkdir bin/baselines", 0, "");
    place
}

#[test]
fn an_installed_program_has_every_file_of_the_shipped_baselines() {
    let place = installed();
    place.expect(&format!("{RUN} --known-faults mock.passes"), 0, "3 Pass");
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/../ci/baselines");
    place.expect(&format!("diff -r home/baselines/* '{shipped}'"), 0, "");
    let homeless = RUN.replace("=home", "=/dev/null/home");
    place.expect(&format!("{homeless} --known-faults mock.passes"), 1, "set CLVERDICT_HOME");
}

#[test]
fn a_package_uses_the_baselines_beside_its_program() {
    let place = packaged();
    let driver = "./test_mock passes | sed -n 's/^Driver: //p'";
    let write = format!(
        "cd bin/baselines && mkdir d && echo mock.fails.n=1,Fail > d/mock.csv && (cd ../.. && {driver}) > d/driver.txt"
    );
    place.expect(&write, 0, "");
    place.expect(&format!("{RUN} --known-faults mock.fails"), 0, "only known faults");
    place.expect(&format!("{RUN} --known-faults mock.fails mock.crashes"), 1, "1 new failure");
    place.expect("test ! -e home", 0, "");
}

#[test]
fn without_a_baseline_findings_are_told_and_the_printed_command_records_them() {
    let place = packaged();
    let run = format!("{RUN} --install --known-faults mock.passes mock.fails mock.crashes");
    let said =
        place.expect(&format!("{run} 2>&1"), 0, "correct programs (2 groups):\n  Crash: mock.crashes.n=1: ");
    // Notes on the machine's own drivers may come first.
    let first = said.lines().find(|line| !line.starts_with("Note: ")).unwrap();
    assert!(
        first.starts_with("No baseline is shipped") && !said.contains("PASSED") && !said.contains("FAILED"),
        "{said}"
    );
    let last = said.lines().last().unwrap();
    assert!(last.starts_with("NOT JUDGED") && last.contains("0 with 2 failing cases"), "{said}");
    let after = |start| said.lines().find_map(|line| line.strip_prefix(start)).expect(&said);
    let report = said.lines().find(|line| line.ends_with("/report.html")).expect(&said);
    assert!(place.read(report.trim()).contains("sums: 1 of 3 wrong"));

    place.expect(&format!("bin/{}", after("  bin/")), 0, "+ mock.fails.n=1,Fail");
    place.expect(&format!("{run} --baseline my-baseline"), 0, "only known faults");
    place.expect(&format!("{run} mock.exits --baseline my-baseline"), 1, "1 new failure");
    for flag in ["--known-faults", "--install"] {
        place.expect(&run.replace(flag, ""), 1, "FAILED 2 of 3 tests.");
    }
}

#[test]
fn without_a_baseline_a_run_that_goes_wrong_still_fails() {
    let place = packaged();
    for (args, cause) in [
        ("mock.panics", "mock.panics.n=1 is Missing: error of the suite"),
        ("mock.checks_nothing", "nothing was checked"),
        ("mock.fails mock.hangs --fail-fast", "is Missing"),
    ] {
        let said = place.expect(&format!("{RUN} --install --known-faults --out out {args}"), 1, cause);
        assert!(said.contains("The run itself went wrong") && said.contains("out/report.html"), "{said}");
    }
    place.expect(&format!("{RUN} --install --known-faults mock.pases"), 1, "error: ");
    place.expect("! ls -d clverdict-run-*", 0, "");
}

#[test]
fn run_all_reruns_failures_and_tells_bisect_what_it_cannot_judge() {
    let place = packaged();
    let first_try = format!("{RUN} --install --known-faults");
    place.expect(&format!("{first_try} mock.passes mock.fails --out run"), 0, "run-all --rerun-failed run\n");
    place.expect(&format!("{first_try} --rerun-failed run"), 1, "1 cases");
    place.expect(&format!("{first_try} --bisect mock.fails"), 1, "fails FAILED");
    place.expect(
        &format!("touch gone.csv; {RUN} mock.fails --baseline gone.csv --out ci; rm gone.csv"),
        0,
        "",
    );
    place.expect(&format!("{RUN} --rerun-failed ci"), 1, "which is not here");
    place.expect(&format!("{RUN} --rerun-failed ci --known-faults"), 1, "fails FAILED");
    place.expect(&format!("{RUN} --bisect --known-faults --device absent"), 125, "absent");
}
