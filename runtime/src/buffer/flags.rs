//! The flags that say where a buffer or an image is stored, and who may touch it.

use harness::{
    cl::{ClResult, Mapping},
    prelude::*,
};

/// `CL_MEM_IMMUTABLE_EXT`.
pub const IMMUTABLE: u64 = 1 << 6;

pub fn immutable_objects() -> Need {
    Need::extension("cl_ext_immutable_memory_objects")
}

axis! {
    /// Every valid set of the `CL_MEM_*_HOST_PTR` flags.
    pub enum HostPtr { None = "none", Alloc = "alloc", AllocCopy = "alloc_copy", Copy = "copy", Use = "use" }
}

impl HostPtr {
    pub const WITH_POINTER: [Self; 3] = [Self::AllocCopy, Self::Copy, Self::Use];

    pub fn flags(self) -> u64 {
        let (alloc, copy) = (CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR);
        [0, alloc, alloc | copy, copy, CL_MEM_USE_HOST_PTR][self as usize]
    }

    pub fn has_pointer(self) -> bool {
        self >= Self::AllocCopy
    }

    /// The `host_ptr` argument for an object that starts with `bytes` if it can.
    pub fn pointer(self, t: &Ctx, bytes: &[u8]) -> Ptr {
        if self.has_pointer() { Memory::host(t.context(), bytes).ptr() } else { Ptr::NULL }
    }

    /// The answer to `CL_MEM_HOST_PTR`.
    pub fn answer(self, pointer: &Ptr) -> usize {
        if self == Self::Use { pointer.address() } else { 0 }
    }

    /// A buffer that holds `bytes`, whatever the host may do to it.
    pub fn buffer(self, t: &Ctx, flags: u64, bytes: &[u8]) -> ClResult<Buffer<u8>> {
        let buffer = Buffer::create(t.context(), flags | self.flags(), bytes.len(), self.pointer(t, bytes))?;
        if !self.has_pointer() {
            let staging = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, bytes)?;
            t.queue().enqueue().copy((&staging, 0), (&buffer, 0), bytes.len())?.wait()?;
        }
        Ok(buffer)
    }
}

/// What a command does to an object.
#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    HostReads,
    HostWrites,
    DeviceReads,
    DeviceWrites,
}

impl Touch {
    pub fn writes(self) -> bool {
        matches!(self, Self::HostWrites | Self::DeviceWrites)
    }

    /// The values of a command's `blocking` argument.
    pub fn blockings(self) -> &'static [bool] {
        if matches!(self, Self::HostReads | Self::HostWrites) { &[true, false] } else { &[false] }
    }
}

axis! {
    pub enum Restriction {
        None = "none", ReadOnly = "host_read_only", WriteOnly = "host_write_only", NoAccess = "host_no_access",
        Immutable = "immutable",
    }
}

impl Restriction {
    pub fn flags(self) -> u64 {
        [0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS, IMMUTABLE][self as usize]
    }

    pub fn needs(self) -> Need {
        immutable_objects().when(self == Self::Immutable)
    }

    /// Whether an object can have both, and there are such commands.
    pub fn goes_with(self, host_ptr: HostPtr, commands: Commands) -> bool {
        (self != Self::Immutable || host_ptr.has_pointer())
            && (self != Self::None || commands == Commands::Allowed)
    }

    pub fn judges(self, touch: Touch) -> Commands {
        let is_forbidden = match self {
            Self::None => false,
            Self::ReadOnly => touch == Touch::HostWrites,
            Self::WriteOnly => touch == Touch::HostReads,
            Self::NoAccess => matches!(touch, Touch::HostReads | Touch::HostWrites),
            Self::Immutable => touch.writes(),
        };
        if is_forbidden { Commands::Forbidden } else { Commands::Allowed }
    }
}

axis! { pub enum Commands { Allowed = "allowed", Forbidden = "forbidden" } }

impl Commands {
    pub fn impact(self) -> Impact {
        if self == Self::Allowed { Impact::Program } else { Impact::Misuse }
    }

    /// Ends a mapping. If it should never have been made, an error here must not pass for its refusal.
    pub fn unmap(self, t: &Ctx, mapping: Mapping<u8>) -> ClResult<()> {
        let unmapped = t.queue().enqueue().unmap(mapping).and_then(|unmap| unmap.wait());
        if self == Self::Allowed { unmapped } else { Ok(()) }
    }

    /// Judges a command that gave the bytes that it saw, if any, where `old` were. `holds` checks the object, and is
    /// told whether the command ran.
    pub fn judge(
        self,
        t: &Ctx,
        (name, old): (&str, &[u8]),
        outcome: ClResult<Option<Vec<u8>>>,
        holds: impl FnOnce(bool) -> Result<()>,
    ) -> Result<()> {
        if self == Self::Forbidden {
            // Other calls have followed one that was let through, so the last call would be the wrong one to name.
            let fault = format_args!("{name} accepted: expected CL_INVALID_OPERATION, but the command ran");
            t.expect(outcome.is_err(), fault)?;
            t.go_on(t.expect_error(name, outcome, &[CL_INVALID_OPERATION]))?;
            return holds(false);
        }
        if let Some(seen) = outcome? {
            t.expect_slice(&format!("what {name} saw"), &seen, old)?;
        }
        holds(true)
    }
}

/// Random bytes that are normal numbers as any floating-point type, and so must survive every device.
pub fn plain_bytes(t: &Ctx, len: usize) -> Vec<u8> {
    t.rng().vec::<u8>(len).iter().map(|byte| 0x10 + byte % 0x60).collect()
}
