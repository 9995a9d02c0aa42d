//! What follows the replay of a command buffer.

use crate::{
    cl::{
        Info,
        command_buffer::{CommandBuffer, Revision, STATE_PENDING},
        consts::CL_COMMAND_BUFFER_STATE_KHR,
    },
    kits::rendezvous::eventually,
};
use std::time::Duration;

/// A command buffer that stays pending a little after its end fails `command_buffer_state` alone.
pub fn await_executable(buffer: &CommandBuffer) {
    let is_pending = || buffer.info(CL_COMMAND_BUFFER_STATE_KHR).is_ok_and(|it: u32| it == STATE_PENDING);
    eventually(Duration::from_secs(5), || buffer.revision() >= Revision::NEVER_PENDING || !is_pending());
}
