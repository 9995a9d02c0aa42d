//! A trace as text: a line per step.

use super::{
    fault::Fault,
    kind::{Kind, Set, code_name},
    resolve::Resolver,
    slice::Breadth,
    step::{Act, Arg, Call, Object, Step, Trace},
};
use crate::{
    base::{
        Evidence,
        trace::{self, Entry, Note},
    },
    cl::{error::NULL_HANDLE, error_name},
    types::ScalarTy,
};
use std::io::Write;

/// The most items of a list, and characters of a text, that a line shows.
const ITEMS: usize = 8;
const CHARACTERS: usize = 200;
/// The most lines that [`Trace::leading_calls`] gives.
const LEADING: usize = 12;
/// The most bytes of [`Trace::text`].
const MOST_TEXT: usize = 256 << 10;

/// An argument or an answer.
pub(super) fn show(objects: &[Object], arg: &Arg) -> String {
    let braced = |count: usize, items: &mut dyn Iterator<Item = String>| {
        let more = (count > ITEMS).then(|| format!("and {} more", count - ITEMS));
        format!("{{{}}}", Vec::from_iter(items.take(ITEMS).chain(more)).join(", "))
    };
    match arg {
        Arg::Null => "NULL".into(),
        Arg::Number(number) if *number >> 40 != 0 => format!("{number:#x}"),
        Arg::Number(number) => number.to_string(),
        Arg::Named(name) => name.clone(),
        Arg::Object(id) | Arg::Address(id, 0) => objects[*id].name.clone(),
        Arg::Address(id, offset) => format!("{} + {offset}", objects[*id].name),
        Arg::Text(text) => format!("{:?}", format!("{text:.CHARACTERS$}")),
        Arg::List("", items) if items.len() == 1 => show(objects, &items[0]),
        Arg::List(_, items) => braced(items.len(), &mut items.iter().map(|item| show(objects, item))),
        Arg::Fields(_, fields) => braced(
            fields.len(),
            &mut fields.iter().map(|(name, arg)| format!("{name}={}", show(objects, arg))),
        ),
        Arg::Value(contents) => {
            let ty = element_type(&contents.data);
            let bytes = contents.data.bytes().unwrap_or_default();
            braced(bytes.len() / ty.size(), &mut bytes.chunks_exact(ty.size()).map(|value| ty.show(value)))
        }
        Arg::Out(written) => written.as_ref().map_or("nothing".into(), |written| show(objects, written)),
    }
}

/// The type of the elements of `data`; bytes, if it has none or is not a whole number of them.
pub fn element_type(data: &trace::Data) -> ScalarTy {
    let fits = |ty: &&ScalarTy| ty.name() == data.element && data.len.is_multiple_of(ty.size());
    ScalarTy::ALL.iter().find(fits).copied().unwrap_or(ScalarTy::Uchar)
}

/// The function and what it is given, without the arguments that say nothing.
fn beginning(objects: &[Object], call: &Call) -> String {
    let listed = |name| matches!(call.arg(name), Some(Arg::List(_, events)) if !events.is_empty());
    let is_plain_list = listed("wait_list") || call.word("num_events") == call.word("wait_list");
    let shown = call.params().filter_map(|(name, kind, arg)| match (kind, arg) {
        (Kind::UserData | Kind::Opaque | Kind::Listed(_) | Kind::Module(_), _)
        | (Kind::Callback, Arg::Null) => None,
        _ if kind.is_written() => None,
        _ if is_plain_list && (name == "num_events" || name == "wait_list" && *arg == Arg::Null) => None,
        (Kind::Handle(_), Arg::Object(_)) if !name.starts_with("dst_") => Some(show(objects, arg)),
        _ if name == "param_name" => Some(show(objects, arg)),
        _ => Some(format!("{name}={}", show(objects, arg))),
    });
    format!("{}({})", call.name(), Vec::from_iter(shown).join(", "))
}

fn ending(objects: &[Object], call: &Call) -> String {
    let Some(end) = &call.end else { return " did not return".into() };
    let code = match end.code {
        NULL_HANDLE => "NULL".into(),
        ..-2000 if end.code < i32::MIN + 16 => error_name(end.code),
        0 if call.function.makes.is_some() && end.made.is_none() => error_name(NULL_HANDLE),
        code => code_name(code),
    };
    let results = call.params().filter(|_| end.code == 0).filter_map(|(name, _, arg)| {
        Some(format!("{}={}", name.replace("param_value", "answer"), show(objects, arg.written()?)))
    });
    let made = end.made.map(|id| objects[id].name.clone());
    let code = (made.is_none() || end.code != 0).then_some(code);
    format!(" = {}", Vec::from_iter(made.into_iter().chain(code).chain(results)).join(", "))
}

fn note(note: &Note) -> Option<String> {
    Some(match note {
        Note::Case(name) => format!("case {name}"),
        Note::Pause(time) => format!("the host sleeps for {time:.0?}"),
        Note::Awaited(time) => format!("the host has polled for {time:.0?}"),
        Note::MustBlock(time) => format!("another thread will set a user event in {time:.0?}"),
        Note::Unblocked { waited: false } => "that user event is not yet set".into(),
        Note::Racing => "the host uses threads or atomics, whose loads and stores are not traced".into(),
        Note::Finding { message, .. } => {
            format!("finding: {}", message.lines().next().unwrap_or_default().escape_debug())
        }
        _ => return None,
    })
}

/// The line of a step up to a call's results, if it has one.
fn opening(objects: &[Object], step: &Step) -> Option<String> {
    let text = match &step.act {
        Act::Call(call) => beginning(objects, call),
        Act::Host(id, contents) => {
            format!("{} = {} bytes of host memory", objects[*id].name, contents.data.len)
        }
        Act::Store(at, contents) => {
            format!("the host writes {} bytes at {}", contents.data.len, show(objects, at))
        }
        Act::Load(at, contents) => {
            format!("the host reads {} bytes at {}", contents.data.len, show(objects, at))
        }
        Act::Callback(id, None) => format!("the driver calls {}", objects[*id].name),
        Act::Callback(id, Some(status)) => {
            format!(
                "the driver calls {} with {}",
                objects[*id].name,
                Set::Status.name((*status as u32).into())
            )
        }
        Act::Note(it) => format!("# {}", note(it)?),
    };
    let thread = (step.thread > 0).then(|| format!("thread {}", step.thread + 1));
    let places =
        Vec::from_iter(thread.into_iter().chain(step.within.map(|id| format!("in {}", objects[id].name))));
    Some(if places.is_empty() { text } else { format!("[{}] {text}", places.join(", ")) })
}

impl Trace {
    pub fn line(&self, step: &Step) -> Option<String> {
        let end = step.call().map(|call| ending(&self.objects, call));
        Some(opening(&self.objects, step)? + &end.unwrap_or_default())
    }

    /// Every step. Of a long trace, the end.
    pub fn text(&self) -> String {
        let lines = Vec::from_iter(self.steps.iter().filter_map(|step| self.line(step)));
        let runs = lines.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => format!("{}\n", run[0]),
            count => format!("{} ({count} times)\n", run[0]),
        });
        let (runs, mut bytes) = (Vec::from_iter(runs), 0);
        let cut = runs.iter().rposition(|line| {
            bytes += line.len();
            bytes > MOST_TEXT
        });
        let gap =
            if self.has_gap || cut.is_some() { "# there were too many steps to keep them all\n" } else { "" };
        gap.to_owned() + &runs[cut.map_or(0, |cut| cut + 1)..].concat()
    }

    /// Puts the trace into `evidence`, and the calls that led to `fault`.
    pub fn add_to(&self, evidence: &mut Evidence, fault: Option<&Fault>) {
        if self.steps.iter().any(|step| step.call().is_some()) {
            evidence.calls = fault.map(|fault| self.leading_calls(fault)).unwrap_or_default();
            evidence.trace = self.text();
        }
    }

    /// The last calls that the fault depends on, and then the one that went wrong.
    fn leading_calls(&self, fault: &Fault) -> Vec<String> {
        let is_told = |&index: &usize| match &self.steps[index].act {
            Act::Call(_) | Act::Store(..) | Act::Callback(..) => Some(index) != fault.culprit(),
            _ => false,
        };
        let leading = Vec::from_iter(self.slice(fault, Breadth::Needed).into_iter().filter(is_told));
        let steps = Vec::from_iter(leading.into_iter().chain(fault.culprit()));
        steps[steps.len().saturating_sub(LEADING)..]
            .iter()
            .filter_map(|&index| self.line(&self.steps[index]))
            .collect()
    }
}

/// Prints each step of this process on standard error as it begins, and a call's results as it ends.
pub(crate) fn print_live() {
    let (mut resolver, mut unfinished) = (Resolver::default(), None);
    trace::watch(move |record| {
        if matches!(record.entry, Entry::Note(Note::Case(_))) {
            // Objects are numbered as in the case's evidence.
            resolver = Resolver::default();
        }
        let begun = resolver.steps.len();
        let Some(index) = resolver.take(record) else { return };
        let (objects, step) = (&resolver.objects.all, &resolver.steps[index]);
        let Some(opening) = opening(objects, step) else { return };
        let before = unfinished.take();
        let fresh = if before.is_some() { " ...\n" } else { "" };
        let text = match step.call() {
            None => format!("{fresh}{opening}\n"),
            Some(_) if index == begun => {
                unfinished = Some(index);
                format!("{fresh}{opening}")
            }
            Some(call) if before == Some(index) => format!("{}\n", ending(objects, call)),
            Some(call) => format!("{fresh}... {opening}{}\n", ending(objects, call)),
        };
        let _ = std::io::stderr().write_all(text.as_bytes());
    });
}
