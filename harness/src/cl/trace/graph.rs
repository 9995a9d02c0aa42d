//! What the steps of a trace depend on: shared storage, kernels' arguments, and the order of queues.

use super::{
    kind::{Class, Kind, Set},
    step::{Act, Arg, Call, Id, Trace},
};
use crate::cl::consts::*;
use regex::bytes::Regex;
use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

pub(super) struct Graph<'a> {
    trace: &'a Trace,
    /// Per object, another with the same storage, or itself.
    alias: Vec<Id>,
    /// Objects, and the steps that change them.
    pub changes: Vec<(Id, usize)>,
    /// Per step, the arguments that were set for its kernel.
    pub arguments: HashMap<usize, Vec<usize>>,
    bound: HashMap<Id, BTreeMap<(bool, u64), usize>>,
    /// The runs of steps from an idle queue to an idle queue, and the unfinished one of each queue.
    pub runs: Vec<Vec<usize>>,
    pub unfinished: HashMap<Id, usize>,
}

impl<'a> Graph<'a> {
    /// Of the first `end` steps.
    pub fn new(trace: &'a Trace, end: usize) -> Self {
        let mut graph = Self {
            trace,
            alias: (0..trace.objects.len()).collect(),
            changes: Vec::new(),
            arguments: HashMap::new(),
            bound: HashMap::new(),
            runs: Vec::new(),
            unfinished: HashMap::new(),
        };
        (0..end).for_each(|index| graph.add(index));
        graph
    }

    pub fn storage(&self, mut id: Id) -> Id {
        while self.alias[id] != id {
            id = self.alias[id];
        }
        id
    }

    fn share(&mut self, ids: impl IntoIterator<Item = Id>) {
        let roots = Vec::from_iter(ids.into_iter().map(|id| self.storage(id)));
        roots.iter().for_each(|&root| self.alias[root] = *roots.iter().min().unwrap_or(&root));
    }

    fn maker(&self, id: Id) -> Option<&'a Call> {
        self.trace.steps[self.trace.objects[id].made_by?].call()
    }

    fn queue_has(&self, queue: Id, flag: u64) -> bool {
        let name = Set::QueueFlags.name(flag);
        let has = |arg: &Arg| matches!(arg, Arg::Named(flags) if flags.contains(&name));
        match self.maker(queue).and_then(|call| call.arg("properties")) {
            Some(Arg::List(_, items)) => items.iter().any(has),
            other => other.is_some_and(has),
        }
    }

    /// The program of a kernel, if it may have variables that outlive a launch.
    fn program_with_state(&self, kernel: Id) -> Option<Id> {
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^(volatile )?(__)?global |\bstatic (volatile )?(__)?global ")
                .expect("a valid pattern")
        });
        let maker = self.maker(kernel)?;
        let Some(program) = maker.object("program") else {
            return self.program_with_state(maker.object("kernel")?);
        };
        let source = self.maker(program)?.arg("strings");
        (!matches!(source, Some(Arg::Value(it)) if !VARIABLE.is_match(&it.data.pattern))).then_some(program)
    }

    fn add(&mut self, index: usize) {
        let step = &self.trace.steps[index];
        let changed = match &step.act {
            Act::Host(id, contents) => {
                self.share([*id].into_iter().chain(contents.pointees.iter().copied()));
                Vec::new()
            }
            Act::Store(at, contents) => {
                self.share([at.objects(), contents.pointees.clone()].concat());
                at.objects()
            }
            Act::Call(call) if call.is_query() || call.is_of_lifetime() => return self.bind(index, call),
            Act::Call(call) => {
                self.bind(index, call);
                self.enqueue(index, call);
                self.changed_by(index, call)
            }
            _ => return,
        };
        self.changes.extend(changed.into_iter().chain(step.within).map(|id| (id, index)));
    }

    fn bind(&mut self, index: usize, call: &Call) {
        let Some(kernel) = call.object("kernel") else { return };
        let bound = self.bound.entry(kernel).or_default();
        if call.name().starts_with("clSetKernel") {
            let slot =
                call.word("arg_index").map_or((true, call.word("param_name").unwrap_or(0)), |it| (false, it));
            // A refused argument leaves the one before it in force.
            bound.insert(if call.code() == Some(0) { slot } else { (true, u64::MAX - index as u64) }, index);
        } else {
            self.arguments.insert(index, bound.values().copied().collect());
            let copy = bound.clone();
            self.bound.extend(call.made().map(|clone| (clone, copy)));
        }
    }

    fn enqueue(&mut self, index: usize, call: &Call) {
        let is_in_order = |queue| !self.queue_has(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let (queues, ends) = match (call.object("queue"), call.name()) {
            (Some(queue), "clFinish") => (vec![queue], true),
            (Some(queue), _) => {
                (vec![queue], call.word("blocking").is_some_and(|it| it != 0) && is_in_order(queue))
            }
            (None, "clWaitForEvents") => {
                let events = call.arg("wait_list").map(Arg::objects).unwrap_or_default();
                let makers =
                    Vec::from_iter(events.iter().filter_map(|&event| self.trace.objects[event].made_by));
                let is_last = |run: &[usize]| run.last().is_some_and(|last| makers.contains(last));
                let awaited = self
                    .unfinished
                    .iter()
                    .filter(|(queue, run)| is_in_order(**queue) && is_last(&self.runs[**run]));
                (awaited.map(|(queue, _)| *queue).collect(), true)
            }
            _ => return,
        };
        for queue in queues {
            let run = *self.unfinished.entry(queue).or_insert(self.runs.len());
            self.runs.resize(self.runs.len().max(run + 1), Vec::new());
            self.runs[run].push(index);
            if ends && call.code() == Some(0) {
                self.unfinished.remove(&queue);
            }
        }
    }

    fn changed_by(&mut self, index: usize, call: &Call) -> Vec<Id> {
        let objects = &self.trace.objects;
        let is_data = |id: &Id| objects[*id].class.holds_data();
        if let Some(made) = call.made() {
            let is_copy =
                call.word("host_ptr").is_some() && call.word("flags").unwrap_or(0) & CL_MEM_USE_HOST_PTR == 0;
            let under = call
                .params()
                .filter(|param| !(is_copy && param.0 == "host_ptr"))
                .flat_map(|it| it.2.objects());
            self.share(under.filter(is_data).chain([made]));
            if self.queue_has(made, CL_QUEUE_ON_DEVICE) {
                return Vec::from_iter(call.object("context"));
            }
        }
        let is_changed = |name: &str, kind| match kind {
            Kind::Handle(Class::Event) | Kind::Handles(Class::Event, _) => true,
            Kind::Handle(Class::Program) => call.arg("options").is_some(),
            Kind::Handle(Class::Context | Class::Buffer) if call.name().starts_with("clSet") => true,
            Kind::Handle(Class::Buffer | Class::Image) | Kind::Handles(Class::Buffer, _) => {
                call.is_command() && !name.starts_with("src_")
            }
            _ => matches!(kind, Kind::Address | Kind::Addresses(_)),
        };
        let mut changed =
            Vec::from_iter(call.params().filter(|it| is_changed(it.0, it.1)).flat_map(|it| it.2.objects()));
        if let Some(kernel) = call.object("kernel").filter(|_| call.is_launch()) {
            changed.extend(
                self.arguments[&index].iter().flat_map(|&set| self.trace.steps[set].uses()).filter(is_data),
            );
            changed.extend(self.program_with_state(kernel));
        }
        changed
    }
}
