//! The findings that the lines of a baseline or a flake list know, as `#known-findings:` lines give them.

use crate::base::{Impact, Outcome, name::is_word};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::{collections::BTreeSet, sync::Arc};

/// To deqp-runner, and to the first release, the line is a comment.
const KEY: &str = "known-findings:";
const ANY: &str = "any";

/// Findings as `IMPACT/NAME`.
pub(super) type Keys = BTreeSet<String>;

/// `None` stands for every finding, as on all lines of the first release.
pub(super) type Known = Option<Arc<Keys>>;

pub(super) fn keys(outcome: &Outcome) -> Keys {
    outcome.findings().iter().map(|finding| finding.key()).collect()
}

pub(super) fn impact_of(key: &str) -> Option<Impact> {
    Impact::from_str(key.split_once('/')?.0, true).ok()
}

pub(super) fn words(known: &Known) -> String {
    known.as_ref().map_or(ANY.into(), |keys| Vec::from_iter(keys.iter().map(String::as_str)).join(" "))
}

fn parse(words: &str) -> Result<Known> {
    let words = words.split('#').next().unwrap_or_default().trim();
    if words.eq_ignore_ascii_case(ANY) {
        return Ok(None);
    }
    let key = |word: &str| {
        let parts = impact_of(word).zip(word.split_once('/')).filter(|(_, (_, name))| is_word(name));
        let (impact, (_, name)) = parts.with_context(|| {
            format!(
                "{:?} is no finding; write program/NAME, query/NAME or misuse/NAME",
                format!("{word:.100}")
            )
        })?;
        Ok(format!("{impact}/{name}"))
    };
    let keys =
        words.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(key).collect::<Result<Keys>>()?;
    ensure!(!keys.is_empty(), "name the findings, or write `#{KEY} {ANY}`");
    Ok(Some(keys.into()))
}

/// The findings that a reader is under. Like a reason, they last until an empty line or the next block of comments.
#[derive(Default)]
pub(super) struct Scope {
    known: Known,
    is_used: bool,
}

impl Scope {
    /// Takes a line that is empty or a comment, and says whether it gave findings.
    pub fn pass(&mut self, line: &str) -> Result<bool> {
        let comment = line.trim_start_matches('#').trim_start();
        let given = comment.split_at_checked(KEY.len()).filter(|(start, _)| start.eq_ignore_ascii_case(KEY));
        if given.is_some() || self.is_used || line.is_empty() {
            *self =
                Self { known: given.map(|(_, words)| parse(words)).transpose()?.flatten(), is_used: false };
        }
        Ok(given.is_some())
    }

    /// The findings of the line at hand.
    pub fn take(&mut self) -> Known {
        self.is_used = true;
        self.known.clone()
    }
}

/// The text of a file, from its lines and the findings of those that are neither empty nor comments.
pub(super) fn text<'a>(lines: impl IntoIterator<Item = (String, Option<&'a Known>)>) -> String {
    let (mut text, mut current) = (String::new(), &None);
    for (line, known) in lines {
        if let Some(known) = known.filter(|known| *known != current) {
            text += &format!("#{KEY} {}\n", words(known));
        }
        current = known.unwrap_or(&None);
        text.extend([&line, "\n"]);
    }
    text
}
