//! Runs a program of `cargo test --workspace` through the layer, on the first device.

use harness::results::{Reader, Record};
use std::{
    env::{
        self,
        consts::{DLL_PREFIX, DLL_SUFFIX},
    },
    process::Command,
};

/// The results of a command line, whose first word is a path in cargo's folder. `variables` are the layer's.
pub fn results(line: &str, variables: &[(&str, &str)]) -> Vec<Record> {
    let (me, out, mut words) = (env::current_exe().unwrap(), tempfile::tempdir().unwrap(), line.split(' '));
    let layer = me.with_file_name(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
    let ran = Command::new(me.parent().unwrap().with_file_name(words.next().unwrap()))
        .env("OPENCL_LAYERS", layer)
        .envs(variables.iter().copied())
        .args(words.chain(["--jobs", "1", "--out"]))
        .arg(out.path())
        .output()
        .expect("run `cargo build --workspace`");
    Reader::open(out.path()).unwrap_or_else(|_| panic!("{ran:?}")).map(Result::unwrap).collect()
}
