//! Kernels and their arguments.

use super::{
    Buffer, ClResult, Context, Device, Handle, Info, Memory, Ptr, Queue,
    bindings::{Bindings, Resource, Slot},
    consts::*,
    info::impl_info,
    pointer::Access,
};
use crate::{base::trace, cl_call, cl_create, types::Scalar};
use bytemuck::{Pod, bytes_of};
use std::{ptr, sync::Arc};

/// A kernel. It is not `Sync`, since setting arguments is not thread-safe.
///
/// It keeps an argument alive until it has been launched with it. To launch again after dropping one, set another.
pub struct Kernel {
    handle: Handle,
    pub(super) context: Context,
    /// The arm that the first argument selects, for a kernel of a frame.
    pub(crate) arm: Option<u32>,
    pub(super) bindings: Bindings,
}

/// The queries about a kernel on one device.
pub struct GroupInfo<'a>(&'a Kernel, Device);

impl_info!(Kernel, clGetKernelInfo, |kernel| kernel.raw());
impl_info!(GroupInfo<'_>, clGetKernelWorkGroupInfo, |group| group.0.raw(), group.1.raw());

impl Kernel {
    pub(super) fn own(context: &Context, handle: cl_kernel) -> Self {
        Self { handle: Handle(handle), context: context.clone(), arm: None, bindings: Bindings::default() }
    }

    pub fn raw(&self) -> cl_kernel {
        self.handle.raw()
    }

    /// Calls `clCloneKernel` (2.1).
    #[track_caller]
    pub fn try_clone(&self) -> ClResult<Self> {
        let _kept = self.bindings.keep();
        // SAFETY: the kernel is alive, and not `Sync`, so no other thread is setting its arguments.
        let mut clone = Self::own(&self.context, unsafe { cl_create!(clCloneKernel(self.raw()))? });
        (clone.arm, clone.bindings) = (self.arm, self.bindings.clone());
        Ok(clone)
    }

    /// Sets all arguments, in order. A frame's `arm` is set by itself and not listed.
    #[track_caller]
    pub fn set_args(&self, args: &[&dyn Arg]) -> ClResult<()> {
        let arm = self.arm.as_ref().map(|arm| arm as &dyn Arg);
        for (index, arg) in (0..).zip(arm.iter().chain(args)) {
            arg.set(self, index)?;
        }
        Ok(())
    }

    #[track_caller]
    pub fn set_arg(&self, index: u32, arg: &dyn Arg) -> ClResult<()> {
        arg.set(self, index)
    }

    /// Calls `clSetKernelArg` with these bytes.
    #[track_caller]
    pub fn set_bytes(&self, index: u32, bytes: &[u8]) -> ClResult<()> {
        // Drivers read a handle through the pointer, so it must be aligned for one.
        let mut aligned = vec![0_u128; bytes.len().div_ceil(16).max(1)];
        bytemuck::cast_slice_mut(&mut aligned)[..bytes.len()].copy_from_slice(bytes);
        // SAFETY: the vector has that many bytes, which the driver copies during the call.
        unsafe { cl_call!(clSetKernelArg(self.raw(), index, bytes.len(), aligned.as_ptr().cast()))? };
        self.bindings.set(Slot::Argument(index), None);
        Ok(())
    }

    /// Sets an argument to `handle`, which `object` owns.
    #[track_caller]
    pub(super) fn set_object(&self, index: u32, handle: Handle, object: Arc<dyn Resource>) -> ClResult<()> {
        self.set_bytes(index, bytes_of(&(handle.raw() as usize)))?;
        self.bindings.set(Slot::Argument(index), (!handle.raw().is_null()).then_some(object));
        Ok(())
    }

    /// The `CL_KERNEL_*` work-group queries on the context's first device.
    pub fn group_info(&self) -> GroupInfo<'_> {
        GroupInfo(self, self.context.devices()[0])
    }

    /// The most work-items that a group of this kernel may have.
    #[track_caller]
    pub fn max_group_size(&self) -> ClResult<usize> {
        let size = self.group_info().info(CL_KERNEL_WORK_GROUP_SIZE)?;
        super::error::status("clGetKernelWorkGroupInfo", if size == 0 { super::error::ZERO } else { 0 })?;
        Ok(size)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        let handle = self.handle;
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        self.context.release(move |_| unsafe { cl_call!(clReleaseKernel(handle.raw())) });
    }
}

/// Something that can be a kernel's argument.
pub trait Arg {
    #[track_caller]
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()>;
}

/// This many bytes of local memory.
pub struct Local(pub usize);

impl Arg for Local {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        // SAFETY: the kernel is alive, and a local argument has no value to read.
        unsafe { cl_call!(clSetKernelArg(kernel.raw(), index, self.0, ptr::null()))? };
        kernel.bindings.set(Slot::Argument(index), None);
        Ok(())
    }
}

impl<T: Scalar> Arg for T {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        trace::describe(trace::element_of::<T>(), "");
        kernel.set_bytes(index, bytes_of(self))
    }
}

/// A vector, or a scalar given as its bytes.
impl<T: Scalar> Arg for Vec<T> {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        trace::describe(trace::element_of::<T>(), "");
        kernel.set_bytes(index, bytemuck::cast_slice(self))
    }
}

impl<T: Pod> Arg for Buffer<T> {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        kernel.set_object(index, self.object.handle, self.object.clone())
    }
}

/// A queue on the device.
impl Arg for Queue {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        kernel.set_object(index, Handle(self.raw()), self.0.clone())
    }
}

impl Arg for Ptr {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        let address = self.give(&kernel.context, Access::Write);
        // SAFETY: the kernel is alive, and the call only records the address.
        unsafe { cl_call!(clSetKernelArgSVMPointer(kernel.raw(), index, address))? };
        kernel.bindings.set(Slot::Argument(index), self.resource());
        Ok(())
    }
}

impl<T: Pod> Arg for Memory<T> {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        self.ptr().set(kernel, index)
    }
}
