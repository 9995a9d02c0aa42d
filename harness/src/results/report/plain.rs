//! Standard output when it is not a terminal: the lines of the Khronos CTS, and its results file.

use super::{Reporter, Summary, Tally, groups::Entry, overview, text};
use crate::{
    base::Status,
    results::{Header, Record},
};
use anyhow::Result;
use std::io::{self, Write};

/// The most groups of failures that are printed per test.
const GROUPS_PER_TEST: usize = 10;

pub struct Plain;

/// Prints text that may hold a driver's words. The CTS's scripts fail a run for one of them, wherever it stands.
fn say(indent: &str, line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{indent}{}", text::printable(line).replace("FAILED", "Failed"))
}

impl Reporter for Plain {
    fn start(&mut self, header: &Header, _: u64) -> Result<()> {
        Ok(text::heading(header).iter().try_for_each(|line| say("", line))?)
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        Ok(say("", line)?)
    }

    fn case(&mut self, _: &Record, _: u32, _: &Summary) -> Result<()> {
        Ok(())
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        let tally = &summary.tests[test];
        say("", &format!("{test}..."))?;
        say("  ", &tally.to_string())?;
        let mut groups = summary.groups.of_test(test);
        for Entry { group, title, .. } in groups.by_ref().take(GROUPS_PER_TEST) {
            say("  ", &format!("{}: {title}", group.verdict))?;
            group.details.iter().try_for_each(|line| say("    ", line))?;
        }
        if let more @ 1.. = groups.count() {
            say("  ", &format!("and {}", text::counted(more, "more group")))?;
        }
        let verdict = match tally.worst() {
            Some(Status::Skip) | None => "test not supported",
            Some(Status::Pass | Status::Warn) => "passed",
            Some(_) => "FAILED",
        };
        Ok(writeln!(io::stdout(), "{test} {verdict}")?)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        text::known_faults(summary).iter().try_for_each(|line| say("", line))?;
        if summary.tests.len() > 1 && summary.all.has_failure() {
            overview::in_brief(summary).iter().try_for_each(|line| say("", line))?;
        }
        text::totals(summary).iter().try_for_each(|line| say("", line))?;
        overview::next_steps(summary).iter().try_for_each(|line| say("", line))?;
        let count = |test: fn(&Tally) -> bool| summary.tests.values().filter(|tally| test(tally)).count();
        let (ran, failed) = (count(|tally| tally.worst() > Some(Status::Skip)), count(Tally::has_failure));
        if ran == 0 {
            return Ok(writeln!(io::stdout(), "SKIPPED {0} of {0} tests.", summary.tests.len())?);
        }
        let (word, number) = if failed > 0 { ("FAILED", failed) } else { ("PASSED", ran) };
        let tests = if ran > 1 { format!("{number} of {ran} tests") } else { "test".into() };
        Ok(writeln!(io::stdout(), "PASSED sub-test.\n{word} {tests}.")?)
    }
}
