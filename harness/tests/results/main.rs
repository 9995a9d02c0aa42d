//! Baselines, results files and reports, through the library and with no driver.

mod baseline_files;
mod browser;
mod features;
mod findings;
mod groups;
mod html;
mod idle_lines;
mod judging;
mod junit;
mod large_baselines;
mod reading;
mod updating;

use harness::{
    base::{Outcome, Status},
    results::{
        Header, Reader, Record,
        baseline::{Baseline, Sources},
        report::write_reports,
        send,
    },
};
use std::{
    fs::{self, File},
    io::BufWriter,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// A file of format 1, as the first release wrote it. These are never rewritten.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/results/samples").join(name)
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn load(path: &Path) -> anyhow::Result<Baseline> {
    Baseline::load(&Sources { baseline: vec![path.into()], ..Sources::default() })
}

fn baseline_of(files: &[(&str, &str)]) -> Baseline {
    load(folder_with(files).path()).unwrap()
}

fn record(name: &str, status: Status, message: &str) -> Record {
    Record { name: name.into(), outcome: Outcome::new(status, message) }
}

fn sample_header() -> Header {
    Reader::open(&sample("results.jsonl")).unwrap().header
}

/// A folder with the results and the reports of a run that planned `planned` cases.
fn reported(planned: usize, records: impl IntoIterator<Item = Record>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut file = BufWriter::new(File::create(folder.path().join("results.jsonl")).unwrap());
    send(&mut file, &Header { planned, ..sample_header() }).unwrap();
    records.into_iter().for_each(|record| send(&mut file, &record).unwrap());
    drop(file);
    write_reports(folder.path(), &Baseline::default(), folder.path()).unwrap();
    folder
}

/// A report of the sample, judged by the sample baseline.
fn sample_report(name: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    write_reports(&sample("results.jsonl"), &load(&sample("baseline")).unwrap(), folder.path()).unwrap();
    let text = fs::read_to_string(folder.path().join(name)).unwrap();
    (folder, text)
}

const MARKUP: &str =
    "</script><!--<script><img src=x onerror=\"document.title='ran'\">]]>&amp;\0\u{1b}[31m\u{202e}\u{ffff}";

/// A failure with [`MARKUP`] wherever a driver has a say.
fn failure_full_of_markup() -> Record {
    let mut record = record("demo.add.ty=int", Status::Fail, MARKUP);
    record.outcome.notes.insert(MARKUP.into(), MARKUP.into());
    let evidence = record.outcome.evidence_mut();
    evidence.calls = vec![MARKUP.into()];
    [evidence.build_log, evidence.output, evidence.source, evidence.replay] = [MARKUP; 4].map(String::from);
    record
}
