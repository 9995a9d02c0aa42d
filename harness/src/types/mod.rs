//! The values and index spaces of OpenCL C as the host models them, and comparisons of results.

pub mod compare;
mod range;
mod scalar;

pub use range::{Range, WorkItem, coordinates, linear};
pub use scalar::{Scalar, ScalarTy};
