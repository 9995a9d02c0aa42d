//! Releasing a command buffer, and what it was recorded with.

use super::rig::{self, Cells, EVENTUALLY, Mode, Rig, SLOW, WORDS, range, stepped};
use harness::{
    cl::{Program, command_buffer::Revision},
    prelude::*,
};
use std::sync::mpsc;

axis! {
    enum Released {
        Recording = "while_recording",
        Running = "while_running",
        /// One of two references.
        Reference = "reference",
        Kernel = "kernel",
        Program = "program",
        Queue = "queue",
        Operand = "operand",
    }
}

params! { struct P { released: Released } }

pub fn register(suite: &mut Suite) {
    let about =
        "A command buffer outlasts its release while it runs, and keeps its kernels, queue and operands.";
    let needs = |p: P| Need::command_buffers_since(Revision::RETAINS).when(p.released >= Released::Kernel);
    rig::test(suite, "command_buffer_lifetime", about, needs)
        .also_checks(&["OpenCL_API#clRetainCommandBufferKHR", "OpenCL_API#clReleaseCommandBufferKHR"])
        .run(|t, p| if p.released == Released::Operand { operand(t) } else { others(t, p.released) });
}

fn others(t: &Ctx, released: Released) -> Result<()> {
    let (rig, cells) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?);
    let own = (released == Released::Program).then(|| t.build(&rig::unit())).transpose()?;
    let kernel = own.as_ref().map_or_else(|| t.kernel(), |program: &Program| program.kernel("test"))?;
    kernel.set_args(&[&cells.buffer, &cells.buffer, &3_u32, &1_u32, &SLOW])?;
    rig.buffer.record().kernel(&kernel, &range())?;
    let Rig { buffer, mut queue } = rig;
    if released == Released::Recording {
        drop(buffer);
        queue.enqueue().kernel(&kernel, &range())?.wait()?;
        return cells.went_through(t, "the cells after the release", &[1]);
    }
    buffer.finalize()?;
    match released {
        Released::Reference => buffer.while_retained(|| ())?,
        Released::Kernel | Released::Program => drop((kernel, own)),
        Released::Queue => queue = Mode::InOrder.queue(t)?,
        _ => {}
    }
    let submission = queue.enqueue().replay_as_substitute(&buffer, &[])?;
    if released == Released::Running {
        drop(buffer);
    }
    submission.wait()?;
    cells.went_through(t, "the cells after the release", &[1])
}

fn operand(t: &Ctx) -> Result<()> {
    const WHY: &str = "the specification says only that a command buffer should count its references";
    let (rig, source, cells) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?, Cells::new(t)?);
    let (sender, destroyed) = mpsc::channel();
    source.buffer.on_destroy(move |_| _ = sender.send(()))?;
    rig.buffer.record().copy((&source.buffer, 0), (&cells.buffer, 0), WORDS)?;
    rig.end_with(&cells.step(t, 1, 0)?)?;
    drop(source.buffer);
    for _ in 0..2 {
        if destroyed.try_recv().is_ok() {
            return Err(
                t.inconclusive(format_args!("the source of a recorded copy was destroyed, but {WHY}"))
            );
        }
        rig.run()?;
        t.expect_slice(
            "the cells after the release",
            &cells.buffer.read(t.queue())?,
            &stepped(&source.first, &[1]),
        )?;
    }
    drop(rig);
    let is_destroyed = destroyed.recv_timeout(EVENTUALLY / 10).is_ok();
    t.advise(WHY, t.expect(is_destroyed, "the source of a recorded copy outlives the command buffer"))
}
