//! What an earlier run left in the folder of `--out`: it is put aside, or carried on from.

use crate::{
    base::Status,
    results::{FILE_NAME, FirstLine, Header, Reader, send},
};
use anyhow::{Context, Result, bail};
use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    io::{self, BufWriter, ErrorKind},
    path::Path,
};

pub(super) const CSV: &str = "results.csv";
pub(super) const JUNIT: &str = "junit.xml";
pub(super) const HTML: &str = "report.html";
pub(super) const EVIDENCE: &str = "evidence";
pub(super) const EVIDENCE_FILES: [&str; 6] =
    ["failure.txt", "kernel.cl", "build-options.txt", "build.log", "output.log", "trace.txt"];
const PREVIOUS: &str = "previous.jsonl";
pub(crate) const ORIGINAL: &str = "original.jsonl";

/// Writes a file under another name first, so that nobody finds half of it.
pub fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(".partial");
    let written = (|| -> Result<()> {
        let mut file = BufWriter::new(File::create(&partial)?);
        write(&mut file)?;
        file.into_inner()?;
        Ok(fs::rename(&partial, path)?)
    })();
    let _ = fs::remove_file(&partial);
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub(super) fn unwritable(folder: &Path) -> String {
    format!("cannot write to --out {}; name a writable folder", folder.display())
}

/// Keeps other runs out of a folder until it is dropped, or this process ends.
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // A child that is just starting may share the descriptor.
        let _ = self.0.unlock();
    }
}

/// Makes the folder if need be, and refuses one that another run is writing to.
pub fn lock(folder: &Path) -> Result<Lock> {
    let file = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let file = file.with_context(|| unwritable(folder))?;
    // Any other error is that of a file system without locks, which is no reason to refuse a run.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is writing to --out {}; wait for it, or name another folder", folder.display());
    }
    Ok(Lock(file))
}

/// Whether a run into `folder` would move or overwrite the results at `path`, a file or a folder.
pub fn would_displace(folder: &Path, path: &Path) -> bool {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.into() };
    let Ok(file) = file.canonicalize() else { return false };
    let previous = folder.join(FILE_NAME).exists().then_some(PREVIOUS);
    let mut names = [FILE_NAME, CSV, JUNIT, HTML].into_iter().chain(previous);
    names.any(|name| folder.join(name).canonicalize().is_ok_and(|ours| ours == file))
}

/// Removes the two files that hold verdicts.
pub fn remove_reports(folder: &Path) -> io::Result<()> {
    [JUNIT, HTML].iter().try_for_each(|name| unless_absent(fs::remove_file(folder.join(name))))
}

/// Removes all that can be made again from `results.jsonl`, and nothing of the user's.
pub(crate) fn remove_derived(folder: &Path) -> io::Result<()> {
    remove_reports(folder)?;
    unless_absent(fs::remove_file(folder.join(CSV)))?;
    let cases = fs::read_dir(folder.join(EVIDENCE)).into_iter().flatten().flatten().map(|entry| entry.path());
    for case in cases.filter(|case| case.join(EVIDENCE_FILES[0]).is_file()) {
        EVIDENCE_FILES.iter().try_for_each(|name| unless_absent(fs::remove_file(case.join(name))))?;
        // This fails, rightly, if the user has put something there.
        let _ = fs::remove_dir(case);
    }
    let _ = fs::remove_dir(folder.join(EVIDENCE));
    Ok(())
}

/// Leaves nothing that could pass for the coming run's. The old results stay, as `previous.jsonl`.
pub fn clear(folder: &Path) -> Result<()> {
    let results = folder.join(FILE_NAME);
    // A run that ended before its first line must not take the place of the one before it.
    let put_aside = || match fs::metadata(&results)?.len() {
        0 => fs::remove_file(&results),
        _ => fs::rename(&results, folder.join(PREVIOUS)),
    };
    fs::create_dir_all(folder)
        .and_then(|()| unless_absent(put_aside()))
        .and_then(|()| remove_derived(folder))
        .with_context(|| unwritable(folder))
}

/// Copies the results of a whole run to where the reruns of its failures leave them alone.
pub(crate) fn keep_original(folder: &Path, results: &Path) -> Result<()> {
    replace(&folder.join(ORIGINAL), |out| Ok(io::copy(&mut File::open(results)?, out).map(drop)?))
}

/// The results that the folder holds, if any.
pub fn stored(folder: &Path) -> Result<Option<Reader>> {
    let path = folder.join(FILE_NAME);
    if path.exists() { Reader::open_if_begun(&path) } else { Ok(None) }
}

/// Cuts the folder's results down to those that a resumed run keeps, and gives their names.
pub fn resume(folder: &Path, header: &Header) -> Result<HashSet<String>> {
    let path = folder.join(FILE_NAME);
    let Some(reader) = stored(folder)? else {
        return clear(folder).map(|()| HashSet::new());
    };
    let shard = (reader.header.shard != header.shard).then(|| "another --shard".into());
    if let Some(difference) = reader.header.difference(header).or(shard) {
        bail!("{} is of a run with {difference}; repeat its options, or drop --resume", path.display());
    }
    // A damaged line is told as such, and not as a failure to write.
    Reader::open(&path)?.try_for_each(|record| record.map(drop))?;
    let mut kept = HashSet::new();
    replace(&path, |out| {
        send(&mut *out, &FirstLine { header, conditions: &reader.conditions })?;
        for record in reader {
            let record = record?;
            // Skips cost nothing to decide again, and the skip list may have changed.
            if !matches!(record.outcome.status, Status::Missing | Status::Skip) {
                send(&mut *out, &record)?;
                kept.insert(record.name);
            }
        }
        Ok(())
    })?;
    remove_derived(folder).with_context(|| unwritable(folder))?;
    Ok(kept)
}
