//! A run from end to end: list, select, gate, batch, supervise, report.

mod bisect;
mod claim;
mod gate;
mod listing;
mod next;
mod record;
mod rerun;
mod supervise;

pub(crate) use bisect::Unjudged;
pub use claim::withdraw;
pub use listing::list;

use crate::{
    base::{Outcome, Status, sys},
    results::{
        Conditions, Header,
        baseline::Baseline,
        report::{self, Reporter},
    },
    runner::{
        Launcher, Options, plan,
        protocol::ListedTest,
        select::{Case, select},
        supervisor::HeadStart,
    },
    suite::Declaration,
};
use anyhow::{Result, bail, ensure};
use gate::Gated;
use rerun::Earlier;
use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
    process::Command,
    thread,
    time::Instant,
};

/// An area's binary.
pub struct Area {
    pub program: PathBuf,
    /// The area's name and tests, if they are part of this very program.
    pub linked: Option<Declaration>,
}

/// What a command line selects, whatever the device.
struct Selection {
    /// All tests of each area.
    tests: Vec<Vec<ListedTest>>,
    /// The cases of this shard.
    cases: Vec<Case>,
    /// Equal for all shards of a run.
    fingerprint: String,
}

impl Selection {
    fn new(options: &Options, areas: &[Area], earlier: Option<&mut Earlier>) -> Result<Self> {
        let listed = as_listed(options, earlier.is_some());
        let tests = in_parallel(areas, |area| list(&listed, area))?;
        let mut cases = select(&tests, &options.names, &options.exclude)?;
        earlier.map(|earlier| earlier.narrow(&mut cases)).transpose()?;
        let fingerprint = record::fingerprint(options, &cases);
        if let Some(shard) = options.shard {
            cases = plan::shard(cases, shard);
        }
        Ok(Self { tests, cases, fingerprint })
    }
}

/// A case that failed is run again even if it has since left wimpy mode.
fn as_listed(options: &Options, is_rerun: bool) -> Options {
    let [wimpy, smoke] = [options.wimpy, options.smoke].map(|mode| mode && !is_rerun);
    Options { wimpy, smoke, ..options.clone() }
}

/// A run whose device is known.
struct Run<'a> {
    options: &'a Options,
    /// One per area.
    launchers: Vec<Launcher>,
    tests: Vec<Vec<ListedTest>>,
    header: Header,
    /// The run whose failures this one runs again.
    earlier: Option<Earlier>,
    start: Instant,
}

/// Lists or runs what `options` select, and says whether all went well.
pub fn run(options: &Options, areas: &[Area]) -> Result<bool> {
    run_with_console(options, areas, report::console_of_run(options.timeout))
}

/// [`run`], with another reporter for standard output.
pub fn run_with_console(options: &Options, areas: &[Area], console: Box<dyn Reporter>) -> Result<bool> {
    prepare_and_run(options, areas, console).map_err(|error| options.unjudged(error))
}

fn prepare_and_run(options: &Options, areas: &[Area], console: Box<dyn Reporter>) -> Result<bool> {
    let start = Instant::now();
    let baseline = Baseline::load(&options.known).map(|baseline| options.fail_on.applied_to(baseline));
    if options.only_lists() {
        let mut earlier = Earlier::read(options, &baseline?)?;
        // A reader such as `head` may have had enough.
        let _ = listing::print(options, &Selection::new(options, areas, earlier.as_mut())?);
        return Ok(true);
    }
    let lock = claim::claim(options.out.as_deref(), options.resume || options.reruns_in_place())?;
    let stale = options.out.as_deref().filter(|_| !options.reruns_in_place());
    let cannot_start = |_: &anyhow::Error| stale.into_iter().for_each(claim::withdraw_claimed);
    let mut baseline = baseline.inspect_err(cannot_start)?;
    let mut earlier = Earlier::read(options, &baseline).inspect_err(cannot_start)?;
    if let Some(line) = earlier.as_ref().and_then(|earlier| earlier.nothing_failed(&baseline)) {
        ensure!(!options.bisect, "{line}");
        writeln!(io::stdout(), "{}", report::text::printable(&line))?;
        return Ok(true);
    }
    // The device is looked for while the cases are listed.
    let (wanted, program) = (options.clone(), areas[0].program.clone());
    let finding = thread::spawn(move || wanted.launcher(&program));
    let selection = Selection::new(options, areas, earlier.as_mut()).inspect_err(cannot_start)?;
    if options.in_process && areas.iter().any(|area| area.linked.is_none()) {
        drop(lock);
        return hand_over(options, areas, &selection.cases).inspect_err(|_| withdraw(stale, options.resume));
    }
    let (launcher, device) =
        finding.join().expect("asking a worker does not panic").inspect_err(cannot_start)?;
    earlier
        .iter()
        .try_for_each(|earlier| earlier.ensure_faithful(options, &device))
        .inspect_err(cannot_start)?;
    let launchers = Vec::from_iter(areas.iter().map(|area| Launcher {
        program: area.program.clone(),
        in_process: area.linked.filter(|_| options.in_process),
        ..launcher.clone()
    }));
    baseline.review(&device, || selection.catalog());
    let header = record::header(options, device, &selection);
    Run { options, launchers, tests: selection.tests, header, earlier, start }.carry_out(
        selection.cases,
        baseline,
        console,
    )
}

impl Run<'_> {
    /// Reports first the cases that need no worker, and then the others as they end.
    fn carry_out(
        &self,
        mut cases: Vec<Case>,
        baseline: Baseline,
        console: Box<dyn Reporter>,
    ) -> Result<bool> {
        let options = self.options;
        let names = Vec::from_iter(cases.iter().map(|case| case.name.clone()));
        let (done, stored) = self.keep_done(&mut cases)?;
        let mut settled = Vec::new();
        cases.retain(|case| {
            let listed = baseline.skip(&case.name);
            listed.map(|outcome| settled.push((case.name.clone(), outcome))).is_none()
        });
        let head_start = match cases.first().filter(|_| !options.in_process) {
            Some(first) => HeadStart::new(&self.launchers, first.area, options.jobs_for(0).min(cases.len())),
            None => HeadStart::default(),
        };
        let Gated { planned, skipped, features } = gate::gate(&self.launchers, cases)?;
        if !options.in_process {
            sys::catch_interrupts()?;
        }

        let cost = planned.iter().map(|planned| u64::from(planned.case.cost)).sum();
        let (pins, flags) = (self.launchers[0].pins(), options.recorded_flags());
        let rerun = self.earlier.is_some();
        let smoke = as_listed(options, rerun).smoke;
        let conditions = Conditions { features, pins, options: Some(flags), rerun, smoke };
        let notices = self
            .earlier
            .as_ref()
            .map(|earlier| earlier.notices(options, &self.header.device, &conditions.pins));
        let mut stream = self.open_stream(&names, done, baseline, console)?;
        stream.start(&self.header, stored.unwrap_or_else(|| conditions.clone()), cost)?;
        stream.each(|reporter, _| notices.iter().flatten().try_for_each(|line| reporter.notice(line)))?;
        self.report_kept(&mut stream)?;
        let kept = stream.summary.all.ran();
        let skipped = skipped.into_iter().map(|(case, why)| (case.name, Outcome::new(Status::Skip, why)));
        for (name, outcome) in settled.into_iter().chain(skipped) {
            stream.case(name, outcome, 0)?;
        }
        self.supervise(planned, options.jobs_for(cost), head_start, &mut stream)?;
        if kept > 0 {
            let line = report::text::resumed(kept, stream.summary.all.ran() - kept);
            stream.each(|reporter, _| reporter.notice(&line))?;
        }
        stream.summary.elapsed = self.start.elapsed();
        stream.summary.groups.next = self.next_steps(&stream.summary, &conditions);
        stream.each(|reporter, summary| reporter.finish(summary))?;
        if options.bisect {
            bisect::ensure_judged(&stream.summary)?;
        }
        Ok(!stream.summary.all.has_failure())
    }
}

/// Maps `items` on a thread each: starting a worker can take seconds.
fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(|| map(item))));
        threads.into_iter().map(|thread| thread.join().expect("asking a worker does not panic")).collect()
    })
}

/// `--in-process` from a program that links no area: the one area's own binary takes over.
fn hand_over(options: &Options, areas: &[Area], cases: &[Case]) -> Result<bool> {
    let [area] = Vec::from_iter(BTreeSet::from_iter(cases.iter().map(|case| case.area)))[..] else {
        bail!("--in-process runs one area at a time; name tests of a single area");
    };
    let status = Command::new(&areas[area].program).args(&options.given).status()?;
    ensure!(status.code() != Some(Unjudged::STATUS.into()), "--bisect cannot judge the driver");
    Ok(status.success())
}
