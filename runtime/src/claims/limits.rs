//! The least values of the full profile, and the zeros of a feature that is absent.

use super::TABLE;
use crate::table::Row;
use harness::{
    device::{Caps, Query},
    prelude::*,
};

#[derive(Clone, Copy, Debug)]
struct Limit {
    id: u32,
    /// The least value in OpenCL 1.2, if it has the query, and from 2.0 on.
    least: (Option<u64>, u64),
    /// The feature without which the value is 0.
    feature: fn(&Caps) -> bool,
}

macro_rules! limits {
    ($($feature:expr => { $($name:ident: $old:expr, $new:expr;)+ })+) => {
        const LIMITS: &[Row<Limit>] =
            &[$($(Row(stringify!($name), Limit { id: $name, least: ($old, $new), feature: $feature })),+),+];
    };
}

limits! {
    |_| true => {
        CL_DEVICE_MAX_COMPUTE_UNITS: Some(1), 1;
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: Some(3), 3;
        CL_DEVICE_MAX_WORK_GROUP_SIZE: Some(1), 1;
        CL_DEVICE_MAX_MEM_ALLOC_SIZE: Some(128 << 20), 32 << 20;
        CL_DEVICE_MAX_PARAMETER_SIZE: Some(1024), 1024;
        CL_DEVICE_MEM_BASE_ADDR_ALIGN: Some(1024), 1024;
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: Some(64 << 10), 64 << 10;
        CL_DEVICE_LOCAL_MEM_SIZE: Some(32 << 10), 32 << 10;
    }
    |caps| caps.images => {
        CL_DEVICE_IMAGE2D_MAX_WIDTH: Some(8192), 16384;
        CL_DEVICE_IMAGE2D_MAX_HEIGHT: Some(8192), 16384;
        CL_DEVICE_IMAGE3D_MAX_DEPTH: Some(2048), 2048;
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: Some(2048), 2048;
        CL_DEVICE_MAX_SAMPLERS: Some(16), 16;
    }
    |caps| caps.read_write_images => { CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: None, 64; }
    |caps| caps.program_scope_variables => { CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: None, 64 << 10; }
    |caps| caps.device_enqueue => {
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: None, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: None, 16 << 10;
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: None, 256 << 10;
        CL_DEVICE_MAX_ON_DEVICE_QUEUES: None, 1;
        CL_DEVICE_MAX_ON_DEVICE_EVENTS: None, 1024;
    }
}

params! { struct P { query: Row<Limit> = LIMITS.iter().copied() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_limit",
            "A limit is at least the full profile's minimum, and 0 without its feature.",
        )
        .spec(TABLE)
        .needs(|p| Need::opencl(2, 0).when(p.query.1.least.0.is_none()))
        .needs(|_| {
            Need::asking("the full profile", |device| {
                let is_full = device.text(Query::Device(CL_DEVICE_PROFILE))? == "FULL_PROFILE";
                Some(is_full && device.caps.kind != CL_DEVICE_TYPE_CUSTOM)
            })
        })
        .cost(|_| 1)
        .run(|t, P { query: Row(name, limit) }| {
            let (value, major) = (t.device().number(limit.id)?, t.caps().version.0);
            if !(limit.feature)(t.caps()) {
                return t
                    .expect(value == 0 || major < 3, format_args!("{name} is {value} without its feature"));
            }
            let least = limit.least.0.filter(|_| major < 2).unwrap_or(limit.least.1);
            t.expect(value >= least, format_args!("{name} is {value}, below the minimum of {least}"))
        });
    suite
        .test::<()>("device_memory_sizes", "The largest allocation fits in global memory.")
        .spec(TABLE)
        .cost(|()| 1)
        .run(|t, ()| {
            let (largest, all) = (t.caps().max_alloc_size, t.device().number(CL_DEVICE_GLOBAL_MEM_SIZE)?);
            t.expect(largest <= all, format_args!("an allocation may have {largest} of {all} bytes"))
        });
}
