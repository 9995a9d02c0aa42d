//! Kernels that read and write images.

use super::picture::{Format, Kind};
use harness::{kits::tracked::Tracked, prelude::*};

axis! { pub enum Access { Read = "read_only", Write = "write_only", Both = "read_write" } }
params! { struct P { kind: Kind, format: Format, access: Access } }
params! { struct Old { access: Access = [Access::Read, Access::Write] } }
params! { struct Sampled { kind: Kind, format: Format } }

impl Access {
    pub fn flags(self) -> u64 {
        [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE][self as usize]
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_kernel_access", "A kernel reads the pixels that the host wrote, and the reverse.")
        .spec("OpenCL_C#image-read-and-write-functions")
        .needs(|p| {
            p.format.needs(p.kind, p.access.flags())
                & p.format.listed(p.kind, CL_MEM_KERNEL_READ_AND_WRITE).when(p.access == Access::Both)
                & Need::read_write_images().when(p.access == Access::Both)
                & Need::extension("cl_khr_3d_image_writes")
                    .when(p.kind == Kind::Volume && p.access != Access::Read)
                & Need::asking("writes to 2D arrays", |device| Some(Kind::Planes.is_writable(device)))
                    .condition()
                    .when(p.kind == Kind::Planes && p.access != Access::Read)
        })
        .kernel(|p| unit(p.kind, p.format, p.access))
        .cost(|_| 15)
        .also_wimpy(|p| p.format == Format::Uint8 || p.kind == Kind::Plane)
        .run(|t, p| {
            let desc = p.kind.desc(p.format);
            if p.access == Access::Both {
                p.format.require(t, CL_MEM_KERNEL_READ_AND_WRITE, desc.kind)?;
            }
            exchange(t, &mut p.format.track(t, desc, p.access.flags())?, p.format, p.access)
        });
    suite
        .test::<Sampled>("image_kernel_sampled", "A kernel's own sampler gives every channel of every pixel.")
        .spec("OpenCL_C#image-read-and-write-functions")
        .needs(|p| p.format.needs(p.kind, CL_MEM_READ_ONLY))
        .kernel(|p| source(p.kind, p.format, Access::Read, true))
        .cost(|_| 15)
        .run(|t, p| {
            let mut picture = p.format.track(t, p.kind.desc(p.format), CL_MEM_READ_ONLY)?;
            exchange(t, &mut picture, p.format, Access::Read)
        });
    suite
        .test::<Old>(
            "image_opencl_c_1_2",
            "The image functions also exist in a program built as OpenCL C 1.2.",
        )
        .spec("OpenCL_C#image-read-and-write-functions")
        .needs(|_| Need::images())
        .kernel(|p| unit(Kind::Plane, Format::Uint8, p.access).opencl_c_1_2())
        .run(|t, p| {
            let mut picture = Format::Uint8.track(t, Kind::Plane.desc(Format::Uint8), p.access.flags())?;
            exchange(t, &mut picture, Format::Uint8, p.access)
        });
}

pub fn unit(kind: Kind, format: Format, access: Access) -> Unit {
    source(kind, format, access, false)
}

fn source(kind: Kind, format: Format, access: Access, sampled: bool) -> Unit {
    let (height, layers) = ("get_image_height(image)", "get_image_array_size(image)");
    let (position, second, third) = match kind {
        Kind::Line => ("x", "1", "1"),
        Kind::Lines => ("(int2)(x, y)", layers, "1"),
        Kind::Plane => ("(int2)(x, y)", height, "1"),
        Kind::Planes => ("(int4)(x, y, z, 0)", height, layers),
        Kind::Volume => ("(int4)(x, y, z, 0)", height, "get_image_depth(image)"),
    };
    let (suffix, decode, encode) = match format {
        Format::Float => ("f", "as_uint4(v)", "as_float4(v)"),
        Format::Unorm8 => ("f", "convert_uint4_rte((v) * 255.0f)", "(convert_float4(v) / 255.0f)"),
        _ => ("ui", "(v)", "(v)"),
    };
    Unit::new(include_str!("access.cl"))
        .extension("cl_khr_3d_image_writes")
        .define("ACCESS", access)
        .define("IMAGE", format!("image{kind}_t"))
        .flag("READS", access != Access::Write)
        .flag("WRITES", access != Access::Read)
        .define("POSITION", position)
        .define("SECOND", second)
        .define("THIRD", third)
        .flag("SAMPLED", sampled)
        .define("READ", format!("read_image{suffix}"))
        .define("WRITE", format!("write_image{suffix}"))
        .define("DECODE(v)", decode)
        .define("ENCODE(v)", encode)
}

/// Runs the kernel of [`unit`] over the whole image.
pub fn exchange(t: &Ctx, picture: &mut Tracked, format: Format, access: Access) -> Result<()> {
    let desc = picture.image().desc();
    let channels =
        |pixels: &[u8]| Vec::from_iter(pixels.chunks(desc.pixel_bytes()).map(|pixel| format.channels(pixel)));
    let (old, new) = (channels(picture.model()), format.random(t, desc.bytes()));
    let (seen, fresh, size) =
        (t.poisoned_buffer(old.len())?, t.buffer(&channels(&new))?, t.poisoned_buffer(3)?);
    t.launch(&t.kernel()?, &Range::new(&desc.size).local(&[1]), &[picture.image(), &seen, &fresh, &size])?;
    t.go_on(t.expect_contents("the size that the kernel sees", &size, &desc.size.map(|n| n as u32)))?;
    if access != Access::Write {
        t.go_on(t.expect_contents("the pixels that the kernel read", &seen, &old))?;
    }
    if access != Access::Read {
        picture.put(0, &new);
    }
    picture.check(t, "the image")
}
