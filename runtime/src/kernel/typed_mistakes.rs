//! One mistake in an argument of each type: the size of a value, a buffer as an image, no queue on the device.

use super::mistakes::or_value;
use crate::{image::picture::Kind, table::Row};
use harness::prelude::*;

const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
const IMAGES: [Row<&str>; 7] = [
    Row("1d", "image1d_t"),
    Row("1d_array", "image1d_array_t"),
    Row("1d_buffer", "image1d_buffer_t"),
    Row("2d_array", "image2d_array_t"),
    Row("3d", "image3d_t"),
    Row("2d_depth", "image2d_depth_t"),
    Row("2d_array_depth", "image2d_array_depth_t"),
];

axis! { enum NoQueue { Null = "null", OnHost = "on_host" } }
params! { struct Value { ty: ScalarTy } }
params! { struct OfImage { image: Row<&'static str> = IMAGES } }
params! { struct OfQueue { queue: NoQueue } }

const SPEC: &str = "OpenCL_API#clSetKernelArg";
const OF_IMAGE: &str = "kernel void SYM(test)(read_only IMAGE image, global int *out)
{ *out = get_image_width(image); }";
const OF_QUEUE: &str = "kernel void SYM(test)(queue_t queue)
{ enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{}); }";

pub fn register(suite: &mut Suite) {
    suite
        .test::<Value>(
            "kernel_argument_size_errors",
            "A scalar or vector of half or twice its size is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| {
            let define = |width| {
                let ty = p.ty.vector(width);
                format!("kernel void SYM(of_{width})({ty} value, global {ty} *out) {{ *out = value; }}\n")
            };
            Unit::new(String::from_iter(WIDTHS.map(define))).with_all_types()
        })
        .cost(|_| 30)
        .run(sizes);
    suite
        .test::<OfImage>("kernel_argument_image_errors", "A buffer is refused as an image of any type.")
        .of_misuse()
        .spec(SPEC)
        .needs(|p| {
            let images = if p.image.0 == "3d" { Kind::Volume.needs() } else { Need::images() };
            images & Need::extension("cl_khr_depth_images").when(p.image.0.ends_with("depth"))
        })
        .kernel(|p| {
            let unit = Unit::new(OF_IMAGE);
            let unit = unit.define("IMAGE", p.image.1);
            if p.image.0.ends_with("depth") { unit.extension("cl_khr_depth_images") } else { unit }
        })
        .cost(|_| 10)
        .run(|t, _| {
            let (kernel, buffer) = (t.kernel()?, Buffer::<u8>::new(t.context(), CL_MEM_READ_ONLY, 64)?);
            t.expect_error("a buffer", kernel.set_arg(0, &buffer), &or_value(t, CL_INVALID_MEM_OBJECT))
        });
    suite
        .test::<OfQueue>("kernel_argument_queue_errors", "Only a queue on the device is taken as a queue.")
        .of_misuse()
        .spec(SPEC)
        .needs(|_| Need::device_enqueue())
        .kernel(|_| Unit::new(OF_QUEUE))
        .isolated()
        .run(|t, p| {
            let (kernel, null) = (t.kernel()?, vec![0_u8; size_of::<usize>()]);
            let result = kernel.set_arg(0, if p.queue == NoQueue::Null { &null } else { t.queue() });
            t.expect_error("no queue on the device", result, &or_value(t, CL_INVALID_DEVICE_QUEUE))
        });
}

fn sizes(t: &Ctx, Value { ty }: Value) -> Result<()> {
    for width in WIDTHS {
        let (kernel, vector) = (t.kernel_named(&format!("of_{width}"))?, ty.vector(width));
        let shape = if width == 1 { "scalar" } else { "vector" };
        for (how, len) in [("short", vector.size() / 2), ("long", vector.size() * 2)] {
            let what = format!("a {how} {shape}: {len} bytes for {vector}");
            t.go_on(t.expect_error(&what, kernel.set_bytes(0, &vec![0; len]), &[CL_INVALID_ARG_SIZE]))?;
        }
    }
    Ok(())
}
