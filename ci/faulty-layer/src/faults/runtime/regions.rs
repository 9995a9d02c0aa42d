//! Parts of buffers: rectangles, maps and sub-buffers.

use super::buffers::size;
use crate::faults::prelude::*;

const READ: Topic = Runtime.topic("OpenCL_API#clEnqueueReadBufferRect", &["*rect*"]);
const WRITES: Topic = Runtime.topic("OpenCL_API#clEnqueueWriteBufferRect", &["*rect*"]);
const COPY: Topic = Runtime.topic("OpenCL_API#clEnqueueCopyBufferRect", &["*rect*"]);
const MAP: Topic = Runtime.topic("OpenCL_API#clEnqueueMapBuffer", &["*map*"]);
const UNMAP: Topic = Runtime.topic("OpenCL_API#unmapping-mapped-memory", &["*map*"]);
const SUB: Topic = Runtime.topic("OpenCL_API#clCreateSubBuffer", &["*sub_buffer*"]);
const INFO: Topic = Runtime.topic("OpenCL_API#mem-info-table", &["*sub_buffer*", "buffer_*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        READ.fault(
            "read_rect_ignores_host_slice_pitch",
            "Slices are packed in host memory whatever their pitch.",
        )
        .alter(
            |c: &ReadRect| {
                c.region.at(2) > 1 && c.host_slice_pitch > c.host_row_pitch.saturating_mul(c.region.at(1))
            },
            |c| c.host_slice_pitch = 0,
        ),
        READ.fault("read_rect_ignores_host_depth", "The host origin's third coordinate is ignored.")
            .alter(|c: &ReadRect| c.host_origin.at(2) > 0, |c| c.host_origin.edit(3, |origin| origin[2] = 0)),
        READ.fault("read_rect_accepts_short_pitch", "A row pitch below the region's width is accepted.")
            .accept(CL_INVALID_VALUE, |c: &ReadRect| (1..c.region.at(0)).contains(&c.row_pitch)),
        WRITES
            .fault("write_rect_default_host_pitch", "A host row pitch of 0 packs the buffer's rows as well.")
            .alter(
                |c: &WriteRect| c.host_row_pitch == 0 && c.row_pitch > c.region.at(0) && c.region.at(1) > 1,
                |c| (c.row_pitch, c.slice_pitch) = (0, 0),
            ),
        WRITES
            .fault("write_rect_drops_last_slice", "A region of odd width loses the last of several slices.")
            .alter(
                |c: &WriteRect| ragged(c.region.at(0), 2) && c.region.at(2) > 1,
                |c| c.region.edit(3, |region| region[2] -= 1),
            ),
        COPY.fault("copy_rect_shares_pitches", "The destination's pitches are used for a wider source too.")
            .alter(
                |c: &CopyRect| c.region.at(1) > 1 && (1..c.from_row_pitch).contains(&c.to_row_pitch),
                |c| (c.from_row_pitch, c.from_slice_pitch) = (c.to_row_pitch, c.to_slice_pitch),
            ),
        COPY.fault(
            "copy_rect_refuses_interleaved",
            "Side-by-side rectangles in one buffer count as overlapping.",
        )
        .refuse(CL_MEM_COPY_OVERLAP, |c: &CopyRect| {
            let meet = |axis| c.from_origin.at(axis).abs_diff(c.to_origin.at(axis)) < c.region.at(axis);
            c.from == c.to && c.region.at(1) > 1 && !meet(0) && meet(1) && meet(2)
        }),
        MAP.fault("map_aligns_offset", "The offset of a map is rounded down to a word.")
            .alter(|c: &Map| ragged(c.offset, 4), |c| c.offset &= !3),
        MAP.fault("map_sub_buffer_ignores_offset", "A map of a sub-buffer always begins at its start.")
            .alter(|c: &Map| c.offset > 0 && is_sub_buffer(c.buffer), |c| c.offset = 0),
        MAP.fault("map_write_discards", "A map for writing alone loses the first byte.").hook(|c: Map| {
            let pointer = c.forward();
            if fires(pointer != 0 && c.flags == CL_MAP_WRITE && c.blocking != CL_FALSE) {
                Out::at(pointer).set(0xB6u8);
            }
            pointer
        }),
        MAP.fault("map_accepts_overrun", "A map that leaves the buffer is cut short instead of refused.")
            .alter(
                |c: &Map| (1..c.size).contains(&size(c.buffer).saturating_sub(c.offset)),
                |c| c.size = size(c.buffer) - c.offset,
            ),
        UNMAP
            .fault("unmap_accepts_stray_pointer", "A pointer that no map returned is accepted.")
            .accept(CL_INVALID_VALUE, |_: &Unmap| true),
        UNMAP
            .fault(
                "unmap_refuses_host_pointer",
                "A mapping that starts at the host pointer cannot be unmapped.",
            )
            .recode(CL_SUCCESS, CL_INVALID_VALUE, |c: &Unmap| {
                MemInfo::ask(c.memory, CL_MEM_HOST_PTR) == Some(c.pointer)
            }),
        UNMAP.fault("unmap_null_queue_code", "An unmap without a queue gives CL_INVALID_VALUE.").recode(
            CL_INVALID_COMMAND_QUEUE,
            CL_INVALID_VALUE,
            |_: &Unmap| true,
        ),
        SUB.fault(
            "sub_buffer_origin_page_aligned",
            "An origin beyond the first 4 KiB is rounded down to a page.",
        )
        .alter(
            |c: &CreateSubBuffer| {
                c.region.at(0) > 4096 && ragged(c.region.at(0), 4096) && !ragged(c.region.at(0), 128)
            },
            |c| c.region.edit(2, |region| region[0] &= !4095),
        ),
        SUB.fault("sub_buffer_accepts_misaligned", "A misaligned origin is rounded down instead of refused.")
            .alter(
                |c: &CreateSubBuffer| ragged(c.region.at(0), 64),
                |c| c.region.edit(2, |region| region[0] &= !4095),
            ),
        SUB.fault("sub_buffer_widens_access", "A sub-buffer may ask for access that its parent lacks.")
            .alter(
                |c: &CreateSubBuffer| {
                    let parent = MemInfo::ask::<u64>(c.parent, CL_MEM_FLAGS).unwrap_or(0);
                    has(c.flags, CL_MEM_READ_WRITE) && parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) != 0
                },
                |c| c.flags &= !CL_MEM_READ_WRITE,
            ),
        INFO.fault("sub_buffer_offset_query_zero", "A sub-buffer reports an offset of 0.")
            .misreport(CL_MEM_OFFSET, |_: &MemInfo, _: usize| 0),
        INFO.fault("sub_buffer_host_pointer_of_parent", "A sub-buffer's host pointer lacks its origin.")
            .misreport(CL_MEM_HOST_PTR, |q: &MemInfo, host: usize| {
                host.saturating_sub(MemInfo::ask(q.memory, CL_MEM_OFFSET).unwrap_or(0))
            }),
        INFO.fault("buffer_size_query_rounded", "The reported size is rounded up to a word.")
            .misreport(CL_MEM_SIZE, |_: &MemInfo, size: usize| size.next_multiple_of(4)),
    ]
}
