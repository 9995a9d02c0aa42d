//! Workers that start while the run is still being planned, since a driver may need seconds to make a context.

use crate::runner::{Launcher, Link};
use anyhow::Result;
use std::{
    sync::Mutex,
    thread::{self, JoinHandle},
};

/// Workers of one area, on their way.
#[derive(Default)]
pub struct HeadStart {
    area: usize,
    starting: Mutex<Vec<JoinHandle<Result<Link>>>>,
}

impl HeadStart {
    pub fn new(launchers: &[Launcher], area: usize, count: usize) -> Self {
        let start = |launcher: Launcher| thread::spawn(move || launcher.start());
        Self {
            area,
            starting: Mutex::new(vec![launchers[area].clone(); count].into_iter().map(start).collect()),
        }
    }

    /// Waits for one of them, if any is left for `area` and it does start.
    pub(super) fn take(&self, area: usize) -> Option<Link> {
        let starting = self.starting.lock().ok().filter(|_| area == self.area)?.pop()?;
        starting.join().ok()?.ok()
    }
}
