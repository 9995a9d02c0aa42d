//! What every test starts from: a command buffer on a queue of its own, and a kernel whose runs can be told apart.
//!
//! The worker's queue is never held, and memory is looked at through it.

use bytemuck::Pod;
use harness::{
    cl::{
        ClResult,
        command_buffer::{Claims, CommandBuffer, Revision},
    },
    kits::{command::await_executable, hold::Held},
    prelude::*,
    suite::{Params, Test},
};
use std::{sync::Arc, time::Duration};

/// The words of every object, which make a square image.
pub const WORDS: usize = 256;
pub const BYTES: usize = WORDS * 4;
/// The delay of a slow kernel: a millisecond or two, so that whatever does not wait for it overtakes it.
pub const SLOW: u32 = 1 << 20;
/// The bound on what must happen sooner or later.
pub const EVENTUALLY: Duration = Duration::from_secs(5);

axis! {
    pub enum Mode { InOrder = "in_order", OutOfOrder = "out_of_order", Profiled = "profiled" }
}

impl Mode {
    pub const ORDERS: [Self; 2] = [Self::InOrder, Self::OutOfOrder];

    pub fn properties(self) -> u64 {
        match self {
            Self::InOrder => 0,
            Self::OutOfOrder => CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            Self::Profiled => CL_QUEUE_PROFILING_ENABLE,
        }
    }

    pub fn needs(self) -> Need {
        let (name, bits) = (format!("command buffers on {self} queues"), self.properties());
        Claims::need(name.replace('_', "-"), move |it| it.supported & bits != 0).when(bits != 0)
    }

    /// An idle queue on which command buffers can run. Out-of-order ones are not released, where that can be avoided.
    #[track_caller]
    pub fn queue(self, t: &Ctx) -> ClResult<Arc<Queue>> {
        match claims(t).required {
            0 if self == Self::OutOfOrder => t.idle_queue(true),
            required => Queue::new(t.context(), self.properties() | required).map(Arc::new),
        }
    }
}

pub fn claims(t: &Ctx) -> Claims {
    t.probe(Claims::of).expect("the case needs command buffers")
}

/// A `CL_COMMAND_BUFFER_CAPABILITY_*`.
pub fn capability(name: &str, bit: u64) -> Need {
    Claims::need(name, move |claims| claims.capabilities & bit != 0)
}

pub fn simultaneous_use() -> Need {
    capability("simultaneous use of command buffers", CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR)
}

/// What it takes to enqueue a command buffer behind a submission of itself, with [`pipelining_flags`].
pub fn pipelining() -> Need {
    Claims::need("command buffers that can follow themselves", |it| {
        it.revision >= Revision::NEVER_PENDING
            || it.capabilities & CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR != 0
    })
}

pub fn pipelining_flags(t: &Ctx) -> u64 {
    if claims(t).revision < Revision::NEVER_PENDING { CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR } else { 0 }
}

pub fn unit() -> Unit {
    Unit::new(include_str!("step.cl"))
}

/// Starts declaring a test that has no kernel, or one of its own.
pub fn bare_test<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    needs: impl Fn(P) -> Need + 'static,
) -> Test<'s, P> {
    let test = suite.test(name, description).spec("OpenCL_API#_command_buffers").family("command_buffer");
    test.needs(move |p| Need::command_buffers() & needs(p)).timeout(20).cost(|_| 4)
}

/// Starts declaring a test that uses [`step`].
pub fn test<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    needs: impl Fn(P) -> Need + 'static,
) -> Test<'s, P> {
    bare_test(suite, name, description, needs).kernel(|_| unit())
}

pub struct Rig {
    pub buffer: CommandBuffer,
    pub queue: Arc<Queue>,
}

impl Rig {
    pub fn new(t: &Ctx, mode: Mode) -> Result<Self> {
        Self::with_flags(t, mode, 0)
    }

    pub fn with_flags(t: &Ctx, mode: Mode, flags: u64) -> Result<Self> {
        let queue = mode.queue(t)?;
        Ok(Self { buffer: CommandBuffer::new(&[&queue], flags)?, queue })
    }

    /// Records the only or last command, and finalizes.
    pub fn end_with(&self, kernel: &Kernel) -> Result<()> {
        self.buffer.record().with_point(false).kernel(kernel, &range())?;
        Ok(self.buffer.finalize()?)
    }

    /// Replays the command buffer, and waits until it can be replayed again.
    pub fn run(&self) -> Result<()> {
        self.queue.enqueue().replay(&self.buffer)?.wait()?;
        await_executable(&self.buffer);
        Ok(())
    }
}

/// Writes, and waits until other queues can see it: a blocking write promises only that `values` were taken.
pub fn put<T: Pod>(t: &Ctx, buffer: &Buffer<T>, values: &[T]) -> Result<()> {
    buffer.write(t.queue(), values)?;
    Ok(t.queue().finish()?)
}

/// A work-item for each word.
pub fn range() -> Range {
    Range::groups(WORDS, 1)
}

/// A new kernel that does what [`stepped`] does, after a delay of `steps`.
pub fn step(t: &Ctx, from: &dyn Arg, to: &dyn Arg, salt: u32, steps: u32) -> Result<Kernel> {
    let kernel = t.kernel()?;
    kernel.set_args(&[from, to, &3_u32, &salt, &steps])?;
    Ok(kernel)
}

/// The words after a step with each salt. The order of the steps shows.
pub fn stepped(words: &[u32], salts: &[u32]) -> Vec<u32> {
    let step = |word: u32, &salt| word.wrapping_mul(3).wrapping_add(salt);
    words.iter().map(|&word| salts.iter().fold(word, step)).collect()
}

/// A buffer of random words, which remembers them.
pub struct Cells {
    pub buffer: Buffer<u32>,
    pub first: Vec<u32>,
}

impl Cells {
    pub fn new(t: &Ctx) -> Result<Self> {
        let first = t.rng().vec(WORDS);
        Ok(Self { buffer: Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &first)?, first })
    }

    /// A step in place.
    pub fn step(&self, t: &Ctx, salt: u32, steps: u32) -> Result<Kernel> {
        step(t, &self.buffer, &self.buffer, salt, steps)
    }

    /// Checks that exactly these steps have run. It waits for no command buffer.
    pub fn went_through(&self, t: &Ctx, what: &str, salts: &[u32]) -> Result<()> {
        t.expect_slice(what, &self.buffer.read(t.queue())?, &stepped(&self.first, salts))
    }
}

/// A submission or a command that is held, and cells that it writes.
pub struct Watched<'a>(pub Option<Event>, pub &'a Cells);

impl Held for Watched<'_> {
    fn try_event(&self) -> Option<&Event> {
        self.0.as_ref()
    }

    fn name(&self) -> &str {
        "submission"
    }

    fn shows_effect(&self, spare: &Queue) -> ClResult<bool> {
        Ok(self.1.buffer.read(spare)? != self.1.first)
    }
}
