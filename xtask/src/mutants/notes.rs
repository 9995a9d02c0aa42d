//! Files of lines `NAME: text`, such as the list of the faults that cannot show on a driver.

use anyhow::{Context, Result, ensure};
use harness::results::baseline::lines;
use std::{collections::BTreeMap, path::Path};

/// The lines `NAME: text` of a file, by name in lower case.
pub fn read(path: &Path) -> Result<BTreeMap<String, String>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("offset_33_bits: x", "\"offset_33_bits\", which is no fault"),
            ("\noffset_32_bits x", ":2: no `NAME: text`"),
            ("a:", "nothing follows a"),
            ("a: x\nA: y", "a is listed twice"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("unobservable.txt"), text).unwrap();
            let error = unobservable(Some(folder.path())).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
