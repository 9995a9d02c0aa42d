//! The clocks of the device and the host. Every bound is itself a reading, so a slow machine only widens it.

use anyhow::ensure;
use harness::{
    device::{Probe, Query, Version},
    prelude::*,
};
use std::{
    thread,
    time::{Duration, Instant},
};

const PAUSE: Duration = Duration::from_millis(10);
/// How far, in nanoseconds, a driver's translation between two clocks may be off.
const SLACK: u64 = 100_000_000;

axis! { enum Check { Host = "host", Device = "device", Profiling = "profiling", Null = "null" } }
params! { struct P { check: Check } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_timer",
            "The two timers count nanoseconds, each in one timebase for all its queries.",
        )
        .impact(|p| if p.check == Check::Null { Impact::Misuse } else { Impact::Query })
        .spec("OpenCL_API#clGetDeviceAndHostTimer")
        .also_checks(&["OpenCL_API#clGetHostTimer"])
        .needs(|_| Need::opencl(2, 1) & Need::asking("device and host timers", has_timers))
        .run(|t, p| match p.check {
            Check::Host => host(t),
            Check::Device => device(t),
            Check::Profiling => profiling(t),
            Check::Null => null(t),
        });
}

/// They became optional with OpenCL 3.0.
pub fn has_timers(device: &Probe) -> Option<bool> {
    let resolution = || device.number(Query::Platform(CL_PLATFORM_HOST_TIMER_RESOLUTION));
    Some(device.caps.platform_version < Version(3, 0) || resolution()? != 0)
}

fn host_resolution(t: &Ctx) -> Result<u64> {
    Ok(t.device().platform()?.info(CL_PLATFORM_HOST_TIMER_RESOLUTION)?)
}

fn device_resolution(t: &Ctx) -> Result<u64> {
    Ok(t.device().info::<usize>(CL_DEVICE_PROFILING_TIMER_RESOLUTION)? as u64)
}

/// The device's time and the host's.
fn both(t: &Ctx) -> Result<[u64; 2]> {
    let [mut device, mut host] = [u64::MAX; 2];
    t.device().read_timers(Some(&mut device), Some(&mut host))?;
    Ok([device, host])
}

fn host_time(t: &Ctx) -> Result<u64> {
    let mut host = u64::MAX;
    t.device().read_host_timer(Some(&mut host))?;
    Ok(host)
}

/// Two readings around a pause, and the nanoseconds that surely hold both.
fn around_pause(read: impl Fn() -> Result<u64>) -> Result<([u64; 2], u64)> {
    let (start, first) = (Instant::now(), read()?);
    thread::sleep(PAUSE);
    Ok(([first, read()?], start.elapsed().as_nanos() as u64))
}

fn host(t: &Ctx) -> Result<()> {
    let times = [host_time(t)?, both(t)?[1], host_time(t)?];
    t.go_on(t.check(
        in_order(&times, SLACK).context("clGetHostTimer, clGetDeviceAndHostTimer and the first again"),
    ))?;
    let (readings, most) = around_pause(|| host_time(t))?;
    t.check(counts_nanoseconds(readings, most, host_resolution(t)?))
}

fn device(t: &Ctx) -> Result<()> {
    let (readings, most) = around_pause(|| Ok(both(t)?[0]))?;
    t.check(in_order(&readings, 0))?;
    // A simulated device lives in a time of its own.
    if let Err(error) = counts_nanoseconds(readings, most, device_resolution(t)?) {
        t.warn(error);
    }
    Ok(())
}

fn profiling(t: &Ctx) -> Result<()> {
    let (queue, buffer) = (Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?, t.buffer(&[0_u32; 64])?);
    let before = both(t)?[0];
    let filled = queue.enqueue().fill(buffer.buffer(), &[1], 0, 64)?.event();
    filled.wait()?;
    let times = [
        before,
        filled.time(CL_PROFILING_COMMAND_START)?,
        filled.time(CL_PROFILING_COMMAND_END)?,
        both(t)?[0],
    ];
    let verdict = in_order(&times, SLACK.saturating_add(device_resolution(t)?));
    t.check(verdict.context("the device's timer, a command's start and end, and the timer again"))
}

fn null(t: &Ctx) -> Result<()> {
    let (device, invalid) = (t.device(), &[CL_INVALID_VALUE]);
    t.go_on(t.expect_error(
        "no place for the device's time",
        device.read_timers(None, Some(&mut 0)),
        invalid,
    ))?;
    t.go_on(t.expect_error("no place for the host's time", device.read_timers(Some(&mut 0), None), invalid))?;
    t.expect_error("no place for the host's time alone", device.read_host_timer(None), invalid)
}

fn in_order(times: &[u64], slack: u64) -> Result<()> {
    ensure!(
        times.is_sorted_by(|a, b| *a <= b.saturating_add(slack)),
        "the times are out of order: {times:?}"
    );
    Ok(())
}

/// At least [`PAUSE`] and at most `most` nanoseconds lay between the readings. Half or twice that will do.
fn counts_nanoseconds([first, second]: [u64; 2], most: u64, resolution: u64) -> Result<()> {
    let (least, counted) = (PAUSE.as_nanos() as u64, i128::from(second) - i128::from(first));
    let allowed =
        i128::from(least / 2) - i128::from(resolution)..=2 * i128::from(most) + i128::from(resolution);
    ensure!(
        allowed.contains(&counted),
        "the rate of the timer: it counted {counted} in {least} to {most} nanoseconds"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_unit_or_timebase_is_found() {
        let counts = |counted: u64| counts_nanoseconds([5, 5 + counted], 11_000_000, 1).is_ok();
        assert_eq!([0, 10_500, 10_500_000, 30_000_000].map(counts), [false, false, true, false]);
        assert!(in_order(&[10, 9, 20], 1).is_ok() && in_order(&[10, 8, 20], 1).is_err());
    }
}
