//! The catalogue of code shapes around barriers. Its kernels are OpenCL C 1.2.

mod atomics;
mod divergent;
mod private;
mod reload;
mod step;
mod uniform;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    uniform::register(suite);
    divergent::register(suite);
    reload::register(suite);
    private::register(suite);
    atomics::register(suite);
}
