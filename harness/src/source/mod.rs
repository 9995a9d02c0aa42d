//! Kernel source: units, recipes, and the compilers outside the driver.

pub(crate) mod compiler;
mod cxx;
mod recipe;
pub(crate) mod unit;

pub use cxx::OfflineCompiler;
pub use recipe::{Recipe, Slot};
pub use unit::{Unit, std_option};
