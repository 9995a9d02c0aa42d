//! The text of the page.

use super::rows::{ALL, Extent, Program, Row};
use anyhow::{Result, bail};
use std::{collections::BTreeMap, fmt::Write};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Advice {
    Drop,
    Partly,
    Keep,
}

fn gaps(program: &Program) -> impl Iterator<Item = &Row> {
    program.rows.iter().filter(|row| row.extent <= Extent::Partly)
}

fn advice(program: &Program) -> Advice {
    match gaps(program).count() {
        0 => Advice::Drop,
        count if count < program.rows.len() => Advice::Partly,
        _ => Advice::Keep,
    }
}

pub fn can_be_dropped(program: &Program) -> bool {
    advice(program) == Advice::Drop
}

pub fn write(mut programs: Vec<Program>) -> Result<String> {
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = programs.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("{} is in {} and again in {}", a.name, a.file, b.file);
    }
    let with = |wanted| programs.iter().filter(move |program| advice(program) == wanted);
    let [dropped, partly, kept] = [Advice::Drop, Advice::Partly, Advice::Keep].map(|it| with(it).count());
    let mut page = format!(include_str!("introduction.md"), dropped = dropped, partly = partly, kept = kept);

    writeln!(page, "\n## Can be dropped\n\n| Program | Tests |\n|---|---|")?;
    for program in with(Advice::Drop) {
        writeln!(page, "| {} | {} |", link(program), program.rows.len())?;
    }
    writeln!(page, "\n## Programs of which some tests must stay")?;
    for program in with(Advice::Partly) {
        let (left, all) = (gaps(program).count(), program.rows.len());
        writeln!(page, "\n### {}\n\nKeep running {left} of its {all} tests.", link(program))?;
        writeln!(page, "\n| Tests | What is missing |\n|---|---|")?;
        by_reason(&mut page, gaps(program).map(|row| (row, format!("`{}`", row.test))))?;
    }
    writeln!(page, "\n## Not covered\n\n| Programs | Why |\n|---|---|")?;
    by_reason(&mut page, with(Advice::Keep).flat_map(qualified))?;
    writeln!(page, "\n## Tests that need no counterpart\n\n| Tests | Why |\n|---|---|")?;
    by_reason(&mut page, programs.iter().flat_map(qualified).filter(|(row, _)| row.extent == Extent::Moot))?;
    Ok(page)
}

fn link(program: &Program) -> String {
    format!("[`{}`](../{})", program.name, program.file)
}

/// The rows of a program, each with the command that runs it.
fn qualified(program: &Program) -> impl Iterator<Item = (&Row, String)> {
    program.rows.iter().map(|row| match row.test.as_str() {
        ALL => (row, format!("`{}`", program.name)),
        test => (row, format!("`{} {test}`", program.name)),
    })
}

/// Writes a line of a table for each reason, with the names of all rows that give it.
fn by_reason<'r>(page: &mut String, rows: impl Iterator<Item = (&'r Row, String)>) -> Result<()> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    rows.for_each(|(row, name)| names.entry(row.reason.replace('|', "\\|")).or_default().push(name));
    let mut lines = Vec::from_iter(names.into_iter().map(|(reason, names)| (names.join(", "), reason)));
    lines.sort();
    Ok(lines.iter().try_for_each(|(names, reason)| writeln!(page, "| {names} | {reason} |"))?)
}

#[cfg(test)]
mod tests {
    use super::{super::rows::tests::parsed, *};

    #[test]
    fn a_program_can_be_dropped_only_if_it_has_no_gap() {
        let map = "[whole]\na: covered\nx: moot; Only prints.\n\
                   [part]\na: covered\nx: partly b; Less.\ny: none; Less.\n[absent]\n*: none; A | B.";
        let page = write(parsed(map).unwrap()).unwrap();
        let sections = Vec::from_iter(page.split("\n## ").skip(1));
        assert!(sections[0].ends_with("|---|\n| [`whole`](../f.txt) | 2 |\n"), "{page}");
        assert!(sections[1].contains("2 of its 3 tests") && sections[1].ends_with("| `x`, `y` | Less. |\n"));
        assert!(sections[2].ends_with("|---|\n| `absent` | A \\| B. |\n"), "{page}");
        assert!(sections[3].ends_with("|---|\n| `whole x` | Only prints. |\n"), "{page}");
    }

    #[test]
    fn a_program_stands_once() {
        let error = write(parsed("[p]\na: covered\n[p]\nb: covered").unwrap()).unwrap_err();
        assert!(error.to_string().starts_with("p is in f.txt and again"));
    }
}
