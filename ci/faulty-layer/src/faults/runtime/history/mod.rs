//! Faults that need a history: one command on fresh objects shows none of them.

mod arguments;
mod buffers;
mod command_buffers;
mod devices;
mod events;
mod images;
mod kernels;
mod maps;
mod pipes;
mod pointers;
mod programs;
mod queues;
mod samplers;
mod sub_buffers;

use prelude::*;

/// What these faults are written in.
mod prelude {
    pub(super) use super::{answered, fault, flags_of, read_by, with_property};
    pub(super) use crate::{faults::prelude::*, ffi::extensions::*, journal::*};
}

pub fn faults() -> Vec<Fault> {
    let topics = [
        devices::faults,
        queues::faults,
        events::faults,
        buffers::faults,
        sub_buffers::faults,
        maps::faults,
        images::faults,
        samplers::faults,
        pipes::faults,
        pointers::faults,
        programs::faults,
        kernels::faults,
        arguments::faults,
        command_buffers::faults,
    ];
    topics.iter().flat_map(|faults| faults()).collect()
}

/// A fault that can consult the journal.
fn fault(clause: &'static str, name: &'static str, description: &'static str) -> Fault {
    Runtime.topic(clause, &["api_generated"]).fault(name, description).watching(install)
}

/// `memory`, if an `R` has read its present contents through that very object.
fn read_by<R: 'static>(_: &Step, memory: Handle) -> Option<Handle> {
    reader::<R>(memory).map(|(_, through)| through).filter(|&through| through == memory)
}

fn flags_of(memory: Handle) -> u64 {
    MemInfo::ask(memory, CL_MEM_FLAGS).unwrap_or(0)
}

/// The step of the first time that `object` was asked for `name`. If this is the first, `right` is noted.
fn answered<Q: Query>(object: Handle, name: u32, right: &[u8]) -> Option<Past> {
    let first = calls::<Q>(object).into_iter().next_back();
    if first.is_none() {
        note(Step::new::<Q>(Role::Use, 0, object, &[name as usize]).with(right.to_vec()));
    }
    first
}

/// A copy of a list of properties in which `name` has `value`.
fn with_property(list: List<u64>, name: u32, value: usize) -> List<u64> {
    let pairs =
        (0..).step_by(2).map_while(|at| Some([list.get(at).filter(|&it| it != 0)?, list.get(at + 1)?]));
    let others = pairs.filter(|pair| pair[0] != u64::from(name)).flatten();
    List::of(others.chain([name.into(), value as u64, 0]).collect())
}
