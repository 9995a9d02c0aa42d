//! The errors that belong to one buffer call each.

mod rect;

use crate::table::{Refusal, Row, refusal};
use harness::{
    base::trace::cleaning_up,
    cl::{ClResult, Enqueue, Pitched},
    kits::{misuse::expect_refusal, tracked::Backing},
    prelude::*,
};

/// A buffer of at least 1024 bytes that no refused call may change, and what the calls need beside it.
struct Objects {
    queue: Queue,
    buffer: Buffer<u8>,
    host: Memory<u8>,
    align: usize,
    max_alloc: u64,
}

impl Objects {
    fn command(&self) -> Enqueue<'_> {
        self.queue.enqueue()
    }

    fn create(&self, flags: u64, len: usize, with_host: bool) -> ClResult<()> {
        let host = if with_host { self.host.ptr() } else { Ptr::NULL };
        Buffer::<u8>::create(self.queue.context(), flags, len, host).map(drop)
    }

    fn sub(&self, flags: u64, origin: usize, len: usize) -> ClResult<()> {
        self.buffer.sub(flags, origin, len).map(drop)
    }

    fn fill(&self, pattern: usize, offset: usize, len: usize) -> ClResult<()> {
        self.command().fill(&self.buffer, &vec![0; pattern], offset, len).map(drop)
    }

    fn map(&self, flags: u64, len: usize) -> ClResult<()> {
        let (mapping, _) = self.command().map(&self.buffer, flags, 0, len)?;
        cleaning_up(|| self.command().unmap(mapping).map(drop))
    }

    fn copy(&self, from: usize, to: usize) -> ClResult<()> {
        self.command().copy((&self.buffer, from), (&self.buffer, to), 16).map(drop)
    }

    fn copy_rect(&self, origin: [usize; 3], pitches: [usize; 2]) -> ClResult<()> {
        let (from, to) = (Pitched { origin: [0; 3], pitches: [8, 32] }, Pitched { origin, pitches });
        self.command().copy_rect((&self.buffer, from), (&self.buffer, to), [4, 2, 2]).map(drop)
    }
}

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const SIZE: &[i32] = &[CL_INVALID_BUFFER_SIZE];
const HOST_PTR: &[i32] = &[CL_INVALID_HOST_PTR];
const OVERLAP: &[i32] = &[CL_MEM_COPY_OVERLAP];

const CREATE: &[Refusal<Objects>] = &[
    refusal("zero_size", SIZE, |o| o.create(0, 0, false)),
    refusal("too_large", SIZE, |o| {
        o.create(0, usize::try_from(o.max_alloc.saturating_add(1)).unwrap_or(usize::MAX), false)
    }),
    refusal("unknown_flag", VALUE, |o| o.create(1 << 62, 16, false)),
    refusal("read_only_and_write_only", VALUE, |o| o.create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, false)),
    refusal("read_write_and_read_only", VALUE, |o| o.create(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 16, false)),
    refusal("read_write_and_write_only", VALUE, |o| {
        o.create(CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY, 16, false)
    }),
    refusal("host_read_and_host_write", VALUE, |o| {
        o.create(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 16, false)
    }),
    refusal("host_read_and_no_access", VALUE, |o| {
        o.create(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 16, false)
    }),
    refusal("host_write_and_no_access", VALUE, |o| {
        o.create(CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, 16, false)
    }),
    refusal("use_and_alloc", VALUE, |o| o.create(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 16, true)),
    refusal("use_and_copy", VALUE, |o| o.create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 16, true)),
    refusal("use_without_pointer", HOST_PTR, |o| o.create(CL_MEM_USE_HOST_PTR, 16, false)),
    refusal("copy_without_pointer", HOST_PTR, |o| o.create(CL_MEM_COPY_HOST_PTR, 16, false)),
    refusal("pointer_without_flag", HOST_PTR, |o| o.create(CL_MEM_READ_WRITE, 16, true)),
    refusal("sub_of_null", &[CL_INVALID_MEM_OBJECT], |o| {
        Buffer::<u8>::null(o.queue.context()).sub(0, 0, 1).map(drop)
    }),
    refusal("sub_of_sub", &[CL_INVALID_MEM_OBJECT], |o| o.buffer.sub(0, 0, 16)?.sub(0, 0, 1).map(drop)),
    refusal("sub_zero_size", SIZE, |o| o.sub(0, 0, 0)),
    refusal("sub_past_end", VALUE, |o| o.sub(0, o.align, o.buffer.len() - o.align + 1)),
    refusal("sub_size_overflow", VALUE, |o| o.sub(0, o.align, o.align.wrapping_neg().wrapping_add(1))),
    refusal("sub_misaligned", &[CL_MISALIGNED_SUB_BUFFER_OFFSET], |o| o.sub(0, 1, 16)),
    refusal("sub_half_aligned", &[CL_MISALIGNED_SUB_BUFFER_OFFSET], |o| o.sub(0, o.align / 2, 16)),
    refusal("sub_use_host_ptr", VALUE, |o| o.sub(CL_MEM_USE_HOST_PTR, 0, 16)),
    refusal("sub_alloc_host_ptr", VALUE, |o| o.sub(CL_MEM_ALLOC_HOST_PTR, 0, 16)),
    refusal("sub_copy_host_ptr", VALUE, |o| o.sub(CL_MEM_COPY_HOST_PTR, 0, 16)),
];

const COMMANDS: &[Refusal<Objects>] = &[
    refusal("read_to_null", VALUE, |o| o.command().read_to_null(&o.buffer).map(drop)),
    refusal("write_from_null", VALUE, |o| o.command().write_from_null(&o.buffer).map(drop)),
    refusal("copy_onto_itself", OVERLAP, |o| o.copy(8, 8)),
    refusal("copy_overlap_forwards", OVERLAP, |o| o.copy(0, 15)),
    refusal("copy_overlap_backwards", OVERLAP, |o| o.copy(15, 0)),
    refusal("copy_overlap_sub_buffers", OVERLAP, |o| {
        let (first, second) = (o.buffer.sub(0, 0, 2 * o.align)?, o.buffer.sub(0, o.align, o.align)?);
        o.command().copy((&first, o.align + 1), (&second, 0), 16).map(drop)
    }),
    refusal("copy_rect_overlap", OVERLAP, |o| o.copy_rect([3, 1, 1], [8, 32])),
    refusal("copy_rect_other_pitches", VALUE, |o| o.copy_rect([0, 0, 4], [16, 64])),
    refusal("fill_null_pattern", VALUE, |o| o.fill(0, 0, 16)),
    refusal("fill_pattern_3", VALUE, |o| o.fill(3, 0, 12)),
    refusal("fill_pattern_24", VALUE, |o| o.fill(24, 0, 48)),
    refusal("fill_pattern_256", VALUE, |o| o.fill(256, 0, 256)),
    refusal("fill_odd_offset", VALUE, |o| o.fill(4, 2, 16)),
    refusal("fill_odd_size", VALUE, |o| o.fill(4, 0, 18)),
    refusal("map_zero_size", VALUE, |o| o.map(CL_MAP_READ, 0)),
    refusal("map_unknown_flag", VALUE, |o| o.map(CL_MAP_READ | 1 << 20, 16)),
    refusal("map_read_and_invalidate", VALUE, |o| o.map(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 16)),
    refusal("map_write_and_invalidate", VALUE, |o| o.map(CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, 16)),
    refusal("unmap_never_mapped", VALUE, |o| o.command().unmap_address(&o.buffer, &o.host.ptr()).map(drop)),
    refusal("unmap_null_buffer", &[CL_INVALID_MEM_OBJECT], |o| {
        o.command().unmap_address(&Buffer::null(o.queue.context()), &o.host.ptr()).map(drop)
    }),
    refusal("migrate_nothing", VALUE, |o| o.command().migrate::<u8>(&[], 0).map(drop)),
    refusal("migrate_unknown_flag", VALUE, |o| o.command().migrate(&[&o.buffer], 1 << 20).map(drop)),
];

params! { struct Create { mistake: Refusal<Objects> = CREATE.iter().copied() } }
params! { struct Commands { mistake: Refusal<Objects> = COMMANDS.iter().copied() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Create>(
            "buffer_create_errors",
            "A wrong buffer or sub-buffer is refused with the listed error.",
        )
        .of_misuse()
        .spec("OpenCL_API#clCreateBuffer")
        .cost(|_| 1)
        .run(|t, p| changes_nothing(t, p.mistake));
    suite
        .test::<Commands>(
            "buffer_value_errors",
            "A buffer command with a wrong value is refused, and changes nothing.",
        )
        .of_misuse()
        .spec("OpenCL_API#_buffer_objects")
        .cost(|_| 1)
        .run(|t, p| changes_nothing(t, p.mistake));
    rect::register(suite);
}

fn changes_nothing(t: &Ctx, Row(name, (codes, call)): Refusal<Objects>) -> Result<()> {
    let (align, max_alloc) = (t.caps().base_align, t.caps().max_alloc_size);
    let subject = Backing::Copied.track(t, (2 * align).max(1024))?;
    let (queue, host) = (Queue::new(t.context(), 0)?, Memory::host(t.context(), &[0; 1024]));
    // The queue is released here, which waits for a command that was let through.
    let result = call(&Objects { queue, buffer: subject.buffer().clone(), host, align, max_alloc });
    expect_refusal(t, (name, codes), result, || subject.check(t, "the buffer after a refused call"))
}
