//! What is written down about the faults: which test catches which, and which cannot show on a driver.

use anyhow::{Context, Result, ensure};
use harness::results::baseline::lines;
use std::{collections::BTreeMap, path::Path};

/// The lines `NAME: text` of a file, by name in lower case.
fn read(path: &Path) -> Result<BTreeMap<String, String>> {
    let mut notes = BTreeMap::new();
    for (number, line) in (1..).zip(lines::read(path)?) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let place = || format!("{}:{number}", path.display());
        let (name, text) = line.split_once(':').with_context(|| format!("{}: no `NAME: text`", place()))?;
        let (name, text) = (name.trim().to_lowercase(), text.trim());
        ensure!(!text.is_empty(), "{}: nothing follows {name}", place());
        ensure!(notes.insert(name.clone(), text.into()).is_none(), "{}: {name} is listed twice", place());
    }
    Ok(notes)
}

fn check_fault(name: &str, path: &Path) -> Result<()> {
    let is_known = faulty_layer::catalogue().iter().any(|fault| fault.name == name);
    ensure!(is_known, "{} names {name:?}, which is no fault", path.display());
    Ok(())
}

/// The faults that cannot show on the driver of this baseline, with the reasons.
pub fn unobservable(baseline: Option<&Path>) -> Result<BTreeMap<String, String>> {
    let path = baseline.map(|folder| folder.join("unobservable.txt")).filter(|path| path.exists());
    let Some(path) = path else { return Ok(BTreeMap::new()) };
    let reasons = read(&path)?;
    reasons.keys().try_for_each(|name| check_fault(name, &path))?;
    Ok(reasons)
}

/// What a test is expected to catch.
#[derive(Debug, PartialEq)]
pub enum Prey {
    Faults(Vec<String>),
    /// Nothing, for this reason.
    None(String),
}

/// The lines `TEST: FAULT…` and `TEST: none, REASON` of `catchers.txt`.
pub struct Catchers(BTreeMap<String, Prey>);

impl Catchers {
    pub fn read(path: &Path) -> Result<Self> {
        let parse = |(test, text): (String, String)| match text.split_once(',') {
            Some((none, reason)) if none.trim().eq_ignore_ascii_case("none") => {
                Ok((test, Prey::None(reason.trim().into())))
            }
            _ => {
                let faults = Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
                faults.iter().try_for_each(|name| check_fault(name, path))?;
                Ok((test, Prey::Faults(faults)))
            }
        };
        read(path)?.into_iter().map(parse).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, test: &str) -> Option<&Prey> {
        self.0.get(&test.to_lowercase())
    }

    pub fn pairs(&self, test: &str, fault: &str) -> bool {
        matches!(self.of(test), Some(Prey::Faults(faults)) if faults.iter().any(|name| name == fault))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout;
    use std::{collections::BTreeSet, env, fs};

    fn catchers(text: &str) -> Result<Catchers> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Catchers::read(file.path())
    }

    #[test]
    fn a_file_reads_alike_however_it_was_saved() {
        let clean =
            catchers("# Comment\na_1D: offset_32_bits copy_overruns\nb: none, Skip: no SVM\n").unwrap();
        let messy = catchers("\u{feff} A_1d :Offset_32_Bits  copy_overruns \r\n\r\nb: None , Skip: no SVM");
        assert_eq!(clean.0, messy.unwrap().0);
        assert!(clean.pairs("a_1D", "copy_overruns") && !clean.pairs("b", "copy_overruns"));
        assert_eq!(clean.of("b"), Some(&Prey::None("Skip: no SVM".into())));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("a: offset_33_bits", "\"offset_33_bits\", which is no fault"),
            ("\na offset_32_bits", ":2: no `NAME: text`"),
            ("a:", "nothing follows a"),
            ("a: none, x\nA: none, y", "a is listed twice"),
        ] {
            let error = catchers(text).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    /// Each test with its area. Needs the area binaries, which `cargo test --workspace` builds.
    fn tests() -> Vec<(&'static str, String)> {
        let built = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        let list = |area: &str| layout::tests(&built.join(format!("test_{area}"))).unwrap();
        let of =
            |(area, ..): (&'static str, &str, &str)| list(area).into_iter().map(move |test| (area, test));
        layout::AREAS.into_iter().flat_map(of).collect()
    }

    #[test]
    fn every_test_and_every_fault_is_accounted_for() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let catchers = Catchers::read(&root.join(super::super::CATCHERS)).unwrap();
        let tests = BTreeSet::from_iter(tests().into_iter().map(|(_, test)| test.to_lowercase()));
        let listed = BTreeSet::from_iter(catchers.0.keys().cloned());
        assert_eq!(Vec::from_iter(tests.symmetric_difference(&listed)), [""; 0]);

        let excused = unobservable(Some(&root.join("ci/baselines/intel-2026.2"))).unwrap();
        let is_caught = |fault: &str| tests.iter().any(|test| catchers.pairs(test, fault));
        let faults = faulty_layer::catalogue().iter().map(|fault| fault.name);
        let unclear = faults.filter(|&fault| is_caught(fault) == excused.contains_key(fault));
        assert_eq!(Vec::from_iter(unclear), [""; 0]);
    }
}
