//! Allocating and freeing shared virtual memory.

use crate::faults::prelude::*;
use std::thread::{self, ThreadId};

const ALLOC: Topic = Svm.topic("OpenCL_API#clSVMAlloc", &["svm_alloc*"]);
const FREE: Topic = Svm.topic("OpenCL_API#clSVMFree", &["svm_*free*", "svm_alloc*"]);
const ENQUEUED: Topic = Svm.topic("OpenCL_API#clEnqueueSVMFree", &["svm_*free*", "svm_enqueue_api"]);
const CLAIMS: Topic = Svm.topic("OpenCL_API#CL_DEVICE_SVM_CAPABILITIES", &["*capabilit*", "*claim*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        misalign(
            ALLOC.fault(
                "svm_alloc_default_alignment_64",
                "Small blocks get 64 bytes as the default alignment.",
            ),
            |c| c.alignment == 0 && c.size < 128,
        ),
        misalign(
            ALLOC.fault(
                "svm_alloc_fine_alignment_capped",
                "Fine-grain blocks meet no stated alignment above 64.",
            ),
            |c| c.alignment > 64 && has(c.flags, CL_MEM_SVM_FINE_GRAIN_BUFFER),
        ),
        ALLOC
            .fault("svm_alloc_accepts_size_zero", "A size of 0 gives a pointer.")
            .alter(|c: &SvmAlloc| c.size == 0, |c| c.size = 1),
        ALLOC
            .fault("svm_alloc_accepts_huge_size", "A size with its top bit set gives a small block.")
            .alter(|c: &SvmAlloc| c.size > usize::MAX / 2, |c| c.size = 4096),
        ALLOC
            .fault("svm_alloc_accepts_odd_alignment", "An alignment that is no power of two is accepted.")
            .alter(|c: &SvmAlloc| c.alignment.count_ones() > 1, |c| c.alignment = 0),
        ALLOC
            .fault("svm_alloc_accepts_coarse_atomics", "The atomics flag is accepted without fine grain.")
            .alter(
                |c: &SvmAlloc| {
                    has(c.flags, CL_MEM_SVM_ATOMICS) && !has(c.flags, CL_MEM_SVM_FINE_GRAIN_BUFFER)
                },
                |c| c.flags &= !CL_MEM_SVM_ATOMICS,
            ),
        ALLOC
            .fault("svm_alloc_accepts_clashing_access", "Read-only and write-only are accepted together.")
            .alter(
                |c: &SvmAlloc| has(c.flags, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
                |c| c.flags &= !CL_MEM_WRITE_ONLY,
            ),
        ALLOC
            .fault(
                "svm_alloc_refuses_write_only_atomics",
                "Write-only memory with atomics cannot be allocated.",
            )
            .replace(|c: &SvmAlloc| has(c.flags, CL_MEM_WRITE_ONLY | CL_MEM_SVM_ATOMICS), |_| 0),
        ALLOC
            .fault("svm_alloc_refuses_small_alignment", "Alignments below the size of a pointer give NULL.")
            .replace(|c: &SvmAlloc| matches!(c.alignment, 1 | 2 | 4), |_| 0),
        share_blocks(ALLOC.fault(
            "svm_alloc_shared_between_threads",
            "A thread is given the live block that another thread allocated last.",
        )),
        FREE.fault("svm_free_null_crashes", "Freeing NULL ends the process.")
            .replace(|c: &SvmFree| c.pointer == 0, |_| std::process::abort()),
        ENQUEUED
            .fault(
                "svm_enqueue_free_skips_callback",
                "The driver frees the memory itself despite a callback.",
            )
            .alter(|c: &SvmEnqueueFree| c.callback != 0, |c| c.callback = 0),
        ENQUEUED
            .fault(
                "svm_enqueue_free_drops_last_pointer",
                "The callback is not given the last of several pointers.",
            )
            .alter(|c: &SvmEnqueueFree| c.callback != 0 && c.count > 1, |c| c.count -= 1),
        ENQUEUED
            .fault("svm_enqueue_free_ignores_wait_list", "The free does not wait for its events.")
            .ignore_wait_list::<SvmEnqueueFree>(),
        ENQUEUED
            .fault("svm_enqueue_free_accepts_null_list", "A count without a list is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmEnqueueFree| c.count > 0 && c.pointers.is_null()),
        ENQUEUED
            .fault("svm_enqueue_free_event_type", "The event claims to be a marker.")
            .mislabel(CL_COMMAND_SVM_FREE, CL_COMMAND_MARKER),
        CLAIMS
            .fault(
                "svm_claims_fine_without_coarse",
                "Fine-grain buffers are claimed, but coarse-grain ones are not.",
            )
            .misreport(CL_DEVICE_SVM_CAPABILITIES, |_: &DeviceInfo, claims: u64| {
                let fine = has(claims, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
                if fine { claims & !CL_DEVICE_SVM_COARSE_GRAIN_BUFFER } else { claims }
            }),
    ]
}

/// Allocations that satisfy `when` start 64 bytes into a larger, well-aligned one.
fn misalign(fault: Fault, when: fn(&SvmAlloc) -> bool) -> Fault {
    static STARTS: Memo<usize, usize> = Memo::new();
    let start = |pointer| STARTS.take(pointer).unwrap_or(pointer);
    fault
        .replace(
            move |c: &SvmAlloc| (1..1 << 24).contains(&c.size) && when(c),
            |c| match (SvmAlloc { size: c.size + 64, ..c }).forward() {
                0 => 0,
                start => {
                    STARTS.swap(start + 64, start);
                    start + 64
                }
            },
        )
        .hook(move |c: SvmFree| SvmFree { pointer: start(c.pointer), ..c }.forward())
        .hook(move |mut c: SvmEnqueueFree| {
            if c.callback == 0 {
                c.pointers.edit(c.count as usize, |all| all.iter_mut().for_each(|p| *p = start(*p)));
            }
            c.forward()
        })
}

fn share_blocks(fault: Fault) -> Fault {
    static LAST: Memo<(), (ThreadId, usize, usize)> = Memo::new();
    fault
        .hook(|c: SvmAlloc| match LAST.take(()) {
            Some((owner, pointer, size)) if fires(owner != thread::current().id() && c.size <= size) => {
                pointer
            }
            _ => {
                let pointer = c.forward();
                LAST.swap((), (thread::current().id(), pointer, c.size));
                pointer
            }
        })
        .hook(|c: SvmFree| {
            LAST.clear();
            c.forward();
        })
}

/// The size of each live allocation, by its address.
static LIVE: Memo<usize, usize> = Memo::new();

/// Keeps the record that [`allocation_of`] reads.
pub fn tracked(fault: Fault) -> Fault {
    fault
        .hook(|c: SvmAlloc| {
            let pointer = c.forward();
            if pointer != 0 {
                LIVE.swap(pointer, c.size);
            }
            pointer
        })
        .hook(|c: SvmFree| {
            LIVE.take(c.pointer);
            c.forward();
        })
        .hook(|c: SvmEnqueueFree| {
            let pointers = c.pointers.read(c.count as usize);
            let code = c.forward();
            if code == CL_SUCCESS && c.callback == 0 {
                pointers.into_iter().for_each(|pointer| _ = LIVE.take(pointer));
            }
            code
        })
}

/// The addresses of the allocation that `pointer` points into. The fault must be [`tracked`].
pub fn allocation_of(pointer: usize) -> Option<std::ops::Range<usize>> {
    LIVE.floor(pointer).map(|(start, size)| start..start + size).filter(|range| range.contains(&pointer))
}
