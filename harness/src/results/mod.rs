//! The format of results, the baselines that judge them, and the reports.

pub mod baseline;
mod format;
mod lines;
mod reader;
pub mod report;

pub use format::{Conditions, FORMAT, Header, Pins, Record, Shard, TestInfo};
pub(crate) use format::{FirstLine, assignments};
pub use lines::send;
pub use reader::{FILE_NAME, Reader};

#[doc(hidden)]
pub use crate::compat::in_results::*;
