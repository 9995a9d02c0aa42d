//! Runs programs on the device, in a process that may crash or hang.

use std::time::Duration;

use anyhow::{Result, ensure};
use harness::link::Launcher;
use harness::outcome::{Outcome, Status};
use harness::prelude::{Range, Slot};
use harness::recipe::Recipe;
use harness::sandbox::Sandbox;
use harness::unit::Source;

use crate::generated::expr::Ty;
use crate::generated::interpret::Buffers;
use crate::generated::launch::{OPENCL_C_1_2, recipe};
use crate::generated::print::KERNEL;
use crate::generated::program::Program;

/// How a program fails. The reducer keeps this the same, so as not to wander to another fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongResult,
    /// The build or a call returned an error.
    Error,
    Crash,
    Hang,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    pub message: String,
}

pub enum Verdict {
    Pass,
    /// The device lacks a type, or groups of this size.
    Unsupported,
    Fail(Failure),
}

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

pub struct Device {
    sandbox: Sandbox,
    deadline: Duration,
    /// A running mean of the time that a program takes.
    usual: Duration,
    missing_types: Vec<Ty>,
}

impl Device {
    pub fn open(launcher: Launcher, deadline: Duration) -> Result<Device> {
        let mut sandbox = Sandbox::new(launcher);
        // The first build of a process is slow.
        let mut probe = |ty: Ty| sandbox.run(&uses_type(ty), deadline * 10);
        let basic = probe(Ty::Int)?;
        ensure!(
            basic.status == Status::Pass,
            "the device cannot run a one-line OpenCL C 1.2 kernel: {}",
            basic.message
        );
        let mut missing_types = Vec::new();
        for ty in [Ty::ULong, Ty::Double] {
            if probe(ty)?.status != Status::Pass {
                missing_types.push(ty);
            }
        }
        Ok(Device { sandbox, deadline, usual: Duration::from_secs_f32(basic.seconds), missing_types })
    }
}

fn uses_type(ty: Ty) -> Recipe {
    let text = format!("kernel void {KERNEL}(global int *p) {{ {} x = *p; *p = x + x; }}", ty.name());
    Recipe {
        source: Source { text, options: OPENCL_C_1_2.to_owned() },
        kernel: KERNEL.to_owned(),
        range: Range::groups(1, 1),
        slots: vec![Slot::in_out("p", &[3], &[6])],
    }
}

impl Driver for Device {
    fn run(&mut self, program: &Program, expected: &Buffers, mode: Mode) -> Result<Verdict> {
        if self.missing_types.iter().any(|&ty| program.uses(ty)) {
            return Ok(Verdict::Unsupported);
        }
        let (extra, deadline) = match mode {
            Mode::Normal => ("", self.deadline),
            Mode::Impatient => ("", self.deadline.min(Duration::from_millis(500) + self.usual * 4)),
            Mode::Unoptimised => (" -cl-opt-disable", self.deadline),
        };
        let outcome =
            self.sandbox.run(&recipe(program, expected, &format!("{OPENCL_C_1_2}{extra}")), deadline)?;
        if outcome.status == Status::Pass {
            self.usual = (self.usual * 7 + Duration::from_secs_f32(outcome.seconds)) / 8;
        }
        Ok(verdict(outcome))
    }
}

fn verdict(outcome: Outcome) -> Verdict {
    let too_large = ["CL_INVALID_WORK_GROUP_SIZE", "CL_INVALID_WORK_ITEM_SIZE"];
    let symptom = match outcome.status {
        Status::Crash => Symptom::Crash,
        Status::Timeout => Symptom::Hang,
        status if !status.is_failure() => return Verdict::Pass,
        _ if too_large.iter().any(|code| outcome.message.contains(code)) => return Verdict::Unsupported,
        _ if outcome.evidence.as_ref().is_none_or(|evidence| evidence.mismatches.is_empty()) => {
            Symptom::Error
        }
        _ => Symptom::WrongResult,
    };
    Verdict::Fail(Failure { symptom, message: outcome.message })
}
