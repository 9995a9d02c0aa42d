//! The commands that can be recorded. Offsets and lengths count as they do when the command is enqueued.

use super::{Raw, Record, Recorded, Revision};
use crate::{
    cl::{
        Buffer, ClResult, Image, Kernel, Pitched, Ptr,
        extension::look_up,
        list,
        object::{Counted, Reference},
        pointer::Access,
        size_of_many,
        trace::{Index, from_word, recorded, word},
    },
    types::Range,
};
use bytemuck::Pod;
use std::{mem, ptr, sync::Arc};

type At<'a> = (&'a Image, [usize; 3]);
type InBuffer<'a> = (&'a Buffer<u8>, Pitched);
type Sizes = *const usize;

/// Calls a `clCommand…KHR` function, given the arguments between its properties and its wait list. A version without
/// properties is called without them, although the trace shows NULL for them. Needs `unsafe`.
macro_rules! record {
    ($on:ident, $name:ident($($arg:ident: $ty:ty = $value:expr),*)) => {{
        type Now = unsafe extern "C" fn(Raw, Raw, *const u64, $($ty,)* u32, *const u32, *mut u32, *mut Raw) -> i32;
        type Early = unsafe extern "C" fn(Raw, Raw, $($ty,)* u32, *const u32, *mut u32, *mut Raw) -> i32;
        let name = stringify!($name);
        let is_early = $on.buffer.revision() < Revision::COMMAND_PROPERTIES && name != "clCommandNDRangeKernelKHR";
        assert!(!is_early || $on.properties.is_empty(), "in this version {name} takes no properties");
        let address = look_up(&$on.buffer.0.context, name)?;
        $(let $arg: $ty = $value;)*
        let (buffer, queue, (count, points, point, handle)) = ($on.buffer.raw(), $on.queue, $on.tail());
        let words = [
            word(buffer), word(queue), word(list(&$on.properties)), $(word($arg),)*
            word(count), word(points), word(point), word(handle),
        ];
        let code = recorded(Index::$name, words, |[_, _, properties, $($arg,)* _, _, _, _]| {
            if is_early {
                let function: Early = mem::transmute(address);
                function(buffer, queue, $(from_word($arg),)* count, points, point, handle)
            } else {
                let function: Now = mem::transmute(address);
                function(buffer, queue, from_word(properties), $(from_word($arg),)* count, points, point, handle)
            }
        });
        $on.done(name, code)
    }};
}

impl Record<'_> {
    #[track_caller]
    pub fn barrier(mut self) -> ClResult<Recorded> {
        // SAFETY: the version is known, and the handles are alive or NULL.
        unsafe { record!(self, clCommandBarrierWithWaitListKHR()) }
    }

    /// Records a launch with the arguments that the kernel has now.
    #[track_caller]
    pub fn kernel(mut self, kernel: &Kernel, range: &Range) -> ClResult<Recorded> {
        self.kept.named.extend(kernel.bindings.keep());
        if self.buffer.revision() < Revision::RETAINS {
            self.kept.others.push(Arc::new(Reference::to(Counted::Kernel(kernel))?));
        }
        // SAFETY: the kernel is alive, and what its arguments name is kept.
        unsafe { self.launch(kernel.raw(), range) }
    }

    /// For negative tests: records one work-item of the NULL kernel.
    #[track_caller]
    pub fn null_kernel(self) -> ClResult<Recorded> {
        // SAFETY: the driver must refuse NULL.
        unsafe { self.launch(ptr::null_mut(), &Range::groups(1, 1)) }
    }

    /// # Safety
    /// The kernel is NULL or alive, and so is what it names.
    #[track_caller]
    unsafe fn launch(mut self, raw: Raw, range: &Range) -> ClResult<Recorded> {
        assert!(range.dims <= 3, "{} dimensions", range.dims);
        let or_null = |sizes: &Option<[usize; 3]>| sizes.as_ref().map_or(ptr::null(), |sizes| sizes.as_ptr());
        // SAFETY: the version is known, each array has an entry per dimension, and the caller vouches for the kernel.
        unsafe {
            record!(self, clCommandNDRangeKernelKHR(
                kernel: Raw = raw, dims: u32 = range.dims as u32, offset: Sizes = or_null(&range.offset),
                global: Sizes = range.global.as_ptr(), local: Sizes = or_null(&range.local)
            ))
        }
    }

    #[track_caller]
    pub fn copy<T: Pod>(
        mut self,
        from: (&Buffer<T>, usize),
        to: (&Buffer<T>, usize),
        len: usize,
    ) -> ClResult<Recorded> {
        // SAFETY: the version is known, and the handles are alive or NULL.
        unsafe {
            record!(self, clCommandCopyBufferKHR(
                source: Raw = self.operand(from.0), target: Raw = self.operand(to.0),
                source_offset: usize = size_of_many::<T>(from.1), target_offset: usize = size_of_many::<T>(to.1),
                bytes: usize = size_of_many::<T>(len)
            ))
        }
    }

    #[track_caller]
    pub fn copy_rect(mut self, from: InBuffer, to: InBuffer, region: [usize; 3]) -> ClResult<Recorded> {
        // SAFETY: the version is known, the handles are alive or NULL, and each array has three entries.
        unsafe {
            record!(self, clCommandCopyBufferRectKHR(
                source: Raw = self.operand(from.0), target: Raw = self.operand(to.0),
                source_origin: Sizes = from.1.origin.as_ptr(), target_origin: Sizes = to.1.origin.as_ptr(),
                extent: Sizes = region.as_ptr(),
                source_row: usize = from.1.pitches[0], source_slice: usize = from.1.pitches[1],
                target_row: usize = to.1.pitches[0], target_slice: usize = to.1.pitches[1]
            ))
        }
    }

    /// Repeats `pattern` over `len` elements; an empty pattern is passed as NULL.
    #[track_caller]
    pub fn fill<T: Pod>(
        mut self,
        to: &Buffer<T>,
        pattern: &[T],
        offset: usize,
        len: usize,
    ) -> ClResult<Recorded> {
        // SAFETY: the version is known, and the pattern's size is the slice's, which the driver must copy.
        unsafe {
            record!(self, clCommandFillBufferKHR(
                target: Raw = self.operand(to), value: *const u8 = list(pattern).cast(),
                size: usize = size_of_val(pattern), start: usize = size_of_many::<T>(offset),
                bytes: usize = size_of_many::<T>(len)
            ))
        }
    }

    #[track_caller]
    pub fn copy_image(mut self, from: At, to: At, region: [usize; 3]) -> ClResult<Recorded> {
        // SAFETY: the version is known, the handles are alive, and each array has three entries.
        unsafe {
            record!(self, clCommandCopyImageKHR(
                source: Raw = self.operand(from.0.object()), target: Raw = self.operand(to.0.object()),
                source_origin: Sizes = from.1.as_ptr(), target_origin: Sizes = to.1.as_ptr(),
                extent: Sizes = region.as_ptr()
            ))
        }
    }

    /// `colour` holds the bits of four floats or integers.
    #[track_caller]
    pub fn fill_image(mut self, to: At, colour: [u32; 4], region: [usize; 3]) -> ClResult<Recorded> {
        // SAFETY: the version is known, the handle is alive, and the driver must copy the arrays.
        unsafe {
            record!(self, clCommandFillImageKHR(
                target: Raw = self.operand(to.0.object()), value: *const u32 = colour.as_ptr(),
                origin: Sizes = to.1.as_ptr(), extent: Sizes = region.as_ptr()
            ))
        }
    }

    #[track_caller]
    pub fn copy_image_to_buffer(
        mut self,
        from: At,
        to: (&Buffer<u8>, usize),
        region: [usize; 3],
    ) -> ClResult<Recorded> {
        // SAFETY: the version is known, the handles are alive or NULL, and each array has three entries.
        unsafe {
            record!(self, clCommandCopyImageToBufferKHR(
                source: Raw = self.operand(from.0.object()), target: Raw = self.operand(to.0),
                origin: Sizes = from.1.as_ptr(), extent: Sizes = region.as_ptr(), offset: usize = to.1
            ))
        }
    }

    #[track_caller]
    pub fn copy_buffer_to_image(
        mut self,
        from: (&Buffer<u8>, usize),
        to: At,
        region: [usize; 3],
    ) -> ClResult<Recorded> {
        // SAFETY: the version is known, the handles are alive or NULL, and each array has three entries.
        unsafe {
            record!(self, clCommandCopyBufferToImageKHR(
                source: Raw = self.operand(from.0), target: Raw = self.operand(to.0.object()),
                offset: usize = from.1, origin: Sizes = to.1.as_ptr(), extent: Sizes = region.as_ptr()
            ))
        }
    }

    #[track_caller]
    pub fn svm_copy(mut self, to: &Ptr, from: &Ptr, bytes: usize) -> ClResult<Recorded> {
        // SAFETY: the version is known and has the function, and both ranges are in bounds and kept.
        unsafe {
            record!(self, clCommandSVMMemcpyKHR(
                target: Raw = self.span(to, Access::Write, bytes),
                source: Raw = self.span(from, Access::Read, bytes), size: usize = bytes
            ))
        }
    }

    #[track_caller]
    pub fn svm_fill(mut self, to: &Ptr, pattern: &[u8], bytes: usize) -> ClResult<Recorded> {
        // SAFETY: the version is known and has the function, the range is in bounds and kept, and the driver must
        // copy the pattern.
        unsafe {
            record!(self, clCommandSVMMemFillKHR(
                target: Raw = self.span(to, Access::Write, bytes), value: *const u8 = list(pattern),
                value_size: usize = pattern.len(), size: usize = bytes
            ))
        }
    }
}
