//! What a recorded kernel captures: its arguments and execution information, as they are when it is recorded.

use super::{
    argument::{Argument, output},
    rig::{self, Mode, Rig},
    update::Field,
};
use harness::{
    cl::{
        Image, ImageDesc, Sampler,
        command_buffer::{Revision, Update},
    },
    prelude::*,
};

axis! {
    /// When the kernel object gets other arguments.
    enum Changed {
        Never = "never",
        BeforeFinalizing = "before_finalizing",
        BeforeRunning = "before_running",
        /// While a submission is held.
        InFlight = "in_flight",
        BetweenRuns = "between_runs",
        /// For a second recording of the same kernel object.
        ForAnother = "for_another",
    }
}

params! { struct P { argument: Argument, changed: Changed } }
params! { struct Sampled { updated: bool } }

/// The text of 0.9.0 does not say what a change of the kernel object does to a recorded command.
const CAPTURES: Revision = Revision(0, 9, 1);

/// Of four pixels, repeating leads to pixel 1 and clamping to pixel 3.
const SAMPLED: &str =
    "kernel void SYM(test)(global uint *out, read_only image2d_t image, sampler_t sampler) {
    *out = convert_uint_rte(read_imagef(image, sampler, (float2)(1.35f, 0.5f)).x * 255);
}";

pub fn register(suite: &mut Suite) {
    let about = "A recorded kernel keeps the arguments that it was recorded with.";
    let needs =
        |p: P| p.argument.needs() & Need::command_buffers_since(CAPTURES).when(p.changed != Changed::Never);
    rig::bare_test(suite, "command_buffer_capture", about, needs)
        .spec("OpenCL_API#clCommandNDRangeKernelKHR")
        .kernel(|p| p.argument.unit())
        .run(capture);
    let about = "A recorded kernel keeps the sampler that it was recorded with, until an update replaces it.";
    let needs = |p: Sampled| Need::images() & Field::Arguments.needs().when(p.updated);
    rig::bare_test(suite, "command_buffer_sampler", about, needs)
        .spec("OpenCL_API#clCommandNDRangeKernelKHR")
        .kernel(|_| Unit::new(SAMPLED))
        // A driver that counts the references of a sampler through a wrong pointer corrupts its heap, or hangs.
        .isolated()
        .timeout(10)
        .run(sampler);
}

fn capture(t: &Ctx, p: P) -> Result<()> {
    let (rig, kernel, one) = (Rig::new(t, Mode::InOrder)?, t.kernel()?, Range::groups(1, 1));
    let (old, new) = (p.argument.standing_for(t, 1)?, p.argument.standing_for(t, 2)?);
    let (out, other_out) = (output(t)?, output(t)?);
    // Once a buffer has been on the device, a replay that wrongly takes it gives a wrong result, and no crash.
    rig::put(t, &other_out, &[0])?;
    let change = |when| -> Result<()> {
        if p.changed == when {
            kernel.set_arg(0, &other_out)?;
            new.set(&kernel)?;
        }
        Ok(())
    };
    kernel.set_arg(0, &out)?;
    old.set(&kernel)?;
    rig.buffer.record().kernel(&kernel, &one)?;
    change(Changed::BeforeFinalizing)?;
    change(Changed::ForAnother)?;
    if p.changed == Changed::ForAnother {
        rig.buffer.record().kernel(&kernel, &one)?;
    }
    rig.buffer.finalize()?;
    change(Changed::BeforeRunning)?;
    let gate = UserEvent::new(t.context())?;
    let event = rig.queue.enqueue().after(&[&gate]).replay(&rig.buffer)?.event();
    change(Changed::InFlight)?;
    gate.complete()?;
    event.wait()?;
    old.were_used(t, "the result of the recorded arguments", &out, 1)?;
    change(Changed::BetweenRuns)?;
    harness::kits::command::await_executable(&rig.buffer);
    rig.run()?;
    old.were_used(t, "the result of the recorded arguments", &out, 1)?;
    match p.changed {
        Changed::ForAnother => new.were_used(t, "the result of the second recording", &other_out, 2),
        _ => t.expect_slice("the output that was never recorded", &other_out.read(t.queue())?, &[0]),
    }
}

fn sampler(t: &Ctx, p: Sampled) -> Result<()> {
    let (desc, pixels) =
        (ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 4, 1), [0_u8, 1, 2, 3].map(|it| [it; 4]));
    let (image, out) = (Image::from_slice(t.context(), CL_MEM_READ_ONLY, desc, &pixels)?, output(t)?);
    let sampler = |addressing| Sampler::new(t.context(), true, addressing, CL_FILTER_NEAREST);
    let (repeating, clamping) = (sampler(CL_ADDRESS_REPEAT)?, sampler(CL_ADDRESS_CLAMP_TO_EDGE)?);
    let flags = if p.updated { CL_COMMAND_BUFFER_MUTABLE_KHR } else { 0 };
    let (rig, kernel) = (Rig::with_flags(t, Mode::InOrder, flags)?, t.kernel()?);
    let reads = |what, pixel: u32| {
        rig::put(t, &out, &[0])?;
        rig.run()?;
        t.expect_slice(what, &out.read(t.queue())?, &[pixel])
    };
    kernel.set_args(&[&out, &image, &repeating])?;
    let on = if p.updated { rig.buffer.record().with_handle() } else { rig.buffer.record() };
    let recorded = on.kernel(&kernel, &Range::groups(1, 1))?;
    rig.buffer.finalize()?;
    reads("the result of the recorded arguments", 1)?;
    if p.updated {
        rig.buffer.update(&[Update::of(&recorded.command()).argument(2, &clamping)])?;
        return reads("the result of an update", 3);
    }
    if rig.buffer.revision() >= CAPTURES {
        kernel.set_arg(2, &clamping)?;
    }
    reads("the result of the recorded arguments", 1)
}
