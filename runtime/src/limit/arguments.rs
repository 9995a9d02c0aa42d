//! The most arguments of each kind.

use super::{LACKS, build, launch};
use harness::{
    cl::{Image, ImageDesc, Sampler},
    prelude::*,
};

axis! {
    /// `Bytes` is one structure that fills all the room for arguments.
    enum Kind {
        Values = "values", Longs = "longs", Bytes = "bytes", Buffers = "buffers",
        Constants = "constants", Locals = "locals", Samplers = "samplers",
        ReadImages = "read_images", WriteImages = "write_images", ReadWriteImages = "read_write_images",
    }
}
params! { struct P { kind: Kind } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("limit_arguments", "A kernel takes as many arguments of a kind as the device reports.")
        .spec("OpenCL_API#device-queries-table")
        .also_checks(&["OpenCL_API#clSetKernelArg"])
        .needs(|p| {
            Need::compiler()
                & Need::int64().when(p.kind == Kind::Longs)
                & Need::images().when(p.kind >= Kind::Samplers)
                & Need::read_write_images().when(p.kind == Kind::ReadWriteImages)
        })
        .cost(|_| 500)
        .run(|t, p| if p.kind == Kind::Bytes { bytes(t) } else { many(t, p.kind) });
}

impl Kind {
    /// The query that limits their number.
    fn limit(self) -> Option<u32> {
        match self {
            Self::Constants => Some(CL_DEVICE_MAX_CONSTANT_ARGS),
            Self::Samplers => Some(CL_DEVICE_MAX_SAMPLERS),
            Self::ReadImages => Some(CL_DEVICE_MAX_READ_IMAGE_ARGS),
            Self::WriteImages => Some(CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
            Self::ReadWriteImages => Some(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
            _ => None,
        }
    }

    /// An argument's type, and the statement that uses the one numbered `#`. `io[#]` starts as its value.
    fn source(self) -> (&'static str, &'static str) {
        match self {
            Self::Values | Self::Bytes => ("uint", "io[#] += a#;"),
            Self::Longs => ("ulong", "io[#] += a# >> 32;"),
            Self::Buffers => ("global uint *", "io[#] += *a#;"),
            Self::Constants => ("constant uint *", "io[#] += *a#;"),
            Self::Locals => ("volatile local uint *", "*a# = io[#];"),
            Self::Samplers => ("sampler_t", "io[#] += read_imageui(image, a#, (int2)(2, 0)).x;"),
            Self::ReadImages => ("read_only image2d_t", "io[#] += read_imageui(a#, (int2)0).x;"),
            Self::WriteImages => {
                ("write_only image2d_t", "write_imageui(a#, (int2)0, (uint4)io[#]); io[#] *= 2;")
            }
            Self::ReadWriteImages => ("read_write image2d_t", "io[#] += read_imageui(a#, (int2)0).x;"),
        }
    }
}

fn many(t: &Ctx, kind: Kind) -> Result<()> {
    let (room, context) = (t.device().info::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)?, t.context());
    let most = (room / 8)
        .min(if room > 1024 { 255 } else { 128 })
        .saturating_sub(1 + usize::from(kind == Kind::Samplers));
    let count = kind.limit().map_or(Ok(u32::MAX), |query| t.device().info(query))?.min(most as u32) as usize;
    t.note("arguments", count);
    let each =
        |text: &str| String::from_iter((0..count).map(|index| text.replace('#', &index.to_string()) + "\n"));
    let (ty, statement) = kind.source();
    let (list, body) = (each(&format!(", {ty} a#")), each(statement));
    let image = if kind == Kind::Samplers { ", read_only image2d_t image" } else { "" };
    let read_back = if kind == Kind::Locals { each("io[#] += *a#;") } else { String::new() };
    let source = format!("kernel void test(global uint *io{list}{image})\n{{\n{body}{read_back}}}");
    let kernel = build(t, &Unit::new(source), &LACKS)?;

    let pixel = |flags, value: u32| {
        Image::from_slice(context, flags, ImageDesc::two_d([CL_RGBA, CL_UNSIGNED_INT32], 1, 1), &[value; 4])
    };
    let mut values = t.rng().vec::<u32>(count);
    if kind == Kind::Samplers {
        // Beside the image, a sampler gives the pixel at the edge, or the border's 0.
        values.iter_mut().for_each(|value| *value %= 2);
    }
    let (mut others, mut images) = (Vec::<Box<dyn Arg>>::new(), Vec::new());
    for &value in &values {
        match kind {
            Kind::Values | Kind::Bytes => others.push(Box::new(value)),
            Kind::Buffers | Kind::Constants => {
                others.push(Box::new(Buffer::from_slice(context, CL_MEM_READ_ONLY, &[value])?))
            }
            Kind::Longs => others.push(Box::new(u64::from(value) << 32)),
            Kind::Locals => others.push(Box::new(Local(4))),
            Kind::Samplers => {
                let addressing = [CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE][value as usize];
                others.push(Box::new(Sampler::new(context, false, addressing, CL_FILTER_NEAREST)?));
            }
            Kind::ReadImages => images.push(pixel(CL_MEM_READ_ONLY, value)?),
            Kind::WriteImages => images.push(pixel(CL_MEM_WRITE_ONLY, !value)?),
            Kind::ReadWriteImages => images.push(pixel(CL_MEM_READ_WRITE, value)?),
        }
    }
    if kind == Kind::Samplers {
        images.push(pixel(CL_MEM_READ_ONLY, 1)?);
    }
    let io = t.buffer(&values)?;
    let mut args = vec![&io as &dyn Arg];
    args.extend(others.iter().map(|other| &**other).chain(images.iter().map(|image| image as &dyn Arg)));
    launch(t, &kernel, &Range::groups(1, 1), &args)?;
    if kind == Kind::WriteImages {
        let written =
            images.iter().map(|image| Ok(image.read::<u32>(t.queue())?[0])).collect::<Result<Vec<_>>>()?;
        t.go_on(t.expect_slice("the images' pixels", &written, &values))?;
    }
    t.expect_contents(
        "the doubled values",
        &io,
        &Vec::from_iter(values.iter().map(|value| value.wrapping_mul(2))),
    )
}

fn bytes(t: &Ctx) -> Result<()> {
    let room = t.device().info::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)?.min(64 << 10);
    let words = t.rng().vec::<u32>(room.saturating_sub(8) / 8 * 2);
    let source = "typedef struct { uint words[WORDS]; } block;
kernel void test(global uint *out, block value) { for (int i = 0; i < WORDS; i++) out[i] = value.words[i]; }";
    let kernel = build(t, &Unit::new(source).define("WORDS", words.len()), &LACKS)?;
    let out = t.poisoned_buffer::<u32>(words.len())?;
    launch(t, &kernel, &Range::groups(1, 1), &[&out, &words])?;
    t.expect_contents("the structure's words", &out, &words)
}
