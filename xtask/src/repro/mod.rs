//! `repro`: a case as a stand-alone C program, with a bug report.

mod call;
mod check;
mod claims;
mod data;
mod program;
mod report;
mod support;
mod text;
mod trial;

use crate::layout;
use anyhow::{Context, Result, bail, ensure};
use harness::{
    base::{Outcome, Status, shell, spec_url},
    cl::{
        consts::CL_MEM_DEVICE_ADDRESS_EXT,
        trace::{Breadth, Fault, Rule, Trace},
    },
    cli,
    device::DeviceId,
    results::report::text::{counted, printable},
    runner::{self, Area, Launcher, Options, devices, select},
};
use program::{Files, Program};
use report::Attachment;
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};
use trial::Trial;

const TIMEOUT: Duration = Duration::from_secs(60);
const RACING: &str =
    "its host threads race with each other or with the device, and a list of calls does not describe that";
const LOOSE: &str = " It knows only the results that the case rejected, and not the right ones, \
                     so try it on a correct driver too.";

/// What `repro` takes beyond the options of a run.
#[derive(clap::Args)]
struct Extra {
    /// The area's binary that has the case [default: the four beside this program]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

/// A case that has run, with all that it did.
struct Subject {
    name: String,
    claim: String,
    /// The address of the clause.
    clause: String,
    replay: String,
    device: DeviceId,
    deadline: Duration,
    outcome: Outcome,
    trace: Trace,
    fault: Fault,
}

pub fn run(args: Vec<OsString>) -> Result<()> {
    let command = clap::Command::new("repro").about(
        "Write one case as a stand-alone C program and a bug report into --out [default: repro]. Give it the options of the case's replay command",
    );
    let (options, extra): (_, Extra) = cli::parse(command, [vec!["repro".into()], args].concat());
    let (subject, launcher) = record(&options, extra)?;
    let Subject { name, device, outcome, trace, .. } = &subject;
    let summary = Some(outcome.summary()).filter(|summary| !summary.is_empty());
    let summary = summary.map(|summary| format!(" ({})", printable(summary))).unwrap_or_default();
    println!("{name} on {}: {}{summary}", printable(&device.name), outcome.status);
    ensure!(outcome.status != Status::Skip, "this device does not run the case; name another with --device");
    ensure!(
        !outcome.is_error_of_the_suite(),
        "that is no fault of the driver; please report it to clverdict"
    );
    ensure!(trace.steps.iter().any(|step| step.call().is_some()), "the case made no OpenCL call");

    let folder = options.out.clone().unwrap_or("repro".into());
    let with_report = |mut files: Files, verdict, attachment| {
        let report = report::text(&subject, verdict, attachment);
        files.extend([("report.md".into(), report.into()), ("trace.txt".into(), trace.text().into())]);
        trial::save(&folder, &files)
            .with_context(|| format!("cannot write to {}; name a writable --out", folder.display()))
    };
    let vendors = devices::environment(launcher.vendors.as_deref());
    let assignments =
        String::from_iter(vendors.iter().map(|(name, value)| format!("{name}={} ", shell::join([value]))));
    let pins = launcher.pins().into_iter().map(|(name, value)| (name, value.into()));
    let (program, trial) = match smallest(&subject, &Vec::from_iter(vendors.into_iter().chain(pins))) {
        Ok(written) => written,
        Err(why) => {
            let why = format!("No program can repeat this case: {why}.");
            with_report(Vec::new(), &why, None)?;
            bail!(
                "{why} Its calls are in trace.txt, and a bug report is in report.md, both in {}",
                folder.display()
            );
        }
    };
    keep_edits(&folder, &program.files)?;

    let verdict = verdict(&subject, &program, trial.as_ref());
    let names = Vec::from_iter(program.files.iter().rev().map(|file| &*file.0)).join(", ");
    let command =
        format!("cc repro.c -o repro -pthread -lOpenCL && {assignments}{}./repro", launcher.pinned_command());
    with_report(
        program.files.clone(),
        &verdict,
        Some(Attachment { names: &names, command: &command, trial: trial.as_ref() }),
    )?;
    if let Some(trial) = &trial {
        let last = trial.output.last().filter(|_| trial.status.code().is_some());
        println!(
            "The program ended with {}{}",
            trial.status,
            last.map(|line| format!(" ({})", printable(line))).unwrap_or_default()
        );
    }
    println!("{verdict}\nWrote {names}, report.md and trace.txt. To run the program:");
    println!("  cd {} && {command}", shell::join([&folder]));
    Ok(())
}

/// Gives a rare fault its chance: makes an attempt until it is conclusive, ten times or for five seconds at most.
fn retry<T>(mut attempt: impl FnMut() -> Result<T>, is_conclusive: impl Fn(&T) -> bool) -> Result<T> {
    let (start, mut result) = (Instant::now(), attempt()?);
    for _ in 1..10 {
        if is_conclusive(&result) || start.elapsed() > Duration::from_secs(5) {
            break;
        }
        result = attempt()?;
    }
    Ok(result)
}

/// Runs the one case that the options name.
fn record(options: &Options, extra: Extra) -> Result<(Subject, Launcher)> {
    let areas =
        extra.binary.map_or_else(layout::areas, |program| Ok(vec![Area { program, linked: None }]))?;
    let tests = areas.iter().map(|area| runner::list(options, area)).collect::<Result<Vec<_>>>()?;
    let cases = select(&tests, &options.names, &options.exclude)?;
    let (case, count) = (&cases[0], cases.len());
    ensure!(count == 1, "that names {count} cases; give one case's whole name, such as {}", case.name);
    let (test, binary) = (&tests[case.area][case.at.0 as usize], &areas[case.area].program);
    let (launcher, device) = options.launcher(binary)?;
    let deadlines = [None, test.timeout].map(|own| options.timeout.or(own).unwrap_or(TIMEOUT));
    let is_conclusive =
        |(outcome, _): &(Outcome, Trace)| !matches!(outcome.status, Status::Pass | Status::Warn);
    let (outcome, trace) = retry(|| launcher.record(case.at, deadlines), is_conclusive)?;
    // What a crash has followed says more than the crash, and happens more reliably.
    let fault = match outcome.status {
        Status::Crash | Status::Timeout => trace.first_finding().unwrap_or_else(|| trace.loss()),
        Status::Fail => trace.first_finding().unwrap_or_default(),
        _ => trace.last_checks(),
    };
    let clause =
        outcome.findings().first().map(|finding| &finding.clause).filter(|clause| !clause.is_empty());
    let words = [binary.file_name().unwrap_or_default().into(), OsString::from(&case.name)].into_iter();
    let subject = Subject {
        name: case.name.clone(),
        claim: test.info.description.clone(),
        clause: spec_url(clause.unwrap_or(&test.info.spec)),
        replay: launcher.pinned_command()
            + &shell::join(words.chain(options.replay_flags().into_iter().map(OsString::from))),
        device,
        deadline: deadlines[usize::from(outcome.status == Status::Timeout)],
        outcome,
        trace,
        fault,
    };
    Ok((subject, launcher))
}

/// The program with the fewest calls that shows the fault. If none does, the one with the fewest.
/// An error says why there can be none.
fn smallest(subject: &Subject, environment: &[(String, OsString)]) -> Result<(Program, Option<Trial>)> {
    ensure!(!subject.trace.is_racing(&subject.fault), RACING);
    ensure!(!subject.trace.has_gap, "it made too many calls");
    let calls = subject.trace.steps[..subject.fault.end].iter().filter_map(|step| step.call());
    if let Some(why) = obstacle(calls.map(|call| (call.name(), call.word("param_name")))) {
        bail!(why);
    }
    let first = program::write(subject, Breadth::Needed)?;
    let Some(compiler) = trial::compiler() else {
        println!("There is no `cc`. Install a C compiler and the OpenCL headers, or set CC.");
        return Ok((first, None));
    };
    let run = |program: &Program| trial::run(subject, &program.files, &compiler, environment);
    let trial = run(&first).inspect_err(|error| println!("{error:#}")).ok();
    if subject.outcome.status.is_failure() && trial.as_ref().is_some_and(|trial| !trial.shows_fault) {
        let mut calls = first.calls;
        for wider in
            [Breadth::Made, Breadth::All].into_iter().flat_map(|breadth| program::write(subject, breadth))
        {
            if std::mem::replace(&mut calls, wider.calls) < calls
                && let Some(trial) = run(&wider).ok().filter(|trial| trial.shows_fault)
            {
                return Ok((wider, Some(trial)));
            }
        }
    }
    Ok((first, trial))
}

fn verdict(subject: &Subject, program: &Program, trial: Option<&Trial>) -> String {
    let made = subject.trace.steps.iter().filter_map(|step| step.call()).count();
    let what = match (trial.map(|trial| trial.shows_fault), subject.outcome.status.is_failure()) {
        _ if trial.is_some_and(|trial| !trial.shows_fault && !trial.status.success()) => {
            "does not show the fault: it cannot tell, or fails in another way"
        }
        (None, _) => "has not been compiled or run",
        (Some(true), true) => "shows the fault",
        (Some(true), false) => "fails, though the case did not",
        (Some(false), true) => {
            "does not show the fault, which is rare or lies in what a list of calls leaves out"
        }
        (Some(false), false) => "shows no fault, and neither did the case when it ran alone",
    };
    let is_loose = subject.fault.rules.iter().any(|rule| rule.1 == Rule::Differs);
    let caveat = if is_loose { LOOSE } else { "" };
    format!("The program, with {} of the case's {}, {what}.{caveat}", program.calls, counted(made, "call"))
}

/// Why no program can repeat these functions, each with its query. A trace does not tell what a command buffer waits
/// for or writes, nor which memory a device address reaches. A program would lack those steps, and fail on every driver.
fn obstacle<'a>(calls: impl IntoIterator<Item = (&'a str, Option<u64>)>) -> Option<&'static str> {
    let mut has_address = false;
    calls.into_iter().find_map(|(function, query)| {
        has_address |= function == "clGetMemObjectInfo" && query == Some(CL_MEM_DEVICE_ADDRESS_EXT.into());
        if function == "clEnqueueCommandBufferKHR" {
            return Some("it runs a command buffer, which reproducers cannot record");
        }
        (has_address && function.starts_with("clSetKernel"))
            .then_some("it may give a kernel a device address, which differs from run to run")
    })
}

/// The files are there to be edited, so an earlier set is not written over.
fn keep_edits(folder: &Path, files: &Files) -> Result<()> {
    for (name, bytes) in files {
        let is_other = fs::read(folder.join(name)).is_ok_and(|old| old != *bytes);
        ensure!(!is_other, "{} has another {name}; remove it, or name another --out", folder.display());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::cl::consts::CL_MEM_SIZE;

    #[test]
    fn a_device_address_bars_a_program_only_once_a_kernel_may_have_it() {
        let [address, size] =
            [CL_MEM_DEVICE_ADDRESS_EXT, CL_MEM_SIZE].map(|query| ("clGetMemObjectInfo", Some(query.into())));
        let set = ("clSetKernelExecInfo", None);
        assert!(obstacle([address, size, set]).is_some());
        assert_eq!([obstacle([set, address]), obstacle([size, set])], [None, None]);
    }
}
