//! Waits that end early, because an earlier wait is taken to have covered them.

use super::prelude::*;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#markers-barriers-waiting-for-events",
            "history_marker_merged_with_previous",
            "Out of order, a marker without a wait list, straight after one with a list, waits only for \
             that list.",
        )
        .recall(
            |now| {
                let before = commands(now.owner).into_iter().next()?;
                let is_held = |&event: &Handle| origin(event).is_some_and(|made| made.serial < before.serial);
                let merges = before.is::<Marker>() && !before.waits.is_empty() && now.waits.is_empty();
                (merges && before.waits.iter().all(is_held) && is_out_of_order(now.owner))
                    .then(|| before.waits.clone())
            },
            |c: &mut Marker, events| c.set_waits(Waits::of(events)),
        ),
        fault(
            "OpenCL_API#clFinish",
            "history_wait_for_last_command_idles_queue",
            "An out-of-order queue is not waited for once the host has waited for its latest command.",
        )
        .watching(watch::<WaitForEvents>)
        .replace(
            |c: &Finish| {
                matches!(&commands(c.queue)[..], [latest, _, ..] if was_waited_for(latest))
                    && is_out_of_order(c.queue)
            },
            |c| Flush { queue: c.queue }.forward(),
        ),
        fault(
            "OpenCL_API#clWaitForEvents",
            "history_wait_judged_by_first_event",
            "A wait returns at once if an earlier wait has covered the first of its events.",
        )
        .watching(watch::<WaitForEvents>)
        .refuse(CL_SUCCESS, |c: &WaitForEvents| {
            let events = c.list.read(c.count as usize);
            events.first().and_then(|&first| origin(first)).is_some_and(|made| was_waited_for(&made))
                && events.into_iter().any(is_pending)
        }),
        fault(
            "OpenCL_API#clEnqueueReadBuffer",
            "history_read_overtakes_barrier_after_finish",
            "A blocking read without an event overtakes the barriers of a queue that has had nothing else \
             since it was finished.",
        )
        .replace(
            |c: &Read| {
                let Some(finish) = last::<Finish>(c.queue) else { return false };
                let since = steps(|step| step.owner == c.queue && step.serial > finish.serial);
                c.blocking != CL_FALSE
                    && c.event.is_null()
                    && since.iter().all(|step| step.is::<Barrier>())
                    && since.iter().any(|step| !step.waits.is_empty())
            },
            |c| {
                let context = QueueInfo::ask(c.queue, CL_QUEUE_CONTEXT).unwrap_or(0);
                let queue = CreateQueue { context, device: queue_device(c.queue), flags: 0, code: Out::NULL }
                    .forward();
                let code = Read { queue, ..c }.forward();
                ReleaseQueue { queue }.forward();
                code
            },
        ),
    ]
}

fn commands(queue: Handle) -> Vec<Past> {
    past(queue).into_iter().filter(|step| step.owner == queue).collect()
}

/// Whether the host has waited for the event of a command.
fn was_waited_for(command: &Step) -> bool {
    let covers = |wait: &Step| wait.serial > command.serial && wait.key.contains(&command.event);
    !steps(|step| step.is::<WaitForEvents>() && covers(step)).is_empty()
}
