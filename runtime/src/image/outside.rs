//! Coordinates outside an image: its border, and the layers of an array.

use super::{
    form::{Form, sample},
    formats::P,
    sampler::{Addressing, Filter},
    shape::Shape,
    texel::{Data, Layout, Texel},
};
use harness::{cl::Sampler, prelude::*};

axis! { enum Coordinates { Whole = "int", Plain = "float", Normalized = "normalized" } }
params! {
    struct Layered {
        kind: Shape = [Shape::Lines, Shape::Planes], coordinates: Coordinates, filter: Filter, addressing: Addressing,
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_border", "A clamping sampler gives the border colour of every listed format.")
        .spec("OpenCL_C#determining-the-border-color-or-value")
        // A buffer image has no sampler, and the specification gives `CL_sRGB` no border.
        .keep(|p| p.exists() && p.kind != Shape::Buffer && p.order != Layout::Srgb)
        .keep(|p| {
            p.kind == Shape::Plane
                || matches!(p.data, Data::Unorm8 | Data::Float | Data::Int16 | Data::Uint32)
        })
        .needs(|p| p.needs_in_kernels(CL_MEM_READ_ONLY))
        .kernel(|p| unit(p.kind, p.order))
        .family("image_outside")
        .cost(|_| 2)
        .also_wimpy(P::is_wimpy)
        .run(border);
    suite
        .test::<Layered>(
            "image_array_layer",
            "A layer's coordinate is rounded and clamped, whatever the sampler.",
        )
        .spec("OpenCL_C#selecting-an-image-from-an-image-array")
        .keep(|p| p.coordinates == Coordinates::Normalized || p.addressing < Addressing::Repeat)
        .keep(|p| p.coordinates != Coordinates::Whole || p.filter == Filter::Nearest)
        .needs(|p| p.kind.lists(LAYERS, CL_MEM_READ_ONLY) & p.filter.needs())
        .kernel(|p| unit(p.kind, LAYERS.0))
        .family("image_outside")
        .cost(|_| 2)
        .wimpy_pairs()
        .run(layers);
}

const LAYERS: Texel = Texel(Layout::Rgba, Data::Float);

fn unit(kind: Shape, order: Layout) -> Unit {
    Form::SampledFloat.unit(kind, order, false)
}

fn border(t: &Ctx, p: P) -> Result<()> {
    let (texel, desc) = (p.texel(), p.kind.desc(p.texel().raw()));
    let image = p.kind.create(t, texel, CL_MEM_READ_ONLY, &vec![0x35; desc.bytes()])?;
    let sampler = Sampler::new(t.context(), false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)?;
    let points = Vec::from_iter((0..p.kind.dims()).flat_map(|dim| {
        [-0.5, -100.5, desc.size[dim] as f32 + 0.5, 1000.5].map(|outside| {
            let mut point = [0.25; 4];
            point[dim] = outside;
            point
        })
    }));
    let right = [false, false, false, p.order.has_opaque_border()].map(|one| texel.constant(one));
    let show = |colour: &[u32]| Vec::from_iter(colour.iter().map(|&bits| texel.show(bits))).join(", ");
    for whole in [false, true] {
        let got = sample(t, (&image, p.data), &sampler, whole, &points)?;
        for (what, part) in [
            ("the border's colour", 0..texel.components().min(3)),
            ("the border's alpha", 3..texel.components().max(3)),
        ] {
            let verdict = compare::each(what, points.len(), |index| {
                let (got, right) = (&got[index][part.clone()], &right[part.clone()]);
                (got != right)
                    .then(|| (format!("{} at {:?}", show(right), &points[index][..p.kind.dims()]), show(got)))
            });
            t.go_on(t.check(verdict).context(if whole {
                "integer coordinates"
            } else {
                "float coordinates"
            }))?;
        }
    }
    Ok(())
}

fn layers(t: &Ctx, p: Layered) -> Result<()> {
    let (desc, dims) = (p.kind.desc(LAYERS.raw()), p.kind.dims());
    let (count, area) = (desc.size[dims], desc.size[..dims].iter().product::<usize>());
    let pixels = Vec::from_iter((0..count * area).map(|index| [(index / area + 1) as f32; 4]));
    let image = p.kind.create(t, LAYERS, CL_MEM_READ_ONLY, bytemuck::cast_slice(&pixels))?;
    let (whole, normalized) = (p.coordinates == Coordinates::Whole, p.coordinates == Coordinates::Normalized);
    let sampler = Sampler::new(t.context(), normalized, p.addressing.raw(), p.filter.raw())?;
    let last = count as f32 - 1.0;
    let choose = |what: &str, layers: &[f32]| {
        let points = Vec::from_iter(layers.iter().map(|&layer| {
            let mut point = [if normalized { 0.5 } else { 1.5 }; 4];
            point[dims] = layer;
            point
        }));
        let got = sample(t, (&image, LAYERS.1), &sampler, whole, &points)?;
        t.check(compare::each(what, layers.len(), |index| {
            let (right, got) =
                (layers[index].round_ties_even().clamp(0.0, last), f32::from_bits(got[index][0]) - 1.0);
            let is_near = (got - right).abs() < 0.125;
            (!is_near).then(|| (format!("layer {right} for {}", layers[index]), got.to_string()))
        }))
    };
    t.go_on(choose("whole layers", &[0.0, 1.0, last]))?;
    if p.addressing != Addressing::None {
        t.go_on(choose("layers outside the array", &[-1.0, -100.0, last + 1.0, 1000.0]))?;
    }
    if !whole {
        t.go_on(choose("layers with a fraction", &[0.25, 0.75, 1.25, last - 0.25]))?;
        // Early editions of OpenCL 1.2 round a half up.
        t.since(2, 0, choose("layers half way", &[0.5, 1.5]))?;
    }
    Ok(())
}
