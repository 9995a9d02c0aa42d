//! The lines of `results.jsonl`: one header, then a record per case.

use crate::{
    base::Outcome,
    device::{DeviceId, Features},
};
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

/// Environment variables that a baseline sets for its driver.
pub type Pins = BTreeMap<String, String>;

/// The rest of the first line: what the device claimed, and how it was set up. The first release wrote none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Conditions {
    /// By area.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub features: BTreeMap<String, Features>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pins: Pins,
    /// The arguments that `--rerun-failed` takes over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<String>>,
    /// Whether the cases are only those that failed in another run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rerun: bool,
    /// Whether the cases are only the part of wimpy mode that `--smoke` chooses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub smoke: bool,
}

impl Conditions {
    /// The pins of these results in words, if they are not `pins`.
    pub fn other_pins(&self, pins: &Pins) -> Option<String> {
        let words = if self.pins.is_empty() {
            "no pins".into()
        } else {
            format!("the pins {}", assignments(&self.pins))
        };
        (self.pins != *pins).then_some(words)
    }

    /// The options that make `repro` run a case as this run did, if they are known and it had a device.
    pub(crate) fn repro_flags(&self) -> Option<Vec<&String>> {
        let options = self.options.as_ref().filter(|options| !options.iter().any(|word| word == "--host"))?;
        let of_the_run = ["--batch", "--jobs", "--baseline", "--skips", "--flakes", "--fail-on"];
        let of_a_case = options.iter().take_while(|word| !of_the_run.contains(&word.as_str()));
        // A baseline matters only for its pins.
        let pinning = options.windows(2).filter(|pair| pair[0] == "--baseline" && !self.pins.is_empty());
        Some(of_a_case.chain(pinning.flatten()).collect())
    }

    /// Adds those of another run on the same driver. A feature is claimed if both claimed it.
    pub fn join(&mut self, other: &Self) {
        self.pins.extend(other.pins.clone());
        self.options = self.options.take().or_else(|| other.options.clone());
        self.rerun |= other.rerun;
        self.smoke |= other.smoke;
        for (area, features) in &other.features {
            let ours = self.features.entry(area.clone()).or_default();
            features.iter().for_each(|(name, claimed)| *ours.entry(name.clone()).or_insert(true) &= claimed);
        }
    }
}

/// Pins as a shell takes them.
pub(crate) fn assignments(pins: &Pins) -> String {
    Vec::from_iter(pins.iter().map(|(name, value)| format!("{name}={value}"))).join(" ")
}

/// The first line, whole.
#[derive(Serialize)]
pub(crate) struct FirstLine<'a> {
    #[serde(flatten)]
    pub header: &'a Header,
    #[serde(flatten)]
    pub conditions: &'a Conditions,
}

/// Every later line: a case and its raw result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// `AREA.TEST`, then `.key=value` per parameter.
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}
