//! What kernels print.

use crate::base::sys;
use std::{
    fs::File,
    io::{self, StdoutLock, Write},
    os::fd::{AsFd, OwnedFd},
};

/// Collects this process's standard output until it is dropped.
///
/// With `--in-process` the reports share that stream. They wait meanwhile, so a body must not wait for another
/// thread that prints from Rust.
pub struct Printed {
    file: File,
    original: OwnedFd,
    _reports: StdoutLock<'static>,
}

impl Printed {
    /// Starts with no text.
    ///
    /// # Panics
    /// If the system refuses a file, which is no fault of the driver.
    pub fn capture() -> Self {
        let start = || {
            let mut reports = io::stdout().lock();
            reports.flush()?;
            let (file, original) = (tempfile::tempfile()?, reports.as_fd().try_clone_to_owned()?);
            sys::point_stdout_at(&file).map(|()| Self { file, original, _reports: reports })
        };
        start().expect("standard output can be sent to a temporary file")
    }

    /// All that has been printed so far, including what waits in the buffer of C's `stdout`.
    pub fn text(&self) -> String {
        sys::flush_c_streams();
        let read = || {
            let mut bytes = vec![0; self.file.metadata()?.len() as usize];
            sys::read_at(&self.file, &mut bytes, 0).map(|()| bytes)
        };
        String::from_utf8_lossy(&read().expect("a temporary file can be read")).into()
    }
}

impl Drop for Printed {
    fn drop(&mut self) {
        sys::point_stdout_at(&self.original).expect("the original standard output is still open");
    }
}
