//! A run from end to end: list, select, gate, batch, supervise, report.

mod claim;
mod gate;
mod listing;
mod record;
mod supervise;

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
use anyhow::{Result, bail};
use gate::Gated;
use std::{collections::BTreeSet, path::PathBuf, process::Command, thread, time::Instant};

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
    fn new(options: &Options, areas: &[Area]) -> Result<Self> {
        let tests = in_parallel(areas, |area| list(options, area))?;
        let mut cases = select(&tests, &options.names, &options.exclude)?;
        let fingerprint = record::fingerprint(options, &cases);
        if let Some(shard) = options.shard {
            cases = plan::shard(cases, shard);
        }
        Ok(Self { tests, cases, fingerprint })
    }
}

/// A run whose device is known.
struct Run<'a> {
    options: &'a Options,
    /// One per area.
    launchers: Vec<Launcher>,
    tests: Vec<Vec<ListedTest>>,
    header: Header,
    start: Instant,
}

/// Lists or runs what `options` select, and says whether all went well.
pub fn run(options: &Options, areas: &[Area]) -> Result<bool> {
    run_with_console(options, areas, report::console_of_run(options.timeout))
}

/// [`run`], with another reporter for standard output.
pub fn run_with_console(options: &Options, areas: &[Area], console: Box<dyn Reporter>) -> Result<bool> {
    let start = Instant::now();
    let baseline = Baseline::load(&options.known).map(|baseline| options.fail_on.applied_to(baseline));
    if options.only_lists() {
        baseline?;
        // A reader such as `head` may have had enough.
        let _ = listing::print(options, &Selection::new(options, areas)?);
        return Ok(true);
    }
    let lock = claim::claim(options.out.as_deref(), options.resume)?;
    let cannot_start = |_: &anyhow::Error| options.out.iter().for_each(|out| claim::withdraw_claimed(out));
    let mut baseline = baseline.inspect_err(cannot_start)?;
    // The device is looked for while the cases are listed.
    let (wanted, program) = (options.clone(), areas[0].program.clone());
    let finding = thread::spawn(move || wanted.launcher(&program));
    let selection = Selection::new(options, areas).inspect_err(cannot_start)?;
    if options.in_process && areas.iter().any(|area| area.linked.is_none()) {
        drop(lock);
        return hand_over(options, areas, &selection.cases)
            .inspect_err(|_| withdraw(options.out.as_deref(), options.resume));
    }
    let (launcher, device) =
        finding.join().expect("asking a worker does not panic").inspect_err(cannot_start)?;
    let launchers = Vec::from_iter(areas.iter().map(|area| Launcher {
        program: area.program.clone(),
        in_process: area.linked.filter(|_| options.in_process),
        ..launcher.clone()
    }));
    baseline.review(&device, || selection.catalog());
    let header = record::header(options, device, &selection);
    Run { options, launchers, tests: selection.tests, header, start }.carry_out(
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
        let (mut stream, stored) = self.open_stream(&mut cases, baseline, console)?;
        let mut settled = Vec::new();
        cases.retain(|case| {
            let listed = stream.summary.baseline.skip(&case.name);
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
        let conditions = Conditions { features, pins: self.launchers[0].pins() };
        stream.start(&self.header, stored.unwrap_or(conditions), cost)?;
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
        stream.each(|reporter, summary| reporter.finish(summary))?;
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
    Ok(Command::new(&areas[area].program).args(&options.given).status()?.success())
}
