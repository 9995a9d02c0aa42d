//! The end of a run in words: its groups under their headings, and what to do next.

use super::{
    Summary,
    groups::{Group, Section},
    text::counted,
};

/// The most groups that are shown whole, and the most lines of other groups under one heading.
const WHOLE: usize = 20;
const FOLDED: usize = 40;

pub(super) enum Entry<'a> {
    Heading(String),
    Whole(&'a Group),
    Folded(&'a Group),
    /// Tells of the groups that there was no room for.
    Rest(String),
}

/// Invalid calls and warnings get a line each, unless the run is the replay of one case.
pub(super) fn entries(summary: &Summary, may_unfold: bool) -> Vec<Entry<'_>> {
    let (mut entries, mut room) = (Vec::new(), if may_unfold { WHOLE } else { 0 });
    for groups in Vec::from_iter(summary.groups.iter()).chunk_by(|a, b| a.section == b.section) {
        let section = groups[0].section;
        let is_minor = matches!(section, Section::Misuse | Section::Warn) && summary.all.total() > 1;
        let (whole, folded) = groups.split_at(if is_minor { 0 } else { room.min(groups.len()) });
        room -= whole.len();
        entries.push(Entry::Heading(format!("{} ({})", section.names()[1], counted(groups.len(), "group"))));
        entries.extend(whole.iter().map(|group| Entry::Whole(group)));
        let most = if section == Section::Warn { FOLDED / 4 } else { FOLDED };
        entries.extend(folded.iter().take(most).map(|group| Entry::Folded(group)));
        if let more @ 1.. = folded.len().saturating_sub(most) {
            entries.push(Entry::Rest(format!("and {more} more; report.html in --out has them all")));
        }
    }
    entries
}

/// A group in one line, after its verdict.
pub(super) fn folded(group: &Group) -> String {
    let others = group.findings.len().saturating_sub(1);
    let others = if others == 0 { String::new() } else { format!(" (and {})", counted(others, "more finding")) };
    let dots = if group.why.chars().count() > 160 { "..." } else { "" };
    format!("{}: {:.160}{dots}{others}", group.title(), group.why)
}

/// The groups as a line each, under their headings.
pub fn in_brief(summary: &Summary) -> Vec<String> {
    let line = |entry| match entry {
        Entry::Heading(heading) => format!("{heading}:"),
        Entry::Whole(group) | Entry::Folded(group) => format!("  {}: {}", group.verdict, folded(group)),
        Entry::Rest(rest) => format!("  {rest}"),
    };
    entries(summary, false).into_iter().map(line).collect()
}

/// The commands that come next, each under what it is for.
pub fn next_steps(summary: &Summary) -> Vec<String> {
    summary.next.iter().flat_map(|(purpose, command)| [format!("{purpose}:"), format!("  {command}")]).collect()
}
