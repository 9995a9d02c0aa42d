use super::*;
use crate::{
    base::{Impact, Rng},
    runner::{
        protocol::{CaseRef, Shape},
        select::Case,
    },
    suite::Company,
};

/// What one case does to the driver.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Pass,
    Fail,
    Hang,
    BreakBuild,
    /// Kills the worker at the first launch of any case in its program.
    BreakFirstLaunch,
    SpendWorker,
    FailInCompany,
    CrashInCompany,
    BreakBuildInCompany,
    FailOnce,
    CrashOnce,
    BreakBuildOnce,
    /// Gives a query a wrong answer.
    Answer,
    /// So do these, and they have wrong pixels too.
    AnswerAndPixelsOnce,
    AnswerAndPixelsInCompany,
}

fn wrong_answer(with_pixels: bool) -> Outcome {
    let mut outcome = Outcome::new(Status::Fail, "");
    let findings = &mut outcome.evidence_mut().findings;
    findings.push(Finding::new(Impact::Query, "type", ""));
    findings.extend(with_pixels.then(|| Finding::new(Impact::Program, "pixels", "")));
    outcome
}

/// What each case does, the cases whose failures the baseline expects, and the size of each program that was built.
struct Mock(Vec<Act>, Vec<u32>, Vec<usize>);

impl Runner for Mock {
    fn attempt(&mut self, cases: &[Planned], count: usize, emit: Emit) -> Result<Attempt> {
        self.2.push(cases.len());
        let acts = Vec::from_iter(cases.iter().map(|planned| self.0[planned.case.at.1 as usize]));
        let (outcome, company) = (|status| Outcome::new(status, ""), cases.len() > 1);
        if acts.contains(&Act::BreakBuild) || company && acts.contains(&Act::BreakBuildInCompany) {
            return Ok(Attempt::Unbuilt(outcome(Status::Fail)));
        }
        if let Some(act) = self.0.iter_mut().find(|act| **act == Act::BreakBuildOnce) {
            *act = Act::Pass;
            return Ok(Attempt::Unbuilt(outcome(Status::Crash)));
        }
        if acts.contains(&Act::BreakFirstLaunch) {
            return Ok(Attempt::Lost(0, outcome(Status::Crash)));
        }
        for (index, (planned, act)) in cases.iter().zip(acts).enumerate().take(count) {
            match act {
                Act::FailOnce => {
                    self.0[planned.case.at.1 as usize] = Act::Pass;
                    emit(planned, outcome(Status::Fail));
                }
                Act::CrashOnce => {
                    self.0[planned.case.at.1 as usize] = Act::Pass;
                    return Ok(Attempt::Lost(index, outcome(Status::Crash)));
                }
                Act::AnswerAndPixelsOnce => {
                    self.0[planned.case.at.1 as usize] = Act::Answer;
                    emit(planned, wrong_answer(true));
                }
                Act::Answer => emit(planned, wrong_answer(false)),
                Act::AnswerAndPixelsInCompany => emit(planned, wrong_answer(company)),
                Act::Hang => return Ok(Attempt::Lost(index, outcome(Status::Timeout))),
                Act::CrashInCompany if company => return Ok(Attempt::Lost(index, outcome(Status::Crash))),
                Act::FailInCompany if company => emit(planned, outcome(Status::Fail)),
                Act::Fail | Act::SpendWorker => emit(planned, outcome(Status::Fail)),
                _ => emit(planned, outcome(Status::Pass)),
            }
            if act == Act::SpendWorker {
                return Ok(Attempt::Ran(index + 1));
            }
        }
        Ok(Attempt::Ran(count))
    }

    fn is_known(&self, planned: &Planned, _: &Outcome) -> bool {
        self.1.contains(&planned.case.at.1)
    }

    fn add_evidence(&mut self, _: &Planned, company: &[Planned], outcome: &mut Outcome) {
        outcome.evidence_mut().replay = company.len().to_string();
    }
}

fn outcomes(acts: &[Act]) -> Vec<Outcome> {
    outcomes_with(&mut Mock(acts.into(), vec![], vec![]), Company::Any)
}

/// Isolated cases have no kernels, and the others one each.
fn outcomes_with(mock: &mut Mock, company: Company) -> Vec<Outcome> {
    let batch = Vec::from_iter((0..mock.0.len() as u32).map(|index| Planned {
        case: Case { name: String::new(), area: 0, at: CaseRef(0, index), cost: 1 },
        shape: Shape {
            key: 0,
            unit: if company == Company::Any { index.into() } else { 0 },
            batch: 64,
            company,
        },
    }));
    let mut results = Vec::new();
    run(mock, &batch, &mut |planned, outcome| results.push((planned.case.at, outcome))).unwrap();
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, outcome)| outcome).collect()
}

#[test]
fn every_case_gets_the_verdict_that_it_would_get_alone() {
    let culprits = [
        (Act::Fail, Status::Fail),
        (Act::Hang, Status::Timeout),
        (Act::BreakBuild, Status::Fail),
        (Act::BreakFirstLaunch, Status::Crash),
        (Act::SpendWorker, Status::Fail),
    ];
    let mut rng = Rng::for_case(0, "blame");
    for _ in 0..500 {
        let len = rng.range(1..=24);
        let case = |_| if rng.chance(0.3) { rng.pick(&culprits) } else { (Act::Pass, Status::Pass) };
        let (acts, expected): (Vec<_>, Vec<_>) = (0..len).map(case).unzip();
        assert_eq!(
            Vec::from_iter(outcomes(&acts).iter().map(|outcome| outcome.status)),
            expected,
            "{acts:?}"
        );
    }
}

#[test]
fn a_fault_that_needs_the_batch_is_warn_and_a_rare_one_stays() {
    for (acts, status) in [
        ([Act::FailInCompany, Act::Pass], Status::Warn),
        ([Act::CrashInCompany, Act::Pass], Status::Warn),
        ([Act::FailOnce, Act::Pass], Status::Fail),
        ([Act::CrashOnce, Act::Pass], Status::Crash),
        ([Act::BreakBuildInCompany, Act::Pass], Status::Warn),
        ([Act::BreakBuildOnce, Act::Pass], Status::Crash),
    ] {
        let mut results = outcomes(&acts);
        assert_eq!([results[0].status, results[1].status], [status, Status::Pass]);
        let evidence = results[0].evidence_mut();
        assert_eq!((evidence.needs_batch, &*evidence.replay), (Some(true), "2"));
    }
}

#[test]
fn a_crash_in_the_wake_of_a_failure_is_not_the_next_cases_fault() {
    let statuses =
        |first| Vec::from_iter(outcomes(&[first, Act::CrashOnce, Act::Pass]).iter().map(|it| it.status));
    assert_eq!(statuses(Act::Fail), [Status::Fail, Status::Warn, Status::Pass]);
    assert_eq!(statuses(Act::Answer), [Status::Fail, Status::Crash, Status::Pass]);
}

#[test]
fn a_retry_erases_no_finding_but_one_that_needs_the_batch() {
    let keys = |act| Vec::from_iter(outcomes(&[act, Act::Pass])[0].findings().iter().map(Finding::key));
    assert_eq!(keys(Act::AnswerAndPixelsOnce), ["query/type", "program/pixels"]);
    assert_eq!(keys(Act::AnswerAndPixelsInCompany), ["query/type"]);
}

#[test]
fn what_the_baseline_expects_is_not_diagnosed_again() {
    for (act, status, programs) in [
        (Act::Fail, Status::Fail, &[8][..]),
        (Act::Hang, Status::Timeout, &[8, 5]),
        (Act::BreakBuild, Status::Fail, &[8, 1, 1, 6]),
    ] {
        let mut acts = vec![Act::Pass; 8];
        acts[2] = act;
        // The driver has been cured of the fault of case 4.
        let mut mock = Mock(acts, vec![2, 4], vec![]);
        let failed = outcomes_with(&mut mock, Company::Any).into_iter().map(|it| it.status).enumerate();
        assert_eq!(Vec::from_iter(failed.filter(|it| it.1 != Status::Pass)), [(2, status)]);
        assert_eq!(mock.2, programs, "{act:?}");
    }
}

#[test]
fn isolated_cases_that_share_a_worker_are_judged_alone() {
    for (acts, expected) in [
        ([Act::Pass, Act::FailInCompany], [Status::Pass, Status::Warn]),
        ([Act::Pass, Act::CrashInCompany], [Status::Pass, Status::Warn]),
        ([Act::CrashOnce, Act::Hang], [Status::Crash, Status::Timeout]),
    ] {
        let outcomes = outcomes_with(&mut Mock(acts.into(), vec![], vec![]), Company::Isolated);
        assert_eq!(Vec::from_iter(outcomes.iter().map(|it| it.status)), expected, "{acts:?}");
    }
}
