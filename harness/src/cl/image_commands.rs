//! The commands on images. An image comes with an origin in pixels, host memory with its row and slice pitch.

use super::{Buffer, ClResult, Enqueue, Enqueued, Handle, Image, Mapping, Ptr, enqueue::submit};
use crate::cl_create;
use std::marker::PhantomData;

type At<'a> = (&'a Image, [usize; 3]);

impl<'q> Enqueue<'q> {
    #[track_caller]
    pub fn read_image(self, from: At, to: (&Ptr, [usize; 2]), region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let host = self.target(to.0, from.0.desc().span(region, to.1));
        let (blocking, image, origin, [row, slice]) = (self.blocking, from.0.raw(), from.1.as_ptr(), to.1);
        // SAFETY: the host's range is in bounds, and is freed only after all commands have ended.
        unsafe {
            submit!(self, clEnqueueReadImage(image, blocking, origin, region.as_ptr(), row, slice, host))
        }
    }

    #[track_caller]
    pub fn write_image(self, to: At, from: (&Ptr, [usize; 2]), region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let host = self.source(from.0, to.0.desc().span(region, from.1));
        let (blocking, image, origin, [row, slice]) = (self.blocking, to.0.raw(), to.1.as_ptr(), from.1);
        // SAFETY: the host's range is in bounds, and is freed only after all commands have ended.
        unsafe {
            submit!(self, clEnqueueWriteImage(image, blocking, origin, region.as_ptr(), row, slice, host))
        }
    }

    #[track_caller]
    pub fn copy_image(self, from: At, to: At, region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let (source, target, region) = (from.1.as_ptr(), to.1.as_ptr(), region.as_ptr());
        // SAFETY: the handles are alive, and each array has three entries.
        unsafe { submit!(self, clEnqueueCopyImage(from.0.raw(), to.0.raw(), source, target, region)) }
    }

    /// `colour` holds the bits of four floats or integers.
    #[track_caller]
    pub fn fill_image(self, to: At, colour: [u32; 4], region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let (origin, region) = (to.1.as_ptr(), region.as_ptr());
        // SAFETY: the handle is alive, and the driver must copy the arrays during the call.
        unsafe { submit!(self, clEnqueueFillImage(to.0.raw(), colour.as_ptr().cast(), origin, region)) }
    }

    /// Like [`Self::fill_image`], with the colour at this address.
    #[track_caller]
    pub fn fill_image_from(self, to: At, colour: &Ptr, region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let (colour, origin, region) =
            (self.source(colour, size_of::<[u32; 4]>()), to.1.as_ptr(), region.as_ptr());
        // SAFETY: the handle is alive, the colour is in bounds, and the driver must copy the arrays during the call.
        unsafe { submit!(self, clEnqueueFillImage(to.0.raw(), colour, origin, region)) }
    }

    #[track_caller]
    pub fn copy_image_to_buffer(
        self,
        from: At,
        to: (&Buffer<u8>, usize),
        region: [usize; 3],
    ) -> ClResult<Enqueued<'q>> {
        let (origin, region) = (from.1.as_ptr(), region.as_ptr());
        // SAFETY: the handles are alive, and each array has three entries.
        unsafe { submit!(self, clEnqueueCopyImageToBuffer(from.0.raw(), to.0.raw(), origin, region, to.1)) }
    }

    #[track_caller]
    pub fn copy_buffer_to_image(
        self,
        from: (&Buffer<u8>, usize),
        to: At,
        region: [usize; 3],
    ) -> ClResult<Enqueued<'q>> {
        let (origin, region) = (to.1.as_ptr(), region.as_ptr());
        // SAFETY: the handles are alive, and each array has three entries.
        unsafe { submit!(self, clEnqueueCopyBufferToImage(from.0.raw(), to.0.raw(), from.1, origin, region)) }
    }

    /// Also gives the row and slice pitch of the mapping, of which only the region's rows may be written.
    #[track_caller]
    pub fn map_image(
        mut self,
        (image, origin): At,
        flags: u64,
        region: [usize; 3],
    ) -> ClResult<(Mapping<u8>, [usize; 2], Enqueued<'q>)> {
        assert!(image.desc().known_pixel_bytes().is_some(), "the size of this format's pixels is unknown");
        let (mut row, mut slice) = (0, 0);
        let (count, events, event) = self.tail();
        // SAFETY: the handles are alive, the pitches are locals, and the mapping keeps the image alive.
        let start = unsafe {
            cl_create!(clEnqueueMapImage(
                self.raw_queue,
                image.raw(),
                self.blocking,
                flags,
                origin.as_ptr(),
                region.as_ptr(),
                &raw mut row,
                &raw mut slice,
                count,
                events,
                event
            ))?
        };
        let (object, len) = (image.object().object.clone(), image.desc().span(region, [row, slice]));
        let mapping = Mapping { object, start: Handle(start), len, element: PhantomData };
        Ok((mapping, [row, slice], self.done("clEnqueueMapImage")?))
    }
}
