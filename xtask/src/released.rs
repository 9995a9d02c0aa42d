//! Checks that programs written against a released harness still compile against this one.

use crate::{
    layout::{cargo, checkout},
    shell,
};
use anyhow::{Result, ensure};
use std::{env, fs, process::Command};

/// The commit of each release.
const RELEASES: [&str; 1] = ["3150594"];

/// Compiles the areas and tools of every release, untouched, with the harness of this checkout.
pub fn check() -> Result<()> {
    let (root, program) = (checkout()?, env::current_exe()?);
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(root);
        git
    };
    for commit in RELEASES {
        if !git().args(["cat-file", "-e", commit]).output().is_ok_and(|output| output.status.success()) {
            eprintln!(
                "Going on without release {commit}: this checkout lacks its history (`git fetch --unshallow`)."
            );
            continue;
        }
        let folder = tempfile::tempdir()?;
        let (archive, manifest) = (folder.path().join("release.tar"), folder.path().join("Cargo.toml"));
        shell::run(git().args(["archive", commit, "--output"]).arg(&archive))?;
        shell::run(
            Command::new("tar").current_dir(&folder).args(["--exclude=harness", "-xf"]).arg(&archive),
        )?;
        let ours = format!("path = {}", serde_json::to_string(&root.join("harness"))?);
        let text =
            fs::read_to_string(&manifest)?.replace("\"harness\", ", "").replace("path = \"harness\"", &ours);
        ensure!(text.contains(&ours), "the manifest of {commit} does not name the harness as expected");
        fs::write(&manifest, text)?;
        // With the same versions and the same target folder, no dependency is compiled again.
        fs::copy(root.join("Cargo.lock"), folder.path().join("Cargo.lock"))?;
        let mut check = cargo("check --workspace --release --all-targets --manifest-path")?;
        shell::run(check.arg(manifest).arg("--target-dir").args(program.ancestors().nth(2)))?;
    }
    Ok(())
}
