//! `ci`: installs what the tests need, and runs every check of the project.

use crate::{
    install,
    layout::{cargo, checkout},
    run_all::shipped_baseline,
    shell::{self, which},
};
use anyhow::Result;
use std::{env, process::Command, time::Instant};

/// For the tests of `repro`, the HTML report, and SPIR-V.
const DEBIAN_TOOLS: [&str; 6] =
    ["gcc", "ocl-icd-opencl-dev", "chromium", "clang-15", "llvm-spirv-15", "spirv-tools"];

pub fn run() -> Result<()> {
    step("install", install_all)?;
    step("format and lints", || {
        shell::run(&mut cargo("fmt --all --check")?)?;
        shell::run(&mut cargo("check --workspace --locked")?)?;
        shell::run(&mut cargo("clippy --workspace --all-targets -- -D warnings")?)
    })?;
    step("tests", || {
        let tools = [install::home()?.join("tools/bin"), install::home()?.join("tools/actionlint/bin")];
        let path = env::join_paths(
            tools.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())),
        )?;
        // In the profile of this program, so that nothing is compiled twice.
        shell::run(&mut cargo("build --workspace --release")?)?;
        shell::run(cargo("test --workspace --release")?.env("PATH", path))
    })?;
    for listed in harness::devices::all()? {
        let is_cpu = listed.device.kind & harness::cl::consts::CL_DEVICE_TYPE_CPU != 0;
        let Some(baseline) = shipped_baseline(&listed.device.id)?.filter(|_| is_cpu) else { continue };
        step(&format!("wimpy on {}", listed.line()), || {
            let mut run_all = Command::new(env::current_exe()?);
            run_all.current_dir(checkout()?).args(["run-all", "--wimpy", "--device", &listed.index]);
            shell::run(run_all.arg("--baseline").arg(baseline))
        })?;
    }
    Ok(())
}

fn step(title: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("== {title}");
    let start = Instant::now();
    work()?;
    eprintln!("== {title}: {} s", start.elapsed().as_secs());
    Ok(())
}

fn install_all() -> Result<()> {
    for (tool, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !cargo(tool)?.arg("--version").output()?.status.success() {
            shell::run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    install::drivers()?;
    install::debian_packages(&DEBIAN_TOOLS)?;
    let tools = install::home()?.join("tools");
    install::conda_package(&tools.join("actionlint"), "actionlint")?;
    if which("deqp-runner").is_none() && !tools.join("bin/deqp-runner").exists() {
        let mut install = cargo("install deqp-runner --version 0.24.0 --bin deqp-runner --debug --root")?;
        shell::run(install.arg(tools).env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    }
    Ok(())
}
