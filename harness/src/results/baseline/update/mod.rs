//! Brings a baseline into line with results, changing as little as it can.

mod additions;
mod corrections;
mod features;
mod findings;

use super::{
    Baseline, Observed, Sources, flakes,
    known::Known,
    list::List,
    sheet::{Expected, Line, Sheet},
    wanted::Wanted,
};
use crate::base::CaseName;
use anyhow::Result;
use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    path::{Path, PathBuf},
};

/// Cases that are to get the same line.
type Groups<'a> = BTreeMap<(Expected, Known), Vec<&'a str>>;

/// A file that has to change.
#[derive(Debug)]
pub struct Rewritten {
    pub path: PathBuf,
    pub text: String,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

/// The files of `target` that must change for `observed` to be no change. A `target` that is no file and does
/// not end in `.csv` or `.txt` is a folder with a file per area. With `exact` no wildcard is written.
pub fn update(target: &Path, flakes: &[PathBuf], observed: &Observed, exact: bool) -> Result<Vec<Rewritten>> {
    let (files, is_folder) = (Sources::of_target(target, flakes)?, Sources::is_folder(target));
    let flakes = Baseline::load(&files)?.flakes;
    let before = files.baseline.iter().map(|path| Sheet::read(path)).collect::<Result<Vec<_>>>()?;
    let wanted = Wanted::new(observed);
    let mut draft = Draft { sheets: before.clone(), target, is_folder, flakes, observed, wanted };
    if before.is_empty() {
        // A clean run gets its files too, so that there is a baseline to name.
        observed.tests.keys().for_each(|test| _ = draft.lines_of(CaseName::parse(test).area));
    }
    draft.correct_exact_lines();
    draft.record_findings(exact);
    draft.correct_wildcards(exact);
    draft.record_features();
    draft.append(exact);
    // A wildcard in a later file may have overruled a new one.
    draft.append(true);
    let lists = flakes::update(&draft.flakes, &draft.baseline(), observed)?;
    let changed = |sheet: Sheet| {
        let found = before.iter().find(|old| old.path == sheet.path);
        let old = found.map_or(&[][..], |old| &old.lines);
        let only_in = |these: &[Line], those: &[Line]| {
            let those = BTreeSet::from_iter(those.iter().map(Line::describe).chain([String::new()]));
            these.iter().map(Line::describe).filter(|line| !those.contains(line)).collect()
        };
        let (added, removed) = (only_in(&sheet.lines, old), only_in(old, &sheet.lines));
        (found != Some(&sheet)).then(|| Rewritten { text: sheet.text(), path: sheet.path, added, removed })
    };
    Ok(draft.sheets.into_iter().filter_map(changed).chain(lists).collect())
}

struct Draft<'a> {
    /// In the order in which a run reads them.
    sheets: Vec<Sheet>,
    target: &'a Path,
    is_folder: bool,
    flakes: List,
    observed: &'a Observed,
    wanted: Wanted<'a>,
}

impl Draft<'_> {
    /// The flake list is about to learn every finding of its cases.
    fn baseline(&self) -> Baseline {
        Baseline { flakes: self.flakes.excusing_all(), ..Baseline::of(&self.sheets) }
    }

    /// The lines of the file that takes an area's new lines.
    fn lines_of(&mut self, area: &str) -> &mut Vec<Line> {
        let path = if self.is_folder { self.target.join(format!("{area}.csv")) } else { self.target.into() };
        let index = self.sheets.binary_search_by(|sheet| sheet.path.cmp(&path)).unwrap_or_else(|index| {
            self.sheets.insert(index, Sheet { path, lines: Vec::new() });
            index
        });
        &mut self.sheets[index].lines
    }

    /// Replaces each line with those that `edit` gives for it and its place.
    fn edit(&mut self, mut edit: impl FnMut((usize, usize), Line) -> Vec<Line>) {
        for (file, sheet) in self.sheets.iter_mut().enumerate() {
            let mut after_removal = false;
            for (index, line) in mem::take(&mut sheet.lines).into_iter().enumerate() {
                let lines = edit((file, index), line);
                // A comment that has lost its lines must not join the next reason.
                if after_removal
                    && matches!(
                        (sheet.lines.last(), lines.first()),
                        (Some(Line::Comment(_) | Line::Findings(_)), Some(Line::Comment(_)))
                    )
                {
                    sheet.lines.push(Line::Blank);
                }
                after_removal = lines.is_empty();
                sheet.lines.extend(lines);
            }
        }
    }
}
