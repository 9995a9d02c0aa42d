//! Reads a file of the map, and holds its rows against the registry.

use super::Registry;
use anyhow::{Context, Result, bail, ensure};

/// The name of a row that stands for all tests of its program.
pub const ALL: &str = "*";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    None,
    Partly,
    Moot,
    Covered,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    pub test: String,
    pub extent: Extent,
    /// Empty for a test that is covered.
    pub reason: String,
}

#[derive(Debug, PartialEq)]
pub struct Program {
    pub name: String,
    pub file: String,
    pub rows: Vec<Row>,
}

pub fn parse(file: &str, text: &str, registry: &Registry) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for (line, number) in text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            programs.push(Program { name: name.trim().into(), file: file.into(), rows: Vec::new() });
        } else if !line.is_empty() {
            add(programs.last_mut(), line, registry).with_context(|| format!("{file}:{number}"))?;
        }
    }
    if let Some(empty) = programs.iter().find(|program| program.rows.is_empty()) {
        bail!("{file}: {} has no row", empty.name);
    }
    Ok(programs)
}

fn add(program: Option<&mut Program>, line: &str, registry: &Registry) -> Result<()> {
    let (rows, row) = (&mut program.context("no [program] is above this row")?.rows, row(line, registry)?);
    ensure!(rows.iter().all(|other| other.test != row.test), "{} has a row already", row.test);
    let is_alone = rows.first().is_none_or(|first| first.test != ALL && row.test != ALL);
    ensure!(is_alone, "a row for {ALL} must be the only one of its program");
    rows.push(row);
    Ok(())
}

fn row(line: &str, registry: &Registry) -> Result<Row> {
    let (test, rest) = line.split_once(':').context("a row begins with a test's name and a colon")?;
    let (claim, reason) = rest.split_once(';').unwrap_or((rest, ""));
    let (test, reason, mut words) = (test.trim(), reason.trim(), claim.split_whitespace());
    let extent = match words.next().unwrap_or_default().to_lowercase().as_str() {
        "covered" => Extent::Covered,
        "partly" => Extent::Partly,
        "none" => Extent::None,
        "moot" => Extent::Moot,
        other => bail!("{other:?} is not covered, partly, none or moot"),
    };
    ensure!(test != ALL || extent == Extent::None, "a row for {ALL} can only say none");
    ensure!(reason.is_empty() == (extent == Extent::Covered), "a row has a reason unless it says covered");
    let mut ours = Vec::from_iter(words);
    match extent {
        Extent::Covered | Extent::Partly if ours.is_empty() => ours.push(test),
        Extent::None | Extent::Moot => ensure!(ours.is_empty(), "only covered and partly name tests"),
        _ => {}
    }
    if let Some(unknown) = ours.iter().find(|&&name| !registry.contains_key(name)) {
        bail!("the suite has no test {unknown}");
    }
    Ok(Row { test: test.into(), extent, reason: reason.into() })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn parsed(text: &str) -> Result<Vec<Program>> {
        parse("f.txt", text, &["a", "b"].map(|test| (test.into(), [].into())).into())
    }

    #[test]
    fn a_wrong_row_is_refused_with_its_place_and_cause() {
        for (text, cause) in [
            ("[p]\nx: covered a gone", "f.txt:2: the suite has no test gone"),
            ("[p]\nx: covered", "has no test x"),
            ("[p]\nx: none", "has a reason"),
            ("[p]\nx: partly a;", "has a reason"),
            ("[p]\nx: covered a; Why.", "has a reason"),
            ("[p]\nx: none a; Why.", "only covered and partly"),
            ("[p]\nx: nearly a", "\"nearly\" is not"),
            ("[p]\nx covered a", "a colon"),
            ("[p]\na: covered\na: covered b", "f.txt:3: a has a row already"),
            ("[p]\n*: covered a", "can only say none"),
            ("[p]\na: covered\n*: none; Why.", "the only one"),
            ("a: covered", "no [program]"),
            ("[p]\n[q]\na: covered", "p has no row"),
        ] {
            let error = format!("{:#}", parsed(text).unwrap_err());
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let untidy = parsed("\u{feff}[ p ]\r\n\r\n x :  Partly a  b ; One; two. \r\n").unwrap();
        assert_eq!(untidy, parsed("[p]\nx: partly a b; One; two.").unwrap());
        assert_eq!(untidy[0].rows[0].reason, "One; two.");
    }
}
