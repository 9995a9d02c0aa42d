//! `--explore` and `--reduce` for host programs. The worker reads each program from a file.

use super::{
    DEADLINE_SECONDS, FIXED_PROGRAMS, GIVEN_VARIABLE, TEST, generate, program::Program, reduce::reduce, text,
};
use anyhow::Result;
use harness::{
    base::{Outcome, Status},
    device::DeviceId,
    runner::{
        Launcher, Repeater,
        search::{self, Failure, Find, Generator, Symptom, Verdict},
    },
};
use std::{fs, time::Duration};
use tempfile::NamedTempFile;

/// The deadline of each step in the reduction of a hang. What it leaves is run with the whole deadline.
const IMPATIENCE: Duration = Duration::from_secs(2);

pub type Tools = search::Tools<Device>;

pub struct Device {
    worker: Repeater,
    file: NamedTempFile,
    deadline: Duration,
}

impl Device {
    fn run(&mut self, program: &Program, deadline: Duration) -> Result<Verdict> {
        fs::write(&self.file, text::print(program))?;
        self.worker.run(deadline).map(verdict)
    }
}

/// The message of a failure begins with the name of its first finding, which a reduction keeps.
fn verdict(outcome: Outcome) -> Verdict {
    let evidence = outcome.evidence.unwrap_or_default();
    let (symptom, mut message) = match (outcome.status, evidence.findings.first()) {
        (Status::Skip, _) => return Verdict::Unsupported,
        (Status::Crash, _) => (Symptom::Crash, outcome.message),
        (Status::Timeout, _) => (Symptom::Hang, outcome.message),
        (Status::Fail, Some(first)) => (Symptom::Error, format!("{}: {}", first.name, first.message)),
        (Status::Pass | Status::Warn, _) => return Verdict::Pass,
        _ => return Verdict::Unjudged(outcome.message),
    };
    for wrong in evidence.mismatches.iter().take(2) {
        message += &format!("\n    [{}] expected {}, got {}", wrong.index, wrong.expected, wrong.got);
    }
    Verdict::Fail(Failure { symptom, message })
}

impl Generator for Device {
    const AREA: &str = "runtime";
    const TEST: &str = TEST;
    const FIXED_PROGRAMS: u32 = FIXED_PROGRAMS;
    const WORDS: &[&str] = &text::WORDS;
    const UNITS: &str = "calls";
    const EXTENSION: &str = "ron";
    const DEADLINE: Duration = Duration::from_secs(DEADLINE_SECONDS);

    fn open(launcher: Launcher, _: &DeviceId, deadline: Duration) -> Result<Self> {
        let file = NamedTempFile::new()?;
        Ok(Self {
            worker: Repeater::new(launcher, TEST, (GIVEN_VARIABLE.into(), file.path().into()))?,
            file,
            deadline,
        })
    }

    fn has_word(number: u64, word: &str) -> bool {
        text::shape(&generate(number)).contains(&word)
    }

    fn attempt(&mut self, number: u64) -> Result<Verdict> {
        self.run(&generate(number), self.deadline)
    }

    fn reduce(&mut self, number: u64, first: Failure) -> Result<Find> {
        let (program, mut failure) = (generate(number), first.clone());
        let deadline =
            if first.symptom == Symptom::Hang { self.deadline.min(IMPATIENCE) } else { self.deadline };
        let reduced = reduce(program.clone(), |candidate| match self.run(candidate, deadline)? {
            Verdict::Fail(latest) if latest.is_like(&first) => {
                failure = latest;
                Ok(true)
            }
            _ => Ok(false),
        })?;
        // What failed may have harmed the driver, and the next program is not to be blamed for that.
        self.worker.start_afresh();
        let is_intermittent =
            !matches!(self.run(&reduced, self.deadline)?, Verdict::Fail(last) if last.is_like(&first));
        self.worker.start_afresh();
        let name = format!("{TEST}.program={number}");
        let as_c = format!("{GIVEN_VARIABLE}={name}.ron clverdict repro {TEST}.program=0");
        Ok(Find {
            number,
            sizes: [program.calls.len(), reduced.calls.len()],
            shape: text::shape(&reduced).join(", "),
            failure,
            is_intermittent,
            facts: vec![("As C", as_c)],
            source: text::print(&reduced),
        })
    }
}
