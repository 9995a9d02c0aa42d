//! What a kernel's children are given and told: their ranges, their order, their queues and their limits.

mod order;
mod queries;
mod queues;
mod range;

use harness::{
    cl::{ClResult, Context},
    prelude::*,
};

/// A queue on the context's device, with these further `CL_QUEUE_*` bits. Every such queue supports profiling.
#[track_caller]
fn device_queue(context: &Context, bits: u64) -> ClResult<Queue> {
    Queue::with_properties(context, context.devices()[0], &[(CL_QUEUE_PROPERTIES, ON_DEVICE | bits)])
}

const ON_DEVICE: u64 = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

pub fn register(suite: &mut Suite) {
    range::register(suite);
    order::register(suite);
    queries::register(suite);
    queues::register(suite);
}
