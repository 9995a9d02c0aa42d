//! The commands on images. The pixels around a window must stay.

use super::picture::{Format, Kind};
use crate::call::Call;
use harness::{
    cl::{Image, ImageDesc},
    kits::tracked::{Backing, Tracked, Window, gather, scatter},
    prelude::*,
};
use std::array;

axis! {
    pub enum Verb {
        Read = "read", Write = "write", Copy = "copy", Fill = "fill", ToBuffer = "copy_to_buffer",
        FromBuffer = "copy_from_buffer", Map = "map",
    }
}

impl Verb {
    fn clause(self) -> &'static str {
        match self {
            Self::Read => "OpenCL_API#clEnqueueReadImage",
            Self::Write => "OpenCL_API#clEnqueueWriteImage",
            Self::Copy => "OpenCL_API#clEnqueueCopyImage",
            Self::Fill => "OpenCL_API#clEnqueueFillImage",
            Self::ToBuffer => "OpenCL_API#clEnqueueCopyImageToBuffer",
            Self::FromBuffer => "OpenCL_API#clEnqueueCopyBufferToImage",
            Self::Map => "OpenCL_API#clEnqueueMapImage",
        }
    }

    /// The function, and the arguments that say where it works.
    fn describe(self, Window { origin, region }: Window, desc: ImageDesc) -> String {
        let offset = match self {
            Self::ToBuffer => format!(", dst_offset {}", buffer_offset(desc)),
            Self::FromBuffer => format!(", src_offset {}", buffer_offset(desc)),
            _ => String::new(),
        };
        let function = self.clause().trim_start_matches("OpenCL_API#");
        format!("{function} with origin {origin:?}, region {region:?}{offset}")
    }
}

/// Where the pixels lie in a buffer, in bytes.
fn buffer_offset(desc: ImageDesc) -> usize {
    3 * desc.pixel_bytes()
}

axis! { pub enum Part { Whole = "whole", Inner = "inner", LastPixel = "last_pixel" } }

impl Part {
    pub fn of(self, size: [usize; 3]) -> Window {
        let (origin, region) = match self {
            Self::Whole => ([0; 3], size),
            Self::Inner => (size.map(|n| n / 3), size.map(|n| n.div_ceil(2))),
            Self::LastPixel => (size.map(|n| n - 1), [1; 3]),
        };
        Window { origin, region }
    }
}

params! { pub struct P { kind: Kind, format: Format, part: Part, padded: bool } }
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
            .spec(verb.clause())
            .keep(move |p| !p.padded || matches!(verb, Verb::Read | Verb::Write))
            .needs(|p| p.format.needs_for_commands(p.kind))
            .needs(move |p| p.format.listed(p.kind, CL_MEM_READ_ONLY).when(verb == Verb::Copy))
            .cost(|_| 3)
            .timeout(20)
            .wimpy_pairs()
            .run(move |t, p| {
                let desc = p.kind.desc(p.format);
                let calls = if on_host { Call::ALL } else { &Call::QUEUED };
                // Waiting does not depend on the format, and a driver that hangs there costs a deadline a case.
                let calls = calls.iter().filter(|&&call| call != Call::Gated || p.format == Format::Uint8);
                each(t, p, desc, p.part.of(desc.size), calls.map(|&call| (verb, call)))
            });
    }
    suite
        .test::<Create>(
            "image_create",
            "An image starts with the host's pixels, at any pitch, and describes itself.",
        )
        .spec("OpenCL_API#image-descriptor")
        .needs(|p| p.format.needs_for_commands(p.kind))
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
        .needs(|p| p.kind.needs())
        .cost(|_| 40)
        .run(longest);
}

/// Makes the commands in turn. The one after a failure gets a new image, so that it is judged by itself.
fn each(
    t: &Ctx,
    p: P,
    desc: ImageDesc,
    window: Window,
    steps: impl Iterator<Item = (Verb, Call)>,
) -> Result<()> {
    let mut kept = None;
    for (verb, call) in steps {
        let mut picture = kept.map_or_else(|| p.format.track_for_commands(t, p.kind, desc), Ok)?;
        let step = transfer(t, verb, call, p, &mut picture, window);
        kept = step.is_ok().then_some(picture);
        let step = step.with_context(|| format!("{}, {}", verb.describe(window, desc), call.describe()));
        t.go_on(step.citing(verb.clause()))?;
    }
    Ok(())
}

pub fn transfer(t: &Ctx, verb: Verb, call: Call, p: P, picture: &mut Tracked, window: Window) -> Result<()> {
    let (desc, Window { origin, region }) = (picture.image().desc(), window);
    let pitches = if p.padded { p.kind.padded(region, desc.pixel_bytes()) } else { [0; 2] };
    let (layout, bytes) = desc.layout(region, pitches);
    let (old, at) = (picture.pixels(window), (picture.image(), origin));
    let mut new = p.format.random(t, old.len());
    let mut around = t.poison::<u8>(layout.end(bytes) + pitches[0].max(pitches[1]) * 3 + 64);
    let host = Memory::host(t.context(), &around);
    let offset = buffer_offset(desc);
    match verb {
        Verb::Read => {
            call.make(t, |c| c.read_image(at, (&host.ptr(), pitches), region))?;
            scatter(&mut around, layout, bytes, &old);
            return t.expect_slice("the pixels read", &host.load(), &around);
        }
        Verb::ToBuffer => {
            // A driver may take the offset for pixels, or add the origin of a sub-buffer under the image to it. With
            // room for both, that gives wrong bytes each time, and does not corrupt its heap.
            let room = offset * desc.pixel_bytes() + t.caps().base_align;
            let mut to = Backing::Copied.track(t, offset + old.len() + room)?;
            call.make(t, |c| c.copy_image_to_buffer(at, (to.buffer(), offset), region))?;
            to.put(offset, &old);
            return to.check(t, "the buffer after copy_to_buffer");
        }
        Verb::Write => {
            scatter(&mut around, layout, bytes, &new);
            host.store(&around);
            call.make(t, |c| c.write_image(at, (&host.ptr(), pitches), region))?;
        }
        Verb::FromBuffer => {
            let from =
                Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &[&around[..offset], &new].concat())?;
            call.make(t, |c| c.copy_buffer_to_image((&from, offset), at, region))?;
        }
        Verb::Copy => {
            let from = p.format.track(t, desc, CL_MEM_READ_ONLY)?;
            let source = Window { origin: origin.map(|start| start / 2), region };
            call.make(t, |c| c.copy_image((from.image(), source.origin), at, region))?;
            new = from.pixels(source);
        }
        Verb::Fill => {
            let pixel = &new[..desc.pixel_bytes()];
            let scaled = |value: u32| {
                if p.format == Format::Unorm8 { (value as f32 / 255.0).to_bits() } else { value }
            };
            call.make(t, |c| c.fill_image(at, p.format.channels(pixel).map(scaled), region))?;
            new = pixel.repeat(region.iter().product());
        }
        Verb::Map => {
            let (mapping, pitches) = call.make_with(t, |command| {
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
            t.go_on(t.expect_slice(&format!("the mapping: pitches {pitches:?}"), &seen, &old))?;
        }
    }
    picture.put_pixels(window, &new);
    picture.check(t, &format!("the image after {verb}"))
}

fn create(t: &Ctx, p: Create) -> Result<()> {
    let mut desc = p.kind.desc(p.format);
    let flags = t.probe(|device| p.kind.host_flags(device));
    p.format.require(t, flags, desc.kind)?;
    if p.padded {
        desc.pitches = p.kind.padded(desc.size, desc.pixel_bytes());
    }
    let (layout, bytes) = desc.layout(desc.size, desc.pitches);
    let stored = p.format.random(t, 2 * layout.end(bytes));
    let host = Memory::host(t.context(), &stored);
    let image = Image::create(t.context(), flags | p.host_ptr.flags(), desc, host.ptr())?;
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
    let sizes = [
        ("CL_IMAGE_WIDTH", CL_IMAGE_WIDTH),
        ("CL_IMAGE_HEIGHT", CL_IMAGE_HEIGHT),
        ("CL_IMAGE_DEPTH", CL_IMAGE_DEPTH),
        ("CL_IMAGE_ARRAY_SIZE", CL_IMAGE_ARRAY_SIZE),
    ];
    for ((name, query), size) in sizes.into_iter().zip(expected) {
        t.expect_answer(name, image.info(query), size)?;
    }
    t.expect_answer("CL_MEM_TYPE", image.object().info(CL_MEM_TYPE), desc.kind)?;
    t.expect_answer("CL_IMAGE_FORMAT", image.info(CL_IMAGE_FORMAT), desc.format)?;
    t.expect_answer("CL_IMAGE_ELEMENT_SIZE", image.info(CL_IMAGE_ELEMENT_SIZE), desc.pixel_bytes())?;
    t.expect_slice("the pixels", &image.read(t.queue())?, &gather(&stored, layout, bytes))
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
    // A step along the axis has at most 36 bytes.
    let length =
        t.device().info::<usize>(limit)?.min(t.caps().max_alloc_size as usize / 64).clamp(1, 1 << 16);
    let small = kind.desc(Format::Uint8);
    let size = array::from_fn(|dim| if dim == axis { length } else { small.size[dim].min(3) });
    let region = size.map(|n| n.min(16));
    let strip = Window { origin: array::from_fn(|dim| size[dim] - region[dim]), region };
    let p = P { kind, format: Format::Uint8, part: Part::Inner, padded: false };
    each(t, p, ImageDesc { size, ..small }, strip, Verb::ALL.iter().map(|&verb| (verb, Call::Event)))
}
