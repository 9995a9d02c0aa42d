//! Sampling, at points far from where rounding could choose another pixel.

use super::picture::{Format, Kind, is_early_embedded};
use harness::{
    cl::{Image, ImageDesc, Sampler},
    prelude::*,
    types::{coordinates, linear},
};
use std::array;

axis! { pub enum Addressing { None = "none", Edge = "clamp_to_edge", Clamp = "clamp", Repeat = "repeat", Mirror = "mirrored_repeat" } }
axis! { pub enum Filter { Nearest = "nearest", Linear = "linear" } }
params! { struct P { kind: Kind = [Kind::Line, Kind::Plane, Kind::Volume], filter: Filter, addressing: Addressing, normalized: bool } }

/// The precision of linear filtering is left open. Pixels lie in 0 to 1; an error above the first of these is
/// surprising, and one above the second is no longer the filter's formula.
pub const ROUGH: f32 = 1.0 / 128.0;
pub const WRONG: f32 = 1.0 / 16.0;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_sampler", "A sampler finds and blends the pixels that its modes describe.")
        .spec("OpenCL_C#addressing-and-filter-modes")
        .keep(|p| p.normalized || p.addressing < Addressing::Repeat)
        .needs(|p| p.kind.needs() & p.filter.needs())
        .kernel(|p| unit(p.kind, None))
        .wimpy_pairs()
        .run(sample);
    suite
        .test::<P>(
            "image_sampler_declared",
            "A sampler that the program declares has the modes of its constants.",
        )
        .spec("OpenCL_C#samplers")
        .keep(|p| p.kind == Kind::Plane && (p.normalized || p.addressing < Addressing::Repeat))
        .needs(|p| p.kind.needs() & p.filter.needs())
        .kernel(|p| {
            let modes = format!(
                "CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{}",
                p.normalized, p.addressing, p.filter
            );
            unit(p.kind, Some(modes.to_uppercase()))
        })
        .run(sample);
}

/// The kernel that samples with its argument, or with a sampler that it declares.
pub fn unit(kind: Kind, declared: Option<String>) -> Unit {
    let unit = Unit::new(include_str!("sampler.cl"))
        .define("IMAGE", format!("image{kind}_t"))
        .define("COORDINATES", ["x", "xy", "xyzw"][kind.dims() - 1]);
    declared.into_iter().fold(unit, |unit, modes| unit.define("DECLARED", modes))
}

impl Filter {
    pub fn raw(self) -> u32 {
        [CL_FILTER_NEAREST, CL_FILTER_LINEAR][self as usize]
    }

    /// This filter on an image of floats.
    pub fn needs(self) -> Need {
        let filters = Need::asking("linear filtering of floats", |device| Some(!is_early_embedded(device)));
        filters.condition().when(self == Self::Linear)
    }
}

impl Addressing {
    pub fn raw(self) -> u32 {
        [
            CL_ADDRESS_NONE,
            CL_ADDRESS_CLAMP_TO_EDGE,
            CL_ADDRESS_CLAMP,
            CL_ADDRESS_REPEAT,
            CL_ADDRESS_MIRRORED_REPEAT,
        ][self as usize]
    }

    /// The pixel that `index` means; `None` is the border.
    fn pixel(self, index: isize, size: usize) -> Option<usize> {
        let size = size as isize;
        let pixel = match self {
            Self::None | Self::Clamp => index,
            Self::Edge => index.clamp(0, size - 1),
            Self::Repeat => index.rem_euclid(size),
            Self::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        };
        (0..size).contains(&pixel).then_some(pixel as usize)
    }
}

/// The value at `point`, which counts pixels.
fn model(values: &[f32], size: [usize; 3], p: P, point: [f32; 3]) -> f32 {
    let taps = |dim: usize| {
        let below = (point[dim] - 0.5).floor();
        match p.filter {
            Filter::Nearest => [(point[dim].floor(), 1.0), (0.0, 0.0)],
            Filter::Linear => [(below, below + 1.5 - point[dim]), (below + 1.0, point[dim] - 0.5 - below)],
        }
    };
    let corner = |corner| {
        let taps: [_; 3] = array::from_fn(|dim| taps(dim)[coordinates(corner, [2; 3])[dim]]);
        let [x, y, z] = array::from_fn(|dim| p.addressing.pixel(taps[dim].0 as isize, size[dim]));
        Some(values[linear([x?, y?, z?], size)] * taps.iter().map(|tap| tap.1).product::<f32>())
    };
    (0..8).filter_map(corner).sum()
}

fn sample(t: &Ctx, p: P) -> Result<()> {
    const POINTS: usize = 256;
    let (mut rng, dims) = (t.rng(), p.kind.dims());
    let size: [usize; 3] = array::from_fn(|dim| if dim < dims { [8, 4, 4][dim] } else { 1 });
    let values = Vec::from_iter((0..size.iter().product()).map(|_: usize| rng.range(1..=255) as f32 / 256.0));
    let pixels = Vec::from_iter(values.iter().map(|&value| [value; 4]));
    let image = Image::from_slice(
        t.context(),
        CL_MEM_READ_ONLY,
        ImageDesc { size, ..p.kind.desc(Format::Float) },
        &pixels,
    )?;
    let mut coordinate = |dim: usize| match p.addressing {
        _ if dim >= dims => 0.5,
        Addressing::None => rng.range(1..=2 * size[dim] - 2) as f32 / 2.0 + 0.25,
        _ => rng.below(6 * size[dim]) as f32 / 2.0 + 0.25 - size[dim] as f32,
    };
    let points = Vec::<[f32; 3]>::from_iter((0..POINTS).map(|_| array::from_fn(&mut coordinate)));
    let scale = |point: &[f32; 3], dim: usize| point[dim] / if p.normalized { size[dim] as f32 } else { 1.0 };
    let given =
        Vec::from_iter(points.iter().map(|point| [scale(point, 0), scale(point, 1), scale(point, 2), 0.0]));

    let sampler = Sampler::new(t.context(), p.normalized, p.addressing.raw(), p.filter.raw())?;
    let (given, red) = (t.buffer(&given)?, t.poisoned_buffer::<f32>(POINTS)?);
    t.launch(&t.kernel()?, &Range::groups(POINTS, 1), &[&image, &sampler, &given, &red])?;
    let got = t.read(&red)?;
    let is_within = |tolerance: f32| {
        compare::each("the samples", POINTS, |index| {
            let expected = model(&values, size, p, points[index]);
            let close = (got[index] - expected).abs() <= tolerance;
            (!close).then(|| (format!("{expected} at {:?}", &points[index][..dims]), got[index].to_string()))
        })
    };
    t.check(is_within(if p.filter == Filter::Linear { WRONG } else { 0.0 }))?;
    if let Err(rough) = is_within(ROUGH) {
        t.warn(format_args!("linear filtering is off by more than {ROUGH}: {rough}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_gives_its_own_value_left_of_the_image() {
        let at = |filter, addressing, x| {
            model(
                &[4.0, 8.0, 16.0],
                [3, 1, 1],
                P { kind: Kind::Line, filter, addressing, normalized: true },
                [x, 0.5, 0.5],
            )
        };
        let modes = [Addressing::Edge, Addressing::Clamp, Addressing::Repeat, Addressing::Mirror];
        assert_eq!(modes.map(|mode| at(Filter::Nearest, mode, -1.25)), [4.0, 0.0, 8.0, 8.0]);
        assert_eq!(modes.map(|mode| at(Filter::Linear, mode, 0.25)), [4.0, 3.0, 7.0, 4.0]);
    }
}
