//! Kernel arguments that are set again, and taken for unchanged.

use super::prelude::*;

const SET: &str = "OpenCL_API#setting-kernel-arguments";

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            SET,
            "history_value_not_restored",
            "An argument passed by value does not return to the value that it had before the last \
             launch's.",
        )
        .omit::<SetArg>(|now| {
            space(now) == CL_KERNEL_ARG_ADDRESS_PRIVATE
                && origin(now.value()).is_none()
                && detour(&settings(now), now).is_some()
                && launched(now).is_some()
        }),
        fault(
            SET,
            "history_buffer_not_restored_after_svm",
            "A buffer argument that was replaced by an SVM pointer cannot be set to the same buffer \
             again.",
        )
        .omit::<SetArg>(|now| detour(&settings(now), now).is_some_and(|last| last.is::<SetArgSvm>())),
        fault(
            "OpenCL_API#clSetKernelArgSVMPointer",
            "history_svm_not_restored_after_buffer",
            "An SVM argument that was replaced by a buffer cannot be set to the same pointer again.",
        )
        .omit::<SetArgSvm>(|now| detour(&settings(now), now).is_some_and(|last| last.is::<SetArg>())),
        fault(
            "cl_intel_unified_shared_memory#_new_api_functions",
            "history_usm_not_restored_after_svm",
            "A unified pointer that was replaced by an SVM pointer cannot be set again.",
        )
        .omit::<SetArgUsm>(|now| detour(&settings(now), now).is_some_and(|last| last.is::<SetArgSvm>())),
        fault(
            SET,
            "history_buffer_not_restored_after_null",
            "A buffer argument that was replaced by NULL cannot be set to the same buffer again.",
        )
        .omit::<SetArg>(|now| {
            storage(now.value()).is_some()
                && detour(&settings(now), now).is_some_and(|last| last.value() == 0)
        }),
        fault(
            SET,
            "history_value_compared_by_first_half",
            "A value of eight bytes or more counts as unchanged if its first half is.",
        )
        .omit::<SetArg>(|now| {
            let half = now.bytes.len() / 2;
            half >= 4
                && space(now) == CL_KERNEL_ARG_ADDRESS_PRIVATE
                && launched(now)
                    .is_some_and(|old| old.bytes != now.bytes && old.bytes.starts_with(&now.bytes[..half]))
        }),
        fault(
            SET,
            "history_local_size_cannot_grow",
            "After a launch, a local argument keeps its size if it is given a greater one.",
        )
        .reported("kpet/clvk#336")
        .omit::<SetArg>(|now| {
            space(now) == CL_KERNEL_ARG_ADDRESS_LOCAL
                && now.key[2] == 0
                && launched(now).is_some_and(|old| old.key[1] < now.key[1])
        }),
        fault(
            SET,
            "history_same_storage_not_rebound",
            "After a launch, a buffer argument cannot be changed to its parent, its sub-buffer or a \
             sibling.",
        )
        .omit::<SetArg>(|now| {
            is_buffer(now.value())
                && launched(now).is_some_and(|old| {
                    old.value() != now.value() && storage(old.value()) == storage(now.value())
                })
        }),
        fault(SET, "history_sampler_not_rebound", "After a launch, a sampler argument cannot be changed.")
            .omit::<SetArg>(replaces_launched::<CreateSampler>),
        fault(SET, "history_pipe_not_rebound", "After a launch, a pipe argument cannot be changed.")
            .omit::<SetArg>(replaces_launched::<CreatePipe>),
        fault(
            SET,
            "history_held_launch_locks_values",
            "An argument passed by value cannot be changed while the kernel's last launch waits for \
             a user event.",
        )
        .omit::<SetArg>(|now| {
            space(now) == CL_KERNEL_ARG_ADDRESS_PRIVATE
                && launched(now).is_some_and(|old| !old.repeats(now))
                && last::<Launch>(now.object).is_some_and(|launch| {
                    launch.waits.iter().any(|&event| {
                        origin(event)
                            .is_some_and(|made| made.is::<CreateUserEvent>() && made.serial < launch.serial)
                            && is_pending(event)
                    })
                })
        }),
        fault(
            SET,
            "history_successor_buffer_not_bound",
            "A buffer that takes the place of a released argument of its size misses the kernel's \
             first writes.",
        )
        .lose::<Launch>(|now, memory| {
            let (Some(made), Some(before)) = (origin(memory), last::<Launch>(now.object)) else {
                return false;
            };
            let freed = steps(|step| {
                step.is::<ReleaseMemory>() && (before.serial..made.serial).contains(&step.serial)
            });
            freed.iter().filter_map(|step| step.origin.as_ref()).any(|old| {
                old.is::<CreateBuffer>()
                    && made.is::<CreateBuffer>()
                    && old.key[0] == made.key[0]
                    && before.writes.contains(&old.object)
            })
        }),
        fault(
            SET,
            "history_swapped_buffers_not_rebound",
            "If the only change since a launch is that two buffer arguments have swapped places, the next \
             launch misses it.",
        )
        .hook(|c: Launch| match &changed(c.kernel)[..] {
            [(a, old_a), (b, old_b)]
                if fires(
                    is_buffer(a.value())
                        && is_buffer(b.value())
                        && a.bytes == old_b.bytes
                        && b.bytes == old_a.bytes,
                ) =>
            {
                launch_with(c, &[old_a.clone(), old_b.clone()])
            }
            _ => c.forward(),
        }),
        fault(
            SET,
            "history_dirty_range_only_grows_upward",
            "After a launch, a changed value misses the next launch if a later argument was changed \
             before it.",
        )
        .hook(|c: Launch| {
            let changed = changed(c.kernel);
            let is_missed = |new: &Step| {
                space(new) == CL_KERNEL_ARG_ADDRESS_PRIVATE
                    && origin(new.value()).is_none()
                    && changed.last().is_some_and(|(first, _)| first.key[0] > new.key[0])
            };
            let missed: Vec<Past> =
                changed.iter().filter(|(new, _)| is_missed(new)).map(|(_, old)| old.clone()).collect();
            if fires(!missed.is_empty()) { launch_with(c, &missed) } else { c.forward() }
        }),
    ]
}

fn space(now: &Step) -> u32 {
    argument_space(now.object, now.key[0] as u32)
}

fn is_buffer(memory: Handle) -> bool {
    storage(memory).is_some() && memory_type(memory) == CL_MEM_OBJECT_BUFFER
}

/// The argument's last setting, if a launch has used it.
fn launched(now: &Step) -> Option<Past> {
    let launch = last::<Launch>(now.object)?;
    settings(now).into_iter().next().filter(|setting| setting.serial < launch.serial)
}

/// Whether one object that `C` made replaces another, which a launch has used and is still held.
fn replaces_launched<C: 'static>(now: &Step) -> bool {
    now.gives::<C>() && launched(now).is_some_and(|old| old.gives::<C>() && !old.repeats(now))
}

/// The settings that differ from those of the kernel's last launch, each with the one that it replaced.
fn changed(kernel: Handle) -> Vec<(Past, Past)> {
    let Some(launch) = last::<Launch>(kernel) else { return Vec::new() };
    let with_old = |new: Past| {
        let old = launch.arguments.iter().find(|old| old.key[0] == new.key[0] && old.bytes != new.bytes)?;
        Some((new, old.clone()))
    };
    arguments(kernel).into_iter().filter_map(with_old).collect()
}
