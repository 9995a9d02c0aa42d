//! Writing a baseline from results.

use crate::{folder_with, load, record, sample_header};
use harness::{
    base::{
        Rng,
        Status::{self, *},
    },
    results::{
        Header, Record,
        baseline::{Observed, update},
    },
};
use std::{fs, path::Path};

/// The 16 cases of `a.t`, or those to which `status` gives one.
fn results(mut status: impl FnMut(usize, usize) -> Option<Status>) -> Vec<Record> {
    let case = |n: usize| {
        let status = status(n / 4, n % 4)?;
        let message = if status == Skip { format!("needs f{}", n % 4) } else { "wrong".into() };
        Some(record(&format!("a.t.x={}.y={}", n / 4, n % 4), status, &message))
    };
    (0..16).filter_map(case).collect()
}

/// Updates `target`, and says whether that changed it.
fn apply(target: &Path, results: &[Record], exact: bool) -> bool {
    let mut observed = Observed::default();
    observed.add_header(&Header { sizes: [("a.t".into(), 16)].into(), ..sample_header() });
    results.iter().for_each(|record| observed.add(record.clone()));
    let files = update(target, &[], &observed, exact).unwrap();
    files.iter().for_each(|file| fs::write(&file.path, &file.text).unwrap());
    !files.is_empty()
}

fn updated(text: &str, exact: bool, status: impl FnMut(usize, usize) -> Option<Status>) -> String {
    let folder = folder_with(&[("a.csv", text), ("flakes.txt", "x=3.y=3")]);
    apply(folder.path(), &results(status), exact);
    fs::read_to_string(folder.path().join("a.csv")).unwrap()
}

fn fails_if(condition: bool) -> Option<Status> {
    Some(if condition { Fail } else { Pass })
}

#[test]
fn new_failures_get_a_wildcard_only_where_every_case_is_known() {
    let block = |lines: &str| format!("# Not yet explained: \"wrong\"\n{lines}");
    assert_eq!(updated("", false, |_, y| fails_if(y == 2)), block("a.t.*.y=2,Fail\n"));
    let exact = block("a.t.x=0.y=2,Fail\na.t.x=1.y=2,Fail\n");
    assert_eq!(updated("", false, |x, y| fails_if(y == 2).filter(|_| x < 2)), exact);
    assert_eq!(updated("", true, |x, y| fails_if(y == 2 && x < 2)), exact);
}

#[test]
fn what_is_still_true_or_was_not_run_stays() {
    let text = "# Why.\na.*.x=1.*,Fail\na.t.x=2.y=0,Fail,note\n\n# Elsewhere.\nb.t,Crash\n";
    assert_eq!(updated(text, false, |x, y| fails_if(x == 1 || (x, y) == (3, 3)).filter(|_| x != 2)), text);
    assert_eq!(updated(text, false, |_, _| Some(Missing)), text);
}

#[test]
fn a_partial_fix_narrows_a_wildcard_under_its_comment() {
    let text = "# Why.\na.t.*,Fail\n";
    assert_eq!(updated(text, false, |x, _| fails_if(x == 3)), "# Why.\na.t.x=3.*,Fail\n");
    let one_case = updated(text, false, |x, y| (x + y == 0).then_some(Pass));
    assert_eq!(one_case, format!("{text}\n# Exceptions to a wildcard line.\na.t.x=0.y=0,Pass\n"));
}

#[test]
fn a_comment_at_the_end_of_a_line_stays() {
    let text = "#known-findings: program/result # Since 7.1.\na.t.*,Fail # Says \"no\"\n\n# The end.\n";
    let narrowed = text.replace("a.t.*,Fail ", "a.t.x=3.*,Fail,");
    assert_eq!(updated(text, false, |x, _| fails_if(x == 3)), narrowed);
}

#[test]
fn the_comment_of_a_fixed_fault_stays_but_explains_no_other() {
    let text = "# Fixed.\na.t.x=0.y=0,Fail\n# Worse.\na.t.x=0.y=1,Fail\n";
    let status = |x, y| Some(if (x, y) == (0, 1) { Crash } else { Pass });
    assert_eq!(updated(text, false, status), "# Fixed.\n\n# Worse.\na.t.x=0.y=1,Crash\n");
}

#[test]
fn after_any_history_a_baseline_accepts_the_last_results_and_nothing_else() {
    let mut rng = Rng::for_case(0, "histories");
    for _ in 0..60 {
        let folder = folder_with(&[("a.csv", "a.t.*,Fail\n"), ("z.csv", "*.y=1,Crash\n")]);
        for _ in 0..5 {
            let (partial, exact, noise) = (rng.range(0..=2) == 0, rng.range(0..=3) == 0, rng.range(0..=2));
            let draw = |rng: &mut Rng| [Pass, Pass, Warn, Skip, Fail, Fail, Crash][rng.range(0..=6)];
            let by_column = [(); 4].map(|()| draw(&mut rng));
            let results = results(|_, y| {
                let status = if rng.range(0..=5) < noise { draw(&mut rng) } else { by_column[y] };
                (!partial || rng.range(0..=1) == 0).then_some(status)
            });
            apply(folder.path(), &results, exact);
            let (baseline, text) =
                (load(folder.path()).unwrap(), fs::read_to_string(folder.path().join("a.csv")).unwrap());
            for Record { name, outcome } in &results {
                assert!(!baseline.judge(name, outcome).verdict.is_failure(), "{name} {outcome:?}\n{text}");
                let other = record(name, if outcome.status.is_failure() { Pass } else { Fail }, "").outcome;
                assert!(
                    outcome.status == Skip || baseline.judge(name, &other).verdict.is_failure(),
                    "{name}\n{text}"
                );
            }
            assert!(exact || !apply(folder.path(), &results, false), "a second update changed\n{text}");
        }
    }
}
