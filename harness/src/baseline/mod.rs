//! What is known of a driver, and how a result is judged against it. `docs/formats.md` has the rules.

mod compress;
mod lines;
mod list;
mod observed;
mod sheet;
mod update;
mod verdict;

pub use compress::{Role, compress};
pub use observed::Observed;
pub use update::{Rewritten, update};
pub use verdict::{Judgement, Verdict};

use crate::{
    name::CaseName,
    outcome::{Outcome, Status},
};
use anyhow::{Context, Result, ensure};
use lines::Reason;
use list::List;
use sheet::{Expected, Line, Sheet};
use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};
use wildmatch::WildMatchPattern;

/// How the message of a case on the skip list starts.
const LISTED_SKIP: &str = "on the skip list";

/// The files that say what to expect.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Sources {
    /// Known results of the driver, so that only changes fail the run: a file, or a folder with *.csv,
    /// flakes.txt and skips.txt; repeatable
    #[arg(long, value_name = "PATH")]
    pub baseline: Vec<PathBuf>,
    /// Do not run the cases that a regular expression in this file matches; repeatable
    #[arg(long, value_name = "FILE")]
    pub skips: Vec<PathBuf>,
    /// Let the cases that a regular expression in this file matches pass or fail; repeatable
    #[arg(long, value_name = "FILE")]
    pub flakes: Vec<PathBuf>,
}

impl Sources {
    /// Replaces each folder with its files.
    fn files(&self) -> Result<Self> {
        let mut files = Self { baseline: Vec::new(), ..self.clone() };
        for path in &self.baseline {
            if !path.is_dir() {
                files.baseline.push(path.clone());
                continue;
            }
            let found = files.add_folder(path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                found,
                "{} has no *.csv, flakes.txt or skips.txt; name one driver's folder",
                path.display()
            );
        }
        Ok(files)
    }

    /// Says whether the folder has any file of a baseline.
    fn add_folder(&mut self, folder: &Path) -> Result<bool> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        let mut found = false;
        for path in paths {
            let kind = match &*path.file_name().unwrap_or_default().to_string_lossy().to_lowercase() {
                "flakes.txt" => &mut self.flakes,
                "skips.txt" => &mut self.skips,
                name if name.ends_with(".csv") && !name.starts_with('.') => &mut self.baseline,
                _ => continue,
            };
            kind.push(path);
            found = true;
        }
        Ok(found)
    }
}

/// A name in which `*` stands for any text.
struct Wildcard(Vec<WildMatchPattern<'*', '\0'>>);

impl Wildcard {
    /// A final `.*` may also stand for nothing, so that `*.key=value.*` finds the last parameter too.
    fn new(text: &str) -> Self {
        Self([text].into_iter().chain(text.strip_suffix(".*")).map(WildMatchPattern::new).collect())
    }

    fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }
}

/// What one line says.
struct Rule {
    expected: Expected,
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
    wildcards: Vec<(Wildcard, Rule)>,
    /// Per area whose features are recorded, those that the device is known not to claim.
    unclaimed: HashMap<String, HashSet<String>>,
    skips: List,
    flakes: List,
}

impl Baseline {
    pub fn load(sources: &Sources) -> Result<Self> {
        let files = sources.files()?;
        let sheets = files.baseline.iter().map(|path| Sheet::read(path)).collect::<Result<Vec<_>>>()?;
        Ok(Self { skips: List::read(&files.skips)?, flakes: List::read(&files.flakes)?, ..Self::of(&sheets) })
    }

    fn of(sheets: &[Sheet]) -> Self {
        let mut baseline = Self::default();
        for (file, sheet) in sheets.iter().enumerate() {
            baseline.paths.push(sheet.path.clone());
            let mut reason = Reason::default();
            for (index, line) in sheet.lines.iter().enumerate() {
                match line {
                    Line::Comment(text) => reason.comment(text),
                    Line::Blank | Line::Unclaimed { .. } => reason = Reason::default(),
                    Line::Entry { name, expected, .. } => {
                        let rule = Rule { expected: *expected, reason: reason.take(), at: (file, index) };
                        if name.contains('*') {
                            baseline.wildcards.push((Wildcard::new(name), rule));
                        } else {
                            baseline.exact.insert(name.clone(), rule);
                        }
                    }
                }
                if let Some((area, feature)) = line.unclaimed_in() {
                    baseline.unclaimed.entry(area.into()).or_default().insert(feature.into());
                }
            }
        }
        baseline
    }

    /// Whether there are known results to differ from.
    pub fn is_given(&self) -> bool {
        !self.paths.is_empty()
    }

    /// The outcome of a case that the skip list keeps from running.
    pub fn skip(&self, name: &str) -> Option<Outcome> {
        let reason = self.skips.reason(name)?;
        let colon = if reason.is_empty() { "" } else { ": " };
        Some(Outcome::new(Status::Skip, format!("{LISTED_SKIP}{colon}{reason}")))
    }

    /// The line that speaks for a case with this status.
    fn rule(&self, name: &str, status: Status) -> Option<&Rule> {
        self.exact.get(name).or_else(|| {
            let (_, rule) = self.wildcards.iter().rfind(|(wildcard, _)| wildcard.matches(name))?;
            (status != Status::Skip || rule.expected.agrees_with(status)).then_some(rule)
        })
    }

    pub fn judge(&self, name: &str, outcome: &Outcome) -> Judgement {
        let status = outcome.status;
        if !says_something(outcome) {
            return Judgement::new(status, "");
        }
        let judgement = match self.rule(name, status) {
            Some(rule) => self.judge_by(rule, status),
            None => self.judge_unlisted(name, outcome),
        };
        let may_flake = judgement.verdict.is_failure() && status != Status::Skip;
        match may_flake.then(|| self.flakes.reason(name)).flatten() {
            Some(reason) => Judgement::new(Verdict::KnownFlake, reason),
            None => judgement,
        }
    }

    fn judge_by(&self, rule: &Rule, status: Status) -> Judgement {
        let verdict = match (rule.expected.agrees_with(status), status.is_failure()) {
            (true, true) => return Judgement::new(Verdict::KnownFault, &*rule.reason),
            (true, false) => return Judgement::new(status, ""),
            (false, true) => status.into(),
            (false, false) if status == Status::Skip => Verdict::LostFeature,
            (false, false) if rule.expected.is_failure() => Verdict::UnexpectedPass,
            // A feature that the device has gained.
            (false, false) => return Judgement::new(status, ""),
        };
        let (path, colon) = (self.paths[rule.at.0].display(), if rule.reason.is_empty() { "" } else { ": " });
        Judgement::new(verdict, format!("{path} expects {}{colon}{}", rule.expected, rule.reason))
    }

    fn judge_unlisted(&self, name: &str, outcome: &Outcome) -> Judgement {
        let known = self.unclaimed.get(CaseName::parse(name).area);
        let is_lost = |feature: &&str| known.is_some_and(|known| !known.contains(*feature));
        match Vec::from_iter(unclaimed(outcome).filter(is_lost))[..] {
            [] => Judgement::new(outcome.status, ""),
            ref lost => {
                Judgement::new(Verdict::LostFeature, format!("no longer claimed: {}", lost.join(", ")))
            }
        }
    }
}

/// Whether an outcome tells anything about the driver.
fn says_something(outcome: &Outcome) -> bool {
    match outcome.status {
        Status::Missing => false,
        Status::Skip => !outcome.message.starts_with(LISTED_SKIP),
        _ => true,
    }
}

/// The features for want of which a case was not started. One that started and then met a limit has none.
fn unclaimed(outcome: &Outcome) -> impl Iterator<Item = &str> {
    let unstarted = outcome.status == Status::Skip && outcome.seconds == 0.0;
    let features = unstarted.then(|| outcome.summary().strip_prefix("needs ")).flatten();
    features.into_iter().flat_map(|features| features.split(", ")).map(str::trim)
}
