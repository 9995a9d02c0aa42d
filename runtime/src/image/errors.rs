//! Image commands that reach outside the image or join unlike images.

use super::picture::{Format, Kind};
use harness::{
    kits::{misuse::expect_refusal, tracked::Tracked},
    prelude::*,
};

axis! { enum Command { Read = "read", Write = "write", CopyFrom = "copy_from", CopyTo = "copy_to", Fill = "fill", Map = "map" } }
params! { struct Outside { command: Command, axis: usize = 0..3 } }

axis! { enum Mistake { Mismatch = "format_mismatch", Overlap = "overlap" } }
params! { struct Copying { mistake: Mistake } }

fn picture(t: &Ctx, kind: Kind, format: Format) -> Result<Tracked> {
    format.track_for_commands(t, kind, kind.desc(format))
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Outside>("image_bounds_errors", "A window that ends one pixel outside the image is refused.")
        .of_misuse()
        .spec("OpenCL_API#_image_objects")
        .needs(|_| Kind::Volume.needs())
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| {
            let (own, other) =
                (picture(t, Kind::Volume, Format::Uint8)?, picture(t, Kind::Volume, Format::Uint8)?);
            let (mut origin, region) = ([0; 3], [2; 3]);
            origin[p.axis] = own.image().desc().size[p.axis] - 1;
            let (outside, inside) = ((own.image(), origin), (other.image(), [0; 3]));
            let (host, command) = (Memory::host(t.context(), &[0_u32; 8]).ptr(), t.queue().enqueue());
            let result = match p.command {
                Command::Read => command.read_image(outside, (&host, [0; 2]), region),
                Command::Write => command.write_image(outside, (&host, [0; 2]), region),
                Command::CopyFrom => command.copy_image(outside, inside, region),
                Command::CopyTo => command.copy_image(inside, outside, region),
                Command::Fill => command.fill_image(outside, [0; 4], region),
                Command::Map => command.map_image(outside, CL_MAP_READ, region).map(|mapped| mapped.2),
            };
            expect_refusal(t, ("a window outside the image", &[CL_INVALID_VALUE]), result, || {
                own.check(t, "the image after a refused command")
            })
        });
    suite
        .test::<Copying>("image_copy_errors", "A copy between formats, or onto its own source, is refused.")
        .of_misuse()
        .spec("OpenCL_API#clEnqueueCopyImage")
        .needs(|_| Need::images())
        .cost(|_| 1)
        .run(|t, p| {
            let (own, other) =
                (picture(t, Kind::Plane, Format::Uint8)?, picture(t, Kind::Plane, Format::Unorm8)?);
            let (from, code) = match p.mistake {
                Mistake::Mismatch => (&other, CL_IMAGE_FORMAT_MISMATCH),
                Mistake::Overlap => (&own, CL_MEM_COPY_OVERLAP),
            };
            let copy =
                t.queue().enqueue().copy_image((from.image(), [0; 3]), (own.image(), [3, 3, 0]), [4, 4, 1]);
            expect_refusal(t, (p.mistake.name(), &[code]), copy, || {
                own.check(t, "the image after a refused copy")
            })
        });
}
