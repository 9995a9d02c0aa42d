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
        CL_DEVICE_MAX_CONSTANT_ARGS: Some(8), 8;
        CL_DEVICE_LOCAL_MEM_SIZE: Some(32 << 10), 32 << 10;
    }
    |caps| caps.images => {
        CL_DEVICE_IMAGE2D_MAX_WIDTH: Some(8192), 16384;
        CL_DEVICE_IMAGE2D_MAX_HEIGHT: Some(8192), 16384;
        CL_DEVICE_IMAGE3D_MAX_DEPTH: Some(2048), 2048;
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: Some(2048), 2048;
        CL_DEVICE_MAX_READ_IMAGE_ARGS: Some(128), 128;
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS: Some(8), 64;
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

impl Limit {
    /// The lower minimum that can be defended, and why.
    fn doubt(self, least: u64) -> Option<(u64, &'static str)> {
        match self.id {
            CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => Some((
                8192,
                "8192 was the minimum of OpenCL 1.2, and it is not settled whether it still will do",
            )),
            CL_DEVICE_MAX_WRITE_IMAGE_ARGS => Some((
                8,
                "8 was the minimum of OpenCL 1.2, and it is not settled whether it still will do \
                 (https://github.com/KhronosGroup/OpenCL-Docs/issues/1608)",
            )),
            CL_DEVICE_MAX_MEM_ALLOC_SIZE => Some((32 << 20, "today's text asks 32 MiB of every version")),
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
            | CL_DEVICE_LOCAL_MEM_SIZE
            | CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
            | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
            | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE => {
                Some((least / 1024 * 1000, "the minimum is given in KB, which may be 1,000 bytes"))
            }
            _ => None,
        }
    }

    /// Why `value` is no fault although it is below `least`.
    fn excuse(self, least: u64, value: u64) -> Option<&'static str> {
        self.doubt(least).filter(|doubt| value >= doubt.0).map(|doubt| doubt.1)
    }
}

params! { struct P { query: Row<Limit> = LIMITS.iter().copied() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_limit",
            "A limit is at least the full profile's minimum, and 0 without its feature.",
        )
        .of_queries()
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
                return t.expect(
                    value == 0 || major < 3,
                    format_args!("{name} without its feature: expected 0, got {value}"),
                );
            }
            let least = limit.least.0.filter(|_| major < 2).unwrap_or(limit.least.1);
            let verdict =
                t.expect(value >= least, format_args!("{name}: {value} is below the minimum of {least}"));
            match limit.excuse(least, value) {
                Some(why) => t.advise(why, verdict),
                None => verdict,
            }
        });
    suite
        .test::<()>("device_memory_sizes", "The largest allocation fits in global memory.")
        .of_queries()
        .spec(TABLE)
        .cost(|()| 1)
        .run(|t, ()| {
            let (largest, all) = (t.caps().max_alloc_size, t.device().number(CL_DEVICE_GLOBAL_MEM_SIZE)?);
            t.expect(largest <= all, format_args!("the largest allocation: {largest} of {all} bytes"))
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_text_leaves_open_is_excused() {
        let excused = |id, value| {
            let limit = LIMITS.iter().find(|row| row.1.id == id).unwrap().1;
            limit.excuse(limit.least.1, value).is_some()
        };
        assert_eq!(
            [63_999, 64_000].map(|value| excused(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, value)),
            [false, true]
        );
        assert_eq!([8191, 8192].map(|value| excused(CL_DEVICE_IMAGE2D_MAX_WIDTH, value)), [false, true]);
        assert!(!excused(CL_DEVICE_MAX_PARAMETER_SIZE, 1000));
    }
}
