//! A failed check, as baselines and `--fail-on` know it.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Whom a finding hurts. Ordered from most to least.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    /// A correct program got a wrong result, a crash, a hang or a refusal
    #[default]
    Program,
    /// A query got a wrong answer
    Query,
    /// An invalid call was not refused as the specification lists
    Misuse,
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One way in which a case failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// A word that is the same in every run, and holds no values.
    pub name: String,
    pub impact: Impact,
    /// Such as `OpenCL_API#clEnqueueCopyImage`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub clause: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
}

impl Finding {
    /// The name of the finding of a case whose worker died.
    pub const CRASH: &str = "crash";
    /// The name of the finding of a case that passed its deadline.
    pub const HANG: &str = "hang";

    /// The name is made of the words of `subject` before its first colon, without those that are numbers.
    pub fn new(impact: Impact, subject: &str, message: impl Into<String>) -> Self {
        Self { name: name(subject), impact, clause: String::new(), message: message.into() }
    }

    /// `IMPACT/NAME`, as a baseline writes it. It is one word, whatever a results file held.
    pub fn key(&self) -> String {
        format!("{}/{}", self.impact, name(&self.name))
    }
}

fn name(subject: &str) -> String {
    let words = subject.split([':', '\n']).next().unwrap_or_default();
    let words = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = Vec::from_iter(words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))).join("_");
    if name.is_empty() { "result".into() } else { format!("{name:.80}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_holds_no_values() {
        let key = |subject| Finding::new(Impact::Query, subject, "").key();
        assert_eq!(
            key("row 7 of the copy at 0x7f, -1.5e3: expected yes, got no"),
            "query/row_of_the_copy_at"
        );
        assert_eq!([key("CL_MEM_SIZE"), key("12: wrong")], ["query/CL_MEM_SIZE", "query/result"]);
    }
}
