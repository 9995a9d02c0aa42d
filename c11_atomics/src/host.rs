//! Host threads that follow rows of a script with the processor's own atomics.

use crate::{
    kernel::HEAD,
    op::Op,
    script::{DONE, ELEMENTS, IDLE, LOCK, SECOND, SWAPPED, Script, Step},
};
use anyhow::Result;
use harness::prelude::*;
use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU16, AtomicU32, AtomicU64, Ordering},
    },
};

pub const THREADS: usize = 2;

/// One call of an atomic function.
#[derive(Clone, Copy)]
pub struct Request {
    pub op: Op,
    pub scalar: ScalarTy,
    pub operand: u64,
    pub expected: u64,
    pub order: Ordering,
    pub failure: Ordering,
}

pub trait Object: Send + Sync + 'static {
    fn holding(value: u64) -> Self;
    fn get(&self) -> u64;
    /// The value before, and whether a compare-exchange succeeded.
    fn call(&self, request: Request) -> (u64, bool);
}

macro_rules! objects {
    ($($atomic:ty: $int:ty),*) => {$(
        impl Object for $atomic {
            fn holding(value: u64) -> Self {
                Self::new(value as $int)
            }

            fn get(&self) -> u64 {
                self.load(Ordering::Relaxed).into()
            }

            fn call(&self, Request { op, scalar, operand, expected, order, failure }: Request) -> (u64, bool) {
                let (value, expected) = (operand as $int, expected as $int);
                let result = match op {
                    Op::Load => Err(self.load(order)),
                    Op::Init | Op::Store | Op::Clear => {
                        self.store(op.apply(scalar, 0, operand) as $int, order);
                        Err(0)
                    }
                    Op::Strong => self.compare_exchange(expected, value, order, failure),
                    Op::Weak => self.compare_exchange_weak(expected, value, order, failure),
                    Op::Exchange => Err(self.swap(value, order)),
                    Op::TestAndSet => Err((self.swap(1, order) != 0).into()),
                    Op::Add if !scalar.is_float() => Err(self.fetch_add(value, order)),
                    Op::Sub if !scalar.is_float() => Err(self.fetch_sub(value, order)),
                    Op::Or => Err(self.fetch_or(value, order)),
                    Op::Xor => Err(self.fetch_xor(value, order)),
                    Op::And => Err(self.fetch_and(value, order)),
                    _ => {
                        let update = |old: $int| Some(op.apply(scalar, old.into(), operand) as $int);
                        self.fetch_update(order, Ordering::Relaxed, update).and_then(Err)
                    }
                };
                (result.unwrap_or_else(|old| old).into(), result.is_ok())
            }
        }
    )*};
}
objects!(AtomicU16: u16, AtomicU32: u32, AtomicU64: u64);

/// Makes the calls of `rows`, as `frame.cl` does, and gives their log.
pub fn follow(script: &Script, rows: Range<usize>, memory: &[impl Object]) -> Vec<Step> {
    let (case, scalar) = (script.case, script.scalar);
    let host = |order: Option<Order>| order.map_or(Ordering::SeqCst, Order::host);
    let mut log = script.steps[rows.start * script.len..rows.end * script.len].to_vec();
    for (row, steps) in rows.zip(log.chunks_mut(script.len)) {
        let (mut last, region) = (0, &memory[script.crowd.region(row) * ELEMENTS..]);
        for step in steps {
            step.flags |= DONE;
            if step.has(IDLE) {
                continue;
            }
            let (operand, expected) = step.arguments(scalar, last);
            let order = host(if step.has(SECOND) { case.second_order() } else { case.order });
            let request = Request {
                op: step.op(case.op),
                scalar,
                operand,
                expected,
                order,
                failure: host(case.failure),
            };
            let objects = &region[step.element as usize..];
            let (old, swapped) = objects[0].call(request);
            if step.has(LOCK) && old == 0 {
                if case.locks() {
                    let operand = objects[1].get() + 1;
                    objects[1].call(Request { op: Op::Store, operand, order: Ordering::Relaxed, ..request });
                }
                objects[0].call(Request { op: Op::Clear, order: host(case.second_order()), ..request });
            }
            (last, step.value) = (old, old);
            step.flags |= if swapped { SWAPPED } else { 0 };
        }
    }
    log
}

/// One thread's part of `rows`.
pub fn share(rows: Range<usize>, thread: usize) -> Range<usize> {
    rows.start + rows.len() * thread / THREADS..rows.start + rows.len() * (thread + 1) / THREADS
}

/// Follows `rows` on memory that a kernel shares.
pub fn follow_shared(script: &Script, rows: Range<usize>, memory: &Memory<u8>) -> Vec<Step> {
    let objects = memory.slice(HEAD..memory.len());
    match script.scalar.bits() {
        16 => follow(script, rows, objects.atomics_u16()),
        32 => follow(script, rows, objects.atomics_u32()),
        _ => follow(script, rows, objects.atomics_u64()),
    }
}

/// Follows a whole script with no device, and gives its log and memory.
pub fn alone(script: &Arc<Script>) -> Result<(Vec<Step>, Vec<u64>)> {
    fn on<O: Object>(script: Arc<Script>) -> Result<(Vec<Step>, Vec<u64>)> {
        let memory = Arc::<[O]>::from_iter(script.memory.iter().copied().map(O::holding));
        let shared = memory.clone();
        let work = move |thread| follow(&script, share(0..script.crowd.rows(), thread), &shared);
        Ok((HostThreads::start(THREADS, work).join()?.concat(), memory.iter().map(O::get).collect()))
    }
    match script.scalar.bits() {
        16 => on::<AtomicU16>(script.clone()),
        32 => on::<AtomicU32>(script.clone()),
        _ => on::<AtomicU64>(script.clone()),
    }
}
