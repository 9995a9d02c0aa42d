//! Kernels that share state with their clones and twins, or keep it from one launch to the next.

use super::prelude::*;

const CLONE: &str = "OpenCL_API#clCloneKernel";
const LAUNCH: &str = "OpenCL_API#clEnqueueNDRangeKernel";

pub fn faults() -> Vec<Fault> {
    vec![
        clone_with(
            fault(
                CLONE,
                "history_clone_has_launched_arguments",
                "A clone gets the arguments of the kernel's last launch, not those that were set since.",
            ),
            |current| {
                let launch = last::<Launch>(current.object)?;
                launch
                    .arguments
                    .iter()
                    .find(|old| old.key[0] == current.key[0] && !old.repeats(current))
                    .cloned()
            },
        ),
        clone_with(
            fault(
                CLONE,
                "history_clone_has_replaced_buffer",
                "If an SVM pointer has replaced a buffer argument, a clone gets the buffer.",
            ),
            |current| {
                settings(current)
                    .get(1)
                    .filter(|old| current.is::<SetArgSvm>() && storage(old.value()).is_some())
                    .cloned()
            },
        ),
        fault(
            CLONE,
            "history_clone_rebinds_source",
            "A memory argument that is changed in a clone changes in its source too.",
        )
        .recall(
            |now| {
                let clone = origin(now.object).filter(|made| made.is::<CloneKernel>())?;
                let is_inherited =
                    clone.arguments.iter().any(|old| old.key[0] == now.key[0] && old.value() != now.value());
                let source = origin(clone.owner).filter(|source| source.serial < clone.serial)?;
                (is_inherited && storage(now.value()).is_some()).then_some(source.object)
            },
            |c: &mut SetArg, kernel| {
                SetArg { kernel, ..*c }.forward();
            },
        ),
        fault(
            "OpenCL_API#clCreateKernel",
            "history_twin_kernels_share_values",
            "A value that is set in a kernel also reaches an older kernel of its name and program \
             that has run.",
        )
        .recall(
            |now| {
                let made = origin(now.object).filter(|made| made.is::<CreateKernel>())?;
                let is_value = argument_space(now.object, now.key[0] as u32) == CL_KERNEL_ARG_ADDRESS_PRIVATE;
                siblings(&made).into_iter().find(|twin| {
                    is_value
                        && twin.serial < made.serial
                        && twin.bytes == made.bytes
                        && last::<Launch>(twin.object).is_some()
                })
            },
            |c: &mut SetArg, twin| {
                SetArg { kernel: twin.object, ..*c }.forward();
            },
        ),
        fault(
            LAUNCH,
            "history_launch_keeps_group_size",
            "A launch with the global size of the kernel's last gets that one's local size in place \
             of its own.",
        )
        .recall(
            |now| {
                last::<Launch>(now.object).filter(|old| {
                    old.key[..4] == now.key[..4] && old.key != now.key && old.key[4] != 0 && now.key[4] != 0
                })
            },
            |c: &mut Launch, old| c.local = List::of(old.key[4..].to_vec()),
        ),
        fault(
            LAUNCH,
            "history_launch_keeps_height",
            "A launch that differs from the kernel's last only by a greater second dimension keeps \
             the old one.",
        )
        .recall(
            |now| {
                last::<Launch>(now.object).filter(|old| {
                    old.key[..2] == now.key[..2] && old.key[2] < now.key[2] && old.key[3..] == now.key[3..]
                })
            },
            |c: &mut Launch, old| c.global = List::of(old.key[1..4].to_vec()),
        ),
        fault(
            "OpenCL_API#kernel-workgroup-info-table",
            "history_local_memory_answer_cached",
            "A kernel's use of local memory stays as first reported when an argument's size changes.",
        )
        .rewrite(CL_KERNEL_LOCAL_MEM_SIZE, |q: &WorkGroupInfo, right| {
            Some(answered::<WorkGroupInfo>(q.kernel, q.name, right)?.bytes.clone())
        }),
        fault(
            CLONE,
            "history_source_takes_clone_values_along",
            "The values that a clone inherited count as unset once its source is released.",
        )
        .refuse(CL_INVALID_KERNEL_ARGS, |c: &Launch| {
            let Some(clone) = origin(c.kernel).filter(|made| made.is::<CloneKernel>()) else { return false };
            let is_inherited_value = |setting: &Past| {
                setting.serial < clone.serial
                    && argument_space(c.kernel, setting.key[0] as u32) == CL_KERNEL_ARG_ADDRESS_PRIVATE
            };
            clone.origin.is_some()
                && origin(clone.owner).is_none_or(|source| source.serial > clone.serial)
                && arguments(c.kernel).iter().any(is_inherited_value)
        }),
    ]
}

/// In a clone, each setting gives way to the one that `older` finds for it.
fn clone_with(fault: Fault, older: fn(&Step) -> Option<Past>) -> Fault {
    fault.hook(move |c: CloneKernel| {
        let clone = c.forward();
        for old in arguments(c.kernel).iter().filter_map(|current| older(current)) {
            if fires(clone != 0) {
                old.set_on(clone);
            }
        }
        clone
    })
}
