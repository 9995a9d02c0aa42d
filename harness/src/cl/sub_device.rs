//! Sub-devices.

use super::{ClResult, Device, Handle, consts::*};
use crate::cl_call;
use std::ptr;

/// One reference to a sub-device. Drop it after the contexts that hold it.
pub struct SubDevice(Device);

impl SubDevice {
    pub fn device(&self) -> Device {
        self.0
    }
}

impl Device {
    /// Calls `clCreateSubDevices`; the closing 0 of `properties` is added.
    #[track_caller]
    pub fn partition(self, properties: &[cl_device_partition_property]) -> ClResult<Vec<SubDevice>> {
        let (properties, mut count) = ([properties, &[0]].concat(), 0);
        let (device, properties) = (self.raw(), properties.as_ptr());
        // SAFETY: the list ends in 0, and only the count is asked for.
        unsafe { cl_call!(clCreateSubDevices(device, properties, 0, ptr::null_mut(), &raw mut count))? };
        let mut ids = vec![ptr::null_mut(); count as usize];
        // SAFETY: the list ends in 0, and there is room for `count` devices.
        unsafe {
            cl_call!(clCreateSubDevices(device, properties, count, ids.as_mut_ptr(), ptr::null_mut()))?
        };
        Ok(ids.into_iter().map(|id| SubDevice(Device(Handle(id)))).collect())
    }
}

impl Drop for SubDevice {
    fn drop(&mut self) {
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        let _ = unsafe { cl_call!(clReleaseDevice(self.0.raw())) };
    }
}
