//! A host program as data. Objects, commands and their events have numbers that are never used twice.
//!
//! The generator draws by what the model refuses. So a call that the model has come to allow more widely is a variant
//! of its own, such as `FurtherGate` and `MapBeside`, and the fixed programs stay as they are.

use super::{features::Feature, kernels::Function};
use serde::{Deserialize, Serialize};

pub type Id = u16;

/// Two objects exist before the first call: the worker's context, and the program of all kernels that is built in it.
pub const CONTEXT: Id = 0;
pub const PROGRAM: Id = 1;

/// Sub-buffers begin at multiples of this many bytes, and an image over a buffer has rows of it.
pub const ALIGNMENT: usize = 512;

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $item
    )*};
}

/// A field that has its usual value is not written, so programs stay short.
fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

data! {
    pub struct Program {
        pub features: Vec<Feature>,
        pub calls: Vec<Call>,
    }

    pub enum Call {
        Make(Id, Thing),
        Release(Id),
        /// The blocking free of unified memory.
        FreeAndWait(Id),
        /// Every query whose answer the model knows.
        Ask(Id),
        /// Registers a callback for the end of an event, or the destruction of a buffer.
        Watch(Id),
        /// Registers one for the submission of a command, which is only counted.
        WatchSubmission(Id),
        Set { kernel: Id, index: usize, value: Value },
        /// Replaces the allocations that a kernel reaches other than through its arguments.
        Declare { kernel: Id, pointers: Vec<Id> },
        /// Builds or compiles a program again.
        Rebuild { program: Id, salt: u8 },
        /// Builds it with a definition that does not compile.
        Spoil(Id),
        Record { list: Id, op: Op },
        Finalize(Id),
        Update { list: Id, command: usize, change: Change },
        Enqueue(Command),
        Flush(Id),
        Finish(Id),
        Wait(Vec<Id>),
        /// Flushes every queue, sees that nothing behind the user event has started, and completes it.
        Open(Id),
        /// Completes a user event, and does nothing else.
        Complete(Id),
        /// Gives an error to a user event that nothing waits for.
        Fail(Id),
        /// The host reads or writes memory that it shares with the device.
        Load(Region),
        Store(Region, u8),
    }

    pub enum Thing {
        /// Of the tested device, or of two halves of it.
        Context { halves: bool },
        /// A sub-device of so many compute units.
        Part { units: u32 },
        ContextOfPart { of: Id },
        Queue { context: Id, device: usize, kind: QueueKind },
        Buffer {
            context: Id, len: usize, backing: Backing, access: Access,
            #[serde(default, skip_serializing_if = "is_usual")]
            host: HostAccess,
        },
        /// With the usual `access` or `host` it inherits its parent's.
        SubBuffer {
            of: Id, origin: usize, len: usize,
            #[serde(default, skip_serializing_if = "is_usual")]
            access: Access,
            #[serde(default, skip_serializing_if = "is_usual")]
            host: HostAccess,
        },
        /// With four channels of `channel` bytes each.
        Image {
            context: Id, kind: ImageKind, size: [usize; 3], channel: usize, backing: Backing,
            #[serde(default, skip_serializing_if = "is_usual")]
            signed: bool,
        },
        Sampler {
            context: Id, normalized: bool, edge: Edge,
            #[serde(default, skip_serializing_if = "is_usual")]
            linear: bool,
        },
        Pointer { context: Id, kind: Sharing, len: usize },
        Pipe {
            context: Id,
            #[serde(default, skip_serializing_if = "is_usual")]
            doubled: bool,
        },
        /// Its kernels add `salt` to what they compute.
        Program {
            context: Id, salt: u8, linked: bool,
            #[serde(default, skip_serializing_if = "is_usual")]
            text: Text,
        },
        /// A program that is compiled, and not linked.
        Compiled { context: Id, salt: u8, text: Text },
        Linked { of: Id, through_library: bool },
        /// A link of a program that is `Calling` and one that is `Called`.
        Joined { caller: Id, called: Id },
        /// A program from the binary of another.
        Reloaded { of: Id },
        Kernel { program: Id, function: Function },
        Clone { of: Id },
        /// A command buffer.
        List { queue: Id, mutable: bool },
        /// A user event.
        Gate { context: Id },
        /// One that may be made while another is unset.
        FurtherGate { context: Id },
        /// One more reference, from the object's `clRetain…` function.
        Reference { of: Id },
        /// One that may be released while a user event is unset.
        EventReference { of: Id },
    }

    #[derive(Copy)]
    pub enum QueueKind { InOrder, Profiling, OutOfOrder }

    /// A number is the seed of the contents.
    #[derive(Copy)]
    pub enum Backing { Plain, Allocated, Copied(u8), AllocatedAndCopied(u8), Host(u8), Over(Id) }

    /// What kernels may do with a buffer.
    #[derive(Copy, Default)]
    pub enum Access { #[default] ReadWrite, ReadOnly, WriteOnly }

    #[derive(Copy, Default)]
    pub enum HostAccess { #[default] ReadWrite, ReadOnly, WriteOnly }

    /// How a program gets its salt: by an option, in its source, or from a header. One that is `Counting` takes an
    /// option, and has a variable at program scope. One that is `Calling` gets it from a function of one that is
    /// `Called`, which has no kernels.
    #[derive(Copy, Default)]
    pub enum Text { #[default] Defined, Spelt, Included, Counting, Calling, Called }

    #[derive(Copy)]
    pub enum ImageKind { Plane, Volume, Planes, OfBuffer }

    #[derive(Copy)]
    pub enum Edge { Border, Nearest, Repeat }

    #[derive(Copy)]
    pub enum Sharing { Coarse, Fine, UsmHost, UsmDevice, UsmShared }

    #[derive(Copy)]
    pub enum Value {
        Object(Id),
        /// So many bytes into an allocation.
        Pointer(Id, usize),
        Null,
        Local(usize),
        /// A scalar, vector or structure, by its seed.
        Plain(u8),
    }

    #[derive(Copy)]
    pub enum Change { Argument(usize, Value), Offset([usize; 2]), Global([usize; 2]) }

    pub struct Command {
        pub id: Id,
        pub queue: Id,
        pub op: Op,
        pub after: Vec<Id>,
        pub blocking: bool,
        pub event: bool,
    }

    /// `padded` leaves gaps between the rows and slices of the host's side.
    pub enum Op {
        Read { from: Region, padded: bool },
        Write { to: Region, padded: bool, seed: u8 },
        Copy { from: Region, to: Region },
        Fill { to: Region, pattern: usize, seed: u8 },
        Map { region: Region, purpose: Purpose },
        /// A map of another part of an image or of SVM that is mapped already.
        MapBeside { region: Region, purpose: Purpose },
        /// If the mapping may be written, the host first stores bytes of this seed.
        Unmap { map: Id, seed: u8 },
        Migrate { objects: Vec<Id>, to_host: bool, discards: bool },
        MigrateSvm { pointer: Id, to_host: bool },
        Launch { kernel: Id, grid: Grid },
        Task { kernel: Id },
        NativeCopy { from: Id, to: Id },
        Marker,
        Barrier,
        Free(Id),
        /// `substitute` names the queue, which then need not be the one that was recorded to.
        Replay { list: Id, substitute: bool },
    }

    #[derive(Copy)]
    pub enum Purpose { Read, Write, Both, Replace }

    /// Pixels of an image, or bytes of anything else: a run, or with `pitches` a rectangle. A pitch of 0 is packed.
    #[derive(Copy)]
    pub struct Region {
        pub of: Id,
        pub origin: [usize; 3],
        pub size: [usize; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pitches: Option<[usize; 2]>,
    }

    #[derive(Copy)]
    pub struct Grid {
        pub dims: usize,
        pub offset: Option<[usize; 2]>,
        pub global: [usize; 2],
        pub local: Option<[usize; 2]>,
    }
}

impl Region {
    pub fn run(of: Id, first: usize, len: usize) -> Self {
        Self { of, origin: [first, 0, 0], size: [len, 1, 1], pitches: None }
    }
}

impl Grid {
    pub const ONE: Self = Self { dims: 1, offset: None, global: [1, 1], local: Some([1, 1]) };
}

impl Op {
    pub fn can_block(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::Write { .. } | Self::Map { .. } | Self::MapBeside { .. })
    }
}

impl Purpose {
    pub const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Both, Self::Replace];
}

impl Thing {
    /// That of the contents that it is made with.
    pub fn seed_mut(&mut self) -> Option<&mut u8> {
        let (Self::Buffer { backing, .. } | Self::Image { backing, .. }) = self else { return None };
        match backing {
            Backing::Copied(seed) | Backing::AllocatedAndCopied(seed) | Backing::Host(seed) => Some(seed),
            _ => None,
        }
    }

    pub fn builds(&self) -> bool {
        matches!(
            self,
            Self::Program { .. }
                | Self::Compiled { .. }
                | Self::Linked { .. }
                | Self::Joined { .. }
                | Self::Reloaded { .. }
        )
    }
}

impl Text {
    /// Whether it makes an executable without another text.
    pub fn is_whole(self) -> bool {
        !matches!(self, Self::Calling | Self::Called)
    }
}

impl Sharing {
    pub fn is_usm(self) -> bool {
        !matches!(self, Self::Coarse | Self::Fine)
    }
}

impl Backing {
    pub fn seed(self) -> Option<u8> {
        match self {
            Self::Copied(seed) | Self::AllocatedAndCopied(seed) | Self::Host(seed) => Some(seed),
            _ => None,
        }
    }
}

/// The contents that a seed stands for. Two seeds differ in every byte, and no run repeats nearby.
pub fn contents(seed: u8, len: usize) -> Vec<u8> {
    let byte = |index: usize| ((index as u32 + 1).wrapping_mul(0x9e37_79b1) >> 24) as u8;
    (0..len).map(|index| byte(index).wrapping_add(seed.wrapping_mul(37))).collect()
}

/// The bytes of an argument or a pattern. Seeds 0 to 3 differ only in the first and the last byte, and 4 is zero.
pub fn plain(seed: u8, len: usize) -> Vec<u8> {
    let mut bytes = contents(0, len);
    bytes[0] ^= (seed & 1) * 0x55;
    bytes[len - 1] ^= (seed >> 1 & 1) * 0x33;
    if seed == 4 { vec![0; len] } else { bytes }
}
