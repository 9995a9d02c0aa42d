//! What is known of a driver, and how a result is judged against it. `docs/formats.md` has the rules.

mod catalog;
mod claim_lines;
mod claims;
mod compress;
mod doubts;
mod driver;
mod expression;
mod flakes;
mod judge;
mod known;
pub mod lines;
mod list;
mod matching;
mod notices;
mod observed;
mod pins;
mod rules;
mod sheet;
mod sources;
mod update;
mod verdict;
mod wanted;

pub use catalog::Catalog;
pub use compress::{Role, compress};
pub use driver::{check_driver, driver_file, driver_of, is_of_driver};
pub use observed::Observed;
pub(crate) use observed::shows_corruption;
pub use sources::{FailOn, Sources};
pub use update::{Rewritten, update};
pub use verdict::{Judgement, Verdict};

use crate::base::Impact;
use anyhow::{Result, bail};
use claim_lines::ClaimLines;
use doubts::Doubts;
use driver::Owner;
use lines::Reason;
use list::List;
use rules::{Rule, Rules};
use sheet::{Line, Sheet};
use std::path::PathBuf;

/// Everything that [`Sources`] name. The default expects nothing.
#[derive(Default)]
pub struct Baseline {
    /// The files that the rules come from.
    paths: Vec<PathBuf>,
    rules: Rules,
    claims: ClaimLines,
    skips: List,
    flakes: List,
    /// Empty for all impacts.
    fail_on: Vec<Impact>,
    owners: Vec<Owner>,
    /// How they differ from the driver at hand.
    other_drivers: Vec<String>,
    doubts: Doubts,
}

impl Baseline {
    pub fn load(sources: &Sources) -> Result<Self> {
        let files = sources.files()?;
        let mut baseline = Self::default();
        for path in &sources.baseline {
            baseline.owners.extend(Owner::of(path)?);
        }
        for path in &files.baseline {
            let mut reason = Reason::default();
            baseline.paths.push(path.clone());
            sheet::scan(path, |number, line| {
                baseline.add(number, &line, &mut reason);
                baseline.rules.pool.ensure_small()
            })?;
        }
        if let Some((name, [earlier, later])) = baseline.rules.finish() {
            let ((file, number), other) = (later.at, earlier.expected);
            let path = baseline.paths[file].display();
            bail!("{path}:{number}: line {} says that {name} is {other}; keep one of the two", earlier.at.1);
        }
        baseline.skips = List::read(&files.skips, &mut baseline.doubts)?;
        baseline.flakes = List::read(&files.flakes, &mut baseline.doubts)?;
        Ok(baseline)
    }

    /// The baseline of an update's draft. A line's number is its index in its sheet.
    fn of(sheets: &[Sheet]) -> Self {
        let mut baseline = Self::default();
        for sheet in sheets {
            let mut reason = Reason::default();
            baseline.paths.push(sheet.path.clone());
            (0..).zip(&sheet.lines).for_each(|(index, line)| baseline.add(index, line, &mut reason));
        }
        baseline.rules.finish();
        baseline
    }

    /// Takes a line of the last file.
    fn add(&mut self, number: usize, line: &Line, reason: &mut Reason) {
        let at = (self.paths.len() - 1, number);
        match line {
            Line::Entry { name, expected, known, .. } => {
                self.rules.add(at, name, *expected, known, reason.take())
            }
            Line::Comment(text) => {
                reason.comment(text);
                self.doubts.examine_comment(&self.paths[at.0], number, text);
            }
            Line::Findings(_) => {}
            Line::Blank | Line::Claimed { .. } | Line::Unclaimed { .. } => {
                *reason = Reason::default();
                self.claims.add(at, line);
            }
        }
    }

    /// Whether there are known results to differ from.
    pub fn is_given(&self) -> bool {
        !self.paths.is_empty()
    }
}
