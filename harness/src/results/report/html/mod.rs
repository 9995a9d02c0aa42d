//! `report.html`: one page with its style, its script and its data. The script draws everything, and puts a
//! driver's words into text nodes only.

use super::{abridge, groups, text};
use crate::{
    base::spec_url,
    results::{
        Header, Reader, Record, TestInfo,
        baseline::{Baseline, Verdict},
    },
};
use anyhow::Result;
use serde::Serialize;
use serde_json::{json, ser::Formatter};
use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 5] = [
    include_str!("data.js"),
    include_str!("cases.js"),
    include_str!("groups.js"),
    include_str!("heat_map.js"),
    include_str!("page.js"),
];

/// The most causes that are told apart.
const CAUSE_LIMIT: usize = 10_000;

/// Why the page holds a case's details. Each purpose has room of its own, so that none crowds out another.
#[derive(Clone, Copy)]
enum Purpose {
    Example,
    KnownExample,
    Histogram,
    Other,
}

/// The bytes of details per [`Purpose`].
const ROOM: [usize; 4] = [12 << 20, 3 << 20, 3 << 20, 4 << 20];

/// Numbers for strings that many cases share.
#[derive(Default)]
struct Table(HashMap<String, usize>);

impl Table {
    fn number(&mut self, text: &str) -> usize {
        let next = self.0.len();
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.into()).or_insert(next))
    }

    fn into_list(self) -> Vec<String> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_unstable_by_key(|&(_, number)| number);
        entries.into_iter().map(|(text, _)| text).collect()
    }
}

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

/// What is kept between records.
#[derive(Default)]
struct Rows {
    /// The parts of names.
    words: Table,
    causes: Table,
    /// The verdicts, causes and tests that have an example.
    shown: HashSet<(Verdict, usize, usize)>,
    spent: [usize; 4],
}

impl Rows {
    /// A `Row` of `data.js`.
    fn row(&mut self, record: &Record, baseline: &Baseline) -> Result<Vec<u8>> {
        let (outcome, judgement) = (&record.outcome, baseline.judge(&record.name, &record.outcome));
        let verdict = judgement.verdict;
        let words = Vec::from_iter(record.name.split('.').map(|word| self.words.number(word)));
        let cause = match verdict {
            Verdict::Skip => format!("{:.300}", outcome.summary()),
            _ => groups::cause(record, &judgement),
        };
        let fits = self.causes.0.len() < CAUSE_LIMIT || self.causes.0.contains_key(&cause);
        let cause = self.causes.number(if fits { &cause } else { "other causes" });
        let is_first = verdict > Verdict::Pass && self.shown.insert((verdict, cause, words[1]));
        let purpose = match verdict {
            _ if is_first && verdict.is_failure() => Some(Purpose::Example),
            _ if is_first => Some(Purpose::KnownExample),
            _ if !outcome.histograms.is_empty() => Some(Purpose::Histogram),
            Verdict::Skip | Verdict::Missing => None,
            Verdict::Pass if outcome.notes.is_empty() => None,
            _ => Some(Purpose::Other),
        };
        let brief = (words, verdict as usize, cause, (outcome.seconds * 1000.0).round() as u64);
        if let Some(purpose) = purpose.map(|purpose| purpose as usize) {
            let outcome = abridge::outcome(outcome);
            let clauses = Vec::from_iter(outcome.findings().iter().map(|finding| spec_url(&finding.clause)));
            let row = to_json((&brief, outcome, abridge::cut(&judgement.remark, abridge::TEXT), clauses))?;
            if self.spent[purpose] + row.len() <= ROOM[purpose] {
                self.spent[purpose] += row.len();
                return Ok(row);
            }
        }
        to_json([brief])
    }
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

pub fn write(mut results: Reader, baseline: &Baseline, mut out: impl Write) -> Result<()> {
    write!(out, "{PAGE}<style>\n{STYLE}</style>\n<script id=\"data\" type=\"application/json\">[[")?;
    let (mut rows, mut suite_errors) = (Rows::default(), Vec::new());
    for (index, record) in results.by_ref().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        let record = record?;
        suite_errors.extend(record.outcome.is_error_of_the_suite().then_some(index));
        out.write_all(&rows.row(&record, baseline)?)?;
    }
    let header = abridged(results.header);
    let run = json!({
        "header": header,
        "suite_errors": suite_errors,
        "clauses": Vec::from_iter(header.tests.iter().map(|test| spec_url(&test.spec))),
        "notices": text::notices(&results.conditions, baseline),
        "judged": baseline.is_given(),
        "verdicts": Verdict::ALL.map(|verdict| verdict.to_string()),
        "words": rows.words.into_list(),
        "causes": rows.causes.into_list(),
    });
    out.write_all(b"],\n")?;
    out.write_all(&to_json(run)?)?;
    Ok(write!(out, "]</script>\n<script>\n\"use strict\";\n{}</script>\n", SCRIPTS.concat())?)
}
