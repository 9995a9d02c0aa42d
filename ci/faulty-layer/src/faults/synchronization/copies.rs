//! A work-group's asynchronous copies, and the fences of OpenCL 1.x.

use crate::faults::prelude::*;

/// `$z` elements go to `$x` from `$y`.
const COPY: Signature = Signature { forms: &[("", &["x", "y", "z", "event"])], ..FENCE };
const STRIDED: Signature = Signature { forms: &[("", &["x", "y", "z", "pitch", "event"])], ..FENCE };

const COPIES: Topic = Synchronization.topic("OpenCL_C#async-copies", &["async_copy"]);
const EVENTS: Topic = Synchronization.topic("OpenCL_C#async-copies", &["async_copy_events"]);

pub fn faults() -> Vec<Fault> {
    let copy = |fault: Fault, when, count: &str| {
        fault.wrap(COPY, "async_work_group_copy", when, &format!("$self($x, $y, {count}, $event)"))
    };
    let strided = |fault: Fault, when, stride: &str| {
        fault.wrap(
            STRIDED,
            "async_work_group_strided_copy",
            when,
            &format!("$self($x, $y, $z, {stride}, $event)"),
        )
    };
    vec![
        copy(
            COPIES.fault(
                "async_copy_drops_remainder",
                "What does not divide among the work-items is not fetched.",
            ),
            "CLV_IN_LOCAL($x)",
            "$z / CLV_GROUP_SIZE * CLV_GROUP_SIZE",
        ),
        copy(
            COPIES
                .fault("async_copy_stores_pairs", "A copy to global memory is rounded up to an even count."),
            "CLV_IN_GLOBAL($x)",
            "$z + $z % 2",
        ),
        copy(
            EVENTS.fault("async_copy_shared_event_lost", "A copy that is given an event is dropped."),
            "!CLV_IS(__typeof__($event), int)",
            "0",
        ),
        strided(
            COPIES.fault("async_gather_stride_4_bits", "A source's stride is kept in 4 bits."),
            "CLV_IN_LOCAL($x)",
            "$pitch & 15",
        ),
        strided(
            COPIES.fault(
                "async_scatter_stride_power_of_two",
                "A target's stride is rounded down to a power of two.",
            ),
            "CLV_IN_GLOBAL($x)",
            "1u << (31 - clz((uint)$pitch))",
        ),
        Synchronization
            .topic("OpenCL_C#legacy-mem-fence-functions", &["mem_fence"])
            .fault("mem_fence_is_barrier", "A fence waits for the whole group, as a barrier does.")
            .wrap(OPAQUE, "mem_fence", "1", "barrier($x)"),
    ]
}
