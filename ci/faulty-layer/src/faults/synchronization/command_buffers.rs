//! Command buffers: recording, replaying and updating.

use crate::{faults::prelude::*, ffi::extensions::*};

const fn topic(clause: &'static str) -> Topic {
    Synchronization.topic(clause, &["command_buffer*"])
}

const RECORD: Topic = topic("OpenCL_API#_recording_commands_to_a_command_buffer");
const REPLAY: Topic = topic("OpenCL_API#clEnqueueCommandBufferKHR");
const UPDATE: Topic = topic("OpenCL_API#clUpdateMutableCommandsKHR");
const INFO: Topic = topic("OpenCL_API#clGetCommandBufferInfoKHR");

/// The updates of a call that the driver would accept as a list.
fn updates(c: &UpdateCommands) -> Vec<Update> {
    c.updates.read(c.count as usize).into_iter().filter_map(|update| update.get(0)).collect()
}

/// Each update for which `when` holds reaches the driver as `change` leaves it.
fn alter_updates(fault: Fault, when: fn(&Update) -> bool, change: fn(&mut Update)) -> Fault {
    fault.alter(
        move |c: &UpdateCommands| updates(c).iter().any(when),
        move |c| {
            let alter = |update: &mut [Update]| update.iter_mut().filter(|it| when(it)).for_each(change);
            c.updates.edit(c.count as usize, |all| all.iter_mut().for_each(|update| update.edit(1, alter)));
        },
    )
}

pub fn faults() -> Vec<Fault> {
    static REPLAYS: Memo<Handle, Vec<()>> = Memo::new();
    vec![
        RECORD
            .fault("recorded_copy_swaps_offsets", "A recorded copy takes each offset for the other.")
            .alter(
                |c: &RecordCopy| c.from_offset != c.to_offset,
                |c| {
                    (c.from_offset, c.to_offset) = (c.to_offset, c.from_offset);
                },
            ),
        RECORD
            .fault(
                "recorded_fill_keeps_word_of_pattern",
                "A recorded fill keeps only four bytes of its pattern.",
            )
            .alter(
                |c: &RecordFill| c.pattern_size > 4 && c.pattern_size.is_power_of_two(),
                |c| c.pattern_size = 4,
            ),
        RECORD
            .fault("recorded_launch_drops_offset", "A recorded launch loses its global offset.")
            .alter(|c: &RecordLaunch| !c.offset.is_null(), |c| c.offset = List::NULL),
        RECORD
            .fault(
                "recorded_launch_ignores_sync_points",
                "A recorded launch waits for none of its sync points.",
            )
            .alter(
                |c: &RecordLaunch| c.point_count > 0 && !c.points.is_null(),
                |c| {
                    (c.point_count, c.points) = (0, List::NULL);
                },
            ),
        RECORD
            .fault(
                "recorded_copy_keeps_first_sync_point",
                "A recorded copy waits only for its first sync point.",
            )
            .alter(|c: &RecordCopy| c.point_count > 1 && !c.points.is_null(), |c| c.point_count = 1),
        RECORD.fault("finalize_twice_accepted", "A command buffer can be finalized again.").recode(
            CL_INVALID_OPERATION,
            CL_SUCCESS,
            |_: &Finalize| true,
        ),
        REPLAY
            .fault("replay_ignores_wait_list", "A command buffer does not wait for a pending event.")
            .alter(
                |c: &Replay| c.wait_list.read(c.wait_count as usize).into_iter().any(is_pending),
                |c| (c.wait_count, c.wait_list) = (0, List::NULL),
            ),
        REPLAY
            .fault(
                "replay_ignores_substitute_queue",
                "A command buffer always runs on the queue it was made for.",
            )
            .alter(
                |c: &Replay| c.queue_count == 1 && c.queues.at(0) != 0,
                |c| {
                    (c.queue_count, c.queues) = (0, List::NULL);
                },
            ),
        REPLAY
            .fault("replay_stops_after_16", "From the 17th on, a replay without an event does nothing.")
            .hook(|c: Finalize| {
                REPLAYS.take(c.buffer);
                c.forward()
            })
            .replace(
                |c: &Replay| {
                    REPLAYS.update(c.buffer, |replays| {
                        replays.push(());
                        replays.len() > 16 && c.event.is_null()
                    })
                },
                |_| CL_SUCCESS,
            ),
        REPLAY
            .fault("replay_event_type", "The event of a command buffer claims to be a marker.")
            .mislabel(CL_COMMAND_COMMAND_BUFFER_KHR, CL_COMMAND_MARKER),
        INFO.fault("command_buffer_queues_wrong", "The list of queues holds another pointer.")
            .reported("pocl/pocl#1276")
            .misreport(CL_COMMAND_BUFFER_QUEUES_KHR, |q: &CommandBufferInfo, _: Handle| q.buffer),
        UPDATE
            .fault("update_applies_first_only", "Only the first of several updates in one call is made.")
            .alter(|c: &UpdateCommands| c.count > 1 && updates(c).len() == c.count as usize, |c| c.count = 1),
        alter_updates(
            UPDATE.fault(
                "update_drops_last_argument",
                "The last of several updated arguments keeps its value.",
            ),
            |update| update.argument_count > 1,
            |update| update.argument_count -= 1,
        ),
        alter_updates(
            UPDATE.fault(
                "update_ignores_lone_local_size",
                "A local size changes only together with the global one.",
            ),
            |update| !update.local.is_null() && update.global.is_null(),
            |update| update.local = List::NULL,
        ),
        alter_updates(
            UPDATE.fault("update_reads_three_sizes", "Three global sizes are read, whatever the dimensions."),
            |update| !update.global.is_null() && matches!(update.dimensions, 1 | 2),
            |update| update.global = List::of(update.global.read(3)),
        ),
        alter_updates(
            UPDATE.fault("update_ignores_svm_arguments", "An updated SVM argument keeps its value."),
            |update| update.svm_count > 0 && update.svm_arguments != 0,
            |update| (update.svm_count, update.svm_arguments) = (0, 0),
        ),
    ]
}
