//! A result cut down to what a report can show, so that no single one takes up the room of all.

use crate::base::{Bar, Evidence, Finding, Mismatch, Outcome, outcome::LOG_LIMIT, shell};

/// The most bytes of a line of text, such as a note or a finding's message.
pub(super) const LINE: usize = 1 << 10;
/// The most bytes of a message or a log. A log may end with a count of the bytes that it lacks.
pub(super) const TEXT: usize = LOG_LIMIT + 64;
/// The most bytes of a program or a replay command.
const SOURCE: usize = 256 << 10;
/// The most notes, findings or mismatches.
pub(super) const ITEMS: usize = 128;
const HISTOGRAMS: usize = 8;
const BARS: usize = 1024;

/// The start of `text`, and a count of the bytes beyond `limit`.
pub(super) fn cut(text: &str, limit: usize) -> String {
    match (0..=limit.min(text.len())).rev().find_map(|end| text.split_at_checked(end)) {
        Some((start, rest)) if !rest.is_empty() => format!("{start} [{} more bytes]", rest.len()),
        _ => text.into(),
    }
}

/// About 2 MiB at most. Its replay command is printable ASCII.
pub(super) fn outcome(whole: &Outcome) -> Outcome {
    let bar = |bar: &Bar| Bar { label: cut(&bar.label, 100), ..*bar };
    let histograms = whole.histograms.iter().take(HISTOGRAMS);
    Outcome {
        message: cut(&whole.message, TEXT),
        notes: whole.notes.iter().take(ITEMS).map(|(key, text)| (cut(key, LINE), cut(text, LINE))).collect(),
        histograms: histograms
            .map(|(title, bars)| (cut(title, LINE), bars.iter().take(BARS).map(bar).collect()))
            .collect(),
        evidence: whole.evidence.as_deref().map(evidence).map(Box::new),
        ..*whole
    }
}

fn evidence(whole: &Evidence) -> Evidence {
    let finding = |finding: &Finding| Finding {
        name: cut(&finding.name, 100),
        impact: finding.impact,
        clause: cut(&finding.clause, LINE),
        message: cut(&finding.message, LINE),
    };
    let mismatch =
        |m: &Mismatch| Mismatch { index: m.index, expected: cut(&m.expected, LINE), got: cut(&m.got, LINE) };
    // Half a command would run other cases.
    let replay = Some(shell::in_ascii(&whole.replay)).filter(|replay| replay.len() <= SOURCE);
    Evidence {
        findings: whole.findings.iter().take(ITEMS).map(finding).collect(),
        mismatches: whole.mismatches.iter().take(ITEMS).map(mismatch).collect(),
        spec: cut(&whole.spec, LINE),
        replay: replay.unwrap_or_else(|| "# too long to show; see this case's failure.txt".into()),
        source: cut(&whole.source, SOURCE),
        build_options: cut(&whole.build_options, TEXT),
        build_log: cut(&whole.build_log, TEXT),
        output: cut(&whole.output, TEXT),
        needs_batch: whole.needs_batch,
        trace: String::new(),
        calls: whole.calls.iter().take(ITEMS).map(|call| cut(call, LINE)).collect(),
    }
}
