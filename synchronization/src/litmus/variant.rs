//! From a shape to the program of a case, and to its weakened control.

use super::{
    program::{Action, Op, Program},
    shapes::Shape,
};
use harness::prelude::*;

axis! {
    /// What carries the order.
    pub enum By {
        Atomics = "atomics",
        /// Every store is an exchange, and every load adds 0.
        Rmw = "rmw",
        /// Relaxed accesses with fences between them.
        Fences = "fences",
        /// Fences in the first thread, ordered atomics in the others.
        FenceFirst = "fence_first",
        /// Ordered atomics in the first thread, fences in the others.
        FenceRest = "fence_rest",
    }
}

/// The shape with `order` (relaxed, acq_rel or seq_cst) wherever it leaves the choice.
pub fn program(shape: &Shape, order: Order, by: By) -> Program {
    let thread = |(index, ops): (usize, &&[Op])| match (by, index) {
        (By::Fences, _) | (By::FenceFirst, 0) | (By::FenceRest, 1..) => fenced(ops, order),
        (By::Rmw, _) => ordered(&Vec::from_iter(ops.iter().copied().map(as_rmw)), order),
        _ => ordered(ops, order),
    };
    shape.threads.iter().enumerate().map(thread).collect()
}

/// A race-free program that may do what the case forbids: all relaxed, with no fences. Coherence survives
/// that, so there the first thread with two accesses makes them in the opposite order.
pub fn control(shape: &Shape) -> Program {
    let relaxed = |ops: &&[Op]| Vec::from_iter(ops.iter().map(|op| op.with(Order::Relaxed)));
    let mut threads = Vec::from_iter(shape.threads.iter().map(relaxed));
    if let Some(ops) = threads.iter_mut().find(|ops| shape.has_one_location() && ops.len() > 1) {
        ops.reverse();
    }
    threads
}

fn as_rmw(op: Op) -> Op {
    match op.action {
        Action::Load if op.is_seq_cst() => Op { action: Action::Add(0), ..op },
        Action::Store(value) if op.is_seq_cst() => Op { action: Action::Exchange(value), ..op },
        _ => op,
    }
}

/// No more of `order` than is needed, since a spare acquire or release could hide a broken one.
fn weakest(order: Order, acquires: bool, releases: bool) -> Order {
    match (order, acquires, releases) {
        (Order::AcqRel, true, false) => Order::Acquire,
        (Order::AcqRel, false, true) => Order::Release,
        (Order::AcqRel, false, false) => Order::Relaxed,
        _ => order,
    }
}

fn ordered(ops: &[Op], order: Order) -> Vec<Op> {
    let choose = |(index, &op): (usize, &Op)| {
        let order = weakest(order, op.reads() && index + 1 < ops.len(), op.writes() && index > 0);
        if op.is_seq_cst() { op.with(order) } else { op }
    };
    ops.iter().enumerate().map(choose).collect()
}

fn fenced(ops: &[Op], order: Order) -> Vec<Op> {
    let mut thread = Vec::new();
    for (index, &op) in ops.iter().enumerate() {
        thread.push(if op.is_seq_cst() { op.with(Order::Relaxed) } else { op });
        let Some(next) = ops.get(index + 1) else { break };
        let (acquires, releases) = (op.is_seq_cst() && op.reads(), next.is_seq_cst() && next.writes());
        if acquires || releases || (order == Order::SeqCst && op.is_seq_cst() && next.is_seq_cst()) {
            thread.push(Op::fence(weakest(order, acquires, releases)));
        }
    }
    thread
}
