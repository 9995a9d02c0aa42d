//! The shipped baselines: those of the checkout, of a package, or else the copy that is built into this program.

use crate::{install, layout};
use anyhow::{Context, Result};
use harness::base::digest;
use include_dir::{Dir, File, include_dir};
use std::{
    env, fs, io,
    path::{self, Path, PathBuf},
};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../ci/baselines");

/// The folder that holds a folder per driver.
pub fn folder() -> Result<PathBuf> {
    if let Ok(root) = layout::checkout() {
        return Ok(root.join("ci/baselines"));
    }
    let packaged = env::current_exe()?.with_file_name("baselines");
    if packaged.is_dir() {
        return Ok(packaged);
    }
    let cache = path::absolute(install::home()?.join("baselines"))?;
    unpack(&files(&BUILT_IN), &cache).with_context(|| {
        format!("cannot write the shipped baselines to {}; set CLVERDICT_HOME", cache.display())
    })
}

fn files<'a>(folder: &'a Dir) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files)).collect()
}

/// Puts `files` in a folder of `cache` that is named after their contents. Results name that folder, so it stays, and
/// another build never changes it. Each file appears whole, since other runs may be reading or writing it.
fn unpack(files: &[&File], cache: &Path) -> io::Result<PathBuf> {
    let digests = files.iter().map(|file| {
        digest(format!("{}\0{}", file.path().display(), String::from_utf8_lossy(file.contents())))
    });
    let folder = cache.join(format!("{:016x}", digests.fold(0, u64::wrapping_add)));
    for file in files {
        let path = folder.join(file.path());
        if !fs::read(&path).is_ok_and(|found| found == file.contents()) {
            fs::create_dir_all(path.parent().expect("the file is in a folder"))?;
            let scratch = tempfile::tempdir_in(cache)?;
            let draft = scratch.path().join("draft");
            fs::write(&draft, file.contents())?;
            fs::rename(draft, path)?;
        }
    }
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn runs_that_start_together_each_find_every_file_whole() {
        let (cache, files) = (tempfile::tempdir().unwrap(), files(&BUILT_IN));
        let unpack_and_read = || {
            let folder = unpack(&files, cache.path()).unwrap();
            assert!(files.iter().all(|file| fs::read(folder.join(file.path())).unwrap() == file.contents()));
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(unpack_and_read))));
        assert_eq!(fs::read_dir(&cache).unwrap().count(), 1);
    }

    #[test]
    fn a_damaged_copy_is_mended_and_that_of_another_build_is_left_alone() {
        let cache = tempfile::tempdir().unwrap();
        let unpacked = |text| unpack(&[&File::new("d/a.csv", text)], cache.path()).unwrap().join("d/a.csv");
        let old = unpacked(b"a.t,Fail");
        fs::write(&old, "a.t,Fa").unwrap();
        assert_eq!(unpacked(b"a.t,Fail"), old);
        let new = unpacked(b"a.t,Crash");
        assert_eq!([old, new].map(|path| fs::read_to_string(path).unwrap()), ["a.t,Fail", "a.t,Crash"]);
    }
}
