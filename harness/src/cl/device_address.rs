//! `cl_ext_buffer_device_address`: buffers that stay at one address, which kernels take as a pointer.

use super::{
    Arg, Buffer, ClResult, Context, Info, Kernel, Ptr,
    bindings::{Resource, Slot},
    consts::*,
    error::status,
    extension::extension_functions,
    list, size_of_many,
};
use crate::{base::trace::cleaning_up, cl_call, cl_create};
use bytemuck::Pod;
use std::{ptr, sync::Arc};

pub const EXTENSION: &str = "cl_ext_buffer_device_address";
/// The first version whose function takes the address itself, rather than a pointer to it.
pub const BY_VALUE: [u32; 3] = [1, 0, 2];

extension_functions! {
    fn clSetKernelArgDevicePointerEXT(kernel: cl_kernel, index: u32, address: u64) -> i32;
}

/// An address on one device. It keeps its buffer alive, and is a kernel argument as it stands.
#[derive(Clone)]
pub struct DeviceAddress {
    value: u64,
    buffer: Option<Arc<dyn Resource>>,
}

impl DeviceAddress {
    /// An address in no buffer, which a kernel may be given but must not follow.
    pub fn dangling(value: u64) -> Self {
        Self { value, buffer: None }
    }

    pub fn value(&self) -> u64 {
        self.value
    }

    pub fn add_bytes(&self, bytes: usize) -> Self {
        Self { value: self.value.wrapping_add(bytes as u64), buffer: self.buffer.clone() }
    }

    /// For negative tests: sets it as an argument of the NULL kernel, on `context`'s platform.
    #[track_caller]
    pub fn set_of_null_kernel(&self, context: &Context) -> ClResult<()> {
        self.set_raw(context, ptr::null_mut(), 0)
    }

    #[track_caller]
    fn set_raw(&self, context: &Context, kernel: cl_kernel, index: u32) -> ClResult<()> {
        let listed = cleaning_up(|| context.devices()[0].info_vec(CL_DEVICE_EXTENSIONS_WITH_VERSION))?;
        assert!(
            super::info::version_in(&listed, EXTENSION).is_none_or(|it| it >= BY_VALUE),
            "the signature is another"
        );
        // SAFETY: this version has that signature, the kernel is alive or NULL, and the address is only recorded.
        let code = unsafe { clSetKernelArgDevicePointerEXT(context, kernel, index, self.value)? };
        status("clSetKernelArgDevicePointerEXT", code)
    }
}

impl Arg for DeviceAddress {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        self.set_raw(&kernel.context, kernel.raw(), index)?;
        kernel.bindings.set(Slot::Argument(index), self.buffer.clone());
        Ok(())
    }
}

impl<T: Pod> Buffer<T> {
    /// A buffer with `CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT`. `host` is NULL, or has room for the elements.
    #[track_caller]
    pub fn at_fixed_address(context: &Context, flags: u64, len: usize, host: Ptr) -> ClResult<Self> {
        let (properties, bytes) =
            ([CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE.into(), 0], size_of_many::<T>(len));
        host.assert_spans(bytes);
        let loan = host.lend_to_object(context, flags);
        // SAFETY: the list ends in 0, the host memory is large enough, and the buffer keeps it.
        let handle = unsafe {
            cl_create!(clCreateBufferWithProperties(
                context.raw(),
                properties.as_ptr(),
                flags,
                bytes,
                host.raw()
            ))?
        };
        Ok(Self::own(context, handle, len, loan))
    }

    /// What the driver gives as the buffer's start on each device of the context, in their order.
    #[track_caller]
    pub fn device_addresses(&self) -> ClResult<Vec<DeviceAddress>> {
        let own = |value| DeviceAddress { value, buffer: Some(self.object.clone()) };
        Ok(self.info_vec(CL_MEM_DEVICE_ADDRESS_EXT)?.into_iter().map(own).collect())
    }
}

impl Kernel {
    /// Names the buffers that the kernel reaches other than through its arguments.
    #[track_caller]
    pub fn set_device_addresses(&self, addresses: &[DeviceAddress]) -> ClResult<()> {
        let values = Vec::from_iter(addresses.iter().map(DeviceAddress::value));
        let (name, bytes) = (CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, size_of_val(&*values));
        // SAFETY: the size is that of the list, which the driver copies during the call.
        unsafe { cl_call!(clSetKernelExecInfo(self.raw(), name, bytes, list(&values).cast()))? };
        self.bindings
            .set(Slot::DeviceAddresses, addresses.iter().filter_map(|address| address.buffer.clone()));
        Ok(())
    }
}
