//! The part of a run that workers do.

use super::{Run, next::from_here};
use crate::{
    base::{CaseName, Outcome, Status, shell, sys},
    results::{baseline::Verdict, report::Stream},
    runner::{
        Launcher, Options,
        plan::{self, Planned},
        protocol::{CaseRef, Shape},
        select::Case,
        supervisor::{Audience, HeadStart, Supervisor},
    },
};
use anyhow::Result;
use std::collections::BTreeMap;

/// The results so far.
struct Tally<'a> {
    stream: &'a mut Stream,
    unrun: BTreeMap<(usize, CaseRef), String>,
    written: Result<()>,
    fail_fast: bool,
}

impl Audience for Tally<'_> {
    fn report(&mut self, case: Case, outcome: Outcome) -> bool {
        self.unrun.remove(&(case.area, case.at));
        if self.written.is_ok() {
            self.written = self.stream.case(case.name, outcome, case.cost);
        }
        self.written.is_ok() && !(self.fail_fast && self.stream.summary.all.has_failure())
    }

    fn judge(&self, name: &str, outcome: &Outcome) -> Verdict {
        self.stream.summary.baseline.judge(name, outcome).verdict
    }
}

impl Run<'_> {
    /// Runs and reports the cases. Those that an early end leaves over are Missing.
    pub(super) fn supervise(
        &self,
        mut planned: Vec<Planned>,
        jobs: usize,
        head_start: HeadStart,
        stream: &mut Stream,
    ) -> Result<()> {
        let Self { options, launchers, tests, .. } = self;
        // A thread that has been given several cases cannot be stopped after one has harmed the driver.
        for shape in planned
            .iter_mut()
            .map(|it| &mut it.shape)
            .filter(|it| options.in_process && it.batch == Shape::SHARING)
        {
            shape.batch = 1;
        }
        let unrun =
            BTreeMap::from_iter(planned.iter().map(|p| ((p.case.area, p.case.at), p.case.name.clone())));
        let replay = |names: &[&str]| replay_command(options, self.launcher_of(names[0]), names);
        let supervisor =
            Supervisor { launchers, tests, jobs, head_start, timeout: options.timeout, replay: &replay };
        let mut tally = Tally { stream, unrun, written: Ok(()), fail_fast: options.fail_fast };
        let ran = supervisor.run_for(plan::batches(planned, options.batch.map(usize::from)), &mut tally);
        let Tally { stream, unrun, written, .. } = tally;
        written?;
        let why = match ran {
            Err(error) if !sys::interrupted() => format!("{error:#}"),
            _ if options.fail_fast && stream.summary.all.has_failure() => "--fail-fast ended the run".into(),
            _ => "the run was interrupted".into(),
        };
        unrun.into_values().try_for_each(|name| stream.case(name, Outcome::new(Status::Missing, &why), 0))
    }

    fn launcher_of(&self, case: &str) -> &Launcher {
        let area = self.tests.iter().position(|tests| tests[0].info.area == CaseName::parse(case).area);
        &self.launchers[area.unwrap_or_default()]
    }
}

fn replay_command(options: &Options, launcher: &Launcher, names: &[&str]) -> String {
    let mut words = vec![from_here(&launcher.program).into_os_string()];
    words.extend(options.replay_flags().into_iter().map(Into::into));
    if names.len() > 1 {
        words.extend(["--batch".into(), names.len().to_string().into()]);
    }
    let quoted = shell::join(words);
    // Names need no quotes: they hold only letters, digits, `_`, `.` and `=`.
    format!("{}{quoted} {}", launcher.pinned_command(), names.join(" "))
}
