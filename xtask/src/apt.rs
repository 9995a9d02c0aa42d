//! Packages of Debian and its relatives, whose releases do not all offer the same ones.

use crate::{left_out::LeftOut, shell};
use anyhow::Result;
use harness::base::tool;
use std::{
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
    static UPDATED: AtomicBool = AtomicBool::new(false);
    if !UPDATED.swap(true, Ordering::Relaxed) {
        shell::run(shell::as_root("apt-get").arg("update"))?;
    }
    let offered = tool::output(Command::new("apt-cache").arg("pkgnames"))?;
    let Some(choice) = first_among(choices, &Vec::from_iter(offered.lines())) else {
        left_out.add(what, "this distribution has no such package");
        return Ok(false);
    };
    let install = ["install", "--yes", "--no-install-recommends"];
    shell::run(shell::as_root("apt-get").args(install).args(choice.split(' '))).map(|()| true)
}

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
