//! Host memory whose row and slice pitch are chosen apart.

use super::picture::{Format, Kind};
use harness::{
    cl::Image,
    kits::tracked::{gather, scatter},
    prelude::*,
};

axis! { enum Use { Read = "read", Write = "write", Copied = "copy_host_ptr", Used = "use_host_ptr" } }
axis! { enum Pitch { Zero = "zero", Tight = "tight", Padded = "padded" } }
params! {
    struct P { kind: Kind = [Kind::Lines, Kind::Planes, Kind::Volume], call: Use, row: Pitch, slice: Pitch }
}

impl Pitch {
    /// The argument and the distance that it means, where `least` holds the data and grows by `step`.
    fn of(self, least: usize, step: usize) -> (usize, usize) {
        match self {
            Self::Zero => (0, least),
            Self::Tight => (least, least),
            Self::Padded => (least + step, least + step),
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_pitches", "Rows and slices lie where each pitch says, or its default.")
        .spec("OpenCL_API#clEnqueueReadImage")
        .also_checks(&[DESCRIPTOR])
        .needs(|p| p.kind.needs())
        .cost(|_| 1)
        .wimpy_pairs()
        .also_wimpy(|p| p.kind == Kind::Lines && p.row == Pitch::Tight)
        .run(|t, p| {
            let verdict = transfer(t, p);
            match p.call {
                Use::Copied | Use::Used => verdict.citing(DESCRIPTOR),
                _ if p.kind == Kind::Lines && p.slice == Pitch::Padded => {
                    t.advise("drivers commonly put the layers of a 1D array a row pitch apart", verdict)
                }
                _ => verdict,
            }
        });
}

const DESCRIPTOR: &str = "OpenCL_API#image-descriptor";

fn transfer(t: &Ctx, p: P) -> Result<()> {
    let (mut desc, flags) = (p.kind.desc(Format::Uint8), t.probe(|device| p.kind.host_flags(device)));
    let (row, row_bytes) = p.row.of(desc.size[0] * desc.pixel_bytes(), 3 * desc.pixel_bytes());
    let rows = if p.kind == Kind::Lines { 1 } else { desc.size[1] };
    let pitches = [row, p.slice.of(rows * row_bytes, row_bytes).0];
    let (layout, bytes) = desc.layout(desc.size, pitches);
    let mut stored = t.rng().vec::<u8>(2 * layout.end(bytes));
    let (host, command) = (Memory::host(t.context(), &stored), t.queue().enqueue().blocking(true));
    let describe = || format!("row pitch {}, slice pitch {}", pitches[0], pitches[1]);
    let image = match p.call {
        Use::Read => {
            let pixels = t.rng().vec::<u8>(desc.bytes());
            let image = Image::from_slice(t.context(), flags, desc, &pixels)?;
            command.read_image((&image, [0; 3]), (&host.ptr(), pitches), desc.size)?;
            scatter(&mut stored, layout, bytes, &pixels);
            return t.expect_slice("the host's memory", &host.load(), &stored).with_context(describe);
        }
        Use::Write => {
            let image = Image::new(t.context(), flags, desc)?;
            command.write_image((&image, [0; 3]), (&host.ptr(), pitches), desc.size)?;
            image
        }
        Use::Copied | Use::Used => {
            desc.pitches = pitches;
            let how = if p.call == Use::Used { CL_MEM_USE_HOST_PTR } else { CL_MEM_COPY_HOST_PTR };
            Image::create(t.context(), flags | how, desc, host.ptr())?
        }
    };
    t.expect_slice("the pixels", &image.read(t.queue())?, &gather(&stored, layout, bytes))
        .with_context(describe)
}
