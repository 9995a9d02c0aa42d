//! The results file of the Khronos CTS, which `CL_CONFORMANCE_RESULTS_FILENAME` asks for.

use super::{Reporter, Summary};
use crate::{
    base::Status,
    results::{Header, Record},
};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Serializer, json, ser::PrettyFormatter};
use std::{
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub struct CtsJson {
    path: PathBuf,
    args: String,
    /// Every test is `fail` until it has finished, so that a killed run leaves a true file.
    results: Map<String, serde_json::Value>,
}

impl CtsJson {
    /// The reporter, if the environment asks for it.
    pub fn from_env(given: &[OsString]) -> Option<Self> {
        let name = env::var_os("CL_CONFORMANCE_RESULTS_FILENAME")?;
        let folder =
            env::var_os("BAZEL_TEST").and(env::var_os("TEST_UNDECLARED_OUTPUTS_DIR")).unwrap_or_default();
        Some(Self { path: PathBuf::from(folder).join(name), args: recorded_args(given), results: Map::new() })
    }

    /// Renames an earlier run's file, which would pass for that of a run that cannot start.
    pub(crate) fn put_aside() {
        // The name may be that of a device, or a link to one. If it is unwritable, the first save says so.
        let is_file = |json: &Self| fs::symlink_metadata(&json.path).is_ok_and(|entry| entry.is_file());
        if let Some(json) = Self::from_env(&[]).filter(is_file) {
            let _ = fs::rename(&json.path, json.aside());
        }
    }

    pub(crate) fn lies_in(folder: &Path) -> bool {
        let file = Self::from_env(&[]).and_then(|json| json.path.canonicalize().ok());
        file.zip(folder.canonicalize().ok()).is_some_and(|(file, folder)| file.starts_with(folder))
    }

    fn aside(&self) -> OsString {
        [self.path.as_os_str(), ".previous".as_ref()].into_iter().collect()
    }

    fn save(&self) -> Result<()> {
        let cmd = env::args_os().next().unwrap_or_default();
        let mut text = Vec::new();
        json!({ "cmd": cmd.to_string_lossy(), "args": self.args, "results": self.results })
            .serialize(&mut Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(b"\t")))?;
        text.push(b'\n');
        fs::write(&self.path, text).with_context(|| {
            format!("cannot write {}; correct CL_CONFORMANCE_RESULTS_FILENAME", self.path.display())
        })
    }
}

impl Reporter for CtsJson {
    fn start(&mut self, header: &Header, _: u64) -> Result<()> {
        self.results = header.tests.iter().map(|test| (test.name.clone(), "fail".into())).collect();
        self.save()?;
        let _ = fs::remove_file(self.aside());
        Ok(())
    }

    fn case(&mut self, _: &Record, _: u32, _: &Summary) -> Result<()> {
        Ok(())
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        self.results[test] = match summary.tests[test].worst() {
            Some(Status::Skip) | None => "skip",
            Some(Status::Pass | Status::Warn) => "pass",
            Some(_) => "fail",
        }
        .into();
        self.save()
    }

    fn finish(&mut self, _: &Summary) -> Result<()> {
        let path = super::text::printable(&self.path.to_string_lossy());
        Ok(writeln!(io::stdout(), "Saving results to {path}: success!")?)
    }
}

/// The `args` of the CTS's results file: its common options as they were given, sorted.
pub fn recorded_args(given: &[OsString]) -> String {
    let mut args = given.iter().map(|arg| arg.to_string_lossy());
    let mut recorded = Vec::new();
    while let Some(arg) = args.next() {
        match &*arg {
            "-w" | "--wimpy" | "--smoke" => recorded.push("--wimpy".into()),
            "-m" | "--disable-threadpool" => recorded.push("--disable-threadpool".into()),
            "-t"
            | "--num-threadpool-threads"
            | "--num-worker-threads"
            | "--spirv-validator"
            | "--compilation-mode"
            | "--compilation-cache-mode"
            | "--compilation-cache-path"
            | "--compilation-program" => {
                recorded.push(format!("{arg} {}", args.next().unwrap_or_default()));
            }
            _ if arg == "--disable-spirv-validation" || arg.starts_with("--invalid-object-scenarios=") => {
                recorded.push(arg.into_owned());
            }
            _ => {}
        }
    }
    recorded.sort();
    recorded.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_common_options_are_recorded() {
        let given = Vec::from_iter(
            "svm_migrate -w --seed 3 --compilation-mode spir-v gpu".split(' ').map(OsString::from),
        );
        assert_eq!(recorded_args(&given), "--compilation-mode spir-v --wimpy");
    }
}
