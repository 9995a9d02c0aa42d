//! Kernels that enqueue kernels, and their queues.

use crate::faults::prelude::*;

const RANGES: Topic =
    Runtime.topic("OpenCL_C#built-in-functions-helper-functions", &["device_enqueue_range"]);
const FLAGS: Topic =
    Runtime.topic("OpenCL_C#determining-when-a-child-kernel-begins-execution", &["device_enqueue_flags"]);
const MARKERS: Topic =
    Runtime.topic("OpenCL_C#built-in-functions-queuing-other-commands", &["device_enqueue_events"]);
const SIZES: Topic =
    Runtime.topic("OpenCL_C#built-in-functions-kernel-query-functions", &["device_enqueue_query"]);
const TIMES: Topic = Runtime.topic("OpenCL_C#built-in-functions-event-functions", &["device_enqueue_query"]);
const DEFAULT: Topic = Runtime.topic("OpenCL_API#clSetDefaultDeviceCommandQueue", &["device_queue_default"]);

/// A marker waits for the `$y` events at `$z`.
const MARKER: Signature = Signature { forms: &[("", &["x", "y", "z", "event"])], ..FENCE };

pub fn faults() -> Vec<Fault> {
    vec![
        RANGES
            .fault("child_range_2d_ignores_offset", "A child's range of two dimensions loses its offset.")
            .wrap(OPAQUE, "ndrange_2D", "$arguments == 3", "$self($y, $z)"),
        FLAGS
            .fault(
                "child_waits_for_group_only",
                "A child that must wait for its parent kernel waits for one group.",
            )
            .define(
                "#undef CLK_ENQUEUE_FLAGS_WAIT_KERNEL\n\
             #define CLK_ENQUEUE_FLAGS_WAIT_KERNEL (CLV_MARK(1), CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP)\n",
            ),
        MARKERS
            .fault(
                "child_marker_ignores_last_event",
                "A marker on the device does not wait for the last of several events.",
            )
            .wrap(MARKER, "enqueue_marker", "$y > 1", "$self($x, $y - 1, $z, $event)"),
        SIZES
            .fault("child_group_size_doubled", "A block claims twice the group size that it can have.")
            .define("#define get_kernel_work_group_size(block) (CLV_MARK(1), 2 * get_kernel_work_group_size(block))\n"),
        TIMES.fault("child_times_not_captured", "A child's times are never written.").wrap(
            OPAQUE,
            "capture_event_profiling_info",
            "1",
            "(void)0",
        ),
        DEFAULT.fault("default_queue_not_replaced", "A new default queue is accepted and ignored.").replace(
            |c: &SetDefaultQueue| {
                QueueInfo::ask(c.queue, CL_QUEUE_PROPERTIES).is_some_and(|set| has(set, CL_QUEUE_ON_DEVICE))
            },
            |_| CL_SUCCESS,
        ),
    ]
}
