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
                let made = steps(|step| {
                    step.is::<CreateSubDevices>() && step.object == now.object && step.bytes == [1]
                });
                let old = made
                    .into_iter()
                    .next()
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
    ]
}

/// Unlike the driver, the journal can be asked about a queue that has been released.
fn device_of(queue: Handle) -> Option<Handle> {
    origin(queue)?.key.first().copied()
}

fn recycled_device(now: &Step) -> Option<Handle> {
    predecessor(now).filter(|old| old.key[1] == now.key[1] && old.key[0] != now.key[0]).map(|old| old.key[0])
}
