//! The conversions of every format that the device lists, in reads, writes and fills.

use super::{
    conversion::{Latitude, Sort},
    form::{self, Form},
    shape::{Shape, WIDTH, depth_types},
    texel::{Data, Layout, Texel},
};
use harness::{
    cl::{Image, ImageDesc},
    prelude::*,
    types::coordinates,
};
use std::array;

params! { pub struct P { kind: Shape, order: Layout, data: Data } }

impl P {
    pub fn texel(self) -> Texel {
        Texel(self.order, self.data)
    }

    pub fn desc(self) -> ImageDesc {
        self.kind.desc(self.texel().raw())
    }

    pub fn exists(self) -> bool {
        self.kind.can_hold(self.texel())
    }

    /// Every format in one kind, and a format of each function in every kind.
    pub fn is_wimpy(self) -> bool {
        self.kind == Shape::Plane
            || self.order == Layout::Rgba && matches!(self.data, Data::Unorm8 | Data::Int16 | Data::Uint32)
    }

    pub fn needs_in_kernels(self, flags: u64) -> Need {
        self.kind.lists(self.texel(), flags) & depth_types(self.order)
    }
}

pub const RULES: &str = "OpenCL_C#conversion-rules";
const MAPPING: &str = "OpenCL_C#mapping-image-channels-to-color-values-returned-by-read_image-and-color-values-passed-to-write_image-to-image-channels";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_format_read", "A kernel reads every listed format as precisely as it must.")
        .spec(RULES)
        .also_checks(&[MAPPING])
        .keep(P::exists)
        .needs(|p| p.needs_in_kernels(CL_MEM_READ_ONLY))
        .kernel(|p| Form::Read.unit(p.kind, p.order, false))
        .cost(|_| 2)
        .also_wimpy(P::is_wimpy)
        .run(read);
    suite
        .test::<P>(
            "image_format_write",
            "A kernel's colours are rounded and saturated to every listed format.",
        )
        .spec(RULES)
        .keep(P::exists)
        .needs(|p| {
            let srgb = Need::extension("cl_khr_srgb_image_writes").when(p.order.is_srgb());
            p.needs_in_kernels(CL_MEM_WRITE_ONLY) & p.kind.writable() & srgb
        })
        .kernel(|p| Form::Write.unit(p.kind, p.order, false))
        .cost(|_| 2)
        .also_wimpy(P::is_wimpy)
        .run(|t, p| write(t, p, CL_MEM_WRITE_ONLY));
    suite
        .test::<P>("image_format_fill", "A fill's colour is converted to every listed format.")
        .spec("OpenCL_API#clEnqueueFillImage")
        .also_checks(&[RULES])
        .keep(P::exists)
        .needs(|p| p.kind.lists(p.texel(), CL_MEM_READ_ONLY))
        .cost(|_| 2)
        .also_wimpy(P::is_wimpy)
        .run(|t, p| {
            paint(t, p, Brush::Fill, CL_MEM_READ_ONLY, |image, colours| {
                let [_, second, third] = image.desc().size;
                for (x, &colour) in colours.iter().enumerate() {
                    let command = t.queue().enqueue().with_event(false);
                    command.fill_image((image, [x, 0, 0]), colour, [1, second, third])?;
                }
                Ok(())
            })
        });
}

/// Fails what the specification forbids, and warns of what it only seems to forbid.
fn judge(t: &Ctx, oracle: impl Fn(Latitude) -> Result<()>) -> Result<()> {
    let ulps = if t.probe(|device| device.is_embedded()) { 2.0 } else { 1.5 };
    let strict = Latitude { ulps, is_wide: false, is_fill: false };
    match t.check(oracle(Latitude { is_wide: true, ..strict })) {
        Ok(()) => {
            let why = "no rule covers channels under 8 bits or a fill's sRGB codes, and subnormal halves are optional";
            t.advise(why, oracle(strict))
        }
        wrong => wrong,
    }
}

pub fn place(index: usize, size: [usize; 3]) -> String {
    format!("{} of pixel {:?}", ["red", "green", "blue", "alpha"][index % 4], coordinates(index / 4, size))
}

fn has_specials(t: &Ctx) -> Result<bool> {
    Ok(t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_INF_NAN != 0)
}

/// Random pixels after some with edge codes. They are finite unless the device has `CL_FP_INF_NAN`.
pub fn pixels_to_read(t: &Ctx, p: P) -> Result<Vec<u8>> {
    let (texel, desc, has_specials) = (p.texel(), p.desc(), has_specials(t)?);
    let mut bytes = t.rng().vec::<u8>(desc.bytes());
    for (nth, pixel) in bytes.chunks_mut(desc.pixel_bytes()).enumerate() {
        if nth < 8 {
            texel.encode(pixel, |channel| channel.edge_codes()[nth]);
        }
        if !has_specials && matches!(p.data, Data::Half | Data::Float) {
            let old = pixel.to_vec();
            texel.encode(pixel, |channel| channel.finite(channel.code(&old)));
        }
    }
    Ok(bytes)
}

fn read(t: &Ctx, p: P) -> Result<()> {
    let bytes = pixels_to_read(t, p)?;
    let image = p.kind.create(t, p.texel(), CL_MEM_READ_ONLY, &bytes)?;
    judge_read(t, p, &bytes, &Form::Read.read(t, &image, p.data)?)
}

/// Judges the colours that a kernel read from an image of these bytes.
pub fn judge_read(t: &Ctx, p: P, bytes: &[u8], got: &[u32]) -> Result<()> {
    let (texel, desc) = (p.texel(), p.desc());
    let pixels = Vec::from_iter(bytes.chunks(desc.pixel_bytes()));
    let verdict = judge(t, |latitude| {
        Ok(compare::each("the channels that were read", got.len(), |index| {
            let channel = texel.channel(index % 4)?;
            let code = channel.code(pixels[index / 4]);
            let right = || format!("{} from {code:#x} in {}", channel.value(code), place(index, desc.size));
            (!channel.may_read(code, got[index], latitude)).then(|| (right(), texel.show(got[index])))
        })?)
    });
    t.go_on(verdict)?;
    let absent = compare::each("the components without a channel", got.len(), |index| {
        let right = texel.constant(index % 4 == 3);
        let is_wrong =
            index % 4 < texel.components() && texel.channel(index % 4).is_none() && got[index] != right;
        is_wrong.then(|| {
            (format!("{} in {}", texel.show(right), place(index, desc.size)), texel.show(got[index]))
        })
    });
    t.check(absent).citing(MAPPING)
}

/// Checks what the case's kernel writes to an image with these flags.
pub fn write(t: &Ctx, p: P, flags: u64) -> Result<()> {
    paint(t, p, Brush::Kernel, flags, |image, colours| form::write(t, image, p.data, colours))
}

#[derive(Clone, Copy, PartialEq)]
enum Brush {
    Kernel,
    Fill,
}

/// Checks the image after `apply` has given a colour to each column.
fn paint(
    t: &Ctx,
    p: P,
    brush: Brush,
    flags: u64,
    apply: impl Fn(&Image, &[[u32; 4]]) -> Result<()>,
) -> Result<()> {
    let (texel, desc, mut rng) = (p.texel(), p.kind.desc(p.texel().raw()), t.rng());
    let probes = Vec::<[(Sort, u32); 4]>::from_iter((0..WIDTH).map(|x| {
        let own: [_; 4] = array::from_fn(|component| {
            let channel = texel.channel(component);
            channel.map_or((Sort::Ordinary, texel.constant(true)), |it| {
                it.probe((x + 9 * component) % WIDTH, &mut rng)
            })
        });
        // Components that share a channel are equal, since any of them may be the one that is stored.
        array::from_fn(|component| {
            own[if p.order.source(component) == p.order.source(0) { 0 } else { component }]
        })
    }));
    let image = p.kind.create(t, texel, flags, &t.poison(desc.bytes()))?;
    apply(&image, &Vec::from_iter(probes.iter().map(|colour| colour.map(|probe| probe.1))))?;
    let bytes = image.read::<u8>(t.queue())?;
    let pixels = Vec::from_iter(bytes.chunks(desc.pixel_bytes()));
    let has_specials = has_specials(t)?;
    Sort::ALL.iter().filter(|&&sort| has_specials || sort != Sort::Special).try_for_each(|&sort| {
        let verdict = judge(t, |latitude| {
            let latitude = Latitude { is_fill: brush == Brush::Fill, ..latitude };
            Ok(compare::each(sort.name(), 4 * pixels.len(), |index| {
                let (channel, (its_sort, given)) =
                    (texel.channel(index % 4)?, probes[index / 4 % WIDTH][index % 4]);
                let code = channel.code(pixels[index / 4]);
                (its_sort == sort && !channel.may_write(given, code, latitude)).then(|| {
                    let (ideal, given) = (channel.ideal(given), texel.show(given));
                    (
                        format!("{ideal:.7} from {given} in {}", place(index, desc.size)),
                        channel.stored(code).to_string(),
                    )
                })
            })?)
        });
        if brush == Brush::Fill && sort != Sort::Ordinary {
            t.advise("the API does not say how a fill converts what its format cannot hold", verdict)
        } else {
            t.go_on(verdict)
        }
    })
}
