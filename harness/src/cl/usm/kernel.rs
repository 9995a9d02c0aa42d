//! Unified shared memory as a kernel's argument, and behind pointers that a kernel finds in memory.

use super::Usm;
use crate::cl::{
    Arg, ClResult, Context, Kernel, Memory, Ptr, bindings::Slot, consts::*, error::status,
    extension::extension_functions, pointer::Access,
};
use bytemuck::Pod;
use std::{ffi::c_void, ptr};

extension_functions! {
    fn clSetKernelArgMemPointerINTEL(kernel: cl_kernel, index: u32, address: *mut c_void) -> i32;
}

/// An address as a kernel's argument, with the function that sets it. A bare [`Ptr`] is set as SVM.
#[derive(Clone)]
pub struct PtrArg {
    pointer: Ptr,
    is_usm: bool,
}

impl Ptr {
    /// The argument that is set as USM if it points into USM, and otherwise as SVM.
    pub fn arg(&self) -> PtrArg {
        PtrArg {
            pointer: self.clone(),
            is_usm: self.allocation().is_some_and(|it| it.origin.usm().is_some()),
        }
    }

    /// The argument that is set as USM, wherever it points.
    pub fn usm_arg(&self) -> PtrArg {
        PtrArg { pointer: self.clone(), is_usm: true }
    }
}

impl<T: Pod> Memory<T> {
    /// See [`Ptr::arg`].
    pub fn arg(&self) -> PtrArg {
        self.ptr().arg()
    }
}

impl Arg for PtrArg {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        if !self.is_usm {
            return self.pointer.set(kernel, index);
        }
        set(&kernel.context, kernel.raw(), index, &self.pointer)?;
        kernel.bindings.set(Slot::Argument(index), self.pointer.resource());
        Ok(())
    }
}

#[track_caller]
fn set(context: &Context, kernel: cl_kernel, index: u32, pointer: &Ptr) -> ClResult<()> {
    let address = pointer.give(context, Access::Write);
    // SAFETY: the kernel is alive or NULL, and the call only records the address.
    status("clSetKernelArgMemPointerINTEL", unsafe {
        clSetKernelArgMemPointerINTEL(context, kernel, index, address)?
    })
}

/// For negative tests: `clSetKernelArgMemPointerINTEL` of `context`'s platform, with NULL as the kernel.
#[track_caller]
pub fn set_pointer_of_null_kernel(context: &Context, pointer: &Ptr) -> ClResult<()> {
    set(context, ptr::null_mut(), 0, pointer)
}

impl Kernel {
    /// Replaces the set of USM allocations that the kernel reaches other than through its arguments.
    #[track_caller]
    pub fn set_usm_pointers(&self, pointers: &[Ptr]) -> ClResult<()> {
        self.set_pointers(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, Slot::UsmPointers, pointers)
    }

    /// Says whether the kernel may reach every allocation of this kind. The shared kinds have one flag.
    /// The kernel keeps none of them alive.
    #[track_caller]
    pub fn set_indirect_access(&self, kind: Usm, reaches: bool) -> ClResult<()> {
        let name = match kind {
            Usm::Host => CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
            Usm::Device => CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
            Usm::Shared | Usm::CrossDevice | Usm::System => CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
        };
        self.set_exec_flag(name, reaches)
    }
}
