//! Buffers, and mapped regions of them.

use super::{
    ClError, ClResult, Context, Handle, Info, Memory, Ptr, Queue,
    allocation::Loan,
    bindings::Resource,
    closed,
    consts::*,
    error::WITHHELD,
    info::impl_info,
    memory::{copy_in, copy_out},
    size_of_many,
};
use crate::{
    base::trace::{self, Entry},
    cl_call, cl_create,
    device::Version,
};
use bytemuck::Pod;
use std::{ffi::c_void, marker::PhantomData, ptr, sync::Arc};

/// One reference to a `cl_mem`, released before the host memory under it.
pub(super) struct MemObject {
    pub handle: Handle,
    pub context: Context,
    pub host: Option<Arc<Loan>>,
}

impl Resource for MemObject {}

impl Drop for MemObject {
    fn drop(&mut self) {
        let (handle, host) = (self.handle, self.host.take());
        if handle.raw().is_null() {
            return;
        }
        self.context.release(move |_| {
            // SAFETY: this is the wrapper's own reference, and it is not used again.
            let released = unsafe { cl_call!(clReleaseMemObject(handle.raw())) };
            drop(host);
            released
        });
    }
}

/// A buffer of `T`. Clones share it; dropping the last releases it at once, even under queued commands.
#[derive(Clone)]
pub struct Buffer<T> {
    pub(super) object: Arc<MemObject>,
    len: usize,
    element: PhantomData<T>,
}

impl_info!(MemObject, clGetMemObjectInfo, |object| object.handle.raw());

impl<T: Pod> Buffer<T> {
    /// A buffer with undefined contents.
    #[track_caller]
    pub fn new(context: &Context, flags: u64, len: usize) -> ClResult<Self> {
        Self::create(context, flags, len, Ptr::NULL)
    }

    /// A buffer that starts as a copy of `values`.
    #[track_caller]
    pub fn from_slice(context: &Context, flags: u64, values: &[T]) -> ClResult<Self> {
        assert_eq!(flags & CL_MEM_USE_HOST_PTR, 0, "a slice does not outlive the call");
        trace::note_host(values);
        let (flags, host) = (flags | CL_MEM_COPY_HOST_PTR, values.as_ptr().cast_mut().cast());
        // SAFETY: the driver only reads the slice, and only during the call.
        let handle = unsafe { cl_create!(clCreateBuffer(context.raw(), flags, size_of_val(values), host))? };
        Ok(Self::own(context, handle, values.len(), None))
    }

    /// A buffer whose storage is `memory`.
    #[track_caller]
    pub fn over(context: &Context, flags: u64, memory: &Memory<T>) -> ClResult<Self> {
        Self::create(context, flags | CL_MEM_USE_HOST_PTR, memory.len(), memory.ptr())
    }

    /// Calls `clCreateBuffer` with exactly these arguments. A size that overruns `host` is passed on only if the
    /// driver must refuse it. If only a later version must, the error is [`WITHHELD`]; otherwise this panics.
    #[track_caller]
    pub fn create(context: &Context, flags: u64, len: usize, host: Ptr) -> ClResult<Self> {
        let (bytes, loan) = (size_of_many::<T>(len), host.lend_to_object(context, flags));
        if flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0 && !host.spans(bytes) {
            check_overrun(context, flags, bytes, &host)?;
        }
        // SAFETY: the context is alive, the host memory is large enough or refused, and the buffer keeps it.
        let handle = unsafe { cl_create!(clCreateBuffer(context.raw(), flags, bytes, host.raw()))? };
        Ok(Self::own(context, handle, len, loan))
    }

    /// For negative tests: the NULL handle.
    pub fn null(context: &Context) -> Self {
        Self::own(context, ptr::null_mut(), 0, None)
    }

    /// Calls `clCreateBufferWithProperties` (3.0). The list ends in 0, or is empty and passed as NULL.
    #[track_caller]
    pub fn with_properties(context: &Context, properties: &[u64], flags: u64, len: usize) -> ClResult<Self> {
        Self::create_with_properties(context, properties, flags, len, Ptr::NULL)
    }

    /// Like [`Self::with_properties`], with a host pointer.
    #[track_caller]
    pub fn create_with_properties(
        context: &Context,
        properties: &[u64],
        flags: u64,
        len: usize,
        host: Ptr,
    ) -> ClResult<Self> {
        assert!(properties.last().is_none_or(|&last| last == 0), "the list has no end");
        let (list, bytes) = (closed(properties), size_of_many::<T>(len));
        host.assert_spans(bytes);
        let loan = host.lend_to_object(context, flags);
        let properties = if properties.is_empty() { ptr::null() } else { list.as_ptr() };
        // SAFETY: the list is NULL or ends in 0, the host memory is large enough, and the buffer keeps it alive.
        let handle = unsafe {
            cl_create!(clCreateBufferWithProperties(context.raw(), properties, flags, bytes, host.raw()))?
        };
        Ok(Self::own(context, handle, len, loan))
    }

    /// A sub-buffer; `origin` and `len` count elements.
    #[track_caller]
    pub fn sub(&self, flags: u64, origin: usize, len: usize) -> ClResult<Self> {
        let region = cl_buffer_region { origin: origin * size_of::<T>(), size: size_of_many::<T>(len) };
        let (kind, region) = (CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast());
        // SAFETY: the parent is alive, and `region` is what that kind of sub-buffer takes.
        let handle = unsafe { cl_create!(clCreateSubBuffer(self.raw(), flags, kind, region))? };
        Ok(Self::own(&self.object.context, handle, len, self.object.host.clone()))
    }

    pub(super) fn own(context: &Context, handle: cl_mem, len: usize, host: Option<Arc<Loan>>) -> Self {
        let object = Arc::new(MemObject { handle: Handle(handle), context: context.clone(), host });
        Self { object, len, element: PhantomData }
    }

    pub fn raw(&self) -> cl_mem {
        self.object.handle.raw()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    /// The same buffer with elements of another type.
    pub fn cast<U: Pod>(&self) -> Buffer<U> {
        Buffer { object: self.object.clone(), len: self.bytes() / size_of::<U>(), element: PhantomData }
    }

    /// A `CL_MEM_*` query.
    #[track_caller]
    pub fn info<U: Pod>(&self, name: u32) -> ClResult<U> {
        Info::info(&*self.object, name)
    }

    /// A `CL_MEM_*` query whose answer is an array.
    #[track_caller]
    pub fn info_vec<U: Pod>(&self, name: u32) -> ClResult<Vec<U>> {
        Info::info_vec(&*self.object, name)
    }

    /// A blocking read of the whole buffer.
    #[track_caller]
    pub fn read(&self, queue: &Queue) -> ClResult<Vec<T>> {
        let mut values = vec![T::zeroed(); self.len];
        bytemuck::cast_slice_mut::<T, u8>(&mut values).fill(0xa5);
        trace::note_host::<u8>(bytemuck::cast_slice(&values));
        let (to, none) = (values.as_mut_ptr().cast(), ptr::null_mut());
        // SAFETY: the vector has room for the buffer, and the read ends before the call returns.
        unsafe {
            cl_call!(clEnqueueReadBuffer(
                queue.raw(),
                self.raw(),
                CL_TRUE,
                0,
                self.bytes(),
                to,
                0,
                none,
                none
            ))?
        };
        trace::record(Entry::Load(to as u64, trace::data(&values)));
        Ok(values)
    }

    /// A blocking write to the start of the buffer.
    #[track_caller]
    pub fn write(&self, queue: &Queue, values: &[T]) -> ClResult<()> {
        trace::note_host(values);
        let (from, bytes, none) = (values.as_ptr().cast(), size_of_val(values), ptr::null_mut());
        // SAFETY: the size is the slice's, and the driver is done with it when the call returns.
        unsafe {
            cl_call!(clEnqueueWriteBuffer(queue.raw(), self.raw(), CL_TRUE, 0, bytes, from, 0, none, none))
        }
    }
}

/// Decides whether the driver may be asked for a buffer of `bytes` that overrun `host`.
#[track_caller]
fn check_overrun(context: &Context, flags: u64, bytes: usize, host: &Ptr) -> ClResult<()> {
    let (mut too_large, mut checks_copies) = (true, true);
    for device in context.devices() {
        too_large &= bytes as u64 > device.info(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?;
        checks_copies &= Version::find(&device.info_string(CL_DEVICE_VERSION)?) >= Some(Version(3, 1));
    }
    if too_large {
        return Ok(());
    }
    if host.whole_svm(context).is_none() {
        host.assert_spans(bytes);
    }
    // The error is listed since edition 3.0.15 for SVM that a buffer uses, and since 3.0.17 for SVM that it copies.
    // Earlier editions set the same limit on the first kind without naming a code, but let a copy read past the end.
    if flags & CL_MEM_USE_HOST_PTR == 0 && !checks_copies {
        return Err(ClError::new("clCreateBuffer", WITHHELD));
    }
    Ok(())
}

/// A mapped region of a memory object. Touch it only once the map has completed.
pub struct Mapping<T> {
    pub(super) object: Arc<MemObject>,
    pub(super) start: Handle,
    pub(super) len: usize,
    pub(super) element: PhantomData<T>,
}

impl<T: Pod> Mapping<T> {
    pub fn address(&self) -> usize {
        self.raw() as usize
    }

    pub fn raw(&self) -> *mut c_void {
        self.start.raw()
    }

    pub fn load(&self) -> Vec<T> {
        // SAFETY: the driver mapped this many elements, and unmapping consumes the mapping.
        unsafe { copy_out(self.raw(), self.len) }
    }

    /// Overwrites the elements from `first` on.
    pub fn store(&self, first: usize, values: &[T]) {
        assert!(first <= self.len && values.len() <= self.len - first, "the values overrun the mapping");
        // SAFETY: in bounds of what the driver mapped, and unmapping consumes the mapping.
        unsafe { copy_in(self.raw().wrapping_byte_add(first * size_of::<T>()), values) }
    }
}
