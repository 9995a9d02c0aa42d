//! The kernels that host programs launch, and their parameters. `model/launch.rs` says what each computes.

use super::program::Text;
use harness::prelude::Unit;
use serde::{Deserialize, Serialize};

const SMALL: &str = include_str!("small.cl");
const PLAIN_NAMES: &str = "#define SYM(name) name\n";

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
    Gather,
    /// Only a program that is `Counting` has it.
    Count,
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
            Self::Gather => ("gather", &[Out, Plain(2), Plain(4), Plain(8), Plain(64)]),
            Self::Count => ("count", &[Out, Plain(1)]),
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

/// The name of the header that gives an `Included` program its salt.
pub const HEADER: &str = "salt.h";

pub fn definition(salt: u8) -> String {
    format!("#define SALT {salt}\n")
}

impl Text {
    /// Two salts give the same source, or one of the same length, so that a driver's cache may confuse them.
    pub fn source(self, salt: u8) -> String {
        let (before, after) = match self {
            Self::Defined => (String::new(), ""),
            Self::Spelt => (definition(salt), ""),
            Self::Included => (format!("#include \"{HEADER}\"\n"), ""),
            Self::Counting => (String::new(), include_str!("count.cl")),
            Self::Calling => return format!("int salt(void);\n#define SALT salt()\n{PLAIN_NAMES}{SMALL}"),
            Self::Called => return "int salt(void) { return SALT; }".into(),
        };
        let spare = "#if SALT == 3\nkernel void spare(global uchar *out) { *out = 0; }\n#endif\n";
        format!("{before}{PLAIN_NAMES}{SMALL}{spare}{after}")
    }

    /// Without the version of OpenCL C, which a `Counting` program also needs.
    pub fn options(self, salt: u8) -> String {
        if matches!(self, Self::Defined | Self::Counting | Self::Called) {
            format!("-D SALT={salt}")
        } else {
            String::new()
        }
    }

    /// In alphabetical order.
    pub fn kernel_names(self, salt: u8) -> Vec<&'static str> {
        let further = [(self == Self::Counting, "count"), (salt == 3 && self != Self::Calling, "spare")];
        ["add", "bump"].into_iter().chain(further.into_iter().filter(|it| it.0).map(|it| it.1)).collect()
    }
}
