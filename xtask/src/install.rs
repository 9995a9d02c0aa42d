//! Installing drivers and tools. Only the commands that say so call this.

use crate::shell;
use anyhow::{Context, Result};
use harness::base::tool::which;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Per package manager: its arguments to install, and the packages of the loader and PoCL.
const MANAGERS: [(&str, &str, [&str; 2]); 3] = [
    ("apt-get", "install --yes --no-install-recommends", ["ocl-icd-libopencl1", "pocl-opencl-icd"]),
    ("dnf", "install --assumeyes", ["ocl-icd", "pocl"]),
    ("pacman", "--sync --needed --noconfirm", ["ocl-icd", "pocl"]),
];

/// The drivers from conda-forge: the folder of each, and its package.
const CONDA_DRIVERS: [(&str, &str); 2] =
    [("pocl-7.1", "pocl-cpu=7.1"), ("intel-2026.2", "intel-opencl-rt=2026.2")];

/// Debian ships this library without registering it with the loader.
const OCLGRIND_ICD: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

pub fn home() -> Result<PathBuf> {
    harness::base::sys::home().context("there is no home folder; set CLVERDICT_HOME")
}

fn as_root(program: &str) -> Command {
    let mut command = Command::new(if harness::base::sys::is_root() { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", program]);
    command
}

/// Installs those of Debian's `packages` that are missing.
pub fn debian_packages(packages: &[&str]) -> Result<()> {
    if which("apt-get").is_none() {
        eprintln!(
            "This system has no apt-get; install the counterparts of these yourself: {}",
            packages.join(" ")
        );
        return Ok(());
    }
    let installed = |package: &str| {
        let query =
            Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", package]).output();
        query.is_ok_and(|output| output.stdout == b"installed")
    };
    let missing = Vec::from_iter(packages.iter().filter(|package| !installed(package)));
    if !missing.is_empty() {
        shell::run(as_root("apt-get").arg("update"))?;
        shell::run(as_root("apt-get").args(MANAGERS[0].1.split(' ')).args(missing))?;
    }
    Ok(())
}

/// The loader and PoCL, from the system's package manager.
pub fn first_driver() -> Result<()> {
    let manager = MANAGERS.into_iter().find(|(program, ..)| which(program).is_some());
    match manager
        .context("found none of apt-get, dnf and pacman; install an OpenCL loader and driver yourself")?
    {
        ("apt-get", _, packages) => debian_packages(&packages),
        (program, install, packages) => shell::run(as_root(program).args(install.split(' ')).args(packages)),
    }
}

/// Puts a package of conda-forge in an environment of its own, and says whether it is there.
pub fn conda_package(prefix: &Path, package: &str) -> Result<bool> {
    // Written last, so that an interrupted installation is done again.
    let stamp = prefix.join(".installed");
    if stamp.exists() {
        return Ok(true);
    }
    let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find_map(which) else {
        eprintln!(
            "Going on without {package}: it comes from conda-forge, and needs micromamba, mamba or conda."
        );
        return Ok(false);
    };
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    let create = "create --yes --quiet --override-channels --channel conda-forge --prefix";
    shell::run(Command::new(conda).args(create.split(' ')).arg(prefix).arg(package))?;
    fs::write(stamp, package)?;
    Ok(true)
}

/// Every driver that the suite is developed on and that needs no special hardware.
pub fn drivers() -> Result<()> {
    let drivers = home()?.join("drivers");
    first_driver()?;
    debian_packages(&["oclgrind"])?;
    if Path::new(OCLGRIND_ICD).exists() {
        let vendors = drivers.join("oclgrind/etc/OpenCL/vendors");
        fs::create_dir_all(&vendors)?;
        fs::write(vendors.join("oclgrind.icd"), OCLGRIND_ICD)?;
    }
    CONDA_DRIVERS
        .into_iter()
        .try_for_each(|(folder, package)| conda_package(&drivers.join(folder), package).map(drop))
}
