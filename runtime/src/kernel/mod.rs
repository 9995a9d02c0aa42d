//! What a kernel is given: arguments, local memory, generic pointers, variables and queues on the device.

mod arguments;
mod device_enqueue;
mod generic;
mod local_memory;
mod null;
mod variables;
mod zeros;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    arguments::register(suite);
    null::register(suite);
    local_memory::register(suite);
    generic::register(suite);
    variables::register(suite);
    zeros::register(suite);
    device_enqueue::register(suite);
}
