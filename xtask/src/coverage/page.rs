//! The text of the page.

use super::{Registry, clauses::Clause};
use anyhow::{Result, ensure};
use harness::base::spec_url;
use std::{collections::BTreeSet, fmt::Write};

/// A row with more tests than this names them by wildcards.
const FEW: usize = 5;

/// Fails unless every clause has a test or a reason. A reason is left out once a test checks its clause.
pub fn write(clauses: &[Clause], registry: &Registry) -> Result<String> {
    let is_tested = |clause: &&Clause| !tests_of(&clause.anchors, registry).is_empty();
    let (tested, untested): (Vec<_>, Vec<_>) = clauses.iter().partition(is_tested);
    let gaps = untested.iter().filter(|clause| clause.reason.is_none());
    let gaps = Vec::from_iter(gaps.map(|clause| clause.anchors[0])).join(", ");
    ensure!(gaps.is_empty(), "no test checks {gaps}; write one, or give the reason in clauses.txt");

    let mut page = format!(include_str!("introduction.md"), tested = tested.len(), all = clauses.len());
    let row =
        |title, anchors: &[&str]| (link(title, anchors[0]), names(&tests_of(anchors, registry), registry));
    for topic in tested.chunk_by(|a, b| a.topic == b.topic) {
        let rows = topic.iter().map(|clause| row(clause.title, &clause.anchors));
        table(&mut page, topic[0].topic, "Tests", rows)?;
    }
    let reason =
        |clause: &&Clause| (link(clause.title, clause.anchors[0]), clause.reason.unwrap_or_default().into());
    table(&mut page, "Clauses with no test", "Why", untested.iter().map(reason))?;
    let mut others = BTreeSet::from_iter(registry.values().flatten().map(String::as_str));
    others.retain(|anchor| !clauses.iter().any(|clause| clause.anchors.contains(anchor)));
    let rows = others.into_iter().map(|anchor| row(anchor, &[anchor]));
    table(&mut page, "Tested beyond these topics", "Tests", rows)?;
    Ok(page)
}

fn table(
    page: &mut String,
    title: &str,
    column: &str,
    mut rows: impl Iterator<Item = (String, String)>,
) -> Result<()> {
    writeln!(page, "\n## {title}\n\n| Clause | {column} |\n|---|---|")?;
    Ok(rows.try_for_each(|(clause, text)| writeln!(page, "| {clause} | {text} |"))?)
}

fn link(title: &str, anchor: &str) -> String {
    format!("[{title}]({})", spec_url(anchor))
}

fn tests_of<'r>(anchors: &[&str], registry: &'r Registry) -> Vec<&'r str> {
    let checking =
        registry.iter().filter(|(_, clauses)| anchors.iter().any(|&anchor| clauses.contains(anchor)));
    checking.map(|(test, _)| test.as_str()).collect()
}

/// Names that select exactly these tests on a command line. `tests` are sorted.
fn names(tests: &[&str], registry: &Registry) -> String {
    let name = |test: &&str| {
        let mut prefixes = test.match_indices('_').map(|(at, _)| &test[..=at]).filter(|_| tests.len() > FEW);
        let wildcard = prefixes.find_map(|prefix| {
            let matched = Vec::from_iter(registry.keys().filter(|other| other.starts_with(prefix)));
            let is_exact = matched.len() > 1 && matched.iter().all(|other| tests.contains(&other.as_str()));
            is_exact.then(|| format!("`{prefix}*` ({})", matched.len()))
        });
        wildcard.unwrap_or_else(|| format!("`{test}`"))
    };
    let mut names = Vec::from_iter(tests.iter().map(name));
    names.dedup();
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::{super::clauses::parse, *};

    fn page(clauses: &str) -> Result<String> {
        let many = ["a_1", "a_2", "b_x_1", "b_x_2", "b_y", "c"].map(|test| (test, "D#many"));
        let tests = many.into_iter().chain([("b_z", "D#inner"), ("d", "D#other")]);
        write(&parse(clauses)?, &tests.map(|(test, clause)| (test.into(), [clause.into()].into())).collect())
    }

    #[test]
    fn every_test_and_every_reason_has_its_row() {
        let page = page("[T]\nD#many | Many\nD#outer D#inner | Outer\nD#none | None | Why not.").unwrap();
        for part in [
            "2 of the 3 clauses",
            "#many) | `a_*` (2), `b_x_*` (2), `b_y`, `c` |",
            "#outer) | `b_z` |",
            "#none) | Why not. |",
            "#other) | `d` |",
        ] {
            assert!(page.contains(part), "no {part} in\n{page}");
        }
    }

    #[test]
    fn a_clause_needs_a_reason_only_until_it_has_a_test() {
        assert!(page("[T]\nD#none | None").unwrap_err().to_string().contains("no test checks D#none"));
        assert_eq!(page("[T]\nD#many | Many | Why not.").unwrap(), page("[T]\nD#many | Many").unwrap());
    }
}
