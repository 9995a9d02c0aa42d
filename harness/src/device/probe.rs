//! Asking a device what [`Caps`] does not hold, without a context or an OpenCL call in sight.

use super::Caps;
use bytemuck::Pod;

/// A question whose answer a need may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Query {
    /// A name that `clGetDeviceInfo` takes.
    Device(u32),
    /// A name that `clGetPlatformInfo` takes.
    Platform(u32),
    /// The image formats for these memory flags and this image type, each as two `cl_uint`s.
    ImageFormats { flags: u64, kind: u32 },
}

/// A device as a need sees it. Every method gives `None` if the driver has no usable answer.
pub struct Probe<'a> {
    pub caps: &'a Caps,
    answer: &'a dyn Fn(Query) -> Option<Vec<u8>>,
}

impl<'a> Probe<'a> {
    pub fn new(caps: &'a Caps, answer: &'a dyn Fn(Query) -> Option<Vec<u8>>) -> Self {
        Self { caps, answer }
    }

    /// An answer that is an array.
    pub fn list<T: Pod>(&self, query: Query) -> Option<Vec<T>> {
        let bytes = (self.answer)(query).filter(|bytes| bytes.len().is_multiple_of(size_of::<T>()))?;
        Some(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// A bit-field, a count or a truth value, of either width.
    pub fn number(&self, query: Query) -> Option<u64> {
        let bytes = (self.answer)(query)?;
        let narrow = || bytemuck::try_pod_read_unaligned::<u32>(&bytes).ok().map(u64::from);
        bytemuck::try_pod_read_unaligned(&bytes).ok().or_else(narrow)
    }

    pub fn text(&self, query: Query) -> Option<String> {
        let bytes = (self.answer)(query)?;
        Some(std::ffi::CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy().into_owned())
    }
}
