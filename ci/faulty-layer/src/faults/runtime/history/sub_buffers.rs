//! Sub-buffers that fall out of step with their parents and with each other.

use super::prelude::*;

const CREATE: &str = "OpenCL_API#clCreateSubBuffer";
const TRACKING: &str = "pocl/pocl#1969";

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            CREATE,
            "history_sub_buffer_misses_parent_write",
            "A kernel that has used a sub-buffer misses a write to its parent.",
        )
        .reported(TRACKING)
        .stale::<Write, Launch>(|_, memory| {
            part_read_by::<Launch>(memory).filter(|_| !is_sub_buffer(memory))
        }),
        fault(
            CREATE,
            "history_parent_misses_sub_buffer_kernel",
            "A buffer that was read is read as before after a kernel writes its sub-buffer.",
        )
        .reported(TRACKING)
        .stale::<Launch, Read>(|_, memory| {
            let (_, whole) = reader::<Read>(memory)?;
            (is_part(memory) && !is_sub_buffer(whole)).then_some(whole)
        }),
        fault(
            CREATE,
            "history_sub_buffer_misses_sibling_fill",
            "A sub-buffer that was read misses a fill of another that overlaps it.",
        )
        .reported(TRACKING)
        .stale::<Fill, Read>(|_, memory| part_read_by::<Read>(memory).filter(|_| is_part(memory))),
        fault(
            CREATE,
            "history_released_sub_buffer_loses_write",
            "A write to a sub-buffer does not reach its parent if the sub-buffer is released first.",
        )
        .stale_if::<Write, Read>(
            |_, memory| {
                origin(memory)
                    .filter(|made| made.is::<CreateSubBuffer>() && origin(made.owner).is_some())
                    .map(|made| made.owner)
            },
            |_, whole| changes(whole).first().is_some_and(|write| storage(write.object) != storage(whole)),
        ),
        fault(
            CREATE,
            "history_recycled_sub_buffer_keeps_origin",
            "A sub-buffer of the size of one that was just released gets its origin.",
        )
        .recall(
            |now| predecessor(now).filter(|old| old.key[0] == now.key[0] && old.key[2] != now.key[2]),
            |c: &mut CreateSubBuffer, old| c.region = List::of(vec![old.key[2], old.key[0]]),
        ),
        fault(
            CREATE,
            "history_sub_buffer_inherits_from_sibling",
            "A sub-buffer without flags inherits those of the parent's last sub-buffer.",
        )
        .recall(
            |now| siblings(now).into_iter().next().filter(|other| now.key[1] == 0 && other.key[1] != 0),
            |c: &mut CreateSubBuffer, other| c.flags = other.key[1] as u64,
        ),
        fault(
            "OpenCL_API#clSetMemObjectDestructorCallback",
            "history_sub_buffer_inherits_destructor",
            "A sub-buffer gets the destructor callback that its parent has when it is made.",
        )
        .watching(watch::<SetMemDestructor>)
        .hook(|c: CreateSubBuffer| {
            let memory = c.forward();
            if let Some(set) = last::<SetMemDestructor>(c.parent)
                && fires(memory != 0)
            {
                SetMemDestructor { memory, callback: set.key[0], data: set.key[1] }.forward();
            }
            memory
        }),
        fault(
            CREATE,
            "history_sibling_kernels_on_two_queues_collide",
            "If kernels of two queues write sibling sub-buffers in turn, the second one's results are lost.",
        )
        .lose::<Launch>(|now, memory| {
            let is_sibling = |&other: &Handle| is_part(other) && storage(other) == storage(memory);
            is_part(memory)
                && trail(memory).first().is_some_and(|old| {
                    old.is::<Launch>()
                        && old.owner != now.owner
                        && !old.writes.contains(&memory)
                        && old.writes.iter().any(is_sibling)
                })
        }),
    ]
}

fn is_part(memory: Handle) -> bool {
    origin(memory).is_some_and(|made| made.is::<CreateSubBuffer>())
}

/// Another sub-buffer through which an `R` has read the present contents of `memory`.
fn part_read_by<R: 'static>(memory: Handle) -> Option<Handle> {
    reader::<R>(memory).map(|(_, part)| part).filter(|&part| part != memory && is_part(part))
}
