//! Litmus programs: a few threads of a few accesses each.

use harness::prelude::Order;

pub const LOCATIONS: [&str; 3] = ["x", "y", "z"];
pub const REGISTERS: usize = 4;
pub const MAX_THREADS: usize = 4;

/// The content of a register that nothing was read into. Memory starts as 0.
pub const UNREAD: u8 = 0xa5;

/// What one run of a program leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub registers: [u8; REGISTERS],
    pub memory: [u8; LOCATIONS.len()],
}

impl Outcome {
    pub const START: Self = Self { registers: [UNREAD; REGISTERS], memory: [0; LOCATIONS.len()] };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Load,
    Store(u8),
    Exchange(u8),
    Add(u8),
    Fence,
}

/// One access, or a fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op {
    pub action: Action,
    pub location: usize,
    /// `None` for an access that is not atomic.
    pub order: Option<Order>,
    /// Where the value read goes.
    pub register: Option<usize>,
    /// A register and the value that it must hold. Only a thread's last load may have one.
    pub guard: Option<(usize, u8)>,
}

pub type Program = Vec<Vec<Op>>;

impl Op {
    const fn new(action: Action, location: usize, register: Option<usize>) -> Self {
        Self { action, location, order: Some(Order::SeqCst), register, guard: None }
    }

    pub const fn load(register: usize, location: usize) -> Self {
        Self::new(Action::Load, location, Some(register))
    }

    pub const fn store(location: usize, value: u8) -> Self {
        Self::new(Action::Store(value), location, None)
    }

    pub const fn add(register: usize, location: usize, value: u8) -> Self {
        Self::new(Action::Add(value), location, Some(register))
    }

    pub const fn fence(order: Order) -> Self {
        Self::new(Action::Fence, 0, None).with(order)
    }

    pub const fn with(self, order: Order) -> Self {
        Self { order: Some(order), ..self }
    }

    pub const fn plain(self) -> Self {
        Self { order: None, ..self }
    }

    pub const fn only_if(self, register: usize, value: u8) -> Self {
        Self { guard: Some((register, value)), ..self }
    }

    pub fn is_fence(self) -> bool {
        self.action == Action::Fence
    }

    pub fn reads(self) -> bool {
        matches!(self.action, Action::Load | Action::Exchange(_) | Action::Add(_))
    }

    pub fn writes(self) -> bool {
        matches!(self.action, Action::Store(_) | Action::Exchange(_) | Action::Add(_))
    }

    pub fn is_seq_cst(self) -> bool {
        self.order == Some(Order::SeqCst)
    }

    pub fn is_enabled(self, registers: &[u8]) -> bool {
        self.guard.is_none_or(|(register, value)| registers[register] == value)
    }

    /// What the location holds after this, if it held `old` before.
    pub fn applied_to(self, old: u8) -> u8 {
        match self.action {
            Action::Store(value) | Action::Exchange(value) => value,
            Action::Add(value) => old + value,
            Action::Load | Action::Fence => old,
        }
    }
}
