//! Mistakes in enqueuing a command buffer.

use crate::command_buffer::rig::{self, Cells, Mode, Rig, WORDS, claims};
use harness::{
    cl::{
        Context,
        command_buffer::{Claims, CommandBuffer, Revision},
    },
    kits::misuse::{Misuse, expect_refusal},
    prelude::*,
};

axis! {
    enum Mistake {
        NullBuffer = "null_buffer",
        Recording = "recording",
        /// A second submission without simultaneous use, in a version that has the pending state.
        Pending = "pending",
        CountWithoutQueues = "count_without_queues",
        QueuesWithoutCount = "queues_without_count",
        MoreQueues = "more_queues",
        ForeignQueue = "foreign_queue",
        OtherDevice = "other_device",
        /// In a version that demands the same properties of a substitute.
        OtherProperties = "other_properties",
    }
}

params! { struct Own { mistake: Mistake } }
params! { struct Common { mistake: Misuse } }

const CLAUSE: &str = "OpenCL_API#clEnqueueCommandBufferKHR";

pub fn register(suite: &mut Suite) {
    let before = |revision: Revision| {
        Claims::need(format!("cl_khr_command_buffer before {revision}"), move |it| it.revision < revision)
            .condition()
    };
    let needs = move |p: Own| match p.mistake {
        Mistake::Pending => before(Revision::NEVER_PENDING),
        Mistake::OtherProperties => before(Revision::ANY_SUBSTITUTE),
        Mistake::OtherDevice => Need::halves(),
        _ => Need::nothing(),
    };
    let about = "A command buffer is not run in the wrong state or on the wrong queues.";
    rig::bare_test(suite, "command_buffer_enqueue_errors", about, needs).spec(CLAUSE).of_misuse().run(own);
    let about = "A command buffer is not run with NULL as its queue, or with an invalid wait list.";
    rig::bare_test(suite, "command_buffer_bad_wait_list", about, |_| Need::nothing())
        .spec(CLAUSE)
        .of_misuse()
        .run(common);
}

/// A command buffer that would clear the cells.
fn clearing(t: &Ctx) -> Result<(Rig, Cells)> {
    let (rig, cells) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?);
    rig.buffer.record().fill(&cells.buffer, &[0], 0, WORDS)?;
    Ok((rig, cells))
}

fn has_not_run(t: &Ctx, rig: &Rig, cells: &Cells) -> Result<()> {
    rig.queue.finish()?;
    cells.went_through(t, "the cells after a refused submission", &[])
}

fn own(t: &Ctx, p: Own) -> Result<()> {
    let (rig, cells) = clearing(t)?;
    if p.mistake != Mistake::Recording {
        rig.buffer.finalize()?;
    }
    let (buffer, on, required) = (&rig.buffer, rig.queue.enqueue(), claims(t).required);
    let on_other = |queue: Queue| queue.enqueue().replay_as_substitute(buffer, &[]).map(drop);
    let incompatible = CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
    let (result, codes): (_, &[i32]) = match p.mistake {
        Mistake::NullBuffer => {
            (on.replay(&CommandBuffer::null(t.context())?).map(drop), &[CL_INVALID_COMMAND_BUFFER_KHR])
        }
        Mistake::Recording => (on.replay(buffer).map(drop), &[CL_INVALID_OPERATION]),
        Mistake::Pending => {
            let gate = UserEvent::new(t.context())?;
            on.after(&[&gate]).replay(buffer)?;
            return t.expect_error("pending", rig.queue.enqueue().replay(buffer), &[CL_INVALID_OPERATION]);
        }
        Mistake::CountWithoutQueues => (on.replay_claiming(buffer, 1, None).map(drop), &[CL_INVALID_VALUE]),
        Mistake::QueuesWithoutCount => {
            (on.replay_claiming(buffer, 0, Some(&[])).map(drop), &[CL_INVALID_VALUE])
        }
        Mistake::MoreQueues => (on.replay_as_substitute(buffer, &[t.queue()]).map(drop), &[CL_INVALID_VALUE]),
        Mistake::ForeignQueue if buffer.revision() < Revision::ANY_SUBSTITUTE => {
            (on_other(Queue::new(&t.foreign_context()?, required)?), &[CL_INVALID_CONTEXT, incompatible])
        }
        Mistake::ForeignQueue => {
            (on_other(Queue::new(&t.foreign_context()?, required)?), &[CL_INVALID_CONTEXT])
        }
        Mistake::OtherDevice => return other_device(t),
        Mistake::OtherProperties => {
            (on_other(Queue::new(t.context(), required ^ CL_QUEUE_PROFILING_ENABLE)?), &[incompatible])
        }
    };
    expect_refusal(t, (p.mistake.name(), codes), result, || has_not_run(t, &rig, &cells))
}

fn other_device(t: &Ctx) -> Result<()> {
    let halves = t.halves()?;
    let context = Context::new(&halves.each_ref().map(|half| half.device()))?;
    let queue = |half: usize| Queue::on(&context, halves[half].device(), claims(t).required);
    let (own, other) = (queue(0)?, queue(1)?);
    let buffer = CommandBuffer::new(&[&own], 0)?;
    buffer.finalize()?;
    let is_early = buffer.revision() < Revision::ANY_SUBSTITUTE;
    let code = if is_early { CL_INCOMPATIBLE_COMMAND_QUEUE_KHR } else { CL_INVALID_DEVICE };
    t.expect_error("other_device", other.enqueue().replay_as_substitute(&buffer, &[]), &[code])
}

fn common(t: &Ctx, p: Common) -> Result<()> {
    let (rig, cells) = clearing(t)?;
    rig.buffer.finalize()?;
    let submit = |on: harness::cl::Enqueue| on.replay_as_substitute(&rig.buffer, &[]).map(drop);
    p.mistake.expect_harmless(t, rig.queue.enqueue(), submit, || has_not_run(t, &rig, &cells))
}
