//! Runs through the layer, for `mutants` and `profiles`.

use crate::{layout, run_all::shipped_baseline};
use anyhow::{Context, Result, ensure};
use faulty_layer::{FAULT_VARIABLE, FIRED_VARIABLE, PROFILE_VARIABLE};
use harness::{
    results::{Reader, Record},
    runner::devices::{self, Listed},
};
use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    path::{Path, PathBuf},
    process::Command,
};

/// The name of no fault, and of no profile.
pub const NONE: &str = "none";

/// A real driver under the layer.
pub struct Beneath {
    device: Listed,
    layer: PathBuf,
    /// The folder of its shipped baseline.
    pub baseline: Option<PathBuf>,
}

pub struct Run {
    pub records: Vec<Record>,
    /// How many planned cases have no record.
    pub lacking: usize,
    /// Whether the fault fired, or the profile was loaded.
    pub fired: bool,
}

impl Beneath {
    pub fn new(device: Option<&str>) -> Result<Self> {
        let layer = layout::built_folder()?.join(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
        // The loader would pass over a missing layer in silence.
        ensure!(layer.exists(), "{} is missing; run this as `cargo xtask` in a checkout", layer.display());
        let device = devices::find(device)?;
        Ok(Self { baseline: shipped_baseline(&device.device.id)?, device, layer })
    }

    /// Runs an area's binary, or `run-all`, with the driver's baseline and so with its pins. The results go to `out`.
    pub fn run(&self, command: &mut Command, fault: &str, profile: &str, out: &Path) -> Result<Run> {
        let scratch = tempfile::tempdir()?;
        let (fired, at) = (scratch.path().join("fired"), self.device.device.at);
        command.args(["--device", &format!("{}:{}", at.0, at.1), "--out"]).arg(out);
        command.args(self.baseline.iter().flat_map(|folder| ["--baseline".as_ref(), folder.as_os_str()]));
        command.envs(devices::environment(self.device.vendors.as_deref()));
        // Keeps changed programs out of the driver's cache.
        command.env("POCL_CACHE_DIR", scratch.path()).env("OPENCL_LAYERS", &self.layer);
        command.env(FAULT_VARIABLE, fault).env(PROFILE_VARIABLE, profile).env(FIRED_VARIABLE, &fired);
        let said = command.output()?.stderr;
        let mut results = Reader::open(out).with_context(|| String::from_utf8_lossy(&said).into_owned())?;
        let records = results.by_ref().collect::<Result<_>>()?;
        Ok(Run { records, lacking: results.lacking(), fired: fired.exists() })
    }
}

#[cfg(test)]
pub mod tests {
    use harness::{
        base::{Finding, Impact, Outcome, Status},
        results::baseline::{Baseline, Sources},
    };

    /// A case that failed with findings of these names.
    pub fn failure(names: &[&str]) -> Outcome {
        let mut outcome = Outcome::new(Status::Fail, "wrong");
        outcome
            .evidence_mut()
            .findings
            .extend(names.iter().map(|name| Finding::new(Impact::Program, name, "wrong")));
        outcome
    }

    /// A baseline of one file.
    pub fn known(file: &str, text: &str) -> Baseline {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(file), text).unwrap();
        Baseline::load(&Sources { baseline: vec![folder.path().into()], ..Sources::default() }).unwrap()
    }
}
