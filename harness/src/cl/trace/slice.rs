//! The steps that a fault needs.
//!
//! A slice must not fail on a correct driver for want of a step. So with an object
//! it keeps all that changes the object or its storage. With a command it keeps all that was in the command's
//! queue at the same time, up to the call that waited for it.

use super::{
    fault::{Fault, Rule},
    graph::Graph,
    step::{Act, Arg, Id, Trace},
};
use crate::base::trace::Note;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// What the fault depends on.
    Needed,
    /// Every step but queries and tidying up, for a fault that depends on the driver's own state.
    Made,
    All,
}

impl Trace {
    /// The indices of the steps that a program repeats to show `fault`, in order.
    pub fn slice(&self, fault: &Fault, breadth: Breadth) -> Vec<usize> {
        let mut graph = Graph::new(self, fault.end);
        let mut changers = HashMap::<Id, Vec<usize>>::new();
        graph
            .changes
            .iter()
            .for_each(|&(id, index)| changers.entry(graph.storage(id)).or_default().push(index));
        let mut runs_of = HashMap::<usize, Vec<usize>>::new();
        for (run, steps) in graph.runs.iter().enumerate() {
            steps.iter().for_each(|&index| runs_of.entry(index).or_default().push(run));
        }

        let (mut kept, mut needed, mut todo) =
            (vec![false; fault.end], HashSet::new(), self.seeds(fault, breadth));
        if fault.is_loss || fault.rules.is_empty() {
            // A command that was still running may be the cause.
            todo.extend(graph.unfinished.values().flat_map(|&run| &graph.runs[run]));
        }
        while let Some(index) = todo.pop() {
            if index >= fault.end || std::mem::replace(&mut kept[index], true) {
                continue;
            }
            let step = &self.steps[index];
            let made = step.call().into_iter().flat_map(|call| call.made().into_iter().chain(call.event()));
            for id in step.uses().into_iter().chain(made).filter(|&id| needed.insert(id)) {
                todo.extend(self.objects[id].made_by);
                todo.extend(changers.remove(&graph.storage(id)).unwrap_or_default());
            }
            todo.extend(graph.arguments.get(&index).into_iter().flatten());
            for &run in runs_of.get(&index).into_iter().flatten() {
                todo.append(&mut graph.runs[run]);
            }
        }

        // A late callback is due only once its event is released, and a count of references counts these calls.
        let is_counted = |index: usize| self.steps[index].call().and_then(|call| call.arg("param_name"));
        let has_lifetimes = fault.rules.iter().any(|(index, rule)| {
            matches!(rule, Rule::Callback(..))
                || matches!(is_counted(*index), Some(Arg::Named(query)) if query.ends_with("REFERENCE_COUNT"))
        });
        let is_beside = |index: usize| match &self.steps[index].act {
            Act::Callback(id, _) => needed.contains(id),
            Act::Note(Note::Pause(_) | Note::Awaited(_) | Note::MustBlock(_) | Note::Unblocked { .. }) => {
                true
            }
            Act::Call(call) if call.is_of_lifetime() && has_lifetimes => {
                self.steps[index].uses().iter().all(|id| needed.contains(id))
            }
            _ => false,
        };
        (0..fault.end).filter(|&index| kept[index] || is_beside(index)).collect()
    }

    fn seeds(&self, fault: &Fault, breadth: Breadth) -> Vec<usize> {
        let mut seeds = Vec::from_iter(fault.rules.iter().map(|rule| rule.0));
        for (index, rule) in &fault.rules {
            let mut objects = Vec::new();
            match rule {
                Rule::Callback(id, _) => objects.push(*id),
                Rule::MapsTo(right) => objects.extend(right.objects()),
                Rule::Answer(right) => {
                    objects.extend(right.iter().flat_map(|it| self.answer(*index, *it.start()).objects()))
                }
                Rule::Blocks => {
                    let start = self.steps[..*index]
                        .iter()
                        .rposition(|it| matches!(it.note(), Some(Note::MustBlock(_))));
                    seeds.extend(start.unwrap_or(*index)..*index);
                }
                // What makes a build invalid may be a kernel.
                Rule::Codes(_)
                    if self.steps[*index].call().is_some_and(|call| call.arg("options").is_some()) =>
                {
                    seeds.extend(
                        self.calls_before(*index).filter(|it| it.1.name() == "clCreateKernel").map(|it| it.0),
                    );
                }
                _ => {}
            }
            seeds.extend(objects.into_iter().filter_map(|id| self.objects[id].made_by));
        }
        seeds.extend(self.premise(fault).map(|premise| premise.0));
        let is_made = |index: &usize| match &self.steps[*index].act {
            Act::Call(call) if call.is_query() => false,
            Act::Call(_) | Act::Store(..) => breadth == Breadth::All || !self.steps[*index].is_clean_up,
            _ => false,
        };
        if breadth != Breadth::Needed || fault.rules.is_empty() {
            seeds.extend((0..fault.end).filter(is_made));
        }
        seeds
    }

    /// The last load that the right results follow from, with its name.
    pub fn premise(&self, fault: &Fault) -> Option<(usize, &str)> {
        fault.rules.iter().find(|rule| matches!(rule.1, Rule::Bytes(_) | Rule::Elements(_)))?;
        self.steps[..fault.end].iter().enumerate().rev().find_map(|(index, step)| {
            let Note::Premise(what) = step.note()? else { return None };
            Some((
                self.steps[..index].iter().rposition(|step| matches!(step.act, Act::Load(..)))?,
                what.as_str(),
            ))
        })
    }
}
