//! The calls of optional features, for devices that lack them. What is created all the same is released at once.

use crate::{
    base::trace::cleaning_up,
    cl::{Buffer, ClResult, Context, Info, consts::*, info::impl_info},
    cl_call, cl_create,
};
use std::{mem, ptr};

struct AsPipe<'a>(&'a Buffer<u8>);

impl_info!(AsPipe<'_>, clGetPipeInfo, |of| of.0.raw());

/// The `CL_PIPE_*` queries of what is no pipe.
pub fn pipe_info(buffer: &Buffer<u8>) -> impl Info {
    AsPipe(buffer)
}

/// # Safety
/// `memory` is the only reference to a new memory object.
unsafe fn discard(memory: cl_mem) {
    // SAFETY: the caller gives the reference up.
    let _ = cleaning_up(|| unsafe { cl_call!(clReleaseMemObject(memory)) });
}

/// Calls `clCreatePipe` (2.0) for a small pipe.
#[track_caller]
pub fn try_pipe(context: &Context) -> ClResult<()> {
    // SAFETY: the context is alive, the properties may be NULL, and the pipe is new.
    unsafe { cl_create!(clCreatePipe(context.raw(), 0, 4, 16, ptr::null())).map(|pipe| discard(pipe)) }
}

/// Asks for a 2D image of one row over all of `buffer`, with `clCreateImageWithProperties` (3.0) if `is_listed`.
#[track_caller]
pub fn try_image_over(context: &Context, buffer: &Buffer<u8>, is_listed: bool) -> ClResult<()> {
    let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
    // SAFETY: the fields are numbers and a handle, for which zero is valid.
    let mut desc: cl_image_desc = unsafe { mem::zeroed() };
    (desc.image_type, desc.buffer) = (CL_MEM_OBJECT_IMAGE2D, buffer.raw());
    (desc.image_width, desc.image_height) = (buffer.len() / 4, 1);
    let (context, host) = (context.raw(), ptr::null_mut());
    // SAFETY: the handles are alive, the pixels lie within the buffer, and the image is new.
    unsafe {
        if is_listed {
            cl_create!(clCreateImageWithProperties(context, ptr::null(), 0, &format, &desc, host))
        } else {
            cl_create!(clCreateImage(context, 0, &format, &desc, host))
        }
        .map(|image| discard(image))
    }
}
