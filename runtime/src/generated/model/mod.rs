//! The model: it follows a program call by call, refuses one that is not legal, and says what the host must see.
//!
//! No two commands of a legal program race, so the order of the calls is one in which they may run. The model
//! therefore applies each command to its bytes when it is enqueued, and only has to know when the host may look.

mod answers;
mod commands;
mod launch;
mod make;
mod memory;
mod order;
mod programs;

pub use answers::{Answer, FAILURE, Right, filter, image_format};
pub use launch::Kernel;
pub use memory::{Byte, Kind, View};
pub use programs::{Code, Stage};

use super::program::*;
use memory::{Mapping, Store};
use order::Order;
use std::collections::BTreeMap;

/// Why a call may not be made now. All but the last say what would make it legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// Nothing orders the command after this one, which uses the same memory.
    Race(Id),
    /// The host does not know that this command has ended.
    Pending(Id),
    /// This queue has not been flushed.
    Unflushed(Id),
    /// This user event is not set, so the call might never return, or be undefined.
    Shut(Id),
    /// This mapping is in the way.
    Mapped(Id),
    Other(&'static str),
}

pub type Legal<T = ()> = Result<T, Illegal>;

fn demand(condition: bool, rule: &'static str) -> Legal {
    if condition { Ok(()) } else { Err(Illegal::Other(rule)) }
}

/// What the host must see of a call.
#[derive(Debug, Default)]
pub struct Expected {
    /// What a read, a map or a load gives, without the gaps between rows.
    pub bytes: Vec<Byte>,
    /// The commands that are now known to have ended.
    pub ended: Vec<Id>,
    /// The commands that cannot have started before the call.
    pub held: Vec<Id>,
    pub answers: Vec<Answer>,
    /// A kernel of the program that is built again has been launched, and the driver may be slow to let go of it.
    pub may_hold_kernels: bool,
}

#[derive(Clone, Debug)]
pub enum Object {
    Context {
        devices: usize,
        /// Whether it is of the tested device itself, whose claims a sub-device need not share.
        is_whole: bool,
    },
    Part {
        units: u32,
    },
    Queue {
        device: usize,
        kind: QueueKind,
    },
    Memory(View),
    Sampler {
        normalized: bool,
        edge: Edge,
        linear: bool,
    },
    Program(Code),
    Kernel(Kernel),
    List(List),
    /// The queue and the type of its command, or neither for a user event.
    Event {
        queue: Option<Id>,
        command: Option<u32>,
    },
    /// A user event with an error.
    Failed,
    Reference {
        is_to_event: bool,
    },
}

#[derive(Clone, Debug)]
pub struct List {
    pub queue: Id,
    pub is_mutable: bool,
    pub is_finalized: bool,
    /// A launch comes with its kernel as it was then.
    pub commands: Vec<(Op, Option<Kernel>)>,
    last_replay: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct Model {
    /// The live objects, each with its context.
    objects: BTreeMap<Id, (Id, Object)>,
    stores: Vec<Store>,
    mappings: BTreeMap<Id, Mapping>,
    pub order: Order,
    last_id: Id,
}

/// The object of a number, if it is alive and fits the pattern.
macro_rules! the {
    ($object:expr, $pattern:pat => $value:expr) => {
        match $object? {
            $pattern => $value,
            _ => return Err($crate::generated::model::Illegal::Other("an object of another kind")),
        }
    };
}
use the;

/// What the host must see of each call of a whole program.
pub fn check(calls: &[Call]) -> Legal<Vec<Expected>> {
    let mut model = Model::new();
    let expected = calls.iter().map(|call| model.apply(call)).collect::<Legal<_>>()?;
    model.may_end().map(|()| expected)
}

impl Model {
    pub fn new() -> Self {
        let objects = BTreeMap::from([
            (CONTEXT, (CONTEXT, Object::Context { devices: 1, is_whole: true })),
            (PROGRAM, (CONTEXT, Object::Program(Code::SHARED))),
        ]);
        Self {
            objects,
            stores: Vec::new(),
            mappings: BTreeMap::new(),
            order: Order::default(),
            last_id: PROGRAM,
        }
    }

    pub fn next_id(&self) -> Id {
        self.last_id + 1
    }

    /// The live objects, each with its number and its context.
    pub fn objects(&self) -> impl Iterator<Item = (Id, Id, &Object)> {
        self.objects.iter().map(|(&id, (context, object))| (id, *context, object))
    }

    pub fn object(&self, id: Id) -> Legal<&Object> {
        self.objects.get(&id).map(|entry| &entry.1).ok_or(Illegal::Other("an object that is not alive"))
    }

    fn object_mut(&mut self, id: Id) -> Legal<&mut Object> {
        self.object(id)?;
        Ok(&mut self.objects.get_mut(&id).expect("it is alive").1)
    }

    pub fn context_of(&self, id: Id) -> Legal<Id> {
        self.object(id).map(|_| self.objects[&id].0)
    }

    fn object_in(&self, context: Id, id: Id) -> Legal<&Object> {
        demand(self.context_of(id)? == context, "an object of another context")?;
        self.object(id)
    }

    fn number(&mut self, id: Id) -> Legal {
        demand(id > self.last_id, "numbers must rise")?;
        self.last_id = id;
        Ok(())
    }

    /// Everything is unmapped and has been waited for, so that every read is checked.
    pub fn may_end(&self) -> Legal {
        self.order.nothing_shut()?;
        self.mappings.keys().try_for_each(|&map| Err(Illegal::Mapped(map)))?;
        self.order.reads_ended()
    }

    /// After a refusal the model is in no defined state.
    pub fn apply(&mut self, call: &Call) -> Legal<Expected> {
        let mut expected = Expected::default();
        match *call {
            Call::Make(id, ref thing) => self.make(id, thing)?,
            Call::Release(id) => self.release(id)?,
            Call::FreeAndWait(id) => {
                demand(self.view(id)?.sharing().is_some_and(Sharing::is_usm), "only USM has this free")?;
                self.release(id)?;
                self.order.all_flushed()?;
            }
            Call::Ask(id) => expected.answers = self.answers(id)?,
            Call::Watch(id) => match self.object(id)? {
                Object::Event { .. } => {}
                _ => demand(self.view(id)?.is_buffer() || self.view(id)?.is_image(), "no buffer or image")?,
            },
            Call::WatchSubmission(id) => the!(self.object(id), Object::Event { queue: Some(_), .. } => ()),
            Call::Set { kernel, index, value } => {
                let mut state = the!(self.object(kernel), Object::Kernel(state) => state.clone());
                self.set(self.context_of(kernel)?, &mut state, index, value)?;
                *self.object_mut(kernel)? = Object::Kernel(state);
            }
            Call::Declare { kernel, ref pointers } => self.declare(kernel, pointers)?,
            Call::Rebuild { program, salt } => {
                expected.may_hold_kernels = self.rebuild(program, Some(salt))?
            }
            Call::Spoil(program) => expected.may_hold_kernels = self.rebuild(program, None)?,
            Call::Record { list, ref op } => self.record(list, op)?,
            Call::Finalize(list) => {
                let list = the!(self.object_mut(list), Object::List(list) => list);
                demand(!std::mem::replace(&mut list.is_finalized, true), "finalized twice")?;
            }
            Call::Update { list, command, change } => self.update(list, command, change)?,
            Call::Enqueue(ref command) => expected.bytes = self.enqueue(command)?,
            Call::Flush(queue) | Call::Finish(queue) => {
                the!(self.object(queue), Object::Queue { .. } => ());
                self.order.flush(queue)?;
                if matches!(call, Call::Finish(_)) {
                    self.order.finish(queue);
                }
            }
            Call::Wait(ref events) => {
                let context = self.context_of(*events.first().ok_or(Illegal::Other("an empty list"))?)?;
                for &event in events {
                    the!(self.object_in(context, event), Object::Event { .. } => ());
                    self.order.wait(event)?;
                }
            }
            Call::Open(gate) => expected.held = self.order.open(gate)?,
            Call::Complete(gate) => self.order.complete(gate)?,
            Call::Fail(gate) => {
                self.order.fail(gate)?;
                *self.object_mut(gate)? = Object::Failed;
            }
            Call::Load(region) => expected.bytes = self.touch(region, None)?,
            Call::Store(region, seed) => drop(self.touch(region, Some(seed))?),
        }
        expected.ended = self.order.newly_ended();
        Ok(expected)
    }
}
