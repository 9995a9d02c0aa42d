//! `report.md`: a bug report, ready to paste into a tracker.

use super::{Subject, trial::Trial};
use harness::results::report::text::printable;

/// The program that goes with a report.
pub struct Attachment<'a> {
    pub names: &'a str,
    pub command: &'a str,
    pub trial: Option<&'a Trial>,
}

/// An indented block, in which nothing that a driver says is markup.
fn block<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    lines.into_iter().map(|line| format!("    {}\n", printable(line.as_ref()))).collect()
}

/// `verdict` says what became of the program, or why there is none.
pub fn text(subject: &Subject, verdict: &str, program: Option<Attachment>) -> String {
    let Subject { name, claim, clause, device, outcome, replay, .. } = subject;
    let evidence = outcome.evidence.clone().unwrap_or_default();
    let platform = format!("{} ({})", device.platform, device.platform_version);
    let device = [
        format!("Device:   {} ({})", device.name, device.version),
        format!("Driver:   {}", device.driver_version),
        format!("Platform: {platform}"),
    ];
    let mismatches = evidence
        .mismatches
        .iter()
        .map(|it| format!("[{}] expected {}, got {}", it.index, it.expected, it.got));
    let observed = format!("{}: {}", outcome.status, outcome.message);
    let log = evidence.build_log.lines().take(20);
    let mut sections = vec![
        format!("# {} of `{name}`\n", outcome.status),
        block(device),
        "## What is right\n".into(),
        block([claim]),
        format!("The clause of the specification: <{clause}>\n"),
        "## What was observed\n".into(),
        block(observed.lines().chain(log).map(String::from).chain(mismatches)),
    ];
    if !evidence.calls.is_empty() {
        sections
            .extend(["These calls led to it; `trace.txt` has them all.\n".into(), block(&evidence.calls)]);
    }
    sections.extend(["## How to repeat it\n".into(), format!("{verdict}\n")]);
    if let Some(Attachment { names, command, trial }) = program {
        sections.extend([
            format!("It consists of {names}, and needs a C compiler and the OpenCL headers.\n"),
            block([command]),
        ]);
        if let Some(trial) = trial {
            sections
                .extend([format!("It ended with {}, and printed:\n", trial.status), block(&trial.output)]);
        }
    }
    sections.extend([format!("With clverdict {}:\n", env!("CARGO_PKG_VERSION")), block([replay])]);
    sections.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drivers_text_stays_in_its_block() {
        assert_eq!(block(["a\n# b\r<img>"]), "    a\\n# b\\r<img>\n");
    }
}
