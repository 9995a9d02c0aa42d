//! Runs programs on the device, in a process that may crash or hang.

use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use harness::base::{Outcome, Status};
use harness::cl::Source;
use harness::device::Caps;
use harness::prelude::{Range, Slot};
use harness::runner::Launcher;
use harness::runner::Sandbox;
use harness::runner::search::{Failure, Symptom, Verdict};
use harness::source::Recipe;

use crate::barrier::FREER_BARRIERS;
use crate::generated::family::{Family, unit};
use crate::generated::interpret::{Buffers, has_uneven_loop};
use crate::generated::launch::recipe;
use crate::generated::print::{self, KERNEL};
use crate::generated::program::Program;

/// How many wrong elements, or lines of a build log, a failure's message shows.
const DETAIL_LINES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Normal,
    /// With a deadline of a few times what passing programs take: a hang may be a false alarm.
    Impatient,
    Unoptimised,
}

pub trait Driver {
    fn run(&mut self, program: &Program, expected: &Buffers, mode: Mode) -> Result<Verdict>;
}

/// A worker is replaced after this many programs, before the sandbox would do so without a warm-up.
const PROGRAMS_PER_WORKER: usize = 80;

pub struct Device {
    launcher: Launcher,
    /// A worker that has built a program already, and how many more it is good for.
    warm: Option<(Sandbox, usize)>,
    deadline: Duration,
    /// A running mean of the time that a program takes.
    usual: Duration,
    family: &'static Family,
    caps: Caps,
}

impl Device {
    pub fn open(launcher: Launcher, deadline: Duration, family: &'static Family) -> Result<Device> {
        let mut sandbox = Sandbox::new(launcher.clone());
        let mut device =
            Device { launcher, warm: None, deadline, usual: Duration::ZERO, family, caps: sandbox.caps()? };
        if let Some(reason) = family.common_needs().unmet(&device.caps) {
            bail!("{} {reason}", family.test);
        }
        device.warm = Some((device.warm_up(sandbox)?, PROGRAMS_PER_WORKER));
        Ok(device)
    }

    /// The program as it is compiled for this device.
    pub fn source(&self, program: &Program) -> Source {
        let Source { text, options } = unit(program, print::source(program)).source(&self.caps);
        Source { text: text.trim_end().to_owned() + "\n", options }
    }

    /// Gives a worker a first program, which is so slow that it could be taken for a hang. Its constant is new, so
    /// that no driver has it in a cache.
    fn warm_up(&mut self, mut sandbox: Sandbox) -> Result<Sandbox> {
        let fresh = (SystemTime::UNIX_EPOCH.elapsed()?.as_micros() % (1 << 30)) as i32;
        let text = format!("kernel void {KERNEL}(global int *p) {{ *p += {fresh}; }}");
        let recipe = Recipe {
            source: Source { text, options: "-cl-std=CL1.2".to_owned() },
            kernel: KERNEL.to_owned(),
            range: Range::groups(1, 1),
            slots: vec![Slot::in_out("p", &[1], &[1 + fresh])],
        };
        let Outcome { status, message, seconds, .. } =
            self.follow(&mut sandbox, &recipe, self.deadline.max(Duration::from_secs(60)))?;
        ensure!(status == Status::Pass, "the device cannot run a one-line OpenCL C 1.2 kernel: {message}");
        self.learn(seconds);
        Ok(sandbox)
    }

    fn follow(&self, sandbox: &mut Sandbox, recipe: &Recipe, deadline: Duration) -> Result<Outcome> {
        match self.family.through_spirv {
            true => sandbox.run_through_spirv(recipe, deadline),
            false => sandbox.run(recipe, deadline),
        }
    }

    fn learn(&mut self, seconds: f32) {
        let latest = Duration::from_secs_f32(seconds);
        self.usual = if self.usual.is_zero() { latest } else { (self.usual * 3 + latest) / 4 };
    }
}

impl Driver for Device {
    fn run(&mut self, program: &Program, expected: &Buffers, mode: Mode) -> Result<Verdict> {
        if self.family.needs(program).unmet(&self.caps).is_some()
            || self.caps.version < FREER_BARRIERS && has_uneven_loop(program)
        {
            return Ok(Verdict::Unsupported);
        }
        let (mut sandbox, left) = match self.warm.take() {
            Some(warm) => warm,
            None => (self.warm_up(Sandbox::new(self.launcher.clone()))?, PROGRAMS_PER_WORKER),
        };
        let (extra, deadline) = match mode {
            Mode::Normal => ("", self.deadline),
            Mode::Impatient => ("", self.deadline.min(Duration::from_millis(500) + self.usual * 3)),
            Mode::Unoptimised => (" -cl-opt-disable", self.deadline),
        };
        let mut source = self.source(program);
        source.options += extra;
        let outcome = self.follow(&mut sandbox, &recipe(program, expected, source), deadline)?;
        if outcome.status <= Status::Fail {
            self.learn(outcome.seconds);
            self.warm = (left > 1).then_some((sandbox, left - 1));
        }
        Ok(verdict(outcome))
    }
}

fn verdict(outcome: Outcome) -> Verdict {
    let evidence = outcome.evidence.unwrap_or_default();
    let too_large = ["CL_INVALID_WORK_GROUP_SIZE", "CL_INVALID_WORK_ITEM_SIZE"];
    let symptom = match outcome.status {
        Status::Crash => Symptom::Crash,
        Status::Timeout => Symptom::Hang,
        Status::Missing => return Verdict::Unjudged(outcome.message),
        Status::Skip => return Verdict::Unsupported,
        status if !status.is_failure() => return Verdict::Pass,
        _ if too_large.iter().any(|code| outcome.message.contains(code)) => return Verdict::Unsupported,
        _ if evidence.mismatches.is_empty() => Symptom::Error,
        _ => Symptom::WrongResult,
    };
    let wrong = evidence.mismatches.iter().take(DETAIL_LINES);
    let wrong = wrong.map(|at| format!("[{}] expected {}, got {}", at.index, at.expected, at.got));
    let log = evidence.build_log.lines().take(DETAIL_LINES).map(str::to_owned);
    let details: String = wrong.chain(log).map(|line| format!("\n    {line}")).collect();
    Verdict::Fail(Failure { symptom, message: outcome.message + &details })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_of_the_suite_is_no_failure_of_the_driver() {
        assert!(matches!(verdict(Outcome::error_of_the_suite("the test panicked")), Verdict::Unjudged(_)));
        assert!(matches!(verdict(Outcome::new(Status::Fail, "clFinish returned -5")), Verdict::Fail(_)));
    }
}
