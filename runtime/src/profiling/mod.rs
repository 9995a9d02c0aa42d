//! The times of commands against the host's clock and the device's timer. Their order is checked by `event_profiling`.

use crate::{
    buffer::{BYTES_FAMILY, bytes_range, bytes_unit, stirred},
    queue::timers::has_timers,
};
use anyhow::ensure;
use harness::{
    cl::ClResult,
    kits::command::{Command, Medium, Operation},
    prelude::*,
};
use std::{
    thread,
    time::{Duration, Instant},
};

const LEN: usize = 4096;
/// How far, in nanoseconds, a driver's translation between two clocks may be off.
const SLACK: u64 = 100_000_000;

const COMMANDS: [Command; 9] = [
    Command::Kernel,
    Command::Read,
    Command::Write,
    Command::Copy,
    Command::ReadImage,
    Command::WriteImage,
    Command::CopyImage,
    Command::ImageToBuffer,
    Command::BufferToImage,
];
params! { struct P { command: Command = COMMANDS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "profiling_duration",
            "A command has times, and they span no more than the host waited for it.",
        )
        .of_queries()
        .spec("OpenCL_API#profiling-operations")
        .needs(|p| p.command.needs())
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .run(duration);
    suite
        .test::<()>(
            "profiling_timebase",
            "A kernel's times lie between the readings of the device's timer around them.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetDeviceAndHostTimer")
        .needs(|()| Need::opencl(2, 1) & Need::asking("device and host timers", has_timers))
        .kernel(|()| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|()| 250)
        .run(|t, ()| timebase(t));
}

/// When the command was queued, submitted, started and ended.
fn times(event: &Event) -> ClResult<[u64; 4]> {
    Ok([
        event.time(CL_PROFILING_COMMAND_QUEUED)?,
        event.time(CL_PROFILING_COMMAND_SUBMIT)?,
        event.time(CL_PROFILING_COMMAND_START)?,
        event.time(CL_PROFILING_COMMAND_END)?,
    ])
}

fn resolution(t: &Ctx) -> ClResult<u64> {
    Ok(t.device().info::<usize>(CL_DEVICE_PROFILING_TIMER_RESOLUTION)? as u64)
}

/// A queue with profiling, a command for it, and what that leaves in its target.
fn prepare(t: &Ctx, command: Command) -> Result<(Queue, Operation, Vec<u8>)> {
    let (queue, bytes) = (Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?, t.rng().vec::<u8>(LEN));
    let holding = |medium: Medium, bytes: &[u8]| medium.holding(&queue, bytes);
    let objects = [holding(command.source(), &bytes)?, holding(command.target(), &t.poison(LEN))?];
    let operation = Operation::new(command, objects, LEN, [0; 4]);
    if command != Command::Kernel {
        return Ok((queue, operation, bytes));
    }
    let kernel = t.kernel()?;
    kernel.set_args(&[operation.target.buffer(), operation.source.buffer(), &1_u8])?;
    operation.set_kernel(kernel, bytes_range(LEN));
    Ok((queue, operation, stirred(&bytes, 1)))
}

fn duration(t: &Ctx, p: P) -> Result<()> {
    let (queue, operation, result) = prepare(t, p.command)?;
    let start = Instant::now();
    let event = operation.enqueue(queue.enqueue())?.event();
    event.wait()?;
    let (times, waited) = (times(&event)?, start.elapsed().as_nanos() as u64);
    t.go_on(t.check(fits_wait(times, waited, resolution(t)?)))?;
    t.expect_slice("the target", &operation.target.read(&queue)?, &result).impact(Impact::Program)
}

fn timebase(t: &Ctx) -> Result<()> {
    let (queue, operation, _) = prepare(t, Command::Kernel)?;
    let now = || {
        let mut time = u64::MAX;
        t.device().read_timers(Some(&mut time), Some(&mut 0)).map(|()| time)
    };
    let (gate, before) = (UserEvent::new(t.context())?, now()?);
    let (event, enqueued) = (operation.enqueue(queue.enqueue().after(&[&gate]))?.event(), now()?);
    // Long enough to expose a time of queueing that is taken only when the command is released.
    thread::sleep(Duration::from_nanos(2 * SLACK));
    gate.complete()?;
    event.wait()?;
    let (readings, times) = ([before, enqueued, now()?], times(&event)?);
    t.check(lie_between(times, readings, SLACK.saturating_add(resolution(t)?)))?;
    t.advise(
        "the specification gives no precision for the timers",
        lie_between(times, readings, resolution(t)?),
    )
}

/// The times span at most twice the `waited` nanoseconds.
fn fits_wait(times: [u64; 4], waited: u64, resolution: u64) -> Result<()> {
    ensure!(times != [0; 4], "the times are all zero");
    let most = (2 * waited + SLACK).saturating_add(resolution);
    ensure!(
        times.iter().all(|time| time.abs_diff(times[3]) <= most),
        "the times span more than the wait: queued, submit, start and end are {times:?} after {waited} nanoseconds"
    );
    Ok(())
}

/// The timer was read before and after the command was enqueued, and after it had ended.
fn lie_between(times: [u64; 4], readings @ [before, enqueued, ended]: [u64; 3], slack: u64) -> Result<()> {
    let within =
        |time: u64, last: u64| (before.saturating_sub(slack)..=last.saturating_add(slack)).contains(&time);
    ensure!(
        within(times[0], enqueued) && times.iter().all(|&time| within(time, ended)),
        "the times are outside the timer's readings: queued, submit, start and end are {times:?}, the readings {readings:?}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_that_are_zero_or_far_apart_do_not_fit() {
        let fits = |times| fits_wait(times, 10, 1).is_ok();
        assert_eq!([[1, 2, 3, 9], [0; 4], [0, 0, 2 * SLACK, 2 * SLACK]].map(fits), [true, false, false]);
    }

    #[test]
    fn a_late_time_of_queueing_or_another_timebase_is_found() {
        let lie = |times| lie_between(times, [10, 20, 90], 1).is_ok();
        assert_eq!(
            [[15, 50, 60, 91], [50, 50, 60, 70], [1, 2, 3, 4], [15, 50, 60, 99]].map(lie),
            [true, false, false, false]
        );
    }
}
