//! One run of some tests through the faulty-driver layer, and whether it caught the fault.

use crate::{layout, run_all::shipped_baseline};
use anyhow::{Context, Result, ensure};
use harness::{
    base::CaseName,
    results::{
        Reader, Record,
        baseline::{Baseline, Sources},
    },
    runner::devices::Listed,
};
use std::{
    collections::HashMap,
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    path::PathBuf,
    process::Command,
    sync::Mutex,
};

/// Short, because some faults hang on purpose.
const TIMEOUT_SECONDS: &str = "20";

/// How a trial runs its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Wimpy, beside other trials. A lost update or a weak order may not show, since they need free cores.
    Crowded,
    Wimpy,
    Full,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::Full { "full" } else { "wimpy" }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Crowded => &["--wimpy", "--jobs", "1"],
            Self::Wimpy => &["--wimpy"],
            Self::Full => &[],
        }
    }
}

/// What a trial showed, from least to most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    NeverFired,
    Unnoticed,
    Caught(Catch),
}

impl Finding {
    pub fn is_catch(&self) -> bool {
        matches!(self, Self::Caught(_))
    }
}

/// A case that failed because of a fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Catch {
    pub case: String,
    pub fault: &'static str,
    pub mode: Mode,
}

impl Catch {
    pub fn test(&self) -> &str {
        CaseName::parse(&self.case).test
    }
}

/// A real driver under the layer.
pub struct Rig {
    device: Listed,
    layer: PathBuf,
    /// Each area's binary, and its tests.
    pub areas: Vec<(PathBuf, Vec<String>)>,
    pub baseline: Option<PathBuf>,
    known: Baseline,
    /// Whether a case passes with no fault, for those that were tried.
    controls: Mutex<HashMap<String, bool>>,
}

impl Rig {
    pub fn new(device: Option<&str>) -> Result<Self> {
        layout::checkout()?;
        let list =
            |area: harness::runner::Area| layout::tests(&area.program).map(|tests| (area.program, tests));
        let areas: Vec<_> = layout::areas()?.into_iter().map(list).collect::<Result<_>>()?;
        let layer = areas[0].0.with_file_name(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
        // The loader would pass over a missing layer in silence.
        ensure!(layer.exists(), "{} was not built", layer.display());
        let device = harness::runner::devices::find(device)?;
        let baseline = shipped_baseline(&device.device.id)?;
        let known =
            Baseline::load(&Sources { baseline: Vec::from_iter(baseline.clone()), ..Sources::default() })?;
        Ok(Self { device, layer, areas, baseline, known, controls: Mutex::default() })
    }

    /// Every test, with the index of its area.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &str)> {
        let areas = self.areas.iter().enumerate();
        areas.flat_map(|(area, (_, tests))| tests.iter().map(move |test| (area, test.as_str())))
    }

    /// The failures of one run that the baseline does not know, and whether the fault fired.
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
        let results =
            Reader::open(out.path()).with_context(|| String::from_utf8_lossy(&ran.stderr).into_owned())?;
        let mut records = results.collect::<Result<Vec<_>>>()?;
        records.retain(|record| self.known.judge(&record.name, &record.outcome).verdict.is_new_failure());
        Ok((records, fired.exists()))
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
    pub fn trial(&self, fault: &'static str, area: usize, tests: &[&str], mode: Mode) -> Result<Finding> {
        if tests.is_empty() {
            return Ok(Finding::NeverFired);
        }
        let (failed, fired) = self.run(fault, area, tests, mode.flags())?;
        if !fired {
            return Ok(Finding::NeverFired);
        }
        for Record { name, outcome } in failed {
            let unbuilt = outcome.evidence.is_some_and(|evidence| !evidence.build_log.is_empty());
            if !unbuilt && self.passes_unharmed(area, &name)? {
                return Ok(Finding::Caught(Catch { case: name, fault, mode }));
            }
        }
        Ok(Finding::Unnoticed)
    }
}
