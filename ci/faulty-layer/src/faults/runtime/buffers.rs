//! Creating, reading, writing, copying and filling buffers.

use crate::faults::prelude::*;

const CREATE: Topic = Runtime.topic("OpenCL_API#clCreateBuffer", &["buffer_create*", "*host_p*", "buffer_*"]);
const READ: Topic = Runtime.topic("OpenCL_API#clEnqueueReadBuffer", &["buffer_*read*", "buffer_*"]);
const WRITES: Topic = Runtime.topic("OpenCL_API#clEnqueueWriteBuffer", &["buffer_*write*", "buffer_*"]);
const COPY: Topic = Runtime.topic("OpenCL_API#clEnqueueCopyBuffer", &["buffer_*copy*"]);
const FILL: Topic = Runtime.topic("OpenCL_API#clEnqueueFillBuffer", &["buffer_*fill*"]);
const LIFE: Topic =
    Runtime.topic("OpenCL_API#clSetMemObjectDestructorCallback", &["*release*", "*destructor*"]);

/// The objects that have a destructor callback.
static GUARDED: Memo<Handle, ()> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        CREATE
            .fault(
                "buffer_unaligned_host_pointer_copied",
                "A host pointer not aligned to 16 is copied, not used.",
            )
            .alter(
                |c: &CreateBuffer| has(c.flags, CL_MEM_USE_HOST_PTR) && ragged(c.host, 16),
                |c| c.flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
            ),
        CREATE
            .fault(
                "buffer_alloc_host_skips_copy",
                "With host-accessible memory, the initial data is not copied.",
            )
            .alter(
                |c: &CreateBuffer| has(c.flags, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR) && c.host != 0,
                |c| (c.flags, c.host) = (c.flags & !CL_MEM_COPY_HOST_PTR, 0),
            ),
        CREATE
            .fault("buffer_accepts_size_zero", "A size of 0 is accepted.")
            .alter(|c: &CreateBuffer| c.size == 0 && c.host == 0, |c| c.size = 1),
        READ.fault("read_drops_tail", "A read at an odd offset loses the bytes after its last whole word.")
            .alter(|c: &Read| ragged(c.offset, 2) && c.size > 4 && ragged(c.size, 4), |c| c.size &= !3),
        READ.fault("read_accepts_overrun", "A read that starts inside the buffer and leaves it is accepted.")
            .accept(CL_INVALID_VALUE, |c: &Read| c.host != 0 && c.offset > 0 && c.offset < size(c.buffer)),
        READ.fault("read_ignores_host_access", "A buffer that the host may not read can be read.")
            .accept(CL_INVALID_OPERATION, |_: &Read| true),
        WRITES
            .fault("write_offset_16_bits", "The offset of a write is kept in 16 bits.")
            .alter(|c: &Write| (0x10000..size(c.buffer)).contains(&c.offset), |c| c.offset &= 0xFFFF),
        COPY.fault("copy_source_offset_24_bits", "The source offset of a copy is kept in 24 bits.").alter(
            |c: &CopyBuffer| (1 << 24..size(c.from)).contains(&c.from_offset),
            |c| c.from_offset &= 0xFF_FFFF,
        ),
        Runtime
            .topic("OpenCL_API#clEnqueueMigrateMemObjects", &["buffer_migrate"])
            .fault("migrate_refuses_several", "Only one buffer can be migrated at a time.")
            .refuse(CL_INVALID_VALUE, |c: &Migrate| c.count > 1),
        WRITES
            .fault("write_stops_at_32_mib", "No more than 32 MiB is written.")
            .alter(|c: &Write| (1 << 25..size(c.buffer)).contains(&c.size), |c| c.size = 1 << 25),
        CREATE.fault("buffer_properties_forgotten", "A buffer's list of properties is always empty.").hook(
            |q: MemInfo| {
                let is_listed = || MemInfo::ask_bytes(q.memory, q.name).is_some_and(|list| !list.is_empty());
                if fires(q.name == CL_MEM_PROPERTIES && is_listed()) {
                    q.reply().give(&[])
                } else {
                    q.forward()
                }
            },
        ),
        WRITES
            .fault("write_without_event_short", "A non-blocking write without an event loses its last byte.")
            .alter(
                |c: &Write| c.blocking == CL_FALSE && c.event.is_null() && c.size > 1 && ragged(c.size, 2),
                |c| c.size -= 1,
            ),
        COPY.fault("copy_mutually_misaligned", "If the offsets differ within a word, the last byte is lost.")
            .alter(|c: &CopyBuffer| c.from_offset % 4 != c.to_offset % 4 && c.size > 16, |c| c.size -= 1),
        COPY.fault("copy_overruns", "A copy that ends one byte short of a word writes that byte too.").alter(
            |c: &CopyBuffer| {
                let fits = |buffer, offset| size(buffer).saturating_sub(offset) > c.size;
                c.size % 4 == 3 && c.from != c.to && fits(c.from, c.from_offset) && fits(c.to, c.to_offset)
            },
            |c| c.size += 1,
        ),
        COPY.fault("copy_refuses_same_buffer", "Disjoint ranges of one buffer count as overlapping.")
            .refuse(CL_MEM_COPY_OVERLAP, |c: &CopyBuffer| {
                c.from == c.to && c.from_offset.abs_diff(c.to_offset) >= c.size
            }),
        COPY.fault("copy_misses_overlap", "Overlap within a buffer is accepted.")
            .accept(CL_MEM_COPY_OVERLAP, |c: &CopyBuffer| c.from == c.to),
        FILL.fault("fill_halves_wide_pattern", "Only the first half of a 64-byte pattern is used.").alter(
            |c: &Fill| c.pattern_size == 64 && !ragged(c.offset | c.size, 64),
            |c| c.pattern_size = 32,
        ),
        FILL.fault("fill_aligns_offset", "A fill with single bytes starts at the word before its offset.")
            .alter(
                |c: &Fill| c.pattern_size == 1 && ragged(c.offset, 4),
                |c| (c.offset, c.size) = (c.offset & !3, c.size.saturating_add(c.offset % 4)),
            ),
        FILL.fault("fill_accepts_ragged_offset", "An offset that is no multiple of the pattern is accepted.")
            .accept(CL_INVALID_VALUE, |c: &Fill| {
                c.pattern_size.is_power_of_two() && ragged(c.offset, c.pattern_size)
            }),
        Runtime
            .topic("OpenCL_API#clSetContextDestructorCallback", &["context_destructor"])
            .fault("context_destructor_keeps_first", "A context keeps only its first destructor callback.")
            .replace(|c: &SetContextDestructor| GUARDED.swap(c.context, ()).is_some(), |_| CL_SUCCESS),
        LIFE.fault("destructor_keeps_first", "A memory object keeps only its first destructor callback.")
            .replace(|c: &SetMemDestructor| GUARDED.swap(c.memory, ()).is_some(), |_| CL_SUCCESS),
        LIFE.fault("destructor_never_called", "A memory object's destructor callback is never called.")
            .replace(|c: &SetMemDestructor| c.memory != 0 && c.callback != 0, |_| CL_SUCCESS),
    ]
}

/// Enqueues a fill of the whole buffer with zeros.
pub fn zero(queue: Handle, buffer: Handle, waits: Waits, event: Out<Handle>) -> i32 {
    let (pattern, size, Waits { count: wait_count, list: wait_list }) =
        (List::of(vec![0]), size(buffer), waits);
    Fill { queue, buffer, pattern, pattern_size: 1, offset: 0, size, wait_count, wait_list, event }.forward()
}

/// The size of a buffer; 0 if it is none.
pub fn size(buffer: Handle) -> usize {
    MemInfo::ask(buffer, CL_MEM_SIZE).unwrap_or(0)
}
