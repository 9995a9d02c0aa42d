//! Each profile behaves otherwise than the first device, which must be a processor with OpenCL 3.0.

#[allow(dead_code, reason = "its `main` runs in the example's own program")]
#[path = "../examples/differences.rs"]
mod area;
mod common;

use area::{DIFFERENCES, SAME};
use faulty_layer::{PROFILE_VARIABLE, PROFILES, choose_profile};
use harness::{base::Status, results::Record};

fn results(profile: &str, tests: &str) -> Vec<Record> {
    common::results(&format!("examples/differences {tests}"), &[(PROFILE_VARIABLE, profile)])
}

#[test]
fn each_profile_shows_its_differences() {
    let all = PROFILES.iter().flat_map(|profile| results(profile.name, &format!("{}_*", profile.name)));
    let (shown, missed): (Vec<_>, Vec<_>) = all.partition(|record| record.outcome.status == Status::Pass);
    assert!(shown.len() == DIFFERENCES.len(), "{missed:#?}");
}

#[test]
fn the_driver_beneath_shows_none() {
    let (same, other): (Vec<_>, Vec<_>) =
        results("none", "*").into_iter().partition(|record| record.outcome.message == SAME);
    assert!(same.len() == DIFFERENCES.len(), "{other:#?}");
}

#[test]
fn a_name_chooses_a_profile_or_is_an_error_that_quotes_it() {
    assert_eq!(choose_profile(" Embedded\r\n").unwrap().unwrap().name, "embedded");
    assert!(choose_profile("").unwrap().is_none());
    assert!(choose_profile("embeded").err().unwrap().contains("\"embeded\""));
}
