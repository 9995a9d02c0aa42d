//! Immutable buffers and images beside each other, as kernel arguments, and with flags that contradict them.

use super::{
    access::{self, Access},
    picture::{Format, Kind},
};
use crate::{
    buffer::{
        bytes_unit,
        flags::{HostPtr, IMMUTABLE, immutable_objects},
    },
    table::Row,
};
use harness::{
    cl::Image,
    kits::{misuse::expect_refusal, tracked::Tracked},
    prelude::*,
};

const CONTRADICTIONS: [Row<u64>; 5] = [
    Row("no_host_ptr", 0),
    Row("alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR),
    Row("read_write", CL_MEM_COPY_HOST_PTR | CL_MEM_READ_WRITE),
    Row("write_only", CL_MEM_COPY_HOST_PTR | CL_MEM_WRITE_ONLY),
    Row("host_write_only", CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_WRITE_ONLY),
];

axis! { enum Object { Buffer = "buffer", SubBuffer = "sub_buffer", Image = "image" } }
params! { struct Wrong { object: Object, flags: Row<u64> = CONTRADICTIONS } }
params! { struct Used { kind: Kind, host_ptr: HostPtr = HostPtr::WITH_POINTER } }
params! { struct Argument { object: Object = [Object::Buffer, Object::Image] } }

const SPEC: &str = "OpenCL_API#memory-flags-table";
const FORMAT: Format = Format::Uint8;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Used>(
            "image_immutable",
            "A kernel reads an immutable image, and copies only read an immutable buffer.",
        )
        .spec(SPEC)
        .needs(|p| immutable_objects() & p.kind.needs())
        .kernel(|p| access::unit(p.kind, FORMAT, Access::Read))
        .run(used);
    suite
        .test::<Wrong>(
            "immutable_create_errors",
            "An immutable object without contents, or for writing, is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        .keep(|p| p.object != Object::SubBuffer || p.flags.1 & CL_MEM_COPY_HOST_PTR != 0)
        .needs(|p| immutable_objects() & Need::images().when(p.object == Object::Image))
        .run(|t, Wrong { object, flags: Row(name, flags) }| {
            if object == Object::Image {
                require_format(t, Kind::Plane)?;
            }
            let (desc, context) = (Kind::Plane.desc(FORMAT), t.context());
            let bytes = vec![0; desc.bytes()];
            let host = if flags & CL_MEM_COPY_HOST_PTR == 0 { HostPtr::None } else { HostPtr::Copy }
                .pointer(t, &bytes);
            let made = match object {
                Object::Buffer => Buffer::<u8>::create(context, IMMUTABLE | flags, 16, host).map(drop),
                Object::SubBuffer => HostPtr::Copy
                    .buffer(t, IMMUTABLE, &bytes)?
                    .sub(flags & !CL_MEM_COPY_HOST_PTR, 0, 16)
                    .map(drop),
                Object::Image => Image::create(context, IMMUTABLE | flags, desc, host).map(drop),
            };
            t.expect_error(name, made, &[CL_INVALID_VALUE])
        });
    suite
        .test::<Argument>(
            "immutable_argument_errors",
            "An immutable object is refused as an argument for writing.",
        )
        .of_misuse()
        .spec("OpenCL_API#clSetKernelArg")
        .needs(|p| immutable_objects() & Need::images().when(p.object == Object::Image))
        .kernel(|p| match p.object {
            Object::Image => access::unit(Kind::Plane, FORMAT, Access::Write),
            _ => bytes_unit(),
        })
        .run(|t, p| {
            let (desc, kernel) = (Kind::Plane.desc(FORMAT), t.kernel()?);
            let bytes = vec![0_u8; desc.bytes()];
            let refuses = |arg: &dyn Arg| {
                t.expect_error("an immutable argument", kernel.set_arg(0, arg), &[CL_INVALID_ARG_VALUE])
            };
            if p.object == Object::Image {
                require_format(t, Kind::Plane)?;
                return refuses(&Image::from_slice(t.context(), IMMUTABLE, desc, &bytes)?);
            }
            let refusal = refuses(&HostPtr::Use.buffer(t, IMMUTABLE, &bytes)?);
            t.advise("the specification lists the error only for images", refusal)
        });
}

/// Skips the case unless immutable images of this kind can have [`FORMAT`]. The extension requires no format.
pub fn require_format(t: &Ctx, kind: Kind) -> Result<()> {
    t.require(&Need::image_format(FORMAT, FORMAT.raw(), IMMUTABLE, kind.desc(FORMAT).kind))
}

fn used(t: &Ctx, p: Used) -> Result<()> {
    require_format(t, p.kind)?;
    let desc = p.kind.desc(FORMAT);
    let bytes = t.rng().vec::<u8>(desc.bytes());
    let image =
        Image::create(t.context(), IMMUTABLE | p.host_ptr.flags(), desc, p.host_ptr.pointer(t, &bytes))?;
    t.go_on(access::exchange(t, &mut Tracked::new(image.into(), bytes.clone()), FORMAT, Access::Read))?;

    let (buffer, mut picture) =
        (p.host_ptr.buffer(t, IMMUTABLE, &bytes)?, FORMAT.track_for_commands(t, p.kind, desc)?);
    let copy = t.queue().enqueue().copy_image_to_buffer((picture.image(), [0; 3]), (&buffer, 0), desc.size);
    expect_refusal(t, ("a copy to an immutable buffer", &[CL_INVALID_OPERATION]), copy, || {
        t.expect_slice("the buffer after a refused copy", &buffer.read(t.queue())?, &bytes)
    })?;
    let source = p.host_ptr.buffer(t, IMMUTABLE, &bytes)?;
    t.queue().enqueue().copy_buffer_to_image((&source, 0), (picture.image(), [0; 3]), desc.size)?;
    picture.put(0, &bytes);
    picture.check(t, "the image after a copy from an immutable buffer")
}
