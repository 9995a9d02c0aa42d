//! The features that results and baselines record, and the pins of a baseline.

use crate::{baseline_of, folder_with, load, record, sample_header};
use harness::{
    base::Status::Skip,
    device::DeviceId,
    results::{
        Conditions, Header,
        baseline::{Baseline, Observed, Sources, Verdict, update},
    },
};
use serde_json::json;
use std::fs;

fn is_lost(baseline: &Baseline, case: &str, feature: &str) -> bool {
    baseline.judge(case, &record(case, Skip, &format!("needs {feature}")).outcome).verdict
        == Verdict::LostFeature
}

fn conditions(json: serde_json::Value) -> Conditions {
    serde_json::from_value(json).unwrap()
}

/// The text of `svm.csv` after an update.
fn updated(text: &str, observed: &Observed) -> String {
    let folder = folder_with(&[("svm.csv", text)]);
    for file in update(folder.path(), &[], observed, false).unwrap() {
        fs::write(file.path, file.text).unwrap();
    }
    assert!(update(folder.path(), &[], observed, false).unwrap().is_empty(), "a second update changes more");
    assert!(load(folder.path()).is_ok());
    fs::read_to_string(folder.path().join("svm.csv")).unwrap()
}

#[test]
fn a_lost_feature_is_one_that_was_recorded() {
    let baseline = baseline_of(&[("a.csv", "\"#Claimed-Feature:  images ( SVM )\",\r\n")]);
    assert!(is_lost(&baseline, "svm.t", "doubles, images"));
    assert!(!is_lost(&baseline, "svm.t", "doubles") && !is_lost(&baseline, "runtime.t", "images"));
}

#[test]
fn a_record_of_the_first_release_claims_what_it_does_not_list() {
    let first = "#unclaimed: images (runtime.image_read)\n";
    let baseline = baseline_of(&[("a.csv", first)]);
    assert!(is_lost(&baseline, "runtime.t", "SVM atomics") && !is_lost(&baseline, "runtime.t", "images"));
    assert!(!is_lost(&baseline, "runtime.t", "a feature of a later test"));
    let later = "cl_khr_suggested_local_work_size";
    assert!(!is_lost(&baseline, "runtime.t", later));
    let marker = "#unclaimed: as of revision 2 (runtime)\n";
    for text in [format!("{first}{marker}"), format!("{marker}{first}")] {
        let baseline = baseline_of(&[("a.csv", &text)]);
        assert!(is_lost(&baseline, "runtime.t", later) && !is_lost(&baseline, "runtime.t", "images"));
    }
}

#[test]
fn a_driver_that_gains_svm_has_lost_nothing() {
    let baseline = baseline_of(&[("a.csv", "#unclaimed: coarse-grain SVM (svm.svm_alloc)\n")]);
    assert!(!is_lost(&baseline, "svm.svm_unsupported.call=alloc", "a device without SVM"));
    let now = json!({ "features": { "svm": { "coarse-grain SVM": true, "images": true }, "runtime": {} } });
    let [gained, unrecorded] = &baseline.notices(&conditions(now))[..] else { panic!("not two notices") };
    assert!(gained.starts_with("Gained in svm: coarse-grain SVM;"), "{gained}");
    assert!(unrecorded.contains("records no features of runtime"), "{unrecorded}");
}

#[test]
fn an_update_records_what_every_run_claimed() {
    let mut observed = Observed::default();
    observed
        .add_conditions(&conditions(json!({ "features": { "svm": { "a": true, "b": true, "c": false } } })));
    observed
        .add_conditions(&conditions(json!({ "features": { "svm": { "a": true, "b": false, "c": true } } })));
    let fault = "# Why.\nsvm.t,Fail\n";
    let expected = format!("#claimed-feature: a (svm)\n\n{fault}");
    assert_eq!(updated(fault, &observed), expected);
    assert_eq!(updated(&format!("#unclaimed: a (svm.t)\n\n{fault}"), &observed), expected);
    observed.add_conditions(&conditions(json!({ "features": { "svm": { "a": false } } })));
    assert_eq!(updated("", &observed), "#claimed-feature: nothing (svm)\n");
}

#[test]
fn results_of_the_first_release_claim_what_no_case_lacked() {
    let observe = |tests: &[&str]| {
        let mut observed = Observed::default();
        let sizes = tests.iter().map(|test| (test.to_string(), 1)).collect();
        observed.add_header(&Header { sizes, ..sample_header() });
        observed.add(record("svm.t", Skip, "needs images"));
        observed
    };
    let whole = updated("", &observe(&["svm.t"]));
    assert!(whole.contains("#claimed-feature: SVM atomics (svm)") && !whole.contains("images"), "{whole}");
    let partial = observe(&["svm.t", "svm.unrun"]);
    assert_eq!(updated("", &partial), "");
    let before = "#claimed-feature: a (svm)\n#claimed-feature: images (svm)\n";
    assert_eq!(updated(before, &partial), "#claimed-feature: a (svm)\n");
}

#[test]
fn pins_apply_to_the_baselines_own_driver_and_never_to_a_variable_that_is_set() {
    let pins = "\u{feff}# Why.\r\n DRIVER_THREADS = 2 \r\n\r\nCARGO_PKG_NAME=other\r\n";
    let folder = folder_with(&[("driver.txt", "\u{feff}Acme 7.\r\n"), ("pins.txt", pins)]);
    let sources = Sources { baseline: vec![folder.path().into()], ..Sources::default() };
    let pins = |version: &str| {
        sources.pins(&DeviceId {
            platform: "Acme".into(),
            driver_version: version.into(),
            ..DeviceId::default()
        })
    };
    assert_eq!(pins("7.1").unwrap(), [("DRIVER_THREADS".into(), "2".into())].into());
    assert!(pins("8.0").unwrap().is_empty());
    fs::write(folder.path().join("pins.txt"), "\nthreads").unwrap();
    assert!(format!("{:#}", pins("7.1").unwrap_err()).contains("pins.txt:2: write `NAME=VALUE`"));
}
