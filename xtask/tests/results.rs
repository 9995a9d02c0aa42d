//! The commands on results, run outside the checkout.

mod common;

use common::Place;

const RUN: &str = "./test_mock --host --jobs 1 passes fails warns skips crashes kernels";

impl Place {
    fn with_shards() -> Self {
        let place = Self::new();
        place.expect(
            &format!("for i in 1 2 3 4; do {RUN} --shard $i/4 --out s$i; done; true"),
            0,
            "shard 4/4",
        );
        place
    }
}

#[test]
fn four_shards_merged_are_one_run() {
    let place = Place::with_shards();
    place.expect(&format!("{RUN} --out one"), 1, "22 cases in");
    place.expect("./clverdict merge s3 s1 s4/results.jsonl s2 --out all", 1, "FAILED 2 of 5 tests.");
    let statuses = |run: &str| place.expect(&format!("cut -d, -f1,2 {run}/results.csv"), 0, "n=1,Crash");
    assert_eq!(statuses("all"), statuses("one"));
    place.expect("./clverdict diff one all", 0, "0 of 22 cases differ");
    assert!(place.read("all/evidence/mock.fails.n=1/failure.txt").contains("[2] expected 3, got 4"));
    place.expect("./clverdict merge s? --baseline one/results.csv --out all", 0, "only known faults");
}

#[test]
fn merge_refuses_a_missing_repeated_foreign_or_unfinished_shard() {
    let place = Place::with_shards();
    let merge = |fourth: &str, cause| {
        place.expect(&format!("./clverdict merge s1 s2 s3 {fourth} --out all"), 1, cause)
    };
    merge("", "missing shard 4/4");
    merge("s4 s2", "shard 2/4 is there twice");
    for (options, cause) in
        [("4/4 --seed 1", "another --seed"), ("4/5", "another --shard"), ("4/4 exits", "other cases")]
    {
        place.expect(&format!("{RUN} --out other --shard {options}; true"), 0, "shard 4/");
        merge("other", cause);
    }
    place.expect(
        "head -c -9 s4/results.jsonl > cut; sed 's/host threads/twin/' s4/results.jsonl > twin",
        0,
        "",
    );
    merge("cut", "no result for 1 case; finish it with --resume");
    merge("twin", "another device");
    assert!(!place.0.path().join("all").exists());
    merge("twin --mixed-devices", "22 cases in");
    place.expect("./clverdict merge s? --out s1", 1, "holds one of the shards");
}

#[test]
fn a_written_baseline_passes_its_run_and_notices_a_fix() {
    let place = Place::new();
    place.expect(&format!("{RUN} --out run"), 1, "1 Crash");
    place.expect(
        "./clverdict baseline run --baseline known --dry-run && test ! -e known",
        0,
        "+ mock.fails.n=1,Fail",
    );
    place.expect("./clverdict baseline run --baseline known", 0, "known/mock.csv");
    place.expect(&format!("{RUN} --baseline known"), 0, "only known faults");
    place.expect("./clverdict baseline run --baseline known", 0, "agrees");

    place.expect("sed 's/\"Crash\"/\"Pass\"/' run/results.jsonl > fixed", 0, "");
    place.expect("./clverdict diff run fixed", 1, "Crash in A, Pass in B: 1 case\n  mock.crashes.n=1\n");
    place.expect("./clverdict report fixed --baseline known --out again", 1, "1 unexpected pass");
    assert!(place.read("again/junit.xml").contains("UnexpectedPass"));
    place.expect("./clverdict baseline run fixed --baseline known", 0, "flake list:\n  mock.crashes.n=1");
    place.expect("./clverdict baseline fixed --baseline known", 0, "- mock.crashes.n=1,Crash");
}

#[test]
fn a_repro_compiles_and_shows_the_fault_on_a_real_driver() {
    let place = Place::new();
    for (deed, code, part) in [
        ("right", 0, "RIGHT"),
        ("wrong", 1, "the number[0]: expected 0 (0x0), got 99"),
        ("underrun", 1, "a byte before the buffer was written"),
        ("unbuildable", 1, "from clBuildProgram"),
        ("fault", 139, "Using device"),
    ] {
        let line = format!(
            "./clverdict repro --binary ./test_mock --device cpu0 kernels.deed={deed}.n=0 --out {deed}"
        );
        let said = place.expect(&line, 0, "Wrote repro.c");
        let command = said.lines().last().unwrap().replace(" cc ", " cc -Wall -Wextra -Werror ");
        place.expect(&format!("{command}; exit $?"), code, part);
    }
    let repro =
        |args: &str, cause| place.expect(&format!("./clverdict repro --binary ./test_mock {args}"), 1, cause);
    repro("--device cpu0 kernels.deed=right.n=1 --out wrong", "wrong has another kernel.cl");
    repro("--host fails.n=1", "this case made neither");
    repro("--host kernels.deed=right.n=0", "does not run the case");
    repro("kernels", "names 7 cases");
}
