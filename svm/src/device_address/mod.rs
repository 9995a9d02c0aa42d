//! `cl_ext_buffer_device_address`: the tests that are its own, and its declaration of those that it shares with SVM.

mod addresses;
mod errors;

use crate::pointers::{block::Family, indirect, passing};
use harness::{cl::device_address::DeviceAddress, prelude::*};

pub const ARGUMENTS: &str = "OpenCL_API#clSetKernelArgDevicePointerEXT";
const PROPERTY: &str = "OpenCL_API#CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT";
const QUERY: &str = "OpenCL_API#CL_MEM_DEVICE_ADDRESS_EXT";

pub fn register(suite: &mut Suite) {
    addresses::register(suite);
    passing::register(suite, Family::Addresses);
    indirect::register(suite, Family::Addresses);
    errors::register(suite);
}

axis! {
    /// Where the bytes of a buffer with a device address come from.
    pub enum Backing {
        Plain = "plain",
        AllocHostPtr = "alloc_host_ptr",
        CopyHostPtr = "copy_host_ptr",
        UseHostPtr = "use_host_ptr",
        /// Coarse-grain SVM as the host pointer.
        UseSvm = "use_svm",
    }
}

/// A buffer, its address on each device of its context, and the host pointer that it was given.
pub struct Addressed<T> {
    pub buffer: Buffer<T>,
    pub addresses: Vec<DeviceAddress>,
    host: Ptr,
}

impl Backing {
    pub fn needs(self) -> Need {
        Need::device_addresses() & Storage::Coarse.needs().when(self == Self::UseSvm)
    }

    /// A buffer in the context of `queue` that holds `values`.
    pub fn create<T: Scalar>(self, queue: &Queue, values: &[T]) -> Result<Addressed<T>> {
        let context = queue.context();
        let (flags, host) = match self {
            Self::Plain => (0, Ptr::NULL),
            Self::AllocHostPtr => (CL_MEM_ALLOC_HOST_PTR, Ptr::NULL),
            Self::CopyHostPtr => (CL_MEM_COPY_HOST_PTR, Memory::host(context, values).ptr()),
            Self::UseHostPtr => (CL_MEM_USE_HOST_PTR, Memory::host(context, values).ptr()),
            Self::UseSvm => {
                let memory = Storage::Coarse.allocate(context, values.len())?;
                memory.write(queue, values)?;
                (CL_MEM_USE_HOST_PTR, memory.ptr())
            }
        };
        let buffer =
            Buffer::at_fixed_address(context, CL_MEM_READ_WRITE | flags, values.len(), host.clone())?;
        // Asked before any command, which is when a driver that allocates late has no address yet.
        let addresses = buffer.device_addresses()?;
        let (count, devices) = (addresses.len(), context.devices().len());
        anyhow::ensure!(count == devices, "the number of addresses: {count} for {devices} devices");
        anyhow::ensure!(addresses.iter().all(|address| address.value() != 0), "an address is NULL");
        if self < Self::CopyHostPtr {
            buffer.write(queue, values)?;
        }
        Ok(Addressed { buffer, addresses, host })
    }
}
