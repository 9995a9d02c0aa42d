//! Who is to blame when a batch goes wrong. It is split until the culprits stand alone, so that no innocent
//! case fails and no failure is lost. A failure that the baseline expects is taken as it comes.

use super::{
    harm::may_have_harmed,
    seat::{Attempt, Emit, Runner},
};
use crate::{
    base::{Finding, Outcome, Status, outcome::FAILED_OTHERWISE, sys},
    runner::{plan::Planned, protocol::CaseRef},
    suite::Company,
};
use anyhow::Result;
use std::{collections::BTreeMap, slice};

/// A case that did worse in its batch than alone.
struct Suspect {
    case: Planned,
    in_batch: Outcome,
    alone: Outcome,
}

/// Gives every case of `batch` one result, and says whether one of them was found to break a program.
pub(super) fn run(runner: &mut impl Runner, batch: &[Planned], emit: Emit) -> Result<bool> {
    if batch.is_empty() {
        return Ok(false);
    }
    let mixed = is_mixed(batch);
    let is_shared = mixed || batch.len() > 1 && batch[0].shape.company == Company::Isolated;
    let mut doubtful = Vec::new();
    let attempt = runner.attempt(batch, batch.len(), &mut |planned, outcome| match outcome.status {
        Status::Skip | Status::Pass => emit(planned, outcome),
        _ => doubtful.push((planned.clone(), outcome)),
    });
    let after_failure = doubtful.iter().any(|(_, outcome)| may_have_harmed(outcome));
    let mut suspects = Vec::new();
    for (case, in_batch) in doubtful {
        let is_rerun = is_shared && in_batch.status == Status::Fail && !runner.is_known(&case, &in_batch);
        match (is_rerun && attempt.is_ok()).then(|| alone(runner, &case).ok()).flatten() {
            Some(alone) if is_better(&alone, &in_batch) => suspects.push(Suspect { case, in_batch, alone }),
            Some(own) => emit_with_evidence(runner, &case, batch, recurred(own, &in_batch), emit),
            // It stays Missing, so that `--resume` tries it properly.
            None if is_rerun && sys::interrupted() => {}
            None => emit_with_evidence(runner, &case, batch, in_batch, emit),
        }
    }
    in_company(runner, batch, suspects, emit);
    match attempt? {
        Attempt::Ran(count) => run(runner, &batch[count..], emit),
        Attempt::Unbuilt(outcome) if mixed => unbuilt(runner, batch, outcome, emit),
        Attempt::Unbuilt(outcome) => {
            batch
                .iter()
                .for_each(|planned| emit_with_evidence(runner, planned, batch, outcome.clone(), emit));
            Ok(true)
        }
        Attempt::Lost(index, outcome)
            if (is_shared || after_failure) && !runner.is_known(&batch[index], &outcome) =>
        {
            lost(runner, batch, index, outcome, after_failure, emit)
        }
        Attempt::Lost(index, outcome) => {
            emit_with_evidence(runner, &batch[index], batch, outcome, emit);
            run(runner, &batch[index + 1..], emit).map(|_| true)
        }
    }
}

fn is_mixed(batch: &[Planned]) -> bool {
    batch.iter().any(|planned| planned.shape.unit != batch[0].shape.unit)
}

fn has(outcome: &Outcome, finding: &Finding) -> bool {
    outcome.findings().iter().any(|own| own.key() == finding.key())
}

/// Whether a case that failed in its batch passes alone, or comes to its end without one of those findings.
fn is_better(alone: &Outcome, in_batch: &Outcome) -> bool {
    !alone.status.is_failure()
        || alone.status == Status::Fail && !in_batch.findings().iter().all(|finding| has(alone, finding))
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

/// Runs the batch again. What a suspect shows again there needs its batch. What it does not is a rare fault, which
/// no passing retry erases.
fn in_company(runner: &mut impl Runner, batch: &[Planned], suspects: Vec<Suspect>, emit: Emit) {
    let Some(last) = suspects.last() else { return };
    let count = batch.iter().take_while(|planned| planned.case.at != last.case.case.at).count() + 1;
    let mut again = BTreeMap::<CaseRef, Outcome>::new();
    match runner.attempt(batch, count, &mut |planned, outcome| _ = again.insert(planned.case.at, outcome)) {
        Ok(Attempt::Lost(index, outcome)) => _ = again.insert(batch[index].case.at, outcome),
        Err(_) if sys::interrupted() => return,
        _ => {}
    }
    for Suspect { case, mut in_batch, alone } in suspects {
        let again = again.get(&case.case.at).filter(|again| again.status.is_failure());
        let outcome = if alone.status.is_failure() {
            with_rare_findings(recurred(alone, &in_batch), &in_batch, again)
        } else if again.is_some() && !in_batch.is_error_of_the_suite() {
            of_the_batch(in_batch, "passes alone, and fails each time in its batch: ")
        } else {
            in_batch.evidence_mut().needs_batch = Some(true);
            in_batch
        };
        emit_with_evidence(runner, &case, batch, outcome, emit);
    }
}

/// Adds to a case's own failure the further findings that it had in its batch, unless it had them `again` there.
fn with_rare_findings(mut own: Outcome, in_batch: &Outcome, again: Option<&Outcome>) -> Outcome {
    for finding in in_batch.findings() {
        if has(&own, finding) {
            continue;
        }
        if again.is_some_and(|again| has(again, finding)) {
            own.notes.insert(format!("only in its batch, {}", finding.key()), finding.message.clone());
        } else {
            own.message += &format!("\nonce, in its batch: {}", finding.message);
            own.evidence_mut().findings.push(finding.clone());
        }
    }
    own
}

/// Runs the cases in two programs, split between two units.
fn halves(runner: &mut impl Runner, cases: &[Planned], emit: Emit) -> Result<bool> {
    let units = Vec::from_iter(cases.chunk_by(|a, b| a.shape.unit == b.shape.unit).map(<[_]>::len));
    let (first, second) = cases.split_at(units[..units.len() / 2].iter().sum());
    Ok(run(runner, first, emit)? | run(runner, second, emit)?)
}

/// Builds alone each unit that is known for `fault`, and the others together. Without such a unit it takes halves.
fn apart(runner: &mut impl Runner, cases: &[Planned], fault: &Outcome, emit: Emit) -> Result<bool> {
    let units = cases.chunk_by(|a, b| a.shape.unit == b.shape.unit);
    let (known, others): (Vec<_>, Vec<_>) = units.partition(|unit| runner.is_known(&unit[0], fault));
    if known.is_empty() {
        return halves(runner, cases, emit);
    }
    known
        .into_iter()
        .chain([&*others.concat()])
        .try_fold(false, |found, cases| Ok(run(runner, cases, emit)? | found))
}

/// A program of several units did not build.
fn unbuilt(runner: &mut impl Runner, batch: &[Planned], mut fault: Outcome, emit: Emit) -> Result<bool> {
    let mut first = None;
    let found = apart(runner, batch, &fault, &mut |planned, outcome| {
        if planned.case.at == batch[0].case.at { first = Some(outcome) } else { emit(planned, outcome) }
    });
    match first {
        // Only the combination fails. The first case tells of that, or nobody would hear of it.
        Some(outcome) if matches!(found, Ok(false)) && !outcome.status.is_failure() => {
            let again = runner.attempt(batch, 0, &mut |_, _| {});
            if sys::interrupted() {
                return again.map(|_| true);
            }
            fault.evidence_mut().needs_batch = Some(true);
            if matches!(again, Ok(Attempt::Unbuilt(_))) && !fault.is_error_of_the_suite() {
                fault = of_the_batch(fault, "only when built with its whole batch: ");
            }
            emit_with_evidence(runner, &batch[0], batch, fault, emit);
        }
        Some(outcome) => emit(&batch[0], outcome),
        None => {}
    }
    found.map(|_| true)
}

/// The worker died or hung in case `index`, which is only a suspect. Drivers that generate code at the first launch
/// die there of another case's unit, and a failure or an invalid call before it may have harmed the worker.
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
    if matches!(found, Ok(true)) && is_mixed(batch) && !after_failure {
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
        in_company(runner, batch, vec![Suspect { case: suspect.clone(), in_batch: fault, alone: own }], emit);
    }
    found.map(|_| true)
}

#[cfg(test)]
mod tests;
