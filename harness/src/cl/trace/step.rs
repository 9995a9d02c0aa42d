//! A trace as it is read: steps on named objects.

use super::{
    functions::Function,
    kind::{Class, Kind},
};
use crate::base::trace::{Data, Note};

/// An index into [`Trace::objects`].
pub type Id = usize;

#[derive(Debug, Default)]
pub struct Trace {
    pub objects: Vec<Object>,
    /// In the order in which they began.
    pub steps: Vec<Step>,
    /// Whether some steps are missing, since there were too many.
    pub has_gap: bool,
}

#[derive(Debug)]
pub struct Object {
    /// Such as `buffer2`.
    pub name: String,
    pub class: Class,
    /// Its handle, or where its bytes began.
    pub address: u64,
    pub len: u64,
    /// The step that made it, unless it is older than the trace.
    pub made_by: Option<usize>,
}

#[derive(Debug)]
pub struct Step {
    /// Counted from 0, in the order of their first steps.
    pub thread: usize,
    /// The callback in whose body it happened.
    pub within: Option<Id>,
    pub is_clean_up: bool,
    pub act: Act,
}

#[derive(Debug)]
pub enum Act {
    Call(Call),
    /// Host memory is allocated, and holds this.
    Host(Id, Contents),
    Store(Arg, Contents),
    Load(Arg, Contents),
    /// The driver calls a callback, with this status.
    Callback(Id, Option<i32>),
    Note(Note),
}

/// Data, and the allocations that pointers in it lead to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub data: Data,
    pub pointees: Vec<Id>,
}

#[derive(Debug)]
pub struct Call {
    pub function: &'static Function,
    pub args: Vec<Arg>,
    /// The arguments' bits.
    pub words: Vec<u64>,
    /// None if it never returned.
    pub end: Option<End>,
}

#[derive(Debug)]
pub struct End {
    pub code: i32,
    pub made: Option<Id>,
    /// The bytes that a query wrote.
    pub answer: Vec<u8>,
    /// How many steps had begun by then.
    pub steps: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Null,
    Number(u64),
    /// An expression of C's constants.
    Named(String),
    Object(Id),
    /// An allocation and an offset.
    Address(Id, u64),
    Text(String),
    /// With the C type of its elements.
    List(&'static str, Vec<Arg>),
    /// A pointer to a structure of this C type, with the fields that are not 0.
    Fields(&'static str, Vec<(&'static str, Arg)>),
    /// A pointer to a value, a program's source or a binary.
    Value(Contents),
    /// Room for a result, and the result if it came.
    Out(Option<Box<Arg>>),
}

impl Arg {
    /// The objects that it names.
    pub fn objects(&self) -> Vec<Id> {
        match self {
            Self::Object(id) | Self::Address(id, _) => vec![*id],
            Self::List(_, items) => items.iter().flat_map(Self::objects).collect(),
            Self::Fields(_, fields) => fields.iter().flat_map(|field| field.1.objects()).collect(),
            Self::Value(contents) => contents.pointees.clone(),
            _ => Vec::new(),
        }
    }

    /// What the call wrote here.
    pub fn written(&self) -> Option<&Arg> {
        let Self::Out(written) = self else { return None };
        written.as_deref()
    }
}

impl Call {
    pub fn name(&self) -> &'static str {
        self.function.name
    }

    /// Each argument with its name and its kind.
    pub fn params(&self) -> impl Iterator<Item = (&'static str, Kind, &Arg)> {
        self.function.params.iter().zip(&self.args).map(|(&(name, kind), arg)| (name, kind, arg))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.function.params.iter().position(|param| param.0 == name)
    }

    pub fn arg(&self, name: &str) -> Option<&Arg> {
        Some(&self.args[self.position(name)?])
    }

    pub fn word(&self, name: &str) -> Option<u64> {
        Some(self.words[self.position(name)?])
    }

    /// The object that this argument names.
    pub fn object(&self, name: &str) -> Option<Id> {
        self.arg(name)?.objects().first().copied()
    }

    /// The number that the call wrote to this argument.
    pub fn written(&self, name: &str) -> Option<u64> {
        let Arg::Number(number) = self.arg(name)?.written()? else { return None };
        Some(*number)
    }

    pub fn code(&self) -> Option<i32> {
        Some(self.end.as_ref()?.code)
    }

    pub fn made(&self) -> Option<Id> {
        self.end.as_ref()?.made
    }

    /// The event that a command gave.
    pub fn event(&self) -> Option<Id> {
        self.arg("event")?.written()?.objects().first().copied()
    }

    /// Whether it only asks.
    pub fn is_query(&self) -> bool {
        self.name().starts_with("clGet")
    }

    pub fn is_command(&self) -> bool {
        self.name().starts_with("clEnqueue")
    }

    pub fn is_launch(&self) -> bool {
        matches!(self.name(), "clEnqueueNDRangeKernel" | "clEnqueueTask")
    }

    /// Whether it retains, releases or frees.
    pub fn is_of_lifetime(&self) -> bool {
        self.arg("object").is_some() || self.name() == "clSVMFree"
    }

    /// The size of each number in a query's answer.
    pub fn answer_width(&self) -> usize {
        let is_narrow = self.word("param_name") == Some(crate::cl::consts::CL_IMAGE_FORMAT.into());
        let len = self.end.as_ref().map_or(0, |end| end.answer.len());
        [8, 4, 1]
            .into_iter()
            .find(|&width| len.is_multiple_of(width) && !(is_narrow && width == 8))
            .unwrap_or(1)
    }
}

impl Step {
    pub fn call(&self) -> Option<&Call> {
        let Act::Call(call) = &self.act else { return None };
        Some(call)
    }

    pub fn note(&self) -> Option<&Note> {
        let Act::Note(note) = &self.act else { return None };
        Some(note)
    }

    /// The objects that must exist before it.
    pub fn uses(&self) -> Vec<Id> {
        let mut used = match &self.act {
            Act::Call(call) => call.args.iter().flat_map(Arg::objects).collect(),
            Act::Host(_, contents) => contents.pointees.clone(),
            Act::Store(at, contents) | Act::Load(at, contents) => {
                [at.objects(), contents.pointees.clone()].concat()
            }
            Act::Callback(id, _) => vec![*id],
            Act::Note(_) => Vec::new(),
        };
        used.extend(self.within);
        used
    }
}

/// The unsigned numbers of `width` bytes in `bytes`.
pub fn numbers(bytes: &[u8], width: usize) -> Vec<u64> {
    let ty = crate::types::ScalarTy::ALL.iter().find(|ty| ty.size() == width).expect("the size of a scalar");
    ty.unpack(&bytes[..bytes.len() / width * width])
}
