//! Memory that the host addresses and commands use: allocations of SVM and USM, and plain host memory.

use super::{
    ClError, ClResult, Context, Handle, Ptr, Queue,
    allocation::{Allocation, Origin},
    consts::*,
    error::NULL_HANDLE,
    size_of_many,
    usm::Usm,
};
use crate::{
    base::{
        guard_page::BeforeGuard,
        trace::{self, Entry},
    },
    cl_raw,
};
use bytemuck::Pod;
use std::{
    alloc::{self, Layout},
    ffi::c_void,
    marker::PhantomData,
    ptr,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64},
    },
};

/// Keeps the copies of host threads apart. There is only one, since mappings and `Memory` can alias each other.
static COPYING: RwLock<()> = RwLock::new(());

/// Reads `len` elements, which need not be aligned.
///
/// # Safety
/// They are readable, no Rust reference but atomics points to them, and no atomic is written meanwhile.
pub(super) unsafe fn copy_out<T: Pod>(from: *mut c_void, len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    let _shared = COPYING.read().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: both ranges are that long and distinct, and any bits are a valid `T`.
    unsafe { ptr::copy_nonoverlapping(from.cast::<u8>(), values.as_mut_ptr().cast(), size_of_val(&*values)) };
    trace::record(Entry::Load(from as u64, trace::data(&values)));
    values
}

/// Writes `values` to an address that need not be aligned.
///
/// # Safety
/// There is room for them, no Rust reference but atomics points into it, and no atomic is used meanwhile.
pub(super) unsafe fn copy_in<T: Pod>(to: *mut c_void, values: &[T]) {
    trace::record(Entry::Store(to as u64, trace::data(values)));
    let _alone = COPYING.write().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: both ranges are that long and distinct.
    unsafe { ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), to.cast(), size_of_val(values)) };
}

/// Elements of SVM, of USM or of host memory. Clones and slices share the allocation, which is freed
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
        /// The elements as host atomics. On SVM this needs fine grain, and no command may free it afterwards.
        pub fn $name(&self) -> &[$atomic] {
            let start = self.start.raw().cast::<$atomic>();
            assert!(start.is_aligned() && self.is_direct(), "not fit for host atomics");
            self.allocation().view();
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
        let start = unsafe { cl_raw!(clSVMAlloc(context.raw(), flags, size_of_many::<T>(len), align))? };
        if start.is_null() {
            return Err(ClError::new("clSVMAlloc", NULL_HANDLE));
        }
        Ok(Self::own(context, start, len, Origin::Svm { flags }))
    }

    /// Page-aligned host memory that holds `values`: for transfers that do not block, host pointers and
    /// system SVM.
    pub fn host(context: &Context, values: &[T]) -> Self {
        Self::on_heap(context, values, Origin::Host)
    }

    /// Host memory that holds `values`, and ends where a page without access begins: whatever touches a byte
    /// past it crashes. It is aligned only as far as its size is.
    pub fn before_guard_page(context: &Context, values: &[T]) -> Self {
        let pages = Box::new(BeforeGuard::new(size_of_val(values)));
        let start = pages.last(size_of_val(values));
        // SAFETY: the new pages have room for the values, and nobody else knows of them.
        unsafe {
            Self::holding(context, start, values, Origin::BeforeGuard(Handle(Box::into_raw(pages).cast())))
        }
    }

    pub(super) fn on_heap(context: &Context, values: &[T], origin: fn(Layout) -> Origin) -> Self {
        let layout = Layout::from_size_align(size_of_val(values).max(1), 4096).expect("the size of a slice");
        // SAFETY: the layout's size is not zero.
        let start = unsafe { alloc::alloc(layout) };
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        // SAFETY: the new block has room for the values, and nobody else knows of it.
        unsafe { Self::holding(context, start, values, origin(layout)) }
    }

    /// # Safety
    /// `start` is new host memory of this origin, with room for the values.
    unsafe fn holding(context: &Context, start: *mut u8, values: &[T], origin: Origin) -> Self {
        trace::record(Entry::Host(start as u64, trace::data(values)));
        // SAFETY: the caller vouches for the room.
        unsafe { ptr::copy_nonoverlapping(values.as_ptr().cast(), start, size_of_val(values)) };
        Self::own(context, start.cast(), values.len(), origin)
    }

    pub(super) fn own(context: &Context, start: *mut c_void, len: usize, origin: Origin) -> Self {
        let allocation = Allocation::own(context, Handle(start), len * size_of::<T>(), origin);
        Self { start: Ptr::start_of(allocation), len, element: PhantomData }
    }

    fn allocation(&self) -> &Arc<Allocation> {
        self.start.allocation().expect("memory starts in its allocation")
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
        matches!(self.allocation().origin, Origin::Svm { flags } if flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0)
    }

    /// The kind of USM, if it is USM.
    pub fn usm(&self) -> Option<Usm> {
        self.allocation().origin.usm()
    }

    /// Whether the host reaches this memory without any command.
    pub fn is_direct(&self) -> bool {
        !self.is_coarse() && !self.is_on_device()
    }

    fn is_on_device(&self) -> bool {
        self.usm() == Some(Usm::Device)
    }

    /// Copies the elements out, with no OpenCL call. Coarse memory must be mapped.
    #[track_caller]
    pub fn load(&self) -> Vec<T> {
        assert!(!self.is_on_device(), "the host cannot reach a device allocation");
        let _loan = self.allocation().lend();
        // SAFETY: the elements lie in the allocation, which the loan keeps from being freed.
        unsafe { copy_out(self.start.raw(), self.len) }
    }

    /// Overwrites the elements, with no OpenCL call. Coarse memory must be mapped.
    #[track_caller]
    pub fn store(&self, values: &[T]) {
        assert_eq!(values.len(), self.len, "as many values as elements");
        assert!(!self.is_on_device(), "the host cannot reach a device allocation");
        let _loan = self.allocation().lend();
        // SAFETY: the elements lie in the allocation, which the loan keeps from being freed.
        unsafe { copy_in(self.start.raw(), values) }
    }

    /// Waits for the queue and reads the elements, by a map if they are coarse and a copy if they are on a device.
    #[track_caller]
    pub fn read(&self, queue: &Queue) -> ClResult<Vec<T>> {
        if self.is_on_device() {
            let copy = Memory::host(queue.context(), &vec![0xa5_u8; self.bytes()]).cast();
            return copy.copy_from(queue, self).map(|()| copy.load());
        }
        self.access(queue, CL_MAP_READ, || self.load())
    }

    /// Waits for the queue and overwrites the elements, by a map if they are coarse and a copy if they are on a device.
    #[track_caller]
    pub fn write(&self, queue: &Queue, values: &[T]) -> ClResult<()> {
        if self.is_on_device() {
            return self.copy_from(queue, &Self::host(queue.context(), values));
        }
        self.access(queue, CL_MAP_WRITE, || self.store(values))
    }

    #[track_caller]
    fn copy_from(&self, queue: &Queue, from: &Self) -> ClResult<()> {
        assert_eq!(from.len, self.len, "as many values as elements");
        queue.finish()?;
        queue
            .enqueue()
            .blocking(true)
            .with_event(false)
            .usm_copy(&self.start, &from.start, self.bytes())
            .map(drop)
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
