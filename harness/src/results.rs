//! The lines of `results.jsonl`: one header, then a record per case.

use crate::outcome::Outcome;
use serde::{Deserialize, Serialize};

/// The version of `results.jsonl` that this release writes.
pub const FORMAT: u32 = 1;

/// What identifies a device and its driver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceId {
    pub name: String,
    pub version: String,
    pub driver_version: String,
    pub platform: String,
    pub platform_version: String,
}

/// A test that has cases in the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestInfo {
    pub area: String,
    pub name: String,
    pub description: String,
    pub spec: String,
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

/// The first line: what was run, and on what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    /// The version of clverdict.
    pub suite: String,
    pub device: DeviceId,
    pub seed: u64,
    pub wimpy: bool,
    /// A digest of the selected cases before sharding and of the settings that change what they do.
    /// Runs can be merged or resumed only if it is equal.
    pub selection: String,
    pub shard: Option<Shard>,
    /// The number of cases in this file once the run is complete.
    pub planned: usize,
    pub tests: Vec<TestInfo>,
}

/// Every later line: a case and its raw result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// `AREA.TEST`, then `.key=value` per parameter.
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}
