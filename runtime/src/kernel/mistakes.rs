//! Arguments of the wrong kind, size or access.

use harness::{
    cl::{Image, ImageDesc, Sampler, object::set_resized_sampler},
    device::Version,
    prelude::*,
};

axis! {
    enum Mistake {
        LongHandle = "long_handle", ShortStruct = "short_struct", LongStruct = "long_struct",
        TightVector = "tight_vector",
        LocalWithValue = "local_with_value", EmptyLocal = "empty_local", UnsetLocal = "unset_local",
        UnsetInClone = "unset_in_clone",
        // From here on they need images.
        BufferForImage = "buffer_for_image", OtherImageType = "other_image_type", NullImage = "null_image",
        NoImage = "no_image",
        ShortImage = "short_image", ReadOfWriteOnly = "read_of_write_only",
        WriteOfReadOnly = "write_of_read_only",
        NullSampler = "null_sampler", NoSampler = "no_sampler", ShortSampler = "short_sampler",
        LongSampler = "long_sampler",
    }
}
params! { struct P { mistake: Mistake } }

const PLAIN: &str = "typedef struct { int a[3]; } SYM(triple);
kernel void SYM(test)(global int *out, SYM(triple) triple, int3 vector, local int *shared)
{ *shared = triple.a[1] + vector.z; *out = *shared; }";
const IMAGES: &str =
    "kernel void SYM(test)(read_only image2d_t from, write_only image2d_t to, sampler_t sampler)
{ write_imagef(to, (int2)0, read_imagef(from, sampler, (int2)0)); }";
const WORD: usize = size_of::<usize>();

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_argument_kind_errors",
            "An argument that does not suit its declaration is refused.",
        )
        .of_misuse()
        .spec("OpenCL_API#clSetKernelArg")
        .needs(|p| {
            Need::images().when(p.mistake >= Mistake::BufferForImage)
                & Need::opencl(2, 1).when(p.mistake == Mistake::UnsetInClone)
        })
        .kernel(|p| Unit::new(if p.mistake >= Mistake::BufferForImage { IMAGES } else { PLAIN }))
        .company(|p| {
            if matches!(p.mistake, Mistake::UnsetLocal | Mistake::UnsetInClone) {
                Company::Isolated
            } else {
                Company::Any
            }
        })
        .cost(|_| 2)
        .run(|t, p| {
            if p.mistake >= Mistake::BufferForImage { of_images(t, p.mistake) } else { plain(t, p.mistake) }
        });
}

/// A live handle, followed by zeros, as `len` bytes.
fn resized(handle: usize, len: usize) -> Vec<u8> {
    handle.to_ne_bytes().into_iter().chain([0; WORD]).take(len).collect()
}

fn plain(t: &Ctx, mistake: Mistake) -> Result<()> {
    let (kernel, out) = (t.kernel()?, t.buffer(&[0_i32])?);
    let (result, code) = match mistake {
        Mistake::LongHandle => {
            (kernel.set_bytes(0, &resized(out.buffer().raw() as usize, 2 * WORD)), CL_INVALID_ARG_SIZE)
        }
        Mistake::ShortStruct => (kernel.set_bytes(1, &[0; 8]), CL_INVALID_ARG_SIZE),
        Mistake::LongStruct => (kernel.set_bytes(1, &[0; 16]), CL_INVALID_ARG_SIZE),
        Mistake::TightVector => (kernel.set_bytes(2, &[0; 12]), CL_INVALID_ARG_SIZE),
        Mistake::LocalWithValue => {
            let verdict =
                t.expect_error(mistake.name(), kernel.set_bytes(3, &[0; WORD]), &[CL_INVALID_ARG_VALUE]);
            return t.advise("the newest text requires NULL, but lists no error for a value", verdict);
        }
        Mistake::EmptyLocal if t.caps().platform_version >= Version(3, 1) => {
            return t.check(kernel.set_arg(3, &Local(0))).impact(Impact::Program);
        }
        Mistake::EmptyLocal => (kernel.set_arg(3, &Local(0)), CL_INVALID_ARG_SIZE),
        _ => {
            kernel.set_args(&[&out, &vec![0_i32; 3], &vec![0_i32; 4]])?;
            let clone = (mistake == Mistake::UnsetInClone).then(|| kernel.try_clone()).transpose()?;
            // The clone must not see what its source is given later.
            clone.iter().try_for_each(|_| kernel.set_arg(3, &Local(4)))?;
            let launched =
                t.queue().enqueue().kernel(clone.as_ref().unwrap_or(&kernel), &Range::groups(1, 1));
            (launched.map(drop), CL_INVALID_KERNEL_ARGS)
        }
    };
    t.expect_error(mistake.name(), result, &[code])
}

/// Until OpenCL 3.1, `CL_INVALID_ARG_VALUE` stood for any value that is not valid.
pub fn or_value(t: &Ctx, code: i32) -> Vec<i32> {
    if t.caps().version < Version(3, 1) { vec![code, CL_INVALID_ARG_VALUE] } else { vec![code] }
}

fn of_images(t: &Ctx, mistake: Mistake) -> Result<()> {
    let (kernel, context, format) = (t.kernel()?, t.context(), [CL_RGBA, CL_UNORM_INT8]);
    let image = |flags| Image::new(context, flags, ImageDesc::two_d(format, 4, 4));
    let (readable, writable) = (image(CL_MEM_READ_ONLY)?, image(CL_MEM_WRITE_ONLY)?);
    let row =
        Image::new(context, CL_MEM_READ_ONLY, ImageDesc::new(CL_MEM_OBJECT_IMAGE1D, format, [4, 1, 1]))?;
    let buffer = Buffer::<u8>::new(context, CL_MEM_READ_ONLY, 64)?;
    kernel.set_arg(2, &Sampler::new(context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)?)?;
    let or_value = |code| or_value(t, code);
    let (result, mut codes) = match mistake {
        Mistake::BufferForImage => (kernel.set_arg(0, &buffer), or_value(CL_INVALID_MEM_OBJECT)),
        Mistake::OtherImageType => (kernel.set_arg(0, &row), or_value(CL_INVALID_MEM_OBJECT)),
        Mistake::NullImage => (kernel.set_bytes(0, &[0; WORD]), or_value(CL_INVALID_MEM_OBJECT)),
        Mistake::NoImage => (kernel.set_arg(0, &Local(WORD)), or_value(CL_INVALID_MEM_OBJECT)),
        Mistake::ShortImage => {
            (kernel.set_bytes(0, &resized(readable.raw() as usize, 2)), vec![CL_INVALID_ARG_SIZE])
        }
        Mistake::ReadOfWriteOnly => (kernel.set_arg(0, &writable), vec![CL_INVALID_ARG_VALUE]),
        Mistake::WriteOfReadOnly => (kernel.set_arg(1, &readable), vec![CL_INVALID_ARG_VALUE]),
        Mistake::NullSampler => (kernel.set_bytes(2, &[0; WORD]), or_value(CL_INVALID_SAMPLER)),
        Mistake::NoSampler => (kernel.set_arg(2, &Local(WORD)), or_value(CL_INVALID_SAMPLER)),
        Mistake::LongSampler => (set_resized_sampler(&kernel, 2, 2 * WORD), vec![CL_INVALID_ARG_SIZE]),
        _ => (kernel.set_bytes(2, &[0; 2]), vec![CL_INVALID_ARG_SIZE, CL_INVALID_SAMPLER]),
    };
    // Two bytes are no valid handle either.
    codes.extend((mistake == Mistake::ShortImage).then_some(CL_INVALID_MEM_OBJECT));
    let verdict = t.expect_error(mistake.name(), result, &codes);
    if mistake == Mistake::OtherImageType { t.since(3, 1, verdict) } else { verdict }
}
