//! What baselines and lists have in common: lines of text, under comments that give their reason.

use anyhow::{Context, Result, ensure};
use std::{fs::File, io::Read, path::Path, sync::Arc};

/// The most bytes of a baseline or list.
pub const FILE_LIMIT: u64 = 32 << 20;

/// The lines of a file, trimmed.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= FILE_LIMIT, "{} is larger than {} MiB", path.display(), FILE_LIMIT >> 20);
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    Ok(split(&text.with_context(|| format!("{} is not UTF-8 text; save it as that", path.display()))?))
}

pub fn split(text: &str) -> Vec<String> {
    let stray = |c: char| c.is_whitespace() || c == '\u{feff}';
    text.replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .map(|line| line.trim_matches(stray).into())
        .collect()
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

    /// The reason of the line at hand, short enough to repeat for every case.
    pub fn take(&mut self) -> Arc<str> {
        self.used.get_or_insert_with(|| format!("{:.1000}", self.text.trim()).into()).clone()
    }
}
