//! Owning wrappers around OpenCL: every FFI call of the suite is made here.
//!
//! The wrappers validate nothing that the driver should, so a negative test's arguments arrive untouched.
//! They do guard the host: memory is never freed under a queued command, no user event stays unset, and a call
//! that would let a correct driver touch freed, read-only or out-of-bounds memory panics before it is made.
//!
//! Three things are beyond them, and are why cases run in worker processes: what a faulty driver does; what a
//! kernel does, or is given as plain bytes; and the order of events, which is the tests' very subject. So a test
//! must itself put an enqueued free after the commands that use the memory, touch coarse or mapped memory only
//! while its map is in force, and keep its loads and stores apart from commands and atomics on the same bytes.

mod allocation;
mod answers;
mod api;
mod binary;
mod bindings;
mod buffer;
mod buffer_commands;
mod build;
pub mod command_buffer;
mod context;
mod destructor;
mod device;
pub mod device_address;
mod enqueue;
pub mod error;
mod event;
mod extension;
mod il;
mod image;
mod image_commands;
pub(crate) mod info;
mod kernel;
mod legacy;
pub(crate) mod library;
mod memory;
pub mod object;
mod pipe;
mod pointer;
mod program;
mod program_forms;
mod queue;
mod rect;
mod sampler;
mod sub_device;
mod sub_group;
mod suggestion;
pub mod svm;
mod timer;
pub mod trace;
pub mod usm;

pub(crate) use answers::Answers;
pub use api::{load, table};
pub use buffer::{Buffer, Mapping};
pub use build::{Build, BuildFlaw};
pub use context::Context;
pub use device::{Device, Platform};
pub use enqueue::{Enqueue, Enqueued};
pub use error::{ClError, ClResult, error_name};
pub use event::{Event, UserEvent};
pub use image::{Image, ImageDesc, ImageFormat};
pub use info::Info;
pub use kernel::{Arg, Kernel, Local};
pub use memory::Memory;
pub use pipe::Pipe;
pub use pointer::Ptr;
pub use program::{BuildError, Program, Source};
pub use queue::Queue;
pub use rect::Pitched;
pub use sampler::Sampler;
pub use sub_device::SubDevice;

/// The constants and types of the OpenCL headers.
pub use cl3::ext as consts;

#[doc(hidden)]
pub use crate::compat::in_cl::*;

use std::ffi::c_void;

/// The handle of an OpenCL object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handle(*mut c_void);

// SAFETY: OpenCL objects may be used from any thread. Kernels, the exception, are wrapped as not `Sync`.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    fn raw(self) -> *mut c_void {
        self.0
    }
}

/// The bytes of `len` elements. A product that wrapped round would pass for a small size.
#[track_caller]
fn size_of_many<T>(len: usize) -> usize {
    len.checked_mul(size_of::<T>()).expect("the elements' size overflows")
}

/// A list of properties that ends even if its last name lacks a value, or its last value is an open list.
fn closed<T: Copy + Default>(properties: &[T]) -> Vec<T> {
    [properties, &[T::default(); 2]].concat()
}

/// A list as OpenCL takes it: NULL when empty, where a slice's pointer would dangle.
fn list<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}
