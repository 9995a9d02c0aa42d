//! Every command on images of every format and storage, and the commands that their flags forbid.

use super::{
    immutable,
    picture::{Format, Kind},
    texel::{Data, Texel},
    transfer::Part,
};
use crate::buffer::flags::{Commands, HostPtr, Restriction, Touch, plain_bytes};
use harness::{
    cl::{ClResult, Enqueue, Image, ImageDesc},
    kits::tracked::{Tracked, Window, gather},
    prelude::*,
};

axis! {
    enum Verb {
        Read = "read", MapRead = "map_read", Write = "write", MapWrite = "map_write", MapInvalidate = "map_invalidate",
        CopyFrom = "copy_from", ToBuffer = "copy_to_buffer", Fill = "fill", CopyTo = "copy_to",
        FromBuffer = "copy_from_buffer",
    }
}
params! { struct P { kind: Kind, restriction: Restriction, commands: Commands, host_ptr: HostPtr } }

impl P {
    fn flags(self, t: &Ctx) -> u64 {
        let access = t.probe(|device| self.kind.host_flags(device));
        self.restriction.flags() | if self.restriction == Restriction::Immutable { 0 } else { access }
    }

    fn verbs(self) -> impl Iterator<Item = Verb> {
        Verb::ALL.iter().copied().filter(move |verb| self.restriction.judges(verb.touch()) == self.commands)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "image_restricted",
            "An image serves the commands that its flags allow, and refuses the others.",
        )
        .impact(|p| p.commands.impact())
        .spec("OpenCL_API#memory-flags-table")
        .keep(|p| p.restriction.goes_with(p.host_ptr, p.commands))
        .needs(|p| p.kind.needs() & p.restriction.needs())
        .cost(|_| 10)
        .wimpy_pairs()
        .run(|t, p| {
            if p.restriction == Restriction::Immutable {
                immutable::require_format(t, p.kind)?;
            }
            for verb in p.verbs() {
                for &blocking in verb.touch().blockings() {
                    let step = attempt(t, p, p.kind.desc(Format::Uint8), verb, blocking);
                    t.go_on(step.with_context(|| format!("blocking {blocking}")))?;
                }
            }
            Ok(())
        });
    suite
        .test::<P>("image_format_commands", "Each command moves the pixels of every listed format.")
        .impact(|p| p.commands.impact())
        .spec("OpenCL_API#_image_objects")
        .keep(|p| matches!(p.restriction, Restriction::None | Restriction::Immutable))
        .keep(|p| p.restriction.goes_with(p.host_ptr, p.commands))
        .needs(|p| p.kind.needs() & p.restriction.needs())
        .cost(|_| 300)
        .run(every_format);
}

fn every_format(t: &Ctx, p: P) -> Result<()> {
    let mut small = p.kind.desc(Format::Uint8);
    small.size = small.size.map(|n| n.min(7));
    let list = |flags| Image::formats(t.context(), flags, small.kind);
    let (own, readable) = (list(p.flags(t))?, list(CL_MEM_READ_ONLY)?);
    // Editions of the specification differ on whether an `x` channel takes room.
    let core = Texel::all().filter(|texel| !texel.0.is_padded() || texel.1 >= Data::Packed565);
    let extended = ("rgba_unorm2_101010".to_owned(), [CL_RGBA, ImageDesc::UNORM_INT_2_101010]);
    let all = core.map(|texel| (texel.name(), texel.raw())).chain([extended]);
    let listed = Vec::from_iter(all.filter(|(_, format)| own.contains(format) && readable.contains(format)));
    if listed.is_empty() {
        return Err(t.skip("needs a listed format"));
    }
    for (name, format) in listed {
        // A fill converts its colour, which `image_format_fill` checks.
        for verb in p.verbs().filter(|&verb| verb != Verb::Fill) {
            t.go_on(attempt(t, p, ImageDesc { format, ..small }, verb, true).context(name.clone()))?;
        }
        t.still_alive();
    }
    Ok(())
}

fn attempt(t: &Ctx, p: P, desc: ImageDesc, verb: Verb, blocking: bool) -> Result<()> {
    // The top bits of some packed types are undefined.
    let mask = if matches!(desc.format[1], CL_UNORM_SHORT_555 | CL_UNORM_INT_101010) { 0x3f } else { 0xff };
    let defined = |bytes: Vec<u8>| Vec::from_iter(bytes.iter().map(|byte| byte & mask));
    let (bytes, context) = (defined(plain_bytes(t, desc.bytes())), t.context());
    let image = Image::create(context, p.flags(t) | p.host_ptr.flags(), desc, p.host_ptr.pointer(t, &bytes))?;
    let spare = Image::from_slice(context, CL_MEM_READ_ONLY, desc, &bytes)?;
    let copy = |from, to| t.queue().enqueue().copy_image((from, [0; 3]), (to, [0; 3]), desc.size)?.wait();
    let (mut picture, window) = (Tracked::new(image.into(), bytes), Part::Inner.of(desc.size));
    let object = picture.object().clone();
    if !p.host_ptr.has_pointer() {
        copy(&spare, object.image())?;
    }
    let old = picture.pixels(window);
    let new = if verb == Verb::Fill {
        plain_bytes(t, 4).repeat(old.len() / 4)
    } else {
        defined(plain_bytes(t, old.len()))
    };
    let outcome =
        verb.make(t, p.commands, t.queue().enqueue().blocking(blocking), object.image(), window, &new);
    p.commands.judge(t, (verb.name(), &old), outcome.map(|seen| seen.map(defined)), |has_run| {
        if has_run && verb.touch().writes() {
            picture.put_pixels(window, &new);
        }
        copy(object.image(), &spare)?;
        t.expect_slice(&format!("the image after {verb}"), &defined(spare.read(t.queue())?), picture.model())
    })
}

impl Verb {
    fn touch(self) -> Touch {
        match self {
            _ if self <= Self::MapRead => Touch::HostReads,
            _ if self <= Self::MapInvalidate => Touch::HostWrites,
            _ if self <= Self::ToBuffer => Touch::DeviceReads,
            _ => Touch::DeviceWrites,
        }
    }

    /// Writes `new`, or gives the pixels that it sees, or both.
    fn make(
        self,
        t: &Ctx,
        commands: Commands,
        on: Enqueue,
        image: &Image,
        window: Window,
        new: &[u8],
    ) -> ClResult<Option<Vec<u8>>> {
        let (Window { origin, region }, desc, context) = (window, image.desc(), t.context());
        let (at, host) = ((image, origin), Memory::host(context, new));
        let other = || Image::from_slice(context, CL_MEM_READ_ONLY, ImageDesc { size: region, ..desc }, new);
        let map = |on: Enqueue, flags| {
            let (mapping, pitches, enqueued) = on.map_image(at, flags, region)?;
            enqueued.wait()?;
            let (layout, bytes) = desc.layout(region, pitches);
            let seen =
                (flags != CL_MAP_WRITE_INVALIDATE_REGION).then(|| gather(&mapping.load(), layout, bytes));
            if flags != CL_MAP_READ {
                layout
                    .rows(bytes)
                    .zip(new.chunks(bytes[0]))
                    .for_each(|(row, new)| mapping.store(row.start, new));
            }
            commands.unmap(t, mapping).map(|()| seen)
        };
        let written = match self {
            Self::MapRead => return map(on, CL_MAP_READ),
            Self::MapWrite => return map(on, CL_MAP_WRITE),
            Self::MapInvalidate => return map(on, CL_MAP_WRITE_INVALIDATE_REGION),
            Self::Read => {
                return on.read_image(at, (&host.ptr(), [0; 2]), region)?.wait().map(|()| Some(host.load()));
            }
            Self::CopyFrom => {
                let other = other()?;
                on.copy_image(at, (&other, [0; 3]), region)?;
                return other.read(t.queue()).map(Some);
            }
            Self::ToBuffer => {
                let buffer = Buffer::from_slice(context, 0, new)?;
                on.copy_image_to_buffer(at, (&buffer, 0), region)?;
                return buffer.read(t.queue()).map(Some);
            }
            Self::Write => on.write_image(at, (&host.ptr(), [0; 2]), region),
            Self::Fill => on.fill_image(at, Format::Uint8.channels(&new[..4]), region),
            Self::CopyTo => on.copy_image((&other()?, [0; 3]), at, region),
            Self::FromBuffer => {
                on.copy_buffer_to_image((&Buffer::from_slice(context, 0, new)?, 0), at, region)
            }
        };
        written?.wait().map(|()| None)
    }
}
