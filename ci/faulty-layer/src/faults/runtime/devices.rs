//! Sub-devices, and contexts of several devices.

use super::buffers::zero;
use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["sub_device_*", "devices_*"])
}

const QUERIES: Topic = topic("OpenCL_API#device-queries-table");
const BUILD: Topic = topic("OpenCL_API#clBuildProgram");

pub fn faults() -> Vec<Fault> {
    [parts(), several()].into_iter().flatten().collect()
}

fn parts() -> Vec<Fault> {
    vec![
        topic("OpenCL_API#clCreateSubDevices")
            .fault(
                "partition_refuses_spare_room",
                "A partition is refused if there is room for more parts than it makes.",
            )
            .reported("pocl/pocl#576")
            .refuse(CL_INVALID_VALUE, |c: &CreateSubDevices| {
                let mut count = 0;
                let ask = CreateSubDevices { room: 0, parts: Out::NULL, count: Out::to(&mut count), ..*c };
                !c.parts.is_null() && ask.forward() == CL_SUCCESS && count < c.room
            }),
        QUERIES
            .fault("partition_type_first_count_only", "A part made by counts reports only the first of them.")
            .rewrite(CL_DEVICE_PARTITION_TYPE, |q: &DeviceInfo, list| {
                let list = words(list);
                let &[kind, first, (1..), ..] = &list[..] else { return None };
                let ends = list.into_iter().filter(|&word| word == 0);
                is_by_counts(q.device)
                    .then(|| [kind, first].into_iter().chain(ends).flat_map(usize::to_ne_bytes).collect())
            }),
        QUERIES
            .fault(
                "part_has_units_of_parent",
                "A part made by counts reports the compute units of its parent.",
            )
            .misreport(CL_DEVICE_MAX_COMPUTE_UNITS, |q: &DeviceInfo, units: u32| {
                let parent = parent_device(q.device).filter(|_| is_by_counts(q.device));
                parent.and_then(|parent| DeviceInfo::ask(parent, q.name)).unwrap_or(units)
            }),
        topic("OpenCL_API#clRetainDevice")
            .fault("part_retain_lost", "Retaining a sub-device adds no reference, as for a root device.")
            .replace(|c: &RetainDevice| parent_device(c.device).is_some(), |_| CL_SUCCESS),
        topic("OpenCL_API#context-info-table")
            .fault(
                "context_lists_parents",
                "A context lists the parent of each of its sub-devices in its place.",
            )
            .reported("pocl/pocl#2321")
            .rewrite(CL_CONTEXT_DEVICES, |_: &ContextInfo, list| {
                let parents = words(list).into_iter().map(|device| parent_device(device).unwrap_or(device));
                Some(parents.flat_map(Handle::to_ne_bytes).collect())
            }),
    ]
}

fn several() -> Vec<Fault> {
    vec![
        BUILD
            .fault("build_ignores_device_list", "A build for some of a program's devices is made for all.")
            .alter(|c: &BuildProgram| !left_out(c).is_empty(), |c| (c.count, c.devices) = (0, List::NULL)),
        BUILD
            .fault(
                "build_takes_options_of_other_device",
                "A build for one device uses the options of the build for another.",
            )
            .hook(|mut c: BuildProgram| {
                let is_built = |&device: &Handle| {
                    BuildInfo::ask(c.program, device, CL_PROGRAM_BUILD_STATUS) == Some(CL_BUILD_SUCCESS)
                };
                if let Some(other) = left_out(&c).into_iter().find(is_built)
                    && let Some(options) = BuildInfo::ask_bytes(c.program, other, CL_PROGRAM_BUILD_OPTIONS)
                    && fires(text(&options) != c.options.string())
                {
                    c.options = Text::terminated(options);
                }
                c.forward()
            }),
        topic("OpenCL_API#clEnqueueCopyBuffer")
            .fault(
                "copy_ignores_other_devices",
                "A copy between buffers does not wait for commands of another device.",
            )
            .ignore_events(|c: &CopyBuffer, _, event| {
                let queue = EventInfo::ask(event, CL_EVENT_COMMAND_QUEUE).unwrap_or(0);
                queue != 0 && queue_device(queue) != queue_device(c.queue)
            }),
        topic("OpenCL_API#clEnqueueMigrateMemObjects")
            .fault(
                "migration_to_later_device_discards",
                "A buffer that migrates alone to any device but the first loses its contents.",
            )
            .replace(moves_buffer_to_later_device, |c| zero(c.queue, c.objects.at(0), c.waits(), c.event)),
    ]
}

fn is_by_counts(device: Handle) -> bool {
    let list = words(&DeviceInfo::ask_bytes(device, CL_DEVICE_PARTITION_TYPE).unwrap_or_default());
    list.first() == Some(&(CL_DEVICE_PARTITION_BY_COUNTS as usize))
}

/// The program's devices that a valid list of devices does not name.
fn left_out(c: &BuildProgram) -> Vec<Handle> {
    let (named, all) = (c.devices.read(c.count as usize), program_devices(c.program));
    let is_valid = !named.is_empty() && named.iter().all(|device| all.contains(device));
    all.into_iter().filter(|device| is_valid && !named.contains(device)).collect()
}

fn moves_buffer_to_later_device(c: &Migrate) -> bool {
    let devices = context_devices(QueueInfo::ask(c.queue, CL_QUEUE_CONTEXT).unwrap_or(0));
    (c.count, c.flags) == (1, 0)
        && memory_type(c.objects.at(0)) == CL_MEM_OBJECT_BUFFER
        && devices.iter().skip(1).any(|&device| device == queue_device(c.queue))
}
