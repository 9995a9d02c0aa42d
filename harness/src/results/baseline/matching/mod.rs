//! Finds the few lines that match a case among very many, in little memory.

mod globs;
mod names;
mod patterns;
mod search;
mod subject;
mod texts;

pub use globs::Globs;
pub use names::Names;
pub use patterns::{Patterns, syntax_of};
pub use texts::Texts;

use crate::base::lock;
use std::{collections::HashMap, sync::Mutex};

/// Answers that are kept, since every report judges a case again.
#[derive(Debug)]
pub struct Memo<T>(Mutex<HashMap<Box<str>, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, question: &str, answer: impl FnOnce() -> T) -> T {
        lock(&self.0).entry(question.into()).or_insert_with(answer).clone()
    }
}
