//! What a baseline makes of a result.

use crate::{baseline_of, record};
use harness::{
    base::{Outcome, Status},
    results::baseline::{Baseline, Verdict},
};

fn verdict(baseline: &Baseline, name: &str, status: Status) -> Verdict {
    baseline.judge(name, &Outcome::new(status, "needs images")).verdict
}

#[test]
fn an_exact_line_against_every_status() {
    use Verdict::*;
    // The columns are `Status::ALL`.
    for (expected, verdicts) in [
        ("Pass", [Pass, LostFeature, Warn, Fail, Crash, Timeout, Missing]),
        ("Warn", [Pass, LostFeature, Warn, Fail, Crash, Timeout, Missing]),
        ("Skip", [Pass, Skip, Warn, Fail, Crash, Timeout, Missing]),
        ("Fail", [UnexpectedPass, LostFeature, UnexpectedPass, KnownFault, Crash, Timeout, Missing]),
        ("Crash", [UnexpectedPass, LostFeature, UnexpectedPass, Fail, KnownFault, Timeout, Missing]),
        ("Missing", [UnexpectedPass, LostFeature, UnexpectedPass, Fail, Crash, Timeout, Missing]),
        (
            "ExpectedFail",
            [UnexpectedPass, LostFeature, UnexpectedPass, KnownFault, KnownFault, KnownFault, Missing],
        ),
    ] {
        let baseline = baseline_of(&[("a.csv", &format!("a.t,{expected}"))]);
        assert_eq!(Status::ALL.map(|status| verdict(&baseline, "a.t", status)), verdicts, "{expected}");
        assert_eq!(
            Status::ALL.map(|status| verdict(&baseline, "a.t2", status)),
            Status::ALL.map(Verdict::from)
        );
    }
}

#[test]
fn an_exact_line_beats_wildcards_and_a_later_wildcard_an_earlier() {
    let baseline =
        baseline_of(&[("a.csv", "a.t.x=1.y=1,Pass\na.t.*,Fail\n"), ("b.csv", "a.*.y=2.*,Crash\n")]);
    assert_eq!(verdict(&baseline, "a.t.x=1.y=1", Status::Fail), Verdict::Fail);
    assert_eq!(verdict(&baseline, "a.t.x=1.y=2", Status::Crash), Verdict::KnownFault);
    assert_eq!(verdict(&baseline, "a.t.x=1.y=22", Status::Fail), Verdict::KnownFault);
    assert_eq!(verdict(&baseline, "a.t.x=1.y=22", Status::Pass), Verdict::UnexpectedPass);
    assert_eq!(verdict(&baseline, "a.t.x=1.y=22", Status::Skip), Verdict::Skip);
}

#[test]
fn a_reason_is_the_comment_block_above() {
    let text = "# Title\n\n# Two\n#  lines.\na.t1,Fail\na.t2,Fail\n# Next.\na.t3,Fail\n\na.t4,Fail\n";
    let baseline = baseline_of(&[("a.csv", text)]);
    let reason = |name| baseline.judge(name, &Outcome::new(Status::Fail, "")).remark;
    assert_eq!(["a.t1", "a.t2", "a.t3", "a.t4"].map(reason), ["Two lines.", "Two lines.", "Next.", ""]);
}

#[test]
fn a_feature_that_is_not_recorded_as_unclaimed_is_lost() {
    let baseline = baseline_of(&[("a.csv", "#unclaimed: images (a.t)\na.*,Fail"), ("flakes.txt", "a")]);
    let judge = |name, message| baseline.judge(name, &record(name, Status::Skip, message).outcome);
    assert_eq!(judge("a.other", "needs images").verdict, Verdict::Skip);
    let lost = judge("a.other", "needs images, cl_x");
    assert_eq!((lost.verdict, &*lost.remark), (Verdict::LostFeature, "no longer claimed: cl_x"));
    assert_eq!(judge("b.unrecorded", "needs cl_x").verdict, Verdict::Skip);
    let at_a_limit = Outcome { seconds: 0.1, ..Outcome::new(Status::Skip, "needs larger groups") };
    assert_eq!(baseline.judge("a.other", &at_a_limit).verdict, Verdict::Skip);
}

#[test]
fn a_flake_may_pass_or_fail_but_not_go_missing() {
    use Verdict::*;
    let baseline = baseline_of(&[("a.csv", "a.t.n=1,Fail"), ("flakes.txt", r"\.t\.n=[12]$")]);
    let all = |name| Status::ALL.map(|status| verdict(&baseline, name, status));
    assert_eq!(all("a.t.n=2"), [Pass, Skip, Warn, KnownFlake, KnownFlake, KnownFlake, Missing]);
    assert_eq!(all("a.t.n=1")[..4], [KnownFlake, LostFeature, KnownFlake, KnownFault]);
    assert_eq!(verdict(&baseline, "a.t.n=21", Status::Fail), Fail);
}

#[test]
fn a_listed_skip_is_no_lost_feature_and_a_plain_dot_is_a_dot() {
    let baseline = baseline_of(&[("a.csv", "a.t.n=1,Fail"), ("skips.txt", "# Hangs the machine.\nt.n=1")]);
    let outcome = baseline.skip("a.t.n=1").unwrap();
    assert_eq!(outcome.message, "on the skip list: Hangs the machine.");
    assert_eq!(baseline.judge("a.t.n=1", &outcome).verdict, Verdict::Skip);
    assert_eq!(baseline.skip("a.t_n=1"), None);
}
