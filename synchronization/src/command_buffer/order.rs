//! The order of a whole command buffer among other commands, on its own queue and on a substitute.

use super::{
    chain::{Chain, Link},
    rig::{self, Cells, Mode, Rig, SLOW, Watched, claims, pipelining, pipelining_flags, range},
};
use harness::{
    cl::command_buffer::{Claims, Revision},
    kits::hold::Hold,
    prelude::*,
};

axis! {
    enum Sequence {
        AfterCommand = "after_command",
        BeforeCommand = "before_command",
        AfterAnother = "after_another",
        AfterItself = "after_itself",
        AroundCommand = "around_command",
    }
}
axis! {
    enum By {
        InOrder = "in_order",
        Event = "event",
        Barrier = "barrier",
        OtherQueue = "other_queue",
        OtherOutOfOrder = "other_out_of_order_queue",
    }
}

params! { struct Order { sequence: Sequence, by: By } }
params! { struct Substitute { recorded_to: Mode, run_on: Mode } }

impl Sequence {
    /// Each member is one of two command buffers, or a plain command.
    fn members(self) -> &'static [Option<usize>] {
        match self {
            Self::AfterCommand => &[None, Some(0)],
            Self::BeforeCommand => &[Some(0), None],
            Self::AfterAnother => &[Some(0), Some(1)],
            Self::AfterItself => &[Some(0), Some(0)],
            Self::AroundCommand => &[Some(0), None, Some(0)],
        }
    }

    fn repeats(self) -> bool {
        self >= Self::AfterItself
    }
}

impl By {
    fn mode(self) -> Mode {
        if matches!(self, Self::InOrder | Self::OtherQueue) { Mode::InOrder } else { Mode::OutOfOrder }
    }

    fn crosses_queues(self) -> bool {
        self >= Self::OtherQueue
    }
}

pub fn register(suite: &mut Suite) {
    let about =
        "A command buffer waits for a held command or command buffer, and is waited for, as a command is.";
    let needs = |p: Order| p.by.mode().needs() & pipelining().when(p.sequence.repeats());
    rig::test(suite, "command_buffer_order", about, needs)
        .spec("OpenCL_API#clEnqueueCommandBufferKHR")
        .cost(|_| 10)
        .run(order);
    let about = "On a substitute queue, a command buffer takes its place there and keeps the order that was recorded.";
    let needs = |p: Substitute| {
        let other = Need::command_buffers_since(Revision::ANY_SUBSTITUTE)
            & Need::out_of_order_queues().when(p.recorded_to == Mode::OutOfOrder);
        p.run_on.needs() & other.when(p.recorded_to != p.run_on)
    };
    rig::test(suite, "command_buffer_substitute_queue", about, needs)
        .spec("OpenCL_API#clEnqueueCommandBufferKHR")
        .cost(|_| 10)
        .run(substitute);
}

fn order(t: &Ctx, p: Order) -> Result<()> {
    let (cells, members) = (Cells::new(t)?, p.sequence.members());
    let first = Rig::with_flags(t, p.by.mode(), if p.sequence.repeats() { pipelining_flags(t) } else { 0 })?;
    let second = Chain::on(first.queue.clone(), None, Link::InOrder, 0)?.rig;
    first.end_with(&cells.step(t, 1, SLOW)?)?;
    second.end_with(&cells.step(t, 2, 0)?)?;
    let (buffers, plain) = ([&first.buffer, &second.buffer], cells.step(t, 9, SLOW)?);
    let mut queues = vec![first.queue.clone()];
    for _ in members.iter().skip(1).filter(|_| p.by.crosses_queues()) {
        queues.push(p.by.mode().queue(t)?);
    }
    let (gate, mut held) = (UserEvent::new(t.context())?, Vec::<Watched>::new());
    for (position, member) in members.iter().enumerate() {
        let queue = &queues[position % queues.len()];
        let earlier = held.last().and_then(|last| last.0.as_ref()).map(Event::retain).transpose()?;
        if earlier.is_some() && p.by == By::Barrier {
            queue.enqueue().barrier()?;
        }
        let wait_list = match &earlier {
            None => vec![&*gate],
            Some(event) if p.by == By::Event || p.by.crosses_queues() => vec![event],
            Some(_) => Vec::new(),
        };
        let on = queue.enqueue().after(&wait_list);
        let enqueued = match *member {
            None => on.kernel(&plain, &range()),
            Some(which) if queue.raw() == first.queue.raw() => on.replay(buffers[which]),
            Some(which) => on.replay_as_substitute(buffers[which], &[]),
        };
        held.push(Watched(Some(enqueued?.event()), &cells));
    }
    let queues = Vec::from_iter(queues.iter().map(|queue| &**queue));
    t.go_on(Hold::new(t, &queues).release(&gate, &Vec::from_iter(&held)))?;
    held.last().and_then(|last| last.0.as_ref()).expect("each has an event").wait()?;
    let salts = Vec::from_iter(members.iter().map(|member| member.map_or(9, |which| which as u32 + 1)));
    cells.went_through(t, "the cells after the last member", &salts)
}

fn substitute(t: &Ctx, p: Substitute) -> Result<()> {
    let (cells, queue) = (Cells::new(t)?, p.run_on.queue(t)?);
    let Claims { required, supported, .. } = claims(t);
    // A queue that is only recorded to need not be one on which command buffers can run.
    let own = match p.recorded_to {
        mode if mode == p.run_on => mode.queue(t)?,
        Mode::OutOfOrder => t.idle_queue(true)?,
        mode => Queue::new(t.context(), mode.properties())?.into(),
    };
    let link = if p.recorded_to == Mode::OutOfOrder { Link::Points } else { Link::InOrder };
    let mut chain = Chain::on(own, None, link, 0)?;
    for kernel in [cells.step(t, 1, SLOW)?, cells.step(t, 2, 0)?] {
        chain.push(|on| on.kernel(&kernel, &range()))?;
    }
    let (rig, gate) = (&chain.rig, UserEvent::new(t.context())?);
    rig.buffer.finalize()?;
    queue.enqueue().after(&[&gate]).barrier()?;
    let held = Watched(Some(queue.enqueue().replay_as_substitute(&rig.buffer, &[])?.event()), &cells);
    t.go_on(Hold::new(t, &[&queue]).release(&gate, &[&held]))?;
    drop(gate);
    queue.finish()?;
    cells.went_through(t, "the cells after a run on the substitute", &[1, 2])?;
    if required == 0 && p.recorded_to.properties() & !supported == 0 {
        harness::kits::command::await_executable(&rig.buffer);
        rig.run()?;
        cells.went_through(t, "the cells after a further run on its own queue", &[1, 2, 1, 2])?;
    }
    Ok(())
}
