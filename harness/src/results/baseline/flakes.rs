//! Records in a flake list the findings that its cases have shown, so that it excuses no others.

use super::{
    Baseline, Observed, Rewritten, Verdict, expression,
    known::{self, Known, Scope},
    lines::Text,
    list::List,
};
use crate::base::Outcome;
use anyhow::Result;
use std::{collections::BTreeMap, sync::Arc};

/// The lists that must change, if `rules` has the lines of the updated baseline. A flake comes and goes, so a
/// finding is never taken out.
pub(super) fn update(flakes: &List, rules: &Baseline, observed: &Observed) -> Result<Vec<Rewritten>> {
    let mut files = BTreeMap::<_, BTreeMap<usize, Known>>::new();
    for (name, outcome) in observed.cases().filter(|(_, outcome)| !outcome.findings().is_empty()) {
        for (index, item) in flakes.matches(name).into_iter().enumerate() {
            let mut keys = known::keys(outcome);
            // A pattern that names its findings is widened only where nothing else would excuse one.
            if item.known.is_some() {
                keys.retain(|key| {
                    index == 0 && flakes.excuse(name, key).is_none() && !has_line(rules, name, outcome, key)
                });
            }
            if !keys.is_empty() {
                let known =
                    files.entry(&*item.path).or_default().entry(item.number).or_insert(item.known.clone());
                Arc::make_mut(known.get_or_insert_default()).extend(keys);
            }
        }
    }
    let mut rewritten = Vec::new();
    for (path, mut changes) in files {
        let (mut scope, mut kept, mut added) = (Scope::default(), Vec::new(), Vec::new());
        for (number, line) in Text::read(path)?.lines() {
            let (text, comment) = expression::split(line);
            if !text.is_empty() {
                let (before, change) = (scope.take(), changes.remove(&number));
                added.extend(change.iter().map(|known| format!("{line} ({})", known::words(known))));
                kept.push((line.to_owned(), Some(change.unwrap_or(before))));
            } else if !scope.pass(comment)? || known::remark(comment).is_some() {
                kept.push((comment.to_owned(), None));
            }
        }
        let text = known::text(kept.iter().map(|(line, known)| (line.clone(), known.as_ref())));
        rewritten.push(Rewritten { path: path.into(), text, added, removed: Vec::new() });
    }
    Ok(rewritten)
}

/// Whether the case's own line in the baseline knows the finding `key`.
fn has_line(rules: &Baseline, name: &str, outcome: &Outcome, key: &str) -> bool {
    let known = rules.rule(name, outcome.status).and_then(|rule| rule.known.as_deref());
    known.is_some_and(|known| known.contains(key))
        || rules.judge(name, outcome).verdict == Verdict::KnownFault
}
