//! Creating and releasing contexts.

use crate::destructors::Destructors;
use harness::{cl::Context, prelude::*};

params! { struct P { contexts: usize = [1, 3] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "context_create",
            "Contexts of one device describe themselves, and each works after another is released.",
        )
        .spec("OpenCL_API#context-info-table")
        .run(|t, p| {
            let mut contexts = (0..p.contexts).map(|_| t.new_context()).collect::<Result<Vec<_>, _>>()?;
            let platform = t.device().info::<usize>(CL_DEVICE_PLATFORM)?;
            while let Some(context) = contexts.pop() {
                t.expect_answer("CL_CONTEXT_NUM_DEVICES", context.info(CL_CONTEXT_NUM_DEVICES), 1_u32)?;
                t.expect_answer(
                    "CL_CONTEXT_DEVICES",
                    context.info_vec(CL_CONTEXT_DEVICES),
                    vec![t.device().raw() as usize],
                )?;
                let properties = vec![CL_CONTEXT_PLATFORM as usize, platform, 0];
                t.expect_answer(
                    "CL_CONTEXT_PROPERTIES",
                    context.info_vec(CL_CONTEXT_PROPERTIES),
                    properties,
                )?;
                round_trip(t, &context)?;
            }
            Ok(())
        });
    suite
        .test::<()>("context_destructor", "A released context's destructors run once, last first.")
        .spec("OpenCL_API#clSetContextDestructorCallback")
        .needs(|()| Need::opencl(3, 0))
        .run(|t, ()| {
            let context = t.new_context()?;
            let destructors =
                Destructors::register(context.raw() as usize, |callback| context.on_destroy(callback))?;
            round_trip(t, &context)?;
            destructors.expect_none(t, "before the release")?;
            drop(context);
            destructors.expect_all(t)
        });
}

fn round_trip(t: &Ctx, context: &Context) -> Result<()> {
    let (values, queue) = (t.rng().vec::<u32>(67), Queue::new(context, 0)?);
    t.expect_slice(
        "a buffer",
        &Buffer::from_slice(context, CL_MEM_READ_WRITE, &values)?.read(&queue)?,
        &values,
    )
}
