//! Names, outcomes, seeded random numbers, host threads, the operating system, settings and the recorder.

mod axis;
mod finding;
pub(crate) mod guard_page;
pub(crate) mod name;
pub(crate) mod outcome;
mod rng;
pub(crate) mod settings;
pub mod shell;
pub mod sys;
pub(crate) mod threads;
pub mod tool;
pub mod trace;
pub(crate) mod wrong_objects;

pub use axis::{Axis, Label};
pub use finding::{Finding, Impact};
pub use name::{CaseName, test_of};
pub use outcome::{Bar, Evidence, Mismatch, Outcome, Status, spec_url};
pub use rng::{Rng, digest};
pub use settings::{AtomicSwitches, CompilationMode, Settings};
pub use threads::{HostThreads, lock};
