//! The values and index spaces of OpenCL C as the host models them, and comparisons of results.
//!
//! Each fact about a type stands here once. [`ScalarTy`] is a scalar of fixed size, and knows how its values are
//! stored. [`AddressTy`] becomes one when the size of a device's addresses is known. [`VectorTy`] is a scalar with
//! a width. What a type needs of a device is `Need::scalar`.

mod address;
pub mod compare;
mod range;
mod scalar;
mod value;
mod vector;

pub use address::AddressTy;
pub use range::{Range, WorkItem, coordinates, linear};
pub use scalar::{Scalar, ScalarTy};
pub use vector::VectorTy;
