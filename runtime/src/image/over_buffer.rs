//! Two-dimensional images whose pixels are a buffer's bytes.

use super::{
    access::{self, Access},
    picture::{Format, Kind},
};
use harness::{
    cl::{Image, ImageDesc},
    kits::tracked::{Backing, Tracked, gather, scatter},
    prelude::*,
};

axis! { enum Pitch { Zero = "zero", Tight = "tight", Padded = "padded" } }
params! {
    struct P {
        format: Format = [Format::Uint8, Format::Float], pitch: Pitch, access: Access = [Access::Read, Access::Write],
        backing: Backing = [Backing::Device, Backing::Allocated],
    }
}

axis! { enum Mistake { Short = "short_pitch", Misaligned = "misaligned_pitch", SmallBuffer = "small_buffer" } }
params! { struct Wrong { mistake: Mistake } }

const SPEC: &str = "OpenCL_API#image-descriptor";

fn needs() -> Need {
    Need::images()
        & Need::that("2D images from buffers", |caps| {
            caps.version.0 == 2 || caps.has_extension("cl_khr_image2d_from_buffer")
        })
}

/// An image whose width suits the device, and the unit of its row pitch in bytes.
fn aligned(t: &Ctx, format: Format) -> Result<(ImageDesc, usize)> {
    let pixels = t.device().info::<u32>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)? as usize;
    let fault = format!("CL_DEVICE_IMAGE_PITCH_ALIGNMENT: {pixels} is no power of two");
    t.expect(pixels.is_power_of_two(), fault).impact(Impact::Query)?;
    let desc = ImageDesc::two_d(format.raw(), 5_usize.next_multiple_of(pixels).max(2 * pixels), 7);
    Ok((desc, pixels * desc.pixel_bytes()))
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_over_buffer", "An image and the buffer under it show the same pixels.")
        .spec(SPEC)
        .needs(|_| needs())
        .kernel(|p| access::unit(Kind::Plane, p.format, p.access))
        .wimpy_pairs()
        .run(|t, p| {
            let (mut desc, unit) = aligned(t, p.format)?;
            let row = desc.size[0] * desc.pixel_bytes() + if p.pitch == Pitch::Padded { 3 * unit } else { 0 };
            desc.pitches[0] = if p.pitch == Pitch::Zero { 0 } else { row };
            let (layout, bytes) = desc.layout(desc.size, desc.pitches);
            let mut under = p.backing.track(t, row * desc.size[1])?;
            let image = Image::over(under.buffer(), CL_MEM_READ_WRITE, desc)?;
            let stored = p.format.random(t, under.buffer().len());
            under.buffer().write(t.queue(), &stored)?;
            under.put(0, &stored);
            let mut picture = Tracked::new(image.into(), gather(&stored, layout, bytes));
            access::exchange(t, &mut picture, p.format, p.access)?;
            scatter(under.model_mut(), layout, bytes, picture.model());
            under.check(t, "the buffer")
        });
    suite
        .test::<Wrong>(
            "image_over_buffer_errors",
            "A pitch or a buffer that does not suit the image is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        .needs(|_| needs())
        .run(|t, p| {
            let (mut desc, unit) = aligned(t, Format::Uint8)?;
            let row = desc.size[0] * desc.pixel_bytes();
            let (pitch, len) = match p.mistake {
                Mistake::Short => (row - unit, 2 * desc.bytes()),
                Mistake::Misaligned => (row + unit / 2, 2 * desc.bytes()),
                Mistake::SmallBuffer => (row, desc.bytes() - row),
            };
            desc.pitches[0] = pitch;
            let image = Image::over(&Buffer::<u8>::new(t.context(), CL_MEM_READ_WRITE, len)?, 0, desc);
            // Versions of the specification differ on the code.
            let codes = [
                CL_INVALID_IMAGE_DESCRIPTOR,
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                CL_INVALID_IMAGE_SIZE,
                CL_INVALID_VALUE,
            ];
            t.expect_error(p.mistake.name(), image, &codes)
        });
}
