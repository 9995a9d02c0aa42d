//! Images of many sizes, since a driver chooses its tiles and pitches by the size.

use super::{
    access::{self, Access},
    picture::{Format, Kind},
    transfer::{self, Part, Verb},
};
use crate::call::Call;
use harness::{cl::ImageDesc, kits::tracked::Window, prelude::*};
use std::array;

params! {
    struct Windows {
        kind: Kind = [Kind::Plane, Kind::Volume],
        format: Format = [Format::Unorm8, Format::Uint16, Format::Float],
        command: Verb = Verb::ALL.iter().copied().filter(|&verb| verb != Verb::Fill),
    }
}
params! {
    struct Sweep {
        access: Access = [Access::Read, Access::Write],
        one_less: bool,
        log_width: Sample = Sample::first(MOST_BITS + 1),
    }
}

/// The base 2 logarithm of the most pixels in a sweep.
const MOST_BITS: u32 = 14;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Windows>(
            "image_windows",
            "Commands on random windows of a large image touch exactly their pixels.",
        )
        .spec("OpenCL_API#_image_objects")
        .needs(|p| p.format.needs_for_commands(p.kind))
        .needs(|p| p.format.listed(p.kind, CL_MEM_READ_ONLY).when(p.command == Verb::Copy))
        .cost(|_| 60)
        .run(windows);
    suite
        .test::<Sweep>(
            "image_size_sweep",
            "A kernel reaches every pixel of an image with sides of 2^n or 2^n - 1.",
        )
        .spec("OpenCL_C#image-read-and-write-functions")
        .keep(|p| !p.one_less || p.log_width.0 > 0)
        .needs(|p| Format::Unorm8.needs(Kind::Plane, p.access.flags()))
        .kernel(|p| access::unit(Kind::Plane, Format::Unorm8, p.access))
        .cost(|_| 30)
        .run(sweep);
}

fn windows(t: &Ctx, Windows { kind, format, command }: Windows) -> Result<()> {
    let size = if kind == Kind::Plane { [512, 512, 1] } else { [64, 64, 32] };
    let desc = ImageDesc { size, ..kind.desc(format) };
    if desc.bytes() as u64 * 2 > t.caps().max_alloc_size {
        return Err(t.skip(format_args!("needs objects of over {} bytes", desc.bytes())));
    }
    let (mut picture, mut rng) = (format.track_for_commands(t, kind, desc)?, t.rng());
    for round in 0..4 {
        let origin = size.map(|side| rng.below(side));
        let region = array::from_fn(|dim| 1 + rng.below(size[dim] - origin[dim]));
        let window = if round == 0 { Part::Whole.of(size) } else { Window { origin, region } };
        let padded = round % 2 == 1 && matches!(command, Verb::Read | Verb::Write);
        let p = transfer::P { kind, format, part: Part::Inner, padded };
        transfer::transfer(t, command, Call::Event, p, &mut picture, window)
            .with_context(|| format!("origin {:?}, region {:?}", window.origin, window.region))?;
    }
    Ok(())
}

fn sweep(t: &Ctx, Sweep { access, one_less, log_width: Sample(log_width) }: Sweep) -> Result<()> {
    let side = |log: u32, limit| -> Result<usize> {
        Ok(((1 << log) - usize::from(one_less)).min(t.device().info(limit)?).max(1))
    };
    let width = side(log_width, CL_DEVICE_IMAGE2D_MAX_WIDTH)?;
    for log_height in 0..=MOST_BITS - log_width {
        let height = side(log_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT)?;
        let desc = ImageDesc::two_d(Format::Unorm8.raw(), width, height);
        let mut picture = Format::Unorm8.track(t, desc, access.flags())?;
        access::exchange(t, &mut picture, Format::Unorm8, access)
            .with_context(|| format!("{width} by {height}"))?;
    }
    Ok(())
}
