//! Shared virtual memory and unified memory: records of allocations that are dropped early or kept late.

use super::prelude::*;

/// The pointer that each context last found, and its type.
static FOUND: Memo<Handle, (usize, u32)> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#clEnqueueSVMUnmap",
            "history_svm_unmap_ends_both_maps",
            "If two parts of an SVM allocation are mapped at once, the second unmap is refused.",
        )
        .refuse(CL_INVALID_VALUE, |c: &SvmUnmap| {
            let Some(made) = allocation(c.pointer) else { return false };
            let maps = steps(|step| {
                (step.is::<SvmMap>() || step.is::<SvmUnmap>())
                    && step.serial > made.serial
                    && covers(&made, step.object)
            });
            let [unmap, second, first, ..] = &maps[..] else { return false };
            unmap.is::<SvmUnmap>()
                && second.is::<SvmMap>()
                && first.is::<SvmMap>()
                && unmap.object != c.pointer
        }),
        fault(
            "OpenCL_API#shared-virtual-memory",
            "history_buffer_takes_svm_record_along",
            "SVM cannot be mapped once a buffer over it has been used by a kernel and released.",
        )
        .refuse(CL_INVALID_VALUE, |c: &SvmMap| {
            let Some(made) = allocation(c.pointer) else { return false };
            let releases = steps(|step| step.is::<ReleaseMemory>() && step.serial > made.serial);
            releases.iter().filter_map(|step| step.origin.as_ref()).any(|old| {
                old.is::<CreateBuffer>()
                    && has(old.key[1] as u64, CL_MEM_USE_HOST_PTR)
                    && old.key[2] == made.object
                    && was_launched_on(old)
            })
        }),
        fault(
            "OpenCL_API#kernel-exec-info-table",
            "history_indirect_pointers_accumulate",
            "A launch is refused once a pointer from a replaced set of indirect SVM pointers has been freed.",
        )
        .hook(|c: SetExecInfo| {
            let code = c.forward();
            if code == CL_SUCCESS && c.name == CL_KERNEL_EXEC_INFO_SVM_PTRS {
                mark::<SetExecInfo>(c.kernel, &List::at_address(c.value).read(c.size / size_of::<usize>()));
            }
            code
        })
        .refuse(CL_INVALID_OPERATION, |c: &Launch| {
            calls::<SetExecInfo>(c.kernel).iter().skip(1).any(|set| {
                !steps(|step| {
                    step.is::<SvmFree>() && step.serial > set.serial && set.key.contains(&step.object)
                })
                .is_empty()
            })
        }),
        fault(
            USM,
            "history_usm_lookup_outlives_free",
            "The pointer whose type was last asked for keeps that type after it is freed.",
        )
        .misreport(CL_MEM_ALLOC_TYPE_INTEL, |q: &AllocationInfo, kind: u32| {
            if kind != CL_MEM_TYPE_UNKNOWN_INTEL {
                FOUND.swap(q.context, (q.pointer, kind));
            }
            FOUND.get(q.context).filter(|&(pointer, _)| pointer == q.pointer).map_or(kind, |(_, old)| old)
        }),
        fault(
            USM,
            "history_usm_staging_known_by_address",
            "A blocking copy from the ordinary memory that the queue's last copy read, to another place, \
             gives the old bytes.",
        )
        .hook(|c: UsmCopy| {
            let is_staged = c.blocking != CL_FALSE && c.size <= 1 << 16 && allocation(c.from).is_none();
            let before = last::<UsmCopy>(c.queue)
                .filter(|old| is_staged && old.key == [c.size, c.from] && old.object != c.to);
            let staged = last::<Staged>(c.queue).filter(|it| before.is_some() && it.key == [c.size, c.from]);
            if let Some(staged) =
                staged.filter(|it| fires(it.bytes != List::<u8>::at_address(c.from).read(c.size)))
            {
                return UsmCopy { from: staged.bytes.as_ptr().expose_provenance(), ..c }.forward();
            }
            let code = c.forward();
            if code == CL_SUCCESS && is_staged {
                let bytes = List::at_address(c.from).read(c.size);
                note(Step::new::<Staged>(Role::Use, 0, c.queue, &[c.size, c.from]).with(bytes));
            }
            code
        }),
    ]
}

/// The step that holds the bytes that a copy took from ordinary memory.
struct Staged;

fn covers(made: &Step, pointer: usize) -> bool {
    pointer.wrapping_sub(made.object) < made.key[0]
}

/// The making of the allocation that `pointer` is in.
fn allocation(pointer: usize) -> Option<Past> {
    let is_allocation =
        |step: &Step| step.is::<SvmAlloc>() || step.is::<HostAlloc>() || step.is::<DeviceAlloc>();
    steps(|step| is_allocation(step) && covers(step, pointer) && origin(step.object).is_some())
        .into_iter()
        .next()
}
