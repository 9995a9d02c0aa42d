//! A folder outside the checkout in which to run `clverdict`. It needs the programs of `cargo build --workspace`.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};
use tempfile::TempDir;

/// A folder with both programs.
pub struct Place(pub TempDir);

impl Place {
    pub fn new() -> Self {
        let (folder, clverdict) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_BIN_EXE_clverdict")));
        for name in ["clverdict", "test_mock"] {
            let program =
                clverdict.with_file_name(name).canonicalize().expect("run `cargo build --workspace`");
            symlink(program, folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    /// Runs a shell line, checks its exit status and some of its words, and gives all that it printed.
    #[track_caller]
    pub fn expect(&self, line: &str, code: i32, part: &str) -> String {
        let mut shell = Command::new("sh");
        let output =
            shell.args(["-c", line]).current_dir(&self.0).env_remove("CARGO_MANIFEST_DIR").output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(code) && said.contains(part),
            "{line}: {}\n{said}",
            output.status
        );
        said
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}
