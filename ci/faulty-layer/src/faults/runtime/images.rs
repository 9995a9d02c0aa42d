//! Images.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["*image*"])
}

const CREATE: Topic = topic("OpenCL_API#image-descriptor");
const COPY: Topic = topic("OpenCL_API#clEnqueueCopyImage");
const FILL: Topic = topic("OpenCL_API#clEnqueueFillImage");

pub fn faults() -> Vec<Fault> {
    vec![
        CREATE
            .fault("image_ignores_host_pitch", "Initial data is read as packed rows, whatever its pitch.")
            .alter(
                |c: &CreateImage| {
                    c.host != 0 && c.descriptor.get(0).is_some_and(|image| image.image_row_pitch > 0)
                },
                |c| {
                    c.descriptor
                        .edit(1, |image| (image[0].image_row_pitch, image[0].image_slice_pitch) = (0, 0))
                },
            ),
        CREATE
            .fault("image_from_buffer_ignores_pitch", "An image over a buffer ignores its row pitch.")
            .alter(
                |c: &CreateImage| {
                    c.descriptor
                        .get(0)
                        .is_some_and(|image| !image.buffer.is_null() && image.image_row_pitch > 0)
                },
                |c| c.descriptor.edit(1, |image| image[0].image_row_pitch = 0),
            ),
        topic("OpenCL_API#clEnqueueReadImage")
            .fault("image_read_ignores_row_pitch", "Rows are packed in host memory whatever their pitch.")
            .alter(
                |c: &ReadImage| c.region.at(1) > 1 && c.row_pitch > row_bytes(c.image, c.region),
                |c| c.row_pitch = 0,
            ),
        topic("OpenCL_API#clEnqueueWriteImage")
            .fault("image_write_ignores_layer", "A write always starts at the first slice or layer.")
            .alter(|c: &WriteImage| c.origin.at(2) > 0, |c| c.origin.edit(3, |origin| origin[2] = 0)),
        FILL.fault("image_fill_swaps_red_and_blue", "The fill colour's red and blue are swapped.").alter(
            |c: &FillImage| element_size(c.image) == 4 && channel_order(c.image) == CL_RGBA,
            |c| c.colour.edit(4, |rgba| rgba.swap(0, 2)),
        ),
        FILL.fault("image_fill_drops_last_row", "A fill that starts below the first row loses its last.")
            .alter(
                |c: &FillImage| c.origin.at(1) > 0 && c.region.at(1) > 1,
                |c| c.region.edit(3, |region| region[1] -= 1),
            ),
        COPY.fault("image_copy_drops_last_column", "A copy to another column loses its last column.").alter(
            |c: &CopyImage| c.from_origin.at(0) != c.to_origin.at(0) && c.region.at(0) > 1,
            |c| c.region.edit(3, |region| region[0] -= 1),
        ),
        topic("OpenCL_API#clEnqueueCopyImageToBuffer")
            .fault("image_to_buffer_ignores_offset", "The offset into the buffer is ignored.")
            .alter(|c: &ImageToBuffer| c.offset > 0, |c| c.offset = 0),
        topic("OpenCL_API#clEnqueueCopyBufferToImage")
            .fault("buffer_to_image_ignores_column", "The copy always starts at the first column.")
            .alter(|c: &BufferToImage| c.origin.at(0) > 0, |c| c.origin.edit(3, |origin| origin[0] = 0)),
        topic("OpenCL_API#clEnqueueMapImage")
            .fault(
                "image_map_reports_packed_pitch",
                "The row pitch of a map is the width of the mapped region.",
            )
            .hook(|c: MapImage| {
                let (pointer, packed) = (c.forward(), row_bytes(c.image, c.region));
                if fires(pointer != 0 && c.region.at(1) > 1 && c.row_pitch.get() != Some(packed)) {
                    c.row_pitch.set(packed);
                }
                pointer
            }),
        FILL.fault("image_fill_accepts_overrun", "A fill that leaves the image in depth is accepted.")
            .accept(CL_INVALID_VALUE, |c: &FillImage| c.origin.at(2) > 0),
        COPY.fault("image_copy_misses_overlap", "Overlap within an image is accepted.")
            .accept(CL_MEM_COPY_OVERLAP, |_: &CopyImage| true),
        topic("OpenCL_API#clCreateSampler")
            .fault("sampler_mirror_repeats", "Mirrored repeating does not mirror.")
            .alter(
                |c: &CreateSampler| c.addressing == CL_ADDRESS_MIRRORED_REPEAT,
                |c| c.addressing = CL_ADDRESS_REPEAT,
            ),
        topic("OpenCL_API#image-info-table")
            .fault("image_2d_reports_depth", "An image without depth reports 1, not 0.")
            .misreport(CL_IMAGE_DEPTH, |_: &ImageInfo, depth: usize| depth.max(1)),
        topic("OpenCL_C#built-in-image-read-functions")
            .fault("image_unsampled_read_swaps", "A read of floats without a sampler swaps red and blue.")
            .wrap(OPAQUE, "read_imagef", "$arguments == 2", "$real.zyxw"),
        topic("OpenCL_C#built-in-image-read-functions")
            .fault(
                "image_sampled_alpha_loses_bit",
                "A sampled read of unsigned integers loses bit 7 of the alpha.",
            )
            .wrap(OPAQUE, "read_imageui", "$arguments == 3", "$real & ~(uint4)(0, 0, 0, 0x80)"),
    ]
}

fn element_size(image: Handle) -> usize {
    ImageInfo::ask(image, CL_IMAGE_ELEMENT_SIZE).unwrap_or(0)
}

fn row_bytes(image: Handle, region: List<usize>) -> usize {
    element_size(image).saturating_mul(region.at(0))
}
