//! The wording that the reporters share.

use super::{Summary, abridge};
use crate::{
    base::{Finding, Outcome, shell, spec_url},
    results::{
        Conditions, Header, assignments,
        baseline::{Baseline, Judgement, Verdict},
    },
};
use std::collections::BTreeSet;

/// The lines that head every run.
pub fn heading(header: &Header) -> Vec<String> {
    let device = &header.device;
    let mode = if header.wimpy { "wimpy" } else { "full" };
    let shard = header.shard.map(|s| format!(", shard {}/{}", s.index, s.count)).unwrap_or_default();
    vec![
        format!(
            "clverdict {}: {} cases, {mode} mode, seed {}{shard}",
            header.suite, header.planned, header.seed
        ),
        abridge::cut(&format!("Device: {} ({})", device.name, device.version), abridge::LINE),
        abridge::cut(&format!("Driver: {}", device.driver()), abridge::LINE),
    ]
}

/// The lines under the heading: whether it is a smoke run, how the driver was pinned, and where the baseline's record
/// of features is behind.
pub fn notices(conditions: &Conditions, baseline: &Baseline) -> Vec<String> {
    let pins = (!conditions.pins.is_empty())
        .then(|| format!("Pinned by the baseline: {}", assignments(&conditions.pins)));
    let smoke = conditions.smoke.then(|| "Smoke run: only one case of each test".into());
    smoke.into_iter().chain(pins).chain(baseline.notices(conditions)).collect()
}

/// What a person needs to act on a case, without the long texts.
pub fn details(outcome: &Outcome) -> Vec<String> {
    let mut lines = Vec::from_iter(outcome.message.lines().map(String::from));
    lines.extend(outcome.notes.iter().map(|(key, value)| format!("{key}: {value}")));
    let Some(evidence) = &outcome.evidence else { return lines };
    let keys = Vec::from_iter(evidence.findings.iter().map(Finding::key));
    lines.extend((!keys.is_empty()).then(|| format!("findings: {}", keys.join(" "))));
    lines.extend(
        evidence.mismatches.iter().map(|m| format!("[{}] expected {}, got {}", m.index, m.expected, m.got)),
    );
    lines.extend(evidence.calls.first().map(|_| "calls that led to it:".into()));
    lines.extend(evidence.calls.iter().map(|call| format!("  {call}")));
    lines.extend(evidence.output.trim_end().lines().last().map(|last| format!("last output: {last}")));
    lines.extend(evidence.needs_batch.map(|needs| {
        if needs { "did not recur when built and run alone" } else { "recurs when built and run alone" }
            .into()
    }));
    if !evidence.replay.is_empty() {
        let mut clauses = Vec::from_iter(evidence.findings.iter().map(|finding| &finding.clause));
        clauses.retain(|clause| !clause.is_empty());
        clauses.extend(clauses.is_empty().then_some(&evidence.spec));
        lines.extend(
            BTreeSet::from_iter(clauses).iter().map(|clause| format!("clause: {}", spec_url(clause))),
        );
        lines.push(format!("replay: {}", shell::in_ascii(&evidence.replay)));
    }
    lines
}

/// [`details`], after what the baseline has to say.
pub fn judged_details(outcome: &Outcome, judgement: &Judgement) -> Vec<String> {
    let remark = Some(judgement.remark.clone()).filter(|remark| !remark.is_empty());
    remark.into_iter().chain(details(outcome)).collect()
}

/// [`judged_details`], of a bounded size.
pub(super) fn brief_details(outcome: &Outcome, judgement: &Judgement) -> Vec<String> {
    let judgement = Judgement::new(judgement.verdict, abridge::cut(&judgement.remark, abridge::TEXT));
    judged_details(&abridge::outcome(outcome), &judgement)
}

/// Such as `1 case` or `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// The reason of each known fault and flake that the run met.
pub fn known_faults(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    for (kind, what) in [(Verdict::KnownFault, "faults"), (Verdict::KnownFlake, "flakes")] {
        let mut known = summary.known.iter().filter(|((verdict, _), _)| *verdict == kind).peekable();
        lines.extend(known.peek().map(|_| format!("Known {what} of this driver:")));
        lines.extend(known.map(|((_, reason), &count)| format!("  {reason} ({})", counted(count, "case"))));
    }
    lines
}

/// How the run differs from its baseline, if it has one.
fn changes(summary: &Summary) -> Option<String> {
    let count = |wanted| summary.all.count(|verdict| verdict == wanted);
    let kinds = [
        (summary.all.count(Verdict::is_new_failure), "new failure"),
        (count(Verdict::UnexpectedPass), "unexpected pass"),
        (count(Verdict::LostFeature), "newly skipped case"),
        (count(Verdict::Missing) - summary.groups.errors_of_the_suite, "missing case"),
        (summary.groups.errors_of_the_suite, "unjudged case"),
    ];
    let changes = Vec::from_iter(kinds.iter().filter(|kind| kind.0 > 0).map(|&(n, noun)| counted(n, noun)));
    let changes = match count(Verdict::KnownFault) {
        _ if !changes.is_empty() => changes.join(", "),
        0 => "no change".into(),
        _ => "no change, only known faults of this driver".into(),
    };
    summary.baseline.is_given().then(|| format!("Against the baseline: {changes}"))
}

/// What the races among the passes were worth, a line per area if there are several, and the total.
pub fn totals(summary: &Summary) -> Vec<String> {
    let areas = summary.areas.iter().filter(|_| summary.areas.len() > 1);
    let all = &summary.all;
    if all.total() == 0 {
        return vec![NO_CASES.into()];
    }
    let total = format!("{} cases in {:.1} s: {all}", all.total(), summary.elapsed.as_secs_f32());
    let idle = (all.ran() + summary.groups.errors_of_the_suite == 0).then(|| NOTHING_RAN.into());
    let errors = (summary.groups.errors_of_the_suite > 0).then(|| {
        let cases = counted(summary.groups.errors_of_the_suite, "case");
        format!(
            "An error of the suite left {cases} Missing. That is no fault of the driver; please report it"
        )
    });
    let areas = areas.map(|(area, tally)| format!("{area:<16} {tally}"));
    summary
        .groups
        .races
        .lines()
        .chain(areas)
        .chain([total])
        .chain(errors)
        .chain(changes(summary))
        .chain(idle)
        .collect()
}

/// What to say of a run in which every case is skipped or missing, and of one without a case.
pub const NOTHING_RAN: &str = "Nothing ran, so nothing was checked";
pub const NO_CASES: &str = "Nothing ran: this run has no cases";

/// How many of a resumed run's results are old, and how many new.
pub fn resumed(kept: usize, ran: usize) -> String {
    let kept = counted(kept, "result");
    match ran {
        0 => format!("Nothing ran this time: --resume kept {kept} of the earlier run"),
        _ => format!("--resume kept {kept} of the earlier run, and ran {}", counted(ran, "case")),
    }
}

/// What to say of results that end early.
pub fn unfinished(lacking: usize) -> String {
    format!("the run ended with no result for {}; finish it with --resume", counted(lacking, "case"))
}

/// Lines of a driver's text as one [`printable`] text.
pub fn printable_lines(lines: &[String]) -> String {
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// A driver's text with everything but printable ASCII escaped, so that it cannot steer a terminal or a parser.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c == ' ' || c.is_ascii_graphic() { escaped.push(c) } else { escaped.extend(c.escape_default()) }
    }
    escaped
}
