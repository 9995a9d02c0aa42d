//! Memory that the host addresses and commands use: SVM allocations, and plain host memory.

use super::{ClError, ClResult, Context, Handle, Queue, consts::*, error::NULL_HANDLE};
use crate::cl_raw;
use bytemuck::Pod;
use std::{
    alloc::{self, Layout},
    ffi::c_void,
    marker::PhantomData,
    ptr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicU64},
    },
};

#[derive(Clone, Copy)]
enum Origin {
    Svm { flags: u64 },
    Host(Layout),
}

pub(super) struct Allocation {
    start: Handle,
    bytes: usize,
    origin: Origin,
    context: Context,
    /// Cleared when something else frees the memory.
    pub(super) owned: AtomicBool,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (start, origin) = (self.start, self.origin);
        if !*self.owned.get_mut() {
            return;
        }
        self.context.release(move |context| {
            // If the commands cannot be shown to have ended, the memory is leaked.
            context.finish_all()?;
            match origin {
                // SAFETY: allocated in this context, freed once, and no command uses it any more.
                Origin::Svm { .. } => unsafe { cl_raw!(clSVMFree(context.raw(), start.raw()))? },
                // SAFETY: allocated with this layout, freed once, and no command uses it any more.
                Origin::Host(layout) => unsafe { alloc::dealloc(start.raw().cast(), layout) },
            }
            Ok(())
        });
    }
}

/// An address for a command or a kernel argument. It keeps its allocation alive.
#[derive(Clone)]
pub struct Ptr {
    address: Handle,
    pub(super) allocation: Option<Arc<Allocation>>,
}

impl Ptr {
    pub const NULL: Self = Self { address: Handle(ptr::null_mut()), allocation: None };

    /// Read-only static memory, as the source of a copy.
    pub fn of_static(bytes: &'static [u8]) -> Self {
        Self { address: Handle(bytes.as_ptr().cast_mut().cast()), allocation: None }
    }

    pub fn raw(&self) -> *mut c_void {
        self.address.raw()
    }

    /// The address as a number, to compare it or to store it where a kernel reads a pointer.
    pub fn address(&self) -> usize {
        self.raw() as usize
    }

    pub fn add_bytes(&self, bytes: usize) -> Self {
        Self { address: Handle(self.raw().wrapping_byte_add(bytes)), allocation: self.allocation.clone() }
    }
}

/// Elements of an SVM allocation or of host memory. Clones and slices share the allocation, which is freed
/// when the last is dropped and every command of the context has ended.
///
/// No Rust reference to the elements is handed out, since a device may be writing them.
#[derive(Clone)]
pub struct Memory<T> {
    start: Ptr,
    len: usize,
    element: PhantomData<T>,
}

macro_rules! atomic_views {
    ($($name:ident: $atomic:ty),*) => {$(
        /// The elements as host atomics. On SVM this needs fine grain.
        pub fn $name(&self) -> &[$atomic] {
            let start = self.start.raw().cast::<$atomic>();
            assert!(start.is_aligned() && !self.is_coarse(), "not fit for host atomics");
            // SAFETY: aligned, in bounds and alive as long as `self`; atomics allow writes from elsewhere.
            unsafe { std::slice::from_raw_parts(start, self.bytes() / size_of::<$atomic>()) }
        }
    )*};
}

impl<T: Pod> Memory<T> {
    /// Calls `clSVMAlloc`. NULL is an error with the code [`NULL_HANDLE`].
    #[track_caller]
    pub fn svm(context: &Context, flags: u64, len: usize, align: u32) -> ClResult<Self> {
        // SAFETY: the context is alive.
        let start = unsafe { cl_raw!(clSVMAlloc(context.raw(), flags, len * size_of::<T>(), align))? };
        if start.is_null() {
            return Err(ClError::new("clSVMAlloc", NULL_HANDLE));
        }
        Ok(Self::own(context, start, len, Origin::Svm { flags }))
    }

    /// Page-aligned host memory that holds `values`: for transfers that do not block, host pointers and
    /// system SVM.
    pub fn host(context: &Context, values: &[T]) -> Self {
        let layout = Layout::from_size_align(size_of_val(values).max(1), 4096).expect("the size of a slice");
        // SAFETY: the layout's size is not zero.
        let start = unsafe { alloc::alloc(layout) };
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        let memory = Self::own(context, start.cast(), values.len(), Origin::Host(layout));
        memory.store(values);
        memory
    }

    fn own(context: &Context, start: *mut c_void, len: usize, origin: Origin) -> Self {
        let (start, bytes, context) = (Handle(start), len * size_of::<T>(), context.clone());
        let allocation = Some(Arc::new(Allocation { start, bytes, origin, context, owned: true.into() }));
        Self { start: Ptr { address: start, allocation }, len, element: PhantomData }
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

    pub fn ptr(&self) -> Ptr {
        self.start.clone()
    }

    /// The address of element `index`.
    pub fn at(&self, index: usize) -> Ptr {
        self.start.add_bytes(index * size_of::<T>())
    }

    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len, "{range:?} of {} elements", self.len);
        Self { start: self.at(range.start), len: range.len(), element: PhantomData }
    }

    /// The same bytes as elements of another type.
    pub fn cast<U: Pod>(&self) -> Memory<U> {
        Memory { start: self.ptr(), len: self.bytes() / size_of::<U>(), element: PhantomData }
    }

    /// Whether the host may touch this memory only while it is mapped.
    pub fn is_coarse(&self) -> bool {
        let origin = self.start.allocation.as_ref().map(|allocation| allocation.origin);
        matches!(origin, Some(Origin::Svm { flags }) if flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0)
    }

    /// Copies the elements out, with no OpenCL call. Coarse memory must be mapped.
    pub fn load(&self) -> Vec<T> {
        let mut values = vec![T::zeroed(); self.len];
        // SAFETY: both ranges are `bytes()` long and distinct, and any bits are a valid `T`.
        unsafe {
            ptr::copy_nonoverlapping(self.start.raw().cast::<u8>(), values.as_mut_ptr().cast(), self.bytes())
        };
        values
    }

    /// Overwrites the elements, with no OpenCL call. Coarse memory must be mapped.
    pub fn store(&self, values: &[T]) {
        assert_eq!(values.len(), self.len, "as many values as elements");
        // SAFETY: both ranges are `bytes()` long, and no Rust reference but atomics points into this one.
        unsafe {
            ptr::copy_nonoverlapping(values.as_ptr().cast(), self.start.raw().cast::<u8>(), self.bytes())
        };
    }

    /// Waits for the queue and reads the elements, mapping them if they are coarse.
    #[track_caller]
    pub fn read(&self, queue: &Queue) -> ClResult<Vec<T>> {
        self.access(queue, CL_MAP_READ, || self.load())
    }

    /// Waits for the queue and overwrites the elements, mapping them if they are coarse.
    #[track_caller]
    pub fn write(&self, queue: &Queue, values: &[T]) -> ClResult<()> {
        self.access(queue, CL_MAP_WRITE, || self.store(values))
    }

    #[track_caller]
    fn access<R>(&self, queue: &Queue, flags: u64, access: impl FnOnce() -> R) -> ClResult<R> {
        queue.finish()?;
        if !self.is_coarse() {
            return Ok(access());
        }
        queue.enqueue().blocking(true).with_event(false).svm_map(&self.start, flags, self.bytes())?;
        let result = access();
        queue.enqueue().with_event(false).svm_unmap(&self.start)?.wait()?;
        Ok(result)
    }

    atomic_views!(atomics_u8: AtomicU8, atomics_u16: AtomicU16, atomics_u32: AtomicU32, atomics_u64: AtomicU64);
}

impl Ptr {
    /// Panics if `bytes` from here leave the allocation: that is the test's mistake, not the driver's.
    pub(super) fn assert_spans(&self, bytes: usize) {
        if let Some(allocation) = &self.allocation {
            let end = allocation.start.raw() as usize + allocation.bytes;
            assert!(self.address() + bytes <= end, "{bytes} bytes overrun the host's memory");
        }
    }
}
