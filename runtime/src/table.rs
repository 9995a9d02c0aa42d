//! Axes whose values are the rows of a table.

use harness::{base::Label, cl::ClResult};
use std::borrow::Cow;

/// A value with its label.
#[derive(Clone, Copy, Debug)]
pub struct Row<T>(pub &'static str, pub T);

impl<T: Copy> Label for Row<T> {
    fn label(&self) -> Cow<'static, str> {
        self.0.into()
    }
}

/// A wrong call on the objects `F`, and the errors that may answer it.
pub type Refusal<F> = Row<(&'static [i32], fn(&F) -> ClResult<()>)>;

pub const fn refusal<F>(
    name: &'static str,
    codes: &'static [i32],
    call: fn(&F) -> ClResult<()>,
) -> Refusal<F> {
    Row(name, (codes, call))
}
