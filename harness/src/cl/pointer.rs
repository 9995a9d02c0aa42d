//! Addresses, and the checks that they pass on their way to the driver. A failed check is the test's mistake,
//! not the driver's, so it panics.

use super::{
    Context, Handle,
    allocation::{Allocation, Loan},
    bindings::Resource,
    consts::*,
};
use crate::base::trace;
use std::{ffi::c_void, ptr, sync::Arc};

/// What an address was derived from.
#[derive(Clone)]
enum Base {
    Null,
    Static(&'static [u8]),
    Allocation(Arc<Allocation>),
}

/// What the driver may do to memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

/// An address for a command or a kernel argument. It keeps its allocation alive.
#[derive(Clone)]
pub struct Ptr {
    address: Handle,
    base: Base,
}

impl Ptr {
    pub const NULL: Self = Self { address: Handle(ptr::null_mut()), base: Base::Null };

    /// Read-only static memory, as the source of a copy.
    pub fn of_static(bytes: &'static [u8]) -> Self {
        trace::note_host(bytes);
        Self { address: Handle(bytes.as_ptr().cast_mut().cast()), base: Base::Static(bytes) }
    }

    pub(super) fn start_of(allocation: Arc<Allocation>) -> Self {
        Self { address: allocation.start, base: Base::Allocation(allocation) }
    }

    pub fn raw(&self) -> *mut c_void {
        self.address.raw()
    }

    /// The address as a number, to compare it or to store it where a kernel reads a pointer.
    pub fn address(&self) -> usize {
        self.raw() as usize
    }

    pub fn add_bytes(&self, bytes: usize) -> Self {
        Self { address: Handle(self.raw().wrapping_byte_add(bytes)), base: self.base.clone() }
    }

    pub(super) fn allocation(&self) -> Option<&Arc<Allocation>> {
        match &self.base {
            Base::Allocation(allocation) => Some(allocation),
            Base::Null | Base::Static(_) => None,
        }
    }

    /// What a kernel must keep in order to use this address.
    pub(super) fn resource(&self) -> Option<Arc<dyn Resource>> {
        Some(self.allocation()?.clone())
    }

    /// The allocation, if this is the very address that `clSVMAlloc` returned in `context`.
    pub(super) fn whole_svm(&self, context: &Context) -> Option<&Arc<Allocation>> {
        self.allocation()
            .filter(|allocation| allocation.start == self.address && allocation.is_svm_of(context))
    }

    /// The allocation, if this is the very address that a function of USM returned in `context`.
    pub(super) fn whole_usm(&self, context: &Context) -> Option<&Arc<Allocation>> {
        self.allocation()
            .filter(|allocation| allocation.start == self.address && allocation.is_usm_of(context))
    }

    /// Whether `bytes` from here are in bounds. NULL passes, since it is the driver's to refuse.
    pub(super) fn spans(&self, bytes: usize) -> bool {
        let (start, len) = match &self.base {
            Base::Null => return self.raw().is_null(),
            Base::Static(bytes) => (bytes.as_ptr() as usize, bytes.len()),
            Base::Allocation(allocation) => (allocation.start.raw() as usize, allocation.bytes),
        };
        let end = self.address().checked_sub(start).and_then(|offset| offset.checked_add(bytes));
        end.is_some_and(|end| end <= len)
    }

    #[track_caller]
    pub(super) fn assert_spans(&self, bytes: usize) {
        assert!(self.spans(bytes), "{bytes} bytes overrun the host's memory");
    }

    /// The address, for a call in `context` that names no range. The memory outlasts that context's commands.
    #[track_caller]
    pub(super) fn give(&self, context: &Context, access: Access) -> *mut c_void {
        match &self.base {
            Base::Null => {}
            Base::Static(_) => assert!(access == Access::Read, "static memory is read-only"),
            Base::Allocation(allocation) => allocation.share_with(context),
        }
        self.raw()
    }

    /// As [`Self::give`], for a call that touches `bytes` from here.
    #[track_caller]
    pub(super) fn give_span(&self, context: &Context, access: Access, bytes: usize) -> *mut c_void {
        self.assert_spans(bytes);
        self.give(context, access)
    }

    /// Prepares this as the host pointer of a memory object with `flags`, which must keep the result.
    #[track_caller]
    pub(super) fn lend_to_object(&self, context: &Context, flags: u64) -> Option<Arc<Loan>> {
        let is_storage = flags & CL_MEM_USE_HOST_PTR != 0;
        self.give(context, if is_storage { Access::Write } else { Access::Read });
        Some(Arc::new(self.allocation().filter(|_| is_storage)?.lend()))
    }
}
