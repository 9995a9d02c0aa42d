//! Copying and filling shared virtual memory.

use super::allocation::{allocation_of, tracked};
use crate::faults::prelude::*;

const COPY: Topic =
    Svm.topic("OpenCL_API#clEnqueueSVMMemcpy", &["svm_*memcpy*", "svm_*copy*", "svm_enqueue_api"]);
const FILL: Topic = Svm.topic("OpenCL_API#clEnqueueSVMMemFill", &["svm_*fill*", "svm_enqueue_api"]);

pub fn faults() -> Vec<Fault> {
    vec![
        COPY.fault("svm_copy_drops_tail", "Copies above 4 KiB lose the bytes after the last whole word.")
            .alter(|c: &SvmCopy| c.size > 4096 && ragged(c.size, 4), |c| c.size &= !3),
        COPY.fault("svm_copy_stops_at_1_mib", "No more than 1 MiB is copied.")
            .alter(|c: &SvmCopy| c.size > 1 << 20, |c| c.size = 1 << 20),
        COPY.fault("svm_copy_aligns_source", "An odd source is rounded down if the destination is even.")
            .alter(|c: &SvmCopy| ragged(c.from, 2) && !ragged(c.to, 2), |c| c.from -= 1),
        COPY.fault("svm_copy_overruns", "A copy that ends one byte short of a word writes that byte too.")
            .alter(|c: &SvmCopy| c.size % 4 == 3 && !ragged(c.to | c.from, 4), |c| c.size += 1),
        tracked(COPY.fault("svm_copy_refuses_host_source", "A copy from plain host memory is refused."))
            .reported("cpc/hipcl#22")
            .refuse(CL_INVALID_VALUE, |c: &SvmCopy| c.from != 0 && allocation_of(c.from).is_none()),
        tracked(
            COPY.fault("svm_copy_skips_host_to_host", "A copy between two plain host ranges does nothing."),
        )
        .replace(
            |c: &SvmCopy| {
                c.to.abs_diff(c.from) >= c.size
                    && [c.to, c.from].iter().all(|&end| end != 0 && allocation_of(end).is_none())
            },
            |c| c.skip(),
        ),
        COPY.fault("svm_copy_misses_backward_overlap", "Overlap is missed if the destination comes first.")
            .accept(CL_MEM_COPY_OVERLAP, |c: &SvmCopy| c.to < c.from),
        COPY.fault("svm_copy_misses_one_byte_overlap", "An overlap of exactly one byte is missed.")
            .accept(CL_MEM_COPY_OVERLAP, |c: &SvmCopy| c.to.abs_diff(c.from) + 1 == c.size),
        COPY.fault("svm_copy_refuses_adjacent", "Ranges that merely touch count as overlapping.")
            .refuse(CL_MEM_COPY_OVERLAP, |c: &SvmCopy| c.size > 0 && c.to.abs_diff(c.from) == c.size),
        COPY.fault("svm_copy_accepts_null_source", "A NULL source is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmCopy| c.from == 0 && c.to != 0),
        COPY.fault("svm_copy_empty_has_no_event", "A copy of no bytes succeeds without being a command.")
            .replace(|c: &SvmCopy| c.size == 0 && c.to != 0 && c.from != 0, |_| CL_SUCCESS),
        COPY.fault("svm_copy_ignores_wait_list", "The copy does not wait for its events.")
            .ignore_wait_list::<SvmCopy>(),
        COPY.fault("svm_copy_returns_early", "A blocking copy returns while its wait list is pending.")
            .return_early(|c: &mut SvmCopy| &mut c.blocking),
        COPY.fault("svm_copy_event_type", "The event claims to be a buffer copy.")
            .mislabel(CL_COMMAND_SVM_MEMCPY, CL_COMMAND_COPY_BUFFER),
        FILL.fault("svm_fill_halves_widest_pattern", "Only the first half of a 128-byte pattern is used.")
            .alter(|c: &SvmFill| c.pattern_size == 128 && is_legal(c), |c| c.pattern_size = 64),
        FILL.fault("svm_fill_drops_last_pattern", "An odd number of 16-byte patterns loses the last.")
            .alter(|c: &SvmFill| c.pattern_size == 16 && c.size > 16 && c.size % 32 == 16, |c| c.size -= 16),
        FILL.fault("svm_fill_overruns", "A fill with two-byte patterns goes on to the end of its last word.")
            .alter(
                |c: &SvmFill| c.pattern_size == 2 && is_legal(c) && ragged(c.pointer.wrapping_add(c.size), 4),
                |c| c.size += 2,
            ),
        FILL.fault("svm_fill_reuses_pattern", "A pattern at the address of the last one is not read again.")
            .hook(reuse_pattern),
        FILL.fault(
            "svm_fill_accepts_misaligned",
            "A pointer that is not aligned to the pattern is accepted.",
        )
        .accept(CL_INVALID_VALUE, |c: &SvmFill| {
            c.pattern_size.is_power_of_two() && ragged(c.pointer, c.pattern_size)
        }),
        FILL.fault("svm_fill_accepts_ragged_size", "A size that is no multiple of the pattern is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmFill| {
                c.pattern_size.is_power_of_two() && ragged(c.size, c.pattern_size)
            }),
        FILL.fault("svm_fill_accepts_wide_pattern", "A pattern of more than 128 bytes is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmFill| c.pattern_size > 128),
        FILL.fault("svm_fill_ignores_wait_list", "The fill does not wait for its events.")
            .ignore_wait_list::<SvmFill>(),
        FILL.fault("svm_fill_wait_list_code", "A malformed wait list gives CL_INVALID_VALUE.").recode(
            CL_INVALID_EVENT_WAIT_LIST,
            CL_INVALID_VALUE,
            |_: &SvmFill| true,
        ),
    ]
}

fn is_legal(c: &SvmFill) -> bool {
    let sized = c.pattern_size.is_power_of_two() && c.pattern_size <= 128;
    sized && c.size > 0 && !ragged(c.pointer | c.size, c.pattern_size)
}

fn reuse_pattern(mut c: SvmFill) -> i32 {
    static LAST: Memo<(), (usize, Vec<u8>)> = Memo::new();
    if is_legal(&c) {
        let pattern = c.pattern.read(c.pattern_size);
        if let Some((address, stale)) = LAST.swap((), (c.pattern.address(), pattern.clone()))
            && fires(address == c.pattern.address() && stale.len() == pattern.len() && stale != pattern)
        {
            c.pattern = List::of(stale);
        }
    }
    c.forward()
}
