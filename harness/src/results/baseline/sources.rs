//! The options that name baselines and lists.

use super::Baseline;
use crate::base::Impact;
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Which findings count.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct FailOn {
    /// Only findings of these impacts fail the run; the others are shown as Warn [default: all three]
    #[arg(long = "fail-on", value_name = "IMPACT,...", value_delimiter = ',', ignore_case = true)]
    impacts: Vec<Impact>,
}

impl FailOn {
    pub fn applied_to(&self, baseline: Baseline) -> Baseline {
        Baseline { fail_on: self.impacts.clone(), ..baseline }
    }

    /// The option's value, if it was given.
    pub(crate) fn words(&self) -> Option<String> {
        (!self.impacts.is_empty())
            .then(|| Vec::from_iter(self.impacts.iter().map(Impact::to_string)).join(","))
    }
}

/// The files that say what to expect.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Sources {
    /// Known results of the driver, so that only changes fail the run: a file, or a folder with *.csv,
    /// flakes.txt and skips.txt; repeatable
    #[arg(long, value_name = "PATH")]
    pub baseline: Vec<PathBuf>,
    /// Do not run the cases that a regular expression in this file matches; repeatable
    #[arg(long, value_name = "FILE")]
    pub skips: Vec<PathBuf>,
    /// Let the cases that a regular expression in this file matches pass or fail; repeatable
    #[arg(long, value_name = "FILE")]
    pub flakes: Vec<PathBuf>,
}

impl Sources {
    /// Whether the target of an update is a folder. One that does not exist is, unless it ends in `.csv` or `.txt`.
    pub(super) fn is_folder(target: &Path) -> bool {
        let named_as_file =
            target.extension().is_some_and(|end| ["csv", "txt"].iter().any(|e| end.eq_ignore_ascii_case(e)));
        target.is_dir() || !target.exists() && !named_as_file
    }

    /// The files that the target of an update has so far, and further flake lists.
    pub fn of_target(target: &Path, flakes: &[PathBuf]) -> Result<Self> {
        let mut files = Self { flakes: flakes.into(), ..Self::default() };
        if target.is_dir() {
            files.add_folder(target).with_context(|| format!("cannot read {}", target.display()))?;
        } else if target.exists() {
            files.baseline.push(target.into());
        }
        Ok(files)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.baseline.is_empty() && self.skips.is_empty() && self.flakes.is_empty()
    }

    /// Replaces each folder with its files.
    pub(super) fn files(&self) -> Result<Self> {
        let mut files = Self { baseline: Vec::new(), ..self.clone() };
        for path in &self.baseline {
            if !path.is_dir() {
                files.baseline.push(path.clone());
                continue;
            }
            let found = files.add_folder(path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                found,
                "{} has no *.csv, flakes.txt or skips.txt; name one driver's folder",
                path.display()
            );
        }
        Ok(files)
    }

    /// Says whether the folder has any file of a baseline.
    fn add_folder(&mut self, folder: &Path) -> Result<bool> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        let mut found = false;
        for path in paths {
            let kind = match &*path.file_name().unwrap_or_default().to_string_lossy().to_lowercase() {
                "flakes.txt" => &mut self.flakes,
                "skips.txt" => &mut self.skips,
                name if name.ends_with(".csv") && !name.starts_with('.') => &mut self.baseline,
                _ => continue,
            };
            kind.push(path);
            found = true;
        }
        Ok(found)
    }
}
