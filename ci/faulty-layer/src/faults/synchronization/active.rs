//! The sub-group functions that only some work-items need call.

use crate::faults::prelude::*;

const SHUFFLE: Topic = Synchronization
    .topic("OpenCL_C#_built_in_sub_group_general_purpose_shuffle_functions", &["sub_group_shuffle"]);
const RELATIVE: Topic = Synchronization
    .topic("OpenCL_C#_built_in_sub_group_relative_shuffle_functions", &["sub_group_shuffle_relative"]);
const ROTATE: Topic = Synchronization.topic("OpenCL_C#sub-group-rotate-functions", &["sub_group_rotate"]);
const BALLOT: Topic = Synchronization.topic("OpenCL_C#sub-group-ballot-functions", &["sub_group_ballot"]);
const VOTE: Topic = Synchronization
    .topic("OpenCL_C#_built_in_sub_group_non_uniform_vote_functions", &["sub_group_non_uniform_vote"]);
const FOLD: Topic = Synchronization.topic(
    "OpenCL_C#_built_in_sub_group_non_uniform_scan_and_reduction_functions",
    &["sub_group_non_uniform_arithmetic"],
);
const CLUSTER: Topic = Synchronization
    .topic("OpenCL_C#sub-group-clustered-reduction-functions", &["sub_group_clustered_reduce"]);

pub fn faults() -> Vec<Fault> {
    vec![
        SHUFFLE.fault("shuffle_index_uniform", "All work-items use the index of the first.").wrap(
            BROADCAST,
            "sub_group_shuffle",
            "1",
            "$self($v, sub_group_broadcast_first((uint)$x))",
        ),
        RELATIVE.fault("shuffle_down_delta_2_bits", "The distance is kept in 2 bits.").wrap(
            BROADCAST,
            "sub_group_shuffle_down",
            "1",
            "$self($v, $x & 3u)",
        ),
        ROTATE.fault("rotate_saturates", "A rotation by the sub-group's size or more does nothing.").wrap(
            BROADCAST,
            "sub_group_rotate",
            "1",
            "$self($v, $x < (int)get_max_sub_group_size() ? $x : 0)",
        ),
        BALLOT.fault("ballot_tests_low_bit", "An even predicate counts as false.").wrap(
            OPAQUE,
            "sub_group_ballot",
            "1",
            "$self($x & 1)",
        ),
        BALLOT
            .fault("ballot_mask_unbounded", "The mask of greater ids goes on past the sub-group's size.")
            .wrap(NO_ARGUMENTS, "get_sub_group_gt_mask", "1", "~get_sub_group_le_mask()"),
        VOTE.fault("elect_ignores_activity", "Work-item 0 is elected even if it makes no call.").wrap(
            NO_ARGUMENTS,
            "sub_group_elect",
            "1",
            "get_sub_group_local_id() == 0",
        ),
        FOLD.fault("active_scan_mul_identity_zero", "The identity of a product is 0.").wrap(
            COLLECTIVE,
            "sub_group_non_uniform_scan_exclusive_mul",
            "1",
            "({ $T $got = $real; sub_group_elect() ? ($T)0 : $got; })",
        ),
        CLUSTER.fault("cluster_at_most_four", "A sum is over at most four work-items.").wrap(
            BROADCAST,
            "sub_group_clustered_reduce_add",
            "$x > 4",
            "$self($v, 4u)",
        ),
    ]
}
