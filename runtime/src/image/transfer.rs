//! The commands on images. The pixels around a window must stay.

use super::picture::{Format, Kind};
use crate::call::Call;
use harness::{
    cl::{Image, ImageDesc},
    kits::{
        command::Command,
        tracked::{Backing, Tracked, Window, gather, scatter},
    },
    prelude::*,
};
use std::array;

axis! {
    enum Verb {
        Read = "read", Write = "write", Copy = "copy", Fill = "fill", ToBuffer = "copy_to_buffer",
        FromBuffer = "copy_from_buffer", Map = "map",
    }
}

axis! { enum Part { Whole = "whole", Inner = "inner", LastPixel = "last_pixel" } }

impl Part {
    fn of(self, size: [usize; 3]) -> Window {
        let (origin, region) = match self {
            Self::Whole => ([0; 3], size),
            Self::Inner => (size.map(|n| n / 3), size.map(|n| n.div_ceil(2))),
            Self::LastPixel => (size.map(|n| n - 1), [1; 3]),
        };
        Window { origin, region }
    }
}

params! { struct P { kind: Kind, format: Format, part: Part, padded: bool } }
params! { struct Create { kind: Kind, format: Format, host_ptr: Backing = [Backing::Copied, Backing::Allocated, Backing::Used], padded: bool } }
params! { struct Longest { kind: Kind, axis: usize = 0..3 } }

pub fn register(suite: &mut Suite) {
    for &verb in Verb::ALL {
        let on_host = matches!(verb, Verb::Read | Verb::Write | Verb::Map);
        suite
            .test::<P>(
                format!("image_{verb}"),
                format!("An image's {verb} command touches exactly its pixels."),
            )
            .spec("OpenCL_API#_image_objects")
            .keep(move |p| !p.padded || matches!(verb, Verb::Read | Verb::Write))
            .needs(|p| p.format.needs(p.kind, CL_MEM_READ_WRITE))
            .needs(move |p| p.format.listed(p.kind, CL_MEM_READ_ONLY).when(verb == Verb::Copy))
            .cost(|_| 3)
            .timeout(20)
            .wimpy_pairs()
            .run(move |t, p| {
                let mut picture = p.format.track(t, p.kind.desc(p.format), CL_MEM_READ_WRITE)?;
                let window = p.part.of(picture.image().desc().size);
                let calls = if on_host { Call::ALL } else { &Call::QUEUED };
                // Waiting does not depend on the format, and a driver that hangs there costs a deadline a case.
                let mut calls =
                    calls.iter().filter(|&&call| call != Call::Gated || p.format == Format::Uint8);
                calls.try_for_each(|&call| transfer(t, verb, call, p, &mut picture, window))
            });
    }
    suite
        .test::<Create>(
            "image_create",
            "An image starts with the host's pixels, at any pitch, and describes itself.",
        )
        .spec("OpenCL_API#image-descriptor")
        .needs(|p| p.format.needs(p.kind, CL_MEM_READ_WRITE))
        .cost(|_| 1)
        .wimpy_pairs()
        .run(create);
    suite
        .test::<Longest>(
            "image_longest",
            "Every command reaches the far edge of an image as long as the device allows.",
        )
        .spec("OpenCL_API#device-queries-table")
        .keep(|p| p.kind.desc(Format::Uint8).size[p.axis] > 1)
        .needs(|_| Need::images())
        .cost(|_| 40)
        .run(longest);
}

fn transfer(t: &Ctx, verb: Verb, call: Call, p: P, picture: &mut Tracked, window: Window) -> Result<()> {
    let (desc, Window { origin, region }) = (picture.image().desc(), window);
    t.note("command", format_args!("{verb}, {call}: {region:?} at {origin:?}"));
    let pitches = if p.padded { p.kind.padded(region, desc.pixel_bytes()) } else { [0; 2] };
    let (layout, bytes) = desc.layout(region, pitches);
    let (old, at) = (picture.pixels(window), (picture.image(), origin));
    let mut new = p.format.random(t, old.len());
    let mut around = t.poison::<u8>(layout.end(bytes) + pitches[0].max(pitches[1]) * 3 + 64);
    let host = Memory::host(t.context(), &around);
    let offset = 3 * desc.pixel_bytes();
    match verb {
        Verb::Read => {
            call.make(t, Command::ReadImage, |c| c.read_image(at, (&host.ptr(), pitches), region))?;
            scatter(&mut around, layout, bytes, &old);
            return t.expect_slice("the host's memory", &host.load(), &around);
        }
        Verb::ToBuffer => {
            let mut to = Backing::Copied.track(t, old.len() + 2 * offset)?;
            call.make(t, Command::ImageToBuffer, |c| {
                c.copy_image_to_buffer(at, (to.buffer(), offset), region)
            })?;
            to.put(offset, &old);
            return to.check(t, "the buffer");
        }
        Verb::Write => {
            scatter(&mut around, layout, bytes, &new);
            host.store(&around);
            call.make(t, Command::WriteImage, |c| c.write_image(at, (&host.ptr(), pitches), region))?;
        }
        Verb::FromBuffer => {
            let from =
                Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &[&around[..offset], &new].concat())?;
            call.make(t, Command::BufferToImage, |c| c.copy_buffer_to_image((&from, offset), at, region))?;
        }
        Verb::Copy => {
            let from = p.format.track(t, desc, CL_MEM_READ_ONLY)?;
            let source = Window { origin: origin.map(|start| start / 2), region };
            call.make(t, Command::CopyImage, |c| c.copy_image((from.image(), source.origin), at, region))?;
            new = from.pixels(source);
        }
        Verb::Fill => {
            let pixel = &new[..desc.pixel_bytes()];
            let scaled = |value: u32| {
                if p.format == Format::Unorm8 { (value as f32 / 255.0).to_bits() } else { value }
            };
            call.make(t, Command::FillImage, |c| {
                c.fill_image(at, p.format.channels(pixel).map(scaled), region)
            })?;
            new = pixel.repeat(region.iter().product());
        }
        Verb::Map => {
            let (mapping, pitches) = call.make_with(t, Command::MapImage, |command| {
                let (mapping, pitches, enqueued) =
                    command.map_image(at, CL_MAP_READ | CL_MAP_WRITE, region)?;
                Ok(((mapping, pitches), enqueued))
            })?;
            let layout = desc.layout(region, pitches).0;
            let seen = gather(&mapping.load(), layout, bytes);
            layout
                .rows(bytes)
                .zip(new.chunks(bytes[0]))
                .for_each(|(row, pixels)| mapping.store(row.start, pixels));
            t.queue().enqueue().unmap(mapping)?;
            t.expect_slice(&format!("the mapping with pitches {pitches:?}"), &seen, &old)?;
        }
    }
    picture.put_pixels(window, &new);
    picture.check(t, "the image")
}

fn create(t: &Ctx, p: Create) -> Result<()> {
    let mut desc = p.kind.desc(p.format);
    p.format.require(t, CL_MEM_READ_WRITE, desc.kind)?;
    if p.padded {
        desc.pitches = p.kind.padded(desc.size, desc.pixel_bytes());
    }
    let (layout, bytes) = desc.layout(desc.size, desc.pitches);
    let stored = p.format.random(t, 2 * layout.end(bytes));
    let host = Memory::host(t.context(), &stored);
    let image = Image::create(t.context(), CL_MEM_READ_WRITE | p.host_ptr.flags(), desc, host.ptr())?;
    if p.host_ptr != Backing::Used {
        host.store(&t.poison(host.len()));
    }
    let [width, second, third] = desc.size;
    let expected = match p.kind {
        Kind::Line => [width, 0, 0, 0],
        Kind::Lines => [width, 0, 0, second],
        Kind::Plane => [width, second, 0, 0],
        Kind::Planes => [width, second, 0, third],
        Kind::Volume => [width, second, third, 0],
    };
    let sizes = [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE]
        .map(|query| image.info::<usize>(query));
    let sizes = sizes.into_iter().collect::<Result<Vec<_>, _>>()?;
    t.expect_slice("the pixels", &image.read(t.queue())?, &gather(&stored, layout, bytes))?;
    t.expect_eq("CL_MEM_TYPE", image.object().info(CL_MEM_TYPE)?, desc.kind)?;
    t.expect_eq("CL_IMAGE_FORMAT", image.info(CL_IMAGE_FORMAT)?, desc.format)?;
    t.expect_eq("CL_IMAGE_ELEMENT_SIZE", image.info(CL_IMAGE_ELEMENT_SIZE)?, desc.pixel_bytes())?;
    t.expect_eq("the width, height, depth and array size", &sizes[..], &expected[..])
}

fn longest(t: &Ctx, Longest { kind, axis }: Longest) -> Result<()> {
    let limit = match (kind, axis) {
        (Kind::Volume, _) => {
            [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH][axis]
        }
        (_, 0) => CL_DEVICE_IMAGE2D_MAX_WIDTH,
        (Kind::Plane | Kind::Planes, 1) => CL_DEVICE_IMAGE2D_MAX_HEIGHT,
        _ => CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    };
    let length = t.device().info::<usize>(limit)?.min(1 << 16);
    let small = kind.desc(Format::Uint8);
    let size = array::from_fn(|dim| if dim == axis { length } else { small.size[dim].min(3) });
    let mut picture = Format::Uint8.track(t, ImageDesc { size, ..small }, CL_MEM_READ_WRITE)?;
    let region = size.map(|n| n.min(16));
    let strip = Window { origin: array::from_fn(|dim| size[dim] - region[dim]), region };
    let p = P { kind, format: Format::Uint8, part: Part::Inner, padded: false };
    Verb::ALL.iter().try_for_each(|&verb| transfer(t, verb, Call::Event, p, &mut picture, strip))
}
