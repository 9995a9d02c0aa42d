//! The harness of clverdict: everything that the four areas share. `docs/architecture.md` explains the design,
//! and `docs/writing-a-test.md` the part that a test uses, which [`prelude`] gathers.
//!
//! A module uses only those of its own group and of the groups above it.

// Names, outcomes, random numbers, threads, the operating system and other programs.
pub mod name;
pub mod outcome;
pub mod results;
pub mod rng;
pub mod settings;
pub mod sys;
pub mod threads;
pub mod tool;

// Claims and needs, parameters, comparisons.
pub mod caps;
pub mod compare;
pub mod need;
pub mod params;
pub mod range;
pub mod scalar;

// OpenCL, and kernel source.
pub mod cl;
mod compiler;
pub mod recipe;
pub mod unit;

// What a test's body receives.
pub mod ctx;

// The registry, and what areas share.
pub mod kits;
pub mod registry;
mod wimpy;

// The plan, the worker protocol and baselines.
pub mod baseline;
pub mod plan;
pub mod protocol;
pub mod select;

// Processes and reports.
pub mod devices;
pub mod link;
pub mod report;
pub mod sandbox;
pub mod supervisor;
pub mod worker;

// The command line.
pub mod cli;
pub mod cts;
pub mod run;

pub use cli::{main, main_with};
pub use params::{Axis, Label, Params};
pub use rng::Rng;

/// What nearly every test file needs.
pub mod prelude {
    pub use crate::{
        axis,
        cl::{Arg, Buffer, Event, Info, Kernel, Local, Memory, Ptr, Queue, UserEvent, consts::*},
        compare,
        ctx::{Ctx, Guarded, Storage},
        kits::atomic::{Order, Scope},
        need::Need,
        params,
        params::Sample,
        range::Range,
        recipe::Slot,
        registry::{Company, Suite},
        rng::Rng,
        scalar::{Scalar, ScalarTy},
        threads::HostThreads,
        unit::Unit,
    };
    pub use anyhow::{Context as _, Result};
}
