//! `dist`: a tarball in the CTS's folder layout.

use crate::{
    layout::{self, AREAS},
    shell,
};
use anyhow::Result;
use clap_complete::Shell;
use std::{
    env,
    fs::{self, File},
    process::Command,
};

/// The lists that the CTS's runners read, with the arguments that each gives an area.
const LISTS: [(&str, &str); 4] = [
    ("full", ""),
    ("quick", " --wimpy"),
    ("full_binary", " --compilation-mode binary --compilation-cache-path ."),
    ("full_spirv", " --compilation-mode spir-v --compilation-cache-path ."),
];

/// What is copied from the checkout as it is.
const COPIED: [&str; 7] = [
    "README.md",
    "LICENSE",
    "docs",
    "ci/baselines",
    "ci/templates",
    "ci/run-shard",
    "ci/cl_offline_compiler",
];

pub fn run() -> Result<()> {
    let (checkout, areas, program) = (layout::checkout()?, layout::areas()?, env::current_exe()?);
    let name = format!("clverdict-{}-{}-{}", env!("CARGO_PKG_VERSION"), env::consts::ARCH, env::consts::OS);
    let staging = tempfile::tempdir()?;
    let root = staging.path().join(&name);
    let (suite, completions) = (root.join("test_conformance"), root.join("completions"));
    fs::create_dir_all(&completions)?;
    fs::copy(&program, root.join("clverdict"))?;
    for ((area, folder, _), built) in AREAS.iter().zip(&areas) {
        fs::create_dir_all(suite.join(folder))?;
        fs::copy(&built.program, suite.join(folder).join(format!("test_{area}")))?;
    }
    for (list, args) in LISTS {
        let rows = AREAS.map(|(area, folder, title)| format!("{title},{folder}/test_{area}{args}\n"));
        fs::write(suite.join(format!("opencl_conformance_tests_{list}.csv")), rows.concat())?;
    }
    for program in AREAS.map(|(area, ..)| format!("test_{area}")).into_iter().chain(["clverdict".into()]) {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            let file = clap_complete::Generator::file_name(&shell, &program);
            crate::completions(shell, &program, &mut File::create(completions.join(file))?);
        }
    }
    shell::run(Command::new("cp").current_dir(checkout).arg("-R").args(COPIED).arg(&root))?;
    let tarball = program.with_file_name(format!("{name}.tar.gz"));
    shell::run(Command::new("tar").arg("-czf").arg(&tarball).arg("-C").arg(staging.path()).arg(&name))?;
    println!("{}", tarball.display());
    Ok(())
}
