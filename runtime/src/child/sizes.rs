//! Queues on the device, of each size and as many as a context may have.

use super::ON_DEVICE;
use harness::prelude::*;

axis! { enum Size { Unspecified = "unspecified", Small = "small", Preferred = "preferred", Largest = "largest" } }
axis! { enum Count { Default = "default", Most = "most" } }
params! { struct P { size: Size, queues: Count } }

/// Beyond two queues, no more are created than fill this many bytes.
const BUDGET: u32 = 256 << 20;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_queue",
            "A context takes queues of each size on the device, which answer as they were made.",
        )
        .spec("OpenCL_API#clCreateCommandQueueWithProperties")
        .also_checks(&["OpenCL_API#clGetCommandQueueInfo"])
        .needs(|_| Need::device_enqueue())
        .run(create);
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let (context, device) = (t.new_context()?, t.device());
    let size = match p.size {
        Size::Small => 15 << 10,
        Size::Largest => device.info::<u32>(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)?,
        _ => device.info(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE)?,
    };
    let most = device.info::<u32>(CL_DEVICE_MAX_ON_DEVICE_QUEUES)?.min((BUDGET / size.max(1)).clamp(2, 1000));
    let mut queues = Vec::new();
    for index in 0..if p.queues == Count::Most { most } else { 1 } {
        let bits = ON_DEVICE | if index == 0 { CL_QUEUE_ON_DEVICE_DEFAULT } else { 0 };
        let properties = [(CL_QUEUE_PROPERTIES, bits), (CL_QUEUE_SIZE, size.into())];
        let given = &properties[..if p.size == Size::Unspecified { 1 } else { 2 }];
        queues.push((Queue::with_properties(&context, device, given)?, bits));
    }
    t.note("queues", queues.len());
    let handles = std::collections::BTreeSet::from_iter(queues.iter().map(|(queue, _)| queue.raw()));
    t.go_on(t.expect_eq("the count of different queues", handles.len(), queues.len()))?;
    for (queue, bits) in &queues {
        queue.while_retained(|| ())?;
        t.expect_answer("CL_QUEUE_CONTEXT", queue.info(CL_QUEUE_CONTEXT), context.raw() as usize)?;
        t.expect_answer("CL_QUEUE_DEVICE", queue.info(CL_QUEUE_DEVICE), device.raw() as usize)?;
        t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), *bits)?;
        match queue.info::<u32>(CL_QUEUE_SIZE) {
            Ok(got) if got > size => {
                t.advise("a driver may round a queue's size up", t.expect_eq("CL_QUEUE_SIZE", got, size))?;
            }
            answer => t.expect_answer("CL_QUEUE_SIZE", answer, size)?,
        }
    }
    Ok(())
}
