//! Checks that programs written against a released harness still compile against this one.

use crate::{
    layout::{cargo, checkout},
    left_out::LeftOut,
    shell,
};
use anyhow::{Result, ensure};
use std::{env, fs, process::Command};

/// The commit of each release.
const RELEASES: [&str; 1] = ["315059429d77ceefc7bdb83e9a726b61d0dd3c85"];

/// Compiles the areas and tools of every release, untouched, with the harness of this checkout.
pub fn check(left_out: &mut LeftOut) -> Result<()> {
    let (root, program) = (checkout()?, env::current_exe()?);
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(root);
        git
    };
    for commit in RELEASES {
        let has_history = || root.join(".git").exists() && !root.join(".git/shallow").exists();
        if !git().args(["cat-file", "-e", commit]).output().is_ok_and(|it| it.status.success())
            && !has_history()
        {
            let why = "this checkout lacks its history (`git fetch --unshallow`)";
            left_out.add(&format!("the check of release {commit}"), why);
            continue;
        }
        let folder = tempfile::tempdir()?;
        let (archive, manifest) = (folder.path().join("release.tar"), folder.path().join("Cargo.toml"));
        shell::run(git().args(["archive", commit, "--output"]).arg(&archive))?;
        shell::run(
            Command::new("tar").current_dir(&folder).args(["--exclude=harness", "-xf"]).arg(&archive),
        )?;
        let ours = format!("path = {}", serde_json::to_string(&root.join("harness"))?);
        let mut text = fs::read_to_string(&manifest)?;
        // Under their own version, cargo would take the old crates for those of this checkout, whose files are newer.
        let version = format!("[workspace.package]\nversion = \"0.0.0-r{commit}+");
        for (old, new) in [
            ("\"harness\", ", ""),
            ("path = \"harness\"", &ours),
            ("[workspace.package]\nversion = \"", &version),
        ] {
            ensure!(text.contains(old), "the manifest of {commit} lacks {old:?}");
            text = text.replace(old, new);
        }
        fs::write(&manifest, text)?;
        // With the same versions and the same target folder, no dependency is compiled again.
        fs::copy(root.join("Cargo.lock"), folder.path().join("Cargo.lock"))?;
        let mut check = cargo("check --workspace --release --all-targets --manifest-path")?;
        shell::run(check.arg(manifest).arg("--target-dir").args(program.ancestors().nth(2)))?;
    }
    Ok(())
}
