//! Finding and running other programs, such as offline compilers.

use crate::base::outcome::bounded;
use anyhow::{Context, Result, ensure};
use std::{env, path::PathBuf, process::Command};

/// Where `program` is on `PATH`.
pub fn which(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Runs a command and gives what it prints. A failure carries its complaints.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    let complaints = bounded(&String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{program} failed ({})\n{}", output.status, complaints.trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
