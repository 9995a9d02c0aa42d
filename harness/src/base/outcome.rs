//! What became of one case.

use super::Finding;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, sync::LazyLock};

/// The raw verdict on a case, before any baseline is applied. Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Status {
    /// The device does not claim a feature that the case needs.
    Skip,
    /// The case ran and checked something.
    Pass,
    /// Inconclusive, or surprising but allowed.
    Warn,
    /// The driver did what the specification forbids.
    Fail,
    /// The worker died in this case.
    Crash,
    /// The worker hung in this case.
    Timeout,
    /// Planned but never judged: it did not run, or met an error of the suite.
    Missing,
}

impl Status {
    /// Every status, in the order of summaries.
    pub const ALL: [Status; 7] =
        [Self::Pass, Self::Skip, Self::Warn, Self::Fail, Self::Crash, Self::Timeout, Self::Missing];

    /// Whether this status fails a run that has no baseline.
    pub fn is_failure(self) -> bool {
        self >= Self::Fail
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// One wrong element of an output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub index: i64,
    pub expected: String,
    pub got: String,
}

/// One bar of a histogram of observed outcomes, as a litmus test makes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub count: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forbidden: bool,
}

/// What a maintainer needs to act on a case that did not pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// Every way in which the case failed. The first release recorded none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The first wrong elements.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mismatches: Vec<Mismatch>,
    /// The clause of the specification, such as `OpenCL_C#atomic_fetch_key`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub spec: String,
    /// A shell command that runs the case again.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub replay: String,
    /// The program of this case alone, or of its batch if it fails only there.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub build_options: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub build_log: String,
    /// The end of what the driver printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// For a case that failed in a batch: whether it passed when run again alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_batch: Option<bool>,
    /// A few lines of the trace: the calls that led to the failure and, last, the one that went wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
    /// Every call of the case, a line each. Of a long trace, the end.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub trace: String,
}

pub(crate) const ERROR_OF_THE_SUITE: &str = "error of the suite:";

/// The note of a case that failed in one way, and in another when it was run again.
pub(crate) const FAILED_OTHERWISE: &str = "failed otherwise";

/// The notes, each `yes` or `no`, that say how much the pass of a race is worth.
pub(crate) const OVERLAPPED: &str = "overlapped";
pub(crate) const LIVE_CONTROL: &str = "live control";

/// The result of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    pub seconds: f32,
    /// Why the status is not Pass. The first line stands alone as a summary.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Observations that do not decide the status, such as whether two sides overlapped.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<String, String>,
    /// Histograms by title.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub histograms: BTreeMap<String, Vec<Bar>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

impl Outcome {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self {
            status,
            seconds: 0.0,
            message: message.into(),
            notes: BTreeMap::new(),
            histograms: BTreeMap::new(),
            evidence: None,
        }
    }

    /// The outcome of a test that went wrong itself. It says nothing of the driver.
    pub fn error_of_the_suite(what: &str) -> Self {
        Self::new(Status::Missing, format!("{ERROR_OF_THE_SUITE} {what}"))
    }

    /// The first release gave these the status Fail.
    pub fn is_error_of_the_suite(&self) -> bool {
        self.status.is_failure() && self.findings().is_empty() && self.summary().contains(ERROR_OF_THE_SUITE)
    }

    pub fn findings(&self) -> &[Finding] {
        self.evidence.as_ref().map_or(&[], |evidence| &evidence.findings)
    }

    /// The evidence, made empty if there is none yet.
    pub fn evidence_mut(&mut self) -> &mut Evidence {
        self.evidence.get_or_insert_default()
    }

    /// The first line of the message.
    pub fn summary(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The summary without what varies from case to case: numbers, and the paths of a driver's temporary files.
    pub fn cause(&self) -> String {
        static VARYING: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u:\B)/[^ :]+|-?(?-u:\b\d[\w.]*)").expect("a valid pattern"));
        format!("{:.300}", VARYING.replace_all(self.summary(), "#"))
    }
}

/// The address of a clause named as `OpenCL_API#anchor` or `OpenCL_C#anchor`, or as
/// `cl_VENDOR_NAME#anchor` for an extension that is a document of its own.
pub fn spec_url(clause: &str) -> String {
    let (document, anchor) = clause.split_once('#').unwrap_or((clause, ""));
    // A refused call cites its function, and those of USM have no anchor each.
    if document == "OpenCL_API" && anchor.contains("Mem") && anchor.ends_with("INTEL") {
        return spec_url("cl_intel_unified_shared_memory#_new_api_functions");
    }
    if let Some((vendor, _)) = document.strip_prefix("cl_").and_then(|name| name.split_once('_')) {
        return format!("https://registry.khronos.org/OpenCL/extensions/{vendor}/{document}.html#{anchor}");
    }
    format!("https://registry.khronos.org/OpenCL/specs/unified/html/{document}.html#{anchor}")
}

/// The most bytes of a driver's log or output that a result keeps.
pub const LOG_LIMIT: usize = 16 * 1024;

/// The start of `log`, within [`LOG_LIMIT`].
pub fn bounded(log: &str) -> String {
    match (0..=LOG_LIMIT.min(log.len())).rev().find_map(|end| log.split_at_checked(end)) {
        Some((start, rest)) if log.len() > LOG_LIMIT => format!("{start}\n[{} more bytes]", rest.len()),
        _ => log.into(),
    }
}
