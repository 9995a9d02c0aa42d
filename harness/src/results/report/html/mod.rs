//! `report.html`: one page with its style, its script and its data. The script draws everything, and puts a
//! driver's words into text nodes only.

mod rows;

use super::{
    abridge,
    groups::{Entry, Groups},
    text,
};
use crate::{
    base::{shell, spec_url},
    results::{
        Header, Reader, TestInfo,
        baseline::{Baseline, Verdict},
    },
};
use anyhow::Result;
use rows::Rows;
use serde::Serialize;
use serde_json::{json, ser::Formatter};
use std::io::{self, Write};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 9] = [
    include_str!("data.js"),
    include_str!("view.js"),
    include_str!("elements.js"),
    include_str!("histogram.js"),
    include_str!("cases.js"),
    include_str!("groups.js"),
    include_str!("heat_map.js"),
    include_str!("search.js"),
    include_str!("page.js"),
];

/// JSON with no `<`, which therefore cannot end the element that holds it.
struct InScript;

impl Formatter for InScript {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        out.write_all(fragment.replace('<', "\\u003c").as_bytes())
    }
}

fn to_json(value: impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, InScript))?;
    Ok(bytes)
}

/// What the page shows of a header, with its texts cut short.
fn abridged(mut header: Header) -> Header {
    let device = &mut header.device;
    let texts = [
        &mut header.suite,
        &mut device.name,
        &mut device.version,
        &mut device.platform,
        &mut device.driver_version,
    ];
    let of_tests = header.tests.iter_mut().flat_map(|TestInfo { description, spec, .. }| [description, spec]);
    texts.into_iter().chain(of_tests).for_each(|text| *text = abridge::cut(text, abridge::LINE));
    device.platform_version.clear();
    header.sizes.clear();
    header
}

/// A `Group` of `data.js`.
fn group(entry: &Entry) -> serde_json::Value {
    json!({
        "section": entry.section.names(),
        "verdict": entry.group.verdict as usize,
        "title": entry.title,
        "why": entry.why,
        "remarks": entry.remarks,
        "findings": entry.findings,
        "example": entry.example_index,
        "members": entry.members,
    })
}

pub fn write(mut results: Reader, baseline: &Baseline, mut out: impl Write) -> Result<()> {
    // The examples of the groups get room first, so the results are read twice.
    let (mut groups, mut judgements) = (Groups::default(), Vec::new());
    for record in &mut results {
        let record = record?;
        let judgement = baseline.judge(&record.name, &record.outcome);
        judgements.push(judgement.clone());
        groups.add(&record, judgement);
    }
    write!(out, "{PAGE}<style>\n{STYLE}</style>\n<script id=\"data\" type=\"application/json\">[[")?;
    let mut rows = Rows::new(groups.with_known());
    for (index, (judgement, record)) in judgements.iter().zip(Reader::open(&results.path)?).enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(&rows.row(index, &record?, judgement)?)?;
    }
    let (header, options) = (abridged(results.header), results.conditions.repro_flags().map(shell::join));
    let run = json!({
        "header": header,
        "options": options.filter(|options| options.len() <= abridge::TEXT),
        "suite_errors": groups.errors_of_the_suite,
        "clauses": Vec::from_iter(header.tests.iter().map(|test| spec_url(&test.spec))),
        "notices": text::notices(&results.conditions, baseline),
        "races": Vec::from_iter(groups.races.lines()),
        "judged": baseline.is_given(),
        "verdicts": Verdict::ALL.map(|verdict| verdict.to_string()),
        "words": rows.words.into_list(),
        "texts": rows.texts.into_list(),
        "groups": Vec::from_iter(groups.with_known().iter().map(group)),
    });
    out.write_all(b"],\n")?;
    out.write_all(&to_json(run)?)?;
    Ok(write!(out, "]</script>\n<script>\n\"use strict\";\n{}</script>\n", SCRIPTS.concat())?)
}
