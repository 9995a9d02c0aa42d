//! What happens before what, what has been flushed, and what the host knows to have ended.
//!
//! A driver may start a queue only at its flush, and may stay in a flush until the queue is empty. So a command
//! waits for another queue only after that one's flush, and nothing blocks or flushes while a user event is unset.

use super::{Illegal, Legal, demand};
use crate::generated::program::{Command, Id, Op};

/// A set of commands, as a bit for each place in [`Order::nodes`].
pub type Set = u128;

/// A command or a user event.
#[derive(Clone, Debug)]
struct Node {
    id: Id,
    queue: Option<Id>,
    /// Itself, and all that ends before it starts.
    past: Set,
}

#[derive(Clone, Debug, Default)]
pub struct Order {
    nodes: Vec<Node>,
    barriers: Set,
    reads: Set,
    flushed: Set,
    ended: Set,
    reported: Set,
    /// The unset user events.
    gates: Vec<Id>,
    /// A command waits for a queue that only the opening of the last of them flushes.
    owes_flush: bool,
}

impl Order {
    fn node(&self, id: Id) -> &Node {
        self.nodes.iter().find(|node| node.id == id).expect("an event has a node")
    }

    fn set_of(&self, is_member: impl Fn(&Node) -> bool) -> Set {
        (0..).zip(&self.nodes).filter(|(_, node)| is_member(node)).fold(0, |set, (place, _)| set | 1 << place)
    }

    fn members(&self, set: Set) -> impl DoubleEndedIterator<Item = &Node> {
        self.nodes.iter().enumerate().filter(move |(place, _)| set >> place & 1 == 1).map(|(_, node)| node)
    }

    fn latest(&self, set: Set, why: fn(Id) -> Illegal) -> Legal {
        self.members(set).next_back().map_or(Ok(()), |node| Err(why(node.id)))
    }

    fn push(&mut self, id: Id, queue: Option<Id>, past: Set) -> Legal<Set> {
        demand(self.nodes.len() < Set::BITS as usize, "too many commands")?;
        let own = 1 << self.nodes.len();
        self.nodes.push(Node { id, queue, past: past | own });
        Ok(own)
    }

    pub fn queue_of(&self, id: Id) -> Option<Id> {
        self.node(id).queue
    }

    /// Whether `later` is `earlier`, or cannot start before its end.
    pub fn follows(&self, later: Id, earlier: Id) -> bool {
        self.node(later).past & self.set_of(|node| node.id == earlier) != 0
    }

    pub fn has_ended(&self, id: Id) -> bool {
        self.node(id).past & !self.ended == 0
    }

    pub fn is_flushed(&self, id: Id) -> bool {
        self.node(id).past & !self.flushed == 0
    }

    pub fn gates(&self) -> &[Id] {
        &self.gates
    }

    /// The latest user event that is unset.
    pub fn shut(&self) -> Option<Id> {
        self.gates.last().copied()
    }

    pub fn is_held(&self, id: Id) -> bool {
        self.gates.iter().any(|&gate| self.follows(id, gate))
    }

    /// Whether a barrier of the queue may still be waiting.
    pub fn has_barrier(&self, queue: Id) -> bool {
        self.barriers & !self.ended & self.set_of(|node| node.queue == Some(queue)) != 0
    }

    pub(super) fn nothing_shut(&self) -> Legal {
        self.shut().map_or(Ok(()), |gate| Err(Illegal::Shut(gate)))
    }

    pub(super) fn all_ended(&self, set: Set) -> Legal {
        self.latest(set & !self.ended, Illegal::Pending)
    }

    pub(super) fn must_have_ended(&self, id: Id) -> Legal {
        self.all_ended(self.node(id).past)
    }

    pub(super) fn reads_ended(&self) -> Legal {
        self.all_ended(self.reads)
    }

    pub(super) fn all_flushed(&self) -> Legal {
        self.members(!self.flushed)
            .find_map(|node| node.queue)
            .map_or(Ok(()), |it| Err(Illegal::Unflushed(it)))
    }

    pub(super) fn add_gate(&mut self, id: Id) -> Legal {
        self.gates.push(id);
        self.push(id, None, 0).map(drop)
    }

    /// Adds a command that must come after all of `rivals`, and gives its bit.
    pub(super) fn add(&mut self, command: &Command, is_in_order: bool, rivals: Set) -> Legal<Set> {
        let of_queue = self.set_of(|node| node.queue == Some(command.queue));
        let waits_for_all = matches!(command.op, Op::Marker | Op::Barrier) && command.after.is_empty();
        let earlier = if is_in_order || waits_for_all { of_queue } else { of_queue & self.barriers };
        let listed = self.set_of(|node| command.after.contains(&node.id));
        for queue in self.members(listed & !self.flushed & !of_queue).filter_map(|node| node.queue) {
            // Opening flushes the queues in the order of their numbers.
            if self.gates.is_empty() || queue > command.queue {
                return Err(Illegal::Unflushed(queue));
            }
        }
        self.owes_flush |= listed & !self.flushed & !of_queue & self.set_of(|node| node.queue.is_some()) != 0;
        let past = self.members(earlier | listed).fold(self.ended, |past, node| past | node.past);
        self.latest(rivals & !past, Illegal::Race)?;
        let own = self.push(command.id, Some(command.queue), past)?;
        match command.op {
            Op::Barrier => self.barriers |= own,
            Op::Read { .. } => self.reads |= own,
            _ => {}
        }
        Ok(own)
    }

    pub(super) fn flush(&mut self, queue: Id) -> Legal {
        self.nothing_shut()?;
        self.flushed |= self.set_of(|node| node.queue == Some(queue));
        Ok(())
    }

    pub(super) fn finish(&mut self, queue: Id) {
        let of_queue = self.nodes.iter().filter(|node| node.queue == Some(queue));
        self.ended = of_queue.fold(self.ended, |ended, node| ended | node.past);
    }

    pub(super) fn wait(&mut self, id: Id) -> Legal {
        self.nothing_shut()?;
        self.queue_of(id).map_or(Ok(()), |queue| self.flush(queue))?;
        self.ended |= self.node(id).past;
        Ok(())
    }

    /// Gives the commands that were held.
    pub(super) fn open(&mut self, gate: Id) -> Legal<Vec<Id>> {
        demand(self.gates == [gate], "not the only unset user event")?;
        let held =
            self.nodes.iter().map(|node| node.id).filter(|&id| id != gate && self.is_held(id)).collect();
        (self.flushed, self.owes_flush) = (self.set_of(|_| true), false);
        self.complete(gate).map(|()| held)
    }

    pub(super) fn complete(&mut self, gate: Id) -> Legal {
        demand(self.gates.contains(&gate), "no unset user event")?;
        self.gates.retain(|&other| other != gate);
        demand(!self.owes_flush || !self.gates.is_empty(), "a queue would never be flushed")?;
        self.flushed |= self.node(gate).past;
        self.ended |= self.node(gate).past;
        Ok(())
    }

    /// What becomes of a command that waits for a failed event is largely the driver's business.
    pub(super) fn fail(&mut self, gate: Id) -> Legal {
        self.complete(gate)?;
        self.reported |= self.node(gate).past;
        demand(self.nodes.iter().all(|node| node.id == gate || !self.follows(node.id, gate)), "it is awaited")
    }

    pub(super) fn newly_ended(&mut self) -> Vec<Id> {
        let new = self.ended & !std::mem::replace(&mut self.reported, self.ended);
        self.members(new).map(|node| node.id).collect()
    }
}
