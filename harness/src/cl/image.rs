//! Images.

use super::{
    Arg, Buffer, ClResult, Context, Kernel, Memory, Pitched, Ptr, Queue, closed,
    consts::{self, *},
    info::impl_info,
};
use crate::{cl_call, cl_create};
use bytemuck::Pod;
use std::ptr;

/// A channel order and a channel data type.
pub type ImageFormat = [u32; 2];

/// The shape and format of an image.
#[derive(Clone, Copy, Debug)]
pub struct ImageDesc {
    /// `CL_MEM_OBJECT_IMAGE*`.
    pub kind: u32,
    pub format: ImageFormat,
    /// Pixels per coordinate, as commands count them: an array's layers follow its last dimension.
    pub size: [usize; 3],
    /// The row and slice pitch of the host memory or buffer under the image; 0 is packed.
    pub pitches: [usize; 2],
}

impl ImageDesc {
    /// The data type of `cl_ext_image_unorm_int_2_101010`.
    pub const UNORM_INT_2_101010: u32 = 0x10e5;

    pub fn new(kind: u32, format: ImageFormat, size: [usize; 3]) -> Self {
        Self { kind, format, size, pitches: [0; 2] }
    }

    pub fn two_d(format: ImageFormat, width: usize, height: usize) -> Self {
        Self::new(CL_MEM_OBJECT_IMAGE2D, format, [width, height, 1])
    }

    /// The bytes of a pixel; for an unknown format, the most that any pixel has.
    pub fn pixel_bytes(&self) -> usize {
        self.known_pixel_bytes().unwrap_or(16)
    }

    pub(super) fn known_pixel_bytes(&self) -> Option<usize> {
        let channel = match self.format[1] {
            CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => return Some(2),
            CL_UNORM_INT_101010 | CL_UNORM_INT_101010_2 | Self::UNORM_INT_2_101010 => return Some(4),
            CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => 1,
            CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => 2,
            CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => 4,
            _ => return None,
        };
        let channels = match self.format[0] {
            CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH => 1,
            CL_RG | CL_RA | consts::CL_Rx => 2,
            CL_RGB | consts::CL_RGx | consts::CL_sRGB => 3,
            CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR | consts::CL_RGBx => 4,
            consts::CL_sRGBA | consts::CL_sBGRA | consts::CL_sRGBx => 4,
            _ => return None,
        };
        Some(channels * channel)
    }

    /// The bytes of all pixels, packed.
    pub fn bytes(&self) -> usize {
        self.size.iter().product::<usize>() * self.pixel_bytes()
    }

    /// Where `region` pixels lie in memory with these pitches, and how many bytes they are per coordinate.
    pub fn layout(&self, region: [usize; 3], [row, slice]: [usize; 2]) -> (Pitched, [usize; 3]) {
        // The layers of a one-dimensional array are its second coordinate, but a slice pitch apart.
        let pitches =
            if self.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice != 0 { [slice, 0] } else { [row, slice] };
        (
            Pitched { origin: [0; 3], pitches },
            [region[0].saturating_mul(self.pixel_bytes()), region[1], region[2]],
        )
    }

    pub(super) fn span(&self, region: [usize; 3], pitches: [usize; 2]) -> usize {
        let (layout, bytes) = self.layout(region, pitches);
        layout.end(bytes)
    }

    /// The bytes that a host pointer must have, which include the padding after the last row and slice.
    fn host_bytes(&self) -> usize {
        let ([_, second, third], [row, slice]) = (self.size, self.pitches);
        let padded = match self.kind {
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => row,
            CL_MEM_OBJECT_IMAGE1D_ARRAY => row.max(slice).saturating_mul(second),
            CL_MEM_OBJECT_IMAGE2D => row.saturating_mul(second),
            _ => row.saturating_mul(second).max(slice).saturating_mul(third),
        };
        padded.max(self.span(self.size, self.pitches))
    }

    fn raw(&self, buffer: cl_mem) -> (cl_image_format, cl_image_desc) {
        let [width, second, third] = self.size;
        let (height, depth, layers) = match self.kind {
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => (0, 0, 0),
            CL_MEM_OBJECT_IMAGE1D_ARRAY => (0, 0, second),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => (second, 0, third),
            CL_MEM_OBJECT_IMAGE3D => (second, third, 0),
            _ => (second, 0, 0),
        };
        let desc = cl_image_desc {
            image_type: self.kind,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: layers,
            image_row_pitch: self.pitches[0],
            image_slice_pitch: self.pitches[1],
            num_mip_levels: 0,
            num_samples: 0,
            buffer,
        };
        (
            cl_image_format { image_channel_order: self.format[0], image_channel_data_type: self.format[1] },
            desc,
        )
    }
}

/// An image. It is a kernel argument as it stands.
pub struct Image {
    object: Buffer<u8>,
    desc: ImageDesc,
}

impl_info!(Image, clGetImageInfo, |image| image.raw());

impl Image {
    /// An image with undefined contents.
    #[track_caller]
    pub fn new(context: &Context, flags: u64, desc: ImageDesc) -> ClResult<Self> {
        Self::create(context, flags, desc, Ptr::NULL)
    }

    /// An image that starts as a copy of `values`.
    #[track_caller]
    pub fn from_slice<T: Pod>(
        context: &Context,
        flags: u64,
        desc: ImageDesc,
        values: &[T],
    ) -> ClResult<Self> {
        Self::create(context, flags | CL_MEM_COPY_HOST_PTR, desc, Memory::host(context, values).ptr())
    }

    /// Calls `clCreateImage` with exactly these arguments.
    #[track_caller]
    pub fn create(context: &Context, flags: u64, desc: ImageDesc, host: Ptr) -> ClResult<Self> {
        host.assert_spans(desc.host_bytes());
        let loan = host.lend_to_object(context, flags);
        let (format, raw) = desc.raw(ptr::null_mut());
        // SAFETY: the descriptions are locals, the host memory is large enough, and the image keeps it alive.
        let handle = unsafe { cl_create!(clCreateImage(context.raw(), flags, &format, &raw, host.raw()))? };
        Ok(Self { object: Buffer::own(context, handle, desc.bytes(), loan), desc })
    }

    /// Calls `clCreateImageWithProperties` (3.0). No properties are NULL; any others end in 0.
    #[track_caller]
    pub fn with_properties(
        context: &Context,
        properties: &[u64],
        flags: u64,
        desc: ImageDesc,
    ) -> ClResult<Self> {
        Self::create_with_properties(context, properties, flags, desc, Ptr::NULL)
    }

    /// Like [`Self::with_properties`], with a host pointer.
    #[track_caller]
    pub fn create_with_properties(
        context: &Context,
        properties: &[u64],
        flags: u64,
        desc: ImageDesc,
        host: Ptr,
    ) -> ClResult<Self> {
        host.assert_spans(desc.host_bytes());
        let loan = host.lend_to_object(context, flags);
        let (list, (format, raw)) = (closed(properties), desc.raw(ptr::null_mut()));
        let list = if properties.is_empty() { ptr::null() } else { list.as_ptr() };
        // SAFETY: the descriptions are locals, the list is NULL or ends in 0, the host memory is large enough, and
        // the image keeps it alive.
        let handle = unsafe {
            cl_create!(clCreateImageWithProperties(context.raw(), list, flags, &format, &raw, host.raw()))?
        };
        Ok(Self { object: Buffer::own(context, handle, desc.bytes(), loan), desc })
    }

    /// For negative tests: like [`Self::new`] without flags, but passes NULL for each argument that is not `given`,
    /// and these numbers of mip levels and samples.
    #[track_caller]
    pub fn flawed(
        context: &Context,
        desc: ImageDesc,
        [context_given, format_given, desc_given]: [bool; 3],
        [num_mip_levels, num_samples]: [u32; 2],
    ) -> ClResult<Self> {
        let (format, raw) = desc.raw(ptr::null_mut());
        let raw = cl_image_desc { num_mip_levels, num_samples, ..raw };
        let owner = if context_given { context.raw() } else { ptr::null_mut() };
        let format = if format_given { &raw const format } else { ptr::null() };
        let raw = if desc_given { &raw const raw } else { ptr::null() };
        // SAFETY: each description is a local or NULL, which the driver must refuse.
        let handle = unsafe { cl_create!(clCreateImage(owner, 0, format, raw, ptr::null_mut()))? };
        Ok(Self { object: Buffer::own(context, handle, desc.bytes(), None), desc })
    }

    /// Like [`Self::create`], with `clCreateImage2D` or `clCreateImage3D`.
    #[track_caller]
    pub fn legacy(context: &Context, flags: u64, desc: ImageDesc, host: Ptr) -> ClResult<Self> {
        host.assert_spans(desc.host_bytes());
        let loan = host.lend_to_object(context, flags);
        let (mut format, [width, height, depth], [row, slice]) =
            (desc.raw(ptr::null_mut()).0, desc.size, desc.pitches);
        let (raw, format, host) = (context.raw(), &raw mut format, host.raw());
        // SAFETY: the format is a local, the host memory is large enough, and the image keeps it alive.
        let handle = unsafe {
            match desc.kind {
                CL_MEM_OBJECT_IMAGE2D => {
                    cl_create!(clCreateImage2D(raw, flags, format, width, height, row, host))?
                }
                CL_MEM_OBJECT_IMAGE3D => {
                    cl_create!(clCreateImage3D(raw, flags, format, width, height, depth, row, slice, host))?
                }
                _ => panic!("OpenCL 1.1 has only 2D and 3D images"),
            }
        };
        Ok(Self { object: Buffer::own(context, handle, desc.bytes(), loan), desc })
    }

    /// An image whose pixels are the bytes of `buffer`.
    #[track_caller]
    pub fn over<T: Pod>(buffer: &Buffer<T>, flags: u64, desc: ImageDesc) -> ClResult<Self> {
        let ((format, raw), context) = (desc.raw(buffer.raw()), &buffer.object.context);
        // SAFETY: the descriptions are locals, and the image keeps the buffer's host memory alive.
        let handle =
            unsafe { cl_create!(clCreateImage(context.raw(), flags, &format, &raw, ptr::null_mut()))? };
        Ok(Self { object: Buffer::own(context, handle, desc.bytes(), buffer.object.host.clone()), desc })
    }

    /// The formats that images of this kind may have with these flags.
    #[track_caller]
    pub fn formats(context: &Context, flags: u64, kind: u32) -> ClResult<Vec<ImageFormat>> {
        let (context, mut count) = (context.raw(), 0);
        // SAFETY: no format is asked for, and `count` is a local.
        unsafe {
            cl_call!(clGetSupportedImageFormats(context, flags, kind, 0, ptr::null_mut(), &raw mut count))?
        };
        let mut formats = vec![ImageFormat::default(); count as usize];
        if count > 0 {
            let room = formats.as_mut_ptr().cast();
            // SAFETY: there is room for `count` formats, each of which is two `cl_uint`s.
            unsafe {
                cl_call!(clGetSupportedImageFormats(context, flags, kind, count, room, ptr::null_mut()))?
            };
        }
        Ok(formats)
    }

    pub fn raw(&self) -> cl_mem {
        self.object.raw()
    }

    pub fn desc(&self) -> ImageDesc {
        self.desc
    }

    /// The same handle, for the calls that take any memory object, and for negative tests.
    pub fn object(&self) -> &Buffer<u8> {
        &self.object
    }

    /// A blocking read of all pixels, packed.
    #[track_caller]
    pub fn read<T: Pod>(&self, queue: &Queue) -> ClResult<Vec<T>> {
        let host = Memory::host(queue.context(), &vec![0xa5_u8; self.desc.bytes()]);
        let command = queue.enqueue().blocking(true).with_event(false);
        command.read_image((self, [0; 3]), (&host.ptr(), [0; 2]), self.desc.size)?;
        Ok(host.cast().load())
    }
}

impl Arg for Image {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        self.object.set(kernel, index)
    }
}
