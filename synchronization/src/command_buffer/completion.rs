//! The wait list and the event of a whole command buffer.

use super::rig::{self, Cells, EVENTUALLY, Mode, Rig, SLOW, Watched, range};
use harness::{
    cl::command_buffer::Revision,
    kits::{
        hold::{Hold, Stage, status_name},
        rendezvous::eventually,
    },
    prelude::*,
};
use std::sync::mpsc;

axis! {
    /// How the host learns of the end.
    enum Sign {
        Wait = "wait",
        /// One wait for the events of two command buffers.
        WaitForTwo = "wait_for_two",
        Finish = "finish",
        FinishWithoutEvent = "finish_without_event",
        Status = "status",
        Callback = "callback",
    }
}

params! { struct Completion { sign: Sign, gates: usize = [0, 1, 3], queue: Mode = Mode::ORDERS } }
params! { struct Empty { queue: Mode = Mode::ORDERS } }
params! { struct Facts { queue: Mode, substitute: bool, empty: bool } }

pub fn register(suite: &mut Suite) {
    let about = "No command of a command buffer starts before its wait list ends, and all have run at each sign of its end.";
    rig::test(suite, "command_buffer_completion", about, |p: Completion| p.queue.needs())
        .spec("OpenCL_API#clEnqueueCommandBufferKHR")
        .cost(|_| 10)
        .run(completion);
    let about = "A command buffer without commands can be enqueued, and its event waits for the wait list.";
    rig::bare_test(suite, "command_buffer_empty", about, |p: Empty| p.queue.needs())
        .spec("OpenCL_API#clEnqueueCommandBufferKHR")
        .run(empty);
    let about = "The event of a command buffer has its type, queue, context and times.";
    let needs = |p: Facts| {
        let is_other = p.substitute && p.queue == Mode::Profiled;
        p.queue.needs() & Need::command_buffers_since(Revision::ANY_SUBSTITUTE).when(is_other)
    };
    rig::test(suite, "command_buffer_event_info", about, needs)
        .spec("OpenCL_API#clGetEventInfo")
        .of_queries()
        .also_wimpy(|p| p.queue == Mode::Profiled && !p.empty)
        .run(facts);
}

fn completion(t: &Ctx, p: Completion) -> Result<()> {
    // Two commands that nothing orders, of which the first ends last.
    let (rig, slow, fast) = (Rig::new(t, p.queue)?, Cells::new(t)?, Cells::new(t)?);
    let kernels = [slow.step(t, 1, SLOW)?, fast.step(t, 2, 0)?];
    rig.buffer.record().kernel(&kernels[0], &range())?;
    rig.end_with(&kernels[1])?;
    let (other, others) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?);
    other.end_with(&others.step(t, 3, SLOW)?)?;

    let gates = (0..p.gates).map(|_| UserEvent::new(t.context())).collect::<Result<Vec<_>, _>>()?;
    let on = rig.queue.enqueue().after(&Vec::from_iter(gates.iter().map(|gate| &**gate)));
    let enqueued = on.with_event(p.sign != Sign::FinishWithoutEvent).replay(&rig.buffer)?;
    let event = enqueued.try_event().map(Event::retain).transpose()?;
    let (sender, calls) = mpsc::channel();
    if let (Sign::Callback, Some(event)) = (p.sign, &event) {
        event.on(CL_COMPLETE, move |_, status| _ = sender.send(status))?;
    }
    // A callback of the host's own on a gate must not displace the command buffer that waits for it.
    let (sender, gate_calls) = mpsc::channel();
    for gate in gates.iter().filter(|_| p.sign == Sign::Callback) {
        let sender = sender.clone();
        gate.on(CL_COMPLETE, move |_, _| _ = sender.send(()))?;
    }
    let held = [Watched(event, &slow), Watched(None, &fast)];
    let mut stages = Vec::from_iter(gates.iter().map(|gate| Stage { gate, held: held.iter().collect() }));
    t.rng().shuffle(&mut stages);
    if !stages.is_empty() {
        let not_called =
            || t.expect(calls.try_recv().is_err(), "the callback came while the submission was held");
        t.go_on(Hold::new(t, &[&rig.queue]).release_in_turn(&stages, not_called))?;
    }

    let status = || held[0].0.as_ref().map_or(Ok(CL_COMPLETE), Event::status);
    match p.sign {
        Sign::Wait => enqueued.wait()?,
        Sign::WaitForTwo => {
            Event::wait_all(&[&enqueued.event(), &other.queue.enqueue().replay(&other.buffer)?.event()])?;
            others.went_through(t, "the cells of the second command buffer", &[3])?;
        }
        Sign::Finish | Sign::FinishWithoutEvent => rig.queue.finish()?,
        Sign::Status => {
            rig.queue.flush()?;
            let ended = eventually(EVENTUALLY, || !status().is_ok_and(|status| status > CL_COMPLETE));
            t.expect(ended, "a flushed command buffer never ended")?;
            // Reading a status is no synchronization point.
            enqueued.wait()?;
        }
        Sign::Callback => {
            rig.queue.flush()?;
            t.expect_eq(
                "the status of the callback",
                calls.recv_timeout(EVENTUALLY).ok(),
                Some(CL_COMPLETE),
            )?;
            let all_came = gates.iter().all(|_| gate_calls.recv_timeout(EVENTUALLY).is_ok());
            t.go_on(t.expect(all_came, "the callback of a gate never came"))?;
        }
    }
    let status = status()?;
    t.go_on(
        t.expect(status == CL_COMPLETE, format!("incomplete at its end: it is {}", status_name(status))),
    )?;
    slow.went_through(t, "the cells at its end", &[1])?;
    fast.went_through(t, "the cells at its end", &[2])
}

fn empty(t: &Ctx, p: Empty) -> Result<()> {
    let rig = Rig::new(t, p.queue)?;
    rig.buffer.finalize()?;
    rig.run()?;
    let gate = UserEvent::new(t.context())?;
    let event = rig.queue.enqueue().after(&[&gate]).replay(&rig.buffer)?.event();
    t.go_on(Hold::new(t, &[&rig.queue]).release(&gate, &[&event]))?;
    event.wait()?;
    t.expect_answer("CL_EVENT_COMMAND_EXECUTION_STATUS", event.status(), CL_COMPLETE)
}

fn facts(t: &Ctx, p: Facts) -> Result<()> {
    // It is the queue of the submission that decides about profiling.
    let own = if p.substitute && p.queue == Mode::Profiled { Mode::InOrder } else { p.queue };
    let (rig, cells) = (Rig::new(t, own)?, Cells::new(t)?);
    if p.empty {
        rig.buffer.finalize()?
    } else {
        rig.end_with(&cells.step(t, 1, 0)?)?
    }
    let queue = if p.substitute { p.queue.queue(t)? } else { rig.queue.clone() };
    let submit = || match p.substitute {
        true => queue.enqueue().replay_as_substitute(&rig.buffer, &[]),
        false => queue.enqueue().replay(&rig.buffer),
    };
    let event = submit()?.event();
    let (status, references) = (event.status()?, event.info::<u32>(CL_EVENT_REFERENCE_COUNT)?);
    t.go_on(t.expect((CL_COMPLETE..=CL_QUEUED).contains(&status), format!("an unknown status: {status}")))?;
    t.go_on(t.expect(references > 0, "CL_EVENT_REFERENCE_COUNT: it is 0"))?;
    t.expect_answer(
        "CL_EVENT_COMMAND_TYPE",
        event.info(CL_EVENT_COMMAND_TYPE),
        CL_COMMAND_COMMAND_BUFFER_KHR,
    )?;
    t.expect_answer("CL_EVENT_COMMAND_QUEUE", event.info(CL_EVENT_COMMAND_QUEUE), queue.raw() as usize)?;
    t.expect_answer("CL_EVENT_CONTEXT", event.info(CL_EVENT_CONTEXT), t.context().raw() as usize)?;
    event.wait()?;
    t.expect_answer("CL_EVENT_COMMAND_EXECUTION_STATUS", event.status(), CL_COMPLETE)?;
    if queue.info::<u64>(CL_QUEUE_PROPERTIES)? & CL_QUEUE_PROFILING_ENABLE == 0 {
        let time = event.time(CL_PROFILING_COMMAND_END);
        return t.expect_error("a time without profiling", time, &[CL_PROFILING_INFO_NOT_AVAILABLE]);
    }
    harness::kits::command::await_executable(&rig.buffer);
    let next = submit()?.event();
    next.wait()?;
    in_sequence(t, [&event, &next]).citing("OpenCL_API#clGetEventProfilingInfo")
}

/// Checks the times of two submissions, of which the second was made after the first had ended.
fn in_sequence(t: &Ctx, events: [&Event; 2]) -> Result<()> {
    for event in events {
        let times = (CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END).map(|name| event.time(name));
        let times = times.collect::<Result<Vec<_>, _>>()?;
        t.expect(times.is_sorted(), format!("the times from queued to end go backwards: {times:?}"))?;
    }
    let (end, start) =
        (events[0].time(CL_PROFILING_COMMAND_END)?, events[1].time(CL_PROFILING_COMMAND_START)?);
    t.expect(
        end <= start,
        format!("a submission starts before the last one ends: at {start}, not from {end}"),
    )
}
