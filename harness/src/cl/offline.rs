//! C++ for OpenCL, compiled to SPIR-V by the clang and llvm-spirv on `PATH`.

use anyhow::{Context, Result, ensure};
use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// A clang and the translator of the same release.
#[derive(Debug, PartialEq, Eq)]
pub struct OfflineCompiler {
    clang: PathBuf,
    translator: PathBuf,
}

impl OfflineCompiler {
    /// The newest pair with a version in its names, such as `clang-15` and `llvm-spirv-15`; else the plain pair.
    pub fn find() -> Result<Self> {
        Self::find_in(&env::var_os("PATH").unwrap_or_default())
            .context("no clang with an llvm-spirv of the same version is on PATH")
    }

    fn find_in(path: &OsStr) -> Option<Self> {
        let folders = Vec::from_iter(env::split_paths(path));
        let locate =
            |name: String| folders.iter().map(|folder| folder.join(&name)).find(|file| file.is_file());
        let suffixes = (10..40).rev().map(|version| format!("-{version}")).chain([String::new()]);
        suffixes.map(|suffix| suffix + env::consts::EXE_SUFFIX).find_map(|suffix| {
            Some(Self {
                clang: locate(format!("clang{suffix}"))?,
                translator: locate(format!("llvm-spirv{suffix}"))?,
            })
        })
    }

    /// SPIR-V 1.0, unoptimised, for a device with pointers of `address_bits`.
    pub fn compile(&self, source: &str, address_bits: u32) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let run = |tool, args: &[&str]| run(tool, args, folder.path());
        fs::write(folder.path().join("kernel.clcpp"), source)?;
        let target = if address_bits == 32 { "spir" } else { "spir64" };
        let mut args = vec!["-cl-std=clc++", "-x", "cl", "-target", target, "-O0", "-emit-llvm", "-c"];
        args.extend(["-Xclang", "-finclude-default-header", "kernel.clcpp", "-o", "kernel.bc"]);
        // This release emits opaque pointers, which its translator cannot read.
        if run(&self.clang, &["-dumpversion"])?.starts_with("15.") {
            args.extend(["-Xclang", "-no-opaque-pointers"]);
        }
        run(&self.clang, &args)?;
        run(&self.translator, &["--spirv-max-version=1.0", "kernel.bc", "-o", "kernel.spv"])?;
        Ok(fs::read(folder.path().join("kernel.spv"))?)
    }
}

/// What the tool prints. A failure carries its complaints.
fn run(tool: &Path, args: &[&str], folder: &Path) -> Result<String> {
    let output = Command::new(std::path::absolute(tool)?).args(args).current_dir(folder).output();
    let output = output.with_context(|| format!("{} does not start", tool.display()))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed ({}): {}", tool.display(), output.status, complaints.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tools_of_one_release_make_a_pair() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(format!("{name}{}", env::consts::EXE_SUFFIX));
        let with = |names: &[&str]| {
            names.iter().for_each(|name| fs::write(file(name), "").unwrap());
            OfflineCompiler::find_in(folder.path().as_os_str()).map(|found| found.clang)
        };
        assert_eq!(with(&["clang", "clang-17", "llvm-spirv-15"]), None);
        assert_eq!(with(&["llvm-spirv"]), Some(file("clang")));
        assert_eq!(with(&["clang-15"]), Some(file("clang-15")));
    }
}
