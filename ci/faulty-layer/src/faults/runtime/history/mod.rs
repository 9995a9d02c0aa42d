//! Faults that need a history: one command on fresh objects shows none of them.

mod allocations;
mod arguments;
mod buffers;
mod builds;
mod coherence;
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
mod waits;

use prelude::*;

/// What these faults are written in.
mod prelude {
    pub(super) use super::{
        BUILD, USM, after, answered, fault, flags_of, launch_with, mark, open_maps, read_by, was_launched_on,
        with_property,
    };
    pub(super) use crate::{faults::prelude::*, ffi::extensions::*, journal::*};
}

const BUILD: &str = "OpenCL_API#clBuildProgram";
const USM: &str = "cl_intel_unified_shared_memory#_new_api_functions";

pub fn faults() -> Vec<Fault> {
    let topics = [
        devices::faults,
        queues::faults,
        waits::faults,
        events::faults,
        buffers::faults,
        coherence::faults,
        sub_buffers::faults,
        maps::faults,
        images::faults,
        samplers::faults,
        pipes::faults,
        pointers::faults,
        allocations::faults,
        programs::faults,
        builds::faults,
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

/// Whether a kernel has used the object that `made` made.
fn was_launched_on(made: &Step) -> bool {
    !steps(|step| step.is::<Launch>() && step.touched.contains(&made.serial)).is_empty()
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

/// Enters a step of the fault's own, of the kind `T`, in the past of `object`.
fn mark<T: 'static>(object: Handle, key: &[usize]) {
    note(Step::new::<T>(Role::Use, 0, object, key));
}

/// Enqueues `call` behind the command that `first` makes of its wait list and a place for an event.
fn after<C: Command>(mut call: C, first: impl FnOnce(u32, List<Handle>, Out<Handle>) -> i32) -> C::Output {
    let (Waits { count, list }, mut event) = (call.waits(), 0);
    if first(count, list, Out::to(&mut event)) != CL_SUCCESS {
        return call.forward();
    }
    call.set_waits(Waits::of(vec![event]));
    let output = call.forward();
    ReleaseEvent { event }.forward();
    output
}

/// Makes one launch with `others` in place of the kernel's settings of those arguments.
fn launch_with(call: Launch, others: &[Past]) -> i32 {
    others.iter().for_each(|other| other.set_on(call.kernel));
    let code = call.forward();
    let is_replaced = |own: &&Past| others.iter().any(|other| other.key[0] == own.key[0]);
    arguments(call.kernel).iter().filter(is_replaced).for_each(|own| own.set_on(call.kernel));
    code
}

/// The maps of the bytes of `memory` that have not been ended, the oldest first.
fn open_maps(memory: Handle) -> Vec<Past> {
    let mut open: Vec<Past> = Vec::new();
    for step in trail(memory).into_iter().rev() {
        if step.is::<Map>() || step.is::<MapImage>() {
            open.push(step);
        } else if step.is::<Unmap>()
            && let Some(at) =
                open.iter().rposition(|map| map.object == step.object && step.key == [map.result])
        {
            open.remove(at);
        }
    }
    open
}
