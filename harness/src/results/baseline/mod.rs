//! What is known of a driver, and how a result is judged against it. `docs/formats.md` has the rules.

mod claims;
mod compress;
mod flakes;
mod judge;
mod known;
pub mod lines;
mod list;
mod notices;
mod observed;
mod pins;
mod sheet;
mod sources;
mod update;
mod verdict;
mod wanted;
mod wildcards;

pub use compress::{Role, compress};
pub use observed::Observed;
pub use pins::driver_of;
pub use sources::Sources;
pub use update::{Rewritten, update};
pub use verdict::{Judgement, Verdict};

use crate::base::Impact;
use anyhow::Result;
use claims::Claims;
use known::Known;
use lines::Reason;
use list::List;
use sheet::{Expected, Line, Sheet};
use std::{collections::HashMap, path::PathBuf, sync::Arc};
use wildcards::Wildcards;

/// What one line says.
struct Rule {
    expected: Expected,
    known: Known,
    reason: Arc<str>,
    /// The index of its file, and of the line in that.
    at: (usize, usize),
}

/// Everything that [`Sources`] name. The default expects nothing.
#[derive(Default)]
pub struct Baseline {
    /// The files that the rules come from.
    paths: Vec<PathBuf>,
    exact: HashMap<String, Rule>,
    wildcards: Wildcards<Rule>,
    /// By area, where its features are recorded.
    claims: HashMap<String, Claims>,
    skips: List,
    flakes: List,
    /// Empty for all impacts.
    fail_on: Vec<Impact>,
}

impl Baseline {
    pub fn load(sources: &Sources) -> Result<Self> {
        let files = sources.files()?;
        let sheets = files.baseline.iter().map(|path| Sheet::read(path)).collect::<Result<Vec<_>>>()?;
        let (skips, flakes) = (List::read(&files.skips)?, List::read(&files.flakes)?);
        Ok(Self { skips, flakes, fail_on: files.fail_on, ..Self::of(&sheets) })
    }

    fn of(sheets: &[Sheet]) -> Self {
        let mut baseline = Self::default();
        for (file, sheet) in sheets.iter().enumerate() {
            baseline.paths.push(sheet.path.clone());
            let mut reason = Reason::default();
            for (index, line) in sheet.lines.iter().enumerate() {
                match line {
                    Line::Comment(text) => reason.comment(text),
                    Line::Blank | Line::Claimed { .. } | Line::Unclaimed { .. } => reason = Reason::default(),
                    Line::Entry { name, expected, known, .. } => {
                        let rule = Rule {
                            expected: *expected,
                            known: known.clone(),
                            reason: reason.take(),
                            at: (file, index),
                        };
                        if name.contains('*') {
                            baseline.wildcards.push(name, rule);
                        } else {
                            baseline.exact.insert(name.clone(), rule);
                        }
                    }
                }
                if let Some(area) = Claims::area_of(line) {
                    baseline.claims.entry(area.into()).or_default().add(line);
                }
            }
        }
        baseline
    }

    /// Whether there are known results to differ from.
    pub fn is_given(&self) -> bool {
        !self.paths.is_empty()
    }
}
