//! One baseline file, line by line, so that it can be written back with its comments.

use super::{
    known::{self, Known, Scope},
    lines::Text,
};
use crate::base::{Status, name::is_word};
use anyhow::{Context, Result, bail, ensure};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// Starts a line `#claimed-feature: FEATURE (AREA)`. To deqp-runner it is a comment.
pub(super) const CLAIMED: &str = "claimed-feature:";
/// Starts a line `#unclaimed: FEATURE (CASE)`, as the first release wrote them.
pub(super) const UNCLAIMED: &str = "unclaimed:";

/// The most wildcard lines of a file.
const WILDCARD_LIMIT: usize = 10_000;

/// The status column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Is(Status),
    /// deqp-runner's `ExpectedFail`.
    AnyFailure,
}

impl Expected {
    pub fn parse(word: &str) -> Option<Self> {
        static WORDS: LazyLock<Vec<(Expected, String)>> = LazyLock::new(|| {
            let all = Status::ALL.into_iter().map(Expected::Is).chain([Expected::AnyFailure]);
            all.map(|expected| (expected, expected.to_string())).collect()
        });
        WORDS.iter().find(|(_, text)| text.eq_ignore_ascii_case(word)).map(|(expected, _)| *expected)
    }

    /// Whether `status` is no change. Pass and Warn are alike.
    pub fn agrees_with(self, status: Status) -> bool {
        match self {
            Self::AnyFailure => status.is_failure(),
            Self::Is(Status::Pass | Status::Warn) => matches!(status, Status::Pass | Status::Warn),
            Self::Is(expected) => expected == status,
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Is(status) if !status.is_failure())
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(status) => status.fmt(f),
            Self::AnyFailure => f.pad("ExpectedFail"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Blank,
    Comment(String),
    /// A line of known findings that ends in a comment. Any other is only part of its entries.
    Findings(String),
    /// A feature that the device claims, and an area that needs it.
    Claimed {
        feature: String,
        area: String,
    },
    /// A feature that the device does not claim, and a case that is Skip for it.
    Unclaimed {
        feature: String,
        witness: String,
    },
    /// `rest` is the columns after the status, which mean nothing here.
    Entry {
        name: String,
        expected: Expected,
        rest: String,
        known: Known,
    },
}

impl Line {
    /// The line as a list of changes shows it.
    pub fn describe(&self) -> String {
        match self {
            Self::Entry { known: known @ Some(_), .. } => format!("{self} ({})", known::words(known)),
            Self::Findings(text) => known::remark(text).unwrap_or_default().into(),
            _ => self.to_string(),
        }
    }

    fn parse(line: &str) -> Result<Self> {
        // A spreadsheet pads rows with commas and puts quotes around cells.
        let padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let bare = line.trim_matches(padding);
        if bare.is_empty() {
            return Ok(Self::Blank);
        }
        if let Some(comment) = bare.strip_prefix('#').map(str::trim_start) {
            return Ok(if let Some((feature, area)) = directive(comment, CLAIMED, "AREA")? {
                Self::Claimed { feature, area: area.to_lowercase() }
            } else if let Some((feature, witness)) = directive(comment, UNCLAIMED, "CASE")? {
                Self::Unclaimed { feature, witness }
            } else {
                Self::Comment(if line.starts_with('#') { line } else { bare }.into())
            });
        }
        // A comment at the end keeps its last quote.
        let bare = if bare.contains('#') && !line.starts_with(padding) { line } else { bare };
        // In some languages a spreadsheet parts the columns with semicolons.
        let columns = |separator| {
            let (name, rest) = bare.split_once(separator)?;
            let (word, rest) = rest.split_at(rest.find([separator, '#']).unwrap_or(rest.len()));
            Some((name.trim_matches(padding), word.trim_matches(padding), rest))
        };
        let mut readings = [',', ';', '\t'].into_iter().filter_map(columns);
        let Some((name, expected, rest)) =
            readings.find_map(|(name, word, rest)| Some((name, Expected::parse(word)?, rest)))
        else {
            let (_, word, _) = columns(',').or(columns(';')).context("write `NAME,Status`, with a comma")?;
            bail!("{:?} is no status; write Pass, Skip, Warn, Fail, Crash or Timeout", format!("{word:.40}"));
        };
        ensure!(name.len() <= 1000, "a name has at most 1000 characters");
        // Lines for other suites are let through, but not a name that only looks like one of ours.
        let area = name.split_once('.').map_or("", |(area, _)| area);
        ensure!(
            name.bytes().all(|byte| (b' '..=b'~').contains(&byte))
                && (!is_word(area) || area == area.to_lowercase()),
            "{name:?} can match no case; write names as --list-cases prints them"
        );
        Ok(Self::Entry { name: name.into(), expected, rest: rest.into(), known: None })
    }
}

/// The two parts of `KEY FEATURE (PLACE)`, if the comment starts with `key`.
fn directive(comment: &str, key: &str, place: &str) -> Result<Option<(String, String)>> {
    let Some((_, rest)) =
        comment.split_at_checked(key.len()).filter(|(start, _)| start.eq_ignore_ascii_case(key))
    else {
        return Ok(None);
    };
    let parts = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let (feature, inner) = parts.with_context(|| format!("write `#{key} FEATURE ({place})`"))?;
    Ok(Some((feature.trim().into(), inner.trim().into())))
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Comment(text) | Self::Findings(text) => f.write_str(text),
            Self::Claimed { feature, area } => write!(f, "#{CLAIMED} {feature} ({area})"),
            Self::Unclaimed { feature, witness } => write!(f, "#{UNCLAIMED} {feature} ({witness})"),
            Self::Entry { name, expected, rest, .. } => {
                write!(
                    f,
                    "{name},{expected}{}{rest}",
                    if rest.is_empty() || rest.starts_with(',') { "" } else { "," }
                )
            }
        }
    }
}

/// Hands each line of a file to `take`, after its number.
pub fn scan(path: &Path, mut take: impl FnMut(usize, Line) -> Result<()>) -> Result<()> {
    let (mut wildcards, mut scope) = (0, Scope::default());
    let mut parse = |number, text| {
        let mut line = Line::parse(text)?;
        match &mut line {
            Line::Entry { name, known, .. } => {
                *known = scope.take();
                wildcards += usize::from(name.contains('*'));
                ensure!(
                    wildcards <= WILDCARD_LIMIT,
                    "more than {WILDCARD_LIMIT} wildcard lines; use exact names"
                );
            }
            Line::Comment(text) => {
                if scope.pass(text)? {
                    return known::remark(text)
                        .map_or(Ok(()), |_| take(number, Line::Findings(text.clone())));
                }
            }
            other => _ = scope.pass(if *other == Line::Blank { "" } else { "#" })?,
        }
        take(number, line)
    };
    let text = Text::read(path)?;
    text.lines().try_for_each(|(number, text)| {
        parse(number, text).with_context(|| format!("{}:{number}", path.display()))
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub path: PathBuf,
    pub lines: Vec<Line>,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        let mut lines = Vec::new();
        scan(path, |_, line| {
            lines.push(line);
            Ok(())
        })?;
        Ok(Self { path: path.into(), lines })
    }

    pub fn text(&self) -> String {
        known::text(self.lines.iter().map(|line| match line {
            Line::Entry { known, .. } => (line.to_string(), Some(known)),
            _ => (line.to_string(), None),
        }))
    }
}
