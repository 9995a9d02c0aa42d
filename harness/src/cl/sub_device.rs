//! Sub-devices.

use super::{ClError, ClResult, Context, Device, Handle, closed, consts::*, error::NULL_HANDLE};
use crate::{
    base::{lock, trace::cleaning_up},
    cl_call,
};
use std::{
    collections::BTreeMap,
    ptr,
    sync::{
        Arc, Mutex, MutexGuard, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

/// A sub-device. It is released when this and the contexts that hold it are gone; using its `Device` then panics.
pub struct SubDevice(Arc<Reference>);

/// A handle, and whether its reference has been given up early.
struct Reference(Handle, AtomicBool);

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
        let (reference, mut known) = (Arc::new(Reference(Handle(id), false.into())), known());
        let references = known.entry(id as usize).or_default();
        references.retain(|earlier| earlier.strong_count() > 0);
        references.push(Arc::downgrade(&reference));
        Self(reference)
    }

    pub fn device(&self) -> Device {
        Device(self.0.0)
    }

    /// Releases the reference now, so that only `context` and its objects keep the sub-device alive.
    #[track_caller]
    pub fn leave_to(self, context: &Context) -> ClResult<()> {
        assert!(context.devices().contains(&self.device()), "nothing would keep the sub-device alive");
        self.0.1.store(true, Ordering::Relaxed);
        // SAFETY: this is the wrapper's own reference, which its drop now leaves alone.
        unsafe { cl_call!(clReleaseDevice(self.0.0.raw())) }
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

    /// Calls `clCreateSubDevices` once, with `room` entries, or NULL for 0. Gives the entries that it wrote, and
    /// `num_devices_ret`.
    #[track_caller]
    pub fn partition_into(
        self,
        properties: &[cl_device_partition_property],
        room: usize,
    ) -> ClResult<(Vec<SubDevice>, u32)> {
        let (properties, mut count) = (closed(properties), u32::MAX);
        // With spare entries, so that a driver that ignores the room does no harm.
        let mut ids = vec![ptr::null_mut(); room + 4096];
        let (device, out) = (self.raw(), if room == 0 { ptr::null_mut() } else { ids.as_mut_ptr() });
        // SAFETY: the list ends in 0, there is room for `room` devices, and `count` is a local.
        unsafe {
            cl_call!(clCreateSubDevices(device, properties.as_ptr(), room as u32, out, &raw mut count))?
        };
        Ok((ids.into_iter().filter(|&id| !id.is_null() && id != device).map(SubDevice::own).collect(), count))
    }

    /// Runs `meanwhile` between `clRetainDevice` and `clReleaseDevice`.
    #[track_caller]
    pub fn with_another_reference<R>(self, meanwhile: impl FnOnce() -> R) -> ClResult<R> {
        // SAFETY: `raw` panics unless the device is alive.
        unsafe { cl_call!(clRetainDevice(self.raw()))? };
        let result = meanwhile();
        // SAFETY: this is the reference that was taken above.
        unsafe { cl_call!(clReleaseDevice(self.0.raw())) }.map(|()| result)
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        if *self.1.get_mut() {
            return;
        }
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        let _ = cleaning_up(|| unsafe { cl_call!(clReleaseDevice(self.0.raw())) });
    }
}
