//! Where the area binaries are: in a checkout, in a package, or after `cargo install`.

use crate::shell;
use anyhow::{Context, Result};
use harness::{base::tool, runner::Area};
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

/// Each area, with its folder and its title in the CTS's layout.
pub const AREAS: [(&str, &str, &str); 4] = [
    ("svm", "SVM", "SVM"),
    ("c11_atomics", "c11_atomics", "C11 Atomics"),
    ("synchronization", "synchronization", "Synchronization"),
    ("runtime", "runtime", "Runtime"),
];

/// The checkout, if this program was started by `cargo xtask`.
pub fn checkout() -> Result<&'static Path> {
    let manifest = env!("CARGO_MANIFEST_DIR");
    let root = Path::new(manifest)
        .parent()
        .filter(|_| env::var("CARGO_MANIFEST_DIR").is_ok_and(|dir| dir == manifest));
    root.context("this command needs the sources; run it as `cargo xtask` in a checkout")
}

/// Cargo, in the checkout.
pub fn cargo(args: &str) -> Result<Command> {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(checkout()?).args(args.split(' '));
    Ok(command)
}

/// The folder of this program. In a checkout, all that cargo builds beside it is first brought up to date.
pub fn built_folder() -> Result<PathBuf> {
    let folder = env::current_exe()?.parent().context("this program is in no folder")?.to_owned();
    if checkout().is_ok() {
        let mut build = cargo("build --workspace")?;
        shell::run(build.args(folder.ends_with("release").then_some("--release")))?;
    }
    Ok(folder)
}

/// The four area binaries.
pub fn areas() -> Result<Vec<Area>> {
    let folder = built_folder()?;
    let find = |(area, cts_folder, _)| {
        let name = format!("test_{area}{}", env::consts::EXE_SUFFIX);
        let places = [folder.join(&name), folder.join("test_conformance").join(cts_folder).join(&name)];
        let program = places.into_iter().find(|place| place.is_file());
        let program =
            program.with_context(|| format!("{name} is not in {}; install it there", folder.display()))?;
        Ok(Area { program, linked: None })
    };
    AREAS.into_iter().map(find).collect()
}

/// The tests of an area binary, or of a binary of the Khronos CTS, as its `--list` names them.
pub fn tests(program: &Path) -> Result<Vec<String>> {
    Ok(tool::output(Command::new(program).arg("--list"))?.split_whitespace().map(String::from).collect())
}
