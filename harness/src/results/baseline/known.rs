//! The findings that the lines of a baseline or a flake list know, as `#known-findings:` lines give them.

use crate::base::{Impact, Outcome, name::is_word};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

/// To deqp-runner, and to the first release, the line is a comment.
pub(super) const KEY: &str = "known-findings:";
const ANY: &str = "any";
/// The most findings of one line.
const LINE_LIMIT: usize = 1000;
/// The most findings of all lines that differ.
const POOL_LIMIT: usize = 100_000;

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
    let words = words.split('#').next().unwrap_or_default().trim_matches([' ', '\t', ',', ';']);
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
    let words = || words.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    ensure!(words().count() <= LINE_LIMIT, "more than {LINE_LIMIT} findings");
    let keys = words().map(key).collect::<Result<Keys>>()?;
    ensure!(!keys.is_empty(), "name the findings, or write `#{KEY} {ANY}`");
    Ok(Some(keys.into()))
}

/// Keeps equal findings once, under a number.
#[derive(Default)]
pub(super) struct Pool {
    all: Vec<Known>,
    numbers: HashMap<Known, u32>,
    size: usize,
    /// Most lines have the findings of the one before.
    last: Option<(Known, u32)>,
}

impl Pool {
    pub fn add(&mut self, known: &Known) -> u32 {
        if let Some((last, number)) = &self.last
            && last == known
        {
            return *number;
        }
        let number = *self.numbers.entry(known.clone()).or_insert_with(|| {
            self.size += known.as_ref().map_or(0, |keys| keys.len());
            self.all.push(known.clone());
            self.all.len() as u32 - 1
        });
        self.last = Some((known.clone(), number));
        number
    }

    pub fn get(&self, number: u32) -> &Known {
        &self.all[number as usize]
    }

    pub fn ensure_small(&self) -> Result<()> {
        ensure!(self.size <= POOL_LIMIT, "the `#{KEY}` lines name more than {POOL_LIMIT} findings");
        Ok(())
    }
}

/// What follows the key, if the line is one of findings.
fn given(line: &str) -> Option<&str> {
    let (start, words) =
        line.strip_prefix('#')?.trim_start_matches('#').trim_start().split_at_checked(KEY.len())?;
    start.eq_ignore_ascii_case(KEY).then_some(words)
}

/// The comment at the end of a line of findings, from its `#` on.
pub(super) fn remark(line: &str) -> Option<&str> {
    given(line).and_then(|words| Some(&words[words.find('#')?..]))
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
        let given = given(line);
        if given.is_some() || self.is_used || line.is_empty() {
            *self = Self { known: given.map(parse).transpose()?.flatten(), is_used: false };
        }
        Ok(given.is_some())
    }

    /// The findings of the line at hand.
    pub fn take(&mut self) -> Known {
        self.is_used = true;
        self.known.clone()
    }
}

/// The text of a file, from its lines and the findings of those that are neither empty nor comments. Of a line of
/// findings among them only the [`remark`] counts.
pub(super) fn text<'a>(lines: impl IntoIterator<Item = (String, Option<&'a Known>)>) -> String {
    let (mut text, mut current, mut lines) = (String::new(), &None, lines.into_iter().peekable());
    while let Some((line, known)) = lines.next() {
        if let Some(remark) = remark(&line) {
            let next = lines.peek().and_then(|(_, known)| *known);
            let findings = next.map(|known| format!("#{KEY} {} ", words(known)));
            text += &format!("{}{remark}\n", findings.unwrap_or_default());
            current = next.unwrap_or(&None);
            continue;
        }
        if let Some(known) = known.filter(|known| *known != current) {
            text += &format!("#{KEY} {}\n", words(known));
        }
        current = known.unwrap_or(&None);
        text.extend([&line, "\n"]);
    }
    text
}
