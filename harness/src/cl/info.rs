//! The `clGet…Info` queries, with the size of every answer checked.

use super::{ClError, ClResult, error::WRONG_SIZE};
use bytemuck::Pod;
use std::{ffi::c_void, ptr};

/// An object that answers queries. Handles and pointers are read as `usize`.
pub trait Info {
    /// The name of the query function.
    const CALL: &'static str;

    /// Calls the query function.
    ///
    /// # Safety
    /// `value` is NULL or has room for `size` bytes, and `size_ret` is NULL or writable.
    #[track_caller]
    unsafe fn query(&self, name: u32, size: usize, value: *mut c_void, size_ret: *mut usize) -> ClResult<()>;

    /// Asks with room for exactly `room`, and gives the size that the driver reports.
    #[track_caller]
    fn info_into(&self, name: u32, room: &mut [u8]) -> ClResult<usize> {
        let mut size = usize::MAX;
        // SAFETY: the size is that of the slice, and `size` is a local.
        unsafe { self.query(name, room.len(), room.as_mut_ptr().cast(), &raw mut size)? };
        Ok(size)
    }

    /// An answer of fixed size.
    #[track_caller]
    fn info<T: Pod>(&self, name: u32) -> ClResult<T> {
        let mut value = T::zeroed();
        let bytes = bytemuck::bytes_of_mut(&mut value);
        // Zero is too often the right answer to show that the driver wrote it.
        bytes.fill(0xa5);
        if self.info_into(name, bytes)? != size_of::<T>() {
            return Err(ClError::new(Self::CALL, WRONG_SIZE));
        }
        Ok(value)
    }

    /// An answer that is an array.
    #[track_caller]
    fn info_vec<T: Pod>(&self, name: u32) -> ClResult<Vec<T>> {
        let mut size = usize::MAX;
        // SAFETY: no value is asked for, and `size` is a local.
        unsafe { self.query(name, 0, ptr::null_mut(), &raw mut size)? };
        if size > 1 << 30 || !size.is_multiple_of(size_of::<T>()) {
            return Err(ClError::new(Self::CALL, WRONG_SIZE));
        }
        let mut values = vec![T::zeroed(); size / size_of::<T>()];
        if size > 0 {
            self.info_into(name, bytemuck::cast_slice_mut(&mut values))?;
        }
        Ok(values)
    }

    /// An answer that is a string.
    #[track_caller]
    fn info_string(&self, name: u32) -> ClResult<String> {
        Ok(c_text(&self.info_vec(name)?))
    }
}

/// The text before the first NUL.
pub(super) fn c_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// Implements [`Info`] with a query function and the handles that come before the query's name.
macro_rules! impl_info {
    ($ty:ty, $call:ident, |$this:ident| $($handle:expr),+) => {
        impl $crate::cl::Info for $ty {
            const CALL: &'static str = stringify!($call);

            unsafe fn query(
                &self,
                name: u32,
                size: usize,
                value: *mut ::std::ffi::c_void,
                size_ret: *mut usize,
            ) -> $crate::cl::ClResult<()> {
                let $this = self;
                // SAFETY: the wrapper keeps its handles alive, and the caller vouches for the pointers.
                unsafe { $crate::cl_call!($call($($handle,)+ name, size, value, size_ret)) }
            }
        }
    };
}
pub(super) use impl_info;

/// The major, minor and patch version of `name` in a list of `cl_name_version`s.
pub(crate) fn version_in(listed: &[[u8; 68]], name: &str) -> Option<[u32; 3]> {
    let entry = listed.iter().find(|entry| c_text(&entry[4..]) == name)?;
    let packed: u32 = bytemuck::pod_read_unaligned(&entry[..4]);
    Some([packed >> 22, (packed >> 12) & 0x3ff, packed & 0xfff])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_has_its_patch_level() {
        let mut entry = [0; 68];
        entry[..4].copy_from_slice(&0x40_1002_u32.to_ne_bytes());
        entry[4..8].copy_from_slice(b"cl_x");
        assert_eq!([version_in(&[entry], "cl_x"), version_in(&[entry], "cl_")], [Some([1, 1, 2]), None]);
    }
}
