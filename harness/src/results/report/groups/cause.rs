//! Which results have one cause.
//!
//! A finding's name alone says too little: many tests call their output `results`, and every crash is `crash`. So a
//! finding joins cases of any tests only if it points to one place in the driver, as an assertion, a compiler's error,
//! a refused or fatal call, a query, a mistake with its error codes or a long name does. Any other joins the tests
//! of one family, which have one clause and the same axes.

use crate::{
    base::{CaseName, Finding, Impact, Outcome, Status},
    results::{
        Record,
        baseline::{Judgement, Verdict},
        report::abridge,
    },
};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cause {
    /// Fail stands for Crash and Timeout too.
    pub verdict: Verdict,
    pub impact: Option<Impact>,
    pub what: String,
    /// Empty if the cause may span any tests.
    pub within: String,
}

impl Cause {
    /// Whether it is of a correct program, as far as that is known, and not yet in the baseline.
    pub fn is_of_program(&self) -> bool {
        self.verdict == Verdict::Fail && self.impact.is_none_or(|impact| impact == Impact::Program)
    }
}

/// Unrelated checks may share a name of fewer words, such as `the_mapped_bytes`.
const TELLING_WORDS: usize = 4;

/// What a case of this verdict has in common with its like, findings apart.
pub fn cause(record: &Record, judgement: &Judgement) -> String {
    if is_told_by_baseline(judgement) {
        abridge::cut(&judgement.remark, abridge::LINE)
    } else {
        record.outcome.cause()
    }
}

pub(super) fn is_told_by_baseline(Judgement { verdict, remark }: &Judgement) -> bool {
    matches!(verdict, Verdict::UnexpectedPass | Verdict::LostFeature)
        || verdict.is_known() && !remark.is_empty()
}

/// The causes of a result, each with the position of its finding if it has one.
pub(super) fn causes(record: &Record, judgement: &Judgement) -> Vec<(Cause, Option<usize>)> {
    let outcome = &record.outcome;
    let verdict = if judgement.verdict.is_new_failure() { Verdict::Fail } else { judgement.verdict };
    if is_told_by_baseline(judgement) || !outcome.status.is_failure() || verdict == Verdict::Missing {
        let what = cause(record, judgement);
        return vec![(Cause { verdict, impact: None, what, within: String::new() }, None)];
    }
    let of = |finding: Option<&Finding>| {
        let (what, is_telling) = describe(outcome, finding);
        let within = if is_telling { String::new() } else { family(record, finding) };
        Cause { verdict, impact: finding.map(|finding| finding.impact), what, within }
    };
    let mut findings = Vec::from_iter(outcome.findings().iter().enumerate().take(abridge::ITEMS));
    // Of a known fault only what it has gained is news.
    let gained = judgement.remark.strip_prefix("gains ").and_then(|keys| keys.split(',').next());
    findings.retain(|(_, finding)| gained.is_none_or(|keys| keys.split(' ').any(|key| key == finding.key())));
    // Once a program has gone wrong, its further wrong results mostly follow from that.
    let mut is_first = true;
    findings.retain(|(_, finding)| finding.impact != Impact::Program || std::mem::take(&mut is_first));
    if findings.is_empty() {
        return vec![(of(None), None)];
    }
    findings.into_iter().map(|(at, finding)| (of(Some(finding)), Some(at))).collect()
}

/// What went wrong, without values, and whether that alone tells the cause. The first release wrote no findings.
fn describe(outcome: &Outcome, finding: Option<&Finding>) -> (String, bool) {
    static REFUSAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(cl[A-Z]\w+)\b.* returned (\w+)"));
    let name = finding.map_or_else(|| outcome.cause(), |finding| finding.name.clone());
    let is_named = |wanted: &[&str]| finding.is_none() || wanted.contains(&&*name);
    if outcome.status > Status::Fail && is_named(&[Finding::CRASH, Finding::HANG]) {
        let is_building = outcome.message.starts_with("while building");
        let is_of_program = finding.is_some_and(|finding| finding.impact == Impact::Program);
        return match last_words(outcome).or(fatal_call(outcome).filter(|_| is_of_program)) {
            Some(words) => (without_values(words), true),
            None => (format!("{} {is_building}", outcome.status), false),
        };
    }
    if let Some(error) = compiler_error(outcome).filter(|_| is_named(&["build"])) {
        // A missing built-in is named once per function and type, which is one fault of a family.
        static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b_Z\w+|(call to|function) '[^']*'"));
        return (without_values(&FUNCTION.replace_all(error, "#")), !FUNCTION.is_match(error));
    }
    let is_refusal = finding.is_none_or(|_| name.starts_with("cl") && name.ends_with("_failed"));
    let message = finding.map_or(outcome.summary(), |finding| &finding.message);
    let impact = finding.map(|finding| finding.impact);
    if let Some(refusal) = REFUSAL.captures(message).filter(|_| is_refusal) {
        return (format!("{} {}", &refusal[1], &refusal[2]), impact != Some(Impact::Misuse));
    }
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"CL_\w+ \(-\d+\)"));
    let codes = Vec::from_iter(CODE.find_iter(message).take(8).map(|code| code.as_str()));
    if impact == Some(Impact::Misuse) && !codes.is_empty() {
        return (format!("{name} {}", codes.join(" ")), true);
    }
    let is_query = impact == Some(Impact::Query) && name.starts_with("CL_");
    let is_telling = is_query || finding.is_some() && name.split('_').count() >= TELLING_WORDS;
    (name, is_telling)
}

/// A cause without the longest value of a parameter that it names: `status_of_the_copy` in a case with
/// `command=copy` has the stem of `status_of_the_fill` in one with `command=fill`. A mistake is more than that.
pub(super) fn stem(cause: &Cause, case: &str) -> Option<String> {
    let padded = format!("_{}_", cause.what.replace(' ', "_"));
    let values = CaseName::parse(case).params().map(|(_, value)| format!("_{value}_"));
    let value = values.filter(|value| padded.contains(value) && *value != padded).max_by_key(String::len)?;
    cause.is_of_program().then(|| padded.replacen(&value, "_#_", 1))
}

fn family(record: &Record, finding: Option<&Finding>) -> String {
    let name = CaseName::parse(&record.name);
    let of_test = record.outcome.evidence.as_ref().map(|evidence| &evidence.spec);
    let mut clauses = finding.map(|finding| &finding.clause).into_iter().chain(of_test);
    let clause = clauses.find(|clause| !clause.is_empty()).map_or(name.test, String::as_str);
    format!("{} {clause:.200} {}", name.area, Vec::from_iter(name.params().map(|(key, _)| key)).join("."))
}

/// The assertion or the panic with which a driver ended.
pub(super) fn last_words(outcome: &Outcome) -> Option<&str> {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(Assertion .* failed|panicked at |LLVM ERROR|UNREACHABLE|Unreachable|what\(\): ).*")
    });
    let output = &outcome.evidence.as_ref().filter(|_| outcome.status == Status::Crash)?.output;
    Some(WORDS.find(output)?.as_str())
}

/// The function in which a worker died, unless it is one during which any kernel may be compiled or run.
pub(super) fn fatal_call(outcome: &Outcome) -> Option<&str> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(cl[A-Z]\w+)\(.* did not return"));
    static GENERAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"Program|Kernel\(|Task|Finish|Flush|Wait|Event|Release|blocking=CL_TRUE"));
    let last = outcome.evidence.as_ref().filter(|_| outcome.status == Status::Crash)?.calls.last()?;
    Some(CALL.captures(last).filter(|_| !GENERAL.is_match(last))?.get(1)?.as_str())
}

/// The first error of a build log, without its place.
pub(super) fn compiler_error(outcome: &Outcome) -> Option<&str> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?mi)\berror\b(?:\(s\) while linking| in [a-z ]+)?:\s*(?:\S+:\d+:\d+:?\s*)?(.+)")
    });
    Some(ERROR.captures(&outcome.evidence.as_ref()?.build_log)?.get(1)?.as_str())
}

/// A panic has no values, and is told from others by its line.
fn without_values(words: &str) -> String {
    if words.starts_with("panicked") {
        format!("{words:.300}")
    } else {
        Outcome::new(Status::Fail, words).cause()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}
