//! Who is to blame when a batch goes wrong. It is split until the culprits stand alone, so that no innocent
//! case fails and no failure is lost.

use super::seat::{Attempt, Emit, Runner};
use crate::{
    base::{Outcome, Status, outcome::FAILED_OTHERWISE, sys},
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
    let attempt = runner.attempt(batch, batch.len(), &mut |planned, outcome| match outcome.status {
        Status::Skip | Status::Pass => emit(planned, outcome),
        _ => doubtful.push((planned.clone(), outcome)),
    });
    let after_failure = doubtful.iter().any(|(_, outcome)| outcome.status == Status::Fail);
    let mut sound_alone = Vec::new();
    for (planned, outcome) in doubtful {
        let is_rerun = mixed && outcome.status == Status::Fail && attempt.is_ok();
        match is_rerun.then(|| alone(runner, &planned).ok()).flatten() {
            Some(own) if !own.status.is_failure() => sound_alone.push((planned, outcome)),
            Some(own) => emit_with_evidence(runner, &planned, batch, recurred(own, &outcome), emit),
            None => emit_with_evidence(runner, &planned, batch, outcome, emit),
        }
    }
    in_company(runner, batch, sound_alone, emit);
    match attempt? {
        Attempt::Ran(count) => run(runner, &batch[count..], emit),
        Attempt::Unbuilt(outcome) if mixed => unbuilt(runner, batch, outcome, emit),
        Attempt::Unbuilt(outcome) => {
            batch
                .iter()
                .for_each(|planned| emit_with_evidence(runner, planned, batch, outcome.clone(), emit));
            Ok(true)
        }
        Attempt::Lost(index, outcome) if mixed || after_failure => {
            lost(runner, batch, index, outcome, after_failure, emit)
        }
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
    Ok(match runner.attempt(slice::from_ref(case), 1, &mut |_, outcome| result = Some(outcome))? {
        Attempt::Ran(_) => result.expect("a case that ran has an outcome"),
        Attempt::Unbuilt(outcome) | Attempt::Lost(_, outcome) => outcome,
    })
}

/// The outcome of a case that failed in its batch, and fails alone too. The latter is what any selection gives.
fn recurred(mut own: Outcome, first: &Outcome) -> Outcome {
    if own.status != first.status {
        own.notes
            .insert(FAILED_OTHERWISE.into(), format!("{} in its batch: {}", first.status, first.summary()));
    }
    own.evidence_mut().needs_batch = Some(false);
    own
}

/// The fault is real, but it is not this case's: it would pass in another selection.
fn of_the_batch(mut fault: Outcome, how: &str) -> Outcome {
    fault.status = Status::Warn;
    fault.message.insert_str(0, how);
    let evidence = fault.evidence_mut();
    (evidence.needs_batch, evidence.findings) = (Some(true), Vec::new());
    fault
}

/// Runs the batch again for the cases that failed in it and passed alone. One that fails again needs its batch.
/// One that does not has a rare fault, which no passing retry erases.
fn in_company(runner: &mut impl Runner, batch: &[Planned], suspects: Vec<(Planned, Outcome)>, emit: Emit) {
    let Some((last, _)) = suspects.last() else { return };
    let count = batch.iter().take_while(|planned| planned.case.at != last.case.at).count() + 1;
    let mut again = Vec::new();
    let attempt = runner.attempt(batch, count, &mut |planned, outcome| {
        again.extend(outcome.status.is_failure().then_some(planned.case.at));
    });
    if let Ok(Attempt::Lost(index, _)) = attempt {
        again.push(batch[index].case.at);
    }
    for (planned, mut outcome) in suspects {
        outcome.evidence_mut().needs_batch = Some(true);
        if again.contains(&planned.case.at) && !outcome.is_error_of_the_suite() {
            outcome = of_the_batch(outcome, "passes alone, and fails each time in its batch: ");
        }
        emit_with_evidence(runner, &planned, batch, outcome, emit);
    }
}

/// Runs the cases in two programs, split between two units.
fn halves(runner: &mut impl Runner, cases: &[Planned], emit: Emit) -> Result<bool> {
    let units = Vec::from_iter(cases.chunk_by(|a, b| a.shape.unit == b.shape.unit).map(<[_]>::len));
    let (first, second) = cases.split_at(units[..units.len() / 2].iter().sum());
    Ok(run(runner, first, emit)? | run(runner, second, emit)?)
}

/// A program of several units did not build.
fn unbuilt(runner: &mut impl Runner, batch: &[Planned], fault: Outcome, emit: Emit) -> Result<bool> {
    let mut first = None;
    let found = halves(runner, batch, &mut |planned, outcome| {
        if planned.case.at == batch[0].case.at { first = Some(outcome) } else { emit(planned, outcome) }
    });
    match first {
        // Only the combination fails. The first case tells of that, or nobody would hear of it.
        Some(outcome) if matches!(found, Ok(false)) && !outcome.status.is_failure() => {
            let fault = of_the_batch(fault, "only when built with its whole batch: ");
            emit_with_evidence(runner, &batch[0], batch, fault, emit);
        }
        Some(outcome) => emit(&batch[0], outcome),
        None => {}
    }
    found.map(|_| true)
}

/// The worker died or hung in case `index`, which is only a suspect. Drivers that generate code at the first launch
/// die there of another case's unit, and a case that failed before may have corrupted the worker's memory.
fn lost(
    runner: &mut impl Runner,
    batch: &[Planned],
    index: usize,
    fault: Outcome,
    after_failure: bool,
    emit: Emit,
) -> Result<bool> {
    let (suspect, rest) = (&batch[index], &batch[index + 1..]);
    let mut own = match alone(runner, suspect) {
        Ok(own) if own.status > Status::Fail || own.status == Status::Fail && after_failure => {
            emit_with_evidence(runner, suspect, batch, recurred(own, &fault), emit);
            return run(runner, rest, emit).map(|_| true);
        }
        Ok(own) => own,
        // An interrupted suspect stays Missing, so that `--resume` tries it properly.
        Err(error) if sys::interrupted() => return Err(error),
        Err(error) => {
            emit_with_evidence(runner, suspect, batch, fault, emit);
            return Err(error);
        }
    };
    let found = halves(runner, rest, emit);
    if matches!(found, Ok(true)) && !after_failure {
        own.notes.insert(
            "batch".into(),
            format!("{}, in a program with a case that does so alone", fault.message),
        );
        emit_with_evidence(runner, suspect, batch, own, emit);
    } else if own.status.is_failure() {
        emit_with_evidence(runner, suspect, batch, recurred(own, &fault), emit);
    } else if after_failure && !fault.is_error_of_the_suite() {
        let fault = of_the_batch(fault, "passes alone, but after another case had failed in its worker, ");
        emit_with_evidence(runner, suspect, batch, fault, emit);
    } else {
        in_company(runner, batch, vec![(suspect.clone(), fault)], emit);
    }
    found.map(|_| true)
}

#[cfg(test)]
mod tests;
