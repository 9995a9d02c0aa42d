//! The boundary with the loader, and all of the crate's `unsafe`.
//!
//! An intercepted call becomes a struct of its arguments, which a fault may change and then
//! [`Call::forward`]. These types are private to the crate and rest on one rule that the compiler
//! cannot check: a fault takes lengths and pointers from the call at hand, and uses them only while
//! that call runs, or while the object that it made lives. Beyond that,
//! a fault may do to the process whatever a faulty driver could.

#[macro_use]
mod declare;
mod callback;
pub mod calls;
mod entry;
pub mod extensions;
mod pointers;
mod route;
mod stack;

pub use callback::{EventCallback, ObjectCallback};
pub use cl3::layer as cl;
pub use pointers::{List, Out, Reply, Text};

use std::sync::Arc;

/// An OpenCL object, or an address that the layer never follows.
pub type Handle = usize;

/// The loader's dispatch table: the address of each entry point.
pub type Table = [usize];

pub type Hook<C> = Arc<dyn Fn(C) -> <C as Call>::Output + Send + Sync>;

/// The arguments of one entry point.
pub trait Call: Copy + 'static {
    type Output;

    /// Makes the call on what lies beneath: the hooks of lower levels, and then the real driver.
    fn forward(self) -> Self::Output;

    /// Sends the application's calls to `hook`, which lies above all that were installed before.
    fn install(table: &mut Table, level: usize, hook: Hook<Self>);
}

/// Makes calls that pass no hook.
pub fn of_driver<R>(calls: impl FnOnce() -> R) -> R {
    stack::at(0, calls)
}

/// A call that enqueues a command.
pub trait Command: Call {
    fn queue(&self) -> Handle;
    fn waits(&self) -> Waits;
    fn set_waits(&mut self, waits: Waits);
    fn event(&self) -> Out<Handle>;
    fn set_event(&mut self, event: Out<Handle>);

    /// Enqueues a command that waits and signals like this one, but does nothing.
    fn skip(&self) -> i32 {
        let Waits { count, list } = self.waits();
        calls::Marker { queue: self.queue(), wait_count: count, wait_list: list, event: self.event() }
            .forward()
    }
}

/// A `clGet…Info` call.
pub trait Query: Call<Output = i32> {
    fn name(&self) -> u32;
    fn reply(&self) -> Reply;

    /// The whole answer from beneath.
    fn bytes(&self) -> Option<Vec<u8>>;
}

/// A command's wait list.
#[derive(Clone, Copy)]
pub struct Waits {
    pub count: u32,
    pub list: List<Handle>,
}

impl Waits {
    pub fn of(events: Vec<Handle>) -> Self {
        Self { count: events.len() as u32, list: List::of(events) }
    }

    pub fn events(self) -> Vec<Handle> {
        self.list.read(self.count as usize)
    }
}
