//! The kinds of queue that the tests range over.

use harness::{kits::command::Command, prelude::*};

axis! {
    pub enum Mode {
        InOrder = "in_order",
        OutOfOrder = "out_of_order",
        /// In order, with profiling: drivers often take another path then.
        Profiled = "profiled",
    }
}

impl Mode {
    pub fn properties(self) -> u64 {
        match self {
            Self::InOrder => 0,
            Self::OutOfOrder => CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            Self::Profiled => CL_QUEUE_PROFILING_ENABLE,
        }
    }

    pub fn needs(self) -> Need {
        Need::out_of_order_queues().when(self == Self::OutOfOrder)
    }
}

params! {
    /// One command on one queue.
    pub struct Single { command: Command = Command::except_frees(), queue: Mode }
}

impl Single {
    pub fn needs(self) -> Need {
        self.command.needs() & self.queue.needs()
    }
}
