//! The jobs of one search, and its summary.

use super::{Find, Generator, Verdict, case_name, group};
use crate::{
    base::lock,
    device::DeviceId,
    runner::{Launcher, Options},
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    env, fs,
    io::{Write, stdout},
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

/// Gives the number of the nth program to try, or `None` at the end.
pub(super) type Numbers<'a> = &'a (dyn Fn(usize) -> Option<u64> + Sync);

/// What the jobs of one search share.
struct Search<'a> {
    options: &'a Options,
    launcher: Launcher,
    device: String,
    id: DeviceId,
    test: &'static str,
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
    /// More than the finds if a reduction was interrupted.
    failed: usize,
    finds: Vec<Find>,
}

pub(super) fn search<G: Generator>(
    options: &Options,
    jobs: usize,
    avoid: &[String],
    numbers: Numbers,
) -> Result<bool> {
    if let Some(folder) = &options.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let (launcher, id) = options.launcher(&env::current_exe()?)?;
    crate::base::sys::catch_interrupts()?;
    let device = format!("{}, driver {}", id.name, id.driver_version);
    writeln!(stdout(), "{device}")?;
    let search = Search {
        options,
        launcher,
        device,
        id,
        test: G::TEST,
        numbers,
        avoid,
        next: 0.into(),
        stopped: false.into(),
        tally: Mutex::default(),
    };
    let ended = thread::scope(|scope| {
        let job = || search.work::<G>().inspect_err(|_| search.stopped.store(true, Relaxed));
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

    fn work<G: Generator>(&self) -> Result<()> {
        let deadline = self.options.timeout.unwrap_or(G::DEADLINE);
        let mut generator = G::open(self.launcher.clone(), &self.id, deadline)?;
        while let Some(number) = (self.numbers)(self.next.fetch_add(1, Relaxed)) {
            if self.stopped.load(Relaxed) {
                break;
            }
            ensure!(!crate::base::sys::interrupted(), "interrupted");
            if self.avoid.iter().any(|word| G::has_word(number, &word.to_lowercase())) {
                continue;
            }
            match generator.attempt(number)? {
                Verdict::Pass => self.tally().passed += 1,
                Verdict::Unsupported => self.tally().unsupported += 1,
                Verdict::Unjudged(why) => bail!("{}: {why}", case_name(self.test, number)),
                Verdict::Fail(failure) => {
                    self.tally().failed += 1;
                    let summary = failure.message.lines().next().unwrap_or_default();
                    writeln!(stdout(), "{}: {summary}; reducing", case_name(self.test, number))?;
                    self.record::<G>(generator.reduce(number, failure)?)?;
                }
            }
        }
        Ok(())
    }

    fn record<G: Generator>(&self, find: Find) -> Result<()> {
        let (name, source) = (case_name(self.test, find.number), self.annotated(&find)?);
        let ([before, after], shape) = (find.sizes, find.shape.clone());
        self.tally().finds.push(find);
        writeln!(stdout(), "{name}: reduced from {before} to {after} {}: {shape}", G::UNITS)?;
        let Some(folder) = &self.options.out else { return Ok(()) };
        let path = folder.join(format!("{name}.{}", G::EXTENSION));
        fs::write(&path, source).with_context(|| format!("cannot write {}", path.display()))
    }

    fn annotated(&self, find: &Find) -> Result<String> {
        Ok(find.annotated(&self.device, &self.replay(find.number)?))
    }

    fn replay(&self, number: u64) -> Result<String> {
        let program = env::args_os().next().unwrap_or_default();
        let mut words = vec![program.to_string_lossy().into_owned()];
        words.extend(self.options.replay_flags());
        Ok(format!(
            "{} --reduce {}",
            shlex::try_join(words.iter().map(String::as_str))?,
            case_name(self.test, number)
        ))
    }

    fn summarise(&self) -> Result<bool> {
        let Tally { passed, unsupported, failed, finds } = std::mem::take(&mut *self.tally());
        let (groups, mut out) = (group(finds), stdout().lock());
        for (index, group) in groups.iter().enumerate() {
            writeln!(out, "\nShape {} of {}: {}\n", index + 1, groups.len(), group[0].shape)?;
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
