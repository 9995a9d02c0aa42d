//! How a test is declared, and the context that its body receives.

pub(crate) mod ctx;
mod params;
pub(crate) mod registry;
pub(crate) mod wimpy;

pub use ctx::{Ctx, Guarded, Labels, Unsettled};
pub use params::{Params, Sample};
pub use registry::{Company, Declaration, Suite, Test};
