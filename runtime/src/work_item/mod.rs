//! Launches: the work-item functions, global offsets and the errors of `clEnqueueNDRangeKernel`.

mod alone;
mod dimension;
mod errors;
mod extent;
mod functions;
mod model;
mod probe;
mod shape;

use harness::prelude::Suite;

const FUNCTIONS: &str = "OpenCL_C#work-item-functions";
const LAUNCH: &str = "OpenCL_API#clEnqueueNDRangeKernel";

pub fn register(suite: &mut Suite) {
    functions::register(suite);
    alone::register(suite);
    dimension::register(suite);
    extent::register(suite);
    errors::register(suite);
}
