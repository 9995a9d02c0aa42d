//! The device's view of memory. A driver may keep one copy for the host and one for the device, so a test
//! that only maps would see half of what a command did.

use crate::place::{Api, Place, by};
use harness::{
    cl::{Enqueue, Enqueued},
    kits::tracked::{Object, Tracked},
    prelude::*,
    suite::{Params, Test},
};
use std::{cell::RefCell, ops::Range as Span};

/// Work-items per launch. One size for all, since some drivers compile anew for each.
pub const ITEMS: usize = 64;
/// The most bytes that so few work-items take. Long loops are no subject of this area.
const SHORT: usize = 2 << 20;

pub fn unit() -> Unit {
    Unit::new(include_str!("probe.cl"))
}

/// Starts declaring a test whose only kernel is the probe's.
pub fn test<'s, P: Params>(suite: &'s mut Suite, name: &str, description: &str) -> Test<'s, P> {
    suite.test(name, description).spec(crate::SVM_CALLS).kernel(|_| unit()).family("svm_probe").cost(|_| 2)
}

/// The same for a test that is declared for both APIs, whose name begins with the API's.
pub fn test_of<'s, P: Params>(suite: &'s mut Suite, api: Api, name: &str, description: &str) -> Test<'s, P> {
    test(suite, &format!("{api}_{name}"), description).spec(by(api, crate::SVM_CALLS, crate::usm::COMMANDS))
}

/// Enqueues `to[i] = from[i] ^ key` for `len` bytes with this object of the probe's kernel.
pub fn flip_with<'q>(
    kernel: &Kernel,
    command: Enqueue<'q>,
    [to, from]: [&dyn Arg; 2],
    len: usize,
    key: u8,
) -> Result<Enqueued<'q>> {
    kernel.set_args(&[to, from, &(len as u32), &key])?;
    Ok(command.kernel(kernel, &Range::new(&[if len <= SHORT { ITEMS } else { ITEMS * ITEMS }]))?)
}

/// Reads and writes memory with a kernel. Each launch has a kernel object of its own, so that a fault in
/// changing arguments fails only the tests of arguments.
pub struct Probe<'a> {
    t: &'a Ctx<'a>,
    queue: &'a Queue,
    new_kernel: Box<dyn Fn() -> Result<Kernel> + 'a>,
    launched: RefCell<Vec<Kernel>>,
}

impl<'a> Probe<'a> {
    pub fn new(t: &'a Ctx) -> Result<Self> {
        Ok(Self::on(t, t.queue(), || Ok(t.kernel()?)))
    }

    /// A probe in the context of `queue`, which the kernels must belong to.
    pub fn on(t: &'a Ctx, queue: &'a Queue, new_kernel: impl Fn() -> Result<Kernel> + 'a) -> Self {
        Self { t, queue, new_kernel: Box::new(new_kernel), launched: RefCell::default() }
    }

    /// Enqueues `to[i] = from[i] ^ key` for `len` bytes.
    pub fn flip<'q>(
        &self,
        command: Enqueue<'q>,
        sides: [&dyn Arg; 2],
        len: usize,
        key: u8,
    ) -> Result<Enqueued<'q>> {
        let kernel = (self.new_kernel)()?;
        let enqueued = flip_with(&kernel, command, sides, len, key);
        self.launched.borrow_mut().push(kernel);
        enqueued
    }

    /// The first `len` bytes as a kernel reads them.
    pub fn read(&self, from: &dyn Arg, len: usize) -> Result<Vec<u8>> {
        let seen = Buffer::from_slice(self.queue.context(), CL_MEM_READ_WRITE, &self.t.poison::<u8>(len))?;
        self.flip(self.queue.enqueue(), [&seen, from], len, 0)?.wait()?;
        Ok(seen.read(self.queue)?)
    }

    /// Has a kernel write `bytes`, and waits for it.
    pub fn write(&self, to: &dyn Arg, bytes: &[u8]) -> Result<()> {
        let source = Buffer::from_slice(self.queue.context(), CL_MEM_READ_ONLY, bytes)?;
        Ok(self.flip(self.queue.enqueue(), [to, &source], bytes.len(), 0)?.wait()?)
    }

    /// An allocation of random bytes, last written by the host or by the device, as chance has it.
    pub fn track(&self, place: impl Into<Place>, len: usize) -> Result<Tracked> {
        let (place, mut rng) = (place.into(), self.t.rng());
        let kernels_see_it = place != Place::Host;
        let (memory, model) = (place.storage().allocate(self.queue.context(), len)?, rng.vec(len));
        if kernels_see_it && rng.chance(0.5) {
            self.write(&memory.arg(), &model)?;
        } else {
            memory.write(self.queue, &model)?;
        }
        Ok(Tracked::new(if kernels_see_it { Object::Svm(memory) } else { Object::Host(memory) }, model))
    }

    /// Has a kernel overwrite a span with random bytes.
    pub fn scramble(&self, tracked: &mut Tracked, span: Span<usize>) -> Result<()> {
        let bytes = self.t.rng().vec(span.len());
        tracked.put(span.start, &bytes);
        self.write(&tracked.memory().at(span.start).arg(), &bytes)
    }

    /// Checks every byte of the allocation, from both sides. The side is no part of the finding's name, since it
    /// can depend on who wrote last, which is drawn at random.
    pub fn expect(&self, what: &str, tracked: &Tracked) -> Result<()> {
        let (object, model) = (tracked.object(), tracked.model());
        if let Object::Svm(memory) = object {
            let seen = self.read(&memory.arg(), model.len())?;
            self.t.expect_slice(&format!("{what}: as a kernel reads it"), &seen, model)?;
        }
        self.t.expect_slice(&format!("{what}: as the host reads it"), &object.read(self.queue)?, model)
    }
}
