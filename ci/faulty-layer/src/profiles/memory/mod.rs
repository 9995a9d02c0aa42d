//! A device with memory of its own, which copies only where the specification says that it must.

mod maps;
mod objects;
mod svm;

use super::shape::Shape;
use crate::ffi::cl::CL_DEVICE_HOST_UNIFIED_MEMORY;

/// What memory holds where its contents are undefined.
const JUNK: u8 = 0xb6;

pub fn separate(shape: &mut Shape) {
    shape.zero(&[CL_DEVICE_HOST_UNIFIED_MEMORY]);
    svm::install(shape);
    objects::install(shape);
    maps::install(shape);
}
