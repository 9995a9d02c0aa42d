//! The wording that the reporters share.

use super::Summary;
use crate::{
    outcome::{Outcome, spec_url},
    results::Header,
};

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
        format!("Device: {} ({})", device.name, device.version),
        format!("Driver: {} {}", device.platform, device.driver_version),
    ]
}

/// What a person needs to act on a case, without the long texts.
pub fn details(outcome: &Outcome) -> Vec<String> {
    let mut lines = Vec::from_iter(outcome.message.lines().map(String::from));
    lines.extend(outcome.notes.iter().map(|(key, value)| format!("{key}: {value}")));
    let Some(evidence) = &outcome.evidence else { return lines };
    lines.extend(
        evidence.mismatches.iter().map(|m| format!("[{}] expected {}, got {}", m.index, m.expected, m.got)),
    );
    lines.extend(evidence.output.trim_end().lines().last().map(|last| format!("last output: {last}")));
    lines.extend(evidence.needs_batch.map(|needs| {
        if needs { "did not recur when built and run alone" } else { "recurs when built and run alone" }
            .into()
    }));
    if !evidence.replay.is_empty() {
        lines.extend([
            format!("clause: {}", spec_url(&evidence.spec)),
            format!("replay: {}", evidence.replay),
        ]);
    }
    lines
}

/// A line per area if there are several, and the total.
pub fn totals(summary: &Summary) -> Vec<String> {
    let areas = summary.areas.iter().filter(|_| summary.areas.len() > 1);
    let total =
        format!("{} cases in {:.1} s: {}", summary.all.total(), summary.elapsed.as_secs_f32(), summary.all);
    areas.map(|(area, tally)| format!("{area:<16} {tally}")).chain([total]).collect()
}

/// A driver's text with everything but printable ASCII escaped, so that it cannot steer a terminal or a parser.
pub fn printable(text: &str) -> String {
    let escaped =
        |c: char| if c == ' ' || c.is_ascii_graphic() { c.into() } else { c.escape_default().to_string() };
    text.chars().map(escaped).collect()
}
