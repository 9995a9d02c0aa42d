//! Work at the limits that the device reports, and very long texts.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["limit_*"])
}

const DEVICE: Topic = topic("OpenCL_API#device-queries-table");
const LAUNCH: Topic = topic("OpenCL_API#clEnqueueNDRangeKernel");

/// The value of the last argument that had a slot of its own, by kernel.
static LAST_SLOT: Memo<Handle, Vec<u8>> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        topic("OpenCL_API#kernel-info-table")
            .fault("kernel_name_cut_to_255", "A kernel reports only the first 255 characters of its name.")
            .reword::<KernelInfo>(CL_KERNEL_FUNCTION_NAME, |name| name.get(..255).map(str::to_owned)),
        share_slot(
            DEVICE.fault("samplers_share_slot_16", "The sampler arguments after the 16th repeat it."),
            "sampler_t",
            16,
        ),
        share_slot(
            DEVICE.fault("images_share_slot_128", "The 2D image arguments after the 128th repeat it."),
            "image2d_t",
            128,
        ),
        DEVICE
            .fault(
                "constant_buffer_at_limit_refused",
                "A constant argument of exactly the largest size is refused as invalid.",
            )
            .refuse(CL_INVALID_ARG_SIZE, |c: &SetArg| {
                argument_space(c.kernel, c.index) == CL_KERNEL_ARG_ADDRESS_CONSTANT
                    && c.size == size_of::<Handle>()
                    && words(&c.value.read(c.size)).into_iter().any(fills_constant_memory)
            }),
        DEVICE
            .fault(
                "image_array_at_limit_refused",
                "An array with exactly the most layers is refused as too large.",
            )
            .withhold(
                CL_INVALID_IMAGE_SIZE,
                |c: &CreateImage| c.code,
                |c| {
                    c.descriptor.get(0).is_some_and(|image| {
                        [CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY].contains(&image.image_type)
                            && context_limit(c.context, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)
                                == Some(image.image_array_size)
                    })
                },
            ),
        LAUNCH
            .fault(
                "group_at_depth_limit_refused",
                "A group with exactly the most items in its third dimension is refused.",
            )
            .refuse(CL_INVALID_WORK_ITEM_SIZE, |c: &Launch| {
                let most =
                    DeviceInfo::ask::<[usize; 3]>(queue_device(c.queue), CL_DEVICE_MAX_WORK_ITEM_SIZES);
                c.dimensions == 3 && most.is_some_and(|most| c.local.at(2) == most[2])
            }),
        LAUNCH
            .fault(
                "local_memory_excess_crashes",
                "A launch that needs more local memory than the device has crashes.",
            )
            .crash(|c: &Launch| {
                DeviceInfo::ask::<u64>(queue_device(c.queue), CL_DEVICE_LOCAL_MEM_SIZE)
                    .is_some_and(|size| needs(c, CL_KERNEL_LOCAL_MEM_SIZE) > size)
            }),
        LAUNCH
            .fault(
                "private_memory_overflows_stack",
                "A group whose items have more than 4 MiB of private memory in all crashes.",
            )
            .crash(|c: &Launch| {
                let sizes = c.local.read(c.dimensions.min(3) as usize).into_iter();
                let items = sizes.fold(1, |items: u64, size| items.saturating_mul(size as u64));
                items <= needs(c, CL_KERNEL_WORK_GROUP_SIZE)
                    && items * needs(c, CL_KERNEL_PRIVATE_MEM_SIZE) > 4 << 20
            }),
    ]
}

/// A size that the kernel reports for the device of its launch.
fn needs(c: &Launch, name: u32) -> u64 {
    WorkGroupInfo::ask(c.kernel, queue_device(c.queue), name).unwrap_or(0)
}

/// A limit of the context's first device.
fn context_limit<T: Copy + Default>(context: Handle, name: u32) -> Option<T> {
    DeviceInfo::ask(*context_devices(context).first()?, name)
}

fn fills_constant_memory(buffer: Handle) -> bool {
    MemInfo::ask(buffer, CL_MEM_CONTEXT)
        .and_then(|context| context_limit::<u64>(context, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE))
        .is_some_and(|most| MemInfo::ask(buffer, CL_MEM_SIZE) == Some(most as usize))
}

/// Only `slots` arguments of type `kind` have a value of their own. Later ones repeat the last, if it is set.
fn share_slot(fault: Fault, kind: &'static str, slots: usize) -> Fault {
    fault
        .hook(move |mut c: SetArg| {
            let is_kind = |&index: &u32| argument_type(c.kernel, index) == kind;
            if c.size == size_of::<Handle>() && is_kind(&c.index) {
                let place = (0..=c.index).filter(is_kind).take(slots + 1).count();
                if place == slots {
                    LAST_SLOT.swap(c.kernel, c.value.read(c.size));
                } else if let Some(last) = LAST_SLOT.get(c.kernel).filter(|_| fires(place > slots)) {
                    c.value = List::of(last);
                }
            }
            c.forward()
        })
        .hook(|c: ReleaseKernel| {
            LAST_SLOT.take(c.kernel);
            c.forward()
        })
}
