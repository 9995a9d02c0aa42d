//! A run: its options, the selection, the plan, the workers and their supervisor.

pub mod devices;
mod jobs;
mod launch;
pub(crate) mod link;
pub(crate) mod options;
mod pins;
pub(crate) mod plan;
pub mod protocol;
pub(crate) mod recording;
pub(crate) mod run;
mod sandbox;
pub mod search;
pub(crate) mod select;
pub(crate) mod supervisor;
pub(crate) mod worker;

pub use link::{Launcher, Link};
pub use options::Options;
pub use run::{Area, list, run, run_with_console, withdraw};
pub use sandbox::{Repeater, Sandbox};
pub use select::select;
pub use worker::serve_if_asked;
