//! The functions of extensions, which no loader exports: their look-up, and their way into the trace.

use super::{ClError, ClResult, Context, error::NOT_EXPORTED};
use crate::{base::trace::cleaning_up, cl_raw};
use std::{ffi::CString, ptr::NonNull};

/// Makes `unsafe fn NAME(context, ARGUMENTS…) -> ClResult<RESULT>` for each signature, which calls the function of
/// the context's platform. `trace/functions.rs` must declare the same name and arguments. A suffix from `_` on is
/// not part of the function's name, and tells apart the signatures of an extension's versions.
macro_rules! extension_functions {
    ($($visible:vis fn $name:ident($($arg:ident: $ty:ty),* $(,)?) -> $result:ty;)*) => {$(
        /// # Safety
        /// The platform's function has this signature, and may be given these arguments.
        #[allow(non_snake_case, clippy::too_many_arguments)]
        #[track_caller]
        $visible unsafe fn $name(owner: &$crate::cl::Context, $($arg: $ty),*) -> $crate::cl::ClResult<$result> {
            use $crate::cl::trace::{Index, from_word, recorded, word};
            let address = $crate::cl::extension::look_up(owner, stringify!($name))?;
            // SAFETY: the caller vouches for the signature and for the arguments, of which the words are the bits.
            unsafe {
                let function: unsafe extern "C-unwind" fn($($ty),*) -> $result = ::std::mem::transmute(address);
                Ok(recorded(Index::$name, [$(word($arg)),*], |[$($arg),*]| function($(from_word($arg)),*)))
            }
        }
    )*};
}
pub(super) use extension_functions;

/// The address of a function. The platform is asked once for each context.
#[track_caller]
pub(super) fn look_up(context: &Context, name: &'static str) -> ClResult<NonNull<()>> {
    let name = name.split('_').next().unwrap_or(name);
    let known = context.state().extension_functions.get(name).copied();
    let address = match known {
        Some(address) => address,
        None => cleaning_up(|| {
            let (platform, text) =
                (context.devices()[0].platform()?, CString::new(name).expect("an identifier"));
            // SAFETY: the platform is alive, and the name ends in NUL.
            unsafe { cl_raw!(clGetExtensionFunctionAddressForPlatform(platform.0.raw(), text.as_ptr())) }
                .map(super::Handle)
        })?,
    };
    context.state().extension_functions.insert(name, address);
    NonNull::new(address.raw().cast()).ok_or(ClError::new(name, NOT_EXPORTED))
}
