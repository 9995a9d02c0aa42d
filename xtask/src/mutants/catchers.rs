//! The record of which test has caught which faults. It only orders the search, so it may be incomplete or stale.

use super::notes;
use anyhow::{Context, Result};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// From the root of the checkout.
pub const FILE: &str = "ci/faulty-layer/catchers.txt";

const HEADER: &str = "# Written by `cargo xtask mutants`, which tries these pairs first. Do not edit it.
# Each line gives a test and faults that it has caught. A test need not be listed, and usually catches more.
";

/// The faults of each test, by its name in lower case.
#[derive(Debug, PartialEq)]
pub struct Catchers(BTreeMap<String, BTreeSet<&'static str>>);

impl Catchers {
    /// Reads the lines `TEST: FAULT…`, and forgets the faults that no longer exist.
    pub fn read(path: &Path) -> Result<Self> {
        let fault = |name| faulty_layer::choose(name).ok().flatten().map(|fault| fault.name);
        let lines = notes::read(path)?;
        let faults = lines.values().map(|text| text.split_whitespace().filter_map(fault).collect());
        Ok(Self(lines.keys().cloned().zip(faults).collect()))
    }

    pub fn pairs(&self, test: &str, fault: &str) -> bool {
        self.0.get(&test.to_lowercase()).is_some_and(|faults| faults.contains(fault))
    }

    pub fn add(&mut self, test: &str, fault: &'static str) {
        self.0.entry(test.to_lowercase()).or_default().insert(fault);
    }

    /// Writes the lines of `tests`, in that order, and of no others.
    pub fn write<'t>(&self, path: &Path, tests: impl IntoIterator<Item = &'t str>) -> Result<()> {
        let line = |test: &str| {
            let faults = self.0.get(&test.to_lowercase()).filter(|faults| !faults.is_empty())?;
            Some(format!("{test}: {}\n", Vec::from_iter(faults.iter().copied()).join(" ")))
        };
        let text = HEADER.to_owned() + &String::from_iter(tests.into_iter().filter_map(line));
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tempfile::NamedTempFile;

    fn read(text: &str) -> Catchers {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Catchers::read(file.path()).unwrap()
    }

    #[test]
    fn a_file_reads_alike_however_it_was_saved() {
        let clean = read("# Comment\na_1D: offset_32_bits copy_overruns\nb: read_drops_tail\n");
        assert_eq!(clean, read("\u{feff} A_1d :Offset_32_Bits  copy_overruns \r\n\r\nb: read_drops_tail"));
        assert!(clean.pairs("a_1D", "copy_overruns") && !clean.pairs("b", "copy_overruns"));
    }

    #[test]
    fn writing_keeps_old_pairs_adds_new_ones_and_drops_what_is_gone() {
        let mut catchers = read("a_1d: offset_32_bits gone_fault\nb: gone_fault\ngone_test: copy_overruns");
        catchers.add("a_1D", "copy_overruns");
        catchers.add("new", "read_drops_tail");
        let file = NamedTempFile::new().unwrap();
        catchers.write(file.path(), ["a_1D", "b", "idle", "new"]).unwrap();
        let lines = "a_1D: copy_overruns offset_32_bits\nnew: read_drops_tail\n";
        assert_eq!(fs::read_to_string(file).unwrap(), HEADER.to_owned() + lines);
    }

    #[test]
    fn every_fault_has_been_caught_or_cannot_show() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let catchers = Catchers::read(&root.join(FILE)).unwrap();
        let excused = notes::unobservable(Some(&root.join("ci/baselines/intel-2026.2"))).unwrap();
        let mut unclear = Vec::from_iter(faulty_layer::catalogue().iter().map(|fault| fault.name));
        unclear
            .retain(|&name| !excused.contains_key(name) && !catchers.0.values().any(|of| of.contains(name)));
        assert!(
            unclear.is_empty(),
            "run `cargo xtask mutants --device 'Intel(R) OpenCL' {}`",
            unclear.join(" ")
        );
    }
}
