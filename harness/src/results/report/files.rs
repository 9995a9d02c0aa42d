//! The files of `--out`. Each result is written as it arrives, so a killed run loses none.

use super::{
    Reporter, Summary, abridge,
    folder::{self, CSV, EVIDENCE, EVIDENCE_FILES, HTML, JUNIT},
    html, junit, text,
};
use crate::{
    base::digest,
    results::{
        Conditions, FILE_NAME, FirstLine, Header, Reader, Record, baseline::Baseline, reader::LINE_LIMIT,
        send,
    },
};
use anyhow::{Context, Result};
use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

/// The longest name of a folder of evidence; file systems allow 255 bytes.
const NAME_LIMIT: usize = 240;

pub struct Files {
    folder: PathBuf,
    jsonl: File,
    csv: File,
    /// How many of the coming records are in `results.jsonl` already.
    kept: usize,
    conditions: Conditions,
}

impl Files {
    /// Opens a folder after [`folder::clear`], or after [`folder::resume`] has kept `kept` records.
    pub fn create(folder: &Path, kept: usize) -> Result<Self> {
        let open = || -> std::io::Result<_> {
            let jsonl = File::options().create(true).append(true).open(folder.join(FILE_NAME))?;
            let (csv, conditions) = (File::create(folder.join(CSV))?, Conditions::default());
            Ok(Self { folder: folder.into(), jsonl, csv, kept, conditions })
        };
        open().with_context(|| folder::unwritable(folder))
    }

    fn write(&mut self, record: &Record, summary: &Summary) -> Result<()> {
        match self.kept {
            0 => self.jsonl.write_all(&line_of(record)?)?,
            _ => self.kept -= 1,
        }
        let Record { name, outcome } = record;
        self.csv.write_all(format!("{name},{},{}\n", outcome.status, outcome.seconds).as_bytes())?;
        let Some(evidence) = &outcome.evidence else { return Ok(()) };
        let folder = self.folder.join(EVIDENCE).join(match name.len() {
            ..=NAME_LIMIT => name.clone(),
            _ => format!("{name:.200}-{:016x}", digest(name)),
        });
        fs::create_dir_all(&folder)?;
        let details = text::printable_lines(&text::judged_details(outcome, &summary.judge(record)));
        let about = format!("{name}: {}\n{details}", outcome.status);
        let texts = [
            &about,
            &evidence.source,
            &evidence.build_options,
            &evidence.build_log,
            &evidence.output,
            &evidence.trace,
        ];
        let mut files = EVIDENCE_FILES.into_iter().zip(texts).filter(|(_, text)| !text.is_empty());
        Ok(files.try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
    }
}

/// A line that the reader would refuse would cost the whole file, so it is abridged. `evidence/` has the rest.
fn line_of(record: &Record) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    send(&mut line, record)?;
    if line.len() as u64 > LINE_LIMIT {
        line.clear();
        send(&mut line, &Record { name: record.name.clone(), outcome: abridge::outcome(&record.outcome) })?;
    }
    Ok(line)
}

/// Writes JUnit and the HTML page into `folder`, from a results file.
pub fn write_reports(results: &Path, baseline: &Baseline, folder: &Path) -> Result<()> {
    folder::replace(&folder.join(JUNIT), |out| junit::write(Reader::open(results)?, baseline, out))?;
    folder::replace(&folder.join(HTML), |out| html::write(Reader::open(results)?, baseline, out))
}

impl Reporter for Files {
    fn prepare(&mut self, conditions: &Conditions) {
        self.conditions = conditions.clone();
    }

    fn start(&mut self, header: &Header, _: u64) -> Result<()> {
        if self.jsonl.metadata()?.len() == 0 {
            send(&self.jsonl, &FirstLine { header, conditions: &self.conditions })?;
        }
        Ok(())
    }

    fn case(&mut self, record: &Record, _: u32, summary: &Summary) -> Result<()> {
        self.write(record, summary)
            .with_context(|| format!("cannot write to --out {}", self.folder.display()))
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let path = self.folder.join(CSV);
        folder::replace(&path, |out| {
            let text = fs::read_to_string(&path)?;
            let mut rows = Vec::from_iter(text.split_inclusive('\n'));
            rows.sort_unstable();
            Ok(rows.iter().try_for_each(|row| out.write_all(row.as_bytes()))?)
        })?;
        write_reports(&self.folder, &summary.baseline, &self.folder)
    }
}
