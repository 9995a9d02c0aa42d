//! Work-group and sub-group functions. Every work-item still makes exactly one collective call.

use crate::faults::prelude::*;

const fn group(hints: &'static [&'static str]) -> Topic {
    Synchronization.topic("OpenCL_C#work-group-functions", hints)
}

const fn sub_group(hints: &'static [&'static str]) -> Topic {
    Synchronization.topic("OpenCL_C#sub-group-functions", hints)
}

pub fn faults() -> Vec<Fault> {
    [work_groups(), sub_groups()].into_iter().flatten().collect()
}

fn work_groups() -> Vec<Fault> {
    let (reduce, scan) = (group(&["work_group_reduce*"]), group(&["work_group_scan*"]));
    let broadcast = group(&["work_group_broadcast*"]);
    vec![
        group(&["work_group_all"])
            .fault("group_all_ignores_last_item", "The last work-item has no vote.")
            .wrap(COLLECTIVE, "work_group_all", "1", "$self($v || CLV_LAST_ITEM)"),
        group(&["work_group_any"])
            .fault("group_any_tests_low_bit", "An even predicate counts as false.")
            .wrap(COLLECTIVE, "work_group_any", "1", "$self($v & 1)"),
        reduce
            .fault("group_reduce_add_drops_odd_item", "A group of odd size leaves out its last work-item.")
            .wrap(
                COLLECTIVE,
                "work_group_reduce_add",
                "1",
                "$self(CLV_GROUP_SIZE % 2 == 1 && CLV_LAST_ITEM ? ($T)0 : $v)",
            ),
        reduce.fault("group_reduce_add_double_as_float", "Doubles are summed as floats.").wrap(
            COLLECTIVE,
            "work_group_reduce_add",
            "!CLV_INTEGER($T) && sizeof($T) == 8",
            "($T)$self((float)$v)",
        ),
        reduce.fault("group_reduce_min_ulong_signed", "The minimum of ulongs is signed.").wrap(
            COLLECTIVE,
            "work_group_reduce_min",
            "CLV_IS($T, ulong)",
            "($T)$self((long)$v)",
        ),
        reduce.fault("group_reduce_max_starts_at_zero", "The maximum of negative values is 0.").wrap(
            COLLECTIVE,
            "work_group_reduce_max",
            "CLV_IS($T, int) || CLV_IS($T, float)",
            "$self($v < 0 ? ($T)0 : $v)",
        ),
        scan.fault("group_scan_add_64_truncated", "An inclusive sum of 64-bit integers has 32 bits.").wrap(
            COLLECTIVE,
            "work_group_scan_inclusive_add",
            "CLV_INT64($T)",
            "($T)$self((int)$v)",
        ),
        scan.fault("group_scan_add_inclusive_in_2d", "The exclusive sum is inclusive after the first row.")
            .wrap(
                COLLECTIVE,
                "work_group_scan_exclusive_add",
                "1",
                "($T)($real + (get_local_id(1) > 0 ? $v : ($T)0))",
            ),
        scan.fault(
            "group_scan_min_identity_finite",
            "The identity of a float minimum is FLT_MAX, not infinity.",
        )
        .wrap(
            COLLECTIVE,
            "work_group_scan_exclusive_min",
            "CLV_IS($T, float)",
            "($T)fmin((float)$real, FLT_MAX)",
        ),
        scan.fault("group_scan_max_identity_32_bits", "The identity of a long maximum is INT_MIN.").wrap(
            COLLECTIVE,
            "work_group_scan_exclusive_max",
            "CLV_IS($T, long)",
            "({ $T $got = $real; get_local_linear_id() == 0 ? ($T)INT_MIN : $got; })",
        ),
        scan.fault("group_scan_min_uint_signed", "The inclusive minimum of uints is signed.").wrap(
            COLLECTIVE,
            "work_group_scan_inclusive_min",
            "CLV_IS($T, uint)",
            "($T)$self((int)$v)",
        ),
        scan.fault(
            "group_scan_max_skips_in_partial_group",
            "A non-uniform group's last item keeps its value.",
        )
        .wrap(
            COLLECTIVE,
            "work_group_scan_inclusive_max",
            "1",
            "({ $T $got = $real; CLV_PARTIAL_GROUP && CLV_LAST_ITEM ? $v : $got; })",
        ),
        broadcast.fault("group_broadcast_id_8_bits", "The source's id is kept in 8 bits.").wrap(
            BROADCAST,
            "work_group_broadcast",
            "$arguments == 2",
            "$self($v, (size_t)(uchar)$x)",
        ),
        broadcast.fault("group_broadcast_2d_ignores_row", "The source is always in the first row.").wrap(
            BROADCAST,
            "work_group_broadcast",
            "$arguments == 3",
            "$self($v, (size_t)$x, (size_t)0)",
        ),
        broadcast.fault("group_broadcast_3d_ignores_depth", "The source is always in the first slice.").wrap(
            BROADCAST,
            "work_group_broadcast",
            "$arguments == 4",
            "$self($v, (size_t)$x, (size_t)$y, (size_t)0)",
        ),
    ]
}

fn sub_groups() -> Vec<Fault> {
    let (reduce, scan) = (sub_group(&["sub_group_reduce*"]), sub_group(&["sub_group_scan*"]));
    let division = Synchronization.topic("OpenCL_C#work-item-functions", &["*_core"]);
    vec![
        sub_group(&["sub_group_all"]).fault("sub_group_all_wants_positive", "A negative predicate is false.").wrap(
            COLLECTIVE,
            "sub_group_all",
            "1",
            "$self($v > 0)",
        ),
        sub_group(&["sub_group_any"]).fault("sub_group_any_ignores_last_item", "The last work-item has no vote.").wrap(
            COLLECTIVE,
            "sub_group_any",
            "1",
            "$self($v && get_sub_group_local_id() + 1 != get_sub_group_size())",
        ),
        reduce.fault("sub_group_reduce_add_partial", "A partial sub-group leaves out its first work-item.").wrap(
            COLLECTIVE,
            "sub_group_reduce_add",
            "1",
            "$self(($T)(get_sub_group_size() < get_max_sub_group_size() && !get_sub_group_local_id() ? ($T)0 : $v))",
        ),
        reduce.fault("sub_group_reduce_max_uint_signed", "The maximum of uints is signed.").wrap(
            COLLECTIVE,
            "sub_group_reduce_max",
            "CLV_IS($T, uint)",
            "($T)$self((int)$v)",
        ),
        reduce.fault("sub_group_reduce_min_int_unsigned", "The minimum of ints is unsigned.")
            .wrap(COLLECTIVE, "sub_group_reduce_min", "CLV_IS($T, int)", "($T)$self((uint)$v)"),
        scan.fault("sub_group_scan_add_64_truncated", "A sum of 64-bit integers has 32 bits.")
            .wrap(COLLECTIVE, "sub_group_scan_inclusive_add sub_group_scan_exclusive_add", "CLV_INT64($T)", "($T)$self((int)$v)"),
        scan.fault("sub_group_scan_uint_signed", "Minima and maxima of uints are signed.").wrap(
            COLLECTIVE,
            "sub_group_scan_inclusive_min sub_group_scan_inclusive_max sub_group_scan_exclusive_max",
            "CLV_IS($T, uint)",
            "($T)$self((int)$v)",
        ),
        division.fault("sub_group_size_rounds_down", "A partial sub-group reports the size 0.")
            .wrap(NO_ARGUMENTS, "get_sub_group_size", "1", "($real < get_max_sub_group_size() ? 0 : $real)"),
        division.fault("sub_group_local_id_2_bits", "An id within a sub-group is kept in 2 bits.")
            .wrap(NO_ARGUMENTS, "get_sub_group_local_id", "1", "$real % 4"),
        division.fault("sub_group_count_rounds_down", "A partial sub-group is not counted.")
            .wrap(NO_ARGUMENTS, "get_num_sub_groups", "1", "(uint)CLV_GROUP_SIZE / get_max_sub_group_size()"),
        scan.fault("sub_group_scan_min_identity_zero", "The identity of a ulong minimum is 0.").wrap(
            COLLECTIVE,
            "sub_group_scan_exclusive_min",
            "CLV_IS($T, ulong)",
            "({ $T $got = $real; ($T)(get_sub_group_local_id() == 0 ? ($T)0 : $got); })",
        ),
        sub_group(&["sub_group_broadcast*"])
            .fault("sub_group_broadcast_64_first_item", "64-bit values always come from the first work-item.")
            .wrap(BROADCAST, "sub_group_broadcast", "sizeof($T) == 8", "$self($v, 0u)"),
    ]
}
