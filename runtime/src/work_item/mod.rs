//! Launches: the work-item functions, global offsets and the errors of `clEnqueueNDRangeKernel`.

mod alone;
mod dimension;
mod errors;
mod extent;
mod functions;
mod large;
mod model;
mod partial;
mod probe;
mod shape;
mod single;
mod sizes;
mod sums;

pub use functions::room_for_groups;
pub use probe::place_slots;

use harness::prelude::Suite;

/// The source of `place`, whose arguments are [`place_slots`].
pub const PLACE: &str = include_str!("place.cl");
const FUNCTIONS: &str = "OpenCL_C#work-item-functions";
const LAUNCH: &str = "OpenCL_API#clEnqueueNDRangeKernel";

pub fn register(suite: &mut Suite) {
    functions::register(suite);
    alone::register(suite);
    sums::register(suite);
    dimension::register(suite);
    extent::register(suite);
    large::register(suite);
    partial::register(suite);
    single::register(suite);
    errors::register(suite);
    sizes::register(suite);
}
