//! Sub-devices.

use super::{ClError, ClResult, Device, Handle, closed, consts::*, error::NULL_HANDLE};
use crate::{
    base::{lock, trace::cleaning_up},
    cl_call,
};
use std::{
    collections::BTreeMap,
    ptr,
    sync::{Arc, Mutex, MutexGuard, Weak},
};

/// A sub-device. It is released when this and the contexts that hold it are gone; using its `Device` then panics.
pub struct SubDevice(Arc<Reference>);

struct Reference(Handle);

/// Every sub-device so far, by its handle. A `Device` is `Copy`, so it cannot keep one alive itself.
fn known() -> MutexGuard<'static, BTreeMap<usize, Vec<Weak<Reference>>>> {
    static KNOWN: Mutex<BTreeMap<usize, Vec<Weak<Reference>>>> = Mutex::new(BTreeMap::new());
    lock(&KNOWN)
}

/// Another owner of `device`, if it is a sub-device. Panics if that was released.
pub(super) fn share(device: Handle) -> Option<SubDevice> {
    let reference = known().get(&(device.raw() as usize))?.iter().find_map(Weak::upgrade);
    Some(SubDevice(reference.expect("the sub-device was released")))
}

impl SubDevice {
    /// A driver may give a live sub-device's handle again, with a further reference.
    fn own(id: cl_device_id) -> Self {
        let (reference, mut known) = (Arc::new(Reference(Handle(id))), known());
        let references = known.entry(id as usize).or_default();
        references.retain(|earlier| earlier.strong_count() > 0);
        references.push(Arc::downgrade(&reference));
        Self(reference)
    }

    pub fn device(&self) -> Device {
        Device(self.0.0)
    }
}

impl Device {
    /// Calls `clCreateSubDevices`; the closing 0 of `properties` is added.
    #[track_caller]
    pub fn partition(self, properties: &[cl_device_partition_property]) -> ClResult<Vec<SubDevice>> {
        let (properties, mut count) = (closed(properties), 0);
        let (device, properties) = (self.raw(), properties.as_ptr());
        // SAFETY: the list ends in 0, and only the count is asked for.
        unsafe { cl_call!(clCreateSubDevices(device, properties, 0, ptr::null_mut(), &raw mut count))? };
        let mut ids = vec![ptr::null_mut(); count as usize];
        // SAFETY: the list ends in 0, and there is room for `count` devices.
        unsafe {
            cl_call!(clCreateSubDevices(device, properties, count, ids.as_mut_ptr(), ptr::null_mut()))?
        };
        if ids.iter().any(|&id| id.is_null() || id == device) {
            return Err(ClError::new("clCreateSubDevices", NULL_HANDLE));
        }
        Ok(ids.into_iter().map(SubDevice::own).collect())
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        let _ = cleaning_up(|| unsafe { cl_call!(clReleaseDevice(self.0.raw())) });
    }
}
