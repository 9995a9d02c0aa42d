//! `--explore` and `--reduce`, for a test of generated programs.

mod find;
mod jobs;

pub use find::{Failure, Find, Symptom, Verdict, group};

use super::{Launcher, Options};
use crate::device::DeviceId;
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use jobs::{Numbers, search};
use std::{
    marker::PhantomData,
    sync::OnceLock,
    time::{Duration, Instant},
};

/// How far apart the program numbers of two values of `--seed` start.
const PROGRAMS_PER_SEED: u64 = 1_000_000;

/// A source of programs, each of which depends only on its number. Every job of a search opens its own.
pub trait Generator: Sized + 'static {
    const AREA: &str;
    const TEST: &str;
    /// The programs below this number are cases of the test.
    const FIXED_PROGRAMS: u32;
    /// What shapes are made of.
    const WORDS: &[&str];
    /// What the size of a program counts.
    const UNITS: &str;
    /// That of the file of a reduced program.
    const EXTENSION: &str;
    /// It holds without `--timeout`.
    const DEADLINE: Duration;
    /// The area's other generators, which share its options and its words.
    const SIBLINGS: &[Family] = &[];

    fn open(launcher: Launcher, device: &DeviceId, deadline: Duration) -> Result<Self>;
    fn has_word(number: u64, word: &str) -> bool;
    fn attempt(&mut self, number: u64) -> Result<Verdict>;
    /// Shrinks a program that has just failed.
    fn reduce(&mut self, number: u64, failure: Failure) -> Result<Find>;
}

/// A generator, as the options choose it.
#[derive(Clone, Copy)]
pub struct Family {
    test: &'static str,
    fixed_programs: u32,
    search: fn(&Options, usize, &[String], Numbers) -> Result<bool>,
}

impl Family {
    pub const fn of<G: Generator>() -> Self {
        Self { test: G::TEST, fixed_programs: G::FIXED_PROGRAMS, search: search::<G> }
    }

    fn all<G: Generator>() -> impl Iterator<Item = Self> {
        [Self::of::<G>()].into_iter().chain(G::SIBLINGS.iter().copied())
    }
}

/// The options that an area with a generator has beside those of every area.
#[derive(clap::Args)]
#[group(conflicts_with_all = ["names", "exclude", "list", "list_cases", "list_clauses", "wimpy", "smoke", "shard", "in_process", "host"])]
pub struct Tools<G: Generator> {
    /// Run new generated programs for this long, and reduce those that fail; --seed chooses which
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    explore: Option<u32>,
    #[arg(help = format!("Reduce failing cases of {}, such as {}", G::TEST, case_name(G::TEST, 17)))]
    #[arg(long, value_name = "CASE", num_args = 1.., value_parser = parse_any_case::<G>, conflicts_with = "explore")]
    reduce: Vec<(&'static str, u64)>,
    /// The test whose programs to explore
    #[arg(long, value_name = "TEST", value_parser = PossibleValuesParser::new(Family::all::<G>().map(|it| it.test)))]
    #[arg(requires = "explore", conflicts_with = "reduce", hide = G::SIBLINGS.is_empty())]
    family: Option<String>,
    /// Explore only programs without this word in their shape, to look past a known fault; repeatable
    #[arg(long, value_name = "WORD", value_parser = PossibleValuesParser::new(G::WORDS), ignore_case = true)]
    #[arg(requires = "explore", conflicts_with = "reduce")]
    avoid: Vec<String>,
    #[arg(skip)]
    generator: PhantomData<G>,
}

fn case_name(test: &str, number: u64) -> String {
    format!("{test}.program={number}")
}

fn parse_case([area, test]: [&str; 2], text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let prefixes = [area, ".", test, ".", "program="];
    let number =
        prefixes.iter().fold(text.as_str(), |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    number
        .parse()
        .map_err(|_| format!("give one case of {test}, such as {}, or its number", case_name(test, 17)))
}

/// A bare number is a program of `G` itself.
fn parse_any_case<G: Generator>(text: &str) -> Result<(&'static str, u64), String> {
    let parse = |test| parse_case([G::AREA, test], text).map(|number| (test, number));
    parse(G::TEST).or_else(|error| G::SIBLINGS.iter().find_map(|it| parse(it.test).ok()).ok_or(error))
}

impl<G: Generator> Tools<G> {
    /// Runs the tool that was asked for, if any, and says whether every program passed.
    pub fn run(options: &Options, mut tools: Self) -> Option<Result<bool>> {
        if let Some(seconds) = tools.explore {
            let family =
                Family::all::<G>().find(|it| tools.family.as_ref().is_none_or(|test| test == it.test))?;
            let first = options
                .settings
                .seed
                .wrapping_mul(PROGRAMS_PER_SEED)
                .wrapping_add(family.fixed_programs.into());
            // The clock starts with the first program, so that a slow driver start costs none of the time.
            let start = OnceLock::new();
            return Some((family.search)(options, options.jobs(), &tools.avoid, &|index| {
                let in_time = start.get_or_init(Instant::now).elapsed().as_secs() < seconds.into();
                in_time.then(|| first.wrapping_add(index as u64))
            }));
        }
        tools.reduce.sort_unstable();
        tools.reduce.dedup();
        let reduce = |family: Family| {
            let cases = Vec::from_iter(tools.reduce.iter().filter(|case| case.0 == family.test));
            let jobs = options.jobs().min(cases.len());
            (jobs > 0).then(|| (family.search)(options, jobs, &[], &|index| Some(cases.get(index)?.1)))
        };
        let mut searches = Family::all::<G>().filter_map(reduce);
        (!tools.reduce.is_empty()).then(|| searches.try_fold(true, |clean, next| Ok(next? && clean)))
    }
}

#[cfg(test)]
mod tests {
    fn parse_case(text: &str) -> Result<u64, String> {
        super::parse_case(["synchronization", "barrier_generated"], text)
    }

    #[test]
    fn a_case_is_read_however_it_is_typed() {
        for text in [
            "synchronization.barrier_generated.program=17",
            " Barrier_Generated.program=17\r",
            "program=17",
            "17",
        ] {
            assert_eq!(parse_case(text), Ok(17), "{text}");
        }
        for text in [
            "",
            "barrier_generated",
            "barrier.program=17",
            "program=-1",
            "program=1*",
            "99999999999999999999",
        ] {
            assert!(parse_case(text).unwrap_err().contains("barrier_generated.program=17"), "{text}");
        }
    }
}
