//! Command buffers of two queues or two devices, and their remapping to other queues.

use super::{
    chain::{Chain, Link},
    info::answers,
    operands::{alone, result, write},
    rig::{self, BYTES, Cells, Mode, Rig, SLOW, WORDS, range, stepped},
    update::Field,
};
use harness::{
    cl::{
        Context,
        command_buffer::{Claims, Update},
    },
    kits::command::Command,
    prelude::*,
};

params! { struct Queues { substitute: bool } }
params! { struct Remapped { command: Command = Command::RECORDABLE, automatic: bool, finalized: bool } }

const REMAP: &str = "OpenCL_API#clRemapCommandBufferKHR";

fn platform(name: &str, bit: u64) -> Need {
    Claims::need(name, move |claims| claims.multi_device.is_some_and(|bits| bits & bit != 0))
}

pub fn remapping() -> Need {
    platform("remapping of command buffers", CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR)
}

pub fn register(suite: &mut Suite) {
    const CLAUSE: &str = "OpenCL_API#_command_buffers_and_multiple_devices";
    let about =
        "A command buffer of two queues reports both, runs on two others, and has an event without a queue.";
    rig::test(suite, "command_buffer_two_queues", about, |_| Link::TwoQueues.needs())
        .spec(CLAUSE)
        .run(two_queues);
    let about = "Sync points order the commands of two sub-devices.";
    let universal =
        platform("sync points between all devices", CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR);
    rig::bare_test(suite, "command_buffer_two_devices", about, move |()| universal.clone() & Need::halves())
        .spec(CLAUSE)
        .cost(|()| 300)
        .run(two_devices);
    let about = "A remapped command buffer has the state and the commands of the original, and outlives it.";
    let needs = |p: Remapped| {
        let automatic = platform("automatic remapping", CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR);
        p.command.needs_to_record() & remapping() & automatic.when(p.automatic)
    };
    rig::test(suite, "command_buffer_remap", about, needs).spec(REMAP).run(remap);
    let about = "A remapped handle updates the copy of a command buffer, and not the original.";
    rig::test(suite, "command_buffer_remap_handles", about, |()| remapping() & Field::Global.needs())
        .spec(REMAP)
        .run(handles);
}

fn two_queues(t: &Ctx, p: Queues) -> Result<()> {
    let (mut chain, cells) = (Chain::new(t, Link::TwoQueues, 0)?, Cells::new(t)?);
    for kernel in [cells.step(t, 1, SLOW)?, cells.step(t, 2, SLOW)?] {
        chain.push(|on| on.kernel(&kernel, &range()))?;
    }
    let (Rig { buffer, queue }, second) = (&chain.rig, chain.second.as_ref().expect("there are two queues"));
    buffer.finalize()?;
    t.expect_answer(
        "CL_COMMAND_BUFFER_NUM_QUEUES_KHR",
        buffer.info(CL_COMMAND_BUFFER_NUM_QUEUES_KHR),
        2_u32,
    )?;
    let (query, listed) = (CL_COMMAND_BUFFER_QUEUES_KHR, [queue, second].map(|queue| queue.raw() as usize));
    answers(t, buffer, ("CL_COMMAND_BUFFER_QUEUES_KHR", query), bytemuck::bytes_of(&listed))?;
    let others = [Mode::InOrder.queue(t)?, Mode::InOrder.queue(t)?];
    let event = match p.substitute {
        true => others[0].enqueue().replay_as_substitute(buffer, &[&others[1]])?.event(),
        false => queue.enqueue().replay(buffer)?.event(),
    };
    t.expect_answer("CL_EVENT_COMMAND_QUEUE", event.info(CL_EVENT_COMMAND_QUEUE), 0_usize)?;
    event.wait()?;
    cells.went_through(t, "the cells after a replay", &[1, 2])
}

fn two_devices(t: &Ctx, (): ()) -> Result<()> {
    let halves = t.halves()?;
    let context = Context::new(&halves.each_ref().map(|half| half.device()))?;
    let queue = |half: usize| Queue::on(&context, halves[half].device(), rig::claims(t).required);
    let (program, first) = (t.build_in(&context, &rig::unit())?, t.rng().vec::<u32>(WORDS));
    let cells = Buffer::from_slice(&context, CL_MEM_READ_WRITE, &first)?;
    let mut chain = Chain::on(queue(0)?.into(), Some(queue(1)?.into()), Link::TwoQueues, 0)?;
    for salt in 1..=4_u32 {
        let kernel = program.kernel("test")?;
        kernel.set_args(&[&cells, &cells, &3_u32, &salt, &SLOW])?;
        chain.push(|on| on.kernel(&kernel, &range()))?;
    }
    chain.rig.buffer.finalize()?;
    chain.rig.run()?;
    t.expect_slice(
        "the cells after a replay",
        &cells.read(&chain.rig.queue)?,
        &stepped(&first, &[1, 2, 3, 4]),
    )
}

fn remap(t: &Ctx, p: Remapped) -> Result<()> {
    let (original, operation, cells) = (Rig::new(t, Mode::InOrder)?, alone(t, p.command)?, Cells::new(t)?);
    let kernel = cells.step(t, 1, 0)?;
    original.buffer.record().kernel(&kernel, &range())?;
    operation.record(original.buffer.record())?;
    // The copy is of the command, not of what the kernel object has become.
    kernel.set_arg(3, &2_u32)?;
    if p.finalized {
        original.buffer.finalize()?;
    }
    let (state, queue) =
        (original.buffer.info::<u32>(CL_COMMAND_BUFFER_STATE_KHR)?, Mode::Profiled.queue(t)?);
    let copy = Rig { buffer: original.buffer.remap(p.automatic, &[&queue], &[])?.0, queue };
    drop(original);
    t.expect_answer("the state of the copy", copy.buffer.info(CL_COMMAND_BUFFER_STATE_KHR), state)?;
    t.expect_answer(
        "the queue of the copy",
        copy.buffer.info(CL_COMMAND_BUFFER_QUEUES_KHR),
        copy.queue.raw() as usize,
    )?;
    if !p.finalized {
        copy.buffer.finalize()?;
    }
    let bytes = t.rng().vec(BYTES);
    write(t, &operation.source, &bytes)?;
    copy.run()?;
    t.go_on(cells.went_through(t, "the cells after a replay of the copy", &[1]))?;
    t.expect_slice(
        "the target after a replay of the copy",
        &operation.target.read(t.queue())?,
        &result(p.command, bytes),
    )
}

fn handles(t: &Ctx, (): ()) -> Result<()> {
    let (original, cells) =
        (Rig::with_flags(t, Mode::InOrder, CL_COMMAND_BUFFER_MUTABLE_KHR)?, Cells::new(t)?);
    let command = original.buffer.record().with_handle().kernel(&cells.step(t, 1, 0)?, &range())?.command();
    original.buffer.finalize()?;
    let queue = Mode::InOrder.queue(t)?;
    let (buffer, commands) = original.buffer.remap(false, &[&queue], &[&command])?;
    let copy = Rig { buffer, queue };
    copy.buffer.update(&[Update { global: Some([1; 3]), ..Update::of(&commands[0]) }])?;
    copy.run()?;
    original.run()?;
    let expected = [stepped(&cells.first[..1], &[1, 1]), stepped(&cells.first[1..], &[1])].concat();
    t.expect_slice("the cells after both replays", &cells.buffer.read(t.queue())?, &expected)
}
