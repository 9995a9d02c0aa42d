//! The end of a run in words: its groups under their headings, and what to do next.

use super::{
    Summary, abridge,
    groups::{Entry, Section},
    text::counted,
};

/// The most groups that are shown whole, and the most lines of other groups under one heading.
const WHOLE: usize = 20;
const FOLDED: usize = 40;
/// The most bytes of what went wrong in such a line.
const WHY: usize = 200;

pub(super) enum Line<'a> {
    Heading(String),
    Whole(&'a Entry),
    Folded(&'a Entry),
    /// Tells of the groups that there was no room for.
    Rest(String),
}

/// Invalid calls and warnings get a line each, unless the run is the replay of one case.
pub(super) fn lines(summary: &Summary, may_unfold: bool) -> Vec<Line<'_>> {
    let (mut lines, mut room) = (Vec::new(), if may_unfold { WHOLE } else { 0 });
    for groups in Vec::from_iter(summary.groups.entries()).chunk_by(|a, b| a.section == b.section) {
        let section = groups[0].section;
        let is_minor = matches!(section, Section::Misuse | Section::Warn) && summary.all.total() > 1;
        let (whole, folded) = groups.split_at(if is_minor { 0 } else { room.min(groups.len()) });
        room -= whole.len();
        lines.push(Line::Heading(format!("{} ({})", section.names()[1], counted(groups.len(), "group"))));
        lines.extend(whole.iter().map(|entry| Line::Whole(entry)));
        let most = if section == Section::Warn { FOLDED / 4 } else { FOLDED };
        lines.extend(folded.iter().take(most).map(|entry| Line::Folded(entry)));
        if let more @ 1.. = folded.len().saturating_sub(most) {
            lines.push(Line::Rest(format!("and {more} more; report.html in --out has them all")));
        }
    }
    lines
}

/// A group in one line, after its verdict.
pub(super) fn folded(entry: &Entry) -> String {
    let others = entry.findings.len().saturating_sub(1);
    let others =
        if others == 0 { String::new() } else { format!(" (and {})", counted(others, "more finding")) };
    // In the CTS's lines, three dots at the end announce a test.
    format!("{}: {}{others}", entry.title, abridge::cut(&entry.why, WHY))
}

/// The groups as a line each, under their headings.
pub fn in_brief(summary: &Summary) -> Vec<String> {
    let line = |line| match line {
        Line::Heading(heading) => format!("{heading}:"),
        Line::Whole(entry) | Line::Folded(entry) => format!("  {}: {}", entry.group.verdict, folded(entry)),
        Line::Rest(rest) => format!("  {rest}"),
    };
    lines(summary, false).into_iter().map(line).collect()
}

/// The commands that come next, each under what it is for.
pub fn next_steps(summary: &Summary) -> Vec<String> {
    summary
        .groups
        .next
        .iter()
        .flat_map(|(purpose, command)| [format!("{purpose}:"), format!("  {command}")])
        .collect()
}
