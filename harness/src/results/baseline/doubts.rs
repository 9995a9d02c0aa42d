//! Lines that are valid and yet do nothing. They are no errors, since a baseline may be older than the tests.

use super::{known, sheet};
use crate::results::report::text::counted;
use std::path::Path;

/// The most lines that are named.
const KEPT: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Doubts {
    named: Vec<String>,
    count: usize,
}

impl Doubts {
    pub fn add(&mut self, path: &Path, number: usize, what: &str, line: &str) {
        self.count += 1;
        if self.named.len() < KEPT {
            self.named.push(format!("{}:{number} {what}: {line:.200}", path.display()));
        }
    }

    pub fn unmatched(&mut self, path: &Path, number: usize, line: &str) {
        self.add(path, number, "matches no case", line);
    }

    /// Adds a comment that is nearly a directive.
    pub fn examine_comment(&mut self, path: &Path, number: usize, line: &str) {
        let comment = line.trim_start_matches('#');
        if comment.len() < sheet::UNCLAIMED.len() {
            return;
        }
        // Without a colon, only a word right after the `#` looks like a key.
        let heads = [comment.split_once(':').map(|(head, _)| head.trim()), comment.split(' ').next()];
        let keys = [sheet::CLAIMED, sheet::UNCLAIMED, known::KEY].into_iter();
        let mut keys =
            keys.filter(|key| heads.iter().flatten().any(|head| is_near(head, key.trim_end_matches(':'))));
        if let Some(key) = keys.next() {
            self.add(path, number, &format!("is read as a comment, not as a baseline's `#{key}`"), line);
        }
    }

    /// A line for each of the first `most`, and one for the rest.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let named = &self.named[..most.min(self.named.len())];
        let rest = self.count - named.len();
        let rest = (rest > 0).then(|| {
            let lines = counted(rest, "further line");
            format!(
                "{lines} of the baseline had no effect; `clverdict baseline --dry-run` names up to {KEPT}"
            )
        });
        named.iter().cloned().chain(rest).collect()
    }
}

/// Whether `text` is `word`, or that with a slip or two of the hand.
pub(super) fn is_near(text: &str, word: &str) -> bool {
    let slips = if word.len() > 7 { 2 } else { 1 };
    let strangers =
        || text.bytes().filter(|byte| !word.as_bytes().contains(&byte.to_ascii_lowercase())).count();
    text.len().abs_diff(word.len()) <= slips
        && strangers() <= slips
        && strsim::osa_distance(&text.to_ascii_lowercase(), word) <= slips
}
