//! `bench`: the atomics tests' cases per second, beside the Khronos CTS's or beside a program per case.

use crate::layout;
use anyhow::{Result, ensure};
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
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    time::Instant,
};

#[derive(clap::Args)]
pub struct Args {
    /// Tests of c11_atomics. None: all that both sides have
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    /// gpu0, cpu1, P:D, or part of a device's or platform's name. None: the first device
    #[arg(long, value_name = "SPEC")]
    device: Option<String>,
    /// The Khronos test_c11_atomics to compare with. None: our own tests with --batch 1 --jobs 1
    #[arg(long, value_name = "PATH")]
    cts: Option<PathBuf>,
}

/// One side's run. Cases that were skipped do not count.
struct Timed {
    cases: usize,
    seconds: f64,
    passed: bool,
}

impl Timed {
    fn rate(&self) -> f64 {
        self.cases as f64 / self.seconds
    }

    fn print(&self, name: &str) {
        let Self { cases, seconds, passed } = self;
        let remark = if *passed { "" } else { "  (some failed)" };
        println!("{name:<20} {cases:>8} {seconds:>10.1} {:>10.1}{remark}", self.rate());
    }
}

pub fn run(args: &Args) -> Result<()> {
    let position = layout::AREAS.iter().position(|area| area.0 == "c11_atomics").expect("an area");
    let ours = layout::areas()?.swap_remove(position).program;
    let mut common = layout::tests(&ours)?;
    if let Some(cts) = &args.cts {
        let theirs = layout::tests(cts)?;
        common.retain(|test| theirs.contains(test));
        ensure!(!common.is_empty(), "{} has none of our tests; name test_c11_atomics", cts.display());
    }
    let tests = choose(&args.tests, common)?;
    let device = devices::find(args.device.as_deref())?;
    println!("{}", printable(&device.line()));
    let build = if cfg!(debug_assertions) { ", not a release build" } else { "" };
    println!("{} tests, {} cores, cold caches, one run{build}\n", tests.len(), sys::cores());
    println!("{:<20} {:>8} {:>10} {:>10}", "", "cases", "seconds", "cases/s");

    let batched = run_ours(&ours, &device, &tests, &[])?;
    batched.print("clverdict");
    let (name, other) = match &args.cts {
        Some(cts) => ("Khronos CTS", run_cts(cts, &device, &tests)?),
        None => ("--batch 1 --jobs 1", run_ours(&ours, &device, &tests, &["--batch", "1", "--jobs", "1"])?),
    };
    other.print(name);
    println!("\nratio of cases per second: {:.1}", batched.rate() / other.rate());
    Ok(())
}

/// A test's name without its area.
fn bare(name: &str) -> &str {
    name.trim().trim_start_matches("c11_atomics.")
}

fn choose(wanted: &[String], mut common: Vec<String>) -> Result<Vec<String>> {
    let wanted = Vec::from_iter(wanted.iter().map(|name| bare(name).to_lowercase()));
    for name in &wanted {
        ensure!(
            common.contains(name),
            "{name:?} is not a test of both sides; they are {}",
            common.join(", ")
        );
    }
    common.retain(|test| wanted.is_empty() || wanted.contains(test));
    Ok(common)
}

/// Runs a command with the drivers' build caches empty or off, and gives its status, seconds and output.
fn time_cold(command: &mut Command) -> Result<(ExitStatus, f64, String)> {
    let scratch = tempfile::tempdir()?;
    let log = scratch.path().join("log");
    let file = File::create(&log)?;
    command.env("POCL_CACHE_DIR", scratch.path().join("cache")).env_remove("CL_WIMPY_MODE");
    command.envs([
        ("CUDA_CACHE_DISABLE", "1"),
        ("NEO_CACHE_PERSISTENT", "0"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
    ]);
    let start = Instant::now();
    let status = command.stdout(file.try_clone()?).stderr(file).status()?;
    Ok((status, start.elapsed().as_secs_f64(), String::from_utf8_lossy(&fs::read(log)?).into()))
}

/// The end of a program's output, to explain why it measured nothing.
fn tail(output: &str) -> String {
    let lines = Vec::from_iter(output.lines().map(printable));
    lines[lines.len().saturating_sub(10)..].join("\n")
}

fn run_ours(program: &Path, device: &Listed, tests: &[String], options: &[&str]) -> Result<Timed> {
    let mut command = Command::new(program);
    // With no --out: the other side writes no reports either.
    command.args(tests).args(options).args(["--device", &device.index]);
    let (status, seconds, output) = time_cold(&mut command)?;
    let cases = count_our_cases(&output);
    ensure!(cases > 0, "the device ran no case of these tests:\n{}", tail(&output));
    Ok(Timed { cases, seconds, passed: status.success() })
}

fn run_cts(program: &Path, device: &Listed, tests: &[String]) -> Result<Timed> {
    let DeviceRef(platform, index) = device.device.at;
    let mut command = Command::new(program);
    command.args(["--num-worker-threads", &sys::cores().min(tests.len()).to_string()]).args(tests);
    // The CTS reads these words from the end, in this order.
    command.args([
        &format!("pid{platform}"),
        &format!("id{index}"),
        "CL_DEVICE_TYPE_ALL",
        "-continueOnError",
    ]);
    if let Some(vendors) = &device.vendors {
        // A C++ program loads the system's C++ library first, which is too old for some of these drivers.
        let library = vendors.join("../../../lib/libstdc++.so.6");
        command
            .envs(devices::environment(Some(vendors)))
            .envs(library.is_file().then_some(("LD_PRELOAD", library)));
    }
    let (status, seconds, output) = time_cold(&mut command)?;
    ensure!(status.code().is_some(), "the CTS did not finish ({status}):\n{}", tail(&output));
    let id = &device.device.id;
    ensure!(output.contains(&id.name), "the CTS did not run on {:?}:\n{}", id.name, tail(&output));
    let cases = count_cts_cases(&output);
    ensure!(cases > 0, "the CTS ran no case of these tests:\n{}", tail(&output));
    Ok(Timed { cases, seconds, passed: status.success() })
}

/// From the line of totals, such as `9 cases in 1.0 s: 5 Pass, 4 Skip`.
fn count_our_cases(output: &str) -> usize {
    let totals =
        output.lines().rfind(|line| line.contains(" cases in ")).and_then(|line| line.split_once(": "));
    let counts =
        totals.into_iter().flat_map(|(_, counts)| counts.split(", ")).filter_map(|c| c.split_once(' '));
    counts
        .filter(|(_, status)| !["Skip", "Missing"].contains(status))
        .filter_map(|(n, _)| n.parse::<usize>().ok())
        .sum()
}

/// The CTS announces each case, and then says so if it leaves it out.
fn count_cts_cases(output: &str) -> usize {
    let count =
        |starts: &[&str]| output.lines().filter(|line| starts.iter().any(|s| line.starts_with(s))).count();
    count(&["\tglobal ", "\tlocal ", "    producer: "]).saturating_sub(count(&["\t\tTest disabled"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cases_that_ran_are_counted() {
        assert_eq!(
            count_our_cases("  9 Pass\n20 cases in 1.0 s: 5 Pass, 4 Skip, 2 Fail, 9 Missing\nFAILED test.\n"),
            7
        );
        let output = "atomic_init...\r\n\tlocal atomic_int...\r\n\tglobal atomic_int declared in program...\r\n\
                      \t\tTest disabled\r\n\tatomic_half not supported\r\n    producer: a, consumer: b\r\n";
        assert_eq!(count_cts_cases(output), 2);
    }

    #[test]
    fn a_test_is_chosen_once_and_must_be_on_both_sides() {
        let names = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
        let chosen = |wanted: &[&str]| choose(&names(wanted), names(&["a", "b"]));
        assert_eq!(chosen(&[]).unwrap(), ["a", "b"]);
        assert_eq!(chosen(&["c11_atomics.b", " B"]).unwrap(), ["b"]);
        assert!(chosen(&["c"]).unwrap_err().to_string().contains("a, b"));
    }
}
