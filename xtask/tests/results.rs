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
fn merge_never_displaces_its_input() {
    let place = Place::new();
    place.expect(&format!("{RUN} --out mp; ./test_mock --host passes --out mp"), 0, "3 Pass");
    let files = || ["mp/previous.jsonl", "mp/results.jsonl", "mp/junit.xml"].map(|name| place.read(name));
    let before = files();
    place.expect("ln -s mp/previous.jsonl link", 0, "");
    for shards in ["mp/previous.jsonl", "link", "mp", "absent mp"] {
        place.expect(&format!("./clverdict merge {shards} --out mp"), 1, "holds one of the shards");
        assert_eq!(files(), before);
    }
    // Nothing takes its place if the last run could not start.
    place.expect("./test_mock pases --out mp; ./clverdict merge mp/previous.jsonl --out mp", 0, "3 Pass");
}

#[test]
fn a_command_that_is_refused_leaves_no_green_report() {
    let place = Place::new();
    for (line, results) in [
        ("merge absent --out out", "previous"),
        ("merge green green --out out", "previous"),
        ("merge green --baseline absent.csv --out out", "previous"),
        ("report out --baseline absent.csv", "results"),
        ("report absent --out out", "results"),
        ("run-all --known-faults --out out", "previous"),
        ("run-all --known-faults --resume --out out", "results"),
    ] {
        place.expect("rm -rf out; ./test_mock --host passes --out green && cp -R green out", 0, "");
        place.expect(&format!("OPENCL_DYLIB_PATH=/no/such.so ./clverdict {line}"), 1, "error: ");
        let check = format!("! ls out | grep -E 'xml|html' && cmp green/results.jsonl out/{results}.jsonl");
        place.expect(&format!("{check} # {line}"), 0, "");
    }
}

#[test]
fn every_command_says_that_nothing_ran() {
    let place = Place::new();
    let runs =
        "./test_mock --host passes --shard 9/9 --out empty && ./test_mock --host kernels --out skipped";
    place.expect(&format!("{runs} && head -1 skipped/results.jsonl > killed"), 0, "");
    for (line, code, part) in [
        ("diff empty empty", 0, "Nothing ran in A or B"),
        ("diff skipped skipped", 0, "Nothing ran in A or B"),
        ("diff killed killed", 1, "Nothing ran in A or B"),
        ("report empty", 0, "Nothing ran: this run has no cases\nSKIPPED 0 of 0 tests."),
        ("report killed", 1, "Nothing ran"),
        ("merge skipped --out all", 0, "Nothing ran, so nothing was checked\nSKIPPED 1 of 1 tests."),
    ] {
        place.expect(&format!("./clverdict {line}"), code, part);
    }
    assert!(place.read("empty/junit.xml").contains("Nothing ran"));
    assert!(
        !place
            .expect("script -qec './test_mock --host kernels' /dev/null", 0, "Nothing ran")
            .contains("SKIPPED")
    );
}

#[test]
fn a_replay_command_runs_wherever_it_is_printed_and_whatever_the_path() {
    let place = Place::new();
    let folder = r#"d=$(printf '\303\251 FAILED\047%%\377')"#;
    let run = r#"./"$d"/mock --host fails.n=1 --out out"#;
    place.expect(&format!(r#"{folder}; mkdir "$d" && cp test_mock "$d/mock""#), 0, "");
    let piped = place.expect(&format!("{folder}; {run}"), 1, "");
    let terminal = place.expect(&format!("{folder}; export d; script -qec '{run}' /dev/null"), 1, "");
    let junit = place.read("out/junit.xml").replace("&quot;", "\"").replace("&apos;", "'");
    let evidence = place.read("out/evidence/mock.fails.n=1/failure.txt");
    let page = place.read("out/report.html");
    let mut strings =
        serde_json::Deserializer::from_str(page.split_once("\"replay\":").unwrap().1).into_iter::<String>();
    let page = format!("replay: {}", strings.next().unwrap().unwrap());
    // The first release stored the path as it is.
    let old =
        r#"cp -R "$d" é && sed 's|"replay":.* --host|"replay":"./é/mock --host|' out/results.jsonl > old"#;
    let old = place.expect(&format!("{folder}; {old} && ./clverdict report old"), 1, "");
    for text in [piped, terminal, junit, evidence, page, old] {
        let command = text.split_once("replay: ").expect(&text).1.lines().next().unwrap();
        place.expect(command, 1, "sums: 1 of 3 wrong");
    }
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

    place.expect(r#"sed 's/"Crash".*/"Pass","seconds":1}/' run/results.jsonl > fixed"#, 0, "");
    place.expect("./clverdict diff run fixed", 1, "Crash in A, Pass in B: 1 case\n  mock.crashes.n=1\n");
    place.expect("./clverdict report fixed --baseline known --out again", 1, "1 unexpected pass");
    assert!(place.read("again/junit.xml").contains("UnexpectedPass"));
    let flake = "flake list:\n  #known-findings: program/crash\n  ^mock\\.crashes\\.n=1$\n";
    place.expect("./clverdict baseline run fixed --baseline known", 0, flake);
    place.expect("./clverdict baseline fixed --baseline known", 0, "- mock.crashes.n=1,Crash");
}
