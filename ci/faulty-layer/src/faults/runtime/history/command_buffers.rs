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
                mark::<Unhindered>(c.buffer, &[]);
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
        fault(
            UPDATE,
            "history_update_starts_from_recording",
            "An update of a command undoes the arguments that its previous update set.",
        )
        .hook(note_command)
        .hook(|c: UpdateCommands| {
            let now = c.step();
            if let Some(old) = calls::<UpdateCommands>(c.buffer).iter().find(|old| old.key[0] == now.key[0]) {
                revert(old, |index| !now.key[2..].contains(&index));
            }
            c.forward()
        }),
        fault(
            UPDATE,
            "history_update_lasts_one_replay",
            "An updated argument returns to its recorded value in the second replay after the update.",
        )
        .hook(note_command)
        .hook(|c: Replay| {
            if let Some((update, replay)) = last::<UpdateCommands>(c.buffer).zip(last::<Replay>(c.buffer))
                && update.serial < replay.serial
            {
                revert(&update, |_| true);
            }
            c.forward()
        }),
        fault(
            UPDATE,
            "history_update_reaches_kernel",
            "An update of a command's arguments also sets them in the kernel that was recorded.",
        )
        .hook(note_command)
        .hook(|c: UpdateCommands| {
            let code = c.forward();
            let updates = c.updates.read(if code == CL_SUCCESS { c.count as usize } else { 0 });
            for update in updates.iter().filter_map(|it| it.get(0)) {
                let Some(recorded) = recording(c.buffer, update.command) else { continue };
                let kernel = recorded.key[1];
                let is_held = origin(kernel).is_some_and(|made| made.serial < recorded.serial);
                let given = List::<UpdatedArgument>::at_address(update.arguments);
                for UpdatedArgument { index, size, value } in given.read(update.argument_count as usize) {
                    if fires(is_held) {
                        SetArg { kernel, index, size, value }.forward();
                    }
                }
            }
            code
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

/// The step of a launch that can be updated. Its key is the command and the kernel.
struct Mutable;

fn note_command(call: RecordLaunch) -> i32 {
    let code = call.forward();
    if let Some(command) = call.handle.get().filter(|_| code == CL_SUCCESS) {
        let step = Step::new::<Mutable>(Role::Use, 0, call.buffer, &[command, call.kernel]);
        note(Step { arguments: arguments(call.kernel), ..step });
    }
    code
}

fn recording(buffer: Handle, command: Handle) -> Option<Past> {
    calls::<Mutable>(buffer).into_iter().find(|recorded| recorded.key[0] == command)
}

/// Gives the arguments of `update` that `picked` chooses their recorded values. A value that may be a
/// released object is left out.
fn revert(update: &Step, picked: impl Fn(usize) -> bool) {
    let Some(recorded) = recording(update.object, update.key[0]) else { return };
    let old: Vec<UpdatedArgument> = recorded
        .arguments
        .iter()
        .filter(|it| it.is::<SetArg>() && update.key[2..].contains(&it.key[0]) && picked(it.key[0]))
        .filter(|it| !it.bytes.is_empty() && (it.value() == 0 || origin(it.value()).is_some()))
        .map(|it| UpdatedArgument {
            index: it.key[0] as u32,
            size: it.key[1],
            value: List::of(it.bytes.clone()),
        })
        .collect();
    if fires(!old.is_empty()) {
        let undo = Update {
            command: update.key[0],
            argument_count: old.len() as u32,
            svm_count: 0,
            exec_info_count: 0,
            dimensions: 0,
            arguments: List::of(old).address(),
            svm_arguments: 0,
            exec_infos: 0,
            offset: List::NULL,
            global: List::NULL,
            local: List::NULL,
        };
        let (kinds, updates) = (List::of(vec![0]), List::of(vec![List::of(vec![undo])]));
        UpdateCommands { buffer: update.object, count: 1, kinds, updates }.forward();
    }
}
