//! The SVM commands, the SVM properties of kernels, and the SVM calls that only a negative test makes.

use super::{
    ClResult, Context, Enqueue, Enqueued, Handle, Kernel, Ptr, allocation::Allocation, bindings::Slot,
    consts::*, enqueue::submit, list, pointer::Access,
};
use crate::{
    base::{lock, trace::in_callback},
    cl_call, cl_raw,
};
use std::{
    ffi::c_void,
    hint::black_box,
    mem, ptr, slice,
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender},
    },
};

/// What the callback of an enqueued free was given.
#[derive(Clone, Debug)]
pub struct FreeCall {
    pub queue: usize,
    pub addresses: Vec<usize>,
}

/// The callback's user data. It is leaked, because a faulty driver may call late or twice.
struct FreeJob {
    context: Handle,
    to_free: Mutex<Vec<Handle>>,
    calls: Sender<FreeCall>,
}

extern "C" fn on_free(queue: cl_command_queue, count: u32, pointers: *mut *mut c_void, job: *mut c_void) {
    // SAFETY: this is the pointer that was registered with the callback, to a job that is never freed.
    let job = unsafe { &*job.cast::<FreeJob>() };
    let addresses = match pointers.is_null() {
        true => Vec::new(),
        // SAFETY: the driver passes a list of `count` pointers.
        false => unsafe { slice::from_raw_parts(pointers.cast::<usize>(), count as usize) }.to_vec(),
    };
    in_callback(ptr::from_ref(job) as usize, None, || {
        for start in mem::take(&mut *lock(&job.to_free)) {
            // SAFETY: allocated in this context and disowned by its wrapper; the list was emptied, so this is once.
            let _ = unsafe { cl_raw!(clSVMFree(job.context.raw(), start.raw())) };
        }
    });
    let _ = job.calls.send(FreeCall { queue: queue as usize, addresses });
}

/// Lends `call` the addresses as a list, NULL if empty, and wipes it afterwards: the driver must copy it.
/// The list is leaked, so that a driver that does not copy it finds NULL, and cannot harm a later case.
fn lend<R>(pointers: &[Ptr], count: usize, call: impl FnOnce(*mut *mut c_void) -> R) -> R {
    assert!(pointers.is_empty() || count <= pointers.len(), "the list is shorter");
    let mut addresses = Vec::from_iter(pointers.iter().map(Ptr::raw));
    let result = call(if addresses.is_empty() { ptr::null_mut() } else { addresses.as_mut_ptr() });
    addresses.fill(ptr::null_mut());
    black_box(addresses.leak());
    result
}

/// The allocations that a command is about to free. Unless it is enqueued, they go back to their wrappers.
struct Doomed<'a>(Vec<&'a Allocation>);

impl<'a> Doomed<'a> {
    /// Panics unless each pointer is NULL, or is SVM of `context` that is whole, unused and not yet freed.
    #[track_caller]
    fn new(context: &Context, pointers: &'a [Ptr]) -> Self {
        let mut doomed = Self(Vec::new());
        for pointer in pointers {
            if let Some(allocation) = pointer.whole_svm(context) {
                allocation.disown();
                doomed.0.push(allocation);
            } else {
                assert!(
                    is_freed_in_vain(context, pointer),
                    "not an address that clSVMAlloc gave this context"
                );
            }
        }
        doomed
    }

    fn enqueued(mut self) {
        self.0.clear();
    }
}

impl Drop for Doomed<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|allocation| allocation.reclaim());
    }
}

/// Whether a correct driver leaves `pointer` alone when it is told to free it.
fn is_freed_in_vain(context: &Context, pointer: &Ptr) -> bool {
    pointer.raw().is_null() || !context.has_svm()
}

impl<'q> Enqueue<'q> {
    #[track_caller]
    pub fn svm_map(self, start: &Ptr, flags: u64, bytes: usize) -> ClResult<Enqueued<'q>> {
        let (blocking, start) = (self.blocking, self.target(start, bytes));
        // SAFETY: the range is in bounds, and is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMMap(blocking, flags, start, bytes)) }
    }

    #[track_caller]
    pub fn svm_unmap(self, start: &Ptr) -> ClResult<Enqueued<'q>> {
        let start = self.target(start, 0);
        // SAFETY: the memory is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMUnmap(start)) }
    }

    #[track_caller]
    pub fn svm_copy(self, to: &Ptr, from: &Ptr, bytes: usize) -> ClResult<Enqueued<'q>> {
        let (blocking, to, from) = (self.blocking, self.target(to, bytes), self.source(from, bytes));
        // SAFETY: both ranges are in bounds, and are freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMMemcpy(blocking, to, from, bytes)) }
    }

    /// Repeats `pattern` over `bytes`; an empty pattern is passed as NULL.
    #[track_caller]
    pub fn svm_fill(self, to: &Ptr, pattern: &[u8], bytes: usize) -> ClResult<Enqueued<'q>> {
        let to = self.target(to, bytes);
        // SAFETY: the range is in bounds and outlives the command; the pattern is copied during the call.
        unsafe { submit!(self, clEnqueueSVMMemFill(to, list(pattern).cast(), pattern.len(), bytes)) }
    }

    /// Migrates the first `count` of `pointers`. An empty list of either kind is passed as NULL.
    #[track_caller]
    pub fn svm_migrate(
        self,
        count: usize,
        pointers: &[Ptr],
        sizes: &[usize],
        flags: u64,
    ) -> ClResult<Enqueued<'q>> {
        assert!(sizes.is_empty() || count <= sizes.len(), "too few sizes");
        for pointer in pointers.iter().take(count) {
            pointer.give(self.queue.context(), Access::Read);
        }
        // SAFETY: each list is NULL or has `count` entries, and a migration touches no byte.
        lend(pointers, count, |pointers| unsafe {
            submit!(self, clEnqueueSVMMigrateMem(count as u32, pointers.cast(), list(sizes), flags))
        })
    }

    /// Has the driver free the first `count` of `pointers`, after which any use of them panics. The test
    /// must put the command after those that use the memory.
    #[track_caller]
    pub fn svm_free(self, count: usize, pointers: &[Ptr]) -> ClResult<Enqueued<'q>> {
        let doomed = Doomed::new(self.queue.context(), &pointers[..count.min(pointers.len())]);
        // SAFETY: the list is NULL or has `count` entries, whose wrappers will not free them again.
        let enqueued = lend(pointers, count, |pointers| unsafe {
            submit!(self, clEnqueueSVMFree(count as u32, pointers, None, ptr::null_mut()))
        })?;
        doomed.enqueued();
        Ok(enqueued)
    }

    /// Enqueues a free whose callback reports its calls. If it `frees`, it calls `clSVMFree` itself; if not, the
    /// memory lives until its wrappers are dropped.
    #[track_caller]
    pub fn svm_free_by_callback(
        self,
        pointers: &[Ptr],
        frees: bool,
    ) -> ClResult<(Enqueued<'q>, Receiver<FreeCall>)> {
        let doomed = Doomed::new(self.queue.context(), if frees { pointers } else { &[] });
        let (calls, received) = mpsc::channel();
        let to_free = Mutex::new(doomed.0.iter().map(|allocation| allocation.start).collect());
        let job =
            Box::into_raw(Box::new(FreeJob { context: Handle(self.queue.context().raw()), to_free, calls }));
        let count = pointers.len();
        // SAFETY: the list has `count` entries, and the callback is given the job that it expects.
        let enqueued = lend(pointers, count, |pointers| unsafe {
            submit!(self, clEnqueueSVMFree(count as u32, pointers, Some(on_free), job.cast()))
        })?;
        doomed.enqueued();
        Ok((enqueued, received))
    }

    /// For negative tests: a fill that passes `claimed` as the pattern's size. An empty pattern is NULL.
    #[track_caller]
    pub fn svm_fill_claiming(
        self,
        to: &Ptr,
        pattern: &[u8],
        claimed: usize,
        bytes: usize,
    ) -> ClResult<Enqueued<'q>> {
        assert!(pattern.is_empty() || claimed <= pattern.len(), "the pattern is shorter");
        let to = self.target(to, bytes);
        // SAFETY: the range is in bounds, and the pattern is NULL or at least as long as claimed.
        unsafe { submit!(self, clEnqueueSVMMemFill(to, list(pattern).cast(), claimed, bytes)) }
    }
}

/// Calls `clSetKernelExecInfo` with the first `bytes` of `value`. No kernel and no value are passed as NULL.
#[track_caller]
pub fn set_exec_info(kernel: Option<&Kernel>, name: u32, bytes: usize, value: &[usize]) -> ClResult<()> {
    assert!(value.is_empty() || bytes <= size_of_val(value), "the value is shorter");
    let raw = kernel.map_or(ptr::null_mut(), Kernel::raw);
    // SAFETY: the value is NULL or has that many bytes, which the driver copies during the call.
    unsafe { cl_call!(clSetKernelExecInfo(raw, name, bytes, list(value).cast()))? };
    if let Some(kernel) = kernel.filter(|_| name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        kernel.bindings.set(Slot::SvmPointers, None);
    }
    Ok(())
}

impl Kernel {
    /// Replaces the set of allocations that the kernel reaches other than through its arguments.
    #[track_caller]
    pub fn set_svm_pointers(&self, pointers: &[Ptr]) -> ClResult<()> {
        self.set_pointers(CL_KERNEL_EXEC_INFO_SVM_PTRS, Slot::SvmPointers, pointers)
    }

    #[track_caller]
    pub(super) fn set_pointers(&self, name: u32, slot: Slot, pointers: &[Ptr]) -> ClResult<()> {
        let mut addresses = Vec::from_iter(
            pointers.iter().map(|pointer| pointer.give(&self.context, Access::Write) as usize),
        );
        set_exec_info(Some(self), name, size_of_val(&*addresses), &addresses)?;
        self.bindings.set(slot, pointers.iter().filter_map(Ptr::resource));
        addresses.fill(0);
        black_box(addresses);
        Ok(())
    }

    /// Says whether the kernel reaches system memory other than through its arguments.
    #[track_caller]
    pub fn set_system_svm(&self, reaches: bool) -> ClResult<()> {
        self.set_exec_flag(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, reaches)
    }

    #[track_caller]
    pub(super) fn set_exec_flag(&self, name: u32, value: bool) -> ClResult<()> {
        let value = cl_bool::from(value);
        // SAFETY: the size is that of the value, which the driver copies during the call.
        unsafe {
            cl_call!(clSetKernelExecInfo(self.raw(), name, size_of_val(&value), (&raw const value).cast()))
        }
    }
}

/// For negative tests: `clSetKernelArgSVMPointer` with NULL as the kernel.
#[track_caller]
pub fn set_pointer_of_null_kernel(pointer: &Ptr) -> ClResult<()> {
    // SAFETY: the call must refuse a NULL kernel, and at most records the address.
    unsafe { cl_call!(clSetKernelArgSVMPointer(ptr::null_mut(), 0, pointer.raw())) }
}

/// For negative tests: the address that `clSVMAlloc` gives with NULL as the context.
#[track_caller]
pub fn alloc_in_null_context(bytes: usize) -> ClResult<usize> {
    // SAFETY: the call must refuse a NULL context, and its result is never used as a pointer.
    Ok(unsafe { cl_raw!(clSVMAlloc(ptr::null_mut(), CL_MEM_READ_WRITE, bytes, 0))? } as usize)
}

/// Calls `clSVMFree` where it must do nothing: on NULL, or in a context without SVM. Panics elsewhere.
#[track_caller]
pub fn free_in_vain(context: &Context, pointer: &Ptr) -> ClResult<()> {
    assert!(is_freed_in_vain(context, pointer), "this would free the memory");
    // SAFETY: the context is alive, and in these two cases the specification leaves the pointer alone.
    unsafe { cl_raw!(clSVMFree(context.raw(), pointer.raw())) }
}
