//! `--explore` and `--reduce`.

mod driver;
mod finding;

use std::io::{Write, stdout};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use harness::runner::Options;
use harness::{base::lock, device::Version, runner::Launcher};

use super::{DEADLINE_SECONDS, FIXED_PROGRAMS, TEST, case_name, expected, generate, shape};
use crate::barrier::FREER_BARRIERS;
use driver::{Device, Driver, Mode, Verdict};
use finding::{Finding, group, investigate};

/// How far apart the program numbers of two values of `--seed` start.
const PROGRAMS_PER_SEED: u64 = 1_000_000;

/// The options that `test_synchronization` has beside those of every area.
#[derive(clap::Args)]
#[group(conflicts_with_all = ["names", "exclude", "list", "list_cases", "list_clauses", "wimpy", "shard", "in_process", "host"])]
pub struct Tools {
    /// Run new generated kernels for this long, and reduce those that fail; --seed chooses which
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    explore: Option<u32>,
    /// Reduce failing cases of barrier_generated, such as barrier_generated.program=17
    #[arg(long, value_name = "CASE", num_args = 1.., value_parser = parse_case, conflicts_with = "explore")]
    reduce: Vec<u64>,
    /// Explore only kernels without this word in their shape, to look past a known fault; repeatable
    #[arg(long, value_name = "WORD", value_parser = shape::WORDS, ignore_case = true)]
    #[arg(requires = "explore", conflicts_with = "reduce")]
    avoid: Vec<String>,
}

fn parse_case(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let prefixes = ["synchronization.", TEST, ".", "program="];
    let number =
        prefixes.iter().fold(text.as_str(), |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    number.parse().map_err(|_| format!("give one case of {TEST}, such as {}, or its number", case_name(17)))
}

impl Tools {
    /// Runs the tool that was asked for, if any, and says whether every program passed.
    pub fn run(options: &Options, mut tools: Tools) -> Option<Result<bool>> {
        if let Some(seconds) = tools.explore {
            let first =
                options.settings.seed.wrapping_mul(PROGRAMS_PER_SEED).wrapping_add(FIXED_PROGRAMS.into());
            // The clock starts with the first program, so that a slow driver start costs none of the time.
            let start = OnceLock::new();
            return Some(search(options, options.jobs(), &tools.avoid, &|index| {
                let in_time = start.get_or_init(Instant::now).elapsed().as_secs() < seconds.into();
                in_time.then(|| first.wrapping_add(index as u64))
            }));
        }
        tools.reduce.sort_unstable();
        tools.reduce.dedup();
        let jobs = options.jobs().min(tools.reduce.len());
        (jobs > 0).then(|| search(options, jobs, &[], &|index| tools.reduce.get(index).copied()))
    }
}

/// Gives the number of the nth program to try, or `None` at the end.
type Numbers<'a> = &'a (dyn Fn(usize) -> Option<u64> + Sync);

/// What the jobs of one search share.
struct Search<'a> {
    options: &'a Options,
    launcher: Launcher,
    device: String,
    allows_uneven_loops: bool,
    numbers: Numbers<'a>,
    avoid: &'a [String],
    next: AtomicUsize,
    stopped: AtomicBool,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    unsupported: usize,
    /// More than the findings if a reduction was interrupted.
    failed: usize,
    findings: Vec<Finding>,
}

fn search(options: &Options, jobs: usize, avoid: &[String], numbers: Numbers) -> Result<bool> {
    if let Some(folder) = &options.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let (launcher, id) = options.launcher(&env::current_exe()?)?;
    harness::base::sys::catch_interrupts()?;
    let device = format!("{}, driver {}", id.name, id.driver_version);
    writeln!(stdout(), "{device}")?;
    let search = Search {
        options,
        launcher,
        device,
        allows_uneven_loops: Version::find(&id.version) >= Some(FREER_BARRIERS),
        numbers,
        avoid,
        next: 0.into(),
        stopped: false.into(),
        tally: Mutex::default(),
    };
    let ended = thread::scope(|scope| {
        let job = || search.work().inspect_err(|_| search.stopped.store(true, Relaxed));
        let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(job)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a job does not panic"))
    });
    // What was found before an interrupt is still reported.
    let clean = search.summarise();
    ended.and(clean)
}

impl Search<'_> {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        lock(&self.tally)
    }

    fn work(&self) -> Result<()> {
        let deadline = self.options.timeout.unwrap_or(Duration::from_secs(DEADLINE_SECONDS));
        let mut device = Device::open(self.launcher.clone(), deadline, self.allows_uneven_loops)?;
        while let Some(number) = (self.numbers)(self.next.fetch_add(1, Relaxed)) {
            if self.stopped.load(Relaxed) {
                break;
            }
            ensure!(!harness::base::sys::interrupted(), "interrupted");
            let program = generate(number);
            let shape = shape::shape(&program);
            if self.avoid.iter().any(|word| shape.contains(&word.to_lowercase())) {
                continue;
            }
            match device.run(&program, &expected(&program)?, Mode::Normal)? {
                Verdict::Pass => self.tally().passed += 1,
                Verdict::Unsupported => self.tally().unsupported += 1,
                Verdict::Unjudged(why) => bail!("{}: {why}", case_name(number)),
                Verdict::Fail(failure) => {
                    self.tally().failed += 1;
                    let summary = failure.message.lines().next().unwrap_or_default();
                    writeln!(stdout(), "{}: {summary}; reducing", case_name(number))?;
                    self.record(investigate(&mut device, number, program, failure)?)?;
                }
            }
        }
        Ok(())
    }

    fn record(&self, finding: Finding) -> Result<()> {
        let (name, source) = (case_name(finding.number), self.annotated(&finding)?);
        let (before, after, shape) = (finding.original_lines, finding.lines(), finding.shape());
        self.tally().findings.push(finding);
        writeln!(stdout(), "{name}: reduced from {before} to {after} lines: {shape}")?;
        let Some(folder) = &self.options.out else { return Ok(()) };
        let path = folder.join(format!("{name}.cl"));
        fs::write(&path, source).with_context(|| format!("cannot write {}", path.display()))
    }

    fn annotated(&self, finding: &Finding) -> Result<String> {
        Ok(finding.annotated_source(&self.device, &self.replay(finding.number)?))
    }

    fn replay(&self, number: u64) -> Result<String> {
        let program = env::args_os().next().unwrap_or_default();
        let mut words = vec![program.to_string_lossy().into_owned()];
        words.extend(self.options.replay_flags());
        Ok(format!("{} --reduce {}", shlex::try_join(words.iter().map(String::as_str))?, case_name(number)))
    }

    fn summarise(&self) -> Result<bool> {
        let Tally { passed, unsupported, failed, findings } = std::mem::take(&mut *self.tally());
        let (groups, mut out) = (group(findings), stdout().lock());
        for (index, group) in groups.iter().enumerate() {
            writeln!(out, "\nShape {} of {}: {}\n", index + 1, groups.len(), group[0].shape())?;
            write!(out, "{}", self.annotated(&group[0])?)?;
            if group.len() > 1 {
                writeln!(out, "\nThe same shape:")?;
            }
            for other in &group[1..] {
                writeln!(out, "    {}", self.replay(other.number)?)?;
            }
        }
        writeln!(
            out,
            "\nPassed: {passed}. Failed: {failed}. Shapes: {}. Beyond the device: {unsupported}.",
            groups.len()
        )?;
        Ok(failed == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::parse_case;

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
