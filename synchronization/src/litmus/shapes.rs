//! The litmus shapes, each in its strongest form: a case chooses the order of every access left at seq_cst.

use super::program::Op;
use harness::prelude::Order::Relaxed;

#[derive(Debug)]
pub struct Shape {
    pub name: &'static str,
    pub description: &'static str,
    pub threads: &'static [&'static [Op]],
}

impl Shape {
    /// Such a shape tests coherence, which holds under every order.
    pub fn has_one_location(&self) -> bool {
        self.threads.iter().copied().flatten().all(|op| op.location == X)
    }

    /// Whether a later store of the first thread continues its release sequence. OpenCL promises that, but
    /// the host's language does not.
    pub fn continues_own_release(&self) -> bool {
        self.threads[0].last().is_some_and(|op| op.order == Some(Relaxed))
    }
}

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "message_passing",
        description: "Whoever sees the flag sees the atomic data written before it.",
        threads: &[&[Op::store(X, 1), Op::store(Y, 1)], &[Op::load(0, Y), Op::load(1, X)]],
    },
    Shape {
        name: "message_passing_plain",
        description: "Whoever sees the flag sees the ordinary data written before it.",
        threads: &[
            &[Op::store(X, 1).plain(), Op::store(Y, 1)],
            &[Op::load(0, Y), Op::load(1, X).plain().only_if(0, 1)],
        ],
    },
    Shape {
        name: "message_passing_cached",
        description: "Whoever sees the flag sees the new data, even with the old data in its cache.",
        threads: &[
            &[Op::store(X, 1).with(Relaxed), Op::store(Y, 1)],
            &[Op::load(0, X).with(Relaxed), Op::load(1, Y), Op::load(2, X).with(Relaxed)],
        ],
    },
    Shape {
        name: "store_buffering",
        description: "Of two threads that each store and then load, one sees the other's store.",
        threads: &[&[Op::store(X, 1), Op::load(0, Y)], &[Op::store(Y, 1), Op::load(1, X)]],
    },
    Shape {
        name: "load_buffering",
        description: "Two threads that each load and then store do not both see the other's store.",
        threads: &[&[Op::load(0, X), Op::store(Y, 1)], &[Op::load(1, Y), Op::store(X, 1)]],
    },
    Shape {
        name: "r",
        description: "Whoever overwrites the flag sees the data written before it.",
        threads: &[&[Op::store(X, 1), Op::store(Y, 1)], &[Op::store(Y, 2), Op::load(0, X)]],
    },
    Shape {
        name: "s",
        description: "A store made after seeing the flag overwrites the data written before it.",
        threads: &[&[Op::store(X, 2), Op::store(Y, 1)], &[Op::load(0, Y), Op::store(X, 1)]],
    },
    Shape {
        name: "2_plus_2w",
        description: "When two threads write two locations in opposite orders, the first stores do not both last.",
        threads: &[&[Op::store(X, 1), Op::store(Y, 2)], &[Op::store(Y, 1), Op::store(X, 2)]],
    },
    Shape {
        name: "coherence_read_read",
        description: "A later load of a location never sees an older value.",
        threads: &[&[Op::store(X, 1)], &[Op::load(0, X), Op::load(1, X)]],
    },
    Shape {
        name: "coherence_read_write",
        description: "A store comes after the store that its thread has just read.",
        threads: &[&[Op::load(0, X), Op::store(X, 1)], &[Op::store(X, 2)]],
    },
    Shape {
        name: "coherence_write_read",
        description: "A load sees its own thread's store, or a later one.",
        threads: &[&[Op::store(X, 1), Op::load(0, X)], &[Op::store(X, 2)]],
    },
    Shape {
        name: "coherence_write_write",
        description: "One thread's stores to a location take effect in their order.",
        threads: &[&[Op::store(X, 1), Op::store(X, 2)], &[Op::load(0, X), Op::load(1, X)]],
    },
    Shape {
        name: "write_to_read_causality",
        description: "Whoever sees the flag sees the store that the flag's writer had seen.",
        threads: &[&[Op::store(X, 1)], &[Op::load(0, X), Op::store(Y, 1)], &[Op::load(1, Y), Op::load(2, X)]],
    },
    Shape {
        name: "read_to_write_causality",
        description: "A store that one thread saw before missing a second store is seen by the second's writer.",
        threads: &[&[Op::store(X, 1)], &[Op::load(0, X), Op::load(1, Y)], &[Op::store(Y, 1), Op::load(2, X)]],
    },
    Shape {
        name: "isa2",
        description: "A message passed on through a second flag still arrives.",
        threads: &[
            &[Op::store(X, 1), Op::store(Y, 1)],
            &[Op::load(0, Y), Op::store(Z, 1)],
            &[Op::load(1, Z), Op::load(2, X)],
        ],
    },
    Shape {
        name: "iriw",
        description: "Two readers agree on the order of two independent stores.",
        threads: &[
            &[Op::store(X, 1)],
            &[Op::store(Y, 1)],
            &[Op::load(0, X), Op::load(1, Y)],
            &[Op::load(2, Y), Op::load(3, X)],
        ],
    },
    Shape {
        name: "release_sequence_store",
        description: "A relaxed store by the releasing thread continues its release sequence.",
        threads: &[
            &[Op::store(X, 1).with(Relaxed), Op::store(Y, 1), Op::store(Y, 2).with(Relaxed)],
            &[Op::load(0, Y), Op::load(1, X).with(Relaxed)],
        ],
    },
    Shape {
        name: "release_sequence_rmw",
        description: "A relaxed read-modify-write by a third thread continues a release sequence.",
        threads: &[
            &[Op::store(X, 1).with(Relaxed), Op::store(Y, 1)],
            &[Op::add(0, Y, 2).with(Relaxed)],
            &[Op::load(1, Y), Op::load(2, X).with(Relaxed)],
        ],
    },
];
