//! Standard output on a terminal: progress with an estimate, then grouped failures and a short summary.

use super::{Reporter, Summary, text};
use crate::results::{Header, Record, baseline::Verdict};
use anyhow::Result;
use console::style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    io::{self, Write},
    time::Duration,
};

/// The most groups that are printed; `--out` has them all.
const GROUPS: usize = 20;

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
        for group in summary.groups.iter().take(GROUPS) {
            let status = style(group.verdict).bold();
            let status = if group.verdict == Verdict::Warn { status.yellow() } else { status.red() };
            writeln!(out, "\n{status} {}", style(group.title()).bold())?;
            group.details.iter().try_for_each(|line| writeln!(out, "  {}", text::printable(line)))?;
        }
        if let more @ 1.. = summary.groups.iter().skip(GROUPS).count() {
            writeln!(out, "\nand {more} more groups; --out DIR keeps them all")?;
        }
        let totals = style(text::totals(summary).join("\n")).bold();
        let totals = match summary.all.ran() {
            _ if summary.all.has_failure() => totals.red(),
            0 => totals.yellow(),
            _ => totals.green(),
        };
        Ok(writeln!(out, "\n{totals}")?)
    }
}
