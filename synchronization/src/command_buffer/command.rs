//! Each recorded command does what it does when it is enqueued.

use super::{
    operands::{alone, result, write},
    rig::{self, BYTES, Mode, Rig},
};
use harness::{
    cl::{Image, ImageDesc, Pitched},
    kits::{
        command::{Command, Medium},
        tracked::Object,
    },
    prelude::*,
};

axis! {
    enum Shape {
        OneD = "1d", OverBuffer = "1d_buffer", OneDArray = "1d_array", TwoD = "2d", TwoDArray = "2d_array", ThreeD = "3d",
    }
}

params! { struct Whole { command: Command = Command::RECORDABLE, queue: Mode } }
params! { struct Part { command: Command = Command::RECORDABLE, image: Option<Shape> } }

pub fn register(suite: &mut Suite) {
    let about =
        "A recorded command does nothing until it is replayed, and then reads what its source holds by then.";
    rig::test(suite, "command_buffer_command", about, |p: Whole| {
        p.command.needs_to_record() & p.queue.needs()
    })
    .spec("OpenCL_API#_recording_commands_to_a_command_buffer")
    .also_checks(&[
        "OpenCL_API#clCommandCopyBufferKHR",
        "OpenCL_API#clCommandCopyBufferRectKHR",
        "OpenCL_API#clCommandCopyBufferToImageKHR",
        "OpenCL_API#clCommandCopyImageKHR",
        "OpenCL_API#clCommandCopyImageToBufferKHR",
        "OpenCL_API#clCommandFillBufferKHR",
        "OpenCL_API#clCommandFillImageKHR",
        "OpenCL_API#clCommandSVMMemcpyKHR",
        "OpenCL_API#clCommandSVMMemFillKHR",
    ])
    .run(whole);
    let about =
        "With offsets, pitches and each size of pattern, a replay changes what the enqueued command changes.";
    rig::bare_test(suite, "command_buffer_region", about, |p: Part| p.command.needs_to_record())
        .spec("OpenCL_API#_recording_commands_to_a_command_buffer")
        .keep(|p| !p.command.is_kernel() && p.image.is_some() == p.command.uses(Medium::Image))
        .run(part);
}

fn whole(t: &Ctx, p: Whole) -> Result<()> {
    let (rig, recorded, enqueued) = (Rig::new(t, p.queue)?, alone(t, p.command)?, alone(t, p.command)?);
    let fresh = |source| -> Result<_> {
        let bytes = t.rng().vec(BYTES);
        write(t, source, &bytes)?;
        Ok(result(p.command, bytes))
    };
    fresh(&recorded.source)?;
    recorded.record(rig.buffer.record())?;
    let expected = fresh(&enqueued.source)?;
    enqueued.enqueue(rig.queue.enqueue())?;
    rig.buffer.finalize()?;
    rig.queue.finish()?;
    t.go_on(t.expect_slice(
        "the target before a replay",
        &recorded.target.read(t.queue())?,
        &t.poison(BYTES),
    ))?;
    t.go_on(t.expect_slice(
        "a command enqueued while recording",
        &enqueued.target.read(t.queue())?,
        &expected,
    ))?;
    for what in ["the target after the first replay", "the target after a later replay"] {
        let expected = fresh(&recorded.source)?;
        write(t, &recorded.target, &t.poison(BYTES))?;
        rig.run()?;
        t.expect_slice(what, &recorded.target.read(t.queue())?, &expected)?;
    }
    Ok(())
}

impl Shape {
    fn desc(self) -> ImageDesc {
        let (kind, size) = match self {
            Self::OneD => (CL_MEM_OBJECT_IMAGE1D, [256, 1, 1]),
            Self::OverBuffer => (CL_MEM_OBJECT_IMAGE1D_BUFFER, [256, 1, 1]),
            Self::OneDArray => (CL_MEM_OBJECT_IMAGE1D_ARRAY, [32, 8, 1]),
            Self::TwoD => (CL_MEM_OBJECT_IMAGE2D, [32, 8, 1]),
            Self::TwoDArray => (CL_MEM_OBJECT_IMAGE2D_ARRAY, [8, 8, 4]),
            Self::ThreeD => (CL_MEM_OBJECT_IMAGE3D, [8, 8, 4]),
        };
        ImageDesc::new(kind, [CL_RGBA, CL_UNSIGNED_INT8], size)
    }
}

fn holding(t: &Ctx, medium: Medium, shape: Option<Shape>, bytes: &[u8]) -> Result<Object> {
    let Some(shape) = shape.filter(|_| medium == Medium::Image) else {
        return Ok(medium.holding(t.queue(), bytes)?);
    };
    let (flags, desc) = (CL_MEM_READ_WRITE, shape.desc());
    t.require(&Need::image_format("CL_RGBA, CL_UNSIGNED_INT8", desc.format, flags, desc.kind))?;
    Ok(match shape {
        Shape::OverBuffer => {
            Image::over(&Buffer::from_slice(t.context(), flags, bytes)?, flags, desc)?.into()
        }
        _ => Image::from_slice(t.context(), flags, desc, bytes)?.into(),
    })
}

fn part(t: &Ctx, p: Part) -> Result<()> {
    let (mut rng, size) = (t.rng(), p.image.map_or([1; 3], |shape| shape.desc().size));
    let within = |part: fn(usize) -> usize| size.map(|edge| if edge == 1 { 0 } else { part(edge) });
    let (from_at, to_at, region) =
        (within(|_| 1), within(|edge| edge / 2), within(|edge| edge / 2).map(|n| n.max(1)));
    let boxes =
        [([3, 1, 2], [20, 100]), ([1, 2, 1], [24, 144])].map(|(origin, pitches)| Pitched { origin, pitches });
    let fills = matches!(p.command, Command::Fill | Command::SvmFill);
    // The widest pattern is a vector of sixteen 64-bit numbers.
    let patterns = if fills { 7 + usize::from(t.caps().int64) } else { 1 };
    for width in (0..patterns).map(|power| 1 << power) {
        let (before, pattern, colour) = (rng.vec(BYTES), rng.vec(width), [1, 2, 3, 200]);
        let from = holding(t, p.command.source(), p.image, &rng.vec(BYTES))?;
        // Both builders have a method of the same name and arguments for each command.
        macro_rules! issue {
            ($on:expr, $to:ident) => {
                match p.command {
                    Command::Copy => $on.copy((from.buffer(), 7), ($to.buffer(), 130), 501),
                    Command::Fill => $on.fill($to.buffer(), &pattern, 2 * width, 5 * width),
                    Command::CopyRect => {
                        $on.copy_rect((from.buffer(), boxes[0]), ($to.buffer(), boxes[1]), [13, 3, 4])
                    }
                    Command::CopyImage => {
                        $on.copy_image((from.image(), from_at), ($to.image(), to_at), region)
                    }
                    Command::FillImage => $on.fill_image(($to.image(), from_at), colour, region),
                    Command::ImageToBuffer => {
                        $on.copy_image_to_buffer((from.image(), from_at), ($to.buffer(), 12), region)
                    }
                    Command::BufferToImage => {
                        $on.copy_buffer_to_image((from.buffer(), 12), ($to.image(), to_at), region)
                    }
                    Command::SvmCopy => $on.svm_copy(&$to.memory().at(130), &from.memory().at(7), 501),
                    _ => $on.svm_fill(&$to.memory().at(2 * width), &pattern, 5 * width),
                }
            };
        }
        let target = || holding(t, p.command.target(), p.image, &before);
        let (enqueued, recorded, rig) = (target()?, target()?, Rig::new(t, Mode::InOrder)?);
        match issue!(t.queue().enqueue(), enqueued) {
            Ok(command) => command.wait()?,
            Err(error) => return Err(t.inconclusive(format_args!("nothing to compare with, since {error}"))),
        }
        issue!(rig.buffer.record(), recorded)?;
        rig.buffer.finalize()?;
        rig.run()?;
        let [got, expected] = [recorded.read(t.queue())?, enqueued.read(t.queue())?];
        t.expect_slice("the target, against that of the enqueued command", &got, &expected)?;
    }
    Ok(())
}
