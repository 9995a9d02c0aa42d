//! The errors of image creation.

use super::{
    described::{LIMITS, Limit, stretched},
    picture::{Format, Kind},
    shape::Shape,
    texel::Texel,
};
use crate::table::{Refusal, Row, refusal};
use harness::{
    cl::{ClResult, Context, Image, ImageDesc, ImageFormat},
    device::Version,
    prelude::*,
};

struct Maker {
    context: Context,
    host: Memory<u8>,
}

/// The bytes in a row of a 2D image, and in a row of a 2D array, whose slices have seven.
const ROW: usize = 37 * 4;
const LAYER_ROW: usize = 13 * 4;

fn plane() -> ImageDesc {
    Kind::Plane.desc(Format::Uint8)
}

impl Maker {
    fn create(&self, flags: u64, desc: ImageDesc, with_host: bool) -> ClResult<()> {
        Image::create(&self.context, flags, desc, if with_host { self.host.ptr() } else { Ptr::NULL })
            .map(drop)
    }

    fn format(&self, format: ImageFormat) -> ClResult<()> {
        self.create(CL_MEM_READ_ONLY, ImageDesc { format, ..plane() }, false)
    }

    fn pitched(&self, kind: Kind, pitches: [usize; 2], with_host: bool) -> ClResult<()> {
        let flags = CL_MEM_READ_ONLY | if with_host { CL_MEM_COPY_HOST_PTR } else { 0 };
        self.create(flags, ImageDesc { pitches, ..kind.desc(Format::Uint8) }, with_host)
    }

    fn flawed(&self, given: [bool; 3], counts: [u32; 2]) -> ClResult<()> {
        Image::flawed(&self.context, plane(), given, counts).map(drop)
    }

    /// A buffer image whose buffer has `of_buffer` as flags, and `missing` bytes too few.
    fn over(&self, of_buffer: u64, flags: u64, missing: usize) -> ClResult<()> {
        let desc = Shape::Buffer.desc(Format::Uint8.raw());
        Image::over(&Buffer::<u8>::new(&self.context, of_buffer, desc.bytes() - missing)?, flags, desc)
            .map(drop)
    }
}

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const HOST_PTR: &[i32] = &[CL_INVALID_HOST_PTR];
// A format that is invalid is not supported either.
const FORMAT: &[i32] = &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED];
const DESCRIPTOR: &[i32] = &[CL_INVALID_IMAGE_DESCRIPTOR];
// Editions of the specification differ on which of the two a wrong size or pitch is.
const SIZE: &[i32] = &[CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE];
// The third code is from https://github.com/KhronosGroup/OpenCL-CTS/pull/2571.
const SMALL: &[i32] = &[SIZE[0], SIZE[1], CL_INVALID_IMAGE_FORMAT_DESCRIPTOR];

const MISTAKES: &[Refusal<Maker>] = &[
    refusal("null_context", &[CL_INVALID_CONTEXT], |m| m.flawed([false, true, true], [0; 2])),
    refusal("null_format", &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR], |m| m.flawed([true, false, true], [0; 2])),
    refusal("unknown_order", FORMAT, |m| m.format([1, CL_UNORM_INT8])),
    refusal("unknown_data_type", FORMAT, |m| m.format([CL_RGBA, 1])),
    refusal("packed_with_wrong_order", FORMAT, |m| m.format([CL_RG, CL_UNORM_SHORT_565])),
    refusal("unknown_flag", VALUE, |m| m.create(1 << 62, plane(), false)),
    refusal("read_only_and_write_only", VALUE, |m| {
        m.create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, plane(), false)
    }),
    refusal("host_read_and_host_write", VALUE, |m| {
        m.create(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, plane(), false)
    }),
    refusal("use_and_alloc", VALUE, |m| m.create(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, plane(), true)),
    refusal("use_and_copy", VALUE, |m| m.create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, plane(), true)),
    refusal("use_without_pointer", HOST_PTR, |m| m.create(CL_MEM_USE_HOST_PTR, plane(), false)),
    refusal("copy_without_pointer", HOST_PTR, |m| m.create(CL_MEM_COPY_HOST_PTR, plane(), false)),
    refusal("pointer_without_flag", HOST_PTR, |m| m.create(0, plane(), true)),
    refusal("buffer_read_only", VALUE, |m| m.over(CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, 0)),
    refusal("buffer_write_only", VALUE, |m| m.over(CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY, 0)),
    refusal("buffer_host_no_access", VALUE, |m| m.over(CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY, 0)),
    refusal("buffer_and_alloc", VALUE, |m| m.over(0, CL_MEM_ALLOC_HOST_PTR, 0)),
];

/// The editions before 3.0.19 list an error for any invalid descriptor, and the later ones only for its dimensions.
const IN_DESCRIPTOR: &[Refusal<Maker>] = &[
    refusal("null_descriptor", DESCRIPTOR, |m| m.flawed([true, true, false], [0; 2])),
    refusal("mip_levels", SIZE, |m| m.flawed([true; 3], [2, 0])),
    refusal("samples", SIZE, |m| m.flawed([true; 3], [0, 2])),
    refusal("unknown_type", DESCRIPTOR, |m| {
        m.create(0, ImageDesc { kind: CL_MEM_OBJECT_BUFFER, ..plane() }, false)
    }),
    refusal("row_pitch_without_pointer", SIZE, |m| m.pitched(Kind::Plane, [ROW, 0], false)),
    refusal("row_pitch_short", SIZE, |m| m.pitched(Kind::Plane, [ROW - 4, 0], true)),
    refusal("row_pitch_splits_pixel", SIZE, |m| m.pitched(Kind::Plane, [ROW + 1, 0], true)),
    refusal("slice_pitch_without_pointer", SIZE, |m| m.pitched(Kind::Planes, [0, 7 * LAYER_ROW], false)),
    refusal("slice_pitch_short", SIZE, |m| m.pitched(Kind::Planes, [LAYER_ROW, 6 * LAYER_ROW], true)),
    refusal("slice_pitch_splits_row", SIZE, |m| {
        m.pitched(Kind::Planes, [LAYER_ROW, 7 * LAYER_ROW + 4], true)
    }),
    refusal("buffer_small", SMALL, |m| m.over(0, 0, 4)),
    refusal("buffer_missing", &[CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_MEM_OBJECT], |m| {
        m.create(0, Shape::Buffer.desc(Format::Uint8.raw()), false)
    }),
];

axis! { enum Length { Zero = "zero", TooLarge = "too_large" } }
params! { struct P { mistake: Refusal<Maker> = MISTAKES.iter().chain(IN_DESCRIPTOR).copied() } }
params! { struct Sized { limit: Row<Limit> = LIMITS, length: Length } }

const SPEC: &str = "OpenCL_API#clCreateImage";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_create_errors", "An image with wrong flags, format, pitches or buffer is refused.")
        .of_misuse()
        .spec(SPEC)
        .needs(|p| {
            let is_flat =
                Need::that("a device without mipmaps", |caps| !caps.has_extension("cl_khr_mipmap_image"));
            Need::images() & is_flat.condition().when(p.mistake.0 == "mip_levels")
        })
        .company(|p| {
            let may_crash = ["null_", "unknown_", "buffer_", "mip_levels", "samples"]
                .iter()
                .any(|start| p.mistake.0.starts_with(start));
            if may_crash { Company::Isolated } else { Company::Any }
        })
        .timeout(20)
        .run(|t, P { mistake: Row(name, (codes, call)) }| {
            let maker = Maker { context: t.context().clone(), host: Memory::host(t.context(), &[0; 4096]) };
            let refusal = t.expect_error(name, call(&maker), codes);
            if t.caps().version >= Version(3, 0) && IN_DESCRIPTOR.iter().any(|row| row.0 == name) {
                return t
                    .advise("the specification lists no error for this since its edition 3.0.19", refusal);
            }
            refusal
        });
    suite
        .test::<Sized>(
            "image_size_errors",
            "An image that is empty or over a limit of the device is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        // A buffer that is over the limit may itself be too large to allocate.
        .keep(|p| p.limit.1.1 != Shape::Buffer)
        .needs(|p| p.limit.1.1.kind().needs())
        .timeout(20)
        .wimpy_pairs()
        .run(|t, p| {
            let length =
                if p.length == Length::Zero { 0 } else { t.device().info::<usize>(p.limit.1.0)? + 1 };
            t.expect_error(
                p.length.name(),
                Image::new(t.context(), CL_MEM_READ_ONLY, stretched(p.limit.1, length)),
                SIZE,
            )
        });
    suite
        .test::<()>(
            "image_unlisted_format",
            "An image of a format that the device lists for no use is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        .needs(|()| Need::images())
        .isolated()
        .run(|t, ()| {
            let list = |flags| Image::formats(t.context(), flags, CL_MEM_OBJECT_IMAGE2D);
            let listed =
                [list(CL_MEM_READ_ONLY)?, list(CL_MEM_WRITE_ONLY)?, list(CL_MEM_READ_WRITE)?].concat();
            let unlisted = Vec::from_iter(Texel::all().filter(|texel| !listed.contains(&texel.raw())));
            if unlisted.is_empty() {
                return Err(t.skip("needs a format that is not listed"));
            }
            unlisted.iter().try_for_each(|texel| {
                let made =
                    Image::new(t.context(), CL_MEM_READ_ONLY, ImageDesc { format: texel.raw(), ..plane() });
                t.go_on(t.expect_error("an unlisted format", made, FORMAT).context(texel.name()))
            })
        });
}
