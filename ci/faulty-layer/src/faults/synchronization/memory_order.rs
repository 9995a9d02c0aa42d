//! Weakened orders and fences. They show only where the hardware or the compiler reorders.

use crate::faults::prelude::*;
use crate::kernel::wrapper::macros;

const SEQ_CST: Topic =
    Synchronization.topic("OpenCL_API#memory-ordering-rules", &["litmus_sb*", "litmus_store*"]);
const PAIRS: Topic =
    Synchronization.topic("OpenCL_API#memory-ordering-rules", &["litmus_mp*", "litmus_message*"]);
const COHERENCE: Topic = Synchronization.topic("OpenCL_API#memory-ordering-rules", &["litmus_co*"]);
const FENCES: Topic =
    Synchronization.topic("OpenCL_API#memory-ordering-fence", &["litmus_*", "*atomic_fence"]);

pub fn faults() -> Vec<Fault> {
    let fence = |fault: Fault, when| fault.wrap(FENCE, "atomic_work_item_fence", when, "(void)0");
    vec![
        relax(
            SEQ_CST.fault(
                "order_seq_cst_relaxed",
                "Explicit seq_cst stores and loads at device scope are relaxed.",
            ),
            "$explicit && $scope == CLV_DEVICE",
        ),
        relax(
            SEQ_CST.fault("order_implicit_relaxed", "Stores and loads without an order are relaxed."),
            "!$explicit",
        ),
        relax(
            SEQ_CST.fault(
                "order_all_devices_relaxed",
                "At all-devices scope, seq_cst stores and loads are relaxed.",
            ),
            "$scope == CLV_ALL_DEVICES",
        ),
        relax(
            SEQ_CST.fault("order_64_bits_relaxed", "Seq_cst stores and loads of 64 bits are relaxed."),
            "sizeof($T) == 8",
        ),
        PAIRS.fault("order_release_store_relaxed", "A release store is relaxed.").wrap(
            WRITE,
            "atomic_store",
            "$order == CLV_RELEASE",
            "CLV_STORE($p, $v)",
        ),
        PAIRS.fault("order_acquire_load_relaxed", "An acquire load is relaxed.").wrap(
            LOAD,
            "atomic_load",
            "$order == CLV_ACQUIRE",
            "CLV_LOAD($p)",
        ),
        COHERENCE
            .fault("order_store_repeated", "A relaxed store is made again, undoing one that came between.")
            .wrap(
                WRITE,
                "atomic_store",
                "$order == CLV_RELAXED && !CLV_IN_LOCAL($p)",
                "({ $real; for (int $i = 0; $i < 64; $i++) if (CLV_LOAD($p) != $v) { $real; break; } })",
            ),
        COHERENCE
            .fault("order_store_flickers", "A relaxed store shows the old value again before it settles.")
            .wrap(
                WRITE,
                "atomic_store",
                "$order == CLV_RELAXED && !CLV_IN_LOCAL($p)",
                "({ $T $old = atomic_exchange$suffix($p, $v $rest); \
             (void)atomic_exchange$suffix($p, $old $rest); $real; })",
            ),
        FENCES.fault("fence_seq_cst_is_acq_rel", "A seq_cst fence is only acq_rel.").wrap(
            FENCE,
            "atomic_work_item_fence",
            "$order == CLV_SEQ_CST",
            "$self($flags, memory_order_acq_rel, $scope)",
        ),
        fence(
            FENCES.fault(
                "fence_both_flags_dropped",
                "A fence for local and global memory together is dropped.",
            ),
            "$flags == (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
        ),
        fence(
            FENCES.fault("fence_all_devices_dropped", "A fence with all-devices scope is dropped."),
            "$scope == CLV_ALL_DEVICES",
        ),
        fence(
            FENCES.fault("fence_seq_cst_dropped", "A seq_cst fence for global memory is dropped."),
            "$order == CLV_SEQ_CST && $flags == CLK_GLOBAL_MEM_FENCE",
        ),
        fence(FENCES.fault("fence_release_dropped", "A release fence is dropped."), "$order == CLV_RELEASE"),
    ]
}

/// Relaxes the seq_cst stores and loads that satisfy `when`. Both, since a driver may fence either.
fn relax(fault: Fault, when: &str) -> Fault {
    let when = format!("$order == CLV_SEQ_CST && {when}");
    let stores = macros(WRITE, "atomic_store", &when, "CLV_STORE($p, $v)");
    fault.define(&(stores + &macros(LOAD, "atomic_load", &when, "CLV_LOAD($p)")))
}
