//! `ci`: installs what the tests need, and runs every check of the project.

use crate::{
    install,
    layout::{cargo, checkout},
    released,
    run_all::shipped_baseline,
    shell,
};
use anyhow::Result;
use harness::base::tool::which;
use std::{env, process::Command, thread, time::Instant};

/// For the tests of `repro`, the HTML report, and SPIR-V.
const DEBIAN_TOOLS: [&str; 6] =
    ["gcc", "ocl-icd-opencl-dev", "chromium", "clang-15", "llvm-spirv-15", "spirv-tools"];

/// The shipped baselines that are checked, and how much of wimpy mode each gets. PoCL compiles slowly and hangs
/// on some barrier kernels; all of it on both versions would not fit in 20 minutes on 2 cores.
const WIMPY_RUNS: [(&str, &str); 4] =
    [("intel-2026.2", "1/1"), ("pocl-7.1", "1/2"), ("pocl-3.1", "1/4"), ("oclgrind-21.10", "1/1")];

pub fn run() -> Result<()> {
    step("install, lint and build", || {
        install_components()?;
        // Downloads leave the cores free.
        thread::scope(|scope| {
            let installing = scope.spawn(install_tools);
            let built = lint_and_build();
            installing.join().expect("installing does not panic").and(built)
        })
    })?;
    step("the released crates against this harness", released::check)?;
    step("tests", || {
        let path = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths([install::home()?.join("tools/bin")].into_iter().chain(env::split_paths(&path)))?;
        shell::run(cargo("test --workspace --release")?.env("PATH", path))
    })?;
    for listed in harness::runner::devices::all()? {
        let Some(baseline) = shipped_baseline(&listed.device.id)? else { continue };
        let Some(&(driver, shard)) = WIMPY_RUNS.iter().find(|(driver, _)| baseline.ends_with(driver)) else {
            continue;
        };
        let on_device = |args: &str| {
            shell::run(
                Command::new(env::current_exe()?).args(args.split(' ')).args(["--device", &listed.index]),
            )
        };
        step(&format!("wimpy on {driver}"), || {
            on_device(&format!("run-all --wimpy --known-faults --shard {shard}"))
        })?;
        if driver == WIMPY_RUNS[0].0 {
            step("a sample of injected faults", || on_device("mutants --wimpy --sample 12"))?;
        }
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

fn step(title: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("== {title}");
    let start = Instant::now();
    work()?;
    eprintln!("== {title}: {} s", start.elapsed().as_secs());
    Ok(())
}

fn install_components() -> Result<()> {
    for (tool, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !cargo(tool)?.arg("--version").output()?.status.success() {
            shell::run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}

fn install_tools() -> Result<()> {
    install::drivers()?;
    install::debian_packages(&DEBIAN_TOOLS)?;
    let tools = install::home()?.join("tools");
    if install::conda_package(&tools.join("actionlint"), "actionlint")? {
        let template = checkout()?.join("ci/templates/github-actions.yml");
        shell::run(Command::new(tools.join("actionlint/bin/actionlint")).arg(template))?;
    }
    if which("deqp-runner").is_none() && !tools.join("bin/deqp-runner").exists() {
        let mut install = cargo("install deqp-runner --version 0.24.0 --bin deqp-runner --debug --root")?;
        shell::run(install.arg(tools).env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    }
    Ok(())
}
