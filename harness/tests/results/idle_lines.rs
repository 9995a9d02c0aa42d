//! Lines that match no case, and a baseline of another driver.

use crate::{baseline_of, folder_with, load};
use harness::{
    device::DeviceId,
    results::{
        Conditions,
        baseline::{Catalog, check_driver, is_of_driver},
    },
};
use serde_json::json;

fn catalog(is_whole: bool) -> Catalog {
    let names = ["svm.svm_map.memory=coarse.size=1", "svm.svm_map.memory=fine.size=1", "svm.svm_free"];
    Catalog::new(names.map(String::from), is_whole)
}

fn conditions() -> Conditions {
    serde_json::from_value(json!({ "features": { "svm": { "images": true, "doubles": false } } })).unwrap()
}

/// Whether the line is named, as the second of its file.
fn is_named(file: &str, line: &str, catalog: Catalog) -> bool {
    let mut baseline = baseline_of(&[(file, &format!("# Why.\n{line}\n"))]);
    baseline.review(&DeviceId::default(), || catalog);
    let lines = baseline.idle_lines(&conditions(), 5);
    assert!(lines.iter().all(|line| line.contains(&format!("{file}:2 "))), "{lines:?}");
    assert!(baseline.notices(&conditions()).ends_with(&lines));
    !lines.is_empty()
}

#[test]
fn a_name_or_pattern_that_matches_no_case_is_named_unless_it_may_be_of_another_area() {
    // Whether it is named by a program of one area, and by one of all areas.
    for (name, expected) in [
        ("svm.svm_map.memory=coarse.size=1", [false, false]),
        ("svm.svm_free.*", [false, false]),
        ("svm.*.size=1", [false, false]),
        ("svm.svm_map.memory=corse.size=1", [true, true]),
        ("svm.svm_renamed.*", [true, true]),
        ("smv.svm_free", [true, true]),
        ("svm_map.memory=none", [true, true]),
        (".*.memory=corse.*", [true, true]),
        (".*.queue=in_order.*", [false, true]),
        ("runtime.svm_map.*", [false, true]),
        ("dEQP-GLES2.info.*", [false, false]),
        ("api@clsetkernelarg", [false, false]),
    ] {
        let named = |file, line: &str| [false, true].map(|is_whole| is_named(file, line, catalog(is_whole)));
        assert_eq!(named("a.csv", &format!("{},Fail", name.trim_start_matches('.'))), expected, "{name}");
        assert_eq!([named("skips.txt", name), named("flakes.txt", name)], [expected; 2], "{name}");
    }
    assert!(is_named("skips.txt", "memory=corse", catalog(false)));
    assert!(is_named("flakes.txt", r"^svm\.svm_map\..*size=(2|3)$", catalog(false)));
    assert!(!is_named("flakes.txt", r"^svm\.svm_map\..*size=(2|1)$", catalog(false)));
}

#[test]
fn a_line_is_not_named_while_its_test_has_unknown_cases() {
    let named = |line| {
        let mut catalog = catalog(true);
        catalog.add_partial("svm.svm_map");
        is_named("a.csv", line, catalog)
    };
    let lines = ["svm.svm_map.size=2,Fail", "svm.*.size=2,Fail", "*.size=2,Fail", "svm.svm_mop.*,Fail"];
    assert_eq!(lines.map(named), [false, false, false, true]);
}

#[test]
fn a_mistyped_directive_is_named() {
    for (line, expected) in [
        ("#unclamed: doubles (svm.svm_free)", true),
        ("#unclaimed doubles (svm.svm_free)", true),
        ("#unclaimed: dobles (svm.svm_free)", true),
        ("#unclaimed: doubles (svm.svm_renamed)", true),
        ("#claimed-features: images (svm)", true),
        ("#claimed-feature: imgaes (svm)", true),
        ("#claimed-feature: images (smv)", true),
        ("# Known findings: program/crash", true),
        ("#known-finding: program/crash", true),
        ("#unclaimed: doubles (svm.svm_free)", false),
        ("#unclaimed: a device without SVM (svm.svm_free)", false),
        ("#unclaimed: as of revision 2 (svm)", false),
        ("#claimed-feature: nothing (svm)", false),
        ("#claimed-feature: pipes (runtime)", false),
        ("#known-findings: program/crash", false),
        ("# Unclaimed memory is freed twice: see the log.", false),
    ] {
        assert_eq!(is_named("a.csv", line, catalog(false)), expected, "{line}");
    }
    assert!(is_named("flakes.txt", "#known_findings: program/crash", catalog(false)));
}

#[test]
fn a_long_list_of_such_lines_says_that_it_is_cut() {
    let mut baseline = baseline_of(&[("a.csv", &"svm.gone,Fail\n".repeat(12))]);
    baseline.review(&DeviceId::default(), || catalog(false));
    let notices = baseline.notices(&Conditions::default());
    assert!(notices[9].ends_with("a.csv:10 matches no case: svm.gone"), "{notices:?}");
    assert!(notices[10].starts_with("2 further lines"), "{notices:?}");
}

#[test]
fn another_driver_is_told_apart_from_another_version() {
    let device = |platform: &str, version: &str| DeviceId {
        platform: platform.into(),
        driver_version: version.into(),
        ..DeviceId::default()
    };
    let folder = folder_with(&[("a.csv", ""), ("driver.txt", "# Ours.\n\"ACME  7.\" # any 7\n")]);
    let [same, newer, other] = [device("Acme", "7.1"), device("Acme", "8.0"), device("Zenith", "7.1")];
    assert_eq!([&same, &newer].map(|device| is_of_driver(folder.path(), device).unwrap()), [true, false]);
    for target in [folder.path(), &folder.path().join("a.csv")] {
        let notices = |device| {
            let mut baseline = load(target).unwrap();
            baseline.review(device, Catalog::default);
            baseline.notices(&Conditions::default()).concat()
        };
        assert_eq!((notices(&same), check_driver(target, &same).unwrap()), (String::new(), None));
        assert!(notices(&newer).contains("another version") && notices(&other).contains("another driver"));
        assert!(check_driver(target, &newer).unwrap().unwrap().contains("not \"Acme 8.0\""));
        assert!(check_driver(target, &other).unwrap_err().to_string().contains("not \"Zenith 7.1\""));
    }
}
