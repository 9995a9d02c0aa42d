//! The devices and the functions that a platform lists.

use crate::table::Row;
use harness::{
    cl::{
        ClResult,
        object::{device_ids, function_exists, platform_ids},
    },
    prelude::*,
};

pub const TYPES: [Row<u64>; 7] = [
    Row("default", CL_DEVICE_TYPE_DEFAULT),
    Row("cpu", CL_DEVICE_TYPE_CPU),
    Row("gpu", CL_DEVICE_TYPE_GPU),
    Row("accelerator", CL_DEVICE_TYPE_ACCELERATOR),
    Row("custom", CL_DEVICE_TYPE_CUSTOM),
    Row("cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU),
    Row("all", CL_DEVICE_TYPE_ALL),
];

/// Extensions, each with one of its functions.
const FUNCTIONS: [(&str, &str); 8] = [
    ("cl_khr_il_program", "clCreateProgramWithILKHR"),
    ("cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"),
    ("cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"),
    ("cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"),
    ("cl_khr_command_buffer", "clCreateCommandBufferKHR"),
    ("cl_khr_semaphore", "clCreateSemaphoreWithPropertiesKHR"),
    ("cl_khr_external_memory", "clEnqueueAcquireExternalMemObjectsKHR"),
    ("cl_khr_terminate_context", "clTerminateContextKHR"),
];

axis! {
    /// What the call lacks.
    enum Mistake { Type = "no_type", Room = "no_room", Output = "no_output" }
}
params! { struct P { kind: Row<u64> = TYPES } }
params! { struct Wrong { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("platform_list", "The device's platform is listed, whichever pointer is NULL.")
        .of_queries()
        .spec("OpenCL_API#clGetPlatformIDs")
        .cost(|()| 1)
        .run(|t, ()| {
            let count = platform_ids(None, true)?.unwrap_or(0).min(1024);
            let (mut exact, mut roomy) = (vec![0; count.max(1) as usize], vec![0; count as usize + 2]);
            platform_ids(Some(&mut exact), false)?;
            t.expect_answer("the number of platforms", platform_ids(Some(&mut roomy), true), Some(count))?;
            t.go_on(t.expect_permutation("a second list", &roomy[..exact.len()], &exact))?;
            t.expect(
                exact.contains(&t.device().info(CL_DEVICE_PLATFORM)?),
                "the device's platform is not listed",
            )
        });
    suite
        .test::<P>("platform_devices", "A platform lists the devices of a type, whichever pointer is NULL.")
        .of_queries()
        .spec("OpenCL_API#clGetDeviceIDs")
        .cost(|_| 1)
        .run(list);
    suite
        .test::<Wrong>("platform_devices_errors", "A list of no type, or with nowhere to go, is refused.")
        .of_misuse()
        .spec("OpenCL_API#clGetDeviceIDs")
        .cost(|_| 1)
        .run(|t, p| {
            let (platform, all) = (t.device().platform()?, CL_DEVICE_TYPE_ALL);
            let (result, code) = match p.mistake {
                Mistake::Type => (device_ids(platform, 0, None, true), CL_INVALID_DEVICE_TYPE),
                Mistake::Room => (device_ids(platform, all, Some(&mut [0; 64][..0]), true), CL_INVALID_VALUE),
                Mistake::Output => (device_ids(platform, all, None, false), CL_INVALID_VALUE),
            };
            t.expect_error(p.mistake.name(), result, &[code])
        });
    suite
        .test::<()>(
            "platform_functions",
            "A claimed extension's function has an address, and an unknown one has none.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetExtensionFunctionAddressForPlatform")
        .cost(|()| 1)
        .run(|t, ()| {
            let platform = Some(t.device().platform()?);
            for (_, function) in FUNCTIONS.iter().filter(|row| t.caps().has_extension(row.0)) {
                t.expect_answer(
                    &format!("{function} has an address"),
                    function_exists(platform, function),
                    true,
                )?;
            }
            [platform, None].into_iter().try_for_each(|platform| {
                t.expect_answer(
                    "an unknown function has an address",
                    function_exists(platform, "clNoSuchFunction"),
                    false,
                )
            })
        });
}

/// The devices of a type, which may be none.
pub fn devices_of(t: &Ctx, kind: u64) -> ClResult<Vec<usize>> {
    let platform = t.device().platform()?;
    let mut ids = match device_ids(platform, kind, None, true) {
        Err(error) if error.code == CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        count => vec![0; count?.unwrap_or(0).clamp(1, 1024) as usize],
    };
    device_ids(platform, kind, Some(&mut ids), false).map(|_| ids)
}

fn list(t: &Ctx, P { kind: Row(_, kind) }: P) -> Result<()> {
    let (platform, ids) = (t.device().platform()?, devices_of(t, kind)?);
    if kind == CL_DEVICE_TYPE_DEFAULT {
        // Only revision 3.0.16 asked for exactly one, so a device of OpenCL 3.0 may be older than the rule.
        t.go_on(t.since(3, 1, t.expect_eq("the number of default devices", ids.len(), 1)))?;
    } else if kind != CL_DEVICE_TYPE_ALL || t.caps().kind != CL_DEVICE_TYPE_CUSTOM {
        let is_listed = ids.contains(&(t.device().raw() as usize));
        t.go_on(t.expect_eq("whether the device is listed", is_listed, t.caps().kind & kind != 0))?;
    }
    if ids.is_empty() {
        return Ok(());
    }
    t.expect(!ids.contains(&0), "the list of devices holds NULL")?;
    for len in [1, ids.len() + 2] {
        let mut room = vec![0; len + 1];
        let count = device_ids(platform, kind, Some(&mut room[..len]), true)?;
        t.go_on(t.expect_eq("the number of devices", count, Some(ids.len() as u32)))?;
        let (written, rest) = room.split_at(len.min(ids.len()));
        t.go_on(t.expect(written.iter().all(|id| ids.contains(id)), "a second list holds other devices"))?;
        t.go_on(t.expect(rest.last() == Some(&0), "the list of devices overruns its room"))?;
    }
    Ok(())
}
