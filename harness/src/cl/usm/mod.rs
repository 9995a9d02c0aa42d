//! `cl_intel_unified_shared_memory`. Its allocations are [`Memory`], as those of SVM are.

mod commands;
mod kernel;

pub use kernel::{PtrArg, set_pointer_of_null_kernel};

use super::{
    ClResult, Context, Device, Info, Memory, Ptr,
    allocation::Origin,
    consts::*,
    error::{UNWRITTEN, code_place, created, status},
    extension::extension_functions,
    size_of_many,
};
use bytemuck::Pod;
use std::{ffi::c_void, ptr};

extension_functions! {
    fn clHostMemAllocINTEL(context: cl_context, properties: *const u64, size: usize, align: u32, code: *mut i32)
        -> *mut c_void;
    fn clDeviceMemAllocINTEL(context: cl_context, device: cl_device_id, properties: *const u64, size: usize,
        align: u32, code: *mut i32) -> *mut c_void;
    fn clSharedMemAllocINTEL(context: cl_context, device: cl_device_id, properties: *const u64, size: usize,
        align: u32, code: *mut i32) -> *mut c_void;
    fn clMemFreeINTEL(context: cl_context, start: *mut c_void) -> i32;
    fn clMemBlockingFreeINTEL(context: cl_context, start: *mut c_void) -> i32;
    fn clGetMemAllocInfoINTEL(context: cl_context, address: *mut c_void, name: u32, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> i32;
}

crate::axis! {
    /// The kinds of unified shared memory. A device claims each with a query of its own.
    pub enum Usm {
        Host = "usm_host",
        /// The host reaches it only through commands.
        Device = "usm_device",
        /// Shared between the host and one device.
        Shared = "usm_shared",
        /// Shared, and associated with no device.
        CrossDevice = "usm_cross_device",
        /// From the host's allocator.
        System = "usm_system",
    }
}

/// The arguments of an allocation, all but its size.
#[derive(Clone)]
pub struct Request<'a> {
    context: &'a Context,
    raw_context: cl_context,
    kind: Usm,
    device: Option<Device>,
    properties: Option<Vec<u64>>,
    align: u32,
}

impl<'a> Request<'a> {
    /// On the context's first device if the kind has one, with no properties and the default alignment.
    pub fn new(context: &'a Context, kind: Usm) -> Self {
        let device = matches!(kind, Usm::Device | Usm::Shared).then(|| context.devices()[0]);
        Self { context, raw_context: context.raw(), kind, device, properties: None, align: 0 }
    }

    /// `None` is passed as NULL.
    pub fn device(self, device: Option<Device>) -> Self {
        Self { device, ..self }
    }

    /// Passes a list of these names and values in the place of NULL.
    pub fn properties(self, pairs: &[[u64; 2]]) -> Self {
        Self { properties: Some([pairs.as_flattened(), &[0]].concat()), ..self }
    }

    pub fn align(self, align: u32) -> Self {
        Self { align, ..self }
    }

    /// For negative tests: passes NULL as the context.
    pub fn null_context(self) -> Self {
        Self { raw_context: ptr::null_mut(), ..self }
    }

    /// Elements with undefined contents. System memory takes no call, and heeds no other argument.
    #[track_caller]
    pub fn allocate<T: Pod>(&self, len: usize) -> ClResult<Memory<T>> {
        let Self { context, raw_context: raw, align, .. } = *self;
        let device = self.device.map_or(ptr::null_mut(), Device::raw);
        let list = self.properties.as_ref().map_or(ptr::null(), |list| list.as_ptr());
        let (bytes, mut code) = (size_of_many::<T>(len), UNWRITTEN);
        let place = code_place(&mut code);
        // SAFETY: each handle is alive or NULL, the list is NULL or ends in 0, and `code` is a local.
        let (call, start) = unsafe {
            match self.kind {
                Usm::Host => {
                    ("clHostMemAllocINTEL", clHostMemAllocINTEL(context, raw, list, bytes, align, place)?)
                }
                Usm::Device => (
                    "clDeviceMemAllocINTEL",
                    clDeviceMemAllocINTEL(context, raw, device, list, bytes, align, place)?,
                ),
                Usm::Shared | Usm::CrossDevice => (
                    "clSharedMemAllocINTEL",
                    clSharedMemAllocINTEL(context, raw, device, list, bytes, align, place)?,
                ),
                Usm::System => {
                    return Ok(Memory::on_heap(context, &vec![T::zeroed(); len], Origin::UsmSystem));
                }
            }
        };
        Ok(Memory::own(context, created(call, start, code)?, len, Origin::Usm(self.kind)))
    }
}

crate::axis! {
    /// The two functions that free.
    pub enum Free { Plain = "plain", Blocking = "blocking" }
}

impl Free {
    /// # Safety
    /// `start` is no allocation of `raw`, or is one that is freed once and, unless this blocks, is not in use.
    #[track_caller]
    pub(super) unsafe fn call(self, context: &Context, raw: cl_context, start: *mut c_void) -> ClResult<()> {
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            match self {
                Self::Plain => status("clMemFreeINTEL", clMemFreeINTEL(context, raw, start)?),
                Self::Blocking => {
                    status("clMemBlockingFreeINTEL", clMemBlockingFreeINTEL(context, raw, start)?)
                }
            }
        }
    }

    /// Frees a whole allocation now, after which any use of it panics. The plain function is called once the
    /// context's commands have ended, so no user event may be unset. The blocking one must wait by itself.
    #[track_caller]
    pub fn free(self, context: &Context, start: &Ptr) -> ClResult<()> {
        let allocation = start.whole_usm(context).expect("not an address that USM gave this context");
        assert!(!allocation.has_guests(), "the commands of another context may use the memory");
        if self == Self::Plain {
            assert_eq!(context.state().unset_user_events, 0, "the commands cannot end");
            context.finish_all()?;
        }
        allocation.disown();
        // SAFETY: the wrapper will not free it again, and its commands have ended or are waited for.
        unsafe { self.call(context, context.raw(), start.raw()) }.inspect_err(|_| allocation.reclaim())
    }

    /// Makes the call where it must free nothing: on NULL, or on what USM did not return. Panics elsewhere.
    #[track_caller]
    pub fn in_vain(self, context: &Context, pointer: &Ptr) -> ClResult<()> {
        assert!(pointer.whole_usm(context).is_none() && pointer.spans(1), "this might free memory");
        // SAFETY: the pointer is NULL, or lies in live memory where no allocation of USM starts.
        unsafe { self.call(context, context.raw(), pointer.raw()) }
    }

    /// For negative tests: passes NULL as the context of `context`'s platform.
    #[track_caller]
    pub fn in_null_context(self, context: &Context, pointer: &Ptr) -> ClResult<()> {
        // SAFETY: the call must refuse a NULL context.
        unsafe { self.call(context, ptr::null_mut(), pointer.raw()) }
    }
}

/// The queries about what an address points into. Any address may be asked about.
pub struct AllocInfo<'a> {
    context: &'a Context,
    raw_context: cl_context,
    address: usize,
}

impl<'a> AllocInfo<'a> {
    pub fn new(context: &'a Context, address: usize) -> Self {
        Self { context, raw_context: context.raw(), address }
    }

    /// For negative tests: passes NULL as the context.
    pub fn null_context(self) -> Self {
        Self { raw_context: ptr::null_mut(), ..self }
    }
}

impl Info for AllocInfo<'_> {
    const CALL: &'static str = "clGetMemAllocInfoINTEL";

    unsafe fn query(&self, name: u32, size: usize, value: *mut c_void, size_ret: *mut usize) -> ClResult<()> {
        let (raw, address) = (self.raw_context, self.address as *mut c_void);
        // SAFETY: the address is only looked up, and the caller vouches for the other pointers.
        status(Self::CALL, unsafe {
            clGetMemAllocInfoINTEL(self.context, raw, address, name, size, value, size_ret)?
        })
    }
}
