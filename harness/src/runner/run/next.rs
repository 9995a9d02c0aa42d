//! The few commands that come after a run that failed.

use super::Run;
use crate::{
    base::shell,
    results::{
        Conditions,
        report::{Summary, groups::Section},
    },
};
use std::{
    env,
    ffi::OsString,
    iter,
    path::{Path, PathBuf},
};

/// A program's path, as short as it can be typed here.
pub(super) fn from_here(program: &Path) -> PathBuf {
    let here = env::current_dir().ok();
    here.and_then(|here| Some(Path::new(".").join(program.strip_prefix(here).ok()?)))
        .unwrap_or(program.into())
}

/// A name for `--out` under which a run replaces no other.
fn unused_folder() -> String {
    let mut names = iter::once("results".into()).chain((2..).map(|number| format!("results-{number}")));
    names.find(|name| !Path::new(name).exists()).expect("the names do not end")
}

impl Run<'_> {
    /// Each command, after what it is for.
    pub(super) fn next_steps(
        &self,
        summary: &Summary,
        conditions: &Conditions,
    ) -> Vec<(&'static str, String)> {
        let (options, mut steps) = (self.options, Vec::new());
        let Some(own) = env::current_exe().ok().filter(|_| summary.all.has_failure()) else { return steps };
        let is_area = self.launchers.iter().any(|launcher| launcher.program == own);
        // In a checkout and after `cargo install` the programs lie side by side.
        let tool = Some(own.with_file_name("clverdict")).filter(|tool| tool.is_file());
        let tool = shell::join([tool.map_or("clverdict".into(), |tool| from_here(&tool))]);
        let own = shell::join([from_here(&own)]);
        let again = if is_area { own.clone() } else { format!("{tool} run-all") };
        let repeated = |more: &[&str]| {
            let words = options.given.iter().cloned().chain(more.iter().map(OsString::from));
            format!("{again} {}", shell::join(words))
        };
        let has = |section| summary.groups.entries().any(|entry| entry.section == section);
        let mut step = |purpose, command| steps.push((purpose, command));

        if let Some(first) = summary.groups.first_failure() {
            step("To replay the first failure", first.replay.clone());
            if let Some(flags) = conditions.repro_flags() {
                let words = shell::join([&first.group.example].into_iter().chain(flags));
                let binary = if is_area { format!(" --binary {own}") } else { String::new() };
                step("To write it as a C program with a bug report", format!("{tool} repro {words}{binary}"));
            }
        }
        let Some(out) = &options.out else {
            step("To get a report, and results for --rerun-failed", repeated(&["--out", &unused_folder()]));
            return steps;
        };
        step("To see every failure, open", shell::join([out.join("report.html")]));
        let out = shell::join([out]);
        if has(Section::Missing) && options.rerun_failed.is_none() && !options.fail_fast {
            step("To finish this run", repeated(if options.resume { &[] } else { &["--resume"] }));
        }
        let is_behind = has(Section::UnexpectedPass) || has(Section::LostFeature);
        if let Some(baseline) = options.known.baseline.last().filter(|_| is_behind) {
            step(
                "To update the baseline",
                format!("{tool} baseline {out} --baseline {}", shell::join([baseline])),
            );
        }
        step("To run only what failed, after a fix", format!("{again} --rerun-failed {out}"));
        steps
    }
}
