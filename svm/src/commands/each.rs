//! Every SVM command with valid operands, for the tests of what all commands have in common.

use crate::probe::{Probe, Tracked};
use harness::{
    cl::{ClResult, Enqueue, Enqueued},
    prelude::*,
};

pub const SIZE: usize = 4096;
const PATTERN: [u8; 4] = [1, 2, 3, 4];

axis! {
    pub enum Command {
        Memcpy = "memcpy",
        Fill = "fill",
        Map = "map",
        Unmap = "unmap",
        Migrate = "migrate",
        Free = "free",
        FreeCallback = "free_callback",
    }
}

impl Command {
    pub fn needs(self) -> Need {
        Need::opencl(2, 1).when(self == Self::Migrate)
    }

    /// Whether the command takes this kind of memory.
    pub fn takes(self, memory: Storage) -> bool {
        memory != Storage::System || !matches!(self, Self::Migrate | Self::Free)
    }

    pub fn frees(self) -> bool {
        self >= Self::Free
    }

    pub fn event_type(self) -> u32 {
        match self {
            Self::Memcpy => CL_COMMAND_SVM_MEMCPY,
            Self::Fill => CL_COMMAND_SVM_MEMFILL,
            Self::Map => CL_COMMAND_SVM_MAP,
            Self::Unmap => CL_COMMAND_SVM_UNMAP,
            Self::Migrate => CL_COMMAND_SVM_MIGRATE_MEM,
            Self::Free | Self::FreeCallback => CL_COMMAND_SVM_FREE,
        }
    }

    /// Enqueues the command on `SIZE` bytes at `target`. Only a copy uses `source`.
    pub fn issue<'q>(self, command: Enqueue<'q>, target: &Ptr, source: &Ptr) -> ClResult<Enqueued<'q>> {
        let list = std::slice::from_ref(target);
        match self {
            Self::Memcpy => command.svm_copy(target, source, SIZE),
            Self::Fill => command.svm_fill(target, &PATTERN, SIZE),
            Self::Map => command.svm_map(target, CL_MAP_READ, SIZE),
            Self::Unmap => command.svm_unmap(target),
            Self::Migrate => command.svm_migrate(1, list, &[], 0),
            Self::Free => command.svm_free(1, list),
            Self::FreeCallback => command.svm_free_by_callback(list, false).map(|(freeing, _)| freeing),
        }
    }
}

/// A command's operands, ready for it.
pub struct Scene<'a> {
    t: &'a Ctx<'a>,
    pub probe: Probe<'a>,
    command: Command,
    pub target: Tracked,
    pub source: Tracked,
}

impl<'a> Scene<'a> {
    pub fn new(t: &'a Ctx, command: Command, memory: Storage) -> Result<Self> {
        let probe = Probe::new(t)?;
        let (mut target, source) = (probe.track(memory, SIZE)?, probe.track(memory, SIZE)?);
        if command == Command::Unmap {
            t.queue().enqueue().blocking(true).svm_map(&target.memory.ptr(), CL_MAP_WRITE, SIZE)?;
            target.store(0, &t.rng().vec(SIZE));
        }
        Ok(Self { t, probe, command, target, source })
    }

    pub fn issue<'q>(&self, command: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        self.command.issue(command, &self.target.memory.ptr(), &self.source.memory.ptr())
    }

    /// Checks the effect of the command, which has completed.
    pub fn expect_done(mut self) -> Result<()> {
        match self.command {
            Command::Memcpy => self.target.put(0, &self.source.model),
            Command::Fill => self.target.fill(0..SIZE, &PATTERN),
            Command::Free => return self.probe.expect("another allocation", &self.source),
            Command::Map | Command::Unmap | Command::Migrate | Command::FreeCallback => {}
        }
        let is_mapped = self.command == Command::Map;
        if is_mapped || !self.target.memory.is_coarse() {
            self.target.expect_loaded(self.t, "the target as soon as the command has ended", 0..SIZE)?;
        }
        self.expect_target(is_mapped)
    }

    /// Checks that the command, which was refused, did nothing.
    pub fn expect_undone(self) -> Result<()> {
        self.expect_target(self.command == Command::Unmap)
    }

    fn expect_target(&self, is_mapped: bool) -> Result<()> {
        if is_mapped {
            self.t.queue().enqueue().svm_unmap(&self.target.memory.ptr())?.wait()?;
        }
        self.probe.expect("the target", &self.target)
    }
}
