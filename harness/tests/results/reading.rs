//! `results.jsonl`: format 1 stays readable, also when cut short.

use crate::{folder_with, load, record, sample, sample_header};
use anyhow::Result;
use harness::{
    base::Status,
    results::{
        Reader, Record,
        baseline::Verdict::*,
        report::{Files, Reporter, Summary},
    },
};
use std::fs;

fn sample_text() -> String {
    fs::read_to_string(sample("results.jsonl")).unwrap()
}

fn read(text: &str) -> Result<Vec<Record>> {
    Reader::open(folder_with(&[("results.jsonl", text)]).path())?.collect()
}

#[test]
fn the_samples_of_format_1_mean_what_they_meant() {
    let (records, baseline) = (read(&sample_text()).unwrap(), load(&sample("baseline")).unwrap());
    let verdicts = Vec::from_iter(records.iter().map(|r| baseline.judge(&r.name, &r.outcome).verdict));
    assert_eq!(
        verdicts,
        [
            Pass,
            Pass,
            KnownFault,
            KnownFault,
            Fail,
            UnexpectedPass,
            Skip,
            LostFeature,
            Warn,
            KnownFlake,
            Crash,
            Missing
        ]
    );
    // No field has been renamed or dropped.
    for (record, line) in records.iter().zip(sample_text().lines().skip(1)) {
        assert_eq!(serde_json::to_string(record).unwrap(), line);
    }
}

#[test]
fn a_file_cut_anywhere_keeps_its_whole_records() {
    let (text, all) = (sample_text(), read(&sample_text()).unwrap());
    for end in (text.find('\n').unwrap()..text.len()).step_by(7) {
        let whole = text[..=end].matches('\n').count() - 1;
        assert_eq!(read(&text[..end]).unwrap(), all[..whole], "cut at {end}");
    }
    assert_eq!(read(&(text + "\0\0\0")).unwrap(), all);
}

#[test]
fn a_saved_file_and_new_fields_read_alike() {
    let saved = format!("\u{feff}{}", sample_text().replace("}\n", ",\"later\":1} \r\n\r\n"));
    assert_eq!(read(&saved).unwrap(), read(&sample_text()).unwrap());
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    let changed = |from, to| sample_text().replacen(from, to, 1);
    for (text, expected) in [
        (changed("\"format\":1", "\"format\":2"), "format 2, and this clverdict reads up to 1"),
        (changed("\"status\":\"Pass\"", "\"status\":"), "results.jsonl:2: this is no line"),
        (
            changed("demo.add.ty=int.scope=group", "../../x.y"),
            "results.jsonl:2: \"../../x.y\" is not the name",
        ),
        (
            changed("ty=long.scope=group", "ty=int.scope=group"),
            "results.jsonl:3: demo.add.ty=int.scope=group has a result",
        ),
        (changed("\"seconds\":0.25", "\"seconds\":-1"), "cannot have taken -1 s"),
        ("a.t,Pass,0.1".into(), "results.jsonl:1: this is no line"),
        (sample_text().replace('\n', "\r"), "the lines end in CR alone"),
        (
            format!("[\n{}]", sample_text()),
            "results.jsonl:1: this is no line of a results.jsonl: each line must",
        ),
        (changed("\"seconds\":0.25", "\"seconds\":null"), "invalid type: null, expected f32 at column"),
        (changed("\"format\":1", "\"format\":\"1\""), "format is a whole number"),
        (changed("\"seed\":0,", ""), "the header is damaged: missing field `seed`"),
        (String::new(), "holds no results"),
    ] {
        let error = format!("{:#}", read(&text).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_record_too_large_to_read_is_abridged_when_it_is_written() {
    let folder = folder_with(&[]);
    let mut files = Files::create(folder.path(), 0).unwrap();
    files.start(&sample_header(), 0).unwrap();
    files.case(&record("demo.add.n=0", Status::Fail, &"\0".repeat(6 << 20)), 0, &Summary::default()).unwrap();
    let outcome = Reader::open(folder.path()).unwrap().next().unwrap().unwrap().outcome;
    assert!(outcome.status == Status::Fail && outcome.message.ends_with(" more bytes]"));
}
