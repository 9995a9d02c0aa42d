//! The harness of clverdict: everything that the four areas share. `docs/architecture.md` explains the design,
//! and `docs/writing-a-test.md` the part that a test uses, which [`prelude`] gathers.
//!
//! The modules are layers. Each uses only those before it in this list, which `tests/layers.rs` checks:
//! [`base`], [`types`], [`device`], [`cl`], [`source`], [`suite`], [`kits`], [`results`], [`runner`], [`cli`].

pub mod base;
pub mod cl;
pub mod cli;
pub mod device;
pub mod kits;
pub mod results;
pub mod runner;
pub mod source;
pub mod suite;
pub mod types;

#[doc(hidden)]
mod compat;

pub use cli::{main, main_with};
#[doc(hidden)]
pub use compat::*;

/// What nearly every test file needs.
pub mod prelude {
    pub use crate::{
        axis,
        base::{HostThreads, Impact, Rng},
        cl::{Arg, Buffer, Event, Info, Kernel, Local, Memory, Ptr, Queue, UserEvent, consts::*},
        device::Need,
        kits::{
            atomic::{Order, Scope},
            storage::Storage,
        },
        params,
        source::{Slot, Unit},
        suite::{Company, Ctx, Guarded, Labels as _, Sample, Suite},
        types::{Range, Scalar, ScalarTy, VectorTy, compare},
    };
    pub use anyhow::{Context as _, Result};
}
