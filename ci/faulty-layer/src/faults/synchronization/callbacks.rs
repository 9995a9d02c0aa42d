//! Event callbacks.

use super::reentry::{in_callback, watch_events};
use crate::faults::prelude::*;

const CALLBACK: Topic = Synchronization.topic("OpenCL_API#clSetEventCallback", &["event_*callback*"]);

/// The events and triggers that have a callback.
static REGISTERED: Memo<(Handle, i32), ()> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        CALLBACK
            .fault("callback_failure_as_complete", "The callback of a failed event is given CL_COMPLETE.")
            .hook(|c: SetEventCallback| {
                c.through(|status, call| call(if fires(status < 0) { CL_COMPLETE } else { status }))
            }),
        CALLBACK
            .fault("callback_failure_never_called", "The callback of a failed event is never called.")
            .reported("pocl/pocl#1430")
            .hook(|c: SetEventCallback| {
                c.through(|status, call| {
                    if !fires(status < 0) {
                        call(status);
                    }
                })
            }),
        CALLBACK.fault("callback_running_called_twice", "A CL_RUNNING callback is called twice.").replace(
            |c: &SetEventCallback| c.trigger == CL_RUNNING,
            |c| c.through(|status, call| (0..2).for_each(|_| call(status))),
        ),
        CALLBACK.fault("callback_submitted_status", "A CL_SUBMITTED callback is given CL_QUEUED.").replace(
            |c: &SetEventCallback| c.trigger == CL_SUBMITTED,
            |c| c.through(|status, call| call(if status < 0 { status } else { CL_QUEUED })),
        ),
        CALLBACK
            .fault("callback_complete_called_early", "A CL_COMPLETE callback is called on submission.")
            .replace(
                |c: &SetEventCallback| c.trigger == CL_COMPLETE && is_pending(c.event),
                |c| SetEventCallback { trigger: CL_SUBMITTED, ..c }.through(|_, call| call(CL_COMPLETE)),
            ),
        CALLBACK
            .fault("callback_late_never_called", "A callback set after completion is never called.")
            .replace(
                |c: &SetEventCallback| is_legal(c) && status(c.event) == Some(CL_COMPLETE),
                |_| CL_SUCCESS,
            ),
        CALLBACK
            .fault("callback_second_dropped", "An event keeps only one callback for each status.")
            .replace(
                |c: &SetEventCallback| is_legal(c) && REGISTERED.swap((c.event, c.trigger), ()).is_some(),
                |_| CL_SUCCESS,
            )
            .hook(|c: ReleaseEvent| {
                (CL_COMPLETE..=CL_SUBMITTED).for_each(|trigger| _ = REGISTERED.take((c.event, trigger)));
                c.forward()
            }),
        CALLBACK.fault("callback_accepts_queued", "CL_QUEUED is accepted as the trigger.").recode(
            CL_INVALID_VALUE,
            CL_SUCCESS,
            |c: &SetEventCallback| c.trigger == CL_QUEUED,
        ),
        watch_events(
            CALLBACK
                .fault("callback_profiling_deadlocks", "A profiling query inside a callback never returns."),
        )
        .reported("Mesa 24.1.1 release notes")
        .hang(|_: &ProfilingInfo| in_callback()),
    ]
}

fn is_legal(c: &SetEventCallback) -> bool {
    c.event != 0 && c.callback.is_some() && (CL_COMPLETE..=CL_SUBMITTED).contains(&c.trigger)
}
