//! The worker: the only process that loads a driver. It does what its supervisor asks, and decides nothing.

mod enumerate;
mod shape;

use crate::{
    base::{
        Impact, Outcome, Status, lock,
        sys::{self, Channel},
        threads::panic_text,
        trace::{self, Note},
    },
    cl::{
        Answers, Source,
        trace::{Trace, print_live},
    },
    device::Caps,
    results::send,
    runner::protocol::{Aside, CaseRef, Order, Reply, Request, WORKER_FLAG},
    source::{Recipe, Unit, unit},
    suite::{
        Company, Ctx, Suite,
        ctx::{self, Built, Observer, Session},
        registry::Family,
    },
};
use anyhow::{Result, bail};
use enumerate::{device_at, find_devices, list};
use serde::Serialize;
use std::{
    fs::File,
    io::{BufRead, BufReader},
    panic,
    sync::{Arc, Mutex, mpsc},
    thread,
};

/// If this process was started as a worker, serves its supervisor and never returns.
pub fn serve_if_asked(area: &'static str, register: fn(&mut Suite)) {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == WORKER_FLAG) {
        let channel = sys::take_worker_channel().expect("a worker's standard input is its channel");
        let line = Line::new(channel);
        // A panic may also be in a callback or between cases, where it ends the process.
        let (usual, told) = (panic::take_hook(), line.clone());
        panic::set_hook(Box::new(move |panic| {
            let place =
                panic.location().map(|at| format!(" at {}:{}", at.file(), at.line())).unwrap_or_default();
            told.send(&Aside::Panicked(format!("the test panicked: {}{place}", panic_text(panic.payload()))));
            usual(panic);
        }));
        serve(area, register, line, || sys::end_worker());
        sys::end_worker();
    }
}

/// Serves requests until the channel closes. `on_close` runs at once then, even if a case is hanging.
pub(crate) fn serve(area: &'static str, register: fn(&mut Suite), line: Line, on_close: fn()) {
    let (sender, requests) = mpsc::channel();
    let reader = BufReader::new(lock(&line.channel).try_clone().expect("a descriptor is free"));
    thread::spawn(move || {
        let requests = reader.lines().map_while(|line| serde_json::from_str::<Order>(&line.ok()?).ok());
        requests.for_each(|request| drop(sender.send(request)));
        on_close();
    });
    let Ok(Order::Request(Request::Start(settings))) = requests.recv() else { return };
    let suite = Suite::new(area, settings, register);
    let mut worker =
        Worker { suite, caps: None, answers: None, built: None, session: None, line, is_smoke: false };
    for order in requests {
        match order {
            Order::Request(request) => {
                worker
                    .answer(request)
                    .unwrap_or_else(|error| worker.line.send(&Reply::Error(format!("{error:#}"))));
            }
            Order::Smoke => worker.is_smoke = true,
            Order::WrongObjects => crate::base::wrong_objects::want(true),
            // Without the file, only the trace of a crash or a hang is lost.
            Order::Record(path, depth) => {
                _ = File::options()
                    .read(true)
                    .write(true)
                    .open(path)
                    .and_then(|file| trace::keep_in(file, depth))
            }
            Order::Survey(libraries) => worker.line.send(&enumerate::survey(&libraries, &worker.line)),
            Order::TryDriver(library) => worker.line.send(&enumerate::try_driver(&library)),
            Order::SourceOfBatch(cases) => worker.line.send(&Reply::Source(worker.source(&cases))),
            Order::Caps => {
                worker.caps.iter().for_each(|caps| worker.line.send(&Aside::Caps(caps.clone().into())));
                worker.line.send(&Reply::Ready);
            }
            Order::FollowThroughSpirV(recipe) => {
                let outcome =
                    worker.ctx("", None, Impact::Program).judge(|t| t.follow_through_spirv(&recipe));
                worker.line.send(&Reply::Done { spent: worker.is_spent(&outcome), outcome });
            }
        }
    }
}

/// The worker's end of its channel.
#[derive(Clone)]
pub(crate) struct Line {
    channel: Arc<Mutex<Channel>>,
    capturing: bool,
}

impl Line {
    pub fn new(channel: Channel) -> Self {
        Self { channel: Arc::new(Mutex::new(channel)), capturing: false }
    }

    /// A failed write means that the supervisor is gone, which the reading thread acts on.
    fn send(&self, reply: &impl Serialize) {
        let _ = send(&*lock(&self.channel), reply);
    }
}

impl Observer for Line {
    fn alive(&self) {
        self.send(&Reply::Alive);
    }

    fn launching(&self, recipe: &dyn Fn() -> Recipe) {
        if self.capturing {
            self.send(&Reply::Launching(recipe()));
        }
    }
}

struct Worker {
    suite: Suite,
    caps: Option<Caps>,
    answers: Option<Answers>,
    built: Option<Built>,
    session: Option<Session>,
    line: Line,
    is_smoke: bool,
}

impl Worker {
    fn answer(&mut self, request: Request) -> Result<()> {
        self.line.capturing = matches!(request, Request::Capture(_));
        let reply = match request {
            Request::Start(_) => bail!("the worker has started already"),
            Request::List { wimpy } => {
                let list = |test| list(self.suite.area, Box::as_ref(test), wimpy, self.is_smoke);
                Reply::Tests(self.suite.tests.iter().map(list).collect())
            }
            Request::Devices => Reply::Devices(find_devices()?),
            Request::Open(at) => {
                let session = self.session.insert(Session::open(device_at(at)?)?);
                if self.suite.settings().trace {
                    print_live();
                }
                let answers = Answers::within(session.queue.context());
                (self.caps, self.answers) = (Some(session.caps.clone()), Some(answers));
                Reply::Ready
            }
            Request::Inspect(at) => {
                let device = device_at(at)?;
                (self.caps, self.answers) = (Some(device.caps()?), Some(Answers::new(device)));
                self.line.send(&Aside::Features(self.features()));
                Reply::Ready
            }
            Request::Describe(cases) => {
                Reply::Shapes(cases.into_iter().map(|case| self.shape(case)).collect())
            }
            Request::Build(cases) => self.build(&cases),
            Request::Run(cases) => return self.run_all(&cases),
            Request::Capture(case) => return self.run_all(&[case]),
            Request::Source(case) => Reply::Source(self.source(&[case])),
            Request::Follow(recipe) => {
                let outcome = self.ctx("", None, Impact::Program).judge(|t| t.follow(&recipe));
                Reply::Done { spent: self.is_spent(&outcome), outcome }
            }
        };
        self.line.send(&reply);
        Ok(())
    }

    fn test(&self, CaseRef(test, case): CaseRef) -> (&dyn Family, usize) {
        (&*self.suite.tests[test as usize], case as usize)
    }

    /// The case's unit; none without a device.
    fn unit(&self, case: CaseRef) -> Option<Unit> {
        let (test, case) = self.test(case);
        self.caps.as_ref().and_then(|_| test.unit(case))
    }

    /// The units of one program.
    fn units(&self, cases: &[CaseRef]) -> Vec<Unit> {
        let mut units = Vec::from_iter(cases.iter().filter_map(|&case| self.unit(case)));
        units.dedup();
        units
    }

    fn source(&self, cases: &[CaseRef]) -> Option<Source> {
        let units = Some(self.units(cases)).filter(|units| !units.is_empty())?;
        Some(unit::compose(&Vec::from_iter(&units), self.caps.as_ref()?))
    }

    fn build(&mut self, cases: &[CaseRef]) -> Reply {
        trace::restart();
        self.built = None;
        let units = self.units(cases);
        let Some(session) = self.session.as_ref().filter(|_| !units.is_empty()) else { return Reply::Ready };
        match session.build(units, self.suite.settings()) {
            Ok(built) => {
                self.built = Some(built);
                Reply::Ready
            }
            Err(error) => {
                let mut outcome = Outcome::new(Status::Pass, "");
                ctx::blame(&mut outcome, &error, Impact::Program);
                add_trace(&mut outcome);
                Reply::Done { spent: self.is_spent(&outcome), outcome }
            }
        }
    }

    fn ctx<'a>(&'a self, name: &'a str, unit: Option<(&'a Built, usize)>, subject: Impact) -> Ctx<'a> {
        Ctx::new(name, self.suite.settings(), self.session.as_ref(), unit, &self.line, subject)
    }

    fn is_spent(&self, outcome: &Outcome) -> bool {
        outcome.status == Status::Fail && self.session.as_ref().is_some_and(|session| !session.is_healthy())
    }

    fn run_all(&self, cases: &[CaseRef]) -> Result<()> {
        for &case in cases {
            let mut outcome = self.run(case);
            for _ in 1..self.suite.settings().repeat {
                if outcome.status.is_failure() {
                    break;
                }
                self.line.alive();
                let next = self.run(case);
                let seconds = outcome.seconds + next.seconds;
                outcome = Outcome { seconds, ..if next.status > outcome.status { next } else { outcome } };
            }
            let spent = self.is_spent(&outcome);
            self.line.send(&Reply::Done { outcome, spent });
            if spent {
                break;
            }
        }
        Ok(())
    }

    fn run(&self, at: CaseRef) -> Outcome {
        let (test, case) = self.test(at);
        let name = format!("{}.{}{}", self.suite.area, test.meta().name, test.suffix(case));
        let unit = self.built.as_ref().zip(self.unit(at));
        let unit = unit.and_then(|(built, unit)| Some((built, built.units.iter().position(|u| *u == unit)?)));
        let subject = test.impact(case);
        trace::restart();
        trace::note(Note::Case(name.clone()));
        // A program that asks a query is still a correct one.
        if subject == Impact::Misuse {
            self.line.send(&Aside::Subject(subject));
        }
        let mut outcome = self.ctx(&name, unit, subject).judge(|t| test.run(case, t));
        // After an isolated case the state of the context is the implementation's business.
        if let Some(session) = self.session.as_ref().filter(|_| test.company(case) != Company::Isolated)
            && let Err(error) = session.queue.context().settle()
            && !outcome.status.is_failure()
        {
            ctx::blame(&mut outcome, &anyhow::Error::new(error).context("while cleaning up"), subject);
        }
        add_trace(&mut outcome);
        outcome
    }
}

/// Gives a failure the calls that have been made since its case or its build began.
fn add_trace(outcome: &mut Outcome) {
    if outcome.status == Status::Fail {
        let trace = Trace::so_far();
        trace.add_to(outcome.evidence_mut(), trace.first_finding().as_ref());
    }
}
