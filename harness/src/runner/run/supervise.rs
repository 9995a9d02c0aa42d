//! The part of a run that workers do.

use super::{Run, next::from_here};
use crate::{
    base::{CaseName, Outcome, Status, shell, sys},
    results::report::Stream,
    runner::{
        Launcher, Options,
        plan::{self, Planned},
        supervisor::{HeadStart, Supervisor},
    },
};
use anyhow::Result;
use std::collections::BTreeMap;

impl Run<'_> {
    /// Runs and reports the cases. Those that an early end leaves over are Missing.
    pub(super) fn supervise(
        &self,
        planned: Vec<Planned>,
        jobs: usize,
        head_start: HeadStart,
        stream: &mut Stream,
    ) -> Result<()> {
        let Self { options, launchers, tests, .. } = self;
        let mut unrun =
            BTreeMap::from_iter(planned.iter().map(|p| ((p.case.area, p.case.at), p.case.name.clone())));
        let replay = |names: &[&str]| replay_command(options, self.launcher_of(names[0]), names);
        let supervisor =
            Supervisor { launchers, tests, jobs, head_start, timeout: options.timeout, replay: &replay };
        let mut written = Ok(());
        let ran = supervisor.run(plan::batches(planned, options.batch.map(usize::from)), |case, outcome| {
            unrun.remove(&(case.area, case.at));
            if written.is_ok() {
                written = stream.case(case.name, outcome, case.cost);
            }
            written.is_ok() && !(options.fail_fast && stream.summary.all.has_failure())
        });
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
