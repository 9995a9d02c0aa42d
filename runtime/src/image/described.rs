//! Images with every set of flags, with properties, and at the limits of their size.

use super::{
    access::{self, Access},
    picture::{Format, Kind, is_early_embedded},
    shape::Shape,
};
use crate::{
    buffer::{
        create::{HOST_ACCESS, KERNEL_ACCESS, LISTS, spelled_out},
        flags::HostPtr,
    },
    table::Row,
};
use harness::{
    cl::{Image, ImageDesc},
    kits::tracked::Tracked,
    prelude::*,
};

/// A query, the kind and the coordinate that it limits, and its minimum in the full and the embedded profile.
pub type Limit = (u32, Shape, usize, [usize; 2]);

pub const LIMITS: [Row<Limit>; 7] = [
    Row("2d_width", (CL_DEVICE_IMAGE2D_MAX_WIDTH, Shape::Plane, 0, [8192, 2048])),
    Row("2d_height", (CL_DEVICE_IMAGE2D_MAX_HEIGHT, Shape::Plane, 1, [8192, 2048])),
    Row("3d_width", (CL_DEVICE_IMAGE3D_MAX_WIDTH, Shape::Volume, 0, [2048, 2048])),
    Row("3d_height", (CL_DEVICE_IMAGE3D_MAX_HEIGHT, Shape::Volume, 1, [2048, 2048])),
    Row("3d_depth", (CL_DEVICE_IMAGE3D_MAX_DEPTH, Shape::Volume, 2, [2048, 2048])),
    Row("array_size", (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Shape::Planes, 2, [2048, 256])),
    Row("buffer_size", (CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Shape::Buffer, 0, [65_536, 2048])),
];

params! { struct Flags { kind: Kind, host_ptr: HostPtr } }
params! {
    struct Listed {
        list: Row<&'static [u64]> = LISTS, host_ptr: HostPtr = HostPtr::WITH_POINTER,
        access: Access = [Access::Read, Access::Write],
    }
}
params! { struct Limited { limit: Row<Limit> = LIMITS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Flags>(
            "image_flag_queries",
            "An image with any valid flags describes itself as a memory object.",
        )
        .of_queries()
        .spec("OpenCL_API#mem-info-table")
        .needs(|p| p.kind.needs())
        .cost(|_| 2)
        .wimpy_pairs()
        .run(flags);
    suite
        .test::<Listed>(
            "image_properties_host_ptr",
            "An image with properties takes the host's pixels to a kernel.",
        )
        .spec("OpenCL_API#clCreateImage")
        .needs(|_| Need::opencl(3, 0) & Need::images())
        .kernel(|p| access::unit(Kind::Plane, Format::Uint32, p.access))
        .run(|t, p| {
            let (desc, flags) = (Kind::Plane.desc(Format::Uint32), p.access.flags() | p.host_ptr.flags());
            let bytes = t.rng().vec(desc.bytes());
            let image = Image::create_with_properties(
                t.context(),
                p.list.1,
                flags,
                desc,
                p.host_ptr.pointer(t, &bytes),
            )?;
            t.expect_answer(
                "CL_MEM_PROPERTIES",
                image.object().info_vec(CL_MEM_PROPERTIES),
                p.list.1.to_vec(),
            )?;
            access::exchange(t, &mut Tracked::new(image.into(), bytes), Format::Uint32, p.access)
        });
    suite
        .test::<Limited>(
            "image_limit",
            "A limit of images meets the profile's minimum, and an image can reach it.",
        )
        .of_queries()
        .spec("OpenCL_API#device-queries-table")
        .run(limit);
}

fn flags(t: &Ctx, p: Flags) -> Result<()> {
    let (desc, is_writable) = (p.kind.desc(Format::Unorm8), t.probe(|device| p.kind.is_writable(device)));
    for kernel in KERNEL_ACCESS.iter().filter(|kernel| is_writable || kernel.1 == CL_MEM_READ_ONLY) {
        for host in HOST_ACCESS {
            let (flags, pointer) =
                (kernel.1 | host.1 | p.host_ptr.flags(), p.host_ptr.pointer(t, &vec![0; desc.bytes()]));
            let address = p.host_ptr.answer(&pointer);
            let image = Image::create(t.context(), flags, desc, pointer)?;
            let object = image.object();
            t.expect_answer("CL_MEM_FLAGS", object.info(CL_MEM_FLAGS).map(spelled_out), spelled_out(flags))?;
            t.expect_answer("CL_MEM_HOST_PTR", object.info(CL_MEM_HOST_PTR), address)?;
            t.expect_answer("CL_MEM_TYPE", object.info(CL_MEM_TYPE), desc.kind)?;
            t.expect_answer("CL_MEM_CONTEXT", object.info(CL_MEM_CONTEXT), t.context().raw() as usize)?;
            t.expect_answer("CL_MEM_OFFSET", object.info(CL_MEM_OFFSET), 0_usize)?;
            // The layout is the driver's and the counts may be stale, so these need only be answered.
            t.expect_answer("CL_MEM_SIZE", object.info::<usize>(CL_MEM_SIZE).map(drop), ())?;
            t.expect_answer("CL_MEM_MAP_COUNT", object.info::<u32>(CL_MEM_MAP_COUNT).map(drop), ())?;
            t.expect_answer(
                "CL_MEM_REFERENCE_COUNT",
                object.info::<u32>(CL_MEM_REFERENCE_COUNT).map(drop),
                (),
            )?;
        }
    }
    Ok(())
}

/// An image that is `length` pixels long in the coordinate of `limit`, and otherwise as small as can be.
pub fn stretched((_, kind, dim, _): Limit, length: usize) -> ImageDesc {
    let mut desc = kind.desc(Format::Unorm8.raw());
    desc.size = desc.size.map(|n| n.min(2));
    desc.size[dim] = length;
    desc
}

fn limit(t: &Ctx, Limited { limit: Row(_, limit) }: Limited) -> Result<()> {
    let (query, kind, _, minimums) = limit;
    let most = t.device().info::<usize>(query)?;
    if !t.caps().images {
        return t.since(3, 1, t.expect_eq("the limit without images", most, 0));
    }
    t.require(&kind.kind().needs())?;
    let has_no_minimum = kind == Shape::Volume && t.probe(is_early_embedded);
    let minimum =
        if has_no_minimum { 0 } else { minimums[usize::from(t.probe(|device| device.is_embedded()))] };
    t.go_on(t.expect(most >= minimum, format_args!("the limit: {most} is under the minimum of {minimum}")))?;
    let room = t.caps().max_alloc_size.min(128 << 20) as usize / stretched(limit, 1).bytes();
    let desc = stretched(limit, most.min(room).max(1));
    t.note("size", format_args!("{:?}", desc.size));
    let made = match kind {
        Shape::Buffer => {
            Image::over(&Buffer::<u8>::new(t.context(), CL_MEM_READ_ONLY, desc.bytes())?, 0, desc)
        }
        _ => Image::new(t.context(), CL_MEM_READ_ONLY, desc),
    };
    t.expect_answer("CL_IMAGE_WIDTH", made?.info(CL_IMAGE_WIDTH), desc.size[0])
}
