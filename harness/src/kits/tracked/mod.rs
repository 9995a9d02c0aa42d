//! An object under test, with the host's model of its bytes.
//!
//! A test does to the model what it asks the driver to do to the object, and then compares the whole of both.

mod backing;
mod object;
mod region;

pub use backing::{Backing, copy_out};
pub use object::Object;
pub use region::{Window, gather, scatter};

use crate::{
    cl::{Buffer, Image, Memory},
    suite::Ctx,
};
use anyhow::Result;
use std::ops::Range;

/// An object, and what it must hold.
pub struct Tracked {
    object: Object,
    /// The parent of a sub-buffer, and otherwise the object itself.
    whole: Object,
    /// The bytes of `whole`, of which `margin` lie on either side of the object.
    model: Vec<u8>,
    margin: usize,
    /// How a buffer was made, and from which memory.
    origin: Option<(Backing, Memory<u8>)>,
}

impl Tracked {
    /// An object that holds `model` now. [`Backing::track`] makes buffers.
    pub fn new(object: Object, model: Vec<u8>) -> Self {
        Self { whole: object.clone(), object, model, margin: 0, origin: None }
    }

    pub fn object(&self) -> &Object {
        &self.object
    }

    pub fn buffer(&self) -> &Buffer<u8> {
        self.object.buffer()
    }

    pub fn image(&self) -> &Image {
        self.object.image()
    }

    pub fn memory(&self) -> &Memory<u8> {
        self.object.memory()
    }

    /// What the object must hold. An image's pixels are packed.
    pub fn model(&self) -> &[u8] {
        &self.model[self.margin..self.model.len() - self.margin]
    }

    pub fn model_mut(&mut self) -> &mut [u8] {
        let end = self.model.len() - self.margin;
        &mut self.model[self.margin..end]
    }

    /// Records that `bytes` were put at `first`.
    pub fn put(&mut self, first: usize, bytes: &[u8]) {
        self.model_mut()[first..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Records a fill.
    pub fn fill(&mut self, span: Range<usize>, pattern: &[u8]) {
        self.put(span.start, &pattern.repeat(span.len() / pattern.len()));
    }

    /// Records that the bits of `key` were flipped in every byte.
    pub fn flip(&mut self, key: u8) {
        self.model_mut().iter_mut().for_each(|byte| *byte ^= key);
    }

    /// Writes through the host's pointer, and records it. Coarse memory must be mapped.
    pub fn store(&mut self, first: usize, bytes: &[u8]) {
        self.memory().slice(first..first + bytes.len()).store(bytes);
        self.put(first, bytes);
    }

    /// Checks a span through the host's pointer, with no OpenCL call. Coarse memory must be mapped.
    pub fn check_loaded(&self, t: &Ctx, what: &str, span: Range<usize>) -> Result<()> {
        t.expect_slice(what, &self.memory().slice(span.clone()).load(), &self.model()[span])
    }

    /// Waits for the worker's queue, and compares the object and the rest of its parent with the model.
    #[track_caller]
    pub fn check(&self, t: &Ctx, what: &str) -> Result<()> {
        t.expect_slice(what, &self.whole.read(t.queue())?, &self.model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_counts_from_the_object_and_leaves_its_margins() {
        let mut tracked = Tracked { margin: 1, ..Tracked::new(Object::Nothing, vec![0; 8]) };
        tracked.put(0, &[7]);
        tracked.fill(2..6, &[2, 4]);
        tracked.flip(1);
        assert_eq!(tracked.model(), [6, 1, 3, 5, 3, 5]);
        assert_eq!(tracked.model, [0, 6, 1, 3, 5, 3, 5, 0]);
    }
}
