//! The files of `--out`. Each result is written as it arrives, so a killed run loses none.

use super::{Reporter, Summary, text};
use crate::{
    protocol::send,
    results::{Header, Record},
};
use anyhow::{Context, Result};
use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

pub struct Files {
    folder: PathBuf,
    jsonl: File,
    csv: File,
}

impl Files {
    pub fn create(folder: &Path) -> Result<Self> {
        let open = || -> std::io::Result<_> {
            fs::create_dir_all(folder)?;
            let create = |name| File::create(folder.join(name));
            Ok(Self { folder: folder.into(), jsonl: create("results.jsonl")?, csv: create("results.csv")? })
        };
        open().with_context(|| format!("cannot write to --out {}; name a writable folder", folder.display()))
    }

    fn write_evidence(&self, record: &Record) -> Result<()> {
        let Some(evidence) = &record.outcome.evidence else { return Ok(()) };
        let folder = self.folder.join("evidence").join(&record.name);
        fs::create_dir_all(&folder)?;
        let about = format!(
            "{}: {}\n{}\n",
            record.name,
            record.outcome.status,
            text::details(&record.outcome).join("\n")
        );
        let files = [
            ("failure.txt", &about),
            ("kernel.cl", &evidence.source),
            ("build-options.txt", &evidence.build_options),
            ("build.log", &evidence.build_log),
            ("output.log", &evidence.output),
        ];
        let mut files = files.into_iter().filter(|(_, text)| !text.is_empty());
        Ok(files.try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
    }
}

impl Reporter for Files {
    fn start(&mut self, header: &Header, _: u64) -> Result<()> {
        Ok(send(&self.jsonl, header)?)
    }

    fn case(&mut self, record: &Record, _: u32, _: &Summary) -> Result<()> {
        let row = format!("{},{},{}\n", record.name, record.outcome.status, record.outcome.seconds);
        let written = send(&self.jsonl, record).and_then(|()| self.csv.write_all(row.as_bytes()));
        let written = written.map_err(Into::into).and_then(|()| self.write_evidence(record));
        written.with_context(|| format!("cannot write to --out {}", self.folder.display()))
    }

    fn finish(&mut self, _: &Summary) -> Result<()> {
        let (path, sorted) = (self.folder.join("results.csv"), self.folder.join("results.csv.sorted"));
        let text = fs::read_to_string(&path)?;
        let mut rows = Vec::from_iter(text.split_inclusive('\n'));
        rows.sort_unstable();
        fs::write(&sorted, rows.concat())?;
        Ok(fs::rename(sorted, path)?)
    }
}
