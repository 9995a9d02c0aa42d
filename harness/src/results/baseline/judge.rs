//! The verdict that a baseline gives a result.

use super::{
    Baseline, Judgement, Rule, Verdict,
    known::{self, Keys},
};
use crate::base::{CaseName, Outcome, Status, wrong_objects};

/// How the message of a case on the skip list starts.
const LISTED_SKIP: &str = "on the skip list";

impl Baseline {
    /// The outcome of a case that the skip list keeps from running.
    pub fn skip(&self, name: &str) -> Option<Outcome> {
        let reason = self.skips.reason(name)?;
        let colon = if reason.is_empty() { "" } else { ": " };
        Some(Outcome::new(Status::Skip, format!("{LISTED_SKIP}{colon}{reason}")))
    }

    /// The line that speaks for a case with this status.
    pub(super) fn rule(&self, name: &str, status: Status) -> Option<Rule<'_>> {
        self.rules.exact(name).or_else(|| {
            let rule = self.rules.wildcard(name)?;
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
            (Verdict::UnexpectedPass, Some(known)) if !self.fail_on.is_empty() => changed.clone_from(known),
            _ => {}
        }
        if !judgement.verdict.is_failure() || status == Status::Skip {
            return judgement;
        }
        if let Some(first) = self.flakes.excuse(name, "") {
            let is_known = |key: &String| known.is_some_and(|known| known.contains(key));
            let may_flake = |key: &String| self.flakes.excuse(name, key).is_some();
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

    fn judge_by(&self, rule: Rule, status: Status) -> Judgement {
        let verdict = match (rule.expected.agrees_with(status), status.is_failure()) {
            (true, true) => return Judgement::new(Verdict::KnownFault, rule.reason),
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
        let claims = || self.claims.of(CaseName::parse(name).area);
        let is_lost = |feature: &&str| claims().is_some_and(|claims| claims.has(feature));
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
pub(super) fn says_something(outcome: &Outcome) -> bool {
    match outcome.status {
        Status::Missing => false,
        Status::Skip => {
            !outcome.message.starts_with(LISTED_SKIP) && !outcome.message.ends_with(&wrong_objects::option())
        }
        _ => !outcome.is_error_of_the_suite(),
    }
}

/// The features for want of which a case was not started. One that started and then met a limit has none.
pub(super) fn unclaimed(outcome: &Outcome) -> impl Iterator<Item = &str> {
    let unstarted = outcome.status == Status::Skip && outcome.seconds == 0.0;
    let features = unstarted.then(|| outcome.summary().strip_prefix("needs ")).flatten();
    features.into_iter().flat_map(|features| features.split(", ")).map(str::trim)
}
