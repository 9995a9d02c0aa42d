//! Who is to blame when a batch goes wrong. It is split until the culprits stand alone, so that no innocent
//! case fails and no failure is lost.

use super::seat::{Attempt, Emit, Runner};
use crate::{
    base::{Outcome, Status},
    runner::plan::Planned,
};
use anyhow::Result;
use std::slice;

/// Gives every case of `batch` one result, and says whether one of them was found to break a program.
pub(super) fn run(runner: &mut impl Runner, batch: &[Planned], emit: Emit) -> Result<bool> {
    if batch.is_empty() {
        return Ok(false);
    }
    let mixed = batch.iter().any(|planned| planned.shape.unit != batch[0].shape.unit);
    let mut doubtful = Vec::new();
    let attempt = runner.attempt(batch, &mut |planned, outcome| match outcome.status {
        Status::Skip | Status::Pass => emit(planned, outcome),
        _ => doubtful.push((planned.clone(), outcome)),
    });
    for (planned, mut outcome) in doubtful {
        if mixed && outcome.status == Status::Fail && attempt.is_ok() {
            outcome.evidence_mut().needs_batch = alone(runner, &planned).ok().map(|o| !o.status.is_failure());
        }
        emit_with_evidence(runner, &planned, batch, outcome, emit);
    }
    match attempt? {
        Attempt::Ran(count) => run(runner, &batch[count..], emit),
        Attempt::Unbuilt(outcome) if mixed => unbuilt(runner, batch, outcome, emit),
        Attempt::Unbuilt(outcome) => {
            batch
                .iter()
                .for_each(|planned| emit_with_evidence(runner, planned, batch, outcome.clone(), emit));
            Ok(true)
        }
        Attempt::Lost(index, outcome) if mixed => lost(runner, batch, index, outcome, emit),
        Attempt::Lost(index, outcome) => {
            emit_with_evidence(runner, &batch[index], batch, outcome, emit);
            run(runner, &batch[index + 1..], emit).map(|_| true)
        }
    }
}

fn emit_with_evidence(
    runner: &mut impl Runner,
    case: &Planned,
    batch: &[Planned],
    mut outcome: Outcome,
    emit: Emit,
) {
    if outcome.status.is_failure() || outcome.evidence.is_some() {
        let company =
            if outcome.evidence_mut().needs_batch == Some(true) { batch } else { slice::from_ref(case) };
        runner.add_evidence(case, company, &mut outcome);
    }
    emit(case, outcome);
}

/// The outcome of a case in a program of its own.
fn alone(runner: &mut impl Runner, case: &Planned) -> Result<Outcome> {
    let mut result = None;
    Ok(match runner.attempt(slice::from_ref(case), &mut |_, outcome| result = Some(outcome))? {
        Attempt::Ran(_) => result.expect("a case that ran has an outcome"),
        Attempt::Unbuilt(outcome) | Attempt::Lost(_, outcome) => outcome,
    })
}

/// Runs the cases in two programs, split between two units.
fn halves(runner: &mut impl Runner, cases: &[Planned], emit: Emit) -> Result<bool> {
    let units = Vec::from_iter(cases.chunk_by(|a, b| a.shape.unit == b.shape.unit).map(<[_]>::len));
    let (first, second) = cases.split_at(units[..units.len() / 2].iter().sum());
    Ok(run(runner, first, emit)? | run(runner, second, emit)?)
}

/// A program of several units did not build.
fn unbuilt(runner: &mut impl Runner, batch: &[Planned], mut fault: Outcome, emit: Emit) -> Result<bool> {
    let mut first = None;
    let found = halves(runner, batch, &mut |planned, outcome| {
        if planned.case.at == batch[0].case.at { first = Some(outcome) } else { emit(planned, outcome) }
    });
    match first {
        // Only the combination fails. The first case carries that, or nobody would hear of it. A large program
        // may fairly be refused or slow; a compiler may never crash.
        Some(outcome) if matches!(found, Ok(false)) && !outcome.status.is_failure() => {
            if fault.status != Status::Crash {
                fault.status = Status::Warn;
            }
            fault.message.insert_str(0, "only when built with its whole batch: ");
            fault.evidence_mut().needs_batch = Some(true);
            emit_with_evidence(runner, &batch[0], batch, fault, emit);
        }
        Some(outcome) => emit(&batch[0], outcome),
        None => {}
    }
    found.map(|_| true)
}

/// The worker died or hung in case `index` of a program of several units. Drivers that generate code at the
/// first launch die there of another case's unit, so the case that was running is only a suspect.
fn lost(
    runner: &mut impl Runner,
    batch: &[Planned],
    index: usize,
    mut fault: Outcome,
    emit: Emit,
) -> Result<bool> {
    let (suspect, rest) = (&batch[index], &batch[index + 1..]);
    let own = alone(runner, suspect);
    if let Ok(own) = &own
        && own.status > Status::Fail
    {
        let mut own = own.clone();
        own.evidence_mut().needs_batch = Some(false);
        emit_with_evidence(runner, suspect, batch, own, emit);
        return run(runner, rest, emit).map(|_| true);
    }
    let found = own.and_then(|own| Ok(halves(runner, rest, emit)?.then_some(own)));
    let outcome = match &found {
        Ok(Some(own)) => {
            let mut own = own.clone();
            own.notes.insert(
                "batch".into(),
                format!("{}, in a program with a case that does so alone", fault.message),
            );
            own
        }
        _ => {
            fault.evidence_mut().needs_batch = found.is_ok().then_some(true);
            fault
        }
    };
    emit_with_evidence(runner, suspect, batch, outcome, emit);
    found.map(|_| true)
}

#[cfg(test)]
mod tests;
