//! One run of some tests through the faulty-driver layer, and whether it caught the fault.

use crate::{layout, run_all::shipped_baseline};
use anyhow::{Context, Result, ensure};
use harness::{devices::Listed, name::CaseName, outcome::Status, results::Record};
use std::{
    collections::HashMap,
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::PathBuf,
    process::Command,
    sync::Mutex,
};

/// Short, because some faults hang on purpose.
const TIMEOUT_SECONDS: &str = "20";

/// What a trial showed, from least to most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    NeverFired,
    Unnoticed,
    /// By this case.
    Caught(String),
}

/// A real driver under the layer.
pub struct Rig {
    device: Listed,
    layer: PathBuf,
    /// Each area's binary, and its tests.
    pub areas: Vec<(PathBuf, Vec<String>)>,
    pub baseline: Option<PathBuf>,
    /// Whether a case passes with no fault, for those that were tried.
    controls: Mutex<HashMap<String, bool>>,
}

impl Rig {
    pub fn new(device: Option<&str>) -> Result<Self> {
        layout::checkout()?;
        let list = |area: harness::run::Area| {
            let tests = String::from_utf8(Command::new(&area.program).arg("--list").output()?.stdout)?;
            Ok((area.program, tests.split_whitespace().map(String::from).collect()))
        };
        let areas: Vec<_> = layout::areas()?.into_iter().map(list).collect::<Result<_>>()?;
        let layer = areas[0].0.with_file_name(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
        // The loader would pass over a missing layer in silence.
        ensure!(layer.exists(), "{} was not built", layer.display());
        let device = harness::devices::find(device)?;
        let baseline = shipped_baseline(&device.device.id)?;
        Ok(Self { device, layer, areas, baseline, controls: Mutex::default() })
    }

    /// The failed cases of one run, and whether the fault fired.
    fn run(&self, fault: &str, area: usize, names: &[&str], flags: &[&str]) -> Result<(Vec<Record>, bool)> {
        let out = tempfile::tempdir()?;
        let (fired, at) = (out.path().join("fired"), self.device.device.at);
        let mut command = Command::new(&self.areas[area].0);
        command.args(names).args(flags).args(["--fail-fast", "--timeout", TIMEOUT_SECONDS]);
        command.args(["--device", &format!("{}:{}", at.0, at.1), "--out"]).arg(out.path());
        command.args(self.baseline.iter().flat_map(|folder| ["--baseline".as_ref(), folder.as_os_str()]));
        command.envs(self.device.vendors.iter().map(|vendors| ("OCL_ICD_VENDORS", vendors)));
        // Keeps faulty programs out of the driver's cache.
        command.env("POCL_CACHE_DIR", out.path()).env("OPENCL_LAYERS", &self.layer);
        let ran = command.env("CLVERDICT_FAULT", fault).env("CLVERDICT_FAULT_FIRED", &fired).output()?;
        let results = fs::read_to_string(out.path().join("results.jsonl"));
        let results = results.with_context(|| String::from_utf8_lossy(&ran.stderr).into_owned())?;
        let records =
            results.lines().skip(1).map(serde_json::from_str).collect::<Result<Vec<Record>, _>>()?;
        Ok((
            records.into_iter().filter(|record| record.outcome.status.is_failure()).collect(),
            fired.exists(),
        ))
    }

    fn passes_unharmed(&self, area: usize, case: &str) -> Result<bool> {
        let controls = || self.controls.lock().expect("no thread panics under this lock");
        if let Some(&passes) = controls().get(case) {
            return Ok(passes);
        }
        let passes = self.run("none", area, &[case], &[])?.0.is_empty();
        controls().insert(case.into(), passes);
        Ok(passes)
    }

    /// Runs the named tests of one area under `fault`. A catch is a case that fails because the fault fired:
    /// not by a broken build, and not without the fault.
    pub fn trial(&self, fault: &str, area: usize, tests: &[&str], flags: &[&str]) -> Result<Finding> {
        if tests.is_empty() {
            return Ok(Finding::NeverFired);
        }
        let (failed, fired) = self.run(fault, area, tests, flags)?;
        if !fired {
            return Ok(Finding::NeverFired);
        }
        for Record { name, outcome } in failed {
            let unbuilt = outcome.evidence.is_some_and(|evidence| !evidence.build_log.is_empty());
            if outcome.status != Status::Missing && !unbuilt && self.passes_unharmed(area, &name)? {
                return Ok(Finding::Caught(name));
            }
        }
        Ok(Finding::Unnoticed)
    }
}

impl Finding {
    /// The test that caught the fault.
    pub fn catcher(&self) -> Option<&str> {
        let Self::Caught(case) = self else { return None };
        Some(CaseName::parse(case).test)
    }
}
