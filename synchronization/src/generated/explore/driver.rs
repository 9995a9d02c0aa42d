//! Runs programs on the device, in a process that may crash or hang.

use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use harness::base::{Outcome, Status};
use harness::cl::Source;
use harness::prelude::{Range, Slot};
use harness::runner::Launcher;
use harness::runner::Sandbox;
use harness::runner::search::{Failure, Symptom, Verdict};
use harness::source::Recipe;

use crate::generated::expr::Ty;
use crate::generated::interpret::{Buffers, has_uneven_loop};
use crate::generated::launch::{OPENCL_C_1_2, recipe};
use crate::generated::print::KERNEL;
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
    missing_types: Vec<Ty>,
    allows_uneven_loops: bool,
}

impl Device {
    pub fn open(launcher: Launcher, deadline: Duration, allows_uneven_loops: bool) -> Result<Device> {
        let mut device = Device {
            launcher,
            warm: None,
            deadline,
            usual: Duration::ZERO,
            missing_types: Vec::new(),
            allows_uneven_loops,
        };
        let mut sandbox = device.warm_up()?;
        for ty in [Ty::Ulong, Ty::Double] {
            if device.probe(&mut sandbox, ty)?.status != Status::Pass {
                device.missing_types.push(ty);
            }
        }
        device.warm = Some((sandbox, PROGRAMS_PER_WORKER));
        Ok(device)
    }

    /// Starts a worker and gives it a first program, which is so slow that it could be taken for a hang.
    fn warm_up(&mut self) -> Result<Sandbox> {
        let mut sandbox = Sandbox::new(self.launcher.clone());
        let Outcome { status, message, seconds, .. } = self.probe(&mut sandbox, Ty::Int)?;
        ensure!(status == Status::Pass, "the device cannot run a one-line OpenCL C 1.2 kernel: {message}");
        self.learn(seconds);
        Ok(sandbox)
    }

    /// Runs a one-line kernel that uses `ty`. Its constant is new, so that no driver has it in a cache.
    fn probe(&self, sandbox: &mut Sandbox, ty: Ty) -> Result<Outcome> {
        let (ty, fresh) = (ty.name(), (SystemTime::UNIX_EPOCH.elapsed()?.as_micros() % (1 << 30)) as i32);
        let text = format!("kernel void {KERNEL}(global int *p) {{ {ty} x = *p; *p = x + {fresh}; }}");
        let recipe = Recipe {
            source: Source { text, options: OPENCL_C_1_2.to_owned() },
            kernel: KERNEL.to_owned(),
            range: Range::groups(1, 1),
            slots: vec![Slot::in_out("p", &[1], &[1 + fresh])],
        };
        sandbox.run(&recipe, self.deadline.max(Duration::from_secs(60)))
    }

    fn learn(&mut self, seconds: f32) {
        let latest = Duration::from_secs_f32(seconds);
        self.usual = if self.usual.is_zero() { latest } else { (self.usual * 3 + latest) / 4 };
    }
}

impl Driver for Device {
    fn run(&mut self, program: &Program, expected: &Buffers, mode: Mode) -> Result<Verdict> {
        if self.missing_types.iter().any(|&ty| program.uses(ty))
            || !self.allows_uneven_loops && has_uneven_loop(program)
        {
            return Ok(Verdict::Unsupported);
        }
        let (mut sandbox, left) = match self.warm.take() {
            Some(warm) => warm,
            None => (self.warm_up()?, PROGRAMS_PER_WORKER),
        };
        let (extra, deadline) = match mode {
            Mode::Normal => ("", self.deadline),
            Mode::Impatient => ("", self.deadline.min(Duration::from_millis(500) + self.usual * 3)),
            Mode::Unoptimised => (" -cl-opt-disable", self.deadline),
        };
        let outcome = sandbox.run(&recipe(program, expected, &format!("{OPENCL_C_1_2}{extra}")), deadline)?;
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
