//! Kernels that read images and write another: several inputs, several passes, and sizes up to the limits.

use crate::table::Row;
use harness::{
    cl::{Image, ImageDesc, Sampler},
    prelude::*,
};

/// `usize::MAX` stands for the device's limit.
const SIZES: [Row<[usize; 2]>; 9] = [
    Row("1x1", [1, 1]),
    Row("2x64", [2, 64]),
    Row("64x32", [64, 32]),
    Row("63x33", [63, 33]),
    Row("129x7", [129, 7]),
    Row("widest", [usize::MAX, 2]),
    Row("highest", [1, usize::MAX]),
    Row("2048x2048", [2048, 2048]),
    Row("2047x2045", [2047, 2045]),
];

axis! { enum Coordinates { Whole = "int", Float = "float" } }
axis! { enum Groups { Single = "single", Several = "several", Chosen = "driver" } }
params! { struct Passes { coordinates: Coordinates, mixed_formats: bool, inputs: usize = [2, 7] } }
params! { struct Sized { size: Row<[usize; 2]> = SIZES, groups: Groups } }

const SPEC: &str = "OpenCL_C#image-read-and-write-functions";

pub fn register(suite: &mut Suite) {
    suite
        .test::<Passes>(
            "image_passes",
            "Each pass adds several images to the one that the pass before it wrote.",
        )
        .spec(SPEC)
        .needs(|_| Need::images())
        .kernel(|_| Unit::new(include_str!("sum.cl")))
        .family("image_sum")
        .run(passes);
    suite
        .test::<Sized>("image_kernel_sizes", "A kernel copies between images of any size.")
        .spec(SPEC)
        .keep(|p| p.groups == Groups::Single || ["64x32", "63x33"].contains(&p.size.0))
        .needs(|_| Need::images())
        .kernel(|_| Unit::new(include_str!("sum.cl")))
        .family("image_sum")
        .cost(|_| 100)
        .run(sized);
}

/// An image whose channels are these multiples of 1/255.
fn holding(t: &Ctx, data: u32, [width, height]: [usize; 2], codes: &[u8]) -> Result<Image> {
    let bytes = match data {
        CL_UNORM_INT8 => codes.to_vec(),
        CL_UNORM_INT16 => codes.iter().flat_map(|&code| [code; 2]).collect(),
        _ => codes.iter().flat_map(|&code| (f32::from(code) / 255.0).to_ne_bytes()).collect(),
    };
    let desc = ImageDesc::two_d([CL_RGBA, data], width, height);
    let (image, host) =
        (Image::new(t.context(), CL_MEM_READ_WRITE, desc)?, Memory::host(t.context(), &bytes));
    t.queue().enqueue().write_image((&image, [0; 3]), (&host.ptr(), [0; 2]), desc.size)?.wait()?;
    Ok(image)
}

/// The kernel, and a sampler that outlives its launches.
struct Adder {
    kernel: Kernel,
    sampler: Sampler,
    whole: u32,
}

impl Adder {
    fn new(t: &Ctx, coordinates: Coordinates) -> Result<Self> {
        let sampler = Sampler::new(t.context(), false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)?;
        Ok(Self { kernel: t.kernel()?, sampler, whole: u32::from(coordinates == Coordinates::Whole) })
    }

    fn add(&self, t: &Ctx, range: &Range, step: usize, to: &Image, from: &[&Image]) -> Result<()> {
        let (count, step) = (from.len() as u32, step as i32);
        let mut args: Vec<&dyn Arg> = vec![to, &self.sampler, &self.whole, &count, &step];
        args.extend(from.iter().cycle().take(7).map(|&image| image as &dyn Arg));
        t.launch(&self.kernel, range, &args)
    }
}

fn passes(t: &Ctx, p: Passes) -> Result<()> {
    const PASSES: usize = 5;
    let (size, adder) = ([19, 11], Adder::new(t, p.coordinates)?);
    // So small that no sum saturates.
    let random = || Vec::from_iter(t.rng().vec::<u8>(4 * size[0] * size[1]).iter().map(|code| code % 8));
    let mut total = random();
    let sums =
        [holding(t, CL_UNORM_INT8, size, &total)?, holding(t, CL_UNORM_INT8, size, &t.poison(total.len()))?];
    let mut addends = Vec::new();
    for nth in 0..PASSES * (p.inputs - 1) {
        let (codes, data) =
            (random(), [CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT][if p.mixed_formats { nth % 3 } else { 0 }]);
        total.iter_mut().zip(&codes).for_each(|(sum, code)| *sum += code);
        addends.push(holding(t, data, size, &codes)?);
    }
    for (pass, addends) in addends.chunks(p.inputs - 1).enumerate() {
        let from = Vec::from_iter([&sums[pass % 2]].into_iter().chain(addends));
        adder.add(t, &Range::new(&size).local(&[1]), 1, &sums[1 - pass % 2], &from)?;
    }
    t.expect_slice("the sums", &sums[PASSES % 2].read(t.queue())?, &total)
}

fn sized(t: &Ctx, p: Sized) -> Result<()> {
    let most = |query| t.device().info::<usize>(query).map(|most| most.min(1 << 16));
    let size = [
        p.size.1[0].min(most(CL_DEVICE_IMAGE2D_MAX_WIDTH)?),
        p.size.1[1].min(most(CL_DEVICE_IMAGE2D_MAX_HEIGHT)?),
    ];
    let (len, adder) = (4 * size[0] * size[1], Adder::new(t, Coordinates::Whole)?);
    if len as u64 > t.caps().max_alloc_size {
        return Err(t.skip(format_args!("needs an image of {len} bytes")));
    }
    // Of a large image only a lattice is copied, which a simulator can do in time.
    let step = if len > 1 << 20 { 23 } else { 1 };
    let items = size.map(|n| n.div_ceil(step));
    let widest = t.max_group_size(&adder.kernel)?.min(t.caps().max_item_sizes[0]).min(32);
    let range = match p.groups {
        Groups::Single => Range::new(&items).local(&[1]),
        Groups::Several => {
            Range::new(&items).local(&[(1..=widest).rfind(|&n| items[0].is_multiple_of(n)).unwrap_or(1), 1])
        }
        Groups::Chosen => Range::new(&items),
    };
    let (codes, mut right) = (t.rng().vec::<u8>(len), t.poison::<u8>(len));
    let (from, to) = (holding(t, CL_UNORM_INT8, size, &codes)?, holding(t, CL_UNORM_INT8, size, &right)?);
    adder.add(t, &range, step, &to, &[&from])?;
    let lattice = |dim: usize| (0..size[dim]).rev().step_by(step);
    for start in lattice(1).flat_map(|y| lattice(0).map(move |x| 4 * (y * size[0] + x))) {
        right[start..][..4].copy_from_slice(&codes[start..][..4]);
    }
    t.expect_slice("the copy", &to.read(t.queue())?, &right)
}
