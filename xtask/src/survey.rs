//! `run-all --install --known-faults` on a driver that has no baseline. Any of its faults may be a known one, so the run tells
//! what it finds and fails only if it could not be carried out.

use crate::layout;
use anyhow::Result;
use harness::{
    base::{Status, shell, sys},
    results::{
        Header, Record,
        baseline::Verdict,
        report::{
            self, InOrder, Reporter, Summary, overview,
            text::{self, counted},
        },
    },
    runner::{self, Area, Options},
};
use std::{
    cell::Cell,
    env, fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    rc::Rc,
};

/// Says whether every case ran, with no error of the suite. Without `--out`, the results go to a new temporary folder.
pub fn run(mut options: Options, areas: &[Area]) -> Result<bool> {
    eprintln!(
        "No baseline is shipped for this driver, so this run reports its findings and does not fail on them."
    );
    let is_temporary = options.out.is_none();
    let out = match &options.out {
        Some(out) => out.clone(),
        None => tempfile::Builder::new().prefix("clverdict-run-").tempdir()?.keep(),
    };
    options.out = Some(out.clone());
    let is_sound = Rc::new(Cell::new(false));
    let survey = Survey {
        progress: Some(report::console()),
        out: out.clone(),
        mishap: None,
        is_sound: is_sound.clone(),
    };
    let ran = runner::run_with_console(&options, areas, InOrder::boxed(Box::new(survey)));
    if is_temporary && ran.is_err() {
        // This fails, rightly, if there are results.
        let _ = fs::remove_dir(out);
    }
    ran.map(|_| is_sound.get())
}

struct Survey {
    /// The usual reporter, for the heading and the progress bar alone.
    progress: Option<Box<dyn Reporter>>,
    out: PathBuf,
    /// The first result that is no finding and fails the run.
    mishap: Option<String>,
    is_sound: Rc<Cell<bool>>,
}

fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

impl Reporter for Survey {
    fn start(&mut self, header: &Header, cost: u64) -> Result<()> {
        self.progress.iter_mut().try_for_each(|progress| progress.start(header, cost))
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        self.progress.iter_mut().try_for_each(|progress| progress.notice(line))
    }

    fn case(&mut self, record: &Record, cost: u32, summary: &Summary) -> Result<()> {
        let Record { name, outcome } = record;
        if outcome.status == Status::Missing {
            self.mishap.get_or_insert_with(|| format!("{name} is {}: {}", outcome.status, outcome.summary()));
        }
        self.progress.iter_mut().try_for_each(|progress| progress.case(record, cost, summary))
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        if io::stdout().is_terminal() { Ok(()) } else { say(&format!("{test}: {}", summary.tests[test])) }
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        // Takes the progress bar off the screen.
        self.progress = None;
        let mishap = self.mishap.take().or(sys::interrupted().then(|| "it was interrupted".into()));
        self.is_sound.set(mishap.is_none());
        let ending = match mishap {
            Some(mishap) => format!("The run itself went wrong, and fails: {}", text::printable(&mishap)),
            None => unjudged(summary, &self.out),
        };
        let mut next = overview::next_steps(summary);
        next.extend(
            next.is_empty()
                .then(|| format!("The details are in {}", shell::join([self.out.join("report.html")]))),
        );
        let account =
            text::printable_lines(&[overview::in_brief(summary), text::totals(summary), next].concat());
        say(&format!("\n{account}\n{ending}"))
    }
}

/// The last lines, which must keep anyone from taking the exit status for a pass.
fn unjudged(summary: &Summary, out: &Path) -> String {
    let program = match layout::checkout() {
        Ok(_) => "cargo xtask".into(),
        Err(_) => shell::join(env::args_os().next()),
    };
    format!(
        "To fail on changes, make this run your baseline, and add `--baseline my-baseline` to later runs:\n  \
         {program} baseline {} --baseline my-baseline\n\
         NOT JUDGED: this driver has no baseline, so the exit status is 0 with {}. Do not gate CI on it.",
        shell::join([out]),
        counted(summary.all.count(Verdict::is_new_failure), "failing case"),
    )
}
