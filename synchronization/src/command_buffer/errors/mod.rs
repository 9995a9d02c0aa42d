//! Invalid calls. A case has a process of its own if a driver that lets its call through may follow a bad pointer.

mod calls;
mod recording;
mod submission;
mod update;

use harness::prelude::*;

fn company(is_risky: bool) -> Company {
    if is_risky { Company::Isolated } else { Company::Any }
}

pub fn register(suite: &mut Suite) {
    calls::register(suite);
    recording::register(suite);
    submission::register(suite);
    update::register(suite);
}
