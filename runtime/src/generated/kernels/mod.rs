//! The kernels that host programs launch, and their parameters. `model/launch.rs` says what each computes.

use harness::prelude::Unit;
use serde::{Deserialize, Serialize};

const SMALL: &str = include_str!("small.cl");

/// The work-item at (x, y) looks after element x + ROW * y.
pub const ROW: usize = 16;
/// The bytes of local memory that a work-item of `reverse` uses of each argument.
pub const SCRATCH_PER_ITEM: usize = 32;
/// The packets that a launch of `put` or `take` moves, and those that a pipe holds.
pub const PACKETS: usize = 4;
pub const PIPE_CAPACITY: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Function {
    Bump,
    Add,
    Place,
    LookUp,
    Reverse,
    Follow,
    Sample,
    Paint,
    Scan,
    Put,
    Take,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    Out,
    InOut,
    In,
    InOrNull,
    Constant,
    Local,
    /// So many bytes by value.
    Plain(usize),
    /// A pointer that is passed as a number.
    Address,
    Plane,
    PlaneOut,
    BufferImage,
    Sampler,
    Pipe,
}

impl Function {
    /// Those of a program that a host program builds itself.
    pub const SMALL: [Self; 2] = [Self::Bump, Self::Add];

    /// The name, and the parameters. The first is always what the kernel writes.
    pub fn signature(self) -> (&'static str, &'static [Param]) {
        use Param::*;
        match self {
            Self::Bump => ("bump", &[InOut, Plain(1)]),
            Self::Add => ("add", &[Out, InOrNull, Plain(1)]),
            Self::Place => ("place", &[Out, Plain(16)]),
            Self::LookUp => ("look_up", &[Out, Constant, Plain(40)]),
            Self::Reverse => ("reverse", &[Out, In, Local, Local]),
            Self::Follow => ("follow", &[Out, Address]),
            Self::Sample => ("sample", &[Out, Plane, Sampler]),
            Self::Paint => ("paint", &[PlaneOut, In]),
            Self::Scan => ("scan", &[Out, BufferImage]),
            Self::Put => ("put", &[Pipe, In]),
            Self::Take => ("take", &[Out, Pipe]),
        }
    }

    pub fn params(self) -> &'static [Param] {
        self.signature().1
    }
}

/// All kernels. They are built once for many host programs.
pub fn unit() -> Unit {
    Unit::new([SMALL, include_str!("further.cl")].concat()).define("SALT", 0)
}

/// The same text for every salt, so that only an option tells two programs apart.
pub fn small_source() -> String {
    format!("#define SYM(name) name\n{SMALL}")
}

pub fn small_options(salt: u8) -> String {
    format!("-D SALT={salt}")
}
