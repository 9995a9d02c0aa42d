//! Compiles and runs a program, to see whether it shows its fault.

use super::{Subject, program::Files, retry};
use anyhow::Result;
use harness::{base::tool, cl::trace::Rule};
use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    path::Path,
    process::{Command, ExitStatus, Stdio},
};

/// What `support.h` prints once it has its device, after a failed `CHECK`, and when a call passes its deadline.
const START: &str = "Using device";
const TOO_EARLY: &str = "before the case's fault";
const HANG: &str = "WRONG: a call did not return";
/// The most lines that are kept of what a program prints.
const LINES: usize = 40;

pub struct Trial {
    pub status: ExitStatus,
    /// The end of what it printed.
    pub output: Vec<String>,
    pub shows_fault: bool,
}

/// The C compiler's command, if this machine has one.
pub fn compiler() -> Option<Vec<String>> {
    let named = env::var("CC").ok().and_then(|words| shlex::split(&words)).filter(|words| !words.is_empty());
    named.or_else(|| tool::which("cc").map(|_| vec!["cc".into()]))
}

pub fn save(folder: &Path, files: &Files) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
}

/// Whether a program failed at the case's fault, and not on its way there. A driver's threads may print last.
fn shows_fault(code: Option<i32>, printed: &str, may_hang: bool) -> bool {
    let is_elsewhere =
        !printed.contains(START) || printed.contains(TOO_EARLY) || !may_hang && printed.contains(HANG);
    code != Some(0) && !printed.contains("UNDECIDED: ") && !is_elsewhere
}

/// An error means that the program could not be compiled or started.
pub fn run(
    subject: &Subject,
    files: &Files,
    compiler: &[String],
    environment: &[(String, OsString)],
) -> Result<Trial> {
    let folder = tempfile::tempdir()?;
    save(folder.path(), files)?;
    let mut compile = Command::new(&compiler[0]);
    compile.args(&compiler[1..]).args(["repro.c", "-o", "repro", "-pthread", "-lOpenCL"]);
    tool::output(compile.current_dir(&folder))?;
    let may_hang = subject.fault.rules.iter().any(|rule| rule.1 == Rule::Returns);
    let log = folder.path().join("output");
    let attempt = || {
        // A file, since a child of the driver could keep a pipe open.
        let (file, mut program) = (File::create(&log)?, Command::new(folder.path().join("repro")));
        program.current_dir(&folder).envs(environment.iter().cloned()).stdin(Stdio::null());
        let status = program.stdout(file.try_clone()?).stderr(file).status()?;
        let printed = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let lines = Vec::from_iter(printed.lines());
        let shows_fault = shows_fault(status.code(), &printed, may_hang);
        let output =
            lines[lines.len().saturating_sub(LINES)..].iter().map(|line| format!("{line:.400}")).collect();
        Ok(Trial { status, output, shows_fault })
    };
    retry(attempt, |trial| trial.shows_fault || !subject.outcome.status.is_failure())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_fails_on_its_way_does_not_show_the_fault() {
        let shows = |code, end: &str| shows_fault(code, &format!("{START} 0.\n{end}\nnoise\n"), false);
        assert!(shows(Some(1), "WRONG: 3 values") && shows(None, ""));
        assert!(!shows(Some(1), HANG) && !shows(Some(1), TOO_EARLY) && !shows(Some(2), "UNDECIDED: no"));
        assert!(!shows_fault(Some(127), "error while loading shared libraries", true));
        assert!([START, TOO_EARLY, HANG].iter().all(|words| include_str!("support.h").contains(words)));
    }
}
