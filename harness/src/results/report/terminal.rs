//! Standard output on a terminal: progress with an estimate, then one entry per cause and a short summary.

use super::{
    Reporter, Summary,
    overview::{self, Line},
    text,
};
use crate::results::{Header, Record, baseline::Verdict};
use anyhow::Result;
use console::{StyledObject, style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    io::{self, Write},
    time::Duration,
};

pub struct Terminal(ProgressBar);

impl Default for Terminal {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

impl Reporter for Terminal {
    fn start(&mut self, header: &Header, cost: u64) -> Result<()> {
        for line in text::heading(header) {
            writeln!(io::stdout(), "{}", style(text::printable(&line)).bold())?;
        }
        let look =
            ProgressStyle::with_template("{elapsed_precise} [{bar:24.cyan}] about {eta} left  {wide_msg}")?;
        self.0 = ProgressBar::with_draw_target(Some(cost), ProgressDrawTarget::stdout());
        self.0.set_style(look.progress_chars("=> "));
        self.0.enable_steady_tick(Duration::from_millis(250));
        Ok(())
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        Ok(self.0.suspend(|| writeln!(io::stdout(), "{}", text::printable(line)))?)
    }

    fn case(&mut self, _: &Record, cost: u32, summary: &Summary) -> Result<()> {
        self.0.set_message(summary.all.to_string());
        self.0.inc(cost.into());
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        self.0.finish_and_clear();
        let mut out = io::stdout();
        write!(out, "{}", text::printable_lines(&text::known_faults(summary)))?;
        let mut was_whole = false;
        for line in overview::lines(summary, true) {
            match line {
                Line::Heading(ref heading) => writeln!(out, "\n{}", style(heading).bold().underlined())?,
                Line::Whole(entry) => {
                    writeln!(out, "\n{} {}", badge(entry.group.verdict), style(&entry.title).bold())?;
                    entry
                        .group
                        .details
                        .iter()
                        .try_for_each(|line| writeln!(out, "  {}", text::printable(line)))?;
                }
                Line::Folded(entry) => {
                    let (gap, line) = (if was_whole { "\n" } else { "" }, overview::folded(entry));
                    writeln!(out, "{gap}{} {}", badge(entry.group.verdict), text::printable(&line))?;
                }
                Line::Rest(ref rest) => writeln!(out, "{rest}")?,
            }
            was_whole = matches!(line, Line::Whole(_));
        }
        let totals = style(text::totals(summary).join("\n")).bold();
        let totals = match summary.all.ran() {
            _ if summary.all.has_failure() => totals.red(),
            0 => totals.yellow(),
            _ => totals.green(),
        };
        writeln!(out, "\n{totals}")?;
        let steps = overview::next_steps(summary);
        Ok(write!(out, "{}{}", if steps.is_empty() { "" } else { "\n" }, text::printable_lines(&steps))?)
    }
}

fn badge(verdict: Verdict) -> StyledObject<Verdict> {
    if verdict == Verdict::Warn { style(verdict).bold().yellow() } else { style(verdict).bold().red() }
}
