//! Fewer image formats and kinds of image, or none.

use super::shape::{Shape, failed};
use crate::{
    ffi::{Call, Handle, Out, calls::*, cl::*},
    inject::Shared,
};

/// A channel order and a channel type.
type Format = [u32; 2];

/// The types that every required order has.
const COMMON_TYPES: [u32; 9] = [
    CL_UNORM_INT8,
    CL_SIGNED_INT8,
    CL_SIGNED_INT16,
    CL_SIGNED_INT32,
    CL_UNSIGNED_INT8,
    CL_UNSIGNED_INT16,
    CL_UNSIGNED_INT32,
    CL_HALF_FLOAT,
    CL_FLOAT,
];

/// Takes back each new image for which `fault` has an error. The driver has had its say on all other mistakes.
pub fn vet(shape: &mut Shape, fault: impl Fn(Handle) -> Option<i32> + Copy + Shared) {
    let vetted = move |memory: Handle, place| match (memory != 0).then(|| fault(memory)).flatten() {
        Some(code) => {
            ReleaseMemory { memory }.forward();
            failed(place, code)
        }
        None => memory,
    };
    shape.hook(move |c: CreateImage| vetted(c.forward(), c.code));
    shape.hook(move |c: CreateImageWithProperties| vetted(c.forward(), c.code));
}

/// Only what `keeps` picks by memory flags, image type and format is listed, and can be created.
fn only(shape: &mut Shape, keeps: fn(u64, u32, Format) -> bool) {
    shape.hook(move |c: ImageFormats| {
        if c.room == 0 && !c.formats.is_null() {
            return c.forward();
        }
        let mut count = 0;
        let code = ImageFormats { room: 0, formats: Out::NULL, count: Out::to(&mut count), ..c }.forward();
        if code != CL_SUCCESS {
            return code;
        }
        let mut all = vec![[0; 2]; count as usize];
        ImageFormats { room: count, formats: Out::to_all(&mut all), count: Out::NULL, ..c }.forward();
        all.retain(|&format| keeps(c.flags, c.kind, format));
        c.count.set(all.len() as u32);
        c.formats.set_all(&all[..all.len().min(c.room as usize)]);
        CL_SUCCESS
    });
    vet(shape, move |image| {
        let (flags, kind) = (MemInfo::ask(image, CL_MEM_FLAGS)?, MemInfo::ask(image, CL_MEM_TYPE)?);
        (!keeps(flags, kind, ImageInfo::ask(image, CL_IMAGE_FORMAT)?))
            .then_some(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    });
}

fn is_embedded([order, ty]: Format) -> bool {
    order == CL_RGBA && (ty == CL_UNORM_INT16 || COMMON_TYPES.contains(&ty))
}

pub fn embedded_formats(shape: &mut Shape) {
    shape.lack("cl_khr_depth_images", "");
    only(shape, |_, _, format| is_embedded(format));
}

/// Those of the full profile of 1.2 and 3.0. A format that one kernel can read and write must also exist for an image.
pub fn required_formats(shape: &mut Shape) {
    shape.lack("cl_khr_depth_images", "");
    only(shape, |flags, _, format @ [order, ty]| match flags & CL_MEM_KERNEL_READ_AND_WRITE {
        0 => {
            is_embedded(format)
                || format == [CL_BGRA, CL_UNORM_INT8]
                || order == CL_R && COMMON_TYPES.contains(&ty)
        }
        _ => [CL_R, CL_RGBA].contains(&order) && COMMON_TYPES.contains(&ty),
    });
}

pub fn no_read_write(shape: &mut Shape) {
    shape.lack("__opencl_c_read_write_images", "{,__}read_write");
    shape.zero(&[CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS]);
    only(shape, |flags, _, [order, _]| flags & CL_MEM_KERNEL_READ_AND_WRITE == 0 && order != CL_R);
}

pub fn no_3d_writes(shape: &mut Shape) {
    shape.lack("cl_khr_3d_image_writes __opencl_c_3d_image_writes", "");
    only(shape, |flags, kind, _| kind != CL_MEM_OBJECT_IMAGE3D || flags & CL_MEM_READ_ONLY != 0);
}

/// Of two dimensions; every device with images has those of one.
pub fn none_over_buffers(shape: &mut Shape) {
    shape.lack("cl_khr_image2d_from_buffer", "");
    shape.zero(&[CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT]);
    vet(shape, |image| {
        let is_2d = MemInfo::ask(image, CL_MEM_TYPE) == Some(CL_MEM_OBJECT_IMAGE2D);
        (is_2d && MemInfo::ask::<Handle>(image, CL_MEM_ASSOCIATED_MEMOBJECT)? != 0)
            .then_some(CL_INVALID_OPERATION)
    });
}

pub fn none(shape: &mut Shape) {
    only(shape, |_, _, _| false);
    shape.lack(
        "__IMAGE_SUPPORT__ __opencl_c_images cl_khr_depth_images",
        "image{1d,1d_buffer,1d_array,2d,2d_array,3d}_t sampler_t",
    );
    shape.zero(&Vec::from_iter(CL_DEVICE_IMAGE2D_MAX_WIDTH..=CL_DEVICE_IMAGE_SUPPORT));
    shape.zero(&[
        CL_DEVICE_MAX_READ_IMAGE_ARGS,
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
        CL_DEVICE_MAX_SAMPLERS,
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    ]);
    shape.hook(|c: CreateImage| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateImageWithProperties| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateSampler| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateSamplerWithProperties| failed(c.code, CL_INVALID_OPERATION));
}
