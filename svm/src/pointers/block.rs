//! Memory that a kernel reaches by address: SVM, USM, or a buffer with a device address.

use crate::{
    device_address::Backing,
    place::{Api, Place},
};
use harness::{
    base::{Axis, Label},
    cl::{ClResult, device_address::DeviceAddress},
    prelude::*,
};
use std::{borrow::Cow, fmt};

/// The three sets of functions. Each gives its name to a declaration of the tests that they share.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Pointers(Api),
    Addresses,
}

impl Family {
    /// The one of three things that belongs to this family.
    pub fn choose<T>(self, [svm, usm, addresses]: [T; 3]) -> T {
        match self {
            Self::Pointers(Api::Svm) => svm,
            Self::Pointers(Api::Usm) => usm,
            Self::Addresses => addresses,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.choose(["svm", "usm", "device_address"]))
    }
}

/// Where a [`Block`] comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Pointer(Place),
    Buffer(Backing),
}

impl Label for Home {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Pointer(place) => place.label(),
            Self::Buffer(backing) => backing.label(),
        }
    }
}

impl Axis for Home {
    fn values() -> Vec<Self> {
        Place::for_kernels()
            .map(Self::Pointer)
            .chain(Backing::values().into_iter().map(Self::Buffer))
            .collect()
    }
}

impl Home {
    pub fn place(self) -> Option<Place> {
        if let Self::Pointer(place) = self { Some(place) } else { None }
    }

    pub fn family(self) -> Family {
        self.place().map_or(Family::Addresses, |place| Family::Pointers(place.api()))
    }

    pub fn needs(self) -> Need {
        match self {
            Self::Pointer(place) => place.needs(),
            Self::Buffer(backing) => backing.needs(),
        }
    }
}

pub enum Block<T> {
    Memory(Memory<T>),
    Buffer(Buffer<T>, DeviceAddress),
}

impl<T: Scalar> Block<T> {
    /// A block that holds `values`.
    pub fn new(t: &Ctx, home: Home, values: &[T]) -> Result<Self> {
        match home {
            Home::Pointer(place) => {
                let memory = place.storage().allocate(t.context(), values.len())?;
                memory.write(t.queue(), values)?;
                Ok(Self::Memory(memory))
            }
            Home::Buffer(backing) => {
                let mut made = backing.create(t.queue(), values)?;
                Ok(Self::Buffer(made.buffer, made.addresses.swap_remove(0)))
            }
        }
    }

    pub fn address(&self) -> usize {
        match self {
            Self::Memory(memory) => memory.ptr().address(),
            Self::Buffer(_, start) => start.value() as usize,
        }
    }

    /// The address that is `offset` bytes in, as an argument.
    pub fn arg(&self, offset: usize) -> Box<dyn Arg> {
        match self {
            Self::Memory(memory) => Box::new(memory.ptr().add_bytes(offset).arg()),
            Self::Buffer(_, start) => Box::new(start.add_bytes(offset)),
        }
    }

    pub fn read(&self, queue: &Queue) -> ClResult<Vec<T>> {
        match self {
            Self::Memory(memory) => memory.read(queue),
            Self::Buffer(buffer, _) => buffer.read(queue),
        }
    }

    pub fn write(&self, queue: &Queue, values: &[T]) -> ClResult<()> {
        match self {
            Self::Memory(memory) => memory.write(queue, values),
            Self::Buffer(buffer, _) => buffer.write(queue, values),
        }
    }

    /// Tells the kernel that it reaches these blocks, which are of one family. Each is named by the address that
    /// is `offset` bytes in.
    pub fn declare<'a>(
        kernel: &Kernel,
        blocks: impl Iterator<Item = &'a Self>,
        offset: usize,
    ) -> ClResult<()> {
        let (mut pointers, mut addresses, mut api) = (Vec::new(), Vec::new(), Api::Svm);
        for block in blocks {
            match block {
                Self::Memory(memory) => {
                    pointers.push(memory.ptr().add_bytes(offset));
                    api = memory.usm().map_or(Api::Svm, |_| Api::Usm);
                }
                Self::Buffer(_, start) => addresses.push(start.add_bytes(offset)),
            }
        }
        if addresses.is_empty() {
            api.declare(kernel, &pointers)
        } else {
            kernel.set_device_addresses(&addresses)
        }
    }
}
