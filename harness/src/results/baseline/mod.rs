//! What is known of a driver, and how a result is judged against it. `docs/formats.md` has the rules.

mod claims;
mod compress;
mod flakes;
mod known;
pub mod lines;
mod list;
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

use crate::{
    base::{CaseName, Impact, Outcome, Status},
    results::{Conditions, report::text::counted},
};
use anyhow::Result;
use claims::Claims;
use known::{Keys, Known};
use lines::Reason;
use list::List;
use sheet::{Expected, Line, Sheet};
use std::{collections::HashMap, path::PathBuf, sync::Arc};
use wildcards::Wildcards;

/// How the message of a case on the skip list starts.
const LISTED_SKIP: &str = "on the skip list";

/// The most gained features that a notice names.
const FEATURES_NAMED: usize = 5;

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

    /// Where the baseline is behind the device, or would let a change pass.
    pub fn notices(&self, conditions: &Conditions) -> Vec<String> {
        let (mut notices, mut unrecorded) = (Vec::new(), Vec::new());
        for (area, features) in conditions.features.iter().filter(|_| self.is_given()) {
            match self.claims.get(area).map(|claims| claims.gained(features)).as_deref() {
                None => unrecorded.push(&**area),
                Some([]) => {}
                Some(gained) => {
                    let (named, rest) = gained.split_at(gained.len().min(FEATURES_NAMED));
                    let more =
                        if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
                    let named = named.join(", ");
                    notices
                        .push(format!("Gained in {area}: {named}{more}; update the baseline to record that"));
                }
            }
        }
        notices.extend((!unrecorded.is_empty()).then(|| {
            let areas = unrecorded.join(", ");
            format!("The baseline records no features of {areas}; update it, or a lost one goes unnoticed")
        }));
        let broad = self.flakes.items().iter().filter(|flake| flake.known.is_none());
        notices.extend(broad.clone().next().map(|first| {
            let (lines, path) = (counted(broad.count(), "flake pattern"), first.path.display());
            format!(
                "Every finding is excused by {lines}, such as {path}:{}; an update records the known ones",
                first.number
            )
        }));
        notices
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
            let rule = self.wildcards.last_match(name)?;
            (status != Status::Skip || rule.expected.agrees_with(status)).then_some(rule)
        })
    }

    pub fn judge(&self, name: &str, outcome: &Outcome) -> Judgement {
        let status = outcome.status;
        if !says_something(outcome) {
            return Judgement::new(if status.is_failure() { Status::Missing } else { status }, "");
        }
        let rule = self.rule(name, status);
        let mut judgement = match rule {
            Some(rule) => self.judge_by(rule, status),
            None => self.judge_unlisted(name, outcome),
        };
        // The findings that are at issue: those that the case has gained, or has been cured of.
        let (mut changed, known) = (known::keys(outcome), rule.and_then(|rule| rule.known.as_deref()));
        match (judgement.verdict, known) {
            (Verdict::KnownFault, Some(known)) if !changed.is_subset(known) => {
                changed = &changed - known;
                judgement = gained(status, &changed, &judgement.remark);
            }
            (Verdict::UnexpectedPass, Some(known)) => changed.clone_from(known),
            _ => {}
        }
        if !judgement.verdict.is_failure() || status == Status::Skip {
            return judgement;
        }
        if let flakes @ [first, ..] = &self.flakes.matches(name)[..] {
            let is_known = |key: &String| known.is_some_and(|known| known.contains(key));
            let may_flake = |key: &String| {
                flakes.iter().any(|flake| flake.known.as_ref().is_none_or(|it| it.contains(key)))
            };
            changed.retain(|key| status.is_failure() && !is_known(key) && !may_flake(key));
            if changed.is_empty() {
                return Judgement::new(Verdict::KnownFlake, &*first.reason);
            }
            judgement = gained(status, &changed, &first.reason);
        }
        let counts = |key: &String| known::impact_of(key).is_none_or(|impact| self.fail_on.contains(&impact));
        if self.fail_on.is_empty() || changed.is_empty() || changed.iter().any(counts) {
            return judgement;
        }
        let left_out = known::words(&Some(changed.into()));
        Judgement::new(Verdict::Warn, format!("{}, but --fail-on leaves out {left_out}", judgement.verdict))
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
        let claims = self.claims.get(CaseName::parse(name).area);
        let is_lost = |feature: &&str| claims.is_some_and(|claims| claims.has(feature));
        match Vec::from_iter(unclaimed(outcome).filter(is_lost))[..] {
            [] => Judgement::new(outcome.status, ""),
            ref lost => {
                Judgement::new(Verdict::LostFeature, format!("no longer claimed: {}", lost.join(", ")))
            }
        }
    }
}

/// The judgement of a case that is known to fail for `reason`, and now has further findings.
fn gained(status: Status, keys: &Keys, reason: &str) -> Judgement {
    let (keys, colon) = (known::words(&Some(keys.clone().into())), if reason.is_empty() { "" } else { ": " });
    Judgement::new(status, format!("gains {keys}, beyond its known fault{colon}{reason}"))
}

/// Whether an outcome tells anything about the driver.
fn says_something(outcome: &Outcome) -> bool {
    match outcome.status {
        Status::Missing => false,
        Status::Skip => !outcome.message.starts_with(LISTED_SKIP),
        _ => !outcome.is_error_of_the_suite(),
    }
}

/// The features for want of which a case was not started. One that started and then met a limit has none.
fn unclaimed(outcome: &Outcome) -> impl Iterator<Item = &str> {
    let unstarted = outcome.status == Status::Skip && outcome.seconds == 0.0;
    let features = unstarted.then(|| outcome.summary().strip_prefix("needs ")).flatten();
    features.into_iter().flat_map(|features| features.split(", ")).map(str::trim)
}
