//! Buffers and images that only take a copy of the memory that `CL_MEM_USE_HOST_PTR` gives them.

use super::svm;
use crate::{
    ffi::{Call, Handle, Query, calls::*, cl::*},
    memo::Memo,
    profiles::shape::Shape,
};

const USE_OR_COPY: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// With one of these, the layer could not copy both ways.
const HOST_LIMITS: u64 = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

/// The application's memory behind an object.
#[derive(Clone, Copy)]
pub struct Host {
    pub address: usize,
    /// Of an image's rows and slices, as they were given.
    pub pitches: [usize; 2],
}

/// The objects that are mapped by copying, each with the application's memory if it was given some.
static COPIED: Memo<Handle, Option<Host>> = Memo::new();

pub fn copied(memory: Handle) -> Option<Option<Host>> {
    COPIED.get(memory)
}

fn note(memory: Handle, copied: Option<Option<Host>>) -> Handle {
    // An object that is gone may have had the same handle.
    COPIED.take(memory);
    if let Some(host) = copied.filter(|_| memory != 0) {
        COPIED.swap(memory, host);
    }
    memory
}

/// What [`copied`] must say of an object that lies `offset` bytes into `parent`.
fn within(parent: Handle, offset: usize, pitches: [usize; 2]) -> Option<Option<Host>> {
    Some(copied(parent)?.map(|host| Host { address: host.address.wrapping_add(offset), pitches }))
}

fn create(flags: u64, host: Host, forward: impl FnOnce(u64) -> Handle) -> Handle {
    let is_svm = svm::lend(host.address);
    match flags & (USE_OR_COPY | CL_MEM_ALLOC_HOST_PTR | HOST_LIMITS) {
        CL_MEM_USE_HOST_PTR if !is_svm => note(forward(flags ^ USE_OR_COPY), Some(Some(host))),
        given => note(forward(flags), (given & (CL_MEM_USE_HOST_PTR | HOST_LIMITS) == 0).then_some(None)),
    }
}

fn create_image(
    flags: u64,
    address: usize,
    given: Option<cl_image_desc>,
    forward: impl FnOnce(u64) -> Handle,
) -> Handle {
    let pitches = given.map_or([0; 2], |given| [given.image_row_pitch, given.image_slice_pitch]);
    match given.map_or(0, |given| given.buffer.addr()) {
        0 => create(flags, Host { address, pitches }, forward),
        parent => note(forward(flags), within(parent, 0, pitches)),
    }
}

pub fn install(shape: &mut Shape) {
    let linear = |address| Host { address, pitches: [0; 2] };
    shape.hook(move |c: CreateBuffer| {
        create(c.flags, linear(c.host), |flags| CreateBuffer { flags, ..c }.forward())
    });
    shape.hook(move |c: CreateBufferWithProperties| {
        create(c.flags, linear(c.host), |flags| CreateBufferWithProperties { flags, ..c }.forward())
    });
    shape.hook(|c: CreateSubBuffer| note(c.forward(), within(c.parent, c.region.at(0), [0; 2])));
    shape.hook(|c: CreateImage| {
        create_image(c.flags, c.host, c.descriptor.get(0), |flags| CreateImage { flags, ..c }.forward())
    });
    shape.hook(|c: CreateImageWithProperties| {
        create_image(c.flags, c.host, c.descriptor.get(0), |flags| {
            CreateImageWithProperties { flags, ..c }.forward()
        })
    });
    shape.hook(|query: MemInfo| {
        let code = query.forward();
        match (query.name, copied(query.memory).flatten().filter(|_| code == CL_SUCCESS)) {
            (CL_MEM_HOST_PTR, Some(host)) => query.reply().set(host.address),
            (CL_MEM_FLAGS, Some(_)) => {
                let flags = query.reply().get::<u64>().unwrap_or(0);
                query.reply().set(flags & !USE_OR_COPY | CL_MEM_USE_HOST_PTR);
            }
            _ => {}
        }
        code
    });
}
