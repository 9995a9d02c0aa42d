//! Callbacks that call the driver, and the callbacks of builds.

use crate::faults::prelude::*;
use std::cell::Cell;

const HINTS: &[&str] = &["callback_*", "*_callback*"];
const EVENT: Topic = Synchronization.topic("OpenCL_API#clSetEventCallback", HINTS);
const DESTRUCTOR: Topic = Runtime.topic("OpenCL_API#clSetMemObjectDestructorCallback", HINTS);
const BUILD: Topic = Runtime.topic("OpenCL_API#clBuildProgram", &["callback_*", "program_*"]);
const LINK: Topic = Runtime.topic("OpenCL_API#clLinkProgram", &["callback_*", "program_*"]);

thread_local! {
    /// The object whose watched callback this thread is in, or 0.
    static SUBJECT: Cell<Handle> = const { Cell::new(0) };
}

pub fn faults() -> Vec<Fault> {
    let event = |name, description| watch_events(EVENT.fault(name, description));
    vec![
        event("callback_release_deadlocks", "A callback that releases its own event never returns.")
            .hang(|c: &ReleaseEvent| in_callback() && SUBJECT.get() == c.event),
        event("callback_retain_lost", "A callback that retains its own event adds no reference.")
            .replace(|c: &RetainEvent| in_callback() && SUBJECT.get() == c.event, |_| CL_SUCCESS),
        event("callback_failure_set_as_complete", "A user event that a callback sets to an error completes.")
            .alter(|c: &SetUserEvent| in_callback() && c.status < 0, |c| c.status = CL_COMPLETE),
        event("callback_launch_dropped", "A kernel that a callback enqueues completes without running.")
            .replace(|_: &Launch| in_callback(), |c| c.skip()),
        event(
            "callback_flush_deadlocks",
            "A callback that flushes the queue of its own event never returns.",
        )
        .hang(|c: &Flush| {
            in_callback() && EventInfo::ask(SUBJECT.get(), CL_EVENT_COMMAND_QUEUE) == Some(c.queue)
        }),
        EVENT
            .fault(
                "callback_set_in_callback_dropped",
                "A callback that another callback sets is never called.",
            )
            .hook(|c: SetEventCallback| if fires(in_callback()) { CL_SUCCESS } else { watched_event(c) }),
        DESTRUCTOR
            .fault(
                "destructor_release_deadlocks",
                "A destructor that releases another memory object never returns.",
            )
            .hook(|c: SetMemDestructor| {
                let ObjectCallback { callback, data } = watched(c.callback, c.data);
                SetMemDestructor { callback, data, ..c }.forward()
            })
            .hang(|_: &ReleaseMemory| in_callback()),
        BUILD
            .fault(
                "build_callback_before_kernels",
                "Within the callback of its build, a program has no kernels yet.",
            )
            .hook(|c: BuildProgram| {
                let ObjectCallback { callback, data } = watched(c.callback, c.data);
                BuildProgram { callback, data, ..c }.forward()
            })
            .withhold(
                CL_INVALID_PROGRAM_EXECUTABLE,
                |c: &CreateKernel| c.code,
                |c| in_callback() && SUBJECT.get() == c.program,
            ),
        LINK.fault(
            "link_callback_gets_input",
            "The callback of a link is given the first input, not the new program.",
        )
        .alter(
            |c: &LinkProgram| c.callback != 0 && c.input_count > 0,
            |c| {
                let (own, input) = (ObjectCallback { callback: c.callback, data: c.data }, c.inputs.at(0));
                ObjectCallback { callback: c.callback, data: c.data } =
                    ObjectCallback::of(move |_| own.call(input));
            },
        ),
    ]
}

/// Whether this thread is in a callback of the kind that the fault watches.
pub fn in_callback() -> bool {
    SUBJECT.get() != 0
}

pub fn watch_events(fault: Fault) -> Fault {
    fault.hook(watched_event)
}

fn watched_event(c: SetEventCallback) -> i32 {
    let event = c.event;
    c.through(move |status, call| about(event, || call(status)))
}

/// What to register in place of the callback of a build or a destructor. NULL stays NULL.
fn watched(callback: usize, data: usize) -> ObjectCallback {
    let own = ObjectCallback { callback, data };
    if callback == 0 { own } else { ObjectCallback::of(move |object| about(object, || own.call(object))) }
}

fn about(subject: Handle, callback: impl FnOnce()) {
    let outer = SUBJECT.replace(subject);
    callback();
    SUBJECT.set(outer);
}
