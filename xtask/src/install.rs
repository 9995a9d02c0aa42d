//! Installing drivers and tools. Only the commands that say so call this.

use crate::{apt, left_out::LeftOut, shell};
use anyhow::{Context, Result};
use harness::{base::tool::which, runner::devices};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The package managers other than apt, with their arguments to install the loader and PoCL.
const MANAGERS: [(&str, &str); 2] =
    [("dnf", "install --assumeyes ocl-icd pocl"), ("pacman", "--sync --needed --noconfirm ocl-icd pocl")];

/// The drivers from conda-forge: the folder of each, and its package.
const CONDA_DRIVERS: [(&str, &str); 2] =
    [("pocl-7.1", "pocl-cpu=7.1"), ("intel-2026.2", "intel-opencl-rt=2026.2")];

/// Debian ships this library without registering it with the loader.
const OCLGRIND_ICD: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

pub fn home() -> Result<PathBuf> {
    harness::base::sys::home().context("there is no home folder; set CLVERDICT_HOME")
}

/// The loader and PoCL, from the system's package manager.
pub fn first_driver(left_out: &mut LeftOut) -> Result<()> {
    if which("apt-get").is_some() {
        return apt::provide("PoCL", &["ocl-icd-libopencl1 pocl-opencl-icd"], left_out).map(drop);
    }
    let (program, install) = (MANAGERS.into_iter().find(|(program, _)| which(program).is_some()))
        .context("found none of apt-get, dnf and pacman; install an OpenCL loader and driver yourself")?;
    shell::run(shell::as_root(program).args(install.split(' ')))
}

/// Puts a package of conda-forge in an environment of its own, and says whether it is there.
pub fn conda_package(prefix: &Path, package: &str, left_out: &mut LeftOut) -> Result<bool> {
    // Written last, so that an interrupted installation is done again.
    let stamp = prefix.join(".installed");
    if stamp.exists() {
        return Ok(true);
    }
    let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find_map(which) else {
        left_out.add(package, "it comes from conda-forge, and needs micromamba, mamba or conda");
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

/// Every driver that the suite is developed on and that needs no special hardware, as far as it can be had.
pub fn drivers(left_out: &mut LeftOut) -> Result<()> {
    let drivers = home()?.join("drivers");
    first_driver(left_out)?;
    apt::provide("Oclgrind", &["oclgrind"], left_out)?;
    if Path::new(OCLGRIND_ICD).exists() {
        register(&drivers, "oclgrind", OCLGRIND_ICD.as_ref())?;
    }
    rusticl(&drivers, left_out)?;
    CONDA_DRIVERS
        .into_iter()
        .try_for_each(|(folder, package)| conda_package(&drivers.join(folder), package, left_out).map(drop))
}

/// Makes `library` the driver of the folder `name` in `drivers`.
fn register(drivers: &Path, name: &str, library: &Path) -> Result<()> {
    let vendors = drivers.join(name).join("etc/OpenCL/vendors");
    fs::create_dir_all(&vendors)?;
    Ok(fs::write(vendors.join(format!("{name}.icd")), library.as_os_str().as_encoded_bytes())?)
}

/// The distribution's Rusticl, unless one shows a device already. As a package of the system it would be loaded, with
/// Clover and a second LLVM, into every process that tests another driver, and could come before that driver.
fn rusticl(drivers: &Path, left_out: &mut LeftOut) -> Result<()> {
    const NAME: &str = "rusticl";
    if devices::all().is_ok_and(|all| all.iter().any(|listed| listed.device.id.platform == NAME)) {
        return Ok(());
    }
    let files = drivers.join(NAME).join("package");
    let library =
        apt::unpack("Mesa's Rusticl", "mesa-opencl-icd", "libRusticlOpenCL.so.1", &files, left_out)?;
    library.map_or(Ok(()), |library| register(drivers, NAME, &library))
}
