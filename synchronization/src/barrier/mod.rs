//! Work-group barriers.

mod ring;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    ring::register(suite);
}
