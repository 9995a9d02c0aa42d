//! `ci`: installs what the tests need, and runs every check of the project.

use crate::{
    apt, core_functions, install,
    layout::{cargo, checkout},
    left_out::LeftOut,
    released,
    run_all::shipped_baseline,
    shell,
};
use anyhow::Result;
use harness::{base::tool::which, cl::trace::CALLS_VARIABLE, runner::devices};
use std::{env, ops::Range, process::Command, thread, time::Instant};

/// The releases of clang and llvm-spirv that will do. The baselines were made with the first.
const LLVM_RELEASES: Range<u32> = 15..40;

/// The shipped baselines that are checked, and how much of wimpy mode each gets. PoCL compiles slowly and hangs
/// on some barrier kernels; all of it on both versions would not fit in 20 minutes on 2 cores.
const WIMPY_RUNS: [(&str, &str); 5] = [
    ("intel-2026.2", "1/1"),
    ("pocl-7.1", "1/2"),
    ("pocl-3.1", "1/4"),
    ("oclgrind-21.10", "1/1"),
    ("rusticl-26.1", "1/1"),
];

/// How much of wimpy mode the system's PoCL gets if no driver has a baseline. That shows errors of the suite alone.
const UNJUDGED_SHARD: &str = "1/8";

pub fn run() -> Result<()> {
    let mut left_out = LeftOut::default();
    let skipped_tests = step("install, lint and build", || {
        install_components()?;
        // Downloads leave the cores free.
        thread::scope(|scope| {
            let installing = scope.spawn(|| install_tools(&mut left_out));
            let built = lint_and_build();
            let installed = installing.join().expect("installing does not panic");
            installed.and_then(|skipped_tests| built.map(|()| skipped_tests))
        })
    })?;
    step("the released crates against this harness", || released::check(&mut left_out))?;
    step("tests", || {
        let path = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths([install::home()?.join("tools/bin")].into_iter().chain(env::split_paths(&path)))?;
        let skips = skipped_tests.iter().flat_map(|name| ["--skip", name]);
        shell::run(cargo("test --workspace --release --")?.args(skips).env("PATH", path))
    })?;
    run_on_drivers(&mut left_out)?;
    left_out.repeat();
    Ok(())
}

fn run_on_drivers(left_out: &mut LeftOut) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let calls_on = |device: &str| scratch.path().join(device);
    let on_device = |device: &str, args: &str| {
        let mut run = Command::new(env::current_exe()?);
        shell::run(run.args(args.split(' ')).args(["--device", device]).env(CALLS_VARIABLE, calls_on(device)))
    };
    let wimpy = |driver: &str, device: &str, shard: &str| {
        step(&format!("wimpy on {driver}"), || {
            on_device(device, &format!("run-all --wimpy --known-faults --shard {shard}"))
        })
    };
    let mut found = Vec::new();
    for listed in devices::all()? {
        found.extend(shipped_baseline(&listed.device.id)?.map(|baseline| (baseline, listed.index)));
    }
    let device_of =
        |driver| found.iter().find(|(baseline, _)| baseline.ends_with(driver)).map(|found| &found.1);
    for (driver, shard) in WIMPY_RUNS {
        match device_of(driver) {
            Some(device) => wimpy(driver, device, shard)?,
            None => left_out
                .add(&format!("wimpy mode on {driver}"), "that version of the driver cannot be had here"),
        }
    }
    if WIMPY_RUNS.iter().all(|(driver, _)| device_of(driver).is_none()) {
        wimpy("the system's PoCL, which has no baseline", "pocl", UNJUDGED_SHARD)?;
    }
    let driver = WIMPY_RUNS[0].0;
    match device_of(driver) {
        Some(device) => {
            core_functions::check(&calls_on(device), left_out)?;
            step("a sample of injected faults", || on_device(device, "mutants --wimpy --sample 12"))?;
            step("a sample under each profile", || on_device(device, "profiles --shard 1/24"))?;
        }
        None => left_out.add(
            "the core functions, the injected faults and the profiles",
            &format!("they are tried on {driver}"),
        ),
    }
    Ok(())
}

fn lint_and_build() -> Result<()> {
    shell::run(&mut cargo("fmt --all --check")?)?;
    shell::run(&mut cargo("check --workspace --release --locked")?)?;
    shell::run(&mut cargo("clippy --workspace --release --all-targets -- -D warnings")?)?;
    // All in the profile of this program, so that nothing is compiled twice.
    shell::run(&mut cargo("build --workspace --release --all-targets")?)
}

fn step<T>(title: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    eprintln!("== {title}");
    let start = Instant::now();
    let done = work()?;
    eprintln!("== {title}: {} s", start.elapsed().as_secs());
    Ok(done)
}

fn install_components() -> Result<()> {
    for (tool, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !cargo(tool)?.arg("--version").output()?.status.success() {
            shell::run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}

/// Gives the names of the tests whose tool the distribution lacks.
fn install_tools(left_out: &mut LeftOut) -> Result<Vec<&'static str>> {
    install::drivers(left_out)?;
    let pairs = Vec::from_iter(LLVM_RELEASES.map(|n| format!("clang-{n} llvm-spirv-{n}")));
    let c_compiler = || vec!["gcc ocl-icd-opencl-dev".into()];
    let mut skipped_tests = Vec::new();
    for (tool, choices, tests) in [
        ("a C compiler with the OpenCL headers", c_compiler(), "a_repro_"),
        ("a C compiler with the OpenCL headers", c_compiler(), "stub_drivers::"),
        ("Chromium", vec!["chromium".into()], "html::"),
        ("clang and llvm-spirv", pairs, "the_supplied_offline_compiler"),
        ("spirv-val", vec!["spirv-tools".into()], "the_supplied_offline_compiler"),
    ] {
        if !apt::provide(tool, &choices, left_out)? {
            left_out.add(&format!("the tests named {tests}*"), &format!("they need {tool}"));
            skipped_tests.push(tests);
        }
    }
    let tools = install::home()?.join("tools");
    if install::conda_package(&tools.join("actionlint"), "actionlint", left_out)? {
        let template = checkout()?.join("ci/templates/github-actions.yml");
        shell::run(Command::new(tools.join("actionlint/bin/actionlint")).arg(template))?;
    }
    if which("deqp-runner").is_none() && !tools.join("bin/deqp-runner").exists() {
        let mut install = cargo("install deqp-runner --version 0.24.0 --bin deqp-runner --debug --root")?;
        shell::run(install.arg(tools).env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    }
    Ok(skipped_tests)
}
