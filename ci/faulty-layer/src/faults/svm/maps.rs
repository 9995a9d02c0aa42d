//! Mapping and migrating shared virtual memory.

use super::allocation::{allocation_of, tracked};
use crate::faults::prelude::*;

const MAP: Topic = Svm.topic("OpenCL_API#clEnqueueSVMMap", &["svm_*map*", "svm_enqueue_api"]);
const UNMAP: Topic = Svm.topic("OpenCL_API#clEnqueueSVMUnmap", &["svm_*map*", "svm_enqueue_api"]);
const MIGRATE: Topic = Svm.topic("OpenCL_API#clEnqueueSVMMigrateMem", &["svm_migrate*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        tracked(MAP.fault("svm_map_write_discards", "A map for writing alone loses the contents.")).replace(
            |c: &SvmMap| c.flags == CL_MAP_WRITE && is_allocated(c.pointer, c.size),
            |c| after_spoiling(c, c.pointer, c.size),
        ),
        tracked(
            MAP.fault("svm_map_invalidates_too_much", "An invalidating map also loses the byte after it."),
        )
        .replace(
            |c: &SvmMap| {
                c.flags == CL_MAP_WRITE_INVALIDATE_REGION && is_allocated(c.pointer, c.size.saturating_add(1))
            },
            |c| after_spoiling(c, c.pointer + c.size, 1),
        ),
        tracked(MAP.fault("svm_map_refuses_interior", "Only the start of an allocation can be mapped."))
            .refuse(CL_INVALID_VALUE, |c: &SvmMap| {
                allocation_of(c.pointer).is_some_and(|a| a.start != c.pointer)
            }),
        MAP.fault("svm_map_returns_early", "A blocking map returns while its wait list is pending.")
            .return_early(|c: &mut SvmMap| &mut c.blocking),
        MAP.fault("svm_map_ignores_wait_list", "The map does not wait for its events.")
            .ignore_wait_list::<SvmMap>(),
        MAP.fault("svm_map_accepts_size_zero", "A size of 0 is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmMap| c.size == 0),
        MAP.fault("svm_map_accepts_clashing_flags", "Invalidating is accepted together with reading.").alter(
            |c: &SvmMap| has(c.flags, CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ),
            |c| c.flags = CL_MAP_READ,
        ),
        UNMAP
            .fault("svm_unmap_ignores_wait_list", "The unmap does not wait for its events.")
            .ignore_wait_list::<SvmUnmap>(),
        UNMAP
            .fault("svm_unmap_accepts_null", "A NULL pointer is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmUnmap| c.pointer == 0),
        UNMAP
            .fault("svm_unmap_event_type", "The event claims to unmap a memory object.")
            .mislabel(CL_COMMAND_SVM_UNMAP, CL_COMMAND_UNMAP_MEM_OBJECT),
        tracked(
            MIGRATE.fault(
                "svm_migrate_to_host_loses_byte",
                "Migrating a range to the host loses its last byte.",
            ),
        )
        .replace(
            |c: &SvmMigrate| {
                c.flags == CL_MIGRATE_MEM_OBJECT_HOST
                    && c.count > 0
                    && is_allocated(c.pointers.at(0), c.sizes.at(0))
            },
            |c| after_spoiling(c, c.pointers.at(0) + c.sizes.at(0) - 1, 1),
        ),
        MIGRATE
            .fault("svm_migrate_refuses_size_zero", "A size of 0, meaning the whole allocation, is refused.")
            .refuse(CL_INVALID_VALUE, |c: &SvmMigrate| c.sizes.read(c.count as usize).contains(&0)),
        MIGRATE
            .fault("svm_migrate_refuses_null_sizes", "A NULL list of sizes is refused.")
            .refuse(CL_INVALID_VALUE, |c: &SvmMigrate| c.sizes.is_null()),
        MIGRATE.fault("svm_migrate_accepts_unknown_flags", "Unknown flags are accepted.").accept(
            CL_INVALID_VALUE,
            |c: &SvmMigrate| {
                c.flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0
            },
        ),
        MIGRATE
            .fault("svm_migrate_accepts_long_range", "A range that leaves its allocation is accepted.")
            .accept(CL_INVALID_VALUE, |c: &SvmMigrate| {
                c.count > 0 && c.flags == 0 && c.pointers.at(0) != 0 && c.sizes.at(0) > 0
            }),
        MIGRATE
            .fault("svm_migrate_ignores_wait_list", "The migration does not wait for its events.")
            .ignore_wait_list::<SvmMigrate>(),
    ]
}

fn is_allocated(pointer: usize, size: usize) -> bool {
    size > 0 && allocation_of(pointer).is_some_and(|allocation| size <= allocation.end - pointer)
}

/// Enqueues `command` behind a fill with junk, which stands for a stale copy of the range.
fn after_spoiling<C: Command<Output = i32>>(mut command: C, pointer: usize, size: usize) -> i32 {
    let Waits { count: wait_count, list: wait_list } = command.waits();
    let (queue, pattern, mut filled) = (command.queue(), List::of(vec![0xB6]), 0);
    let event = Out::to(&mut filled);
    if (SvmFill { queue, pointer, pattern, pattern_size: 1, size, wait_count, wait_list, event }).forward()
        != CL_SUCCESS
    {
        return command.forward();
    }
    command.set_waits(Waits::of(vec![filled]));
    let code = command.forward();
    ReleaseEvent { event: filled }.forward();
    code
}
