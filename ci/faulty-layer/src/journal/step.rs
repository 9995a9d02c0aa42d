//! One call in the journal.

use super::{Outcome, origin, storage};
use crate::ffi::{Call, Handle, List, calls::*, extensions::SetArgUsm};
use std::{any::TypeId, sync::Arc};

pub type Past = Arc<Step>;

/// A call that the journal can hold.
pub trait Noted: Call<Output: Outcome> {
    /// What is known before the call is made.
    fn step(&self) -> Step;

    /// The event of a command that has been enqueued, or 0.
    fn made_event(&self) -> Handle {
        0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Make,
    Retain,
    /// In the journal, only the application's last release. The others are uses.
    Release,
    /// Of a kernel's argument.
    Set,
    Use,
}

#[derive(Clone)]
pub struct Step {
    /// The call's type. Calls that make the same kind of object share one.
    pub call: TypeId,
    pub role: Role,
    /// Later steps have greater numbers.
    pub serial: u64,
    /// The queue of a command, or what an object is made from.
    pub owner: Handle,
    pub object: Handle,
    /// The call's numbers, in the order that `steps.rs` gives.
    pub key: Vec<usize>,
    /// Its value, pattern, options or source.
    pub bytes: Vec<u8>,
    /// The handle or pointer that it returned.
    pub result: usize,
    pub waits: Vec<Handle>,
    pub event: Handle,
    pub reads: Vec<Handle>,
    pub writes: Vec<Handle>,
    /// The [`storage`] of all the memory objects of a command, and of those that it writes.
    pub touched: Vec<u64>,
    pub changed: Vec<u64>,
    /// The settings that a launch or a clone took.
    pub arguments: Vec<Past>,
    /// The making of what is released, or of the buffer under what is made.
    pub origin: Option<Past>,
}

impl Step {
    pub fn new<C: 'static>(role: Role, owner: Handle, object: Handle, key: &[usize]) -> Self {
        Self {
            call: TypeId::of::<C>(),
            role,
            serial: 0,
            owner,
            object,
            key: key.to_vec(),
            bytes: Vec::new(),
            result: 0,
            waits: Vec::new(),
            event: 0,
            reads: Vec::new(),
            writes: Vec::new(),
            touched: Vec::new(),
            changed: Vec::new(),
            arguments: Vec::new(),
            origin: None,
        }
    }

    pub fn with(self, bytes: Vec<u8>) -> Self {
        Self { bytes, ..self }
    }

    pub fn over(self, buffer: Handle) -> Self {
        Self { origin: origin(buffer), ..self }
    }

    pub fn reading(mut self, memory: &[Handle]) -> Self {
        self.reads.extend(memory);
        self.touching(memory)
    }

    pub fn writing(mut self, memory: &[Handle]) -> Self {
        self.writes.extend(memory);
        self.changed.extend(memory.iter().filter_map(|&memory| storage(memory)));
        self.touching(memory)
    }

    pub fn touching(mut self, memory: &[Handle]) -> Self {
        self.touched.extend(memory.iter().filter_map(|&memory| storage(memory)));
        self
    }

    pub fn is<C: 'static>(&self) -> bool {
        self.call == TypeId::of::<C>()
    }

    /// Whether both are the same call with the same object, numbers and bytes.
    pub fn repeats(&self, other: &Self) -> bool {
        (self.call, self.object, &self.key, &self.bytes)
            == (other.call, other.object, &other.key, &other.bytes)
    }

    /// For the making of a buffer or an image, the number of the step that made its bytes.
    pub fn storage(&self) -> Option<u64> {
        let is_memory = self.is::<CreateBuffer>() || self.is::<CreateSubBuffer>() || self.is::<CreateImage>();
        self.origin.as_ref().map_or(is_memory.then_some(self.serial), |under| under.storage())
    }

    /// The value of a setting as a handle or a pointer. 0 if it has another size.
    pub fn value(&self) -> usize {
        self.bytes.as_slice().try_into().map_or(0, usize::from_ne_bytes)
    }

    /// Whether a setting gives an object that `C` made.
    pub fn gives<C: 'static>(&self) -> bool {
        self.is::<SetArg>() && origin(self.value()).is_some_and(|made| made.is::<C>())
    }

    /// Makes a setting again, on `kernel`.
    pub fn set_on(&self, kernel: Handle) {
        let (index, pointer) = (self.key[0] as u32, self.value());
        if self.is::<SetArgSvm>() {
            SetArgSvm { kernel, index, pointer }.forward();
        } else if self.is::<SetArgUsm>() {
            SetArgUsm { kernel, index, pointer }.forward();
        } else if !self.bytes.is_empty() || self.key[2] == 0 {
            SetArg { kernel, index, size: self.key[1], value: List::of(self.bytes.clone()) }.forward();
        }
    }
}
