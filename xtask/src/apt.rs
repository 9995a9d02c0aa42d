//! Packages of Debian and its relatives, whose releases do not all offer the same ones.

use crate::{left_out::LeftOut, shell};
use anyhow::{Context, Result};
use harness::base::tool;
use std::{
    fs,
    path::{self, Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
};

/// Installs the first of `choices` that the distribution offers, unless one is installed. A choice is package names
/// with spaces between them. Gives false if the distribution is known to offer none; `what` is then left out.
pub fn provide(what: &str, choices: &[impl AsRef<str>], left_out: &mut LeftOut) -> Result<bool> {
    if tool::which("apt-get").is_none() {
        let packages = choices[0].as_ref();
        eprintln!("This system has no apt-get; install {what} yourself (in Debian: {packages}).");
        return Ok(true);
    }
    let states = tool::output(Command::new("dpkg-query").args(["--show", "--showformat", STATE]))?;
    let installed = states.lines().filter_map(|line| line.strip_prefix("installed "));
    if first_among(choices, &Vec::from_iter(installed)).is_some() {
        return Ok(true);
    }
    let offered = offered()?;
    let Some(choice) = first_among(choices, &Vec::from_iter(offered.lines())) else {
        left_out.add(what, NOT_OFFERED);
        return Ok(false);
    };
    shell::run(shell::as_root("apt-get").arg("install").args(QUIETLY).args(choice.split(' '))).map(|()| true)
}

/// Puts the files of `package` in `folder` instead of the system, and installs only what it depends on. Gives the
/// path of the file named `wanted`; without such a file, `what` is left out.
pub fn unpack(
    what: &str,
    package: &str,
    wanted: &str,
    folder: &Path,
    left_out: &mut LeftOut,
) -> Result<Option<PathBuf>> {
    if tool::which("apt-get").is_none() {
        left_out
            .add(what, &format!("this system has no apt-get; install it yourself (in Debian: {package})"));
        return Ok(None);
    }
    if !offered()?.lines().any(|name| name == package) {
        left_out.add(what, NOT_OFFERED);
        return Ok(None);
    }
    let download = tempfile::tempdir()?;
    shell::run(Command::new("apt-get").args(["download", package]).current_dir(&download))?;
    let archive = fs::read_dir(&download)?.next().context("apt-get downloaded nothing")??.path();
    fs::create_dir_all(folder)?;
    let files = tool::output(Command::new("dpkg-deb").arg("--vextract").arg(&archive).arg(folder))?;
    let Some(file) = files.lines().find(|file| Path::new(file).ends_with(wanted)) else {
        fs::remove_dir_all(folder)?;
        left_out.add(what, &format!("this distribution's {package} has no {wanted}"));
        return Ok(None);
    };
    let needs = tool::output(Command::new("dpkg-deb").arg("--field").arg(&archive).arg("Depends"))?;
    shell::run(shell::as_root("apt-get").arg("satisfy").args(QUIETLY).arg(needs.trim()))?;
    Ok(Some(path::absolute(folder.join(file))?))
}

/// The names of the distribution's packages, one a line.
fn offered() -> Result<String> {
    static UPDATED: AtomicBool = AtomicBool::new(false);
    if !UPDATED.swap(true, Ordering::Relaxed) {
        shell::run(shell::as_root("apt-get").arg("update"))?;
    }
    tool::output(Command::new("apt-cache").arg("pkgnames"))
}

const QUIETLY: [&str; 2] = ["--yes", "--no-install-recommends"];
const NOT_OFFERED: &str = "this distribution has no such package";
const STATE: &str = "${db:Status-Status} ${Package}\n";

fn first_among<'a>(choices: &'a [impl AsRef<str>], packages: &[&str]) -> Option<&'a str> {
    choices.iter().map(AsRef::as_ref).find(|choice| choice.split(' ').all(|name| packages.contains(&name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_counts_only_if_all_its_packages_are_there() {
        let choices = ["a-1 b-1", "a-2 b-2", "a-3 b-3"];
        assert_eq!(first_among(&choices, &["a-1", "b-3", "b-2", "a-3", "a-2"]), Some("a-2 b-2"));
        assert_eq!(first_among(&choices, &["a-1", "b-2", "b-11"]), None);
    }
}
