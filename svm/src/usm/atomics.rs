//! Atomics among the work-items of one kernel. Those that the host takes part in are in `concurrent`.

use harness::{
    cl::usm::Usm,
    kits::usm::{AnyStorage, Capability},
    prelude::*,
};

const ITEMS: u32 = 4096;
const ROUNDS: u32 = 16;

params! { struct P { memory: Usm } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("usm_atomics", "Racing increments of a counter in USM each return a different old value.")
        .spec(super::KINDS)
        .needs(|p| p.memory.needs_for(Capability::Atomics))
        .kernel(|_| Unit::new(include_str!("atomics.cl")))
        .cost(|_| 20)
        .run(|t, p| {
            let (storage, total) = (AnyStorage::Usm(p.memory), ITEMS * ROUNDS);
            let (counter, tickets) =
                (t.store_in(storage, &[0])?, t.store_in(storage, &t.poison::<u32>(total as usize))?);
            t.launch(&t.kernel()?, &Range::new(&[ITEMS as usize]), &[&counter, &tickets, &ROUNDS])?;
            t.go_on(t.expect_contents("the counter", &counter, &[total]))?;
            t.expect_permutation("the old values", &t.read(&tickets)?, &Vec::from_iter(0..total))
        });
}
