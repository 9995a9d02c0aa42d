//! Images: caches of texels, and the buffers beneath.

use super::prelude::*;

const OVER_BUFFER: &str = "OpenCL_API#image-descriptor";

/// Channel types of one size.
const ALIKE: [&[u32]; 2] = [
    &[CL_UNORM_INT8, CL_SNORM_INT8, CL_UNSIGNED_INT8, CL_SIGNED_INT8],
    &[CL_FLOAT, CL_UNSIGNED_INT32, CL_SIGNED_INT32],
];

pub fn faults() -> Vec<Fault> {
    static COLOURS: Memo<Handle, Vec<u32>> = Memo::new();
    vec![
        fault(
            OVER_BUFFER,
            "history_image_misses_buffer_write",
            "A kernel that has read an image misses a write to the buffer beneath.",
        )
        .stale::<Write, Launch>(|_, buffer| {
            reader::<Launch>(buffer).map(|(_, it)| it).filter(|&it| is_image(it))
        }),
        fault(
            OVER_BUFFER,
            "history_buffer_misses_image_fill",
            "A buffer that was read misses a fill of an image over it.",
        )
        .stale::<FillImage, Read>(|_, image| reader::<Read>(image).map(|(_, buffer)| buffer)),
        fault(
            OVER_BUFFER,
            "history_image_misses_twin_write",
            "An image that was read misses a write to another image over the same buffer.",
        )
        .stale::<WriteImage, ReadImage>(|_, image| {
            reader::<ReadImage>(image).map(|(_, it)| it).filter(|&it| it != image)
        }),
        fault(
            "OpenCL_API#clEnqueueCopyImage",
            "history_sampled_image_misses_copy",
            "A kernel that has read an image misses a copy into it from another image.",
        )
        .stale::<CopyImage, Launch>(read_by::<Launch>),
        fault(
            "OpenCL_API#clEnqueueCopyBufferToImage",
            "history_image_read_misses_upload",
            "An image that was read is read as before after a copy into it from a buffer.",
        )
        .stale::<BufferToImage, ReadImage>(read_by::<ReadImage>),
        fault(
            "OpenCL_API#clEnqueueCopyImageToBuffer",
            "history_download_misses_kernel",
            "A second copy from an image to a buffer misses the kernel between the two.",
        )
        .stale::<Launch, ImageToBuffer>(read_by::<ImageToBuffer>),
        fault(
            "OpenCL_API#clEnqueueFillImage",
            "history_image_fill_keeps_colour",
            "A fill of another region, straight after a fill of the same image, uses that one's colour.",
        )
        .hook(|mut c: FillImage| {
            let length = if channel_order(c.image) == CL_DEPTH { 1 } else { 4 };
            let follows = trail(c.image)
                .first()
                .is_some_and(|it| it.is::<FillImage>() && it.object == c.image && it.key != c.step().key);
            if let Some(colour) = COLOURS.swap(c.image, c.colour.read(length))
                && fires(follows && !c.colour.is_null())
            {
                c.colour = List::of(colour);
            }
            c.forward()
        }),
        fault(
            "OpenCL_API#clEnqueueWriteImage",
            "history_image_write_keeps_origin",
            "A write with the region of the image's last write goes to the origin of that one.",
        )
        .recall(
            |now| {
                last::<WriteImage>(now.object)
                    .filter(|it| now.key.len() == 6 && it.key[3..] == now.key[3..] && it.key != now.key)
            },
            |c: &mut WriteImage, write| c.origin = List::of(write.key[..3].to_vec()),
        ),
        fault(
            "OpenCL_API#image-format-descriptor",
            "history_recycled_image_keeps_channel_type",
            "An image of the width and layout of one that was just released gets its channel type.",
        )
        .recall(recycled_format, |c: &mut CreateImage, format| c.format = format)
        .recall(recycled_format, |c: &mut CreateImageWithProperties, format| c.format = format),
        fault(
            "OpenCL_API#clEnqueueFillImage",
            "history_initial_texels_arrive_late",
            "If the first command on a CL_MEM_COPY_HOST_PTR image is a fill, kernels still see the \
             initial data.",
        )
        .stale::<FillImage, Launch>(|_, image| {
            (trail(image).is_empty() && has(flags_of(image), CL_MEM_COPY_HOST_PTR)).then_some(image)
        }),
        fault(
            "OpenCL_API#memory-consistency-model",
            "history_texture_cache_misses_kernel",
            "Once a kernel has read an image, kernels that read it miss what a kernel of the same queue \
             writes.",
        )
        .reported("intel/compute-runtime@c06d5c795e")
        .hook(|c: Launch| {
            let is_cached = |&image: &Handle| {
                is_image(image)
                    && reader::<Launch>(image).is_some_and(|(read, through)| {
                        through == image && read.owner == c.queue && !read.writes.contains(&image)
                    })
            };
            match c.step().writes.into_iter().find(is_cached) {
                Some(image) => keep(c, image),
                None => serve(c, |now, image| !now.writes.contains(&image)),
            }
        })
        .hook(release_shadow),
    ]
}

fn is_image(memory: Handle) -> bool {
    origin(memory).is_some_and(|made| made.is::<CreateImage>())
}

/// The address of the predecessor's format, if only the meaning of its bits differs.
fn recycled_format(now: &Step) -> Option<usize> {
    let old = predecessor(now).filter(|old| old.key[1..] == now.key[1..] && old.key[0] != now.key[0])?;
    let [was, is] = [old.key[0] as u32, now.key[0] as u32];
    let is_alike = ALIKE.iter().any(|types| types.contains(&was) && types.contains(&is));
    is_alike.then(|| List::of(vec![old.key[1] as u32, was]).address())
}
