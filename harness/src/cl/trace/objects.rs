//! Which object a handle or an address stands for, at one point of a trace.

use super::{
    kind::{Class, Kind},
    step::{Arg, Contents, Id, Object, numbers},
};
use crate::base::trace::Data;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub(super) struct Objects {
    pub all: Vec<Object>,
    counts: HashMap<Class, usize>,
    /// A driver may use a handle again, so the latest object has it.
    handles: HashMap<u64, Id>,
    callbacks: HashMap<u64, Id>,
    /// The memory that is in use, the latest last.
    addressed: Vec<Id>,
}

impl Objects {
    pub fn add(&mut self, class: Class, address: u64, len: u64, made_by: Option<usize>) -> Id {
        let (id, count) = (self.all.len(), self.counts.entry(class).or_default());
        *count += 1;
        let name = format!("{class:?}{count}").to_lowercase();
        self.all.push(Object { name, class, address, len, made_by });
        match class {
            Class::Callback => _ = self.callbacks.insert(address, id),
            _ if class.is_addressed() => self.addressed.push(id),
            _ => _ = self.handles.insert(address, id),
        }
        id
    }

    pub fn known(&self, handle: u64) -> Option<Id> {
        self.handles.get(&handle).copied()
    }

    pub fn callback(&mut self, user_data: u64) -> Id {
        let known = self.callbacks.get(&user_data).copied();
        known.unwrap_or_else(|| self.add(Class::Callback, user_data, 0, None))
    }

    pub fn unmap(&mut self, mapping: Id) {
        self.addressed.retain(|&id| id != mapping || self.all[id].class != Class::Mapping);
    }

    /// The allocation that holds `address`, or else one that ends there.
    fn allocation(&self, address: u64) -> Option<Id> {
        let find = |slack| {
            let holds =
                |object: &Object| address.wrapping_sub(object.address) < object.len.saturating_add(slack);
            self.addressed.iter().copied().rfind(|&id| holds(&self.all[id]))
        };
        find(0).or_else(|| find(1))
    }

    /// An argument or an answer that is one word. An object that is older than the trace gets its name here.
    pub fn arg(&mut self, kind: Kind, word: u64) -> Arg {
        match kind {
            Kind::Number => Arg::Number(word),
            Kind::Named(set) => Arg::Named(set.name(word)),
            _ if word == 0 => Arg::Null,
            Kind::Handle(class) => {
                Arg::Object(self.known(word).unwrap_or_else(|| self.add(class, word, 0, None)))
            }
            _ => match self.allocation(word).filter(|_| matches!(kind, Kind::Source | Kind::Address)) {
                Some(id) => Arg::Address(id, word - self.all[id].address),
                None => Arg::Named(format!("(void *){word:#x}")),
            },
        }
    }

    pub fn contents(&self, data: Data) -> Contents {
        let (lowest, highest) =
            self.addressed.iter().map(|&id| &self.all[id]).fold((u64::MAX, 0), |(lowest, highest), it| {
                (lowest.min(it.address), highest.max(it.address.saturating_add(it.len)))
            });
        let words = numbers(&data.pattern, size_of::<usize>()).into_iter();
        let pointees =
            words.filter(|word| (lowest..=highest).contains(word)).filter_map(|word| self.allocation(word));
        Contents { pointees: BTreeSet::from_iter(pointees).into_iter().collect(), data }
    }
}
