//! The list of the clauses that the suite sets out to cover. `clauses.txt` describes its own format.

use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;

pub struct Clause<'a> {
    pub topic: &'a str,
    /// The clause's own, and then any within it.
    pub anchors: Vec<&'a str>,
    pub title: &'a str,
    /// Why it has no test.
    pub reason: Option<&'a str>,
}

pub fn parse(text: &str) -> Result<Vec<Clause<'_>>> {
    let (mut clauses, mut topic, mut seen) = (Vec::new(), None, BTreeSet::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            topic = Some(name);
            continue;
        }
        let fields = Vec::from_iter(line.split('|').map(str::trim));
        if !(2..=3).contains(&fields.len()) || fields.contains(&"") {
            bail!("clauses.txt: {line:?} is not CLAUSE | TITLE, or CLAUSE | TITLE | REASON");
        }
        let anchors = Vec::from_iter(fields[0].split_whitespace());
        for &anchor in &anchors {
            ensure!(seen.insert(anchor), "clauses.txt: {anchor} is listed twice");
        }
        let topic = topic.with_context(|| format!("clauses.txt: {line:?} has no [Topic] above it"))?;
        clauses.push(Clause { topic, anchors, title: fields[1], reason: fields.get(2).copied() });
    }
    Ok(clauses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_list_is_refused_with_its_line() {
        let error = |text| parse(text).err().unwrap().to_string();
        assert!(error("[T]\nD#a").contains("\"D#a\" is not"));
        assert!(error("[T]\nD#a | A |").contains("is not"));
        assert!(error("D#a | A").contains("no [Topic]"));
        assert!(error("[T]\nD#a | A\nD#b D#a | B").contains("D#a is listed twice"));
    }
}
