//! The helpers of `support.h` that a program uses.
//!
//! Blank lines divide the file into parts, each of which uses only those above it.

use std::collections::BTreeSet;

const SUPPORT: &str = include_str!("support.h");

/// The words of C text, apart from those in comments and strings.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let through = |end: &str| text[1..].find(end).map_or(text.len(), |at| 1 + at + end.len());
        let word = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        let len = match first {
            '/' if text.starts_with("/*") => through("*/"),
            '"' => through("\""),
            _ => word.max(first.len_utf8()),
        };
        words.extend((word > 0).then(|| &text[..word]));
        text = &text[len..];
    }
    words
}

/// The names that a part defines: one per line that begins a definition.
fn names(part: &str) -> impl Iterator<Item = &str> {
    part.lines().filter_map(|line| match line.split_once(' ')? {
        ("#define", rest) => words(rest).first().copied(),
        ("static" | "struct" | "}", rest) => {
            words(rest.split(['(', '{', ';']).next()?).pop().filter(|&name| name != "struct")
        }
        _ => None,
    })
}

/// The first part, which includes the headers, and those that `users` need.
pub fn used_by(users: &[&str]) -> String {
    let mut used = BTreeSet::from_iter(users.iter().flat_map(|text| words(text)));
    let mut parts = Vec::new();
    for part in SUPPORT.trim_end().rsplit("\n\n") {
        if SUPPORT.starts_with(part) || names(part).any(|name| used.contains(name)) {
            used.extend(words(part));
            parts.insert(0, part);
        }
    }
    parts.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_gets_its_helpers_and_theirs_but_none_that_a_text_or_a_comment_names() {
        let helpers = used_by(&["read_file(\"await_callback\"); /* relocate */"]);
        for (part, is_used) in [
            ("#include <CL/cl.h>", true),
            ("*read_file(", true),
            ("*store(", true),
            ("await_callback", false),
            ("relocate", false),
        ] {
            assert_eq!(helpers.contains(part), is_used, "{part} in {helpers}");
        }
    }

    #[test]
    fn every_part_has_a_name_to_be_used_by() {
        assert_eq!(used_by(&[SUPPORT]), SUPPORT);
    }
}
