//! What every event test starts from: a context, and a spare queue to look at memory through.

use super::{job::Job, mode::Mode};
use harness::{
    cl::{ClResult, Context, Device, Program},
    kits::{command::Command, hold::Hold},
    prelude::*,
    suite::{Params, Test},
};
use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

/// How long a slow kernel should take.
const SLOW: Duration = Duration::from_millis(3);

fn unit() -> Unit {
    Unit::new(include_str!("relay.cl"))
}

/// Starts declaring a test that uses [`Rig::new`].
pub fn test<'s, P: Params>(suite: &'s mut Suite, name: &str, description: &str) -> Test<'s, P> {
    let test = suite.test(name, description).spec("OpenCL_API#event-objects");
    test.kernel(|_| unit()).family("event").timeout(30).cost(|_| 4)
}

pub struct Rig<'t> {
    pub t: &'t Ctx<'t>,
    /// In order, and never held.
    pub spare: Queue,
    /// In a context of the case's own, the program is built on demand.
    program: Option<OnceLock<Program>>,
}

impl<'t> Rig<'t> {
    /// In the worker's context.
    pub fn new(t: &'t Ctx) -> Result<Self> {
        Ok(Self { t, spare: Queue::new(t.context(), 0)?, program: None })
    }

    /// In a new context.
    pub fn private(t: &'t Ctx, devices: &[Device]) -> Result<Self> {
        Ok(Self { t, spare: Queue::new(&Context::new(devices)?, 0)?, program: Some(OnceLock::new()) })
    }

    pub fn context(&self) -> &Context {
        self.spare.context()
    }

    /// An idle queue. Releasing out-of-order ones is tested in private contexts and processes of their own.
    #[track_caller]
    pub fn queue(&self, mode: Mode) -> ClResult<Arc<Queue>> {
        if mode == Mode::OutOfOrder && self.program.is_none() {
            return self.t.idle_queue(true);
        }
        Queue::new(self.context(), mode.properties()).map(Arc::new)
    }

    #[track_caller]
    pub fn gate(&self) -> ClResult<UserEvent> {
        UserEvent::new(self.context())
    }

    /// The queues that have commands behind a gate.
    pub fn hold<'a>(&'a self, queues: &[&'a Queue]) -> Hold<'a> {
        Hold::new(self.t, queues).through(&self.spare)
    }

    pub fn job(&self, command: Command) -> Result<Job> {
        Job::new(self, command, None)
    }

    pub fn kernel(&self) -> Result<Kernel> {
        let Some(program) = &self.program else { return Ok(self.t.kernel()?) };
        if program.get().is_none() {
            let _ = program.set(self.t.build_in(self.context(), &unit())?);
        }
        Ok(program.get().expect("just built").kernel("test")?)
    }

    /// The steps that make the kernel slow on this device. They are measured once per process.
    pub fn slow_steps(&self) -> Result<u32> {
        static STEPS: OnceLock<u32> = OnceLock::new();
        if let Some(&steps) = STEPS.get() {
            return Ok(steps);
        }
        let (kernel, from, to) = (self.kernel()?, self.word()?, self.word()?);
        let time = |steps: u32| -> Result<Duration> {
            kernel.set_args(&[&from, &to, &1_u32, &steps])?;
            let start = Instant::now();
            self.spare.enqueue().kernel(&kernel, &Range::groups(1, 1))?;
            self.spare.finish()?;
            Ok(start.elapsed())
        };
        // The first launch may compile, and any may be preempted: only three slow ones in a row count.
        let (mut steps, mut slow) = (256, 0);
        while slow < 3 && steps < 1 << 22 {
            (steps, slow) = if time(steps)? < SLOW { (steps * 2, 0) } else { (steps, slow + 1) };
        }
        Ok(*STEPS.get_or_init(|| steps))
    }

    fn word(&self) -> ClResult<Buffer<u32>> {
        Buffer::from_slice(self.context(), CL_MEM_READ_WRITE, &[0])
    }
}
