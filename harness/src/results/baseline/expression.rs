//! One line of a skip or flake list, as people write it.

use super::{lines, matching::syntax_of, sheet::Expected};
use anyhow::{Context, Result, bail, ensure};
use regex_syntax::hir::Hir;

/// A line with none of these is matched literally.
const SPECIAL: [char; 13] = ['*', '+', '?', '(', ')', '[', ']', '{', '}', '|', '^', '$', '\\'];

/// The line's expression or file name, and its comment from the `#` on. Either may be empty.
pub(super) fn split(line: &str) -> (&str, &str) {
    let line = if line.starts_with('#') { line } else { lines::unquoted(line) };
    let is_comment = |&at: &usize| !line[..at].ends_with(['\\', '[', '^']);
    let start = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    let (text, comment) = line.split_at(start.unwrap_or(line.len()));
    (lines::unquoted(text), comment)
}

pub(super) fn parse(text: &str) -> Result<Hir> {
    ensure!(!text.ends_with(".txt.zst"), "compressed lists are not read; unpack it");
    if text.rsplit_once(',').is_some_and(|(_, word)| Expected::parse(lines::unquoted(word)).is_some()) {
        bail!("this is a line of a baseline; a list has no status column");
    }
    if !text.contains(SPECIAL) {
        return Ok(Hir::literal(text.as_bytes()));
    }
    let syntax =
        syntax_of(&with_globs(text)).context("this is no regular expression (any text is `.*`, not `*`)")?;
    let means_all = text.contains(".*") && text.chars().all(|c| "^$().*".contains(c));
    if syntax.properties().minimum_len() == Some(0) && !means_all {
        ensure!(
            !regex::Regex::new(text).is_ok_and(|regex| regex.is_match("\0")),
            "this matches every case, as an empty side of `|` does; if that is meant, write `.*`"
        );
    }
    Ok(syntax)
}

/// Lets a `*` inside the line that follows a letter, `_` or `=` stand for any text too, as it does in a baseline.
/// Nobody means to repeat those. In a line with a class or an escape such as `\w`, it keeps to its one meaning.
fn with_globs(text: &str) -> String {
    if text.replace(r"\.", "").contains(['\\', '[']) {
        return text.into();
    }
    let widened = |part: &str| match part.as_bytes() {
        [.., last, b'*'] if last.is_ascii_alphabetic() || b"_=".contains(last) => {
            format!("{}(?:{}.*)?", &part[..part.len() - 2], char::from(*last))
        }
        _ => part.into(),
    };
    text.split_inclusive('*').map(widened).collect()
}
