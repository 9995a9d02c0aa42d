//! Mutable dispatch: recorded kernels whose arguments and ranges are updated.

mod arguments;
mod info;
mod range;

use harness::{cl::command_buffer::Claims, prelude::*};

const CLAUSE: &str = "OpenCL_API#clUpdateMutableCommandsKHR";
pub const UPDATABLE: u64 = CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR;

axis! {
    /// What can be updated, in the order of the `CL_MUTABLE_DISPATCH_*` bits.
    pub enum Field {
        Offset = "global_offset",
        Global = "global_size",
        Local = "local_size",
        Arguments = "arguments",
        ExecInfo = "exec_info",
    }
}

impl Field {
    pub fn bit(self) -> u64 {
        1 << self as u32
    }

    pub fn needs(self) -> Need {
        let name = format!("CL_MUTABLE_DISPATCH_{}_KHR", self.name().to_uppercase());
        Claims::need(name, move |claims| claims.updatable.is_some_and(|fields| fields & self.bit() != 0))
    }
}

pub fn register(suite: &mut Suite) {
    arguments::register(suite);
    range::register(suite);
    info::register(suite);
}
