//! C++ for OpenCL and OpenCL C, compiled to SPIR-V by the clang and llvm-spirv on `PATH`.

use crate::{base::tool, cl::Source};
use anyhow::{Context, Result};
use std::{
    env, fs,
    path::{self, PathBuf},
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
        Self::find_with(tool::which).context("no clang with an llvm-spirv of the same version is on PATH")
    }

    fn find_with(locate: impl Fn(&str) -> Option<PathBuf>) -> Option<Self> {
        let suffixes = (10..40).rev().map(|version| format!("-{version}")).chain([String::new()]);
        suffixes.map(|suffix| suffix + env::consts::EXE_SUFFIX).find_map(|suffix| {
            Some(Self {
                clang: locate(&format!("clang{suffix}"))?,
                translator: locate(&format!("llvm-spirv{suffix}"))?,
            })
        })
    }

    /// C++ for OpenCL as SPIR-V 1.0, unoptimised, for a device with pointers of `address_bits`.
    pub fn compile(&self, source: &str, address_bits: u32) -> Result<Vec<u8>> {
        self.translate(source, &["-cl-std=clc++"], address_bits)
    }

    /// The same for OpenCL C. Source that is not built as 1.2 is taken as 3.0 without generic pointers, which a
    /// device may lack. The result is validated if `spirv-val` is on `PATH`.
    pub(crate) fn compile_c(&self, source: &Source, address_bits: u32) -> Result<Vec<u8>> {
        let without =
            "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue";
        let language: &[&str] = match source.options.contains("-cl-std=CL1.2") {
            true => &["-cl-std=CL1.2"],
            false => &["-cl-std=CL3.0", "-Xclang", without],
        };
        let il = self.translate(&source.text, language, address_bits)?;
        if let Some(validator) = tool::which(&format!("spirv-val{}", env::consts::EXE_SUFFIX)) {
            let file = tempfile::NamedTempFile::new()?;
            fs::write(&file, &il)?;
            tool::output(Command::new(validator).arg(file.path()))?;
        }
        Ok(il)
    }

    fn translate(&self, source: &str, language: &[&str], address_bits: u32) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let run = |program, args: &[&str]| {
            tool::output(Command::new(path::absolute(program)?).args(args).current_dir(&folder))
        };
        fs::write(folder.path().join("kernel.clcpp"), source)?;
        let target = if address_bits == 32 { "spir" } else { "spir64" };
        let mut args = [language, &["-x", "cl", "-target", target, "-O0", "-emit-llvm", "-c"]].concat();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tools_of_one_release_make_a_pair() {
        let clang_among = |names: &[&str]| {
            let locate = |name: &str| names.contains(&name).then(|| name.into());
            OfflineCompiler::find_with(locate).map(|found| found.clang)
        };
        assert_eq!(clang_among(&["clang", "clang-17", "llvm-spirv-15"]), None);
        assert_eq!(clang_among(&["clang", "clang-17", "llvm-spirv-15", "llvm-spirv"]), Some("clang".into()));
        assert_eq!(
            clang_among(&["clang", "clang-15", "llvm-spirv-15", "llvm-spirv"]),
            Some("clang-15".into())
        );
    }
}
