//! The atomics tests' cases per second, beside the Khronos CTS's or beside a program per case.

use super::{
    Args,
    cold::{self, Run},
    heading,
};
use crate::layout;
use anyhow::{Result, ensure};
use harness::runner::devices::Listed;
use std::{path::Path, process::Command, time::Duration};

/// One side's run. Cases that were skipped do not count.
struct Timed {
    cases: usize,
    seconds: f64,
    passed: bool,
}

impl Timed {
    fn of(run: &Run, cases: usize, who: &str) -> Result<Self> {
        ensure!(cases > 0, "{who} ran no case of these tests:\n{}", run.tail());
        Ok(Self { cases, seconds: run.seconds, passed: run.has_passed() })
    }

    fn rate(&self) -> f64 {
        self.cases as f64 / self.seconds
    }

    fn print(&self, name: &str) {
        let Self { cases, seconds, passed } = self;
        let remark = if *passed { "" } else { "  (some failed)" };
        println!("{name:<20} {cases:>8} {seconds:>10.1} {:>10.1}{remark}", self.rate());
    }
}

pub fn run(args: &Args) -> Result<()> {
    let position = layout::AREAS.iter().position(|area| area.0 == "c11_atomics").expect("an area");
    let ours = layout::areas()?.swap_remove(position).program;
    let mut common = layout::tests(&ours)?;
    if let Some(cts) = &args.cts {
        let theirs = layout::tests(cts)?;
        common.retain(|test| theirs.contains(test));
        ensure!(!common.is_empty(), "{} has none of our tests; name test_c11_atomics", cts.display());
    }
    let tests = super::choose(&args.tests, common, "a test of both sides")?;
    let device = heading(args, &format!("{} tests", tests.len()))?;
    println!("{:<20} {:>8} {:>10} {:>10}", "", "cases", "seconds", "cases/s");

    let batched = run_ours(&ours, &device, &tests, &[])?;
    batched.print("clverdict");
    let (name, other) = match &args.cts {
        Some(cts) => ("Khronos CTS", run_cts(cts, &device, &tests)?),
        None => ("--batch 1 --jobs 1", run_ours(&ours, &device, &tests, &["--batch", "1", "--jobs", "1"])?),
    };
    other.print(name);
    println!("\nratio of cases per second: {:.1}", batched.rate() / other.rate());
    Ok(())
}

fn run_ours(program: &Path, device: &Listed, tests: &[String], options: &[&str]) -> Result<Timed> {
    let mut command = Command::new(program);
    // With no --out: the other side writes no reports either.
    command.args(tests).args(options).args(["--device", &device.index]);
    let run = cold::time(&mut command, Duration::MAX)?;
    Timed::of(&run, count_our_cases(&run.output), "the device")
}

fn run_cts(program: &Path, device: &Listed, tests: &[String]) -> Result<Timed> {
    let run = cold::cts(program, device, tests, true, Duration::MAX)?;
    ensure!(run.has_finished(), "the CTS did not finish:\n{}", run.tail());
    Timed::of(&run, count_cts_cases(&run.output), "the CTS")
}

/// From the line of totals, such as `9 cases in 1.0 s: 5 Pass, 4 Skip`.
pub fn count_our_cases(output: &str) -> usize {
    let totals =
        output.lines().rfind(|line| line.contains(" cases in ")).and_then(|line| line.split_once(": "));
    let counts =
        totals.into_iter().flat_map(|(_, counts)| counts.split(", ")).filter_map(|c| c.split_once(' '));
    counts
        .filter(|(_, status)| !["Skip", "Missing"].contains(status))
        .filter_map(|(n, _)| n.parse::<usize>().ok())
        .sum()
}

/// The CTS announces each case, and then says so if it leaves it out.
fn count_cts_cases(output: &str) -> usize {
    let count =
        |starts: &[&str]| output.lines().filter(|line| starts.iter().any(|s| line.starts_with(s))).count();
    count(&["\tglobal ", "\tlocal ", "    producer: "]).saturating_sub(count(&["\t\tTest disabled"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cases_that_ran_are_counted() {
        assert_eq!(
            count_our_cases("  9 Pass\n20 cases in 1.0 s: 5 Pass, 4 Skip, 2 Fail, 9 Missing\nFAILED test.\n"),
            7
        );
        let output = "atomic_init...\r\n\tlocal atomic_int...\r\n\tglobal atomic_int declared in program...\r\n\
                      \t\tTest disabled\r\n\tatomic_half not supported\r\n    producer: a, consumer: b\r\n";
        assert_eq!(count_cts_cases(output), 2);
    }
}
