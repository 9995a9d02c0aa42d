//! The order of commands: wait lists, markers, barriers, blocking calls and finishing.

use crate::faults::prelude::*;

const LISTS: Topic =
    Synchronization.topic("OpenCL_API#event-objects", &["event_wait*", "queue_*", "event_*"]);
const MARKS: Topic = Synchronization
    .topic("OpenCL_API#markers-barriers-waiting-for-events", &["*_marker*", "queue_*", "event_*"]);
const BLOCKS: Topic = Synchronization.topic("OpenCL_API#execution-model-sync", &["*blocking*", "queue_*"]);
const FINISH: Topic = Synchronization.topic("OpenCL_API#clFinish", &["*finish*", "queue_*"]);
const ORDER: Topic = Synchronization.topic("OpenCL_API#queue-properties-table", &["queue_*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        LISTS
            .fault(
                "kernel_waits_for_first_event_only",
                "A kernel waits only for the first event of its list.",
            )
            .ignore_events(|_: &Launch, position, _| position > 0),
        LISTS
            .fault("kernel_waits_for_eight_events", "A kernel waits for at most eight events.")
            .ignore_events(|_: &Launch, position, _| position >= 8),
        LISTS
            .fault("kernel_ignores_other_queues", "A kernel does not wait for commands of other queues.")
            .ignore_events(|c: &Launch, _, event| {
                EventInfo::ask(event, CL_EVENT_COMMAND_QUEUE)
                    .is_some_and(|queue: Handle| ![0, c.queue].contains(&queue))
            }),
        LISTS
            .fault("kernel_ignores_own_queue", "In an out-of-order queue, events of that queue are ignored.")
            .ignore_events(|c: &Launch, _, event| {
                is_out_of_order(c.queue) && EventInfo::ask(event, CL_EVENT_COMMAND_QUEUE) == Some(c.queue)
            }),
        LISTS
            .fault(
                "kernel_without_event_ignores_wait_list",
                "A kernel waits only if its own event is asked for.",
            )
            .ignore_events(|c: &Launch, _, _| c.event.is_null()),
        LISTS
            .fault("kernel_ignores_user_events", "A kernel does not wait for user events.")
            .ignore_events(|_: &Launch, _, event| is_user_event(event)),
        LISTS
            .fault("read_wait_list_code", "A read with a malformed wait list gives CL_INVALID_VALUE.")
            .recode(CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_VALUE, |_: &Read| true),
        LISTS.fault("kernel_accepts_foreign_event", "An event of another context is accepted.").hook(
            |mut c: Launch| match c.forward() {
                CL_INVALID_CONTEXT if fires(c.wait_count > 0) => {
                    c.set_waits(Waits::of(Vec::new()));
                    c.forward()
                }
                code => code,
            },
        ),
        LISTS
            .fault("write_ignores_user_events", "A buffer write does not wait for user events.")
            .ignore_events(|_: &Write, _, event| is_user_event(event)),
        LISTS
            .fault("read_ignores_wait_list", "A buffer read does not wait for its events.")
            .ignore_wait_list::<Read>(),
        LISTS
            .fault("copy_ignores_wait_list", "A buffer copy does not wait for its events.")
            .ignore_wait_list::<CopyBuffer>(),
        LISTS
            .fault("fill_ignores_wait_list", "A buffer fill does not wait for its events.")
            .ignore_wait_list::<Fill>(),
        LISTS
            .fault("map_ignores_wait_list", "A buffer map does not wait for its events.")
            .ignore_wait_list::<Map>(),
        LISTS
            .fault("unmap_ignores_wait_list", "An unmap does not wait for its events.")
            .ignore_wait_list::<Unmap>(),
        MARKS
            .fault("marker_ignores_last_event", "A marker does not wait for the last of several events.")
            .ignore_events(|c: &Marker, position, _| position > 0 && position + 1 == c.wait_count as usize),
        MARKS
            .fault(
                "marker_without_list_completes",
                "Out of order, a marker without a list waits for nothing.",
            )
            .replace(
                |c: &Marker| c.wait_count == 0 && c.wait_list.is_null() && is_out_of_order(c.queue),
                unbound,
            ),
        MARKS
            .fault("marker_accepts_list_without_count", "A list with a count of 0 is accepted.")
            .alter(|c: &Marker| c.wait_count == 0 && !c.wait_list.is_null(), |c| c.wait_list = List::NULL),
        MARKS
            .fault("queue_barrier_is_marker", "Out of order, a barrier does not hold back later commands.")
            .replace(|c: &Barrier| is_out_of_order(c.queue), |c| c.skip()),
        MARKS
            .fault("queue_barrier_ignores_wait_list", "A barrier does not wait for its events.")
            .ignore_wait_list::<Barrier>(),
        BLOCKS
            .fault("read_returns_early", "A blocking read returns while its wait list is pending.")
            .return_early(|c: &mut Read| &mut c.blocking),
        BLOCKS
            .fault("map_returns_early", "A blocking map returns while its wait list is pending.")
            .return_early(|c: &mut Map| &mut c.blocking),
        BLOCKS.fault("read_hides_failed_event", "A blocking read behind a failed event succeeds.").recode(
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            CL_SUCCESS,
            |c: &Read| c.event.is_null(),
        ),
        FINISH
            .fault("finish_out_of_order_only_flushes", "Finishing an out-of-order queue does not wait.")
            .replace(|c: &Finish| is_out_of_order(c.queue), |c| Flush { queue: c.queue }.forward()),
        finish_once(
            FINISH.fault("finish_after_flush_returns", "Finishing does not wait if a flush came before."),
        ),
        ORDER
            .fault("profiling_queue_out_of_order", "A queue with profiling runs its commands out of order.")
            .alter(|c: &CreateQueue| c.flags == CL_QUEUE_PROFILING_ENABLE, |c| c.flags = UNORDERED)
            .alter(
                |c: &CreateQueueWithProperties| {
                    let wanted = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
                    wanted.iter().enumerate().all(|(index, &word)| c.properties.get(index) == Some(word))
                },
                |c| c.properties.edit(3, |list| list[1] = UNORDERED),
            ),
    ]
}

const UNORDERED: u64 = CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

/// Enqueues the marker behind nothing but a finished event.
fn unbound(mut marker: Marker) -> i32 {
    let context = QueueInfo::ask(marker.queue, CL_QUEUE_CONTEXT).unwrap_or_default();
    let event = CreateUserEvent { context, code: Out::NULL }.forward();
    SetUserEvent { event, status: CL_COMPLETE }.forward();
    marker.set_waits(Waits::of(vec![event]));
    let code = marker.forward();
    ReleaseEvent { event }.forward();
    code
}

fn finish_once(fault: Fault) -> Fault {
    static FLUSHED: Memo<Handle, ()> = Memo::new();
    fault
        .hook(|c: Flush| {
            let code = c.forward();
            if code == CL_SUCCESS {
                FLUSHED.swap(c.queue, ());
            }
            code
        })
        .replace(|c: &Finish| FLUSHED.take(c.queue).is_some(), |c| Flush { queue: c.queue }.forward())
}
