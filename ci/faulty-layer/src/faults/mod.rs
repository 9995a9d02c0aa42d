//! The catalogue: a folder for each area, a file for each topic.

mod svm {
    pub mod allocation;
    pub mod maps;
    pub mod pointers;
    pub mod transfers;
    pub mod unified;
}
mod c11_atomics {
    pub mod access;
    pub mod fetch;
    pub mod legacy;
}
mod synchronization {
    pub mod active;
    pub mod barriers;
    pub mod callbacks;
    pub mod collectives;
    pub mod command_buffers;
    pub mod copies;
    pub mod events;
    pub mod memory_order;
    pub mod pipes;
    pub mod queues;
    pub mod reentry;
}
mod runtime {
    pub mod buffers;
    pub mod builtins;
    pub mod children;
    pub mod devices;
    pub mod history;
    pub mod images;
    pub mod kernels;
    pub mod lifetimes;
    pub mod limits;
    pub mod links;
    pub mod objects;
    pub mod options;
    pub mod printf;
    pub mod programs;
    pub mod queries;
    pub mod regions;
    pub mod samplers;
    pub mod texels;
    pub mod work_items;
}

use crate::fault::Fault;
use std::sync::LazyLock;

/// What the files of faults are written in.
mod prelude {
    pub(super) use crate::fault::{Area::*, Fault, Topic};
    pub(super) use crate::ffi::{
        Call, Command, Handle, List, ObjectCallback, Out, Query, Text, Waits, calls::*, cl::*,
    };
    pub(super) use crate::fired::fires;
    pub(super) use crate::inject::*;
    pub(super) use crate::kernel::builtins::*;
    pub(super) use crate::lookup::*;
    pub(super) use crate::memo::Memo;
}

/// Every fault, grouped by area.
pub fn catalogue() -> &'static [Fault] {
    static CATALOGUE: LazyLock<Vec<Fault>> = LazyLock::new(|| {
        let topics = [
            svm::allocation::faults,
            svm::transfers::faults,
            svm::maps::faults,
            svm::pointers::faults,
            svm::unified::faults,
            c11_atomics::access::faults,
            c11_atomics::fetch::faults,
            c11_atomics::legacy::faults,
            synchronization::barriers::faults,
            synchronization::collectives::faults,
            synchronization::active::faults,
            synchronization::copies::faults,
            synchronization::memory_order::faults,
            synchronization::events::faults,
            synchronization::callbacks::faults,
            synchronization::reentry::faults,
            synchronization::queues::faults,
            synchronization::command_buffers::faults,
            synchronization::pipes::faults,
            runtime::work_items::faults,
            runtime::buffers::faults,
            runtime::regions::faults,
            runtime::images::faults,
            runtime::programs::faults,
            runtime::children::faults,
            runtime::queries::faults,
            runtime::objects::faults,
            runtime::lifetimes::faults,
            runtime::options::faults,
            runtime::links::faults,
            runtime::builtins::faults,
            runtime::kernels::faults,
            runtime::limits::faults,
            runtime::devices::faults,
            runtime::texels::faults,
            runtime::samplers::faults,
            runtime::printf::faults,
            runtime::history::faults,
        ];
        topics.iter().flat_map(|faults| faults()).collect()
    });
    &CATALOGUE
}
