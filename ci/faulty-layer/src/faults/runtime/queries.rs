//! What the host is told about queues, timers, group sizes and absent features.

use crate::faults::prelude::*;

const QUEUE: Topic = Runtime.topic("OpenCL_API#clGetCommandQueueInfo", &["queue_create"]);
const QUEUE_ERRORS: Topic = Runtime.topic("OpenCL_API#clGetCommandQueueInfo", &["queue_errors"]);
const RETAIN: Topic = Runtime.topic("OpenCL_API#clRetainCommandQueue", &["queue_retain"]);
const TIMERS: Topic = Runtime.topic("OpenCL_API#clGetDeviceAndHostTimer", &["device_timer"]);
const GROUPS: Topic = Runtime.topic("OpenCL_API#clGetKernelWorkGroupInfo", &["kernel_group_info"]);
const SUGGESTION: &str = "OpenCL_API#clGetKernelSuggestedLocalWorkSize";
const ABSENT: Topic = Runtime.topic("OpenCL_API#_non_uniform_work_groups", &["feature_absent"]);

pub fn faults() -> Vec<Fault> {
    vec![
        QUEUE
            .fault("queue_hides_profiling", "An out-of-order queue does not report that it has profiling.")
            .misreport(CL_QUEUE_PROPERTIES, |q: &QueueInfo, set: u64| {
                if is_out_of_order(q.queue) { set & !CL_QUEUE_PROFILING_ENABLE } else { set }
            }),
        QUEUE_ERRORS
            .fault("queue_size_on_host", "A queue on the host answers the query of its size.")
            .recode(CL_INVALID_COMMAND_QUEUE, CL_SUCCESS, |q: &QueueInfo| q.name == CL_QUEUE_SIZE),
        RETAIN.fault("queue_retain_lost", "Retaining a queue with profiling adds no reference.").replace(
            |c: &RetainQueue| QueueInfo::ask(c.queue, CL_QUEUE_PROPERTIES) == Some(CL_QUEUE_PROFILING_ENABLE),
            |_| CL_SUCCESS,
        ),
        retime(
            TIMERS
                .fault("timer_host_microseconds", "Beside the device's time, the host's is in microseconds."),
            |c| c.host,
            |time| time / 1000,
        ),
        retime(
            TIMERS.fault(
                "timer_other_timebase",
                "The device's timer is a minute ahead of the times of events.",
            ),
            |c| c.on_device,
            |time| time + 60_000_000_000,
        ),
        GROUPS
            .fault("kernel_group_above_device", "A kernel claims a larger group than its device has.")
            .misreport(CL_KERNEL_WORK_GROUP_SIZE, |q: &WorkGroupInfo, size: usize| {
                DeviceInfo::ask::<usize>(q.device, CL_DEVICE_MAX_WORK_GROUP_SIZE)
                    .map_or(size, |most| most + 1)
            }),
        Runtime
            .topic(SUGGESTION, &["kernel_suggested_size"])
            .fault(
                "suggested_size_not_used",
                "With an offset, a launch has groups of one item, whatever was suggested.",
            )
            .alter(|c: &Launch| c.local.is_null() && !c.offset.is_null(), |c| c.local = List::of(vec![1; 4])),
        Runtime
            .topic(SUGGESTION, &["kernel_suggested_size_errors"])
            .fault(
                "first_argument_starts_null",
                "A new kernel's first buffer argument counts as set, to NULL.",
            )
            .hook(|c: CreateKernel| {
                let kernel = c.forward();
                let null = SetArg { kernel, index: 0, size: size_of::<Handle>(), value: List::NULL };
                fires(kernel != 0 && null.forward() == CL_SUCCESS);
                kernel
            }),
        ABSENT
            .fault("denied_partial_groups_run", "The device denies non-uniform groups, but launches them.")
            .misreport(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, |_: &DeviceInfo, _: u32| CL_FALSE),
    ]
}

/// One of the two times of `clGetDeviceAndHostTimer` is what `wrong` makes of it.
fn retime(fault: Fault, place: fn(&ReadTimers) -> Out<u64>, wrong: fn(u64) -> u64) -> Fault {
    fault.hook(move |c: ReadTimers| {
        let code = c.forward();
        if let Some(time) = place(&c).get().filter(|_| fires(code == CL_SUCCESS)) {
            place(&c).set(wrong(time));
        }
        code
    })
}
