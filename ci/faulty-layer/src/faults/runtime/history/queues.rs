//! Queues that take after earlier ones, and order that is lost after some pattern of commands.

use super::prelude::*;

const PROPERTIES: &str = "OpenCL_API#queue-properties-table";
const EVENTS: &str = "OpenCL_API#event-objects";
const MARKERS: &str = "OpenCL_API#markers-barriers-waiting-for-events";

pub fn faults() -> Vec<Fault> {
    vec![
        recycle(
            fault(
                PROPERTIES,
                "history_recycled_queue_stays_out_of_order",
                "An in-order queue that follows a released out-of-order one is out of order.",
            ),
            |old, new| new | old & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        ),
        recycle(
            fault(
                PROPERTIES,
                "history_recycled_queue_lacks_profiling",
                "A queue that follows a released one without profiling has none either.",
            ),
            |old, new| new & (old | !CL_QUEUE_PROFILING_ENABLE),
        ),
        forget(
            fault(
                EVENTS,
                "history_second_queue_does_not_wait",
                "An event that a command of one queue waits for does not hold back those of another.",
            ),
            |now, event| waiters(event).iter().any(|other| other.owner != now.owner),
        ),
        forget(
            fault(
                EVENTS,
                "history_third_waiter_does_not_wait",
                "A command's event holds back only the first two commands that list it.",
            ),
            |_, event| !is_user_event(event) && waiters(event).len() >= 2,
        ),
        forget(
            fault(
                EVENTS,
                "history_release_of_spare_reference_ends_wait",
                "An event that was retained and released again holds back no later command.",
            ),
            |_, event| last::<ReleaseEvent>(event).is_some(),
        ),
        forget(
            fault(
                EVENTS,
                "history_flushed_event_taken_for_done",
                "An event of another queue is not waited for if that queue was flushed and has had a \
             command since.",
            ),
            |now, event| {
                origin(event).is_some_and(|command| {
                    let later = past(command.owner);
                    let flush =
                        later.iter().rposition(|step| step.is::<Flush>() && step.serial > command.serial);
                    !is_user_event(event)
                        && command.owner != now.owner
                        && flush.is_some_and(|at| later[..at].iter().any(|step| step.owner == command.owner))
                })
            },
        ),
        fault(
            MARKERS,
            "history_marker_chain_broken",
            "A marker does not wait for a marker of another queue that has a wait list itself.",
        )
        .reported("intel/compute-runtime@bdeccab7aa")
        .ignore_events(|c: &Marker, _, event| {
            origin(event).is_some_and(|other| {
                other.is::<Marker>() && other.owner != c.queue && !other.waits.is_empty()
            })
        }),
        fault(
            MARKERS,
            "history_barrier_after_finish_is_marker",
            "Out of order, a barrier holds nothing back once an earlier one has been finished.",
        )
        .replace(
            |c: &Barrier| {
                is_out_of_order(c.queue)
                    && last::<Barrier>(c.queue)
                        .zip(last::<Finish>(c.queue))
                        .is_some_and(|(barrier, finish)| barrier.serial < finish.serial)
            },
            |c| c.skip(),
        ),
        fault(
            "OpenCL_API#clFinish",
            "history_fills_leave_queue_idle",
            "A queue that has had only fills since it was last finished is not waited for.",
        )
        .replace(
            |c: &Finish| {
                let Some(finish) = last::<Finish>(c.queue) else { return false };
                let since = steps(|step| step.owner == c.queue && step.serial > finish.serial);
                !since.is_empty() && since.iter().all(|step| step.is::<Fill>())
            },
            |c| Flush { queue: c.queue }.forward(),
        ),
        forget(
            fault(
                EVENTS,
                "history_later_event_covers_earlier",
                "A queue that has waited for a command of an out-of-order queue takes that one's earlier \
             commands for done.",
            ),
            |now, event| {
                let Some(command) = origin(event).filter(|_| !is_user_event(event)) else { return false };
                let is_later = |&other: &Handle| {
                    origin(other).is_some_and(|it| it.owner == command.owner && it.serial > command.serial)
                };
                command.owner != now.owner
                    && origin(command.owner).is_some()
                    && is_out_of_order(command.owner)
                    && past(now.owner)
                        .iter()
                        .any(|step| step.serial > command.serial && step.waits.iter().any(is_later))
            },
        ),
    ]
}

/// A host queue gets the flags that `wrong` makes of its predecessor's on the same device and its own.
fn recycle(fault: Fault, wrong: fn(u64, u64) -> u64) -> Fault {
    let find = move |now: &Step| {
        let old = predecessor(now).filter(|old| old.key[0] == now.key[0])?;
        let (old, new) = (old.key[1] as u64, now.key[1] as u64);
        Some(wrong(old, new)).filter(|&flags| flags != new && !has(old | new, CL_QUEUE_ON_DEVICE))
    };
    fault.recall(find, |c: &mut CreateQueue, flags| c.flags = flags).recall(
        find,
        |c: &mut CreateQueueWithProperties, flags| {
            c.properties = with_property(c.properties, CL_QUEUE_PROPERTIES, flags as usize);
        },
    )
}

/// Launches and transfers of buffers do not wait for the events that `ignored` picks.
fn forget(fault: Fault, ignored: fn(&Step, Handle) -> bool) -> Fault {
    fn of<C: Command + Noted>(fault: Fault, ignored: fn(&Step, Handle) -> bool) -> Fault {
        fault.ignore_events(move |c: &C, _, event| ignored(&c.step(), event))
    }
    [of::<Launch>, of::<Read>, of::<Write>, of::<CopyBuffer>, of::<Fill>]
        .iter()
        .fold(fault, |fault, of| of(fault, ignored))
}

/// The commands that have listed an event.
fn waiters(event: Handle) -> Vec<Past> {
    origin(event)
        .map_or_else(Vec::new, |made| steps(|step| step.serial > made.serial && step.waits.contains(&event)))
}
