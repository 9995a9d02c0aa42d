//! Whether the timers of the device and the host keep pace with each other.

use crate::queue::timers::has_timers;
use harness::prelude::*;
use std::{thread, time::Duration};

const PAUSE: Duration = Duration::from_secs(1);
/// The timers may drift apart by one part in this many.
const DRIFT: u64 = 200;

/// The timers of the device and the host, between two readings of the host's alone.
#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    before: u64,
    device: u64,
    host: u64,
    after: u64,
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "device_and_host_timers",
            "Over a second, the device's timer counts as much as the host's.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetDeviceAndHostTimer")
        .needs(|()| Need::opencl(2, 1) & Need::asking("device and host timers", has_timers))
        .cost(|()| 1000)
        .run(|t, ()| {
            let steps = t.device().info::<usize>(CL_DEVICE_PROFILING_TIMER_RESOLUTION)? as u64;
            let host_steps = t.device().platform()?.info::<u64>(CL_PLATFORM_HOST_TIMER_RESOLUTION)?;
            let first = read(t)?;
            thread::sleep(PAUSE);
            let last = read(t)?;
            let advances = last.host > first.host && last.before > first.after;
            let is_coarse = u128::from(host_steps) > PAUSE.as_nanos() / 2;
            t.expect(
                advances || is_coarse,
                format_args!("the host's timer stands still: {first:?}, {last:?}"),
            )?;
            let is_between = [first, last].iter().all(|it| [it.before, it.host, it.after].is_sorted());
            let order = t.expect(is_between, format_args!("the host's times go back: {first:?}, {last:?}"));
            t.advise("the specification does not say how closely the two calls agree", order)?;
            let keeps_pace = keeps_pace(first, last, steps.saturating_add(host_steps));
            let pace =
                t.expect(keeps_pace, format_args!("the timers drift by over 0.5%: {first:?}, {last:?}"));
            t.advise("the specification sets no limit, and a simulator has a time of its own", pace)
        });
}

fn read(t: &Ctx) -> Result<Reading> {
    let mut reading = Reading::default();
    t.device().read_host_timer(Some(&mut reading.before))?;
    t.device().read_timers(Some(&mut reading.device), Some(&mut reading.host))?;
    t.device().read_host_timer(Some(&mut reading.after))?;
    Ok(reading)
}

/// The time that the readings took counts in the driver's favour, since the thread may have been preempted.
fn keeps_pace(first: Reading, last: Reading, resolution: u64) -> bool {
    let (device, host) = (last.device.wrapping_sub(first.device), last.host.wrapping_sub(first.host));
    let slack =
        [host / DRIFT, resolution, first.after.abs_diff(first.before), last.after.abs_diff(last.before)];
    device.abs_diff(host) <= slack.into_iter().fold(0, u64::saturating_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drift_of_one_percent_is_found() {
        let later = |device| Reading { before: 1000, device, host: 1000, after: 1000 };
        let verdicts =
            [0, 990, 996, 1004, 1010].map(|device| keeps_pace(Reading::default(), later(device), 0));
        assert_eq!(verdicts, [false, false, true, true, false]);
    }
}
