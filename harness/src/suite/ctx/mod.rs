//! What a test's body receives.

mod checks;
pub(crate) mod findings;
mod guarded;
mod offline;
mod session;
mod verify;

pub use findings::Labels;
pub(crate) use findings::blame;
pub use guarded::Guarded;
pub(crate) use session::{Built, Session};
pub use verify::Unsettled;

use crate::{
    base::{
        Bar, Impact, Label, Outcome, Rng, Settings, Status, lock,
        outcome::{LIVE_CONTROL, OVERLAPPED},
        threads::{Panicked, panic_text},
    },
    cl::{Answers, Arg, ClResult, Context, Device, Kernel, Program, Queue, SubDevice, consts::*},
    device::{Caps, Need, Probe},
    source::{Recipe, Unit, unit},
    types::Range,
};
use anyhow::{Context as _, Result};
use std::{
    fmt::{self, Display},
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    time::Instant,
};

/// Ends a case early as Skip or Warn.
#[derive(Debug)]
struct Stop(Status, String);

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Stop {}

/// What a running case can tell its worker.
pub(crate) trait Observer: Sync {
    /// The case has made progress, so its deadline starts again.
    fn alive(&self);
    /// The case is about to make a launch with known results.
    fn launching(&self, recipe: &dyn Fn() -> Recipe);
}

/// A case's view of the device, and the judge of what it observes.
pub struct Ctx<'a> {
    name: &'a str,
    settings: &'a Settings,
    session: Option<&'a Session>,
    /// The batch's program, and this case's unit in it.
    unit: Option<(&'a Built, usize)>,
    observer: &'a dyn Observer,
    /// The impact of the case's own checks.
    subject: Impact,
    streams: AtomicU32,
    checks: AtomicU32,
    outcome: Mutex<Outcome>,
}

impl<'a> Ctx<'a> {
    pub(crate) fn new(
        name: &'a str,
        settings: &'a Settings,
        session: Option<&'a Session>,
        unit: Option<(&'a Built, usize)>,
        observer: &'a dyn Observer,
        subject: Impact,
    ) -> Self {
        let outcome = Mutex::new(Outcome::new(Status::Pass, ""));
        Self {
            name,
            settings,
            session,
            unit,
            observer,
            subject,
            streams: 0.into(),
            checks: 0.into(),
            outcome,
        }
    }

    /// Runs a body and turns what it did into an outcome.
    pub(crate) fn judge(self, body: impl FnOnce(&Self) -> Result<()>) -> Outcome {
        let start = Instant::now();
        let result = panic::catch_unwind(AssertUnwindSafe(|| body(&self))).unwrap_or_else(|panic| {
            Err(Panicked(format!("the test panicked: {}", panic_text(&*panic))).into())
        });
        let mut outcome = self.outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        match result {
            Ok(()) if self.checks.into_inner() == 0 && outcome.status == Status::Pass => {
                outcome = Outcome::error_of_the_suite("nothing was checked");
            }
            Ok(()) => {}
            Err(error) => blame(&mut outcome, &error, self.subject),
        }
        outcome.seconds = start.elapsed().as_secs_f32();
        outcome
    }

    fn session(&self) -> &'a Session {
        self.session.expect("with --host there is no device")
    }

    fn outcome(&self) -> MutexGuard<'_, Outcome> {
        lock(&self.outcome)
    }

    pub fn settings(&self) -> &'a Settings {
        self.settings
    }

    pub fn caps(&self) -> &'a Caps {
        &self.session().caps
    }

    pub fn device(&self) -> Device {
        self.context().devices()[0]
    }

    /// The worker's context, which holds the tested device alone.
    pub fn context(&self) -> &'a Context {
        self.queue().context()
    }

    /// Another context of the tested device.
    #[track_caller]
    pub fn new_context(&self) -> ClResult<Context> {
        Context::new(&[self.device()])
    }

    /// Another context of the tested device, for an object that a call must refuse. The worker keeps it, since some
    /// drivers make only five contexts a second for the whole machine.
    pub fn foreign_context(&self) -> ClResult<Context> {
        self.session().foreign_context().cloned()
    }

    /// Puts a question to the device, as a need does.
    pub fn probe<T>(&self, question: impl FnOnce(&Probe) -> T) -> T {
        let answers = Answers::within(self.context());
        question(&Probe::new(self.caps(), &|query| answers.get(query)))
    }

    /// Ends the case as Skip unless the device meets a need that the test could not declare.
    pub fn require(&self, need: &Need) -> Result<()> {
        self.probe(|device| need.unmet_on(device)).map_or(Ok(()), |reason| Err(self.skip(reason)))
    }

    /// Two equal sub-devices of the tested device. Without [`Need::halves`], the case ends as Skip.
    pub fn halves(&self) -> Result<[SubDevice; 2]> {
        self.require(&Need::halves())?;
        let units = self.caps().compute_units / 2;
        let mut parts = self.device().partition(&[CL_DEVICE_PARTITION_EQUALLY, units as _])?;
        parts.truncate(2);
        parts.try_into().ok().context("halving the device gave fewer than two sub-devices")
    }

    /// The worker's in-order queue.
    pub fn queue(&self) -> &'a Queue {
        &self.session().queue
    }

    /// A second in-order queue, which is never held. It outlives the case, since releasing a queue waits for every
    /// command, and so would hide a call that returns too early.
    pub(crate) fn spare_queue(&self) -> ClResult<&'a Queue> {
        self.session().spare_queue()
    }

    /// A further queue, which nobody else holds. Out-of-order ones are kept for later cases: a driver that
    /// mishandles their release can hang long afterwards, in an innocent case.
    #[track_caller]
    pub fn idle_queue(&self, out_of_order: bool) -> ClResult<Arc<Queue>> {
        self.session().idle_queue(out_of_order)
    }

    /// A new random stream. The nth stream of a case depends on the seed and the case's name only.
    pub fn rng(&self) -> Rng {
        let stream = self.streams.fetch_add(1, Ordering::Relaxed);
        Rng::for_case(self.settings.seed, &format!("{}#{stream}", self.name))
    }

    /// A new object of the case's kernel `test`.
    #[track_caller]
    pub fn kernel(&self) -> ClResult<Kernel> {
        self.kernel_named("test")
    }

    /// A new object of the kernel that the case's unit calls `SYM(name)`, or that its frame calls `name`.
    #[track_caller]
    pub fn kernel_named(&self, name: &str) -> ClResult<Kernel> {
        let (built, index) = self.unit.expect("the test declares a kernel");
        if !built.units[index].is_arm() {
            return built.program.kernel(&unit::symbol(name, index, built.units.len()));
        }
        let mut kernel = built.program.kernel(name)?;
        kernel.arm = Some(index as u32);
        Ok(kernel)
    }

    /// Builds a program of its own, for source that depends on the device. `SYM(name)` is plain `name` there.
    pub fn build(&self, unit: &Unit) -> Result<Program> {
        self.build_in(self.context(), unit)
    }

    /// Like [`Self::build`], in another context.
    pub fn build_in(&self, context: &Context, unit: &Unit) -> Result<Program> {
        self.require(&Need::to_build(self.settings))?;
        let program = session::build(context, &unit.source(self.caps()), self.caps(), self.settings);
        self.still_alive();
        program
    }

    /// Sets the arguments and enqueues the kernel on [`Self::queue`], without waiting.
    #[track_caller]
    pub fn launch(&self, kernel: &Kernel, range: &Range, args: &[&dyn Arg]) -> Result<()> {
        kernel.set_args(args)?;
        self.queue().enqueue().with_event(false).kernel(kernel, range).with_context(|| range.to_string())?;
        Ok(())
    }

    /// The most work-items that a one-dimensional group of `kernel` may have.
    #[track_caller]
    pub fn max_group_size(&self, kernel: &Kernel) -> ClResult<usize> {
        Ok(kernel.max_group_size()?.min(self.caps().max_item_sizes[0]).max(1))
    }

    /// Restarts the case's deadline. For a long case, between its bounded steps.
    pub fn still_alive(&self) {
        self.observer.alive();
    }

    /// An error that ends the case as Skip: for a limit that only the running case can learn.
    pub fn skip(&self, reason: impl Display) -> anyhow::Error {
        Stop(Status::Skip, reason.to_string()).into()
    }

    /// Makes the case Warn, unless it goes on to fail.
    pub fn warn(&self, reason: impl Display) {
        let mut outcome = self.outcome();
        if outcome.status == Status::Pass {
            (outcome.status, outcome.message) = (Status::Warn, reason.to_string());
        }
    }

    /// An error that ends the case as Warn.
    pub fn inconclusive(&self, reason: impl Display) -> anyhow::Error {
        Stop(Status::Warn, reason.to_string()).into()
    }

    /// Records an observation for the reports.
    pub fn note(&self, key: &str, value: impl Display) {
        self.outcome().notes.insert(key.into(), value.to_string());
    }

    /// Records whether threads that the case races were seen to run at once. The summary counts such passes.
    pub fn overlapped(&self, is_seen: bool) {
        self.note(OVERLAPPED, is_seen.label());
    }

    /// Records whether a control, which lacks the tested ordering, had an outcome that the case forbids.
    pub fn control_was_live(&self, is_live: bool) {
        self.note(LIVE_CONTROL, is_live.label());
    }

    pub fn histogram(&self, title: &str, bars: Vec<Bar>) {
        self.outcome().histograms.insert(title.into(), bars);
    }
}
