//! Pipes that take after earlier ones.

use super::prelude::*;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#clCreatePipe",
            "history_recycled_pipe_keeps_capacity",
            "A pipe with the packet size of a smaller one that was just released gets its capacity.",
        )
        .recall(
            |now| predecessor(now).filter(|old| old.key[0] == now.key[0] && old.key[1] < now.key[1]),
            |c: &mut CreatePipe, old| c.packets = old.key[1] as u32,
        ),
    ]
}
