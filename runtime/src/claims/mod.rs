//! A device's claims: against the specification, against each other, and against its compiler.

mod absent;
mod answers;
mod asking;
mod features;
mod limits;
mod queries;
mod refusals;
mod rules;
mod spirv;

use harness::prelude::Suite;

const TABLE: &str = "OpenCL_API#device-queries-table";

pub fn register(suite: &mut Suite) {
    queries::register(suite);
    limits::register(suite);
    rules::register(suite);
    features::register(suite);
    absent::register(suite);
    answers::register(suite);
    refusals::register(suite);
    spirv::register(suite);
}
