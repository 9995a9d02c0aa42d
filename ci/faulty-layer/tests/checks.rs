//! Every kind of check can fail: each of the harness's under a fault, and each area's oracle in a unit test.

#[allow(dead_code, reason = "its `main` runs in the example's own program")]
#[path = "../examples/checks.rs"]
mod area;
mod common;

use area::CHECKS;
use faulty_layer::{Area, FAULT_VARIABLE};
use harness::base::Status;
use regex::Regex;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// The Rust files under `folder`, which is relative to the checkout, with their text.
fn sources(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let within = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => sources(path),
        Some(end) if end == "rs" => vec![(path.clone(), fs::read_to_string(path).unwrap())],
        _ => Vec::new(),
    };
    entries.flat_map(|entry| within(entry.unwrap().path())).collect()
}

/// The public functions named `check`, `verify` or `expect`, with any suffix, as `type_function` or `function`.
fn checks(code: &str) -> Vec<String> {
    let item = r"(?m)^impl(?:<[^>]*>)? (\w+)|^( *)pub fn ((?:check|verify|expect)(?:_\w+)?)\b";
    let (mut owner, mut names) = (String::new(), Vec::new());
    for found in Regex::new(item).unwrap().captures_iter(code) {
        match found.get(1) {
            Some(name) => owner = format!("{}_", name.as_str().to_lowercase()),
            None => names.push(format!("{}{}", if found[2].is_empty() { "" } else { &owner }, &found[3])),
        }
    }
    names
}

/// The functions of these files whose verdict goes straight to `t.check`, and that none of their unit tests calls.
fn untested_oracles(files: &[(PathBuf, String)]) -> Vec<String> {
    let calls = |code: &str, name: &str| Regex::new(&format!(r"\b{name}\(")).unwrap().is_match(code);
    let defines = |code: &str, name: &str| Regex::new(&format!(r"\bfn {name}[(<]")).unwrap().is_match(code);
    let is_tested = |(path, code): &(PathBuf, String), name: &str| {
        let apart = [path.with_file_name("tests.rs"), path.with_extension("").join("tests.rs")];
        code.split_once("#[cfg(test)]").is_some_and(|(_, tests)| calls(tests, name))
            || files.iter().any(|(other, tests)| apart.contains(other) && calls(tests, name))
    };
    let judged = Regex::new(r"\bt\.check\(\s*(?:\w+::)*(\w+)\([^)]").unwrap();
    let is_of_harness = |code: &str, name: &str| {
        Regex::new(&format!(r"(use harness::[^;]*|compare::)\b{name}\b")).unwrap().is_match(code)
    };
    let mut untested = BTreeSet::new();
    for caller @ (_, code) in files {
        for name in judged.captures_iter(code).map(|found| found[1].to_owned()) {
            if is_of_harness(code, &name) && !defines(code, &name) {
                continue;
            }
            let places = if defines(code, &name) { std::slice::from_ref(caller) } else { files };
            let homes = places.iter().filter(|file| defines(&file.1, &name) && !is_tested(file, &name));
            untested.extend(homes.map(|(path, _)| format!("{name} in {}", path.display())));
        }
    }
    Vec::from_iter(untested)
}

/// The status of one test on the first device. Needs the example, which `cargo test --workspace` builds.
fn status(test: &str, fault: &str) -> Status {
    let outcome =
        common::results(&format!("examples/checks {test}"), &[(FAULT_VARIABLE, fault)]).remove(0).outcome;
    assert!(!outcome.message.contains("error of the suite"), "{test}: {}", outcome.message);
    outcome.status
}

#[test]
fn each_check_passes_on_the_real_driver_and_fails_under_its_fault() {
    for &(test, fault, _) in CHECKS {
        assert_eq!([status(test, "none"), status(test, fault)], [Status::Pass, Status::Fail], "{test}");
    }
}

#[test]
fn every_check_of_the_harness_has_a_fault() {
    let files = ["harness/src/suite", "harness/src/kits"].into_iter().flat_map(sources);
    let mut missing = Vec::from_iter(files.flat_map(|(_, code)| checks(&code)));
    assert!(missing.contains(&CHECKS[0].0.into()));
    missing.retain(|name| CHECKS.iter().all(|(test, ..)| test != name));
    assert!(missing.is_empty(), "add {missing:?} to ci/faulty-layer/examples/checks.rs");
}

#[test]
fn every_oracle_of_an_area_has_a_unit_test() {
    let untested = Area::ALL.map(|area| untested_oracles(&sources(format!("{}/src", area.name())))).concat();
    assert!(untested.is_empty(), "give these oracles a wrong result in a unit test: {untested:#?}");
}

#[test]
fn checks_and_untested_oracles_are_found() {
    let code =
        "impl<T> Kit<T> {\n    pub fn expect_done(\n    pub fn expects(\n    fn check(\n}\npub fn verify<T>(";
    assert_eq!(checks(code), ["kit_expect_done", "verify"]);
    let code = "t.check(good(1)); t.check(\n m::bad(1)); fn good() {} fn bad() {} #[cfg(test)] good(2)";
    assert_eq!(untested_oracles(&[("a.rs".into(), code.into())]), ["bad in a.rs"]);
}
