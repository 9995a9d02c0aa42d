//! Waiting for events, user events, and what events say about themselves.

use crate::faults::prelude::*;

const WAIT: Topic = Synchronization.topic("OpenCL_API#clWaitForEvents", &["event_wait*", "event_*"]);
const USER: Topic = Synchronization.topic("OpenCL_API#clSetUserEventStatus", &["event_user*", "event_*"]);
const INFO: Topic = Synchronization.topic("OpenCL_API#event-info-table", &["event_*info*", "event_*"]);
const TIMES: Topic =
    Synchronization.topic("OpenCL_API#profiling-operations", &["event_prof*", "queue_prof*"]);

/// The events that have been waited for.
static AWAITED: Memo<Handle, ()> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        WAIT.fault("wait_skips_last_event", "The last of several events is not waited for.").alter(
            |c: &WaitForEvents| c.count > 1 && is_pending(c.list.at(c.count as usize - 1)),
            |c| c.count -= 1,
        ),
        WAIT.fault("wait_skips_user_event", "Waiting for one user event returns at once.").replace(
            |c: &WaitForEvents| c.count == 1 && is_user_event(c.list.at(0)) && is_pending(c.list.at(0)),
            |_| CL_SUCCESS,
        ),
        WAIT.fault("wait_hides_failure", "Waiting for a failed event succeeds.").recode(
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            CL_SUCCESS,
            |_: &WaitForEvents| true,
        ),
        WAIT.fault("wait_accepts_empty_list", "An empty list is accepted.").recode(
            CL_INVALID_VALUE,
            CL_SUCCESS,
            |c: &WaitForEvents| c.count == 0,
        ),
        WAIT.fault("wait_accepts_two_contexts", "Events of different contexts are accepted.").recode(
            CL_INVALID_CONTEXT,
            CL_SUCCESS,
            |_: &WaitForEvents| true,
        ),
        USER.fault("user_event_set_twice", "Setting the status a second time succeeds.").recode(
            CL_INVALID_OPERATION,
            CL_SUCCESS,
            |_: &SetUserEvent| true,
        ),
        USER.fault("user_event_accepts_running", "A positive status is accepted.").recode(
            CL_INVALID_VALUE,
            CL_SUCCESS,
            |c: &SetUserEvent| c.status > CL_COMPLETE,
        ),
        USER.fault("user_event_failure_completes", "A negative status completes the event.")
            .alter(|c: &SetUserEvent| c.status < 0, |c| c.status = CL_COMPLETE),
        USER.fault("user_event_failure_flattened", "Every negative status becomes -1.")
            .alter(|c: &SetUserEvent| c.status < -1, |c| c.status = -1),
        INFO.fault("user_event_starts_queued", "A new user event is CL_QUEUED, not CL_SUBMITTED.").misreport(
            CL_EVENT_COMMAND_EXECUTION_STATUS,
            |q: &EventInfo, status| {
                if status == CL_SUBMITTED && is_user_event(q.event) { CL_QUEUED } else { status }
            },
        ),
        INFO.fault("event_complete_while_held", "A command that has not started reports CL_COMPLETE.")
            .misreport(CL_EVENT_COMMAND_EXECUTION_STATUS, |q: &EventInfo, status| {
                if status > CL_RUNNING && !is_user_event(q.event) { CL_COMPLETE } else { status }
            }),
        INFO.fault("event_stays_running", "With profiling, a complete command still reports CL_RUNNING.")
            .misreport(CL_EVENT_COMMAND_EXECUTION_STATUS, |q: &EventInfo, status| {
                let has_times = ProfilingInfo::ask::<u64>(q.event, CL_PROFILING_COMMAND_END).is_some();
                if status == CL_COMPLETE && has_times { CL_RUNNING } else { status }
            }),
        INFO.fault("event_queued_until_waited", "A command reports CL_QUEUED until it is waited for.")
            .misreport(CL_EVENT_COMMAND_EXECUTION_STATUS, |q: &EventInfo, status| {
                let is_awaited = AWAITED.floor(q.event).is_some_and(|(event, ())| event == q.event);
                if is_awaited || is_user_event(q.event) { status } else { CL_QUEUED }
            })
            .hook(|c: WaitForEvents| {
                c.list.read(c.count as usize).into_iter().for_each(|event| _ = AWAITED.swap(event, ()));
                c.forward()
            }),
        INFO.fault("event_forgets_queue", "A finished command's event has no queue.").misreport(
            CL_EVENT_COMMAND_QUEUE,
            |q: &EventInfo, queue: Handle| if is_pending(q.event) { queue } else { 0 },
        ),
        INFO.fault("event_copy_type", "A buffer copy's event claims to be a write.")
            .mislabel(CL_COMMAND_COPY_BUFFER, CL_COMMAND_WRITE_BUFFER),
        INFO.fault("event_image_write_type", "An image write's event claims to be a buffer write.")
            .mislabel(CL_COMMAND_WRITE_IMAGE, CL_COMMAND_WRITE_BUFFER),
        INFO.fault("event_barrier_type", "A barrier's event claims to be a marker.")
            .mislabel(CL_COMMAND_BARRIER, CL_COMMAND_MARKER),
        INFO.fault("event_query_accepts_short_buffer", "A buffer that is too small is accepted.").recode(
            CL_INVALID_VALUE,
            CL_SUCCESS,
            |q: &EventInfo| !q.value.is_null() && q.size < 4,
        ),
        TIMES
            .fault("profiling_submit_after_start", "The time of submission lies after the start.")
            .misreport(CL_PROFILING_COMMAND_SUBMIT, |q: &ProfilingInfo, time: u64| {
                ProfilingInfo::ask::<u64>(q.event, CL_PROFILING_COMMAND_START).map_or(time, |start| start + 1)
            }),
        TIMES.fault("profiling_of_pending_command", "A command that has not finished has times.").hook(
            |q: ProfilingInfo| match q.forward() {
                CL_PROFILING_INFO_NOT_AVAILABLE if fires(is_pending(q.event) && !is_user_event(q.event)) => {
                    q.reply().give(&[0; 8])
                }
                code => code,
            },
        ),
        TIMES
            .fault("profiling_unavailable_code", "Times that are not available give CL_INVALID_VALUE.")
            .recode(CL_PROFILING_INFO_NOT_AVAILABLE, CL_INVALID_VALUE, |_: &ProfilingInfo| true),
    ]
}
