//! Buffers whose copies on the host and on the device are tracked too coarsely.

use super::prelude::*;
use crate::faults::runtime::buffers::{size, zero};

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#migration-flags-table",
            "history_undefined_migration_sticks",
            "A buffer that was migrated without its contents and then written loses them in the next \
             migration too.",
        )
        .hook(|c: Migrate| {
            let discards = |flags| has(flags, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
            let is_marked = |&buffer: &Handle| {
                let old = trail(buffer).into_iter().find(|step| step.is::<Migrate>());
                old.zip(changes(buffer).first())
                    .is_some_and(|(old, change)| discards(old.key[0] as u64) && change.serial > old.serial)
                    && memory_type(buffer) == CL_MEM_OBJECT_BUFFER
            };
            let marked = c.objects.read(c.count as usize).into_iter().find(is_marked);
            let Some(buffer) = marked.filter(|_| fires(!discards(c.flags))) else { return c.forward() };
            let queue = c.queue;
            after(c, |count, list, event| zero(queue, buffer, Waits { count, list }, event))
        }),
        fault(
            "OpenCL_API#clEnqueueCopyBuffer",
            "history_whole_copy_shares_storage",
            "A write to a buffer, straight after a copy of all of it, also reaches the copy.",
        )
        .hook(|c: Write| {
            let is_shared = |copy: &Past| {
                copy.is::<CopyBuffer>()
                    && copy.key == [c.buffer, 0, 0, size(c.buffer)]
                    && trail(copy.object).first().is_some_and(|latest| latest.serial == copy.serial)
                    && size(copy.object) == size(c.buffer)
            };
            let Some(copy) = trail(c.buffer).into_iter().next().filter(|it| fires(is_shared(it))) else {
                return c.forward();
            };
            after(c, |_, _, event| Write { buffer: copy.object, blocking: CL_FALSE, event, ..c }.forward())
        }),
        fault(
            "OpenCL_API#clEnqueueWriteBuffer",
            "history_partial_write_undoes_kernel",
            "If a buffer is read, changed by a kernel and then written in part, the rest returns to what \
             was read.",
        )
        .hook(|c: Launch| {
            let now = c.step();
            match now.writes.iter().find_map(|&memory| read_by::<Read>(&now, memory)) {
                Some(memory) => keep(c, memory),
                None => c.forward(),
            }
        })
        .hook(|c: Write| {
            let is_unread = trail(c.buffer).first().is_some_and(|step| step.is::<Launch>());
            let Some(from) = shadow_of(c.buffer).filter(|_| fires(is_unread && c.size < size(c.buffer)))
            else {
                return c.forward();
            };
            let (queue, to, size) = (c.queue, c.buffer, size(c.buffer));
            after(c, |wait_count, wait_list, event| {
                CopyBuffer {
                    queue,
                    from,
                    to,
                    from_offset: 0,
                    to_offset: 0,
                    size,
                    wait_count,
                    wait_list,
                    event,
                }
                .forward()
            })
        })
        .hook(release_shadow),
        fault(
            "OpenCL_API#clEnqueueReadBuffer",
            "history_partial_read_validates_rest",
            "After a kernel changes a buffer that the host wrote, a read of one range makes reads of other \
             ranges miss the kernel.",
        )
        .stale_if::<Launch, Read>(
            |_, memory| changes(memory).first().filter(|write| write.is::<Write>()).map(|_| memory),
            |now, memory| {
                trail(memory).first().is_some_and(|read| {
                    read.is::<Read>()
                        && read.object == memory
                        && (read.key[0] + read.key[1] <= now.key[0]
                            || now.key[0].saturating_add(now.key[1]) <= read.key[0])
                })
            },
        ),
    ]
}
