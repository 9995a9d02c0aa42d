//! The recurring ways in which a profile changes the device beneath.

use super::language::Language;
use crate::fault::JOURNAL_LEVEL;
use crate::{
    ffi::{Call, Handle, Out, Query, Table, calls::*, cl::*},
    inject::Shared,
};
use std::sync::Arc;

/// A profile that is being installed. Each hook sees the device as the earlier ones have left it.
pub struct Shape<'t> {
    table: &'t mut Table,
    level: usize,
    pub language: Language,
}

impl<'t> Shape<'t> {
    pub fn new(table: &'t mut Table) -> Self {
        Self { table, level: JOURNAL_LEVEL, language: Language::default() }
    }

    pub fn finish(mut self) {
        std::mem::take(&mut self.language).install(&mut self);
    }

    pub fn hook<C: Call>(&mut self, hook: impl Fn(C) -> C::Output + Shared) {
        self.level += 1;
        C::install(self.table, self.level, Arc::new(hook));
    }

    /// Calls that satisfy `when` fail with `code`.
    pub fn refuse_if<C: Call<Output = i32>>(&mut self, code: i32, when: impl Fn(&C) -> bool + Shared) {
        self.hook(move |call: C| if when(&call) { code } else { call.forward() });
    }

    /// The call belongs to something that the device lacks.
    pub fn refuse<C: Call<Output = i32>>(&mut self) {
        self.refuse_if(CL_INVALID_OPERATION, |_: &C| true);
    }

    /// The device has never heard of these queries.
    pub fn unknown<Q: Query>(&mut self, is_unknown: impl Fn(u32) -> bool + Shared) {
        self.refuse_if(CL_INVALID_VALUE, move |query: &Q| is_unknown(query.name()));
    }

    /// The queries `names` answer what `change` makes of the answer beneath.
    pub fn rewrite<Q: Query>(&mut self, names: &[u32], change: impl Fn(Vec<u8>) -> Vec<u8> + Shared) {
        let names = names.to_vec();
        self.hook(move |query: Q| match names.contains(&query.name()).then(|| query.bytes()).flatten() {
            Some(answer) => query.reply().give(&change(answer)),
            None => query.forward(),
        });
    }

    pub fn text<Q: Query>(&mut self, name: u32, text: &str) {
        let text = format!("{text}\0");
        self.rewrite::<Q>(&[name], move |_| text.clone().into());
    }

    /// Like [`Self::rewrite`], for a number of either width.
    pub fn number<Q: Query>(&mut self, names: &[u32], change: impl Fn(u64) -> u64 + Shared) {
        self.rewrite::<Q>(names, move |answer| match (answer[..].try_into(), answer[..].try_into()) {
            (Ok(wide), _) => change(u64::from_ne_bytes(wide)).to_ne_bytes().into(),
            (_, Ok(narrow)) => (change(u32::from_ne_bytes(narrow).into()) as u32).to_ne_bytes().into(),
            _ => answer,
        });
    }

    pub fn zero(&mut self, names: &[u32]) {
        self.number::<DeviceInfo>(names, |_| 0);
    }

    /// The device does not list the extensions and features in `names`, and the compiler has neither their macros nor
    /// `words`. See [`Language`] for the syntax.
    pub fn lack(&mut self, names: &str, words: &str) {
        self.language.unlist(names);
        self.language.forbid(words);
    }
}

/// The result of a creating call that fails.
pub fn failed(place: Out<i32>, code: i32) -> Handle {
    place.set(code);
    0
}
