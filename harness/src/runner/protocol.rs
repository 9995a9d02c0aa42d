//! What a supervisor and a worker say to each other: one JSON value a line, over their own channel.

use crate::{
    base::{Impact, Outcome, Settings, trace::Depth},
    cl::Source,
    device::{Caps, DeviceId, Features},
    results::TestInfo,
    source::Recipe,
    suite::Company,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, ffi::OsString, time::Duration};

/// The argument that makes a binary a worker.
pub const WORKER_FLAG: &str = "--internal-worker";

/// The longest line that a supervisor accepts.
pub const LINE_LIMIT: usize = 256 << 20;

/// A case within its area: the test's index, and the case's in the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseRef(pub u32, pub u32);

/// A device as one process's loader numbers it: the platform's index, and the device's in the platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceRef(pub usize, pub usize);

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Always first; has no reply.
    Start(Settings),
    /// Gives `Tests`, and loads no driver.
    List { wimpy: bool },
    /// Gives `Devices`.
    Devices,
    /// Gives `Ready`. Without it, cases run on the host alone.
    Open(DeviceRef),
    /// Like `Open`, but enough only for `Describe`: it makes no context, which takes some drivers seconds.
    Inspect(DeviceRef),
    /// Gives `Shapes`.
    Describe(Vec<CaseRef>),
    /// Builds one program for these cases. Gives `Ready`, or `Done` with the failure.
    Build(Vec<CaseRef>),
    /// Runs cases of the last build. Gives `Done` for each in turn.
    Run(Vec<CaseRef>),
    /// Like `Run`, with a `Launching` before each launch that has known results.
    Capture(CaseRef),
    /// Gives `Source`.
    Source(CaseRef),
    /// Gives `Done`.
    Follow(Recipe),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Tests(Vec<ListedTest>),
    Devices(Vec<FoundDevice>),
    Ready,
    /// Per case, how to run it or why to skip it.
    Shapes(Vec<Result<Shape, String>>),
    /// Restarts the deadline.
    Alive,
    Launching(Recipe),
    /// If `spent`, the worker runs nothing more, because its context is no longer fit.
    Done {
        outcome: Outcome,
        spent: bool,
    },
    Source(Option<Source>),
    /// The request could not be served.
    Error(String),
}

/// What a worker says unasked, between its replies. The supervisor's link takes note of it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Aside {
    /// During `Inspect`: what all cases of the area need.
    Features(Features),
    /// During `Caps`.
    Caps(Box<Caps>),
    /// During `Survey`.
    Survey(Survey),
    /// Before a case that is not about correct programs: the impact of a crash or a hang until the next reply.
    Subject(Impact),
    /// Some thread of the suite has panicked, so whatever follows is no fault of the driver.
    Panicked(String),
}

/// All that a supervisor sends.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Gives `Source`, of one program for these cases.
    SourceOfBatch(Vec<CaseRef>),
    /// Lets cases pass live objects of the wrong kind; has no reply.
    WrongObjects,
    /// Makes a wimpy `List` choose one case of each test; has no reply.
    Smoke,
    /// Keeps the trace in this empty file, where it outlives the worker; has no reply.
    Record(OsString, Depth),
    /// Like `Devices`, and also tells of the platforms and of these libraries.
    Survey(Vec<String>),
    /// Loads this driver without a loader. Gives `Ready`, or `Error` with its flaw.
    TryDriver(String),
    /// Tells what the open device claims. Gives `Ready`.
    Caps,
    /// Like `Follow`, with the source turned into SPIR-V first.
    FollowThroughSpirV(Recipe),
    #[serde(untagged)]
    Request(Request),
}

/// What a worker's loader shows beside devices.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// The name of each platform, and why some of its devices cannot be listed.
    pub platforms: Vec<(String, Option<String>)>,
    /// For each library that was asked about, if it is loaded: which of `platforms` are its own.
    pub libraries: Vec<Option<Vec<usize>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedTest {
    pub info: TestInfo,
    pub timeout: Option<Duration>,
    pub cases: Vec<ListedCase>,
    /// The clauses beside that of `info`.
    #[serde(default)]
    pub also_checks: Vec<String>,
}

impl ListedTest {
    /// Every clause that the test checks, once. The first is the one that failures cite.
    pub fn clauses(&self) -> impl Iterator<Item = &str> {
        let others = BTreeSet::from_iter(self.also_checks.iter().filter(|clause| **clause != self.info.spec));
        [&self.info.spec].into_iter().chain(others).map(String::as_str)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedCase {
    /// The part of the name after the test's.
    pub suffix: String,
    pub cost: u32,
    /// False for the cases that wimpy mode leaves out, if it was asked for.
    pub in_mode: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FoundDevice {
    pub at: DeviceRef,
    /// `CL_DEVICE_TYPE`.
    pub kind: u64,
    pub id: DeviceId,
    pub highlights: Vec<String>,
}

/// What batching needs to know of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Cases with one key can share a program.
    pub key: u64,
    /// Equal for cases with the same unit, or with none.
    pub unit: u64,
    /// The test's choice of units per program.
    pub batch: usize,
    pub company: Company,
}

impl Shape {
    /// The `batch` of an isolated case that may share its worker with others of its test.
    pub(crate) const SHARING: usize = usize::MAX;
}
