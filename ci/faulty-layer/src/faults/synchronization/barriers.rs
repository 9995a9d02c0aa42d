//! Barriers that do not wait, each in one circumstance that holds for the whole work-group.

use crate::faults::prelude::*;

const ANY: Topic = Synchronization.topic("OpenCL_C#synchronization-functions", &["barrier*", "wg_barrier"]);
const SCOPED: Topic =
    Synchronization.topic("OpenCL_C#synchronization-functions", &["wg_barrier", "work_group_barrier*"]);
const SUB_GROUP: Topic = Synchronization.topic("OpenCL_C#synchronization-functions", &["sub_group_barrier*"]);

pub fn faults() -> Vec<Fault> {
    let any = |name, description, when| {
        ANY.fault(name, description).wrap(BARRIER, "barrier work_group_barrier", when, "(void)0")
    };
    let scoped = |name, description, when| {
        SCOPED.fault(name, description).wrap(BARRIER, "work_group_barrier", when, "(void)0")
    };
    vec![
        any(
            "barrier_global_dropped",
            "A barrier for global memory alone is dropped.",
            "$flags == CLK_GLOBAL_MEM_FENCE",
        ),
        any(
            "barrier_both_flags_dropped",
            "A barrier for local and global memory together is dropped.",
            "$flags == (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
        ),
        any(
            "barrier_image_dropped",
            "A barrier with the image flag is dropped.",
            "($flags & ~(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)) != 0",
        ),
        any("barrier_without_flags_dropped", "A barrier without flags does not wait.", "$flags == 0"),
        any(
            "barrier_variable_flags_dropped",
            "A barrier whose flags are not a constant is dropped.",
            "!__builtin_constant_p($flags)",
        ),
        any(
            "barrier_dropped_in_thin_groups",
            "A group that is one work-item wide counts as a single work-item.",
            "get_local_size(0) == 1",
        ),
        any(
            "barrier_dropped_in_3d",
            "Barriers do not wait in groups that have depth.",
            "get_local_size(2) > 1",
        ),
        any(
            "barrier_dropped_in_odd_groups",
            "Barriers do not wait in groups of an odd size.",
            "CLV_GROUP_SIZE % 2 == 1",
        ),
        any(
            "barrier_dropped_in_small_groups",
            "Groups of up to four work-items are assumed to run in lockstep.",
            "CLV_GROUP_SIZE <= 4",
        ),
        any(
            "barrier_dropped_in_large_groups",
            "Barriers do not wait in groups of more than 1,024 work-items.",
            "CLV_GROUP_SIZE > 1024",
        ),
        any(
            "barrier_dropped_in_partial_groups",
            "Barriers do not wait in a non-uniform group.",
            "CLV_PARTIAL_GROUP",
        ),
        any(
            "barrier_dropped_with_offset",
            "Barriers do not wait if the launch has a global offset.",
            "get_global_offset(0) != 0",
        ),
        any(
            "barrier_dropped_in_later_groups",
            "Barriers wait only in the first two groups of a row.",
            "get_group_id(0) > 1",
        ),
        scoped(
            "barrier_device_scope_dropped",
            "A barrier with device scope is dropped.",
            "$arguments == 2 && $scope == CLV_DEVICE",
        ),
        scoped(
            "barrier_all_devices_scope_dropped",
            "A barrier with all-devices scope is dropped.",
            "$scope == CLV_ALL_DEVICES",
        ),
        scoped(
            "barrier_local_with_scope_dropped",
            "A barrier for local memory is dropped if it names a scope.",
            "$arguments == 2 && $flags == CLK_LOCAL_MEM_FENCE",
        ),
        SUB_GROUP.fault("sub_group_barrier_dropped", "A sub-group barrier is dropped.").wrap(
            BARRIER,
            "sub_group_barrier",
            "1",
            "(void)0",
        ),
    ]
}
