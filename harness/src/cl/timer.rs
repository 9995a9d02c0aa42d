//! The clocks of a device and of its host (2.1).

use super::{ClResult, Device};
use crate::cl_call;
use std::ptr;

/// A place for a timestamp; `None` is passed as NULL.
fn place(timestamp: Option<&mut u64>) -> *mut u64 {
    timestamp.map_or(ptr::null_mut(), ptr::from_mut)
}

impl Device {
    /// Calls `clGetDeviceAndHostTimer`.
    #[track_caller]
    pub fn read_timers(self, device: Option<&mut u64>, host: Option<&mut u64>) -> ClResult<()> {
        // SAFETY: the device is alive, and each place is writable or NULL, which the driver must refuse.
        unsafe { cl_call!(clGetDeviceAndHostTimer(self.raw(), place(device), place(host))) }
    }

    /// Calls `clGetHostTimer`.
    #[track_caller]
    pub fn read_host_timer(self, host: Option<&mut u64>) -> ClResult<()> {
        // SAFETY: the device is alive, and the place is writable or NULL, which the driver must refuse.
        unsafe { cl_call!(clGetHostTimer(self.raw(), place(host))) }
    }
}
