//! Running other programs in view of the user.

use anyhow::{Context, Result, ensure};
use harness::base::sys;
use std::process::Command;

/// A package manager, with the rights that it needs and no questions.
pub fn as_root(program: &str) -> Command {
    let mut command = Command::new(if sys::is_root() { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", program]);
    command
}

/// Prints a command and runs it, with its output on standard error. Failure is an error.
pub fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" ");
    eprintln!("$ {line}");
    let status =
        command.stdout(std::io::stderr()).status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}
