//! Command buffers in which one recording, update or replay leaks into the next.

use super::prelude::*;

const RECORD: &str = "OpenCL_API#_recording_commands_to_a_command_buffer";
const REPLAY: &str = "OpenCL_API#clEnqueueCommandBufferKHR";
const UPDATE: &str = "OpenCL_API#clUpdateMutableCommandsKHR";

pub fn faults() -> Vec<Fault> {
    let faults = [
        fault(
            RECORD,
            "history_recorded_launches_share_arguments",
            "A kernel that is recorded twice in a command buffer has its first arguments both times.",
        )
        .hook(|c: RecordLaunch| {
            let now = c.step();
            let first = calls::<RecordLaunch>(c.buffer).into_iter().rfind(|first| first.key == now.key);
            let is_changed = |first: &Past| {
                first.arguments.iter().any(|old| now.arguments.iter().all(|new| !new.repeats(old)))
            };
            let Some(first) = first.filter(|first| fires(is_changed(first))) else { return c.forward() };
            first.arguments.iter().for_each(|old| old.set_on(c.kernel));
            let code = c.forward();
            now.arguments.iter().for_each(|new| new.set_on(c.kernel));
            code
        }),
        fault(
            RECORD,
            "history_recorded_fills_share_pattern",
            "A second recorded fill of a buffer has the pattern of the first, if their sizes agree.",
        )
        .recall(
            |now| {
                last::<RecordFill>(now.object).filter(|old| {
                    old.key == now.key && old.bytes.len() == now.bytes.len() && old.bytes != now.bytes
                })
            },
            |c: &mut RecordFill, old| c.pattern = List::of(old.bytes.clone()),
        ),
        fault(
            REPLAY,
            "history_later_replay_ignores_wait_list",
            "A command buffer that was first replayed without a wait list never waits for one.",
        )
        .hook(|mut c: Replay| {
            if c.wait_count == 0 && last::<Replay>(c.buffer).is_none() {
                note(Step::new::<Unhindered>(Role::Use, 0, c.buffer, &[]));
            }
            let is_held = c.wait_list.read(c.wait_count as usize).into_iter().any(is_pending);
            if fires(is_held && last::<Unhindered>(c.buffer).is_some()) {
                (c.wait_count, c.wait_list) = (0, List::NULL);
            }
            c.forward()
        }),
        fault(
            REPLAY,
            "history_substitute_queue_sticks",
            "A replay that names no queue runs on the one that the last replay named.",
        )
        .recall(
            |now| {
                last::<Replay>(now.object).filter(|old| {
                    now.key.is_empty() && matches!(old.key[..], [queue] if origin(queue).is_some())
                })
            },
            |c: &mut Replay, old| (c.queue_count, c.queues) = (1, List::of(old.key.clone())),
        ),
        fault(UPDATE, "history_update_not_restored", "An update is dropped if it repeats the last but one.")
            .omit::<UpdateCommands>(|now| detour(&calls::<UpdateCommands>(now.object), now).is_some()),
        fault(
            UPDATE,
            "history_second_update_needs_replay",
            "A second update of a command is dropped if the command buffer has run, but not since \
             the first.",
        )
        .omit::<UpdateCommands>(|now| {
            last::<UpdateCommands>(now.object)
                .zip(last::<Replay>(now.object))
                .is_some_and(|(update, replay)| update.key[0] == now.key[0] && replay.serial < update.serial)
        }),
    ];
    faults.into_iter().map(|fault| fault.watching(watch_command_buffers)).collect()
}

/// The step of a first replay without a wait list.
struct Unhindered;

fn watch_command_buffers(table: &mut crate::ffi::Table) {
    watch::<CreateCommandBuffer>(table);
    watch::<RecordFill>(table);
    watch::<RecordLaunch>(table);
    watch::<Replay>(table);
    watch::<UpdateCommands>(table);
}
