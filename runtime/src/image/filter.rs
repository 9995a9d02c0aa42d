//! Linear filtering in every format that has it.

use super::{
    form::{Form, sample},
    formats::P,
    sampler::{Filter, ROUGH, WRONG},
    shape::Shape,
    texel::{Coding, Data, Layout},
};
use harness::{
    cl::Sampler,
    prelude::*,
    types::{coordinates, linear},
};
use std::array;

const POINTS: usize = 64;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_format_filter", "A linear sampler blends the values of every listed format.")
        .spec("OpenCL_C#addressing-and-filter-modes")
        .keep(|p| p.exists() && p.kind != Shape::Buffer && p.data.class() == 0)
        .keep(|p| p.kind == Shape::Plane || matches!(p.order, Layout::Rgba | Layout::Depth | Layout::Srgba))
        .needs(|p| {
            p.needs_in_kernels(CL_MEM_READ_ONLY)
                & Filter::Linear.needs().when(matches!(p.data, Data::Half | Data::Float))
        })
        .kernel(|p| Form::SampledFloat.unit(p.kind, p.order, false))
        .family("image_outside")
        .cost(|_| 2)
        .also_wimpy(|p| p.kind == Shape::Plane)
        .run(filter);
}

fn filter(t: &Ctx, p: P) -> Result<()> {
    let (texel, desc, dims, mut rng) = (p.texel(), p.desc(), p.kind.dims(), t.rng());
    let mut bytes = vec![0; desc.bytes()];
    for pixel in bytes.chunks_mut(desc.pixel_bytes()) {
        texel.encode(pixel, |channel| match channel.coding {
            Coding::Half => ScalarTy::Half.nearest(rng.below(256) as f64 / 256.0) as u32,
            Coding::Float => (rng.below(256) as f32 / 256.0).to_bits(),
            _ => rng.u32() & channel.mask(),
        });
    }
    let pixels = Vec::from_iter(bytes.chunks(desc.pixel_bytes()));
    // Per coordinate, a pixel that is not the last, and the weight of the next. Layers are not blended.
    let mut tap = |dim: usize| match desc.size[dim] {
        size if dim < dims => (rng.below(size - 1), rng.pick(&[0.25, 0.5, 0.75])),
        size => (rng.below(size), 0.0),
    };
    let taps = Vec::<[(usize, f32); 3]>::from_iter((0..POINTS).map(|_| array::from_fn(&mut tap)));
    let points = Vec::<[f32; 4]>::from_iter(taps.iter().map(|taps| {
        array::from_fn(|dim| {
            taps.get(dim).map_or(0.0, |tap| tap.0 as f32 + tap.1 + if dim < dims { 0.5 } else { 0.0 })
        })
    }));
    let image = p.kind.create(t, texel, CL_MEM_READ_ONLY, &bytes)?;
    let sampler = Sampler::new(t.context(), false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR)?;
    let got = sample(t, (&image, p.data), &sampler, false, &points)?.concat();
    let is_within = |tolerance: f32| {
        compare::each("the blended channels", got.len(), |index| {
            let (channel, taps) = (texel.channel(index % 4)?, taps[index / 4]);
            let corner = |corner| {
                let steps = coordinates(corner, [2; 3]);
                let weight = |dim: usize| if steps[dim] == 1 { taps[dim].1 } else { 1.0 - taps[dim].1 };
                let pixel = pixels[linear(array::from_fn(|dim| taps[dim].0 + steps[dim]), desc.size)];
                channel.value(channel.code(pixel)) as f32 * (0..3).map(weight).product::<f32>()
            };
            let right = (0..1 << dims).map(corner).sum::<f32>();
            let is_near = (f32::from_bits(got[index]) - right).abs() <= tolerance;
            (!is_near).then(|| {
                (
                    format!("{right} in component {} at {:?}", index % 4, points[index / 4]),
                    texel.show(got[index]),
                )
            })
        })
    };
    t.check(is_within(WRONG))?;
    t.advise("the precision of linear filtering is unspecified", is_within(ROUGH))
}
