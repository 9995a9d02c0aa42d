//! Brings a baseline into line with results, changing as little as it can.

use super::{
    Baseline, Observed, Sources, Verdict,
    claims::{self, Claims, NOTHING},
    flakes,
    known::Known,
    list::List,
    sheet::{Expected, Line, Sheet},
    unclaimed,
    wanted::{Wanted, with_lost_workers},
};
use crate::base::{CaseName, Outcome, Status};
use anyhow::Result;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    mem,
    path::{Path, PathBuf},
};

/// The most causes that get a block of their own.
const BLOCKS_PER_TEST: usize = 10;

/// Cases that are to get the same line.
type Groups<'a> = BTreeMap<(Expected, Known), Vec<&'a str>>;

/// The cases under one comment, after the outcome that it quotes.
type Block<'a> = (&'a Outcome, Groups<'a>);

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
    let named_as_file =
        target.extension().is_some_and(|end| ["csv", "txt"].iter().any(|e| end.eq_ignore_ascii_case(e)));
    let is_folder = target.is_dir() || !target.exists() && !named_as_file;
    let mut files = Sources { flakes: flakes.into(), ..Sources::default() };
    if target.is_dir() {
        files.add_folder(target)?;
    } else if target.exists() {
        files.baseline.push(target.into());
    }
    let before = files.baseline.iter().map(|path| Sheet::read(path)).collect::<Result<Vec<_>>>()?;
    let flakes = List::read(&files.flakes)?;
    let (lists, wanted) = (flakes::update(&flakes, observed)?, Wanted::new(observed));
    let mut draft = Draft { sheets: before.clone(), target, is_folder, flakes, observed, wanted };
    draft.correct_exact_lines();
    draft.record_findings(exact);
    draft.correct_wildcards(exact);
    draft.record_features();
    draft.append(exact);
    // A wildcard in a later file may have overruled a new one.
    draft.append(true);
    let changed = |sheet: Sheet| {
        let old = before.iter().find(|old| old.path == sheet.path).map_or(&[][..], |old| &old.lines);
        let only_in = |these: &[Line], those: &[Line]| {
            let those = BTreeSet::from_iter(those.iter().map(Line::describe).chain([String::new()]));
            these.iter().map(Line::describe).filter(|line| !those.contains(line)).collect()
        };
        let (added, removed) = (only_in(&sheet.lines, old), only_in(old, &sheet.lines));
        (old != sheet.lines).then(|| Rewritten { text: sheet.text(), path: sheet.path, added, removed })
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
                        (Some(Line::Comment(_)), Some(Line::Comment(_)))
                    )
                {
                    sheet.lines.push(Line::Blank);
                }
                after_removal = lines.is_empty();
                sheet.lines.extend(lines);
            }
        }
    }

    fn correct_exact_lines(&mut self) {
        let (observed, flakes) = (self.observed, self.flakes.clone());
        self.edit(|_, line| {
            let Line::Entry { name, expected, rest, .. } = &line else { return vec![line] };
            match observed.get(name).map(|outcome| outcome.status) {
                Some(status) if expected.agrees_with(status) => vec![line],
                Some(Status::Skip) => Vec::new(),
                Some(status) if flakes.reason(name).is_none() => {
                    // A reason still holds for another kind of failure, but not for a first one.
                    let changed = Line::Entry {
                        name: name.clone(),
                        expected: Expected::Is(status),
                        rest: rest.clone(),
                        known: None,
                    };
                    Vec::from_iter((status.is_failure() && expected.is_failure()).then_some(changed))
                }
                _ => vec![line],
            }
        });
    }

    /// Gives each line the findings of its cases. Where they differ, the line keeps those of most cases, and the
    /// others get lines of their own after it.
    fn record_findings(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        let mut lines = HashMap::<_, Groups>::new();
        for (name, outcome) in observed.cases().filter(|(_, outcome)| !outcome.findings().is_empty()) {
            let rule = baseline.rule(name, outcome.status);
            let Some(rule) = rule.filter(|rule| rule.expected.agrees_with(outcome.status)) else { continue };
            let (mut expected, mut known) = self.wanted.of(name, outcome);
            // What comes and goes is not forgotten for one run without it.
            if rule.expected == Expected::AnyFailure {
                expected = rule.expected;
                known = match &rule.known {
                    Some(before) => known.or(Some(before.clone())),
                    None => known.map(|keys| with_lost_workers(&keys).into()),
                };
            }
            if let (Some(keys), Some(before)) = (&mut known, &rule.known)
                && (rule.expected == Expected::AnyFailure || self.flakes.reason(name).is_some())
            {
                *keys = (&**keys | &**before).into();
            }
            lines.entry(rule.at).or_default().entry((expected, known)).or_default().push(name);
        }
        self.edit(|at, line| {
            let (Line::Entry { name, rest, known, .. }, Some(groups)) = (&line, lines.remove(&at)) else {
                return vec![line];
            };
            // The findings of a line that also speaks for cases with no result may be theirs.
            let is_shared = known.is_some() && name.contains('*') && !observed.has_all_of(name);
            let mut groups = Vec::from_iter(groups);
            groups.sort_by_key(|(_, cases)| Reverse(cases.len()));
            let (mut lines, before) = (Vec::from_iter(is_shared.then(|| line.clone())), known);
            for ((expected, known), cases) in groups {
                let is_known =
                    known.as_ref().zip(before.as_ref()).is_some_and(|(now, before)| now.is_subset(before));
                let names = match (is_shared, lines.is_empty()) {
                    (true, _) if is_known => continue,
                    (_, true) => vec![name.clone()],
                    _ => observed.names_for(&cases, exact),
                };
                let entry = |name| Line::Entry { name, expected, rest: rest.clone(), known: known.clone() };
                lines.extend(names.into_iter().map(entry));
            }
            lines
        });
    }

    /// Narrows each wildcard that is no longer true. One that also speaks for cases with no result stays, and
    /// gets exceptions later.
    fn correct_wildcards(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        let mut decided = HashMap::<_, (Vec<&str>, bool)>::new();
        for (name, outcome) in observed.cases().filter(|(_, outcome)| outcome.status != Status::Skip) {
            let Some(rule) = baseline.rule(name, outcome.status) else { continue };
            let (still_true, has_exception) = decided.entry(rule.at).or_default();
            if baseline.judge(name, outcome).verdict.is_failure() {
                *has_exception = true;
            } else {
                still_true.push(name);
            }
        }
        self.edit(|at, line| {
            let Line::Entry { name, expected, rest, known } = &line else { return vec![line] };
            let (still_true, has_exception) = decided.remove(&at).unwrap_or_default();
            if !name.contains('*') || !(exact || has_exception && observed.has_all_of(name)) {
                return vec![line];
            }
            let narrowed = observed.names_for(&still_true, exact).into_iter();
            let narrowed = narrowed.map(|name| Line::Entry {
                name,
                expected: *expected,
                rest: rest.clone(),
                known: known.clone(),
            });
            (!observed.has_all_of(name)).then(|| line.clone()).into_iter().chain(narrowed).collect()
        });
    }

    /// Writes each area's claims at the head of its file, in place of its earlier record.
    fn record_features(&mut self) {
        for (area, claimed) in self.claims() {
            self.edit(|_, line| Vec::from_iter((Claims::area_of(&line) != Some(&area)).then_some(line)));
            let features = if claimed.is_empty() { [NOTHING.into()].into() } else { claimed };
            let new = features.into_iter().map(|feature| Line::Claimed { feature, area: area.clone() });
            let lines = self.lines_of(&area);
            let at = lines
                .iter()
                .take_while(|line| Claims::area_of(line).is_some_and(|other| *other < *area))
                .count();
            let gap =
                lines.get(at).is_some_and(|line| *line != Line::Blank && Claims::area_of(line).is_none());
            lines.splice(at..at, new.chain(gap.then_some(Line::Blank)));
        }
    }

    /// The areas whose record changes, with their claims. Results of the first release show only what a device
    /// lacks, and all of that only if every test ran.
    fn claims(&self) -> BTreeMap<String, BTreeSet<String>> {
        let (recorded, observed) = (self.baseline().claims, self.observed);
        let mut lacking = BTreeMap::<&str, BTreeSet<String>>::new();
        for (name, outcome) in observed.cases() {
            lacking
                .entry(CaseName::parse(name).area)
                .or_default()
                .extend(unclaimed(outcome).map(String::from));
        }
        let inferred = lacking.into_iter().filter_map(|(area, lacking)| {
            let before = match recorded.get(area) {
                Some(claims) => claims.list().filter(|claimed| !claimed.is_disjoint(&lacking))?,
                None => Some(claims::of_first_release(area, "1"))
                    .filter(|all| !all.is_empty() && observed.has_each_test_of(area))?,
            };
            Some((area.to_owned(), &before - &lacking))
        });
        let stated = observed.conditions.features.iter().map(|(area, features)| {
            let claimed = features.iter().filter(|(_, claimed)| **claimed);
            (area.clone(), claimed.map(|(name, _)| name.clone()).collect())
        });
        let mut claims = BTreeMap::from_iter(inferred);
        claims.extend(stated);
        claims
    }

    /// Adds a block for each test, status and cause that the baseline does not yet expect.
    fn append(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        for (test, cases) in &observed.tests {
            let mut blocks = BTreeMap::<(Status, String), Block>::new();
            for (name, outcome) in cases {
                let (status, wanted) = match baseline.judge(name, outcome).verdict {
                    Verdict::UnexpectedPass => (Status::Pass, (Expected::Is(Status::Pass), None)),
                    verdict if verdict.is_failure() => (outcome.status, self.wanted.of(name, outcome)),
                    _ => continue,
                };
                let cause = (status, if status == Status::Pass { String::new() } else { outcome.cause() });
                let cause = if blocks.len() < BLOCKS_PER_TEST || blocks.contains_key(&cause) {
                    cause
                } else {
                    (status, String::new())
                };
                blocks
                    .entry(cause)
                    .or_insert((outcome, BTreeMap::new()))
                    .1
                    .entry(wanted)
                    .or_default()
                    .push(name);
            }
            for ((status, _), (example, groups)) in blocks {
                let lines = self.lines_of(CaseName::parse(test).area);
                if lines.last().is_some_and(|line| *line != Line::Blank) {
                    lines.push(Line::Blank);
                }
                lines.push(Line::Comment(match status {
                    Status::Pass => "# Exceptions to a wildcard line.".into(),
                    // The quotes keep a driver's words from ending in `.txt`, which deqp-runner would include.
                    _ => format!("# Not yet explained: \"{}\"", example.cause().escape_default()),
                }));
                for ((expected, known), cases) in groups {
                    let entry =
                        |name| Line::Entry { name, expected, rest: String::new(), known: known.clone() };
                    lines.extend(
                        observed.names_for(&cases, exact || status == Status::Skip).into_iter().map(entry),
                    );
                }
            }
        }
    }
}
