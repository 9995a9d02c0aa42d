//! Blocks, and what a kernel's children are given and told: their ranges, their order, their queues and their limits.

mod blocks;
mod generations;
mod order;
mod plan;
mod queries;
mod queues;
mod range;
mod several;
mod sizes;
mod times;
mod tree;

use harness::{
    cl::{ClResult, Context},
    prelude::*,
};

/// A queue on the context's device, with these further `CL_QUEUE_*` bits. Every such queue supports profiling.
#[track_caller]
fn device_queue(context: &Context, bits: u64) -> ClResult<Queue> {
    Queue::with_properties(context, context.devices()[0], &[(CL_QUEUE_PROPERTIES, ON_DEVICE | bits)])
}

/// Like [`device_queue`], but large, since a full queue may refuse a child.
fn roomy_queue(t: &Ctx, bits: u64) -> ClResult<Queue> {
    let size = t.device().info::<u32>(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)?.min(16 << 20);
    Queue::with_properties(
        t.context(),
        t.device(),
        &[(CL_QUEUE_PROPERTIES, ON_DEVICE | bits), (CL_QUEUE_SIZE, size.into())],
    )
}

const ON_DEVICE: u64 = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

pub fn register(suite: &mut Suite) {
    range::register(suite);
    order::register(suite);
    queries::register(suite);
    queues::register(suite);
    sizes::register(suite);
    blocks::register(suite);
    generations::register(suite);
    tree::register(suite);
    several::register(suite);
    times::register(suite);
}
