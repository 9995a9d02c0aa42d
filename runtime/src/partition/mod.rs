//! Sub-devices, and contexts of several devices.

mod contexts;
mod create;
mod errors;
mod lifetime;
mod memory;
mod moving;
mod pair;
mod programs;
mod together;

use crate::program::answer::{answering, expect_result_on, logged};
use harness::{
    cl::{Context, Device, Program},
    device::Query,
    prelude::*,
};

pub fn register(suite: &mut Suite) {
    create::register(suite);
    errors::register(suite);
    lifetime::register(suite);
    pair::register(suite);
    programs::register(suite);
    memory::register(suite);
    moving::register(suite);
    together::register(suite);
    contexts::register(suite);
}

/// The device lists this way to partition. That depends on the host's cores, so it is no feature.
pub fn lists(way: isize) -> Need {
    let name = match way {
        CL_DEVICE_PARTITION_EQUALLY => "partitioning equally",
        CL_DEVICE_PARTITION_BY_COUNTS => "partitioning by counts",
        _ => "partitioning by affinity domain",
    };
    let is_listed = Need::asking(name, move |device| {
        let ways = device.list::<isize>(Query::Device(CL_DEVICE_PARTITION_PROPERTIES))?;
        Some(ways.contains(&way) && device.caps.compute_units > 1 && device.caps.max_sub_devices > 1)
    });
    is_listed.condition()
}

fn handles(devices: &[Device]) -> Vec<usize> {
    devices.iter().map(|device| device.raw() as usize).collect()
}

/// A program builds in the context of `queue`, and runs on it.
fn expect_works(t: &Ctx, queue: &Queue) -> Result<()> {
    let program = Program::from_text(queue.context(), &answering(42))?;
    logged(t, &program, program.build(""))?;
    expect_result_on(t, queue, &program, 42)
}

/// The context lists its devices, in any order.
fn expect_members(t: &Ctx, context: &Context) -> Result<()> {
    let devices = context.devices();
    t.expect_answer("CL_CONTEXT_NUM_DEVICES", context.info(CL_CONTEXT_NUM_DEVICES), devices.len() as u32)?;
    t.expect_answer(
        "CL_CONTEXT_DEVICES",
        context.info_vec(CL_CONTEXT_DEVICES).map(sorted),
        sorted(handles(devices)),
    )
}

fn sorted(mut handles: Vec<usize>) -> Vec<usize> {
    handles.sort_unstable();
    handles
}
