//! Intel's unified shared memory.

use crate::{faults::prelude::*, ffi::extensions::*};

const USM: Topic = Svm.topic("cl_intel_unified_shared_memory#_new_api_functions", &["usm*"]);

/// Whether `pointer` lies in an allocation, but not at its start.
fn is_interior(query: &AllocationInfo) -> bool {
    AllocationInfo::ask::<usize>(query.context, query.pointer, CL_MEM_ALLOC_BASE_PTR_INTEL)
        .is_some_and(|base| base != 0 && base != query.pointer)
}

pub fn faults() -> Vec<Fault> {
    vec![
        USM.fault("usm_copy_drops_tail", "Copies above 64 bytes lose the bytes after the last whole word.")
            .alter(|c: &UsmCopy| c.size > 64 && ragged(c.size, 4), |c| c.size &= !3),
        USM.fault("usm_copy_returns_early", "A blocking copy returns while its wait list is pending.")
            .return_early(|c: &mut UsmCopy| &mut c.blocking),
        USM.fault("usm_copy_accepts_overlap", "Overlap is missed if the destination comes first.")
            .accept(CL_MEM_COPY_OVERLAP, |c: &UsmCopy| c.to < c.from),
        USM.fault("usm_fill_reads_a_word", "A pattern of one or two bytes is read as a whole word.")
            .alter(|c: &UsmFill| (1..=2).contains(&c.pattern_size), |c| c.pattern.edit(4, |_| {})),
        USM.fault("usm_fill_ignores_wait_list", "A fill does not wait for its events.")
            .ignore_wait_list::<UsmFill>(),
        USM.fault("usm_migrate_ignores_wait_list", "A migration does not wait for its events.")
            .ignore_wait_list::<UsmMigrate>(),
        USM.fault("usm_fill_event_type", "The event of a fill claims to be that of a copy.")
            .mislabel(CL_COMMAND_MEMFILL_INTEL, CL_COMMAND_MEMCPY_INTEL),
        USM.fault("usm_interior_is_its_own_base", "A pointer into an allocation is given as its base.")
            .misreport(
                CL_MEM_ALLOC_BASE_PTR_INTEL,
                |q: &AllocationInfo, base: usize| {
                    if base == 0 { 0 } else { q.pointer }
                },
            ),
        USM.fault("usm_interior_has_no_type", "A pointer into an allocation is of an unknown type.")
            .misreport(CL_MEM_ALLOC_TYPE_INTEL, |q: &AllocationInfo, kind: u32| {
                if is_interior(q) { CL_MEM_TYPE_UNKNOWN_INTEL } else { kind }
            }),
        USM.fault("usm_size_rounded_up", "The size of an allocation is reported rounded up to 64 bytes.")
            .misreport(CL_MEM_ALLOC_SIZE_INTEL, |_: &AllocationInfo, size: usize| size.next_multiple_of(64)),
        USM.fault(
            "usm_host_accepts_odd_alignment",
            "A host allocation takes an alignment that is no power of two.",
        )
        .alter(|c: &HostAlloc| c.alignment > 0 && !c.alignment.is_power_of_two(), |c| c.alignment = 0),
        USM.fault("usm_device_drops_properties", "A device allocation forgets its properties.").alter(
            |c: &DeviceAlloc| c.properties.get(0).is_some_and(|name| name != 0),
            |c| c.properties = List::NULL,
        ),
        USM.fault("usm_free_refuses_null", "A blocking free of NULL is refused.")
            .refuse(CL_INVALID_VALUE, |c: &BlockingFree| c.pointer == 0 && c.context != 0),
        USM.fault("usm_argument_aligned_down", "A pointer argument is rounded down to 16 bytes.")
            .alter(|c: &SetArgUsm| ragged(c.pointer, 16), |c| c.pointer &= !15),
    ]
}
