//! The overloads of the image functions that take a sampler, a read-write image or halves.

use super::{
    access::Access,
    form::{self, Form},
    formats::{self, P, RULES, place},
    shape::{Shape, WIDTH},
    texel::{Channel, Coding, Data, Layout},
};
use harness::prelude::*;
use std::array;

params! {
    struct Overload {
        kind: Shape,
        order: Layout = [Layout::Rgba, Layout::Bgra, Layout::Depth],
        data: Data = [Data::Unorm8, Data::Unorm16, Data::Float, Data::Int8, Data::Int32, Data::Uint8, Data::Uint32],
        form: Form = [Form::SampledInt, Form::SampledFloat, Form::ReadBoth, Form::WriteBoth],
    }
}
params! { struct Halves { kind: Shape, data: Data = [Data::Half, Data::Unorm8, Data::Snorm16], form: Form } }

impl Overload {
    fn image(self) -> P {
        P { kind: self.kind, order: self.order, data: self.data }
    }
}

impl Halves {
    fn image(self) -> P {
        P { kind: self.kind, order: Layout::Rgba, data: self.data }
    }
}

fn exists(p: P, form: Form) -> bool {
    p.exists() && (p.kind != Shape::Buffer || !form.has_sampler())
}

fn needs(p: P, form: Form) -> Need {
    let access = form.access();
    let both = Need::read_write_images() & p.kind.lists(p.texel(), CL_MEM_KERNEL_READ_AND_WRITE);
    p.needs_in_kernels(access.flags())
        & p.kind.writable().when(access != Access::Read)
        & both.when(access == Access::Both)
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Overload>(
            "image_overload",
            "Each function converts pixels also with a sampler or a read-write image.",
        )
        .spec("OpenCL_C#image-read-and-write-functions")
        .also_checks(&[RULES])
        .keep(|p| exists(p.image(), p.form) && (p.order != Layout::Bgra || p.data == Data::Unorm8))
        .needs(|p| needs(p.image(), p.form))
        .kernel(|p| p.form.unit(p.kind, p.order, false))
        .family("image_outside")
        .cost(|_| 2)
        .run(|t, overload| {
            let (p, flags) = (overload.image(), overload.form.access().flags());
            if overload.form.writes() {
                return formats::write(t, p, flags);
            }
            let bytes = formats::pixels_to_read(t, p)?;
            let image = p.kind.create(t, p.texel(), flags, &bytes)?;
            formats::judge_read(t, p, &bytes, &overload.form.read(t, &image, p.data)?)
        });
    suite
        .test::<Halves>(
            "image_half_functions",
            "Each overload of `read_imageh` and `write_imageh` converts pixels.",
        )
        .spec("OpenCL_C#image-read-and-write-functions")
        .keep(|p| exists(p.image(), p.form))
        .needs(|p| needs(p.image(), p.form) & Need::scalar(ScalarTy::Half))
        .kernel(|p| p.form.unit(p.kind, Layout::Rgba, true))
        .cost(|_| 2)
        .run(halves);
}

/// No rule gives the precision for a normalized channel, so it may be off by a code and two ulps of a half.
fn is_near(channel: Channel, code: u32, colour: u32) -> bool {
    let error = (channel.value(code) - f64::from(f32::from_bits(colour))).abs();
    error <= if channel.coding == Coding::Half { 0.0 } else { channel.value(1) + 1.0 / 1024.0 }
}

fn halves(t: &Ctx, halves: Halves) -> Result<()> {
    let (p, form, mut rng) = (halves.image(), halves.form, t.rng());
    let (texel, desc) = (p.texel(), p.desc());
    // Normal halves that the format has room for.
    let mut value = || {
        (rng.below(1024) + 1) as f32
            / if p.data == Data::Unorm8 { 1024.0 } else { rng.pick(&[1024.0, -1024.0]) }
    };
    let given = Vec::<[u32; 4]>::from_iter((0..WIDTH).map(|_| array::from_fn(|_| value().to_bits())));
    let mut bytes = t.rng().vec::<u8>(desc.bytes());
    if p.data == Data::Half {
        for pixel in bytes.chunks_mut(desc.pixel_bytes()) {
            texel.encode(pixel, |_| ScalarTy::Half.nearest(value().into()) as u32);
        }
    }
    let image = p.kind.create(t, texel, form.access().flags(), &bytes)?;
    let (what, colours) = if form.writes() {
        form::write(t, &image, p.data, &given)?;
        bytes = image.read(t.queue())?;
        ("the channels that were written", given.concat().repeat(desc.size[1] * desc.size[2]))
    } else {
        ("the channels that were read", form.read(t, &image, p.data)?)
    };
    t.check(compare::each(what, colours.len(), |index| {
        let channel = texel.channel(index % 4)?;
        let code = channel.code(&bytes[index / 4 * desc.pixel_bytes()..][..desc.pixel_bytes()]);
        (!is_near(channel, code, colours[index])).then(|| {
            let (stored, colour) = (channel.value(code).to_string(), texel.show(colours[index]));
            let (right, got) = if form.writes() { (colour, stored) } else { (stored, colour) };
            (format!("{right} in {}", place(index, desc.size)), got)
        })
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_is_exact_and_a_normalized_channel_within_a_code() {
        let near = |coding, bits, code| is_near(Channel { coding, bits, shift: 0 }, code, 0.5_f32.to_bits());
        assert!(near(Coding::Half, 16, 0x3800) && !near(Coding::Half, 16, 0x3801));
        assert!(near(Coding::Unorm, 8, 127) && !near(Coding::Unorm, 8, 129));
    }
}
