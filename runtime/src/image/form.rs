//! The forms of `read_image*` and `write_image*`, and the kernels that call them.

use super::{
    access::Access,
    shape::Shape,
    texel::{Data, Layout},
};
use harness::{
    cl::{Image, Sampler},
    prelude::*,
    types::coordinates,
};

axis! {
    pub enum Form {
        Read = "read", SampledInt = "sampled_int", SampledFloat = "sampled_float", ReadBoth = "read_of_read_write",
        Write = "write", WriteBoth = "write_of_read_write",
    }
}

impl Form {
    pub fn access(self) -> Access {
        match self {
            Self::ReadBoth | Self::WriteBoth => Access::Both,
            Self::Write => Access::Write,
            _ => Access::Read,
        }
    }

    pub fn writes(self) -> bool {
        self >= Self::Write
    }

    pub fn has_sampler(self) -> bool {
        matches!(self, Self::SampledInt | Self::SampledFloat)
    }

    /// With `halves` the kernel calls `read_imageh` or `write_imageh`, and exchanges floats with the host.
    pub fn unit(self, kind: Shape, order: Layout, halves: bool) -> Unit {
        let source = if self.writes() { include_str!("write.cl") } else { include_str!("read.cl") };
        let unit = kind.unit(source, order).define("ACCESS", self.access());
        let unit = unit.flag("SAMPLED", self.has_sampler()).flag("HALVES", halves);
        if halves { unit.extension("cl_khr_fp16") } else { unit }
    }

    /// The four components of each pixel, as the case's kernel reads them.
    pub fn read(self, t: &Ctx, image: &Image, data: Data) -> Result<Vec<u32>> {
        let size = image.desc().size;
        // Inside the pixel, and nearest to its layer.
        let point = |index| coordinates(index, size).map(|n| n as f32 + 0.25);
        let points = Vec::from_iter((0..size.iter().product()).map(point).map(|[x, y, z]| [x, y, z, 0.0]));
        if self.has_sampler() {
            let sampler = Sampler::new(t.context(), false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)?;
            return Ok(sample(t, (image, data), &sampler, self == Self::SampledInt, &points)?.concat());
        }
        let (given, colours) = (t.buffer(&points)?, t.poisoned_buffer(4 * points.len())?);
        t.launch(&t.kernel()?, &Range::groups(points.len(), 1), &[image, &data.class(), &given, &colours])?;
        t.read(&colours)
    }
}

/// The colours that the case's kernel reads with a sampler, at integer coordinates if they are to be `whole`.
pub fn sample(
    t: &Ctx,
    (image, data): (&Image, Data),
    sampler: &Sampler,
    whole: bool,
    points: &[[f32; 4]],
) -> Result<Vec<[u32; 4]>> {
    let points =
        Vec::from_iter(points.iter().map(|&point| if whole { point.map(f32::floor) } else { point }));
    let (given, colours) = (t.buffer(&points)?, t.poisoned_buffer(points.len())?);
    let args: [&dyn Arg; 6] = [image, &data.class(), &given, &colours, sampler, &u32::from(whole)];
    t.launch(&t.kernel()?, &Range::groups(points.len(), 1), &args)?;
    t.read(&colours)
}

/// Has the case's kernel give each column its colour.
pub fn write(t: &Ctx, image: &Image, data: Data, colours: &[[u32; 4]]) -> Result<()> {
    let (range, colours) = (Range::new(&image.desc().size).local(&[1]), t.buffer(colours)?);
    t.launch(&t.kernel()?, &range, &[image, &data.class(), &colours])
}
