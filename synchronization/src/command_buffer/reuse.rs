//! One command buffer, many submissions: one after another, and at the same time.

use super::rig::{self, Cells, Mode, Rig, Watched, range, simultaneous_use};
use harness::{
    cl::command_buffer::{Revision, STATE_PENDING},
    kits::hold::Hold,
    prelude::*,
};

axis! { enum Between { Nothing = "nothing", Kernel = "kernel", Write = "write", Another = "another" } }

params! { struct Replays { between: Between, commands: u32 = [1, 400] } }
params! { struct Simultaneous { queue: Mode = Mode::ORDERS } }

pub fn register(suite: &mut Suite) {
    let about = "Each of many replays runs every command once, with other work between them.";
    rig::test(suite, "command_buffer_replays", about, |_| Need::nothing()).cost(|_| 40).run(replays);
    let about = "Submissions of one command buffer that are in flight together each run once.";
    rig::test(suite, "command_buffer_simultaneous", about, |p: Simultaneous| {
        p.queue.needs() & simultaneous_use()
    })
    .spec("OpenCL_API#simultaneous-use")
    .run(simultaneous);
    let about =
        "A command buffer is recording and then executable, and pending only in a version with that state.";
    rig::test(suite, "command_buffer_state", about, |()| Need::nothing())
        .spec("OpenCL_API#_command_buffer_lifecycle")
        .also_checks(&["OpenCL_API#clFinalizeCommandBufferKHR"])
        .of_queries()
        .run(state);
}

fn replays(t: &Ctx, p: Replays) -> Result<()> {
    let (rig, other, cells) = (Rig::new(t, Mode::InOrder)?, Rig::new(t, Mode::InOrder)?, Cells::new(t)?);
    let (kernels, plain) = ([cells.step(t, 1, 0)?, cells.step(t, 2, 0)?], cells.step(t, 9, 0)?);
    let recorded = Vec::from_iter((0..p.commands).map(|index| index % 2 + 1));
    for &salt in &recorded {
        rig.buffer.record().kernel(&kernels[salt as usize - 1], &range())?;
    }
    rig.buffer.finalize()?;
    other.end_with(&plain)?;
    let (first, mut salts) = (Memory::host(t.context(), &cells.first), Vec::new());
    for round in 0..(100 / p.commands).max(3) {
        match p.between {
            Between::Nothing => {}
            Between::Kernel => _ = rig.queue.enqueue().with_event(false).kernel(&plain, &range())?,
            Between::Write => _ = rig.queue.enqueue().write(&cells.buffer, 0, &first)?,
            Between::Another => other.run()?,
        }
        match p.between {
            Between::Nothing => {}
            Between::Write => salts.clear(),
            Between::Kernel | Between::Another => salts.push(9),
        }
        // Every other replay has no event.
        if round % 2 == 0 {
            rig.run()?;
        } else {
            rig.queue.enqueue().with_event(false).replay(&rig.buffer)?;
            rig.queue.finish()?;
            harness::kits::command::await_executable(&rig.buffer);
        }
        salts.extend(&recorded);
    }
    cells.went_through(t, "the cells after all replays", &salts)
}

fn simultaneous(t: &Ctx, p: Simultaneous) -> Result<()> {
    const SUBMISSIONS: u32 = 4;
    let rig = Rig::with_flags(t, p.queue, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR)?;
    let (cells, kernel) = (Cells::new(t)?, t.kernel_named("count")?);
    kernel.set_args(&[&cells.buffer])?;
    rig.end_with(&kernel)?;
    let gate = UserEvent::new(t.context())?;
    let submit =
        |_| Ok(Watched(Some(rig.queue.enqueue().after(&[&gate]).replay(&rig.buffer)?.event()), &cells));
    let held = (0..SUBMISSIONS).map(submit).collect::<Result<Vec<_>>>()?;
    t.go_on(Hold::new(t, &[&rig.queue]).release(&gate, &Vec::from_iter(&held)))?;
    Event::wait_all(&Vec::from_iter(held.iter().flat_map(|held| &held.0)))?;
    let expected = Vec::from_iter(cells.first.iter().map(|count| count.wrapping_add(SUBMISSIONS)));
    t.expect_slice("the counts of the runs", &cells.buffer.read(t.queue())?, &expected)
}

fn state(t: &Ctx, (): ()) -> Result<()> {
    let (rig, cells) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?);
    let is = |when: &str, state: u32| {
        t.expect_answer(&format!("the state {when}"), rig.buffer.info(CL_COMMAND_BUFFER_STATE_KHR), state)
    };
    let (recording, executable) =
        (CL_COMMAND_BUFFER_STATE_RECORDING_KHR, CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    is("when new", recording)?;
    rig.buffer.record().kernel(&cells.step(t, 1, 0)?, &range())?;
    is("with a command", recording)?;
    rig.buffer.finalize()?;
    is("when finalized", executable)?;
    let gate = UserEvent::new(t.context())?;
    let event = rig.queue.enqueue().after(&[&gate]).replay(&rig.buffer)?.event();
    is(
        "while held",
        if rig.buffer.revision() < Revision::NEVER_PENDING { STATE_PENDING } else { executable },
    )?;
    gate.complete()?;
    event.wait()?;
    // A driver that changes the state after it has woken the host is seen only now and then.
    for _ in 0..200 {
        harness::kits::command::await_executable(&rig.buffer);
        rig.queue.enqueue().replay(&rig.buffer)?.wait()?;
        is("when complete", executable)?;
    }
    Ok(())
}
