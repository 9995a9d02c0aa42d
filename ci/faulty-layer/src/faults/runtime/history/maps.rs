//! Maps of buffers and images that remember an earlier map.

use super::prelude::*;

const MAP: &str = "OpenCL_API#clEnqueueMapBuffer";
const UNMAP: &str = "OpenCL_API#unmapping-mapped-memory";

pub fn faults() -> Vec<Fault> {
    static TAILS: Memo<(Handle, usize), (usize, Vec<u8>)> = Memo::new();
    vec![
        fault(
            MAP,
            "history_second_map_misses_copy",
            "A second map for reading misses a copy into the buffer since the first.",
        )
        .stale::<CopyBuffer, Map>(|now, memory| read_by::<Map>(now, memory).filter(|&it| is_staged(it)))
        .hook(unmap_shadow),
        fault(
            "OpenCL_API#clEnqueueMapImage",
            "history_second_image_map_misses_write",
            "A second map of an image for reading misses a write since the first.",
        )
        .stale::<WriteImage, MapImage>(|now, memory| {
            read_by::<MapImage>(now, memory).filter(|&it| is_staged(it))
        })
        .hook(unmap_shadow),
        fault(
            UNMAP,
            "history_remap_stays_read_only",
            "A range that was last mapped for reading is not written back after a map for writing.",
        )
        .lose::<Map>(|now, memory| {
            is_staged(memory)
                && closed_map(now).is_some_and(|map| map.key[..2] == now.key[..2] && map.writes.is_empty())
        })
        .hook(unmap_shadow),
        fault(
            UNMAP,
            "history_second_open_map_lost",
            "Of two ranges that are mapped for writing at once, the second is not written back.",
        )
        .lose::<Map>(|_, memory| {
            is_staged(memory)
                && trail(memory).first().is_some_and(|map| map.is::<Map>() && map.writes == [memory])
        })
        .hook(unmap_shadow),
        fault(
            UNMAP,
            "history_kernel_misses_unmap_on_other_queue",
            "A kernel that has used a buffer misses what was written in a map that another queue ended.",
        )
        .stale_if::<Map, Launch>(
            |now, memory| read_by::<Launch>(now, memory).filter(|_| now.key[2] as u64 != CL_MAP_READ),
            |_, memory| {
                let [unmap, map, ..] = &trail(memory)[..] else { return false };
                unmap.is::<Unmap>() && unmap.owner != map.owner
            },
        ),
        fault(
            UNMAP,
            "history_double_map_counted_once",
            "If two maps give the same pointer, the second unmap is refused.",
        )
        .refuse(CL_INVALID_VALUE, |c: &Unmap| {
            let [unmap, second, first, ..] = &trail(c.memory)[..] else { return false };
            unmap.repeats(&c.step())
                && second.repeats(first)
                && [first.result, second.result] == [c.pointer; 2]
        }),
        fault(
            MAP,
            "history_remap_keeps_offset",
            "A map of the size and access of the one just ended gets its offset.",
        )
        .recall(
            |now| closed_map(now).filter(|map| map.key[1..] == now.key[1..] && map.key[0] != now.key[0]),
            |c: &mut Map, map| c.offset = map.key[0],
        ),
        fault(
            "OpenCL_API#memory-map-flags-table",
            "history_invalidation_sticks",
            "After an invalidating map, the next blocking map for writing loses its first byte.",
        )
        .hook(|c: Map| {
            let follows =
                closed_map(&c.step()).is_some_and(|map| map.key[2] as u64 == CL_MAP_WRITE_INVALIDATE_REGION);
            let pointer = c.forward();
            if fires(follows && pointer != 0 && c.blocking != CL_FALSE && has(c.flags, CL_MAP_WRITE)) {
                let first = Out::<u8>::at(pointer);
                first.set(!first.get().unwrap_or(0));
            }
            pointer
        }),
        fault(
            "OpenCL_API#clSetMemObjectDestructorCallback",
            "history_mapped_image_holds_buffer",
            "A buffer is never destroyed once an image over it has been mapped and unmapped.",
        )
        .recall(
            |now| origin(now.object).filter(|made| made.is::<CreateImage>())?.origin.clone(),
            |_: &mut Unmap, buffer| {
                RetainMemory { memory: buffer.object }.forward();
            },
        ),
        fault(
            UNMAP,
            "history_image_maps_end_in_reverse_only",
            "Of two regions of an image that are mapped at once, the older cannot be unmapped first.",
        )
        .refuse(CL_INVALID_VALUE, |c: &Unmap| {
            let mut open = open_maps(c.memory);
            open.retain(|map| map.is::<MapImage>() && map.object == c.memory);
            open.iter().rposition(|map| map.result == c.pointer).is_some_and(|at| at + 1 < open.len())
        }),
        fault(
            UNMAP,
            "history_longer_remap_keeps_length",
            "A blocking map for writing that extends the one just ended writes back only that one's length.",
        )
        .hook(|c: Map| {
            let old = closed_map(&c.step()).filter(|map| map.key[0] == c.offset && map.key[1] < c.size);
            let pointer = c.forward();
            if let Some(old) = old
                && pointer != 0
                && c.blocking != CL_FALSE
                && c.flags != CL_MAP_READ
                && c.size <= 1 << 24
            {
                let (start, length) = (pointer + old.key[1], c.size - old.key[1]);
                TAILS.swap((c.buffer, pointer), (start, List::at_address(start).read(length)));
            }
            pointer
        })
        .hook(|c: Unmap| {
            if let Some((start, bytes)) = TAILS.take((c.memory, c.pointer))
                && fires(open_maps(c.memory).iter().any(|map| map.result == c.pointer))
            {
                Out::at(start).set_all(&bytes);
            }
            c.forward()
        }),
    ]
}

/// Whether a map may return any address.
fn is_staged(memory: Handle) -> bool {
    !has(flags_of(memory), CL_MEM_USE_HOST_PTR)
}

/// The buffer's last map, if nothing but its unmap has followed.
fn closed_map(now: &Step) -> Option<Past> {
    match &trail(now.object)[..] {
        [unmap, map, ..] if unmap.is::<Unmap>() && map.is::<Map>() && map.object == now.object => {
            Some(map.clone())
        }
        _ => None,
    }
}
