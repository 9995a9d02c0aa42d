//! Creating and asking queues on the device.

use harness::{device::Version, prelude::*};

params! { struct P { default: bool, profiling: bool, sized: bool } }

/// Far less than any device prefers. `device_queue` tries the large sizes.
const SIZE: u64 = 200;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("queue_create_on_device", "A queue on the device reports what it was created with.")
        .of_queries()
        .spec("OpenCL_API#clGetCommandQueueInfo")
        .also_checks(&["OpenCL_API#clCreateCommandQueueWithProperties"])
        .needs(|_| Need::device_enqueue())
        .cost(|_| 5)
        .run(create);
}

fn create(t: &Ctx, p: P) -> Result<()> {
    // A default queue belongs to the context, so the case has one of its own.
    let (context, device) = (t.new_context()?, t.device());
    let bits = CL_QUEUE_ON_DEVICE
        | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
        | (CL_QUEUE_ON_DEVICE_DEFAULT * u64::from(p.default))
        | (CL_QUEUE_PROFILING_ENABLE * u64::from(p.profiling));
    let list = &[(CL_QUEUE_PROPERTIES, bits), (CL_QUEUE_SIZE, SIZE)][..1 + usize::from(p.sized)];
    let queue = Queue::with_properties(&context, device, list)?;
    t.expect_answer("CL_QUEUE_CONTEXT", queue.info(CL_QUEUE_CONTEXT), context.raw() as usize)?;
    t.expect_answer("CL_QUEUE_DEVICE", queue.info(CL_QUEUE_DEVICE), device.raw() as usize)?;
    t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), bits)?;
    let is_held = queue.info::<u32>(CL_QUEUE_REFERENCE_COUNT).map(|count| count > 0);
    t.expect_answer("CL_QUEUE_REFERENCE_COUNT is positive", is_held, true)?;
    if t.caps().version >= Version(3, 0) {
        let given = list.iter().flat_map(|&(name, value)| [name.into(), value]).chain([0]).collect();
        t.expect_answer(
            "CL_QUEUE_PROPERTIES_ARRAY",
            queue.info_vec::<u64>(CL_QUEUE_PROPERTIES_ARRAY),
            given,
        )?;
    }
    Ok(())
}
