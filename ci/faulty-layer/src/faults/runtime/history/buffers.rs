//! Buffers: cached contents, commands taken for redundant, and recycled allocations.

use super::prelude::*;

const READ: &str = "OpenCL_API#clEnqueueReadBuffer";
const WRITE: &str = "OpenCL_API#clEnqueueWriteBuffer";
const COPY: &str = "OpenCL_API#clEnqueueCopyBuffer";
const FILL: &str = "OpenCL_API#clEnqueueFillBuffer";
const FLAGS: &str = "OpenCL_API#memory-flags-table";

const HOST_ACCESS: u64 = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            READ,
            "history_read_misses_rect_copy",
            "A buffer that was read is read as before after a rectangular copy into it.",
        )
        .stale::<CopyRect, Read>(read_by::<Read>),
        fault(
            READ,
            "history_read_misses_other_queue",
            "A queue that has read a buffer reads the same again after another queue writes it.",
        )
        .stale_if::<Write, Read>(
            |now, memory| {
                read_by::<Read>(now, memory)
                    .filter(|_| reader::<Read>(memory).is_some_and(|(read, _)| read.owner != now.owner))
            },
            |now, memory| changes(memory).first().is_some_and(|write| write.owner != now.owner),
        ),
        fault(
            WRITE,
            "history_kernel_misses_partial_write",
            "A kernel that has used a buffer misses a write to its later part.",
        )
        .stale::<Write, Launch>(|now, memory| read_by::<Launch>(now, memory).filter(|_| now.key[0] > 0)),
        fault(
            COPY,
            "history_constant_misses_copy",
            "A buffer that was a constant argument keeps its contents for kernels after a copy into it.",
        )
        .stale::<CopyBuffer, Launch>(|_, memory| {
            let (launch, _) = reader::<Launch>(memory)?;
            let setting = launch.arguments.iter().find(|setting| setting.value() == memory)?;
            origin(launch.object)?;
            (argument_space(launch.object, setting.key[0] as u32) == CL_KERNEL_ARG_ADDRESS_CONSTANT)
                .then_some(memory)
        }),
        fault(
            COPY,
            "history_pinned_source_misses_kernel",
            "A second copy from a CL_MEM_ALLOC_HOST_PTR buffer misses the kernel between the two.",
        )
        .stale::<Launch, CopyBuffer>(|now, memory| {
            read_by::<CopyBuffer>(now, memory).filter(|_| has(flags_of(memory), CL_MEM_ALLOC_HOST_PTR))
        }),
        fault(
            FILL,
            "history_host_backed_misses_fill",
            "A kernel that has used a CL_MEM_USE_HOST_PTR buffer misses a fill of it.",
        )
        .stale::<Fill, Launch>(|now, memory| {
            read_by::<Launch>(now, memory).filter(|_| has(flags_of(memory), CL_MEM_USE_HOST_PTR))
        }),
        fault(
            "OpenCL_API#clEnqueueMigrateMemObjects",
            "history_write_after_migration_stays_on_host",
            "Kernels miss a write that follows a migration to the host.",
        )
        .stale::<Write, Launch>(|_, memory| {
            let before = trail(memory).into_iter().next()?;
            (before.is::<Migrate>() && has(before.key[0] as u64, CL_MIGRATE_MEM_OBJECT_HOST))
                .then_some(memory)
        }),
        fault(
            WRITE,
            "history_repeated_write_lost",
            "A write from the same address to the same range is dropped, though a kernel ran in \
             between.",
        )
        .lose::<Write>(|now, memory| detour(&changes(memory), now).is_some_and(|last| last.is::<Launch>())),
        fault(
            FILL,
            "history_repeated_fill_lost",
            "The same fill is dropped the second time, though a copy changed the buffer in between.",
        )
        .lose::<Fill>(|now, memory| {
            detour(&changes(memory), now).is_some_and(|last| last.is::<CopyBuffer>())
        }),
        fault(
            COPY,
            "history_repeated_copy_lost",
            "The same copy is dropped the second time, though its source was written in between.",
        )
        .lose::<CopyBuffer>(|now, memory| {
            matches!((changes(memory).first(), changes(now.key[0]).first()), (Some(copy), Some(write))
                    if copy.repeats(now) && write.is::<Write>() && write.serial > copy.serial)
        }),
        fault(
            FILL,
            "history_shorter_pattern_not_stored",
            "A fill with a shorter pattern than the buffer's last fill uses the start of that one.",
        )
        .recall(
            |now| {
                last::<Fill>(now.object)
                    .filter(|fill| fill.bytes.len() > now.bytes.len() && !now.bytes.is_empty())
            },
            |c: &mut Fill, fill| c.pattern = List::of(fill.bytes.clone()),
        ),
        fault(
            "OpenCL_API#clEnqueueReadBufferRect",
            "history_rect_read_keeps_pitch",
            "A row pitch of 0 means that of the buffer's last rectangular read.",
        )
        .recall(
            |now| last::<ReadRect>(now.object).filter(|read| now.key == [0, 0] && read.key[0] != 0),
            |c: &mut ReadRect, read| c.row_pitch = read.key[0],
        ),
        recycle(
            fault(
                FLAGS,
                "history_recycled_buffer_skips_copy",
                "A buffer of the size of one that was just released after a kernel used it gets no \
             initial data.",
            ),
            |old, flags| {
                (was_launched_on(old) && has(flags, CL_MEM_COPY_HOST_PTR))
                    .then_some(flags & !CL_MEM_COPY_HOST_PTR)
            },
        ),
        recycle(
            fault(
                FLAGS,
                "history_recycled_buffer_keeps_host_access",
                "A buffer of the size of one that was just released inherits its limits on the host's \
             access.",
            ),
            |old, flags| {
                let limits = old.key[1] as u64 & HOST_ACCESS;
                (limits != 0 && flags & HOST_ACCESS == 0).then_some(flags | limits)
            },
        ),
    ]
}

/// A buffer of its predecessor's size gets the flags that `wrong` makes of that one and its own flags.
fn recycle(fault: Fault, wrong: fn(&Step, u64) -> Option<u64>) -> Fault {
    let find = move |now: &Step| {
        let flags = wrong(&*predecessor(now).filter(|old| old.key[0] == now.key[0])?, now.key[1] as u64)?;
        Some((flags, if flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) == 0 { 0 } else { now.key[2] }))
    };
    fault
        .recall(find, |c: &mut CreateBuffer, found| (c.flags, c.host) = found)
        .recall(find, |c: &mut CreateBufferWithProperties, found| (c.flags, c.host) = found)
}
