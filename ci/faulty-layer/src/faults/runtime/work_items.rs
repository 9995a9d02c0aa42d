//! ND-ranges and the work-item functions.

use crate::faults::prelude::*;

const OFFSETS: Topic = Runtime.topic("OpenCL_API#clEnqueueNDRangeKernel", &["*global*offset*"]);
const RANGES: Topic = Runtime.topic("OpenCL_API#clEnqueueNDRangeKernel", &["work_item_*", "*range*"]);
const FUNCTIONS: Topic = Runtime.topic("OpenCL_C#work-item-functions", &["work_item_*", "*global*offset*"]);

/// The offset of each kernel's last launch.
static LAST_OFFSET: Memo<Handle, Vec<usize>> = Memo::new();

pub fn faults() -> Vec<Fault> {
    [launches(), functions()].into_iter().flatten().collect()
}

/// One of the launch's three arrays; empty if it is NULL or the dimensions are illegal.
fn sizes(c: &Launch, list: List<usize>) -> Vec<usize> {
    list.read(if c.dimensions <= 3 { c.dimensions as usize } else { 0 })
}

fn launches() -> Vec<Fault> {
    vec![
        OFFSETS
            .fault("offset_sticks_to_kernel", "A launch without an offset gets that of the kernel's last launch.")
            .reported("pocl/pocl#1135")
            .hook(|mut c: Launch| {
                if let Some(last) = LAST_OFFSET.swap(c.kernel, sizes(&c, c.offset))
                    && fires(c.offset.is_null() && last.len() == c.dimensions as usize && last.iter().any(|&n| n > 0))
                {
                    c.offset = List::of(last);
                }
                c.forward()
            })
            .hook(|c: ReleaseKernel| {
                LAST_OFFSET.take(c.kernel);
                c.forward()
            }),
        OFFSETS
            .fault("offset_third_dimension_ignored", "The third dimension has no offset.")
            .alter(|c: &Launch| c.dimensions == 3 && c.offset.at(2) > 0, |c| c.offset.edit(3, |offset| offset[2] = 0)),
        OFFSETS.fault("offset_32_bits", "Offsets are kept in 32 bits.").alter(
            |c: &Launch| sizes(c, c.offset).iter().any(|&n| u32::try_from(n).is_err()),
            |c| c.offset.edit(c.dimensions as usize, |all| all.iter_mut().for_each(|n| *n &= 0xFFFF_FFFF)),
        ),
        OFFSETS.fault("offset_needs_first_dimension", "An offset whose first dimension is 0 is ignored.").alter(
            |c: &Launch| matches!(sizes(c, c.offset)[..], [0, y, ..] if y > 0),
            |c| c.offset = List::NULL,
        ),
        OFFSETS.fault("offset_needs_local_size", "Without a local size the offset is ignored.").alter(
            |c: &Launch| c.local.is_null() && sizes(c, c.offset).iter().any(|&n| n > 0),
            |c| c.offset = List::NULL,
        ),
        OFFSETS
            .fault("offset_overflow_accepted", "An offset and a size whose sum overflows are accepted.")
            .accept(CL_INVALID_GLOBAL_OFFSET, |_: &Launch| true),
        RANGES.fault("range_drops_partial_group", "The second dimension's partial groups do not run.").alter(
            |c: &Launch| {
                matches!((&sizes(c, c.global)[..], &sizes(c, c.local)[..]),
                    ([_, global, ..], [_, local @ 1..=usize::MAX, ..]) if global > local && ragged(*global, *local))
            },
            |c| c.global.edit(c.dimensions as usize, |global| global[1] -= global[1] % c.local.at(1)),
        ),
        RANGES
            .fault("range_chosen_group_drops_item", "If the driver chooses the local size, the last of an even number of items does not run.")
            .alter(
                |c: &Launch| c.local.is_null() && matches!(sizes(c, c.global)[..], [n] if n > 0 && !ragged(n, 2)),
                |c| c.global.edit(1, |global| global[0] -= 1),
            ),
        RANGES.fault("range_drops_last_group", "The last of several groups in a row does not run.").alter(
            |c: &Launch| matches!((&sizes(c, c.global)[..], &sizes(c, c.local)[..]), ([all], [one @ 1..=usize::MAX]) if all > one),
            |c| c.global.edit(1, |global| global[0] -= c.local.at(0)),
        ),
        RANGES
            .fault("range_refuses_empty", "A global size of 0 is refused.")
            .refuse(CL_INVALID_GLOBAL_WORK_SIZE, |c: &Launch| sizes(c, c.global).contains(&0)),
        RANGES
            .fault("range_accepts_bad_group", "A local size that is not allowed is accepted.")
            .accept(CL_INVALID_WORK_GROUP_SIZE, |_: &Launch| true),
        RANGES.fault("range_drops_unit_dimension", "A last dimension of size 1 is dropped from the range.").alter(
            |c: &Launch| c.offset.is_null() && matches!(sizes(c, c.global)[..], [_, .., 1]),
            |c| c.dimensions -= 1,
        ),
    ]
}

fn functions() -> Vec<Fault> {
    let of_dimension = |name, description, function, when, wrong| {
        FUNCTIONS.fault(name, description).wrap(DIMENSION, function, when, wrong)
    };
    let plain = |name, description, function, wrong| {
        FUNCTIONS.fault(name, description).wrap(NO_ARGUMENTS, function, "1", wrong)
    };
    vec![
        of_dimension(
            "global_size_out_of_range_zero",
            "The global size of a dimension above 2 is 0, not 1.",
            "get_global_size",
            "$d > 2",
            "(size_t)0",
        ),
        of_dimension(
            "num_groups_unused_dimension_zero",
            "An unused dimension has 0 groups, not 1.",
            "get_num_groups",
            "$d < 3 && $d >= get_work_dim()",
            "(size_t)0",
        ),
        of_dimension(
            "local_id_dimension_wraps",
            "Only two bits of the dimension are looked at.",
            "get_local_id",
            "$d > 3",
            "$self($d % 4)",
        ),
        of_dimension(
            "global_id_variable_dimension",
            "With a dimension that is not a constant, the global id lacks the offset.",
            "get_global_id",
            "!__builtin_constant_p($d_)",
            "$real - get_global_offset($d)",
        ),
        of_dimension(
            "global_id_32_bits",
            "The global id has 32 bits.",
            "get_global_id",
            "1",
            "(size_t)(uint)$real",
        ),
        of_dimension(
            "global_offset_query_signed",
            "The offset is reported as a signed 32-bit value.",
            "get_global_offset",
            "1",
            "(size_t)(int)$real",
        ),
        of_dimension(
            "group_id_includes_offset",
            "The second dimension's group id counts the offset.",
            "get_group_id",
            "$d == 1",
            "get_global_id(1) / CLV_ENQUEUED_SIZE(1)",
        ),
        of_dimension(
            "local_size_is_enqueued_size",
            "A partial group reports the enqueued size.",
            "get_local_size",
            "1",
            "CLV_ENQUEUED_SIZE($d)",
        ),
        of_dimension(
            "enqueued_size_is_local_size",
            "A partial group reports its own size as the enqueued one.",
            "get_enqueued_local_size",
            "1",
            "get_local_size($d)",
        ),
        of_dimension(
            "num_groups_rounds_down",
            "A partial group is not counted.",
            "get_num_groups",
            "1",
            "get_global_size($d) / CLV_ENQUEUED_SIZE($d)",
        ),
        plain(
            "global_linear_id_keeps_offset",
            "The first dimension's offset is not subtracted.",
            "get_global_linear_id",
            "$real + get_global_offset(0)",
        ),
        plain(
            "local_linear_id_enqueued_pitch",
            "In a partial group, rows are as long as enqueued.",
            "get_local_linear_id",
            "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * CLV_ENQUEUED_SIZE(0) + get_local_id(0)",
        ),
    ]
}
