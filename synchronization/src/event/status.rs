//! What an event says about its command: status, identity and times.

use super::{
    mode::{Mode, Single},
    rig::{self, Rig},
};
use anyhow::{bail, ensure};
use harness::{
    cl::ClResult,
    device::Version,
    kits::{command::Command, hold::status_name},
    prelude::*,
};

axis! {
    enum Cause { NotProfiled = "not_profiled", Incomplete = "incomplete", UserEvent = "user_event" }
}

params! { struct Profiled { command: Command = Command::except_frees() } }
params! { struct Untimed { cause: Cause, command: Command = Command::COMMON } }

pub fn register(suite: &mut Suite) {
    let groups = [
        ("execute", Command::is_execution as fn(Command) -> bool),
        ("read_array", Command::brings_data_to_host),
        ("write_array", |command| !command.is_execution() && !command.brings_data_to_host()),
    ];
    for (name, covers) in groups {
        let description = "A command's status only moves towards CL_COMPLETE, and is that after a wait.";
        rig::test::<Single>(suite, &format!("event_get_{name}_status"), description)
            .spec("OpenCL_API#clGetEventInfo")
            .also_checks(&["OpenCL_API#_execution_model"])
            .keep(move |p| covers(p.command))
            .needs(Single::needs)
            .of_queries()
            .run(status_advances);
    }
    rig::test::<Single>(
        suite,
        "event_get_info",
        "An event knows its queue, its context and its command's type.",
    )
    .spec("OpenCL_API#event-info-table")
    .also_checks(&["OpenCL_API#clGetEventInfo", "OpenCL_API#event-command-type-table"])
    .needs(Single::needs)
    .of_queries()
    .run(identity);
    rig::test::<Profiled>(suite, "event_profiling", "The times of a complete command are in order.")
        .spec("OpenCL_API#profiling-operations")
        .also_checks(&["OpenCL_API#clGetEventProfilingInfo"])
        .needs(|p| p.command.needs())
        .of_queries()
        .run(profiling);
    let description = "There are no times without profiling, before completion, or of a user event.";
    rig::test::<Untimed>(suite, "event_profiling_unavailable", description)
        .spec("OpenCL_API#profiling-operations")
        .also_checks(&["OpenCL_API#clGetEventProfilingInfo"])
        .keep(|p| p.cause != Cause::UserEvent || p.command == Command::Kernel)
        .of_misuse()
        .run(no_times);
}

fn status_advances(t: &Ctx, p: Single) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job) = (rig.queue(p.queue)?, rig.job(p.command)?);
    job.send(queue.enqueue())?;
    let mut seen = vec![job.event().status()?];
    queue.flush()?;
    while seen.len() < 2000 && seen.last() > Some(&CL_COMPLETE) {
        seen.push(job.event().status()?);
    }
    job.event().wait()?;
    seen.push(job.event().status()?);
    t.go_on(t.check(advances(&seen)))?;
    job.verify(&rig).impact(Impact::Program)
}

fn advances(seen: &[i32]) -> Result<()> {
    if let Some(&status) = seen.iter().find(|status| !(CL_COMPLETE..=CL_QUEUED).contains(status)) {
        bail!("impossible status: {}", status_name(status));
    }
    match seen.windows(2).find(|pair| pair[0] < pair[1]) {
        Some(pair) => {
            bail!("the status went back: from {} to {}", status_name(pair[0]), status_name(pair[1]))
        }
        None => Ok(()),
    }
}

/// Checks the queries that never change, and goes on. `of` describes the event in the findings' names.
pub fn expect_identity(
    t: &Ctx,
    of: &str,
    event: &Event,
    [context, queue]: [usize; 2],
    kind: Option<u32>,
) -> Result<()> {
    t.expect_answer(&format!("CL_EVENT_CONTEXT of {of}"), event.info(CL_EVENT_CONTEXT), context)?;
    t.expect_answer(&format!("CL_EVENT_COMMAND_QUEUE of {of}"), event.info(CL_EVENT_COMMAND_QUEUE), queue)?;
    let is_held = event.info::<u32>(CL_EVENT_REFERENCE_COUNT).map(|count| count > 0);
    t.expect_answer(&format!("CL_EVENT_REFERENCE_COUNT of {of}: above 0"), is_held, true)?;
    let Some(kind) = kind else { return Ok(()) };
    t.expect_answer(&format!("CL_EVENT_COMMAND_TYPE of {of}"), event.info(CL_EVENT_COMMAND_TYPE), kind)
}

/// The command's type, if this version has one for it. The 2.x texts list none for a task or a migration of SVM.
fn listed_type(command: Command, Version(major, _): Version) -> Option<u32> {
    let is_unlisted = major == 2 && matches!(command, Command::Task | Command::SvmMigrate);
    (!is_unlisted).then(|| command.event_type())
}

fn identity(t: &Ctx, p: Single) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job, gate) = (rig.queue(p.queue)?, rig.job(p.command)?, rig.gate()?);
    let owners = [rig.context().raw() as usize, queue.raw() as usize];
    job.send(queue.enqueue().after(&[&gate]))?;
    let check = |of| expect_identity(t, of, job.event(), owners, listed_type(p.command, t.caps().version));
    check("a waiting command")?;
    gate.complete()?;
    job.event().wait()?;
    check("a complete command")?;
    job.verify(&rig).impact(Impact::Program)
}

const TIMES: [u32; 5] = [
    CL_PROFILING_COMMAND_QUEUED,
    CL_PROFILING_COMMAND_SUBMIT,
    CL_PROFILING_COMMAND_START,
    CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_COMPLETE,
];

fn times(t: &Ctx, event: &Event) -> Vec<ClResult<u64>> {
    let names = &TIMES[..if t.caps().version < Version(2, 0) { 4 } else { 5 }];
    names.iter().map(|&name| event.time(name)).collect()
}

fn profiling(t: &Ctx, p: Profiled) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job) = (rig.queue(Mode::Profiled)?, rig.job(p.command)?);
    job.send(queue.enqueue())?;
    job.event().wait()?;
    // A slow kernel may fit between two ticks of a coarse timer.
    let takes_time = p.command == Command::SlowKernel
        && t.device().info::<usize>(CL_DEVICE_PROFILING_TIMER_RESOLUTION)? <= 1_000_000;
    let times = times(t, job.event()).into_iter().collect::<Result<Vec<_>, _>>();
    t.go_on(times.map_err(Into::into).and_then(|times| t.check(in_order(&times, takes_time))))?;
    job.verify(&rig).impact(Impact::Program)
}

fn no_times(t: &Ctx, p: Untimed) -> Result<()> {
    let rig = Rig::new(t)?;
    let queue = rig.queue(if p.cause == Cause::NotProfiled { Mode::InOrder } else { Mode::Profiled })?;
    let (job, gate) = (rig.job(p.command)?, rig.gate()?);
    job.send(queue.enqueue().after(&[&gate]))?;
    let early = times(t, job.event());
    gate.complete()?;
    job.event().wait()?;
    t.go_on(job.verify(&rig).impact(Impact::Program))?;
    let (what, answers) = match p.cause {
        Cause::NotProfiled => ("a time on a queue without profiling", times(t, job.event())),
        Cause::Incomplete => ("a time of a command that has not run", early),
        Cause::UserEvent => ("a time of a user event", times(t, &gate)),
    };
    answers
        .into_iter()
        .try_for_each(|answer| t.go_on(t.expect_error(what, answer, &[CL_PROFILING_INFO_NOT_AVAILABLE])))
}

/// `times` are those of [`TIMES`].
fn in_order(times: &[u64], takes_time: bool) -> Result<()> {
    ensure!(times.is_sorted(), "times out of order: queued, submit, start, end (and complete) are {times:?}");
    ensure!(
        !takes_time || times[2] < times[3],
        "a slow kernel took no time: it started and ended at {}",
        times[2]
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_may_skip_ahead_but_not_go_back_or_astray() {
        assert!(advances(&[CL_QUEUED, CL_QUEUED, CL_RUNNING, CL_COMPLETE]).is_ok());
        assert!(advances(&[CL_RUNNING, CL_SUBMITTED, CL_COMPLETE]).is_err());
        assert!(advances(&[4, CL_COMPLETE]).is_err());
        assert!(advances(&[CL_QUEUED, -5]).is_err());
    }

    #[test]
    fn a_task_has_a_type_of_its_own_except_in_2_x() {
        let types = [1, 2, 3].map(|major| listed_type(Command::Task, Version(major, 0)));
        assert_eq!(types, [Some(CL_COMMAND_TASK), None, Some(CL_COMMAND_TASK)]);
    }

    #[test]
    fn times_may_be_equal_except_around_a_slow_kernel() {
        assert!(in_order(&[1, 2, 3, 3], false).is_ok());
        assert!(in_order(&[1, 2, 3, 3], true).is_err());
        assert!(in_order(&[2, 1, 3, 4], false).is_err());
    }
}
