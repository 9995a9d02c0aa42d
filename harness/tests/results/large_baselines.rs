//! Baselines at their limits. Trying every line on every case would take hours here.

use crate::baseline_of;
use harness::{
    base::{Outcome, Status},
    device::DeviceId,
    results::{
        Conditions,
        baseline::{Catalog, Verdict},
    },
};

fn names() -> impl Iterator<Item = String> {
    (0..117_000).map(|n| format!("svm.test{}.memory=coarse.access=read_only.size={n}", n % 100))
}

/// Of the 10,000 lines that `line` makes from a size, the first 1,000 match a case each.
fn lines(line: impl Fn(usize) -> String) -> String {
    (116_000..126_000).map(|size| line(size) + "\n").collect()
}

#[test]
fn ten_thousand_lines_meet_every_case() {
    for (file, text, verdict) in [
        ("a.csv", lines(|size| format!("svm.*.size={size},Fail")), Verdict::KnownFault),
        ("flakes.txt", lines(|size| format!(r"svm\..*\.size={size}$")), Verdict::KnownFlake),
        ("flakes.txt", lines(|size| format!(r"svm\.\w+\..*size={size}$")), Verdict::KnownFlake),
    ] {
        let (mut baseline, failure) = (baseline_of(&[(file, &text)]), Outcome::new(Status::Fail, ""));
        assert_eq!(names().filter(|name| baseline.judge(name, &failure).verdict == verdict).count(), 1000);
        baseline.review(&DeviceId::default(), || Catalog::new(names(), true));
        assert_eq!(baseline.idle_lines(&Conditions::default(), usize::MAX).len(), 9000);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn blank_lines_take_no_memory() {
    let baseline = baseline_of(&[("a.csv", &format!("{}a.t,Fail", "\n".repeat((32 << 20) - 8)))]);
    assert_eq!(baseline.judge("a.t", &Outcome::new(Status::Fail, "")).verdict, Verdict::KnownFault);
    // The peak is that of all tests in this process, so the bound is loose.
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    assert!(peak.trim().parse::<usize>().unwrap() < 1_500_000, "{peak} kB");
}
