//! One of the `--jobs` places for a worker: it keeps one alive, and puts a batch through it.

use super::{Judge, Supervisor, TIMEOUT, harm::may_have_harmed};
use crate::{
    base::{Outcome, Status, sys},
    runner::{
        Link,
        link::Fault,
        plan::Planned,
        protocol::{Reply, Request},
        sandbox::PROGRAMS_PER_WORKER,
    },
    suite::Company,
};
use anyhow::{Result, ensure};
use std::{
    sync::RwLock,
    time::{Duration, Instant},
};

/// A case that takes longer costs more than starting a worker and building again.
const SLOW_SECONDS: f32 = 3.0;

/// Takes a finished case.
pub(super) type Emit<'e> = &'e mut dyn FnMut(&Planned, Outcome);

/// How far one attempt at a batch came.
pub(super) enum Attempt {
    /// This many cases have results. If that is not all, the worker was spent.
    Ran(usize),
    /// The build failed, crashed or hung.
    Unbuilt(Outcome),
    /// The worker died or hung in this case; those before it have results.
    Lost(usize, Outcome),
}

/// What `blame` needs of a seat, so that it can be tested without processes.
pub(super) trait Runner {
    /// Builds `cases` as one program and runs the first `count`. An error means no device, or Ctrl-C.
    fn attempt(&mut self, cases: &[Planned], count: usize, emit: Emit) -> Result<Attempt>;
    /// Whether the baseline expects this failure of the case.
    fn is_known(&self, case: &Planned, outcome: &Outcome) -> bool;
    /// Adds the clause, the source of `company`, and a command that replays the case with it.
    fn add_evidence(&mut self, case: &Planned, company: &[Planned], outcome: &mut Outcome);
}

struct Occupant {
    link: Link,
    area: usize,
    programs: usize,
    /// A case has failed in it in a way that may have damaged the driver's state.
    is_suspect: bool,
}

pub(super) struct Seat<'a> {
    supervisor: &'a Supervisor<'a>,
    /// Held for writing while an exclusive batch runs, and for reading during all other work.
    machine: &'a RwLock<()>,
    judge: Judge,
    occupant: Option<Occupant>,
}

impl<'a> Seat<'a> {
    pub fn new(supervisor: &'a Supervisor<'a>, machine: &'a RwLock<()>, judge: Judge) -> Self {
        Self { supervisor, machine, judge, occupant: None }
    }

    /// Later batches must not pay for the damage that one has done.
    pub fn end_batch(&mut self) {
        self.occupant.take_if(|worker| worker.is_suspect);
    }

    /// Takes the seat's worker if it is of the case's area and has built fewer than `most_programs`, or starts one.
    fn take_worker(&mut self, case: &Planned, most_programs: usize) -> Result<Occupant> {
        // Each failure of a batch asks for a worker, for its rerun and its source.
        ensure!(!sys::interrupted(), "interrupted");
        let area = case.case.area;
        let fits = |worker: &Occupant| worker.area == area && worker.programs < most_programs;
        if let Some(worker) = self.occupant.take().filter(fits) {
            return Ok(worker);
        }
        if let Some(link) = self.supervisor.head_start.take(area) {
            return Ok(Occupant { link, area, programs: 0, is_suspect: false });
        }
        // A device may be briefly away while it recovers from the last worker's crash.
        let launcher = &self.supervisor.launchers[area];
        let link = launcher.start().or_else(|_| {
            std::thread::sleep(Duration::from_secs(1));
            launcher.start()
        })?;
        Ok(Occupant { link, area, programs: 0, is_suspect: false })
    }
}

/// The next outcome and whether the worker is spent; a fault is an outcome too. `None` is `Ready`, which is
/// out of turn if an outcome `is_due`.
fn next_outcome(link: &mut Link, deadline: Duration, is_due: bool) -> Result<Option<(Outcome, bool)>> {
    let start = Instant::now();
    let ended = match link.receive(deadline) {
        Ok(Reply::Ready) if !is_due => return Ok(None),
        Ok(Reply::Done { outcome, spent }) => Ok((outcome, spent)),
        Ok(_) => Err(Fault::out_of_turn()),
        Err(fault) => Err(fault),
    };
    let (mut outcome, spent) = ended.or_else(|fault| {
        let seconds = start.elapsed().as_secs_f32();
        link.lost(&fault).map(|outcome| (Outcome { seconds, ..outcome }, true)).ok_or(fault)
    })?;
    if outcome.status.is_failure() {
        // The signal may have reached the worker too, or a compiler that its driver started.
        ensure!(!sys::interrupted(), Fault::Interrupted);
        outcome.evidence_mut().output = link.take_output();
    }
    Ok(Some((outcome, spent)))
}

impl Runner for Seat<'_> {
    fn attempt(&mut self, cases: &[Planned], count: usize, emit: Emit) -> Result<Attempt> {
        let (machine, supervisor, company) = (self.machine, self.supervisor, cases[0].shape.company);
        let refs = Vec::from_iter(cases.iter().map(|planned| planned.case.at));
        let shared = machine.read();
        let is_isolated = company == Company::Isolated;
        let mut worker = self.take_worker(&cases[0], if is_isolated { 1 } else { PROGRAMS_PER_WORKER })?;
        let start = Instant::now();
        worker.programs += 1;
        worker.link.take_output();
        worker.link.send(&Request::Build(refs.clone()));
        if let Some((mut outcome, spent)) =
            next_outcome(&mut worker.link, supervisor.timeout.unwrap_or(TIMEOUT), false)?
        {
            if outcome.status != Status::Fail {
                outcome.message.insert_str(0, "while building: ");
            }
            outcome.seconds = start.elapsed().as_secs_f32() / cases.len() as f32;
            worker.is_suspect |= !self.is_known(&cases[0], &outcome);
            self.occupant = (!spent && !is_isolated).then_some(worker);
            return Ok(Attempt::Unbuilt(outcome));
        }
        let build_share = start.elapsed().as_secs_f32() / cases.len() as f32;
        let _shared = (company != Company::Exclusive).then_some(shared);
        let _exclusive = (company == Company::Exclusive).then(|| machine.write());
        worker.link.send(&Request::Run(refs[..count].into()));
        for (index, planned) in cases[..count].iter().enumerate() {
            let deadline = supervisor.timeout.or(supervisor.test(&planned.case).timeout).unwrap_or(TIMEOUT);
            let (mut outcome, spent) =
                next_outcome(&mut worker.link, deadline, true)?.expect("an outcome was due");
            outcome.seconds += build_share;
            if outcome.status > Status::Fail {
                return Ok(Attempt::Lost(index, outcome));
            }
            // Failures are reported once the attempt is over, which a row of slow ones would put off for minutes.
            let slow_failure = outcome.status == Status::Fail && outcome.seconds > SLOW_SECONDS;
            // With Warn, the driver may have gone along with an invalid call.
            worker.is_suspect |= may_have_harmed(&outcome) || is_isolated && outcome.status == Status::Warn;
            emit(planned, outcome);
            if spent || slow_failure || is_isolated && worker.is_suspect {
                return Ok(Attempt::Ran(index + 1));
            }
        }
        self.occupant = (!is_isolated).then_some(worker);
        Ok(Attempt::Ran(count))
    }

    fn is_known(&self, case: &Planned, outcome: &Outcome) -> bool {
        self.judge.ask(case, outcome).is_known()
    }

    fn add_evidence(&mut self, case: &Planned, company: &[Planned], outcome: &mut Outcome) {
        let evidence = outcome.evidence_mut();
        evidence.spec = self.supervisor.test(&case.case).info.spec.clone();
        let unclaused = evidence.findings.iter_mut().filter(|finding| finding.clause.is_empty());
        unclaused.for_each(|finding| finding.clause.clone_from(&evidence.spec));
        evidence.replay = (self.supervisor.replay)(&Vec::from_iter(company.iter().map(|p| &*p.case.name)));
        let _shared = self.machine.read();
        if evidence.source.is_empty()
            && case.shape.unit != 0
            && let Ok(mut worker) = self.take_worker(case, usize::MAX)
            && let Some(source) =
                worker.link.source_of(company.iter().map(|planned| planned.case.at).collect())
        {
            (evidence.source, evidence.build_options) = (source.text, source.options);
            self.occupant = Some(worker);
        }
    }
}
