//! What an OpenCL 3.x device must answer about an optional feature that it lacks.

use crate::{
    buffer::{BYTES_FAMILY, bytes_unit},
    queue::timers::has_timers,
};
use harness::prelude::*;

axis! {
    enum Call {
        DeviceQueueLimits = "device_queue_limits", DefaultQueue = "default_queue", SetDefaultQueue = "set_default_queue",
        CompleteTime = "complete_time", SubGroupInfo = "sub_group_info", PartialGroup = "partial_group", Timers = "timers",
        VariableSize = "variable_size",
    }
}
params! { struct P { call: Call } }

impl Call {
    fn absence(self) -> Need {
        match self {
            Self::SubGroupInfo => Need::that("a device without sub-groups", |caps| !caps.sub_groups),
            Self::PartialGroup => {
                Need::that("a device without non-uniform work-groups", |caps| !caps.non_uniform_groups)
            }
            Self::Timers => {
                Need::asking("a platform without device and host timers", |device| Some(!has_timers(device)?))
            }
            Self::VariableSize => {
                Need::that("a device without program-scope variables", |caps| !caps.program_scope_variables)
                    & Need::compiler()
            }
            _ => Need::that("a device without device-side enqueue", |caps| !caps.device_enqueue),
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "feature_absent",
            "The calls of a feature that a 3.x device lacks give the answers listed for that.",
        )
        .spec("OpenCL_API#opencl-3.0-backwards-compatibility")
        .also_checks(&[
            "OpenCL_API#_device_side_enqueue",
            "OpenCL_API#_sub_groups",
            "OpenCL_API#_non_uniform_work_groups",
            "OpenCL_API#_device_and_host_timer_synchronization",
        ])
        .impact(|p| match p.call {
            Call::SetDefaultQueue | Call::PartialGroup | Call::Timers => Impact::Misuse,
            _ => Impact::Query,
        })
        .needs(|_| Need::opencl(3, 0))
        .needs(|p| p.call.absence().condition())
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|_| 1)
        .run(ask);
}

fn ask(t: &Ctx, p: P) -> Result<()> {
    let (device, unsupported) = (t.device(), &[CL_INVALID_OPERATION]);
    match p.call {
        Call::DeviceQueueLimits => {
            let properties = device.info::<u64>(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES);
            t.expect_answer("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", properties, 0)?;
            [
                ("the preferred size of a queue", CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
                ("the largest size of a queue", CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
                ("the most queues", CL_DEVICE_MAX_ON_DEVICE_QUEUES),
                ("the most events", CL_DEVICE_MAX_ON_DEVICE_EVENTS),
            ]
            .into_iter()
            .try_for_each(|(what, query)| {
                t.expect_answer(&format!("{what} on the device"), device.info(query), 0_u32)
            })
        }
        Call::DefaultQueue => {
            t.expect_answer("CL_QUEUE_DEVICE_DEFAULT", t.queue().info(CL_QUEUE_DEVICE_DEFAULT), 0_usize)
        }
        Call::SetDefaultQueue => {
            // The only queue to be had is on the host, which is a mistake too.
            let codes = [CL_INVALID_OPERATION, CL_INVALID_COMMAND_QUEUE];
            t.expect_error("a default queue", t.queue().make_default(), &codes)
        }
        Call::CompleteTime => {
            let queue = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
            let event = launch(t, &queue, &Range::groups(7, 1))??;
            let (end, complete) =
                (event.time(CL_PROFILING_COMMAND_END)?, event.time(CL_PROFILING_COMMAND_COMPLETE)?);
            t.expect_eq("CL_PROFILING_COMMAND_COMPLETE: against the end", complete, end)
        }
        Call::SubGroupInfo => {
            let progress = device.info(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS);
            t.expect_answer("CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", progress, CL_FALSE)?;
            let count = t.kernel()?.sub_group_info(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &[1], 1);
            t.expect_error("a query about sub-groups", count, unsupported)
        }
        Call::PartialGroup => (0..3).try_for_each(|axis| {
            let along = |last| Vec::from_iter((0..=axis).map(|dim| if dim == axis { last } else { 1 }));
            let launched = launch(t, t.queue(), &Range::new(&along(7)).local(&along(2)))?;
            let codes = [CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE];
            t.go_on(t.expect_error(&format!("7 items in groups of 2: along axis {axis}"), launched, &codes))
        }),
        Call::VariableSize => {
            let size =
                t.build(&bytes_unit())?.build_info(device).info(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
            t.expect_answer("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", size, 0_usize)
        }
        Call::Timers => {
            t.go_on(t.expect_error(
                "both timers",
                device.read_timers(Some(&mut 0), Some(&mut 0)),
                unsupported,
            ))?;
            t.expect_error("the host's timer", device.read_host_timer(Some(&mut 0)), unsupported)
        }
    }
}

/// The inner result is the launch's own. Its event is complete.
fn launch(t: &Ctx, queue: &Queue, range: &Range) -> Result<harness::cl::ClResult<Event>> {
    let (kernel, bytes) = (t.kernel()?, t.buffer(&[0_u8; 8])?);
    kernel.set_args(&[&bytes, &bytes, &1_u8])?;
    let launched = queue.enqueue().kernel(&kernel, range).map(|launched| launched.event());
    queue.finish()?;
    Ok(launched)
}
