//! Destructor callbacks, and the order in which they run.

use harness::{cl::ClResult, kits::rendezvous, prelude::*};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

const COUNT: usize = 3;

pub struct Destructors {
    handle: usize,
    /// Each call: which callback, and the handle that it was given.
    calls: Arc<Mutex<Vec<[usize; 2]>>>,
}

impl Destructors {
    pub fn register(
        handle: usize,
        on_destroy: impl Fn(Box<dyn Fn(usize) + Send + Sync>) -> ClResult<()>,
    ) -> Result<Self> {
        let calls = Arc::<Mutex<Vec<_>>>::default();
        for index in 0..COUNT {
            let calls = calls.clone();
            on_destroy(Box::new(move |handle| {
                calls.lock().expect("no holder panics").push([index, handle])
            }))?;
        }
        Ok(Self { handle, calls })
    }

    fn calls(&self) -> Vec<[usize; 2]> {
        self.calls.lock().expect("no holder panics").clone()
    }

    pub fn expect_none(&self, t: &Ctx, when: &str) -> Result<()> {
        t.go_on(t.expect(self.calls().is_empty(), format_args!("a destructor callback ran {when}")))
    }

    /// Gives all callbacks 10 s to run, and says whether any has.
    pub fn wait(&self) -> bool {
        rendezvous::eventually(Duration::from_secs(10), || self.calls().len() >= COUNT);
        !self.calls().is_empty()
    }

    /// The object has been released, and nothing uses it.
    pub fn expect_all(&self, t: &Ctx) -> Result<()> {
        if !self.wait() {
            // Nothing says how soon a released object is deleted.
            return Err(t.inconclusive("no destructor callback had run 10 s after the release"));
        }
        let calls = self.calls();
        let order = Vec::from_iter(calls.iter().map(|call| call[0]));
        t.go_on(t.expect_eq("the order of the destructor callbacks", order, (0..COUNT).rev().collect()))?;
        t.expect(
            calls.iter().all(|call| call[1] == self.handle),
            "a destructor callback was given another handle",
        )
    }
}
