//! `--explore` and `--reduce` for kernels.

mod driver;
mod finding;

use super::{DEADLINE_SECONDS, FIXED_PROGRAMS, TEST, expected, generate, shape};
use crate::barrier::FREER_BARRIERS;
use anyhow::Result;
use driver::{Device, Driver, Mode};
use harness::{
    device::{DeviceId, Version},
    runner::{
        Launcher,
        search::{self, Failure, Find, Generator, Verdict},
    },
};
use std::time::Duration;

pub type Tools = search::Tools<Device>;

impl Generator for Device {
    const AREA: &str = "synchronization";
    const TEST: &str = TEST;
    const FIXED_PROGRAMS: u32 = FIXED_PROGRAMS;
    const WORDS: &[&str] = &shape::WORDS;
    const UNITS: &str = "lines";
    const EXTENSION: &str = "cl";
    const DEADLINE: Duration = Duration::from_secs(DEADLINE_SECONDS);

    fn open(launcher: Launcher, device: &DeviceId, deadline: Duration) -> Result<Self> {
        Device::open(launcher, deadline, Version::find(&device.version) >= Some(FREER_BARRIERS))
    }

    fn has_word(number: u64, word: &str) -> bool {
        shape::shape(&generate(number)).contains(word)
    }

    fn attempt(&mut self, number: u64) -> Result<Verdict> {
        let program = generate(number);
        self.run(&program, &expected(&program)?, Mode::Normal)
    }

    fn reduce(&mut self, number: u64, failure: Failure) -> Result<Find> {
        Ok(finding::investigate(self, number, generate(number), failure)?.into_find())
    }
}
