//! The supervisor's end of one worker. Nothing that a worker does can block it past a deadline.

use crate::{
    base::{
        Finding, Impact, Outcome, Settings, Status,
        outcome::LOG_LIMIT,
        sys::{self, Channel},
        trace::{self, Depth},
    },
    cl::{Source, trace::Trace},
    device::Features,
    results::send,
    runner::{
        protocol::{Aside, CaseRef, DeviceRef, LINE_LIMIT, Order, Reply, Request, Survey, WORKER_FLAG},
        worker,
    },
    suite::Declaration,
};
use anyhow::{Context, Result, bail};
use std::{
    ffi::OsString,
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, ErrorKind},
    path::PathBuf,
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

/// How often a waiting supervisor looks at the clock, the worker's life and Ctrl-C.
const TICK: Duration = Duration::from_millis(50);
/// The deadline of a request that builds and runs nothing. Some drivers take seconds to start.
pub(super) const SET_UP: Duration = Duration::from_secs(120);
/// How much later than a worker the supervisor may get a signal that is sent to all processes of the run.
const SIGNAL_LAG: Duration = Duration::from_secs(2);
const NO_TEMPORARY_FILE: &str = "cannot make a temporary file; check TMPDIR";

/// How to start a worker.
#[derive(Clone)]
pub struct Launcher {
    pub program: PathBuf,
    /// Serve on a thread of this process instead, with no deadlines.
    pub in_process: Option<Declaration>,
    pub settings: Settings,
    /// The folder of `.icd` files for the worker's loader, if not the system's.
    pub vendors: Option<PathBuf>,
    /// The device to open at once.
    pub device: Option<DeviceRef>,
    /// Let the driver print to standard error, instead of keeping its output as evidence.
    pub verbose: bool,
}

/// Why a worker gave no reply.
#[derive(Debug)]
pub enum Fault {
    Died(String),
    Hung(Duration),
    Interrupted,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Died(how) => write!(f, "the worker {how}"),
            Self::Hung(deadline) => write!(f, "no answer within {} s", deadline.as_secs_f32()),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Fault {}

impl Fault {
    /// The outcome of the case that met this fault; none for an interrupt.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Died(_) => Some(Outcome::new(Status::Crash, self.to_string())),
            Self::Hung(_) => Some(Outcome::new(Status::Timeout, self.to_string())),
            Self::Interrupted => None,
        }
    }

    pub(crate) fn out_of_turn() -> Self {
        Self::Died("wrote a message out of turn".into())
    }
}

/// A running worker. Dropping this kills it.
pub struct Link {
    channel: BufReader<Channel>,
    child: Option<Child>,
    /// What the worker printed, and how much of it has been taken.
    output: Option<(File, u64)>,
    /// Where a worker on a device records its calls.
    log: Option<(File, Depth)>,
    /// What the worker has said of the device, after `Inspect`.
    pub(crate) features: Option<Features>,
    /// What it has said of the device's claims, after `Caps`.
    pub(crate) caps: Option<Box<crate::device::Caps>>,
    /// What it has said of its loader, after `Survey`.
    pub(crate) survey: Option<Survey>,
    /// What it has said since its last reply: the impact of its loss, and whether the suite has panicked.
    subject: Impact,
    panic: Option<String>,
}

impl Launcher {
    /// Starts `program` with no device, on the system's drivers.
    pub fn new(program: PathBuf, settings: Settings) -> Self {
        Self { program, in_process: None, settings, vendors: None, device: None, verbose: false }
    }

    /// What a worker's environment has beyond ours.
    fn environment(&self) -> Vec<(String, OsString)> {
        let vendors = super::devices::environment(self.vendors.as_deref()).into_iter();
        vendors.chain(self.pins().into_iter().map(|(name, value)| (name, value.into()))).collect()
    }

    pub fn start(&self) -> Result<Link> {
        self.start_recording(Depth::Latest)
    }

    pub(super) fn start_recording(&self, depth: Depth) -> Result<Link> {
        self.start_with(depth, &[])
    }

    /// `variables` are added to the environment of a worker that is a process of its own.
    pub(super) fn start_with(&self, depth: Depth, variables: &[(String, OsString)]) -> Result<Link> {
        let (ours, theirs) = Channel::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        ours.set_write_timeout(Some(SET_UP))?;
        let mut link = Link {
            channel: BufReader::new(ours),
            child: None,
            output: None,
            log: None,
            features: None,
            caps: None,
            survey: None,
            subject: Impact::Program,
            panic: None,
        };
        if let Some((area, register)) = self.in_process {
            sys::set_own_environment(self.environment());
            let thread = thread::Builder::new().name("worker".into()).stack_size(8 << 20);
            thread.spawn(move || worker::serve(area, register, worker::Line::new(theirs), || {}))?;
        } else {
            let mut command = Command::new(&self.program);
            command.arg(WORKER_FLAG).envs(self.environment()).envs(variables.iter().cloned());
            if self.verbose {
                command.stdout(io::stderr());
            } else {
                let output = tempfile::tempfile().context(NO_TEMPORARY_FILE)?;
                command.stdout(output.try_clone()?).stderr(output.try_clone()?);
                link.output = Some((output, 0));
            }
            let started = sys::spawn_worker(command, theirs);
            link.child = Some(started.with_context(|| format!("cannot start {}", self.program.display()))?);
        }
        link.send(&Request::Start(self.settings.clone()));
        if crate::base::wrong_objects::are_wanted() {
            send(link.channel.get_ref(), &Order::WrongObjects).ok();
        }
        if let Some(device) = self.device {
            let log = tempfile::NamedTempFile::new().context(NO_TEMPORARY_FILE)?;
            send(link.channel.get_ref(), &Order::Record(log.path().into(), depth)).ok();
            link.ask(&Request::Open(device)).context("cannot open the device")?;
            link.log = Some((log.into_file(), depth));
        }
        Ok(link)
    }
}

impl Link {
    /// A failed write needs no handling: the next read finds the worker dead or silent.
    pub fn send(&mut self, request: &Request) {
        let _ = send(self.channel.get_ref(), request);
    }

    /// A request that only a broken installation can fail.
    pub fn ask(&mut self, request: &Request) -> Result<Reply> {
        self.send(request);
        match self.receive(SET_UP) {
            Ok(Reply::Error(message)) => bail!("{message}"),
            Ok(reply) => Ok(reply),
            Err(fault) => bail!("{}", format!("{fault}\n{}", self.take_output()).trim_end()),
        }
    }

    /// The next reply. Each sign of life restarts the deadline.
    pub fn receive(&mut self, deadline: Duration) -> Result<Reply, Fault> {
        loop {
            let line = self.read_line(deadline)?;
            match serde_json::from_slice(&line) {
                Ok(Reply::Alive) => {}
                Ok(Reply::Done { outcome, spent }) => {
                    self.subject = Impact::Program;
                    return Ok(match self.panic.take() {
                        Some(what) => {
                            Reply::Done { outcome: Outcome::error_of_the_suite(&what), spent: true }
                        }
                        None => Reply::Done { outcome, spent },
                    });
                }
                Ok(reply) => return Ok(reply),
                Err(_) => match serde_json::from_slice(&line) {
                    Ok(Aside::Features(features)) => self.features = Some(features),
                    Ok(Aside::Caps(caps)) => self.caps = Some(caps),
                    Ok(Aside::Survey(survey)) => self.survey = Some(survey),
                    Ok(Aside::Subject(impact)) => self.subject = impact,
                    Ok(Aside::Panicked(what)) => _ = self.panic.get_or_insert(what),
                    Err(_) => return Err(Fault::Died("wrote garbage".into())),
                },
            }
        }
    }

    /// The outcome of the case in which this worker met `fault`; none for an interrupt.
    pub fn lost(&mut self, fault: &Fault) -> Option<Outcome> {
        let mut outcome = fault.outcome()?;
        if let Some(what) = self.panic.take() {
            return Some(Outcome::error_of_the_suite(&what));
        }
        let name = if outcome.status == Status::Timeout { Finding::HANG } else { Finding::CRASH };
        outcome.evidence_mut().findings.push(Finding::new(self.subject, name, fault.to_string()));
        let trace = self.trace();
        trace.add_to(outcome.evidence_mut(), Some(&trace.loss()));
        Some(outcome)
    }

    /// What the worker has recorded so far.
    pub(super) fn trace(&self) -> Trace {
        self.log.as_ref().map(|(file, depth)| Trace::of(trace::read(file, *depth))).unwrap_or_default()
    }

    /// Like [`Self::send`].
    pub(super) fn send_order(&mut self, order: &Order) {
        let _ = send(self.channel.get_ref(), order);
    }

    /// The reply to an order that builds and runs nothing.
    pub(crate) fn order(&mut self, order: &Order) -> Result<Reply, Fault> {
        self.send_order(order);
        self.receive(SET_UP)
    }

    /// The source of one program for these cases.
    pub(crate) fn source_of(&mut self, cases: Vec<CaseRef>) -> Option<Source> {
        let Ok(Reply::Source(source)) = self.order(&Order::SourceOfBatch(cases)) else { return None };
        source
    }

    fn read_line(&mut self, deadline: Duration) -> Result<Vec<u8>, Fault> {
        let (start, mut line) = (Instant::now(), Vec::new());
        loop {
            match self.channel.fill_buf() {
                Ok([]) => return Err(self.death()),
                Ok(bytes) => {
                    let end = bytes.iter().position(|&byte| byte == b'\n');
                    let taken = end.map_or(bytes.len(), |end| end + 1);
                    line.extend(&bytes[..taken]);
                    self.channel.consume(taken);
                    if end.is_some() || line.len() > LINE_LIMIT {
                        return Ok(line);
                    }
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    if sys::interrupted() {
                        return Err(Fault::Interrupted);
                    }
                    // A child of the driver may keep the channel open after the worker's death.
                    if self.exit_status().is_some() && self.channel.fill_buf().is_err() {
                        return Err(self.death());
                    }
                }
                Err(_) => return Err(self.death()),
            }
            if self.child.is_some() && start.elapsed() > deadline {
                return Err(Fault::Hung(deadline));
            }
        }
    }

    fn exit_status(&mut self) -> Option<std::process::ExitStatus> {
        self.child.as_mut()?.try_wait().ok()?
    }

    fn death(&mut self) -> Fault {
        // The channel closes a moment before the status can be had.
        let status = (0..1000).find_map(|_| {
            self.exit_status().or_else(|| {
                thread::sleep(Duration::from_millis(2));
                None
            })
        });
        let start = Instant::now();
        while status.is_some_and(sys::was_told_to_end) && !sys::interrupted() && start.elapsed() < SIGNAL_LAG
        {
            thread::sleep(TICK);
        }
        Fault::Died(status.map_or("closed its channel".into(), |status| format!("died ({status})")))
    }

    /// The end of what the worker printed since the last call.
    pub fn take_output(&mut self) -> String {
        let Some((file, taken)) = &mut self.output else { return String::new() };
        let end = file.metadata().map_or(*taken, |metadata| metadata.len()).max(*taken);
        let start = std::mem::replace(taken, end).max(end.saturating_sub(LOG_LIMIT as u64));
        let mut bytes = vec![0; (end - start) as usize];
        let _ = sys::read_at(file, &mut bytes, start);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let Some(mut child) = self.child.take() else { return };
        sys::kill_group(child.id());
        // A process stuck in a kernel driver survives even that, so nobody waits for it here.
        thread::spawn(move || child.wait());
    }
}
