//! `--explore` and `--reduce` for kernels.

mod driver;
mod finding;

use super::family::{BARRIERS, Family, KERNELS, SPIRV};
use super::{DEADLINE_SECONDS, expected, shape};
use anyhow::Result;
use driver::{Device, Driver, Mode};
use harness::{
    device::DeviceId,
    runner::{
        Launcher,
        search::{self, Failure, Find, Generator, Verdict},
    },
};
use std::time::Duration;

pub type Tools = search::Tools<Search<0>>;

const FAMILIES: [&Family; 3] = [&BARRIERS, &KERNELS, &SPIRV];

/// A job that runs the programs of `FAMILIES[N]`.
pub struct Search<const N: usize>(Device);

impl<const N: usize> Generator for Search<N> {
    const AREA: &'static str = "synchronization";
    const TEST: &'static str = FAMILIES[N].test;
    const FIXED_PROGRAMS: u32 = FAMILIES[N].fixed;
    const WORDS: &'static [&'static str] = &shape::WORDS;
    const UNITS: &'static str = "lines";
    const EXTENSION: &'static str = "cl";
    const DEADLINE: Duration = Duration::from_secs(DEADLINE_SECONDS);
    const SIBLINGS: &'static [search::Family] =
        &[search::Family::of::<Search<1>>(), search::Family::of::<Search<2>>()];

    fn open(launcher: Launcher, _: &DeviceId, deadline: Duration) -> Result<Self> {
        Device::open(launcher, deadline, FAMILIES[N]).map(Self)
    }

    fn has_word(number: u64, word: &str) -> bool {
        shape::shape(&(FAMILIES[N].generate)(number)).contains(word)
    }

    fn attempt(&mut self, number: u64) -> Result<Verdict> {
        let program = (FAMILIES[N].generate)(number);
        self.0.run(&program, &expected(&program)?, Mode::Normal)
    }

    fn reduce(&mut self, number: u64, failure: Failure) -> Result<Find> {
        let finding = finding::investigate(&mut self.0, number, (FAMILIES[N].generate)(number), failure)?;
        let source = self.0.source(&finding.reduced);
        let mut find = finding.into_find(source);
        if FAMILIES[N].through_spirv {
            find.facts.push(("Given as", "SPIR-V 1.0, from clang -O0 and llvm-spirv".to_owned()));
        }
        Ok(find)
    }
}
