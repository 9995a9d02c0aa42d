//! Whether what the calls of a script returned, and the memory that they left, can be explained.

mod register;
mod serial;
#[cfg(test)]
mod tests;

use crate::{
    case::{Team, Uniform},
    op::Op,
    script::{DONE, ELEMENTS, IDLE, LOCK, SHARED, SWAPPED, Script, Step},
};
use anyhow::{Context, Result, bail, ensure};
use harness::types::{ScalarTy, compare};
use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

/// A call that was made.
#[derive(Clone, Copy, Debug)]
struct Call {
    row: u32,
    /// A compare-exchange that failed is a load.
    op: Op,
    flags: u32,
    operand: u64,
    returned: u64,
}

/// All that happened to one object. The calls of a row are adjacent and in program order.
struct History<'a> {
    scalar: ScalarTy,
    start: u64,
    calls: &'a [Call],
    end: u64,
}

/// The first fault among each kind of element.
pub struct Verdicts {
    pub uncontended: Result<()>,
    pub shared: Result<()>,
    pub neighbours: Result<()>,
    /// Whether a thread was seen to find what another had written between two of its own calls.
    pub interleaved: bool,
}

/// `log` is the script's steps after the launch, and `memory` its elements. Fails if the log itself is wrong.
pub fn judge(script: &Script, log: &[Step], memory: &[u64]) -> Result<Verdicts> {
    let (scalar, objects) = (script.scalar, calls_by_element(script, log)?);
    let (mut untouched, mut uncontended, mut shared) = (script.memory.clone(), Ok(()), Ok(()));
    let mut interleaved = false;
    for (index, calls) in objects.iter().enumerate().filter(|(_, calls)| !calls.is_empty()) {
        let is_flag = script.case.op == Op::TestAndSet;
        let end = if is_flag { (memory[index] != 0).into() } else { memory[index] };
        let history = History { scalar, start: script.memory[index], calls, end };
        let is_shared = calls[0].flags & SHARED != 0;
        interleaved = interleaved || is_shared && history.interleaves();
        let verdict = match script.case.op {
            _ if !is_shared => history.replay(),
            _ if script.case.uniform == Some(Uniform::Unused) => history.total(),
            _ if calls[0].flags & LOCK != 0 => {
                let counted = memory[index + 1].wrapping_sub(script.memory[index + 1]) & scalar.mask();
                if script.case.locks() {
                    untouched[index + 1] = memory[index + 1];
                }
                history.lock(script.case.locks().then_some(counted))
            }
            Op::Load | Op::Store => register::judge(&history),
            _ => serial::judge(&history),
        };
        let (kind, first) =
            if is_shared { ("shared", &mut shared) } else { ("uncontended", &mut uncontended) };
        if first.is_ok() {
            *first = verdict.with_context(|| {
                format!(
                    "the {kind} object at element {index}, which began as {}",
                    scalar.show_bits(history.start)
                )
            });
        }
        untouched[index] = memory[index];
    }
    Ok(Verdicts { uncontended, shared, neighbours: neighbours(memory, &untouched), interleaved })
}

pub fn neighbours(memory: &[u64], untouched: &[u64]) -> Result<()> {
    Ok(compare::equal("the elements beside the atomic objects", memory, untouched)?)
}

/// Whether a weak compare-exchange only ever failed, which nothing forbids but no loop survives.
pub fn never_swapped(script: &Script, log: &[Step]) -> bool {
    script.case.op.compares() && !log.iter().any(|step| step.has(SWAPPED))
}

/// The element of a step that is logged as `done`. The kernel has `moved` it if it belongs to a sub-group.
pub fn element_called(row: usize, step: &Step, done: &Step, moved: bool) -> Result<usize> {
    ensure!(done.flags & !SWAPPED == step.flags | DONE, "thread {row} did not make all of its calls");
    let element = if moved { done.element } else { step.element } as usize;
    ensure!(!moved || element < ELEMENTS / 2, "thread {row} has a sub-group id past its group's size");
    Ok(element)
}

fn calls_by_element(script: &Script, log: &[Step]) -> Result<Vec<Vec<Call>>> {
    let (scalar, team) = (script.scalar, script.case.team());
    let mut objects = vec![Vec::new(); script.memory.len()];
    for (row, (steps, log)) in script.steps.chunks(script.len).zip(log.chunks(script.len)).enumerate() {
        let (mut last, region) = (0, script.crowd.region(row) * ELEMENTS);
        for (step, done) in steps.iter().zip(log) {
            let element = element_called(row, step, done, team == Team::SubGroup && step.has(SHARED))?;
            if step.has(IDLE) {
                continue;
            }
            let (operand, expected) = step.arguments(scalar, last);
            let (mut op, returned) = (step.op(script.case.op), done.value & scalar.mask());
            last = returned;
            if op.compares() {
                op = compared(op, done.has(SWAPPED), returned == expected).with_context(|| {
                    format!(
                        "thread {row} expected {} and got {}",
                        scalar.show_bits(expected),
                        scalar.show_bits(returned)
                    )
                })?;
            }
            objects[region + element].push(Call {
                row: row as u32,
                op,
                flags: step.flags,
                operand,
                returned,
            });
        }
    }
    Ok(objects)
}

/// What a compare-exchange amounted to.
fn compared(op: Op, swapped: bool, saw_expected: bool) -> Result<Op> {
    match (swapped, saw_expected) {
        (true, true) => Ok(op),
        (true, false) => bail!("the compare-exchange succeeded, but changed `expected`"),
        (false, true) if op == Op::Strong => {
            bail!("the compare-exchange failed, but left `expected` as it was")
        }
        (false, _) => Ok(Op::Load),
    }
}

impl History<'_> {
    /// One thread made every call, so each has one right answer.
    fn replay(&self) -> Result<()> {
        let (scalar, mut value) = (self.scalar, self.start);
        let show = |value| scalar.show_bits(value);
        for (index, &Call { row, op, operand, returned, .. }) in self.calls.iter().enumerate() {
            let call = || format!("thread {row}'s {op} with {} on {}", show(operand), show(value));
            let is_old = Op::Load.allows(scalar, value, 0, returned);
            ensure!(is_old || !op.returns_old(), "{} returned {}", call(), show(returned));
            let new = op.apply(scalar, value, operand);
            let is_right = index + 1 < self.calls.len() || op.allows(scalar, value, operand, self.end);
            ensure!(is_right, "{} left {} instead of {}", call(), show(self.end), show(new));
            value = new;
        }
        Ok(())
    }

    fn interleaves(&self) -> bool {
        self.calls.windows(2).any(|pair| {
            let [before, call] = [pair[0], pair[1]];
            // Whoever takes a lock clears it again before its next call.
            let left = if call.flags & LOCK != 0 {
                0
            } else {
                before.op.apply(self.scalar, before.returned, before.operand)
            };
            before.row == call.row && call.op.returns_old() && call.returned != left
        })
    }

    /// The calls commute, so they leave the same value in any order.
    fn total(&self) -> Result<()> {
        let scalar = self.scalar;
        let total =
            self.calls.iter().fold(self.start, |value, call| call.op.apply(scalar, value, call.operand));
        ensure!(
            self.end == total,
            "it ended as {} instead of {}",
            scalar.show_bits(self.end),
            scalar.show_bits(total)
        );
        Ok(())
    }

    /// Whoever found the flag clear added one to a plain counter, if there is one, and cleared the flag.
    fn lock(&self, counted: Option<u64>) -> Result<()> {
        let entries = self.calls.iter().filter(|call| call.returned == 0).count() as u64;
        ensure!(entries > 0, "no thread found the flag clear");
        ensure!(self.end == 0, "the flag is set, although every thread that set it cleared it");
        let counted = counted.unwrap_or(entries);
        ensure!(
            counted == entries,
            "{entries} threads held the flag in turn, but the count under it is {counted}"
        );
        Ok(())
    }
}

/// A map from values. Hashing is much of a case's time on the host, and the keys are not hostile.
type ByValue<T> = HashMap<u64, T, BuildHasherDefault<Multiply>>;

#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, value: u64) {
        let product = u128::from(self.0 ^ value) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
}
