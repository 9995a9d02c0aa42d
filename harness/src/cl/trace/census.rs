//! Notes which functions a run calls at all, if `CLVERDICT_CALLS` names a file for that.

use super::functions::{FUNCTIONS, Index};
use std::{
    env,
    fs::File,
    io::Write,
    sync::{LazyLock, Once},
};

/// Names a file to which each process adds a line for each function that it calls.
pub const CALLS_VARIABLE: &str = "CLVERDICT_CALLS";

static NOTED: LazyLock<Vec<Once>> = LazyLock::new(|| FUNCTIONS.iter().map(|_| Once::new()).collect());

pub(super) fn note(function: Index) {
    NOTED[function as usize].call_once(|| {
        let Some(path) = env::var_os(CALLS_VARIABLE).filter(|path| !path.is_empty()) else { return };
        // One write, so that the lines of several workers do not mix.
        let line = format!("{}\n", FUNCTIONS[function as usize].name);
        let file = File::options().create(true).append(true).open(&path);
        if let Err(error) = file.and_then(|mut file| file.write_all(line.as_bytes())) {
            eprintln!("cannot write to {path:?}, named by {CALLS_VARIABLE}: {error}");
        }
    });
}
