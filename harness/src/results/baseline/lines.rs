//! What baselines and lists have in common: lines of text, under comments that give their reason.

use anyhow::{Context, Result, bail, ensure};
use std::{fs::File, io::Read, iter, path::Path, sync::Arc};

/// The most bytes of a baseline or list.
pub const FILE_LIMIT: u64 = 32 << 20;

/// The most empty lines in a row that a reader is given.
const GAP_LIMIT: usize = 10;

/// The contents of a file.
pub(super) struct Text(String);

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            bytes.len() as u64 <= FILE_LIMIT,
            "{} is larger than {} MiB",
            path.display(),
            FILE_LIMIT >> 20
        );
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text =
            Self(text.with_context(|| format!("{} is not UTF-8 text; save it as that", path.display()))?);
        let may_have_marker = MARKERS.iter().any(|marker| text.0.contains(marker));
        if may_have_marker && let Some((number, _)) = text.lines().find(|(_, line)| is_marker(line)) {
            bail!("{}:{number}: this is a conflict marker of Git; resolve the conflict", path.display());
        }
        Ok(text)
    }

    /// The lines, trimmed, after their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut gap = 0;
        (1..).zip(trimmed(&self.0)).filter(move |(_, line)| {
            gap = if line.is_empty() { gap + 1 } else { 0 };
            gap <= GAP_LIMIT
        })
    }
}

const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

fn is_marker(line: &str) -> bool {
    let rest = MARKERS.iter().find_map(|marker| line.strip_prefix(marker));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The lines of a file, trimmed.
pub fn read(path: &Path) -> Result<Vec<String>> {
    Ok(split(&Text::read(path)?.0))
}

pub fn split(text: &str) -> Vec<String> {
    trimmed(text).map(String::from).collect()
}

fn trimmed(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let end = text.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let (line, rest) = text.split_at(end.or((!text.is_empty()).then_some(text.len()))?);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
    })
}

/// A text without the quotes that people put around it, and the commas that a spreadsheet pads it with.
pub(super) fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, ',' | '"' | '\'' | '`' | '\u{2018}'..='\u{201f}')
    })
}

/// The comment block that a reader is under. It lasts until an empty line or the next block.
#[derive(Default)]
pub struct Reason {
    text: String,
    /// The finished text, once a line has used it.
    used: Option<Arc<str>>,
}

impl Reason {
    pub fn comment(&mut self, line: &str) {
        if self.used.is_some() {
            *self = Self::default();
        }
        self.text.extend([" ", line.trim_start_matches('#').trim()]);
    }

    /// The reason of a line that may end in a comment of its own.
    pub(super) fn or_own(&mut self, comment: &str) -> Arc<str> {
        let (shared, mut own) = (self.take(), Self::default());
        own.comment(comment);
        if comment.is_empty() { shared } else { own.take() }
    }

    /// The reason of the line at hand, short enough to repeat for every case.
    pub fn take(&mut self) -> Arc<str> {
        self.used.get_or_insert_with(|| format!("{:.1000}", self.text.trim()).into()).clone()
    }
}
