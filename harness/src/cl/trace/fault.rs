//! Which steps of a trace went wrong, and what they should have done.

use super::{
    locate::Place,
    step::{Act, Arg, Call, Id, Step, Trace},
};
use crate::{
    base::trace::{CallbackRule, Check, Note},
    cl::{
        consts::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_PROFILING_INFO_NOT_AVAILABLE},
        error::{NULL_HANDLE, WRONG_SIZE, ZERO},
    },
};
use std::ops::RangeInclusive;

/// The most outputs that stand in for a check that did not say what it compared.
const MOST_OUTPUTS: usize = 4;

/// What a correct driver does at one step.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The call returns, with whatever code.
    Returns,
    /// The call succeeds, and gives the object and the event that it is asked for.
    Succeeds,
    Codes(Vec<i32>),
    /// Each number of the query's answer is in its range.
    Answer(Vec<RangeInclusive<i128>>),
    AnswerSize(usize),
    /// The map gives this address.
    MapsTo(Arg),
    /// What the host reads holds these elements.
    Bytes(Place),
    /// What the host reads holds these elements, among others of which nothing is known.
    Elements(Vec<Place>),
    Callback(Id, CallbackRule),
    /// The calls before this step have waited for a user event.
    Blocks,
    /// The answer or the data is not, in all of such steps, what the case saw and rejected.
    Differs,
}

#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// By step. There are none if the trace does not tell what was wrong.
    pub rules: Vec<(usize, Rule)>,
    /// How many steps led to it.
    pub end: usize,
    /// Whether the worker died or hung, rather than a check failed.
    pub is_loss: bool,
}

impl Fault {
    pub fn culprit(&self) -> Option<usize> {
        self.rules.last().map(|rule| rule.0)
    }
}

impl Trace {
    /// The calls among the first `end` steps, the last first.
    pub(super) fn calls_before(&self, end: usize) -> impl Iterator<Item = (usize, &Call)> {
        self.steps[..end].iter().enumerate().rev().filter_map(|(index, step)| Some((index, step.call()?)))
    }

    /// The last call before `end` that a test can have made for its own sake, and that was not refused.
    fn last_accepted(&self, end: usize) -> Option<(usize, &Call)> {
        self.calls_before(end).find(|&(index, call)| {
            let Step { is_clean_up, within, .. } = self.steps[index];
            !is_clean_up
                && within.is_none()
                && call.code() == Some(0)
                && !matches!(call.name(), "clFinish" | "clFlush")
        })
    }

    /// The call that should have failed with one of `codes`.
    pub(crate) fn accepted_instead_of(&self, codes: &[i32], end: usize) -> Option<(usize, &Call)> {
        let Some(can_give) = sources_of(codes) else { return self.last_accepted(end) };
        self.calls_before(end).find(|(_, call)| can_give(call.name()) && call.code() == Some(0))
    }

    /// The first finding, if there is one.
    pub fn first_finding(&self) -> Option<Fault> {
        let found = self.steps.iter().enumerate().find_map(|(index, step)| match step.note()? {
            Note::Finding { message, refused } => Some((index, message, refused.as_ref())),
            _ => None,
        });
        let (end, message, refused) =
            found.or_else(|| self.unreported_failure().map(|it| (it.0, it.1, None)))?;
        let failed =
            self.steps[..end].iter().enumerate().rev().find_map(|(index, step)| match step.note()? {
                Note::Failed(text, check) if message.contains(text) => Some((index, check)),
                _ => None,
            });
        let rule = match (failed, refused) {
            (Some((index, check)), _) => self.rule_of(check, index),
            (None, Some((name, code))) => self.refusal(name, *code, end),
            (None, None) => self.early_return(end).or_else(|| self.open_calls(end).pop()),
        };
        let rules =
            rule.map_or_else(|| self.outputs(failed.map_or(end, |failed| failed.0)), |rule| vec![rule]);
        let end = rules.last().map_or(end, |rule| rule.0 + 1);
        Some(Fault { rules, end, is_loss: false })
    }

    /// A check that failed last of all, if the worker was lost while it released the case's objects.
    fn unreported_failure(&self) -> Option<(usize, &String)> {
        let index = self.steps.iter().rposition(|step| !step.is_clean_up)?;
        let Note::Failed(message, _) = self.steps[index].note()? else { return None };
        Some((index + 1, message))
    }

    /// The fault of a worker that died or hung at the end of this trace.
    pub fn loss(&self) -> Fault {
        let (end, mut rules) = (self.steps.len(), self.open_calls(self.steps.len()));
        if rules.is_empty() {
            rules.extend(self.last_accepted(end).map(|(index, _)| (index, Rule::Returns)));
        }
        Fault { rules, end, is_loss: true }
    }

    /// For a case that did not fail: the outputs that it found right after its last launch.
    pub fn last_checks(&self) -> Fault {
        let start =
            self.calls_before(self.steps.len()).find(|(_, call)| call.is_launch()).map_or(0, |it| it.0);
        let rules = self.right_loads().into_iter().filter(|(index, _)| *index > start);
        let rules = Vec::from_iter(rules.map(|(index, place)| (index, Rule::Bytes(place))));
        let end = rules.iter().map(|rule| rule.0 + 1).max().unwrap_or(self.steps.len());
        Fault { rules, end, is_loss: false }
    }

    /// Whether host threads raced before the fault, which no list of calls repeats.
    pub fn is_racing(&self, fault: &Fault) -> bool {
        self.steps[..fault.end].iter().any(|step| step.note() == Some(&Note::Racing))
    }

    /// The calls that had not returned at `end`. That of the case's own thread comes last.
    fn open_calls(&self, end: usize) -> Vec<(usize, Rule)> {
        let open =
            self.calls_before(end).filter(|(_, call)| call.end.as_ref().is_none_or(|it| it.steps > end));
        let mut open = Vec::from_iter(open.map(|(index, _)| (index, Rule::Returns)));
        open.sort_by_key(|&(index, _)| (self.steps[index].thread == 0, index));
        open
    }

    fn early_return(&self, end: usize) -> Option<(usize, Rule)> {
        let index =
            self.steps[..end].iter().rposition(|step| matches!(step.note(), Some(Note::Unblocked { .. })))?;
        (self.steps[index].note() == Some(&Note::Unblocked { waited: false }))
            .then_some((index, Rule::Blocks))
    }

    /// The last call of this name that gave `code`. Our own codes are no part of a trace.
    fn refused(&self, name: &str, code: i32, end: usize) -> Option<(usize, &Call)> {
        let is_ours = code < i32::MIN + 16;
        let calls = || {
            self.calls_before(end)
                .filter(|(_, call)| call.name() == name && (is_ours || call.code() == Some(code)))
        };
        calls().find(|(index, _)| !self.steps[*index].is_clean_up).or_else(|| calls().next())
    }

    fn refusal(&self, name: &str, code: i32, end: usize) -> Option<(usize, Rule)> {
        let (index, call) = self.refused(name, code, end)?;
        let rule = match code {
            WRONG_SIZE => Rule::AnswerSize(call.word("param_value_size").filter(|&room| room > 0)? as usize),
            ZERO => Rule::Answer(vec![1..=u64::MAX.into()]),
            NULL_HANDLE if name == "clCreateSubDevices" => return None,
            _ => Rule::Succeeds,
        };
        Some((index, rule))
    }

    /// `end` is where the check failed.
    fn rule_of(&self, check: &Check, end: usize) -> Option<(usize, Rule)> {
        Some(match check {
            Check::Codes { allowed, refused: None } => {
                (self.accepted_instead_of(allowed, end)?.0, Rule::Codes(allowed.clone()))
            }
            Check::Codes { allowed, refused: Some((name, code)) } => {
                (self.refused(name, *code, end)?.0, Rule::Codes(allowed.clone()))
            }
            Check::Bytes { got, right, in_any_order } => self.locate(got, right, *in_any_order, end)?,
            Check::Part { offset, right } => {
                (self.loads_before(end).next()?.0, Rule::Bytes(Place::new(*offset, right.clone())))
            }
            Check::Elements { what, total, first } => self.locate_elements(what, *total, first, end)?,
            Check::Answer { got, right } => (self.query_that_gave(got, end)?.0, Rule::Answer(right.clone())),
            Check::Size { got, right } => {
                let gave = |call: &Call| call.written("size_ret") == Some(*got as u64);
                (self.calls_before(end).find(|(_, call)| gave(call))?.0, Rule::AnswerSize(*right))
            }
            Check::Mapped { got, right } => {
                let gave =
                    |call: &Call| call.made().is_some_and(|id| self.objects[id].address == *got as u64);
                let (index, _) = self.calls_before(end).find(|(_, call)| gave(call))?;
                (index, Rule::MapsTo(self.address(index, *right as u64)?))
            }
            Check::Callback { registered_for, rule } => {
                (end, Rule::Callback(self.callback_against(rule, *registered_for, end)?, rule.clone()))
            }
        })
    }

    /// The last callback for this status that had broken `rule` by `end`.
    fn callback_against(&self, rule: &CallbackRule, registered_for: i32, end: usize) -> Option<Id> {
        let registered = self.calls_before(end).filter(|(_, call)| {
            call.code() == Some(0) && call.word("callback_type") == Some((registered_for as u32).into())
        });
        registered.filter_map(|(_, call)| call.object("pfn_notify")).find(|&id| {
            let mut given = self.steps[..end].iter().filter_map(|step| match step.act {
                Act::Callback(called, status) if called == id => status,
                _ => None,
            });
            match rule {
                CallbackRule::CalledOnce => given.count() != 1,
                CallbackRule::NotYetCalled => given.count() > 0,
                CallbackRule::Given(right) => given.any(|status| !right.contains(&status.max(-1))),
            }
        })
    }

    /// The last outputs before `end` that no check found right. An oracle that is given the same again gives the
    /// same verdict, unless it also looks at callbacks.
    fn outputs(&self, end: usize) -> Vec<(usize, Rule)> {
        let start = self.steps[..end].iter().rposition(|step| matches!(step.note(), Some(Note::Case(_))));
        let steps = start.unwrap_or(0)..end;
        if self
            .calls_before(end)
            .any(|(_, call)| call.object("pfn_notify").or(call.object("pfn_free_func")).is_some())
        {
            return Vec::new();
        }
        let right = Vec::from_iter(self.right_loads().into_iter().map(|(index, _)| index));
        let mut outputs = Vec::new();
        for index in steps.rev().filter(|index| !self.steps[*index].is_clean_up && !right.contains(index)) {
            let is_output = match &self.steps[index].act {
                Act::Load(..) => true,
                // Limits and names that a case asked for on its way are not what it judged.
                Act::Call(call) if call.end.as_ref().is_some_and(|end| !end.answer.is_empty()) => {
                    outputs.is_empty()
                        || matches!(call.name(), "clGetKernelSubGroupInfo" | "clGetEventProfilingInfo")
                }
                // The case went on after those before, so they were not its last look.
                Act::Call(call) if outputs.is_empty() && (call.made().is_some() || call.is_launch()) => break,
                _ => false,
            };
            outputs.extend((is_output && outputs.len() < MOST_OUTPUTS).then_some((index, Rule::Differs)));
        }
        outputs.reverse();
        outputs
    }
}

/// The functions that give `codes`, where other calls may follow before the result is judged: times are asked for
/// early, and an event fails while a call blocks.
fn sources_of(codes: &[i32]) -> Option<fn(&str) -> bool> {
    match codes {
        [CL_PROFILING_INFO_NOT_AVAILABLE] => Some(|name| name == "clGetEventProfilingInfo"),
        [CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST] => {
            Some(|name| name.starts_with("clEnqueue") || name == "clWaitForEvents")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_call_that_fails_an_event_is_not_the_one_that_waits_for_it() {
        let can_give = sources_of(&[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST]).unwrap();
        assert!(can_give("clEnqueueSVMMemcpy") && !can_give("clSetUserEventStatus"));
    }
}
