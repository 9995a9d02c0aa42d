//! How long a sub-device lives.

use super::{create::divisible_part, expect_works};
use harness::{cl::Context, prelude::*};

axis! {
    enum History {
        Retained = "retained", Released = "released_in_use", SiblingReleased = "sibling_released",
        ParentReleased = "parent_released", Repeated = "repeated",
    }
}
params! { struct P { history: History } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("sub_device_lifetime", "A sub-device works while a reference or a queue holds it.")
        .spec("OpenCL_API#clReleaseDevice")
        .needs(|_| Need::compiler() & Need::halves())
        .isolated()
        .timeout(20)
        .cost(|_| 300)
        .run(live);
}

fn live(t: &Ctx, p: P) -> Result<()> {
    if p.history == History::Repeated {
        for _ in 0..10 {
            let halves = t.halves()?;
            Queue::new(&Context::new(&[halves[0].device()])?, 0)?.finish()?;
        }
    }
    let (part, other) = if p.history == History::ParentReleased {
        let parent = divisible_part(t, CL_DEVICE_PARTITION_EQUALLY)?;
        let half = t.caps().compute_units as isize / 2;
        (
            parent
                .device()
                .partition(&[CL_DEVICE_PARTITION_EQUALLY, half])?
                .pop()
                .context("no sub-device")?,
            parent,
        )
    } else {
        t.halves()?.into()
    };
    let device = part.device();
    let count = || device.info::<u32>(CL_DEVICE_REFERENCE_COUNT);
    if p.history == History::Retained {
        let counts = [count()?, device.with_another_reference(count)??, count()?];
        t.advise(
            "reference counts are only for debugging",
            t.expect_eq("CL_DEVICE_REFERENCE_COUNT", counts, [1, 2, 1]),
        )?;
    }
    let _kept = (!matches!(p.history, History::SiblingReleased | History::ParentReleased)).then_some(other);
    let queue = Queue::new(&Context::new(&[device])?, 0)?;
    let units = t.caps().compute_units as u32 / 2;
    t.expect_answer("CL_DEVICE_MAX_COMPUTE_UNITS", device.info(CL_DEVICE_MAX_COMPUTE_UNITS), units)?;
    if p.history == History::Released {
        part.leave_to(queue.context())?;
    }
    t.expect_answer("CL_QUEUE_DEVICE", queue.info(CL_QUEUE_DEVICE), device.raw() as usize)?;
    expect_works(t, &queue)
}
