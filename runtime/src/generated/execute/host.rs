//! The host's side of transfers and mappings, and the check of what arrives there.

use crate::generated::{
    model::Byte,
    program::{Id, Purpose, contents},
};
use harness::{
    cl::{Context, Mapping, Pitched},
    prelude::*,
    types::compare::Wrong,
};
use std::{collections::BTreeMap, ops::Range};

const POISON: u8 = 0xa5;
/// The bytes after a transfer's last, and between its rows if it is padded. It is a multiple of every pixel.
const GAP: usize = 16;

/// Where the rows of a region lie in the host's memory.
pub(super) struct Layout {
    pub pitches: [usize; 2],
    /// In bytes.
    pub size: [usize; 3],
}

impl Layout {
    pub fn new(size: [usize; 3], is_padded: bool) -> Self {
        let row = size[0] + GAP;
        let pitches =
            if is_padded { [row, if size[2] > 1 { row * (size[1] + 1) } else { 0 }] } else { [0; 2] };
        Self { pitches, size }
    }

    pub fn place(&self) -> Pitched {
        Pitched { origin: [0; 3], pitches: self.pitches }
    }

    fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        self.place().rows(self.size)
    }

    /// The whole of the host's memory, with `packed` in the rows and `gap` around them.
    fn spread<T: Copy>(&self, packed: &[T], gap: T) -> Vec<T> {
        let mut all = vec![gap; self.place().end(self.size) + GAP];
        for (row, bytes) in self.rows().zip(packed.chunks(self.size[0])) {
            all[row].copy_from_slice(bytes);
        }
        all
    }
}

pub(super) enum Mapped {
    Object(Mapping<u8>),
    Svm(Memory<u8>),
}

pub(super) struct Map {
    pub mapped: Mapped,
    pub layout: Layout,
    pub purpose: Purpose,
    pub expected: Vec<Byte>,
}

/// Memory that the driver has been given. It is kept to the end, since freeing it would wait for every command.
struct Loan {
    memory: Memory<u8>,
    context: usize,
    /// Another transfer of the same length may have it, so that the driver sees an address again.
    is_free: bool,
    command: Option<Id>,
}

#[derive(Default)]
pub(super) struct Host {
    pub maps: BTreeMap<Id, Map>,
    /// What each read must leave in its memory, and what kind of object it is from.
    reads: BTreeMap<Id, (&'static str, Vec<Byte>)>,
    loans: Vec<Loan>,
    contexts: BTreeMap<Id, Context>,
}

impl Host {
    pub fn note_context(&mut self, id: Id, context: &Context) {
        self.contexts.insert(id, context.clone());
    }

    pub fn context_of(&self, id: Id) -> &Context {
        &self.contexts[&id]
    }

    /// Frees what would keep a context alive. Its objects are gone, and its commands have ended.
    pub fn let_go_of(&mut self, context: &Context) {
        self.contexts.retain(|_, other| other.raw() != context.raw());
        self.loans.retain(|loan| loan.context != context.raw() as usize);
    }

    /// Memory with these bytes, until the end of a command or for good.
    pub fn lend(&mut self, context: &Context, bytes: &[u8], command: Option<Id>) -> Memory<u8> {
        self.loan(context, bytes, command).memory.clone()
    }

    /// Memory with these bytes, for the next call only.
    pub fn lend_briefly(&mut self, context: &Context, bytes: &[u8]) -> Memory<u8> {
        let loan = self.loan(context, bytes, None);
        loan.is_free = true;
        loan.memory.clone()
    }

    fn loan(&mut self, context: &Context, bytes: &[u8], command: Option<Id>) -> &mut Loan {
        let raw = context.raw() as usize;
        let fits = |loan: &Loan| loan.is_free && loan.context == raw && loan.memory.len() == bytes.len();
        let memory = match self.loans.iter().position(fits) {
            Some(index) => self.loans.swap_remove(index).memory,
            None => Memory::host(context, bytes),
        };
        memory.store(bytes);
        self.loans.push(Loan { memory, context: raw, is_free: false, command });
        self.loans.last_mut().expect("it was just added")
    }

    pub fn for_write(&mut self, context: &Context, command: Id, layout: &Layout, seed: u8) -> Memory<u8> {
        let packed = contents(seed, layout.size.iter().product());
        self.lend(context, &layout.spread(&packed, POISON), Some(command))
    }

    pub fn for_read(
        &mut self,
        context: &Context,
        command: Id,
        layout: &Layout,
        what: (&'static str, &[Byte]),
    ) -> Memory<u8> {
        let expected = layout.spread(what.1, Some(POISON));
        let memory = self.lend(context, &vec![POISON; expected.len()], Some(command));
        self.reads.insert(command, (what.0, expected));
        memory
    }

    pub fn after_the_end(&mut self, t: &Ctx, command: Id) -> Result<()> {
        if let Some(map) = self.maps.get(&command) {
            return map.check(t);
        }
        let Some(loan) = self.loans.iter_mut().find(|loan| loan.command == Some(command)) else {
            return Ok(());
        };
        (loan.is_free, loan.command) = (true, None);
        let Some((what, expected)) = self.reads.remove(&command) else { return Ok(()) };
        t.check(as_modelled(what, &loan.memory.load(), &expected))
    }
}

impl Map {
    fn load(&self) -> Vec<u8> {
        match &self.mapped {
            Mapped::Object(mapping) => mapping.load(),
            Mapped::Svm(memory) => memory.load(),
        }
    }

    fn check(&self, t: &Ctx) -> Result<()> {
        // The host may have promised only to write.
        if self.expected.iter().all(Option::is_none) {
            return Ok(());
        }
        let all = self.load();
        let packed = Vec::from_iter(self.layout.rows().flat_map(|row| &all[row]).copied());
        t.check(as_modelled("a mapping", &packed, &self.expected))
    }

    /// Stores what the model takes the host to store before an unmap.
    pub fn store(&self, seed: u8) {
        let len = match self.purpose {
            Purpose::Read => return,
            Purpose::Write => 1,
            Purpose::Both | Purpose::Replace => self.layout.size[0],
        };
        let bytes = contents(seed, len * self.layout.rows().count());
        for (row, bytes) in self.layout.rows().zip(bytes.chunks(len)) {
            match &self.mapped {
                Mapped::Object(mapping) => mapping.store(row.start, bytes),
                Mapped::Svm(memory) => memory.slice(0..len).store(bytes),
            }
        }
    }
}

/// Every byte that the model knows has its value.
pub(super) fn as_modelled(what: &str, got: &[u8], expected: &[Byte]) -> Result<(), Wrong> {
    let expected = Vec::from_iter(expected.iter().zip(got).map(|(expected, &got)| expected.unwrap_or(got)));
    compare::equal(&format!("the bytes of {what}"), got, &expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_undefined_byte_may_be_anything() {
        assert!(as_modelled("it", &[1, 9], &[Some(1), None]).is_ok());
        assert!(as_modelled("it", &[2, 9], &[Some(1), None]).is_err());
    }
}
