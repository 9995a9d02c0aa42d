//! The lines of `results.jsonl`: one header, then a record per case.

use crate::{base::Outcome, device::DeviceId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of `results.jsonl` that this release writes.
pub const FORMAT: u32 = 1;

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
    /// How many cases each `AREA.TEST` has in full mode, selected or not.
    #[serde(default)]
    pub sizes: BTreeMap<String, usize>,
}

impl Header {
    /// What keeps the results of two runs from being parts of one, shards apart.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let device = |id: &DeviceId| format!("{:?} ({:?} {:?})", id.name, id.platform, id.driver_version);
        let differences = [
            (self.suite != other.suite, format!("another version of clverdict, {:?}", self.suite)),
            (self.device != other.device, format!("another device or driver, {}", device(&self.device))),
            (self.seed != other.seed, format!("another --seed, {}", self.seed)),
            (self.wimpy != other.wimpy, "another choice of --wimpy".into()),
            (self.selection != other.selection, "other cases or options".into()),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// Every later line: a case and its raw result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// `AREA.TEST`, then `.key=value` per parameter.
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}
