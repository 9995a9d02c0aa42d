//! Reads `results.jsonl` a record at a time.

use super::{Conditions, FORMAT, Header, Record};
use crate::base::{digest, name::is_word};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

/// The file's name in the folder of `--out`.
pub const FILE_NAME: &str = "results.jsonl";
/// The most bytes of a line.
pub(super) const LINE_LIMIT: u64 = 32 << 20;

/// An open results file. It yields the records; a last line that a crash cut short is no record and no error.
pub struct Reader {
    pub path: PathBuf,
    pub header: Header,
    pub conditions: Conditions,
    lines: Lines,
    /// Digests of the names so far.
    seen: HashSet<u64>,
}

struct Lines {
    file: BufReader<File>,
    number: usize,
}

impl Lines {
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        loop {
            let mut line = Vec::new();
            self.number += 1;
            let len = self.file.by_ref().take(LINE_LIMIT + 1).read_until(b'\n', &mut line)?;
            ensure!(len as u64 <= LINE_LIMIT, "the line is longer than {} MiB", LINE_LIMIT >> 20);
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            match serde_json::from_slice(json) {
                Ok(value) => return Ok(Some(value)),
                Err(error) if !line.ends_with(b"\n") && self.may_be_cut(&error) => return Ok(None),
                Err(_) if json.is_empty() => {}
                Err(error) => bail!("this is no line of a results.jsonl: {}", fault(json, &error)),
            }
        }
    }

    /// After a loss of power a file may also end in zeros. Its first line must at least begin as JSON.
    fn may_be_cut(&self, error: &serde_json::Error) -> bool {
        error.is_eof() || error.is_syntax() && self.number > 1
    }

    fn header(&mut self) -> Result<Option<(Header, Conditions)>> {
        let Some(line) = self.next::<serde_json::Value>()? else { return Ok(None) };
        let format = line["format"].as_u64();
        let format =
            format.context("this is not the header of a results.jsonl, whose format is a whole number")?;
        ensure!(
            format <= FORMAT.into(),
            "these results have format {format}, and this clverdict reads up to {FORMAT}; use a newer one"
        );
        let header =
            Header::deserialize(&line).and_then(|header| Ok((header, Conditions::deserialize(&line)?)));
        Ok(Some(header.context("the header is damaged")?))
    }
}

/// What is wrong with a line. The parser has seen it alone, and so calls every line the first.
fn fault(line: &[u8], error: &serde_json::Error) -> String {
    match line {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16; save it as UTF-8".into(),
        _ if line.contains(&b'\r') => "the lines end in CR alone; save them with LF or CRLF".into(),
        [b'{', .., b'}'] => error.to_string().replace("line 1 column", "column"),
        _ => "each line must be one whole JSON object".into(),
    }
}

impl Reader {
    /// Opens a results file, or the one in a folder.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_if_begun(path)?.with_context(|| format!("{} holds no results", path.display()))
    }

    /// Gives none for a file that ends before its header does.
    pub fn open_if_begun(path: &Path) -> Result<Option<Self>> {
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.into() };
        let file = File::open(&path)
            .with_context(|| format!("cannot read {}; name the --out folder of a run", path.display()))?;
        let mut lines = Lines { file: BufReader::new(file), number: 0 };
        let header = lines.header().with_context(|| format!("{}:{}", path.display(), lines.number))?;
        Ok(header.map(|(header, conditions)| Self { path, header, conditions, lines, seen: HashSet::new() }))
    }

    /// How many planned cases have had no record so far.
    pub fn lacking(&self) -> usize {
        self.header.planned.saturating_sub(self.seen.len())
    }

    fn record(&mut self) -> Result<Option<Record>> {
        let Some(record) = self.lines.next::<Record>()? else { return Ok(None) };
        let Record { name, outcome } = &record;
        // A name goes into file names, commands and baselines as it stands.
        let is_name = name.contains('.') && name.len() <= 1000 && name.split(['.', '=']).all(is_word);
        ensure!(is_name, "{:?} is not the name of a case", format!("{name:.200}"));
        ensure!((0.0..1e9).contains(&outcome.seconds), "{name} cannot have taken {} s", outcome.seconds);
        ensure!(self.seen.insert(digest(name)), "{name} has a result already");
        Ok(Some(record))
    }
}

impl Iterator for Reader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.record().with_context(|| format!("{}:{}", self.path.display(), self.lines.number)).transpose()
    }
}
