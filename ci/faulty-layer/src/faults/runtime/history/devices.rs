//! Contexts and sub-devices that take after earlier ones, and copies of memory on each device.

use super::prelude::*;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#clCreateSubDevices",
            "history_partition_repeats_released",
            "Once a part of a partition by counts is released, the next such partition has the same \
             counts.",
        )
        .recall(
            |now| {
                let by_counts =
                    |step: &Step| step.key.first() == Some(&(CL_DEVICE_PARTITION_BY_COUNTS as usize));
                let old = last_partition(now.object)
                    .filter(|old| by_counts(old) && by_counts(now) && old.key != now.key)?;
                let released = steps(|step| step.is::<ReleaseDevice>() && step.serial > old.serial);
                (!released.is_empty()).then_some(old)
            },
            |c: &mut CreateSubDevices, old| c.properties = List::of([&old.key[..], &[0, 0]].concat()),
        ),
        fault(
            "OpenCL_API#clCreateContext",
            "history_recycled_context_keeps_devices",
            "A context with as many sub-devices as one that was just released gets that one's.",
        )
        .recall(
            |now| {
                let old =
                    predecessor(now).filter(|old| old.key.len() == now.key.len() && old.key != now.key)?;
                let is_held = steps(|step| step.is::<ReleaseDevice>() && step.serial > old.serial).is_empty();
                (is_held && old.key.iter().all(|&device| parent_device(device).is_some())).then_some(old)
            },
            |c: &mut CreateContext, old| c.devices = List::of(old.key.clone()),
        ),
        fault(
            "OpenCL_API#command-queue-info-table",
            "history_recycled_queue_keeps_device",
            "A queue that follows a released one of another device in its context is on that device.",
        )
        .recall(recycled_device, |c: &mut CreateQueue, device| c.device = device)
        .recall(recycled_device, |c: &mut CreateQueueWithProperties, device| c.device = device),
        fault(
            "OpenCL_API#shared-opencl-objects",
            "history_device_misses_other_device_kernel",
            "A device whose kernel has used a buffer misses what a kernel on another device then \
             writes.",
        )
        .hook(|c: Launch| {
            let device = device_of(c.queue);
            let is_elsewhere = |step: &Step| device_of(step.owner) != device;
            let is_missed = |&memory: &Handle| {
                shadow_of(memory).is_none()
                    && reader::<Launch>(memory)
                        .is_some_and(|(launch, through)| through == memory && is_elsewhere(&launch))
            };
            match c.step().writes.into_iter().find(is_missed) {
                Some(memory) => keep(c, memory),
                None => serve(c, |_, memory| changes(memory).first().is_some_and(|it| is_elsewhere(it))),
            }
        })
        .hook(release_shadow),
        fault(
            "OpenCL_API#clSetDefaultDeviceCommandQueue",
            "history_default_queue_not_restored",
            "A queue that was set as the default and then replaced cannot be made the default again.",
        )
        .omit::<SetDefaultQueue>(|now| detour(&calls::<SetDefaultQueue>(now.object), now).is_some()),
        fault(
            "OpenCL_API#clCreateSubDevices",
            "history_part_count_cached",
            "Asked only for the number of parts, a device gives that of its last partition of the same \
             scheme.",
        )
        .recall(
            |now| {
                last_partition(now.object).filter(|old| {
                    now.bytes == [0] && old.key.first() == now.key.first() && old.key != now.key
                })
            },
            |c: &mut CreateSubDevices, old| c.properties = List::of([&old.key[..], &[0, 0]].concat()),
        ),
        fault(
            "OpenCL_API#device-queries-table",
            "history_parts_share_partition_type",
            "A sub-device reports the properties of its parent's latest partition in place of its own.",
        )
        .rewrite(CL_DEVICE_PARTITION_TYPE, |q: &DeviceInfo, right| {
            let latest = last_partition(parent_device(q.device)?)?;
            let own: Vec<usize> = words(right).into_iter().take_while(|&word| word != 0).collect();
            let ends = if *latest.key.first()? == CL_DEVICE_PARTITION_BY_COUNTS as usize { 2 } else { 1 };
            let list = latest.key.iter().chain(&[0, 0][..ends]);
            (own != latest.key).then(|| list.flat_map(|word| word.to_ne_bytes()).collect())
        }),
        fault(
            "OpenCL_API#clGetSupportedImageFormats",
            "history_format_list_ignores_access",
            "A context that has listed the formats of an image type gives that list for any other access.",
        )
        .hook(|mut c: ImageFormats| {
            let first = calls::<ImageFormats>(c.context).into_iter().find(|it| it.key[0] == c.kind as usize);
            let count = |flags| {
                let mut count = 0;
                ImageFormats { flags, room: 0, formats: Out::NULL, count: Out::to(&mut count), ..c }
                    .forward();
                count
            };
            match first.map(|first| first.key[1] as u64) {
                Some(flags) if fires(count(flags) != count(c.flags)) => c.flags = flags,
                None if !c.formats.is_null() => {
                    mark::<ImageFormats>(c.context, &[c.kind as usize, c.flags as usize])
                }
                _ => {}
            }
            c.forward()
        }),
        fault(
            "OpenCL_API#program-build-info-table",
            "history_build_forgets_other_devices",
            "A build for some devices resets the status of those that the program was built for before.",
        )
        .hook(|c: BuildProgram| {
            let listed = c.devices.read(c.count as usize);
            mark::<BuiltFor>(c.program, &if listed.is_empty() { program_devices(c.program) } else { listed });
            c.forward()
        })
        .misreport(CL_PROGRAM_BUILD_STATUS, |q: &BuildInfo, status: i32| {
            let latest = calls::<BuiltFor>(q.program).iter().position(|build| build.key.contains(&q.device));
            if latest.is_some_and(|at| at > 0) { CL_BUILD_NONE } else { status }
        }),
    ]
}

/// Unlike the driver, the journal can be asked about a queue that has been released.
fn device_of(queue: Handle) -> Option<Handle> {
    origin(queue)?.key.first().copied()
}

fn recycled_device(now: &Step) -> Option<Handle> {
    predecessor(now).filter(|old| old.key[1] == now.key[1] && old.key[0] != now.key[0]).map(|old| old.key[0])
}

/// The step of a build, whose key is its devices.
struct BuiltFor;

/// The last call that made parts of a device.
fn last_partition(device: Handle) -> Option<Past> {
    steps(|step| step.is::<CreateSubDevices>() && step.object == device && step.bytes == [1])
        .into_iter()
        .next()
}
