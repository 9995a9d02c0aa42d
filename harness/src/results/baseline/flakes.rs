//! Records in a flake list the findings that its cases have shown, so that it excuses no others.

use super::{
    Observed, Rewritten, expression,
    known::{self, Known, Scope},
    lines::Text,
    list::List,
};
use anyhow::Result;
use std::{collections::BTreeMap, sync::Arc};

/// The lists that must change. A flake comes and goes, so a finding is never taken out.
pub(super) fn update(flakes: &List, observed: &Observed) -> Result<Vec<Rewritten>> {
    let mut files = BTreeMap::<_, BTreeMap<usize, Known>>::new();
    for (name, outcome) in observed.cases().filter(|(_, outcome)| !outcome.findings().is_empty()) {
        for item in flakes.matches(name) {
            let keys = known::keys(outcome);
            if item.known.as_ref().is_none_or(|known| !keys.is_subset(known)) {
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
