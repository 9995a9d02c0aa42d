//! The steps of a trace as a C program.

use super::{Subject, claims, support, text};
use anyhow::Result;
use harness::{
    base::{Impact, trace::Note},
    cl::trace::{Act, Arg, Breadth, Call, Class, Fault, Id, Rule, Trace, code_name},
    types::ScalarTy,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

/// When another thread sets a user event that a call has waited for, unless the case says.
const DELAY: Duration = Duration::from_millis(100);

/// The files of a program by name, of which the last is `repro.c`.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Program {
    pub files: Files,
    pub calls: usize,
}

pub struct Writer<'a> {
    pub trace: &'a Trace,
    pub fault: &'a Fault,
    kept: BTreeSet<usize>,
    /// The objects that any kept step uses, those that the host reads or writes, and those that have been named.
    pub used: BTreeSet<Id>,
    pub touched: BTreeSet<Id>,
    pub named: BTreeSet<Id>,
    /// Those that are no objects, with their types.
    pub variables: BTreeSet<(&'static str, String)>,
    pub arrays: Vec<(String, (ScalarTy, Vec<String>))>,
    pub files: Files,
    /// The bytes that a right answer to the present query may take.
    pub room: u64,
    /// Whether something invalid has been done, after which a correct driver may refuse any call.
    pub is_spoilt: bool,
    /// The statements of `main` and of each callback, and whose are being written.
    bodies: BTreeMap<Option<Id>, Vec<String>>,
    within: Option<Id>,
    /// The callbacks that the driver has called, and that `main` has not yet waited for.
    called: BTreeSet<Id>,
    /// The steps that set a user event, and are left to another thread.
    delegated: BTreeSet<usize>,
}

pub fn write(subject: &Subject, breadth: Breadth) -> Result<Program> {
    let Subject { trace, fault, outcome, .. } = subject;
    let kept = trace.slice(fault, breadth);
    let steps = || kept.iter().map(|&index| &trace.steps[index]);
    // A correct driver refuses some command of such a case, and the trace does not tell which.
    let is_misuse = fault.is_loss && outcome.findings().iter().any(|it| it.impact == Impact::Misuse);
    let mut writer = Writer {
        trace,
        fault,
        kept: kept.iter().copied().collect(),
        used: steps().flat_map(|step| step.uses()).collect(),
        touched: steps().filter(|step| step.call().is_none()).flat_map(|step| step.uses()).collect(),
        named: BTreeSet::new(),
        variables: BTreeSet::new(),
        arrays: Vec::new(),
        files: Vec::new(),
        room: 0,
        is_spoilt: is_misuse,
        bodies: BTreeMap::new(),
        within: None,
        called: BTreeSet::new(),
        delegated: BTreeSet::new(),
    };
    kept.iter().try_for_each(|&index| writer.step(index, is_misuse))?;
    writer.within = None;
    let calls = Vec::from_iter(steps().filter_map(|step| step.call()));
    if fault.is_loss && breadth != Breadth::All && calls.iter().all(|call| call.name() != "clCreateUserEvent")
    {
        // What ended the worker may have been a running command.
        for queue in BTreeSet::from_iter(calls.iter().filter_map(|call| call.object("queue"))) {
            writer.line(format!("clFinish({});", trace.objects[queue].name));
        }
    }
    writer.conclusion(outcome.status.is_failure());
    let (facts, repro_c) = (facts(subject) + &claims::definition(subject, &calls), writer.source());
    let case_h =
        format!("{facts}\n{}\n{}", support::used_by(&[&facts, &repro_c]), writer.array_definitions());
    writer.files.extend([("case.h".into(), case_h.into()), ("repro.c".into(), repro_c.into())]);
    Ok(Program { files: writer.files, calls: calls.len() })
}

fn facts(subject: &Subject) -> String {
    let strings = [
        ("CASE", &*subject.name),
        ("CLAIM", &subject.claim),
        ("CLAUSE", &subject.clause),
        ("FINDING", subject.outcome.summary()),
        ("SEEN_ON_DEVICE", &subject.device.name),
        ("SEEN_ON_DRIVER", &subject.device.driver_version),
    ];
    let defines =
        String::from_iter(strings.map(|(name, words)| format!("#define {name} {}\n", text::literal(words))));
    let seconds = subject.deadline.as_secs_f32().ceil() as u32;
    format!(
        "/* The case of repro.c, then helpers, then the data. */\n{defines}#define DEADLINE {seconds} /* seconds per call */\n"
    )
}

/// Whole milliseconds, rounded up to a power of two so that two runs give the same program.
fn milliseconds(time: Duration) -> u128 {
    time.as_millis().max(16).next_power_of_two()
}

impl Writer<'_> {
    pub fn line(&mut self, line: impl Into<String>) {
        self.bodies.entry(self.within).or_default().push(line.into());
    }

    /// The name of an object, which makes it a variable.
    pub fn name(&mut self, id: Id) -> String {
        self.named.insert(id);
        self.trace.objects[id].name.clone()
    }

    fn step(&mut self, index: usize, is_misuse: bool) -> Result<()> {
        let (step, fault) = (&self.trace.steps[index], self.fault);
        self.within = step.within;
        let made_in = |id: &Id| self.trace.steps[self.trace.objects[*id].made_by?].within;
        let makers =
            Vec::from_iter(step.uses().iter().filter_map(made_in).filter(|&id| Some(id) != step.within));
        self.await_callbacks(|id| makers.contains(id));
        let rules = Vec::from_iter(fault.rules.iter().filter(|rule| rule.0 == index).map(|rule| &rule.1));
        match &step.act {
            Act::Call(_) if self.delegated.contains(&index) => self.line("await_setter();"),
            // The case has abandoned this call on a thread of its own.
            Act::Call(Call { end: None, .. }) if rules.is_empty() => {}
            Act::Call(call) => {
                self.delegate(index, call.end.as_ref().map_or(usize::MAX, |end| end.steps), DELAY);
                let may_fail = is_misuse && (call.is_command() || !rules.is_empty())
                    || !fault.is_loss && rules == [&Rule::Returns];
                self.statement(call, rules.first().copied(), may_fail)?;
            }
            Act::Host(id, contents) => {
                let ([data, size], name) = (self.data("data", &contents.data)?, self.name(*id));
                self.line(format!("{name} = host_memory({}, {data}, {size});", contents.data.len));
            }
            Act::Store(at, contents) => {
                let ([data, size], at) = (self.data("data", &contents.data)?, self.arg(at));
                self.line(format!("store({at}, {}, {data}, {size});", contents.data.len));
            }
            Act::Load(at, contents) => {
                if let Some((_, what)) = self.trace.premise(fault).filter(|premise| premise.0 == index) {
                    let ([data, size], at) = (self.data("premise", &contents.data)?, self.arg(at));
                    let words = text::literal(&format!("{what} is not what it was when the case ran"));
                    let len = contents.data.len;
                    self.line(format!(
                        "if (!holds({at}, {len}, {data}, {size}))\n    verdict(UNDECIDED, \"%s\", {words});"
                    ));
                }
            }
            Act::Callback(id, _) => _ = self.called.insert(*id),
            Act::Note(Note::Awaited(_)) if !self.called.is_empty() => self.await_callbacks(|_| true),
            // The check of a callback waits for it.
            Act::Note(Note::Awaited(_))
                if fault.rules.iter().any(|rule| matches!(rule.1, Rule::Callback(..))) => {}
            Act::Note(Note::Pause(time) | Note::Awaited(time)) => {
                self.line_once(format!("sleep_ms({});", milliseconds(*time)))
            }
            Act::Note(Note::MustBlock(delay)) => self.delegate(index, usize::MAX, *delay),
            Act::Note(_) => {}
        }
        rules.into_iter().try_for_each(|rule| self.check(index, rule))
    }

    /// A call that no rule judges must succeed again, unless it `may_fail`.
    fn statement(&mut self, call: &Call, rule: Option<&Rule>, may_fail: bool) -> Result<()> {
        self.room = 0;
        match (call.code(), rule) {
            (None, _) => self.line("/* When the case ran, this did not return. */"),
            (_, Some(rule)) => self.prepare(call, rule),
            (Some(0), _) => {}
            (Some(code), _) => self.line(format!("/* When the case ran, this gave {}. */", code_name(code))),
        }
        let is_judged =
            rule.is_some_and(|rule| !matches!(rule, Rule::Differs | Rule::Returns | Rule::MapsTo(_)));
        self.call(call, call.code().unwrap_or(0) == 0 && !is_judged && !may_fail)?;
        let fails_event = call.word("execution_status").is_some_and(|status| (status as i32) < 0);
        self.is_spoilt |= fails_event || call.code() != Some(0);
        Ok(())
    }

    /// Adds a line, unless it is the last one already.
    fn line_once(&mut self, line: String) {
        if self.bodies.get(&self.within).and_then(|body| body.last()) != Some(&line) {
            self.line(line);
        }
    }

    pub fn await_callback(&mut self, id: Id) {
        let line = format!("await_callback(&{});", self.name(id));
        self.line_once(line);
    }

    fn await_callbacks(&mut self, is_wanted: impl Fn(&Id) -> bool) {
        for id in
            Vec::from_iter(self.called.iter().copied().filter(|id| self.within.is_none() && is_wanted(id)))
        {
            self.called.remove(&id);
            self.await_callback(id);
        }
    }

    /// If another thread set a user event between these steps, the first of them may have waited for that.
    fn delegate(&mut self, start: usize, end: usize, delay: Duration) {
        let steps = &self.trace.steps;
        let setting = steps.iter().enumerate().take(end).skip(start).find_map(|(index, step)| {
            let call = step.call().filter(|_| step.thread != steps[start].thread && step.within.is_none())?;
            Some((index, call.object("user_event")?, call.arg("execution_status")?))
        });
        if let Some((index, event, status)) = setting
            && self.named.contains(&event)
            && (self.kept.contains(&index) || index >= self.fault.end)
            && self.delegated.insert(index)
        {
            let [event, status] = [&Arg::Object(event), status].map(|arg| self.arg(arg));
            self.is_spoilt |= status != "CL_COMPLETE";
            self.line(format!("set_after_ms({}, {event}, {status});", milliseconds(delay)));
        }
    }

    /// The statements that find the objects which no call makes.
    fn beginning(&mut self) -> Vec<String> {
        let objects = &self.trace.objects;
        let found = |class| {
            (0..objects.len()).filter(move |&id| objects[id].class == class && objects[id].made_by.is_none())
        };
        self.named.extend(found(Class::Device).next());
        let devices = found(Class::Device).enumerate().map(|(nth, id)| match nth {
            0 => (id, "start(argc, argv)".into()),
            _ => (id, format!("beside(device1, {nth})")),
        });
        let platforms = found(Class::Platform).map(|id| (id, "platform_of(device1)".into()));
        let named = devices.chain(platforms).filter(|(id, _)| self.named.contains(id));
        let bodies = self.bodies.keys().flatten().map(|&id| format!("{0}.body = in_{0};", objects[id].name));
        named
            .map(|(id, value): (_, String)| format!("{} = {value};", objects[id].name))
            .chain(bodies)
            .collect()
    }

    fn source(&mut self) -> String {
        let (beginning, objects) = (self.beginning(), &self.trace.objects);
        self.bodies.entry(None).or_default().splice(..0, beginning);
        let named = self.named.iter().map(|&id| (objects[id].class.c_type(), objects[id].name.clone()));
        let mut variables = BTreeMap::<_, Vec<_>>::new();
        for (ty, name) in named.chain(self.variables.iter().cloned()) {
            let (ty, name) = ty.strip_suffix(" *").map_or((ty, name.clone()), |ty| (ty, format!("*{name}")));
            variables.entry(ty).or_default().push(name);
        }
        let variables =
            variables.iter().map(|(ty, names)| text::wrapped(&format!("static {ty} "), names, ";\n"));
        let functions = self.bodies.iter().rev().map(|(id, body)| {
            let head = id.map_or("int main(int argc, char **argv)".into(), |id| {
                format!("static void in_{}(void)", objects[id].name)
            });
            let lines =
                body.iter().flat_map(|statement| statement.lines()).map(|line| format!("    {line}\n"));
            format!("\n{head}\n{{\n{}}}\n", String::from_iter(lines))
        });
        format!("{}{}{}", include_str!("head.c"), String::from_iter(variables), String::from_iter(functions))
    }
}
