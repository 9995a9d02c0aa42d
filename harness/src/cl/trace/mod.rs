//! The trace of calls: recorded on the way to the driver, and read as steps on named objects.

mod capture;
mod census;
mod constants;
mod fault;
mod functions;
mod graph;
mod guard;
mod kind;
mod locate;
mod objects;
mod resolve;
mod slice;
mod step;
mod text;

pub(super) use capture::{from_word, recorded, word};
pub use census::CALLS_VARIABLE;
pub use fault::{Fault, Rule};
pub use functions::Function;
pub(super) use functions::{EXPORTED, Index, recording};
pub(super) use guard::Moved;
pub use kind::{Class, Kind, Set, code_name};
pub use locate::Place;
pub use slice::Breadth;
pub use step::{Act, Arg, Call, Contents, End, Id, Object, Step, Trace, numbers};
pub use text::element_type;
pub(crate) use text::print_live;
