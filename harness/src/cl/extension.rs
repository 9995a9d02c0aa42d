//! The addresses of extension functions, and the small extensions that need no file of their own.

use super::{
    ClError, ClResult, Context, Device, Info, Platform, Queue,
    consts::*,
    error,
    program::c_string,
    trace::{Index, recorded, word},
};
use crate::cl_raw;
use std::{
    ffi::{CStr, c_void},
    mem, ptr,
};

impl Platform {
    /// The address of an extension's function, or NULL.
    #[track_caller]
    pub(super) fn extension_address(self, name: &str) -> ClResult<*mut c_void> {
        let name = c_string(name);
        // SAFETY: the platform is alive, and the name ends in NUL.
        unsafe { cl_raw!(clGetExtensionFunctionAddressForPlatform(self.0.raw(), name.as_ptr())) }
    }
}

impl Queue {
    /// Calls `clCreateCommandQueueWithPropertiesKHR` for a queue on the host, with these bits or a NULL list.
    #[track_caller]
    pub fn by_extension(context: &Context, bits: Option<u64>) -> ClResult<Self> {
        const CALL: &str = "clCreateCommandQueueWithPropertiesKHR";
        type Create =
            unsafe extern "C" fn(cl_context, cl_device_id, *const u64, *mut i32) -> cl_command_queue;
        let (device, mut code) = (context.devices()[0], error::UNWRITTEN);
        let address = device.platform()?.extension_address(CALL)?;
        // SAFETY: the address is NULL, or that of the function of this name, which has this type.
        let create = unsafe { mem::transmute::<*mut c_void, Option<Create>>(address) };
        let create = create.ok_or(ClError::new(CALL, error::NOT_EXPORTED))?;
        let list = bits.map(|bits| [CL_QUEUE_PROPERTIES.into(), bits, 0]);
        let list = list.as_ref().map_or(ptr::null(), |list| list.as_ptr());
        let (raw, device, place) = (context.raw(), device.raw(), &raw mut code);
        let words = [word(raw), word(device), word(list), word(place)];
        // SAFETY: the handles are alive, the list is NULL or ends in 0, and `code` is a local.
        let handle = unsafe {
            recorded(Index::clCreateCommandQueueWithPropertiesKHR, &words, || {
                create(raw, device, list, place)
            })
        };
        Ok(Self::own(error::created(CALL, handle, code)?, context, true))
    }
}

impl Device {
    /// The extended instruction sets and the extensions that `cl_khr_spirv_queries` lists.
    #[track_caller]
    pub fn spirv_names(self) -> ClResult<[Vec<String>; 2]> {
        let names = |query| -> ClResult<_> {
            let addresses = self.info_vec::<usize>(query)?.into_iter().filter(|&address| address != 0);
            // SAFETY: these two queries give the addresses of strings that end in NUL and that the driver keeps.
            let text = |address: usize| unsafe { CStr::from_ptr(address as *const _) };
            Ok(addresses.map(|address| text(address).to_string_lossy().into_owned()).collect())
        };
        Ok([names(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR)?, names(CL_DEVICE_SPIRV_EXTENSIONS_KHR)?])
    }
}
