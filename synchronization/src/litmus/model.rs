//! The memory model of OpenCL for one address space and inclusive scopes: which outcomes a program may have.
//!
//! Every choice of modification orders and of the store that each load reads is tried against the rules.

use super::program::{LOCATIONS, Op, Outcome, Program};
use harness::prelude::Order;
use std::collections::BTreeSet;

/// The outcomes that the specification allows, or `None` if the program has a data race.
pub fn allowed(program: &Program) -> Option<BTreeSet<Outcome>> {
    let numbered =
        program.iter().enumerate().flat_map(|(thread, ops)| ops.iter().map(move |&op| (thread, op)));
    let (threads, ops): (Vec<_>, Vec<_>) = numbered.unzip();
    let events = || 0..ops.len();
    let writes_to =
        |location| Vec::from_iter(events().filter(|&e| ops[e].writes() && ops[e].location == location));
    let orders = Vec::from_iter((0..LOCATIONS.len()).map(|location| permutations(&writes_to(location))));
    let places = |op: &Op| {
        let count = if op.reads() && !op.writes() { writes_to(op.location).len() + 1 } else { 1 };
        Vec::from_iter(0..count)
    };
    let choices = product(&Vec::from_iter(ops.iter().map(places)));
    let mut outcomes = BTreeSet::new();
    for modifications in product(&orders) {
        for choice in &choices {
            let mut place = choice.clone();
            for (earlier, &write) in modifications.iter().flat_map(|order| order.iter().enumerate()) {
                place[write] = earlier;
            }
            let execution = Execution { threads: &threads, ops: &ops, modifications: &modifications, place };
            outcomes.extend(execution.judge().ok()?);
        }
    }
    Some(outcomes)
}

/// The outcomes of running whole threads one after another. Any other outcome shows that they overlapped.
pub fn serial(program: &Program) -> BTreeSet<Outcome> {
    let run =
        |order: Vec<usize>| order.iter().flat_map(|&thread| &program[thread]).fold(Outcome::START, step);
    permutations(&Vec::from_iter(0..program.len())).into_iter().map(run).collect()
}

fn step(mut state: Outcome, op: &Op) -> Outcome {
    if op.is_enabled(&state.registers) {
        let old = state.memory[op.location];
        state.memory[op.location] = op.applied_to(old);
        op.register.into_iter().for_each(|register| state.registers[register] = old);
    }
    state
}

struct DataRace;

/// One candidate. Events are numbered thread by thread, in program order.
struct Execution<'a> {
    threads: &'a [usize],
    ops: &'a [Op],
    /// Each location's writes, in modification order.
    modifications: &'a [Vec<usize>],
    /// How many writes to its location precede each access. A read takes its value from the last of them.
    place: Vec<usize>,
}

impl Execution<'_> {
    /// The outcome, if the execution keeps every rule.
    fn judge(&self) -> Result<Option<Outcome>, DataRace> {
        let outcome = self.outcome();
        let runs = |e: usize| self.ops[e].is_enabled(&outcome.registers);
        let len = self.ops.len();
        let happens = Relation::closure(len, |a, b| self.sequenced(a, b) || self.synchronizes(a, b));
        let incoherent = |a, b| happens.has(a, b) && runs(a) && runs(b) && self.precedes(b, a);
        if happens.has_cycle() || any_pair(len, incoherent) {
            return Ok(None);
        }
        if Relation::closure(len, |a, b| self.precedes_in_total_order(a, b, &happens)).has_cycle() {
            return Ok(None);
        }
        let races = |a: usize, b: usize| {
            let conflict =
                a != b && self.share_location(a, b) && (self.ops[a].writes() || self.ops[b].writes());
            let unordered = !happens.has(a, b) && !happens.has(b, a);
            conflict && unordered && self.ops[a].order.is_none() && runs(a) && runs(b)
        };
        if any_pair(len, races) { Err(DataRace) } else { Ok(Some(outcome)) }
    }

    fn outcome(&self) -> Outcome {
        let value = |writes: &[usize]| writes.iter().fold(0, |old, &write| self.ops[write].applied_to(old));
        let mut outcome = Outcome::START;
        for (op, &place) in self.ops.iter().zip(&self.place) {
            if let Some(register) = op.register.filter(|_| op.is_enabled(&outcome.registers)) {
                outcome.registers[register] = value(&self.modifications[op.location][..place]);
            }
        }
        outcome.memory = std::array::from_fn(|location| value(&self.modifications[location]));
        outcome
    }

    fn sequenced(&self, a: usize, b: usize) -> bool {
        a < b && self.threads[a] == self.threads[b]
    }

    fn share_location(&self, a: usize, b: usize) -> bool {
        !self.ops[a].is_fence() && !self.ops[b].is_fence() && self.ops[a].location == self.ops[b].location
    }

    /// Whether `a` is before `b` in the history of their location. Loads of the same write are unordered.
    fn precedes(&self, a: usize, b: usize) -> bool {
        let time = |e: usize| 2 * self.place[e] + usize::from(self.ops[e].writes());
        self.share_location(a, b) && time(a) < time(b)
    }

    /// The atomic accesses that `event` orders: itself or, for a fence, those of its thread on one side.
    fn acts_on(&self, event: usize, later: bool) -> impl Iterator<Item = usize> {
        (0..self.ops.len()).filter(move |&e| {
            let beside = if later { self.sequenced(event, e) } else { self.sequenced(e, event) };
            self.ops[e].order.is_some() && if self.ops[event].is_fence() { beside } else { e == event }
        })
    }

    fn synchronizes(&self, a: usize, b: usize) -> bool {
        let has = |e: usize, half| {
            [Some(half), Some(Order::AcqRel), Some(Order::SeqCst)].contains(&self.ops[e].order)
        };
        let reaches = |head| self.acts_on(b, false).any(|read| self.reads_release_sequence(read, head));
        has(a, Order::Release) && has(b, Order::Acquire) && self.acts_on(a, true).any(reaches)
    }

    fn reads_release_sequence(&self, read: usize, head: usize) -> bool {
        let continues = |&write: &usize| self.ops[write].reads() || self.threads[write] == self.threads[head];
        self.ops[head].writes()
            && self.ops[read].reads()
            && self.precedes(head, read)
            && self.modifications[self.ops[head].location][self.place[head]..self.place[read]]
                .iter()
                .all(continues)
    }

    /// Whether the single total order of seq_cst operations must have `a` before `b`.
    fn precedes_in_total_order(&self, a: usize, b: usize, happens: &Relation) -> bool {
        if a == b || !self.ops[a].is_seq_cst() || !self.ops[b].is_seq_cst() {
            return false;
        }
        let fences = [a, b].into_iter().filter(|&e| self.ops[e].is_fence()).count();
        let binds = |first: usize| match fences {
            // A seq_cst load of a weaker store is left free, which errs towards allowing.
            0 => {
                self.ops[first].writes()
                    || self.source(first).is_none_or(|write| self.ops[write].is_seq_cst())
            }
            // One fence constrains what is read, but not the modification order.
            1 => self.ops[first].reads(),
            _ => true,
        };
        let overwritten =
            |first| self.acts_on(b, false).any(|e| self.ops[e].writes() && self.precedes(first, e));
        happens.has(a, b) || self.acts_on(a, true).any(|first| binds(first) && overwritten(first))
    }

    /// The write that `read` takes its value from; `None` for the initial value.
    fn source(&self, read: usize) -> Option<usize> {
        self.modifications[self.ops[read].location][..self.place[read]].last().copied()
    }
}

/// A transitive relation between events: a row of bits per event.
struct Relation(Vec<u32>);

impl Relation {
    fn closure(len: usize, edge: impl Fn(usize, usize) -> bool) -> Self {
        let mut rows =
            Vec::from_iter((0..len).map(|a| (0..len).map(|b| u32::from(edge(a, b)) << b).sum::<u32>()));
        for middle in 0..len {
            let onward = rows[middle];
            rows.iter_mut().filter(|row| **row >> middle & 1 == 1).for_each(|row| *row |= onward);
        }
        Self(rows)
    }

    fn has(&self, a: usize, b: usize) -> bool {
        self.0[a] >> b & 1 == 1
    }

    fn has_cycle(&self) -> bool {
        (0..self.0.len()).any(|event| self.has(event, event))
    }
}

fn any_pair(len: usize, holds: impl Fn(usize, usize) -> bool) -> bool {
    (0..len).any(|a| (0..len).any(|b| holds(a, b)))
}

/// Every way to take one item from each list.
fn product<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |heads, list| {
        let extend = |head: &Vec<T>, item: &T| head.iter().chain([item]).cloned().collect();
        heads.iter().flat_map(|head| list.iter().map(move |item| extend(head, item))).collect()
    })
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let mut tuples = product(&vec![items.to_vec(); items.len()]);
    tuples.retain(|tuple| items.iter().all(|item| tuple.contains(item)));
    tuples
}

#[cfg(test)]
mod tests;
