//! Shared virtual memory and unified memory: repeated commands and recycled allocations.

use super::prelude::*;

const SVM: &str = "OpenCL_API#shared-virtual-memory";

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#clEnqueueSVMMemcpy",
            "history_repeated_svm_copy_lost",
            "The same SVM copy is dropped the second time, though its source was filled in between.",
        )
        .replace(
            |c: &SvmCopy| follows_change::<SvmFill>(&c.step(), c.from),
            |c| SvmCopy { to: scratch(c.size), ..c }.forward(),
        ),
        fault(
            "OpenCL_API#clEnqueueSVMMemFill",
            "history_repeated_svm_fill_lost",
            "The same SVM fill is dropped the second time, though the memory was mapped for writing \
             in between.",
        )
        .replace(
            |c: &SvmFill| {
                follows_change::<SvmMap>(&c.step(), c.pointer)
                    && steps(|step| step.is::<SvmMap>() && step.object == c.pointer)
                        .first()
                        .is_some_and(|map| map.key[1] as u64 != CL_MAP_READ)
            },
            |c| c.skip(),
        ),
        fault(
            USM,
            "history_repeated_usm_fill_lost",
            "The same fill of unified memory is dropped the second time, though a copy changed it \
             in between.",
        )
        .replace(|c: &UsmFill| follows_change::<UsmCopy>(&c.step(), c.pointer), |c| c.skip()),
        fault(
            SVM,
            "history_buffer_misses_svm_fill",
            "A buffer over SVM that was read misses a fill through the pointer.",
        )
        .stale::<SvmFill, Read>(read_by::<Read>),
        fault(
            SVM,
            "history_second_svm_buffer_is_a_copy",
            "A buffer over the SVM of one that was just released gets storage of its own.",
        )
        .recall(second_over_svm, |c: &mut CreateBuffer, flags| c.flags = flags)
        .recall(second_over_svm, |c: &mut CreateBufferWithProperties, flags| c.flags = flags),
        fault(
            "OpenCL_API#clEnqueueSVMFree",
            "history_enqueued_free_leaves_record",
            "The first allocation after an enqueued free fails if it has the size of the freed one.",
        )
        .reported("pocl/pocl@daa1b2795")
        .hook(|c: SvmAlloc| {
            let latest =
                steps(|step| step.is::<SvmEnqueueFree>() || step.is::<SvmAlloc>()).into_iter().next();
            let is_alike = |&pointer: &usize| {
                origin(pointer).is_some_and(|old| old.owner == c.context && old.key == [c.size])
            };
            if fires(latest.is_some_and(|free| free.is::<SvmEnqueueFree>() && free.key.iter().any(is_alike)))
            {
                note(c.step());
                return 0;
            }
            c.forward()
        }),
        fault(
            USM,
            "history_recycled_usm_keeps_size",
            "An allocation reports the size of a larger one of its kind that was freed just before it.",
        )
        .reported("intel/compute-runtime@501aebfc45")
        .misreport(CL_MEM_ALLOC_SIZE_INTEL, |q: &AllocationInfo, size: usize| {
            freed_before(q.pointer)
                .filter(|(old, new)| old.call == new.call)
                .map_or(size, |(old, _)| size.max(old.key[0]))
        }),
        fault(
            USM,
            "history_recycled_usm_keeps_type",
            "A device allocation of the size of a host allocation that was freed just before it \
             claims to be one.",
        )
        .misreport(CL_MEM_ALLOC_TYPE_INTEL, |q: &AllocationInfo, kind: u32| {
            let follows =
                freed_before(q.pointer).is_some_and(|(old, new)| old.is::<HostAlloc>() && old.key == new.key);
            if follows { CL_MEM_TYPE_HOST_INTEL } else { kind }
        }),
    ]
}

/// Whether the queue has had the same command, and since then a `C` on `pointer`.
fn follows_change<C: 'static>(now: &Step, pointer: usize) -> bool {
    let earlier = past(now.owner);
    let same = earlier.iter().position(|step| step.repeats(now));
    now.key[0] <= 1 << 16
        && same.is_some_and(|at| earlier[..at].iter().any(|step| step.is::<C>() && step.object == pointer))
}

/// The address of memory that nothing reads.
fn scratch(size: usize) -> usize {
    vec![0_u8; size].leak().as_mut_ptr().expose_provenance()
}

/// The flags that give a buffer a copy of the SVM that its predecessor used.
fn second_over_svm(now: &Step) -> Option<u64> {
    let (flags, host) = (now.key[1] as u64, now.key[2]);
    origin(host).filter(|made| made.is::<SvmAlloc>() && has(flags, CL_MEM_USE_HOST_PTR))?;
    predecessor(now).filter(|old| old.key[2] == host)?;
    Some(flags & !CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)
}

/// The makings of a unified allocation that was freed, and of the next, which is at `pointer`.
fn freed_before(pointer: usize) -> Option<(Past, Past)> {
    let new = origin(pointer)?;
    let is_unified =
        |step: &Step| step.is::<BlockingFree>() || step.is::<HostAlloc>() || step.is::<DeviceAlloc>();
    let old = steps(|step| step.serial < new.serial && is_unified(step)).first()?.origin.clone()?;
    (old.owner == new.owner).then_some((old, new))
}
