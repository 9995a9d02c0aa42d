//! Updates of arguments: of each kind, in several commands, and while an earlier submission is held.

use super::{CLAUSE, Field, UPDATABLE};
use crate::command_buffer::{
    argument::{Argument, output},
    rig::{
        self, Cells, Mode, Rig, Watched, pipelining, pipelining_flags, range, simultaneous_use, step, stepped,
    },
};
use harness::{
    cl::command_buffer::{Update, Value},
    kits::hold::Hold,
    prelude::*,
};

axis! {
    enum Schedule {
        /// A run before, between and after two updates.
        InTurn = "in_turn",
        /// Two updates before the first run.
        Overwritten = "overwritten",
        /// Two updates of different arguments before the next run.
        Apart = "apart",
        /// One update that names each argument twice.
        OneList = "one_list",
    }
}
axis! {
    /// Where the second submission goes.
    enum Second { InOrder = "in_order", OutOfOrder = "out_of_order", OtherQueue = "other_queue" }
}

params! { struct Kinds { argument: Argument, schedule: Schedule } }
params! { struct Several { one_call: bool } }
params! { struct InFlight { second: Second, simultaneous: bool } }

pub fn register(suite: &mut Suite) {
    let about =
        "An update of each kind of argument lasts, and neither changes the kernel object nor follows it.";
    let needs = |p: Kinds| {
        p.argument.needs()
            & Field::Arguments.needs()
            & Field::ExecInfo.needs().when(p.argument == Argument::Indirect)
    };
    rig::bare_test(suite, "command_buffer_update_argument", about, needs)
        .spec(CLAUSE)
        .keep(|p| p.schedule < Schedule::Apart || p.argument == Argument::Uint)
        .kernel(|p| p.argument.unit())
        .run(kinds);
    let about = "Of several commands of one kernel, an update changes only those and only the arguments that it names.";
    rig::test(suite, "command_buffer_update_several", about, |_| Field::Arguments.needs())
        .spec(CLAUSE)
        .run(several);
    let about = "An update changes the next submission, and not one that has been enqueued and is held.";
    let needs = |p: InFlight| {
        let overlap = if p.simultaneous { simultaneous_use() } else { pipelining() };
        Field::Arguments.needs() & overlap & Mode::OutOfOrder.needs().when(p.second == Second::OutOfOrder)
    };
    rig::test(suite, "command_buffer_update_in_flight", about, needs).spec(CLAUSE).run(in_flight);
}

fn kinds(t: &Ctx, p: Kinds) -> Result<()> {
    let (rig, kernel) = (Rig::with_flags(t, Mode::InOrder, CL_COMMAND_BUFFER_MUTABLE_KHR)?, t.kernel()?);
    let given = (1..=3).map(|number| p.argument.standing_for(t, number)).collect::<Result<Vec<_>>>()?;
    let (out, one) = (output(t)?, Range::groups(1, 1));
    let run = |what, number: u32| {
        rig.run()?;
        given[number as usize - 1].were_used(t, what, &out, number)
    };
    kernel.set_arg(0, &out)?;
    given[0].set(&kernel)?;
    let fields =
        Field::Arguments.bit() | if p.argument == Argument::Indirect { Field::ExecInfo.bit() } else { 0 };
    let command =
        rig.buffer.record().properties(&[UPDATABLE, fields]).with_handle().kernel(&kernel, &one)?.command();
    rig.buffer.finalize()?;
    let (mut second, mut third) = (given[1].update(&command), given[2].update(&command));
    if p.schedule == Schedule::OneList {
        second.arguments.append(&mut third.arguments);
        rig.buffer.update(&[second])?;
        return t.advise("the order within a list is not laid down", run("the result of the last entry", 3));
    }
    if p.schedule == Schedule::Apart {
        let other_out = output(t)?;
        run("the result before an update", 1)?;
        rig.buffer.update(&[second])?;
        rig.buffer.update(&[Update::of(&command).argument(0, &other_out)])?;
        rig.run()?;
        return given[1].were_used(t, "the result of both updates", &other_out, 2);
    }
    if p.schedule == Schedule::InTurn {
        run("the result before an update", 1)?;
    }
    rig.buffer.update(&[second])?;
    if p.schedule == Schedule::InTurn {
        run("the result of an update", 2)?;
    }
    rig.buffer.update(&[third])?;
    run("the result of a second update", 3)?;
    t.queue().enqueue().kernel(&kernel, &one)?;
    t.go_on(given[0].were_used(t, "the result of the kernel object after an update", &out, 1))?;
    given[1].set(&kernel)?;
    run("the result of a further run", 3)
}

fn several(t: &Ctx, p: Several) -> Result<()> {
    let (rig, cells) = (Rig::with_flags(t, Mode::InOrder, CL_COMMAND_BUFFER_MUTABLE_KHR)?, Cells::new(t)?);
    let (kernel, other, mut commands) = (cells.step(t, 1, 0)?, cells.step(t, 1, 0)?, Vec::new());
    for kernel in [&kernel, &kernel, &kernel, &other] {
        // Without properties, all that the device can update is updatable.
        commands.push(rig.buffer.record().with_handle().kernel(kernel, &range())?.command());
    }
    rig.buffer.finalize()?;
    rig.run()?;
    let salted = |index: usize, salt: u32| Update::of(&commands[index]).argument(3, Value::plain(salt));
    let updates = [salted(2, 7), salted(0, 5), salted(3, 8)];
    updates.chunks(if p.one_call { 3 } else { 1 }).try_for_each(|updates| rig.buffer.update(updates))?;
    rig.run()?;
    cells.went_through(t, "the cells after the updates", &[1, 1, 1, 1, 5, 1, 7, 8])?;
    // An update of another argument leaves the earlier one in force, and an update of none changes nothing.
    rig.buffer
        .update(&[Update::of(&commands[0]).argument(4, Value::plain(100_u32)), Update::of(&commands[2])])?;
    rig.buffer.update(&[])?;
    rig.run()?;
    cells.went_through(t, "the cells after further updates", &[1, 1, 1, 1, 5, 1, 7, 8, 5, 1, 7, 8])
}

fn in_flight(t: &Ctx, p: InFlight) -> Result<()> {
    let mode = if p.second == Second::OutOfOrder { Mode::OutOfOrder } else { Mode::InOrder };
    let overlap = if p.simultaneous { CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR } else { pipelining_flags(t) };
    let rig = Rig::with_flags(t, mode, CL_COMMAND_BUFFER_MUTABLE_KHR | overlap)?;
    let (source, targets) = (Cells::new(t)?, [Cells::new(t)?, Cells::new(t)?]);
    let kernel = step(t, &source.buffer, &targets[0].buffer, 1, 0)?;
    let command = rig.buffer.record().with_handle().kernel(&kernel, &range())?.command();
    rig.buffer.finalize()?;
    let queue = if p.second == Second::OtherQueue { mode.queue(t)? } else { rig.queue.clone() };
    let gate = UserEvent::new(t.context())?;
    let first = rig.queue.enqueue().after(&[&gate]).replay(&rig.buffer)?.event();
    rig.buffer
        .update(&[Update::of(&command).argument(1, &targets[1].buffer).argument(3, Value::plain(2_u32))])?;
    let on = queue.enqueue().after(&[if p.simultaneous { &gate } else { &first }]);
    let second = on.replay_as_substitute(&rig.buffer, &[])?.event();
    let held = [Watched(Some(first), &targets[0]), Watched(Some(second), &targets[1])];
    t.go_on(Hold::new(t, &[&rig.queue, &queue]).release(&gate, &[&held[0], &held[1]]))?;
    Event::wait_all(&Vec::from_iter(held.iter().flat_map(|held| &held.0)))?;
    for (salt, what) in [(1, "the result of the held submission"), (2, "the result of the next submission")] {
        let got = targets[salt as usize - 1].buffer.read(t.queue())?;
        t.go_on(t.expect_slice(what, &got, &stepped(&source.first, &[salt])))?;
    }
    Ok(())
}
