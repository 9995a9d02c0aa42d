//! Times one program with the drivers' build caches empty or off.

use anyhow::{Context, Result, ensure};
use harness::{
    base::sys,
    results::report::text::printable,
    runner::{
        devices::{self, Listed},
        protocol::DeviceRef,
    },
};
use std::{
    fs::{self, File},
    path::{self, Path},
    process::{Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

pub struct Run {
    /// None if it was stopped at its limit.
    pub status: Option<ExitStatus>,
    pub seconds: f64,
    pub output: String,
}

impl Run {
    pub fn has_finished(&self) -> bool {
        self.status.is_some_and(|status| status.code().is_some())
    }

    pub fn has_passed(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The end of the output, to explain why it measured nothing.
    pub fn tail(&self) -> String {
        let lines = Vec::from_iter(self.output.lines().map(printable));
        lines[lines.len().saturating_sub(10)..].join("\n")
    }
}

pub fn time(command: &mut Command, limit: Duration) -> Result<Run> {
    let scratch = tempfile::tempdir()?;
    let log = scratch.path().join("log");
    let file = File::create(&log)?;
    // Mesa keeps its library of built-in functions there too, which would otherwise cost every process seconds.
    command.envs(["POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"].map(|name| (name, scratch.path().join(name))));
    command.envs([("CUDA_CACHE_DISABLE", "1"), ("NEO_CACHE_PERSISTENT", "0")]).env_remove("CL_WIMPY_MODE");
    let (start, name) = (Instant::now(), command.get_program().display().to_string());
    let child = command.stdout(file.try_clone()?).stderr(file).spawn();
    let mut child = child.with_context(|| format!("cannot start {name}"))?;
    while child.try_wait()?.is_none() && start.elapsed() < limit {
        thread::sleep(Duration::from_millis(10));
    }
    let (status, seconds) = (child.try_wait()?, start.elapsed().as_secs_f64());
    child.kill()?;
    child.wait()?;
    Ok(Run { status, seconds, output: String::from_utf8_lossy(&fs::read(log)?).into() })
}

/// Runs these tests of a program of the Khronos CTS, or all, with a thread per core.
pub fn cts(
    program: &Path,
    device: &Listed,
    tests: &[String],
    is_of_atomics: bool,
    limit: Duration,
) -> Result<Run> {
    let (DeviceRef(platform, index), program) = (device.device.at, path::absolute(program)?);
    let threads = if tests.is_empty() { sys::cores() } else { sys::cores().min(tests.len()) };
    let mut command = Command::new(&program);
    // Some programs look for files beside them.
    command.current_dir(program.parent().context("a program is in a folder")?);
    command.args(["--num-worker-threads", &threads.to_string()]).args(tests);
    // The CTS reads these words from the end, in this order.
    command.args([&format!("pid{platform}"), &format!("id{index}"), "CL_DEVICE_TYPE_ALL"]);
    command.args(is_of_atomics.then_some("-continueOnError"));
    if let Some(vendors) = &device.vendors {
        // A C++ program loads the system's C++ library first, which is too old for some of these drivers.
        let library = vendors.join("../../../lib/libstdc++.so.6");
        command
            .envs(devices::environment(Some(vendors)))
            .envs(library.is_file().then_some(("LD_PRELOAD", library)));
    }
    let (run, name) = (time(&mut command, limit)?, &device.device.id.name);
    let is_on_device = run.output.contains(name) || !run.has_finished();
    ensure!(is_on_device, "{} did not run on {name:?}:\n{}", program.display(), run.tail());
    Ok(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_stopped_at_its_limit_and_starts_without_caches() {
        let stopped = time(Command::new("sleep").arg("600"), Duration::ZERO).unwrap();
        assert!(stopped.status.is_none() && !stopped.has_finished());
        let ended =
            time(Command::new("sh").args(["-c", "echo $CUDA_CACHE_DISABLE; exit 1"]), Duration::MAX).unwrap();
        assert!(ended.has_finished() && !ended.has_passed() && ended.tail() == "1");
    }
}
