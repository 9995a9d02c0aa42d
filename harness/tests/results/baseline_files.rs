//! Baselines and lists as people save them, and as they get them wrong.

use crate::{baseline_of, folder_with, load};
use harness::{
    base::{Outcome, Status},
    results::baseline::{Judgement, Verdict},
};
use std::fs::File;

fn error(files: &[(&str, &str)]) -> String {
    format!("{:#}", load(folder_with(files).path()).err().expect("an error"))
}

#[test]
fn a_saved_baseline_reads_like_a_clean_one() {
    for text in [
        "# Why.\na.t,Fail",
        "\u{feff}# Why.\r\na.t,Fail\r\n\r\n",
        "# Why.\ra.t,Fail\r",
        "  #Why. \n\t a.t , FAIL \u{a0}\n   \n",
        "\"# Why.\",\n\"a.t\",\"fail\"\n,\n",
        ";;\n# Why.\n#known-findings: any;;\n\"a.t\";Fail;0,25\na.t\tFail\t\n",
        "# Why.\na.t,Fail,0.25\na.t,Fail # twice\n",
    ] {
        let judgement = baseline_of(&[("A.CSV", text)]).judge("a.t", &Outcome::new(Status::Fail, ""));
        assert_eq!(judgement, Judgement::new(Verdict::KnownFault, "Why."), "{text:?}");
    }
}

#[test]
fn a_blank_line_of_a_list_matches_nothing() {
    let baseline =
        baseline_of(&[("skips.txt", "\u{feff} \r\n\t\r\n  a.t1  \r\nmore.txt\r\n"), ("more.txt", "t3$")]);
    assert_eq!(["a.t1", "a.t2", "a.t3"].map(|name| baseline.skip(name).is_some()), [true, false, true]);
}

#[test]
fn a_line_of_a_list_in_quotes_with_a_comment_or_as_a_glob_works_as_meant() {
    for line in [
        "\"a.add_one.n=1\"",
        "'a.add_one.n=1'",
        "\u{201c}a.add_one.n=1\u{201d},,",
        "a.add_one.n=1 # See notes.txt",
        "\"a\\.add_one\\.n=1$\"\t# \"Why\"",
        "a.add_*.n=1",
        "a.*.n=1",
        "a.add*n=1",
        "\"more.txt\" # Shared.",
    ] {
        for file in ["skips.txt", "flakes.txt"] {
            let baseline = baseline_of(&[(file, line), ("more.txt", "n=1")]);
            let verdict = |name| baseline.judge(name, &Outcome::new(Status::Fail, "")).verdict;
            let is_listed = |name| baseline.skip(name).is_some() || verdict(name) == Verdict::KnownFlake;
            assert_eq!(["a.add_one.n=1", "a.add_one.n=2"].map(is_listed), [true, false], "{line}");
        }
    }
    let baseline = baseline_of(&[("skips.txt", "# Slow.\na.t # Hangs.\n.*")]);
    let messages = ["a.t", "a.u"].map(|name| baseline.skip(name).unwrap().message);
    assert_eq!(messages, ["on the skip list: Hangs.", "on the skip list: Slow."]);
}

#[test]
fn a_wrong_line_is_named_with_its_file_and_number() {
    for (name, text, expected) in [
        ("a.csv", "# Why.\r\n\r\na.t,Failed", "a.csv:3: \"Failed\" is no status"),
        ("a.csv", "SVM.T,Fail", "a.csv:1: \"SVM.T\" can match no case"),
        ("a.csv", "a.t\u{200b},Fail", "can match no case"),
        ("a.csv", "a.t Fail", "a.csv:1: write `NAME,Status`"),
        ("a.csv", ",Fail", "a.csv:1: write `NAME,Status`"),
        ("a.csv", "a.t,Fail\na.t,Crash", "a.csv:2: line 1 says that a.t is Fail"),
        ("a.csv", "#unclaimed: images", "a.csv:1: write `#unclaimed: FEATURE (CASE)`"),
        ("a.csv", "a\0.\0t\0", "a.csv is not UTF-8"),
        ("flakes.txt", "a.t\n*.ty=int", "flakes.txt:2: this is no regular expression"),
        ("skips.txt", "a.t, fail", "skips.txt:1: this is a line of a baseline"),
        ("skips.txt", "skips.txt", "does one include itself?"),
        ("skips.txt", "a.t\n||||||| base", "skips.txt:2: this is a conflict marker"),
        ("flakes.txt", "<<<<<<< HEAD\na.t", "flakes.txt:1: this is a conflict marker"),
        ("a.csv", "a.t,Fail\n=======", "a.csv:2: this is a conflict marker"),
        ("a.csv", ">>>>>>> 1a2b3c (Mend a.t,Fail", "a.csv:1: this is a conflict marker"),
        ("skips.txt", "a.t|", "skips.txt:1: this matches every case"),
        ("flakes.txt", "\n\"(a.t||a.u)\" # Why.", "flakes.txt:2: this matches every case"),
        ("skips.txt", "(a.t)?", "skips.txt:1: this matches every case"),
        ("notes.md", "", "has no *.csv"),
    ] {
        let error = error(&[(name, text)]);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(error(&[("skips.txt", &"a\n".repeat(10_001))]).contains("skips.txt:10001: more than 10000"));
    assert!(error(&[("a.csv", &"a.*,Fail\n".repeat(10_001))]).contains("a.csv:10001: more than 10000"));
    let findings = |line, count| String::from_iter((0..count).map(|n| format!(" query/f{line}_{n}")));
    assert!(
        error(&[("a.csv", &format!("#known-findings:{}", findings(0, 1001)))])
            .contains("a.csv:1: more than 1000")
    );
    let lines =
        String::from_iter((0..101).map(|n| format!("#known-findings:{}\na.t,Fail\n", findings(n, 1000))));
    assert!(error(&[("a.csv", &lines)]).contains("a.csv:202: the `#known-findings:` lines name more than"));
    let folder = folder_with(&[]);
    File::create(folder.path().join("a.csv")).unwrap().set_len(1 << 30).unwrap();
    assert!(load(folder.path()).err().unwrap().to_string().contains("larger than 32 MiB"));
}
