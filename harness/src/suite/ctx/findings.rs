//! From the error of a check to a finding, and the ways in which a case goes on after one.

use super::{Ctx, Stop};
use crate::{
    base::{
        Finding, Impact, Outcome, Status,
        outcome::bounded,
        threads::Panicked,
        trace::{self, Note},
    },
    cl::{BuildError, ClError, ClResult},
    device::Version,
    types::compare::Wrong,
};
use anyhow::{Error, Result};
use std::fmt::{self, Debug, Display};

/// The most findings that a case keeps.
const MOST_FINDINGS: usize = 32;

/// Ends the name of the finding that an invalid call was refused, but with another error than those listed.
pub(crate) const WRONG_CODE: &str = "wrong_code";

#[derive(Debug)]
enum Label {
    Name(String),
    Impact(Impact),
    Clause(&'static str),
    /// The function whose description is the clause.
    Call(&'static str),
}

/// An error that says something of the finding that it will become.
#[derive(Debug)]
struct Labelled(Label, Error);

impl Display for Labelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.1)
    }
}

impl std::error::Error for Labelled {}

/// The wrong outputs of a launch after the first, whose error carries them.
#[derive(Debug)]
pub(super) struct Others(Vec<Error>);

impl Others {
    /// One error, if there is any, that becomes a finding for each.
    pub(super) fn join(mut errors: Vec<Error>) -> Result<()> {
        match errors.len() {
            0 => Ok(()),
            1 => Err(errors.remove(0)),
            _ => Err(errors.remove(0).context(Self(errors))),
        }
    }
}

impl Display for Others {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the first of {} wrong outputs", self.0.len() + 1)
    }
}

/// Says what finding a failed check becomes. The label nearest to the check holds.
pub trait Labels<T>: Sized {
    /// For a check whose message does not begin with a fixed subject. Baselines hold the name, so it never changes.
    fn named(self, name: impl Display) -> Result<T>;
    /// For a check whose impact is not that of its test.
    fn impact(self, impact: Impact) -> Result<T>;
    /// For a check of another clause than its test's.
    fn citing(self, clause: &'static str) -> Result<T>;
    /// For a check of what the specification says about one function of the API.
    fn citing_call(self, call: &'static str) -> Result<T>;
    /// Shows beside each wrong element what it was to be computed from. It goes before any other label.
    fn with_operands(self, operands: impl Fn(usize) -> String) -> Result<T>;
}

impl<T, E: Into<Error>> Labels<T> for Result<T, E> {
    fn named(self, name: impl Display) -> Result<T> {
        self.map_err(|error| Labelled(Label::Name(name.to_string()), error.into()).into())
    }

    fn impact(self, impact: Impact) -> Result<T> {
        self.map_err(|error| Labelled(Label::Impact(impact), error.into()).into())
    }

    fn citing(self, clause: &'static str) -> Result<T> {
        self.map_err(|error| Labelled(Label::Clause(clause), error.into()).into())
    }

    fn citing_call(self, call: &'static str) -> Result<T> {
        self.map_err(|error| Labelled(Label::Call(call), error.into()).into())
    }

    fn with_operands(self, operands: impl Fn(usize) -> String) -> Result<T> {
        self.map_err(|error| {
            let mut error = error.into();
            for mismatch in error.downcast_mut::<Wrong>().into_iter().flat_map(|wrong| &mut wrong.first) {
                mismatch.expected += &format!(" from {}", operands(mismatch.index as usize));
            }
            error
        })
    }
}

/// An error and those under its labels, the outermost first.
fn layers(error: &Error) -> impl Iterator<Item = &Error> {
    std::iter::successors(Some(error), |error| error.downcast_ref::<Labelled>().map(|labelled| &labelled.1))
}

fn find<T: Display + Debug + Send + Sync + 'static>(error: &Error) -> Option<&T> {
    layers(error).find_map(Error::downcast_ref)
}

/// Whether an error ends its case without being a finding.
fn is_no_finding(error: &Error) -> bool {
    find::<Stop>(error).is_some() || find::<Panicked>(error).is_some()
}

/// `subject` is the impact of the case's own checks. A valid call that is refused has its own.
fn finding(error: &Error, subject: Impact) -> Finding {
    let (mut name, mut impact) = match find::<ClError>(error) {
        _ if find::<Box<BuildError>>(error).is_some() => ("build".into(), Impact::Program),
        Some(ClError { call, .. }) => (
            format!("{call} failed"),
            if call.starts_with("clGet") { Impact::Query } else { Impact::Program },
        ),
        None => (layers(error).last().unwrap_or(error).root_cause().to_string(), subject),
    };
    // A wait passes on the error of another command, and a build that of the kernel.
    let is_own = |call: &&str| !["clFinish", "clWaitForEvents", "clBuildProgram"].contains(call);
    let of_call = |call: &str| format!("OpenCL_API#{call}");
    let refused = find::<ClError>(error).map(|error| error.call).filter(is_own);
    let mut clause = refused.map(of_call).unwrap_or_default();
    for Labelled(label, _) in layers(error).filter_map(Error::downcast_ref) {
        match label {
            Label::Name(given) => name.clone_from(given),
            Label::Impact(given) => impact = *given,
            Label::Clause(given) => clause = given.to_string(),
            Label::Call(call) => clause = of_call(call),
        }
    }
    let message = format!("{error:#}");
    let summary = message.lines().next().unwrap_or_default();
    Finding { clause, ..Finding::new(impact, &name, format!("{summary:.1000}")) }
}

/// Puts an error into the outcome of its case. Earlier findings stay.
pub(crate) fn blame(outcome: &mut Outcome, error: &Error, subject: Impact) {
    blame_one(outcome, error, subject);
    for other in find::<Others>(error).into_iter().flat_map(|others| &others.0) {
        blame_one(outcome, other, finding(error, subject).impact);
    }
}

fn blame_one(outcome: &mut Outcome, error: &Error, subject: Impact) {
    let message = format!("{error:#}");
    if let Some(panicked) = find::<Panicked>(error) {
        *outcome = Outcome::error_of_the_suite(&panicked.0);
        return;
    }
    if let Some(Stop(status, _)) = find(error) {
        if !outcome.status.is_failure() {
            (outcome.status, outcome.message) = (*status, message);
        }
        return;
    }
    let (mut finding, earlier) = (finding(error, subject), outcome.findings());
    // Once an invalid call has been let through, the rest is no correct program.
    let was_let_through = |it: &Finding| it.impact == Impact::Misuse && !it.name.ends_with(WRONG_CODE);
    if finding.impact == Impact::Program && earlier.iter().any(was_let_through) {
        finding.impact = Impact::Misuse;
    }
    if earlier.len() >= MOST_FINDINGS || earlier.iter().any(|earlier| earlier.key() == finding.key()) {
        return;
    }
    let refused = find::<ClError>(error).or(find::<Box<BuildError>>(error).map(|build| &build.error));
    let refused = refused.map(|error| (error.call.into(), error.code));
    trace::note(Note::Finding { message: format!("{message:.1000}"), refused });
    outcome.message = if earlier.is_empty() { message } else { format!("{}\n{message}", outcome.message) };
    outcome.status = Status::Fail;
    let evidence = outcome.evidence_mut();
    evidence.findings.push(finding);
    if let Some(wrong) = find::<Wrong>(error).filter(|_| evidence.mismatches.is_empty()) {
        evidence.mismatches = wrong.first.clone();
    }
    if let Some(build) = find::<Box<BuildError>>(error) {
        evidence.build_log = bounded(&build.log);
        (evidence.source, evidence.build_options) = (build.source.text.clone(), build.source.options.clone());
    }
}

impl Ctx<'_> {
    /// Records the finding of a failed step, and lets the case go on, so that it hides no other. Use it wherever
    /// what follows is safe without the step. Only a skip, an inconclusive end or a panic is still an error.
    pub fn go_on(&self, step: Result<(), impl Into<Error>>) -> Result<()> {
        self.divert(step, |error| blame(&mut self.outcome(), &error, self.subject))
    }

    /// Like [`Self::go_on`] for a rule that the specification does not settle: a failure is only Warn. `why`
    /// completes "allowed, since …", and links to the working group's discussion if there is one.
    pub fn advise(&self, why: impl Display, step: Result<(), impl Into<Error>>) -> Result<()> {
        self.divert(step, |error| self.warn(format_args!("{error:#}\nallowed, since {why}")))
    }

    /// A rule that came with this version of OpenCL. On an older device a failure is only Warn.
    pub fn since(&self, major: u32, minor: u32, step: Result<(), impl Into<Error>>) -> Result<()> {
        if self.caps().version >= Version(major, minor) {
            return step.map_err(Into::into);
        }
        self.advise(format_args!("the rule came with OpenCL {major}.{minor}"), step)
    }

    /// Compares the answer to the query `what`, and goes on. A refusal to answer is the same finding.
    pub fn expect_answer<T: PartialEq + Debug>(
        &self,
        what: &str,
        got: ClResult<T>,
        expected: T,
    ) -> Result<()> {
        let verdict = got.map_err(|error| Error::new(error).context(what.to_owned()));
        self.go_on(
            verdict.and_then(|got| self.expect_eq(what, got, expected)).named(what).impact(Impact::Query),
        )
    }

    fn divert(&self, step: Result<(), impl Into<Error>>, record: impl FnOnce(Error)) -> Result<()> {
        match step.map_err(Into::into) {
            Err(error) if is_no_finding(&error) => return Err(error),
            Err(error) => record(error),
            Ok(()) => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::compare;
    use anyhow::{Context, anyhow};

    fn keys(subject: Impact, errors: impl IntoIterator<Item = Result<()>>) -> Vec<String> {
        let mut outcome = Outcome::new(Status::Pass, "");
        errors.into_iter().for_each(|error| blame(&mut outcome, &error.unwrap_err(), subject));
        assert_eq!(outcome.status, Status::Fail);
        outcome.findings().iter().map(Finding::key).collect()
    }

    #[test]
    fn each_failed_check_is_one_finding_whatever_its_values() {
        let pixels = |row| compare::equal("pixels", &[row], &[0]).with_context(|| format!("row {row}"));
        let refused = |call| Err(ClError::new(call, -5).into());
        let skip = Err(Stop(Status::Skip, "later".into()).into());
        assert_eq!(
            keys(Impact::Query, [pixels(1), pixels(2), refused("clFinish"), refused("clGetEventInfo"), skip]),
            ["query/pixels", "program/clFinish_failed", "query/clGetEventInfo_failed"]
        );
    }

    #[test]
    fn a_refusal_cites_its_function_unless_it_only_passes_an_error_on() {
        let clause = |error: Result<()>| finding(&error.unwrap_err(), Impact::Program).clause;
        let refused = |call| Err(ClError::new(call, -5).into());
        assert_eq!(clause(refused("clEnqueueCopyImage")), "OpenCL_API#clEnqueueCopyImage");
        assert_eq!(clause(refused("clFinish")), "");
        assert_eq!(clause(refused("clFinish").citing_call("clEnqueueTask")), "OpenCL_API#clEnqueueTask");
    }

    #[test]
    fn a_wrong_element_shows_its_operands() {
        let verdict = compare::equal("sums", &[2, 5], &[2, 4]).with_operands(|index| format!("3 + {index}"));
        let mut outcome = Outcome::new(Status::Pass, "");
        blame(&mut outcome, &verdict.unwrap_err(), Impact::Program);
        assert_eq!(outcome.evidence_mut().mismatches[0].expected, "4 from 3 + 1");
    }

    #[test]
    fn every_wrong_output_of_a_launch_is_a_finding() {
        let wrong = |what| Error::new(compare::equal(what, &[1], &[0]).unwrap_err());
        let launch = Others::join(vec![wrong("sums"), wrong("counts")]).context("round 2");
        assert!(launch.as_ref().unwrap_err().is::<Wrong>() && Others::join(Vec::new()).is_ok());
        assert_eq!(keys(Impact::Program, [launch.impact(Impact::Query)]), ["query/sums", "query/counts"]);
    }

    #[test]
    fn the_nearest_label_holds_and_a_misuse_taints_what_follows() {
        let fault = || Err::<(), _>(anyhow!("it was true"));
        let labelled = fault().named("inner").context("more").named("outer").impact(Impact::Query);
        assert_eq!(format!("{:#}", labelled.as_ref().unwrap_err()), "more: it was true");
        assert_eq!(
            keys(Impact::Program, [labelled, fault().named("a").impact(Impact::Misuse), fault().named("b")]),
            ["query/inner", "misuse/a", "misuse/b"]
        );
        let refused = fault().named("a wrong code").impact(Impact::Misuse);
        assert_eq!(
            keys(Impact::Program, [refused, fault().named("b")]),
            ["misuse/a_wrong_code", "program/b"]
        );
    }
}
