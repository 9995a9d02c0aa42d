//! What holds for every kind of object: the forms of its creation and its queries, its references, its callbacks.

mod actions;
mod again;
mod codes;
mod context;
mod cycle;
mod forms;
mod invalid;
mod kernel;
mod lifetime;
mod platform;
mod queries;
mod releases;

use crate::buffer::{bytes_range, stirred};
use harness::{cl::Context, prelude::*};

const LEN: usize = 67;
const WORD: usize = size_of::<usize>();

pub fn register(suite: &mut Suite) {
    queries::register(suite);
    kernel::register(suite);
    platform::register(suite);
    context::register(suite);
    codes::register(suite);
    lifetime::register(suite);
    releases::register(suite);
    actions::register(suite);
    invalid::register(suite);
    cycle::register(suite);
    again::register(suite);
}

/// The handle of the tested device's platform, as a property of a context.
fn platform_property(t: &Ctx) -> Result<[isize; 2]> {
    Ok([CL_CONTEXT_PLATFORM, t.device().info(CL_DEVICE_PLATFORM)?])
}

/// A buffer of random bytes, and those bytes.
fn random_buffer(t: &Ctx, context: &Context) -> Result<(Buffer<u8>, Vec<u8>)> {
    let bytes = t.rng().vec(LEN);
    Ok((Buffer::from_slice(context, CL_MEM_READ_WRITE, &bytes)?, bytes))
}

/// Checks that a queue and a buffer of one context work together.
fn exercise(t: &Ctx, queue: &Queue, buffer: &Buffer<u8>) -> Result<()> {
    let bytes = t.rng().vec(buffer.len());
    buffer.write(queue, &bytes)?;
    t.expect_slice("a buffer that was written and read", &buffer.read(queue)?, &bytes)
}

/// Checks that a context can make a queue and a buffer that work.
fn exercise_context(t: &Ctx, context: &Context) -> Result<()> {
    exercise(t, &Queue::new(context, 0)?, &random_buffer(t, context)?.0)
}

/// The operands of a launch of `bytes_unit`.
struct Stir {
    to: Buffer<u8>,
    from: Buffer<u8>,
    expected: Vec<u8>,
}

impl Stir {
    fn new(t: &Ctx, context: &Context) -> Result<Self> {
        let ((to, _), (from, bytes)) = (random_buffer(t, context)?, random_buffer(t, context)?);
        Ok(Self { to, from, expected: stirred(&bytes, 3) })
    }

    fn launch(&self, queue: &Queue, kernel: &Kernel) -> Result<Event> {
        kernel.set_args(&[&self.to, &self.from, &3_u8])?;
        Ok(queue.enqueue().kernel(kernel, &bytes_range(LEN))?.event())
    }

    fn check(&self, t: &Ctx, queue: &Queue) -> Result<()> {
        t.expect_slice("the kernel's result", &self.to.read(queue)?, &self.expected)
    }

    fn run(&self, t: &Ctx, queue: &Queue, kernel: &Kernel) -> Result<()> {
        self.launch(queue, kernel)?;
        self.check(t, queue)
    }
}

/// Enqueues some milliseconds of work, so that what follows has hardly begun when the host goes on.
fn delay(t: &Ctx, queue: &Queue) -> Result<()> {
    let words = (t.caps().max_alloc_size / 128).clamp(1, 1 << 15) as usize * 32;
    let ballast = Buffer::<u32>::new(queue.context(), CL_MEM_READ_WRITE, words)?;
    for round in 0..8 {
        queue.enqueue().with_event(false).fill(&ballast, &[round; 32], 0, words)?;
    }
    Ok(())
}
