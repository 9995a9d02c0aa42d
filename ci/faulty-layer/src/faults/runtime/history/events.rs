//! Events, their callbacks and their answers, mixed up with earlier ones.

use super::prelude::*;
use crate::ffi::EventCallback;

const SET_STATUS: &str = "OpenCL_API#clSetUserEventStatus";

pub fn faults() -> Vec<Fault> {
    static CALLBACKS: Memo<Handle, (EventCallback, usize)> = Memo::new();
    static TRIGGERS: Memo<Handle, i32> = Memo::new();
    vec![
        fault(
            "OpenCL_API#event-info-table",
            "history_status_answer_cached",
            "A command that was asked for its status before it ended gives the same answer after \
             clFinish.",
        )
        .misreport(CL_EVENT_COMMAND_EXECUTION_STATUS, |q: &EventInfo, status: i32| {
            let first = answered::<EventInfo>(q.event, q.name, &status.to_ne_bytes());
            let finish = origin(q.event).and_then(|command| last::<Finish>(command.owner));
            match (first, finish) {
                (Some(first), Some(finish)) if first.serial < finish.serial => {
                    first.bytes.as_slice().try_into().map_or(status, i32::from_ne_bytes)
                }
                _ => status,
            }
        }),
        fault(
            "OpenCL_API#event-profiling-info-table",
            "history_relaunch_keeps_start_time",
            "A launch reports the start of the kernel's previous launch, if that was asked for.",
        )
        .rewrite(CL_PROFILING_COMMAND_START, |q: &ProfilingInfo, right| {
            let launch = origin(q.event).filter(|command| command.is::<Launch>())?;
            let first = answered::<ProfilingInfo>(launch.object, q.name, right)?;
            (first.serial < launch.serial).then(|| first.bytes.clone())
        }),
        fault(
            SET_STATUS,
            "history_recycled_user_event_fails",
            "A user event that follows a released one that had failed gets that failure in place of \
             CL_COMPLETE.",
        )
        .recall(
            |now| {
                let made = origin(now.object).filter(|_| now.key == [0])?;
                let old = released_before(&made)?;
                between::<SetUserEvent>(&old, &made).filter(|set| set.key != [0])
            },
            |c: &mut SetUserEvent, set| c.status = set.key[0] as i32,
        ),
        fault(
            SET_STATUS,
            "history_user_events_complete_in_order",
            "Completing the later of two user events in one wait list completes the earlier too.",
        )
        .hook(|c: SetUserEvent| {
            if last::<Preempted>(c.event).is_some() && last::<SetUserEvent>(c.event).is_none() {
                return CL_SUCCESS;
            }
            if let Some(event) = earlier_partner(c.event)
                && fires(c.status == CL_COMPLETE)
            {
                mark::<Preempted>(event, &[]);
                SetUserEvent { event, ..c }.forward();
            }
            c.forward()
        }),
        fault(
            "OpenCL_API#clSetEventCallback",
            "history_recycled_event_keeps_callback_data",
            "The callback of a user event that follows a released one with the same callback gets \
             that one's data.",
        )
        .recall(
            |now| {
                let made = origin(now.object).filter(|made| made.is::<CreateUserEvent>())?;
                let old = released_before(&made)?;
                between::<SetEventCallback>(&old, &made)
                    .filter(|set| set.key[0] == now.key[0] && set.key[1] != now.key[1])
            },
            |c: &mut SetEventCallback, set| c.data = set.key[1],
        ),
        fault(
            "OpenCL_API#clSetEventCallback",
            "history_late_callback_repeats_earlier",
            "Setting a callback on an event that has ended calls the event's previous callback again.",
        )
        .hook(|c: SetEventCallback| {
            if let Some((callback, data)) = CALLBACKS.swap(c.event, (c.callback, c.data))
                && fires(last::<SetEventCallback>(c.event).is_some() && status(c.event) == Some(CL_COMPLETE))
            {
                SetEventCallback { callback, data, ..c }.forward();
            }
            c.forward()
        }),
        fault(
            "OpenCL_API#clSetEventCallback",
            "history_callback_keeps_earlier_trigger",
            "A callback is called at the status of the event's previous callback, if both have one \
             function and that status comes first.",
        )
        .hook(|mut c: SetEventCallback| {
            let is_same = last::<SetEventCallback>(c.event).is_some_and(|old| old.key[0] == c.step().key[0]);
            if let Some(trigger) = TRIGGERS.swap(c.event, c.trigger)
                && fires(is_same && trigger > c.trigger)
            {
                c.trigger = trigger;
            }
            c.forward()
        }),
        fault(
            "OpenCL_API#clGetEventProfilingInfo",
            "history_early_profiling_query_sticks",
            "A command that was asked for its times before it ended never has any.",
        )
        .hook(|q: ProfilingInfo| {
            let code = q.forward();
            if code == CL_PROFILING_INFO_NOT_AVAILABLE && last::<ProfilingInfo>(q.event).is_none() {
                mark::<ProfilingInfo>(q.event, &[]);
            }
            if fires(code == CL_SUCCESS && last::<ProfilingInfo>(q.event).is_some()) {
                return CL_PROFILING_INFO_NOT_AVAILABLE;
            }
            code
        }),
    ]
}

/// The step of a user event that the fault has completed.
struct Preempted;

/// The making of the last user event that was released in the same context before `made`.
fn released_before(made: &Step) -> Option<Past> {
    let releases = steps(|step| step.is::<ReleaseEvent>() && step.serial < made.serial);
    releases
        .iter()
        .filter_map(|release| release.origin.clone())
        .find(|old| old.is::<CreateUserEvent>() && old.owner == made.owner)
}

/// A pending user event that is older than `event`, and shares a wait list with it.
fn earlier_partner(event: Handle) -> Option<Handle> {
    let made = origin(event)?;
    let lists = steps(|step| step.serial > made.serial && step.waits.contains(&event));
    lists.iter().flat_map(|step| step.waits.clone()).find(|&other| {
        origin(other).is_some_and(|it| it.is::<CreateUserEvent>() && it.serial < made.serial)
            && is_pending(other)
    })
}
