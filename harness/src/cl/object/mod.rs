//! What all kinds of objects have in common: their creation, their references and the forms of their queries.

mod absent;
mod creation;
mod flaws;
mod handles;
mod query;
mod reference;

pub use absent::{pipe_info, try_image_over, try_pipe};
pub use creation::{Devices, Notify, all_kernels, create_context, without_error_codes};
pub use flaws::{FlawedCall, set_resized_sampler};
pub use handles::{HandleCall, Stray};
pub use query::{
    Room, argument_info, ask, device_ids, function_exists, memory_info, platform_ids, profile_info,
    sole_group_info, sub_group_info,
};
pub use reference::{Counted, Reference, complete_and_release_in_callback, give_up, set_queue_property};

pub(super) use creation::ARE_CODES_OMITTED;
