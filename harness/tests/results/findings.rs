//! Baselines that know findings.

use crate::{baseline_of, folder_with, load, record, sample_header};
use harness::{
    base::{
        Finding, Impact, Rng,
        Status::{self, *},
    },
    results::{
        Header, Record,
        baseline::{Observed, Verdict, update},
    },
};
use std::{fs, path::Path};

/// Case `n` of `a.t`. A name that starts with a capital is that of a query.
fn case(n: usize, status: Status, names: &[&str]) -> Record {
    let mut record = record(&format!("a.t.n={n}"), status, "wrong");
    let lost =
        [(Crash, "crash"), (Timeout, "hang")].into_iter().filter(|lost| lost.0 == status).map(|lost| lost.1);
    for name in names.iter().copied().chain(lost) {
        let impact = if name.starts_with(char::is_uppercase) { Impact::Query } else { Impact::Program };
        record.outcome.evidence_mut().findings.push(Finding::new(impact, name, ""));
    }
    record
}

/// Updates the baseline from results of a test of `size` cases, and says whether that changed it.
fn apply(folder: &Path, size: usize, results: &[Record]) -> bool {
    let mut observed = Observed::default();
    observed.add_header(&Header { sizes: [("a.t".into(), size)].into(), ..sample_header() });
    results.iter().for_each(|record| observed.add(record.clone()));
    let files = update(folder, &[], &observed, false).unwrap();
    files.iter().for_each(|file| fs::write(&file.path, &file.text).unwrap());
    !files.is_empty()
}

fn verdict(folder: &Path, Record { name, outcome }: &Record) -> Verdict {
    load(folder).unwrap().judge(name, outcome).verdict
}

#[test]
fn findings_hold_for_the_lines_below_them() {
    let text = "\"#Known-Findings:  QUERY/A, program/b \",\r\n# Why.\r\na.t.n=0,Fail\r\na.t.n=1,Fail\r\n\
                #known-findings: any\na.t.n=2,Fail\n#known-findings: query/A\na.t.n=3,Fail\n# Next.\na.t.n=4,Fail\n";
    let baseline = baseline_of(&[("a.csv", text)]);
    let judge = |n, names: &[&str]| baseline.judge(&format!("a.t.n={n}"), &case(n, Fail, names).outcome);
    let known = |names: &[&str]| [0, 1, 2, 3, 4].map(|n| judge(n, names).verdict == Verdict::KnownFault);
    assert_eq!(known(&["A", "b"]), [true, true, true, false, true]);
    assert_eq!(known(&["c"]), [false, false, true, false, true]);
    assert_eq!(known(&[]), [true; 5], "results of the first release have no findings");
    assert_eq!(judge(3, &["A"]).remark, "Why.");
    let error = load(folder_with(&[("a.csv", "\n#known-findings: pixels")]).path()).err().unwrap();
    assert!(format!("{error:#}").contains("a.csv:2: \"pixels\" is no finding"), "{error:#}");
}

#[test]
fn a_fault_that_corrupts_memory_stays_known_until_it_is_fixed() {
    let folder = folder_with(&[]);
    let first =
        [case(0, Fail, &["bytes"]), case(1, Crash, &[]), case(2, Pass, &[]), case(3, Fail, &["Type"])];
    apply(folder.path(), 4, &first);
    let verdict = |n, status, names| verdict(folder.path(), &case(n, status, names));
    for n in [0, 1] {
        let moved = [verdict(n, Fail, &["bytes"]), verdict(n, Crash, &[]), verdict(n, Timeout, &[])];
        assert_eq!(moved, [Verdict::KnownFault; 3]);
        assert_eq!(
            [verdict(n, Pass, &[]), verdict(n, Fail, &["other"])],
            [Verdict::UnexpectedPass, Verdict::Fail]
        );
    }
    assert_eq!([verdict(2, Crash, &[]), verdict(3, Crash, &[])], [Verdict::Crash; 2]);
}

#[test]
fn a_lone_crash_may_move_only_if_it_shows_signs_of_corruption() {
    let mut corrupted = case(0, Crash, &[]);
    corrupted.outcome.evidence_mut().output = "malloc(): invalid size (unsorted)\n".into();
    for (results, expected) in [
        (vec![case(0, Crash, &[])], Verdict::Fail),
        (vec![corrupted], Verdict::KnownFault),
        (vec![case(0, Crash, &[]), case(0, Timeout, &[])], Verdict::KnownFault),
    ] {
        let folder = folder_with(&[]);
        apply(folder.path(), 1, &results);
        assert_eq!(verdict(folder.path(), &case(0, Fail, &["bytes"])), expected);
    }
}

#[test]
fn after_any_history_a_baseline_accepts_the_last_findings_and_no_new_one() {
    let mut rng = Rng::for_case(0, "findings");
    let sets: [&[&str]; 4] = [&["a"], &["a"], &["B"], &["a", "B"]];
    for _ in 0..100 {
        let folder = folder_with(&[("a.csv", "# Why.\na.t.*,Fail\n")]);
        for _ in 0..4 {
            let (is_partial, crashes) = (rng.chance(0.4), rng.chance(0.3));
            let draw = |n| {
                let status = rng.pick(&[Pass, Fail, Fail, if crashes { Crash } else { Fail }]);
                let record = case(n, status, if status == Fail { rng.pick(&sets) } else { &[] });
                (!is_partial || rng.chance(0.5)).then_some(record)
            };
            let results = Vec::from_iter((0..8).filter_map(draw));
            apply(folder.path(), 8, &results);
            let text = fs::read_to_string(folder.path().join("a.csv")).unwrap();
            for record in &results {
                assert!(!verdict(folder.path(), record).is_failure(), "{record:?}\n{text}");
                let worse = Record { name: record.name.clone(), ..case(0, Fail, &["a", "new"]) };
                assert_eq!(verdict(folder.path(), &worse), Verdict::Fail, "{record:?}\n{text}");
            }
            assert!(!apply(folder.path(), 8, &results), "a second update changed\n{text}");
        }
    }
}

#[test]
fn a_heap_corruption_that_passes_once_is_a_flake_in_either_order() {
    let mut crash = case(0, Crash, &[]);
    crash.outcome.evidence_mut().output = "malloc(): corrupted top size".into();
    for results in [[case(0, Pass, &[]), crash.clone()], [crash, case(0, Pass, &[])]] {
        let mut observed = Observed::default();
        results.into_iter().for_each(|record| observed.add(record));
        assert_eq!(observed.unsteady, ["a.t.n=0"]);
    }
}

#[test]
fn a_case_that_now_needs_an_option_keeps_its_line_and_is_no_lost_feature() {
    let folder = folder_with(&[("a.csv", "a.t.n=0,Fail\n")]);
    let skipped = record("a.t.n=0", Skip, "needs --invalid-object-scenarios=valid_object_wrong_type");
    assert_eq!(verdict(folder.path(), &skipped), Verdict::Skip);
    assert!(!apply(folder.path(), 2, &[skipped, case(1, Pass, &[])]));
}
