//! What a kernel is given: arguments, local memory, generic pointers, variables and queues on the device.

mod all;
mod arguments;
mod attributes;
mod by_value;
mod clone;
mod declarations;
mod device_enqueue;
mod generic;
mod information;
mod kinds;
mod local_memory;
mod mistakes;
mod null;
mod objects;
mod sub_group_counts;
mod typed_mistakes;
mod variables;
mod zeros;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    arguments::register(suite);
    null::register(suite);
    by_value::register(suite);
    kinds::register(suite);
    mistakes::register(suite);
    information::register(suite);
    attributes::register(suite);
    all::register(suite);
    clone::register(suite);
    objects::register(suite);
    typed_mistakes::register(suite);
    sub_group_counts::register(suite);
    local_memory::register(suite);
    generic::register(suite);
    variables::register(suite);
    zeros::register(suite);
    device_enqueue::register(suite);
}
