//! One command with memory of its own, so that its effect shows whether and when it ran.

use super::rig::Rig;
use harness::{
    cl::{ClResult, Enqueue, Enqueued},
    kits::{
        command::{Command, Medium, Operation},
        hold::{Held, status_name},
    },
    prelude::*,
};
use std::sync::OnceLock;

/// Drivers treat small transfers differently from large ones. Each size is that of a square image.
const SIZES: [usize; 3] = [64, 1024, 65536];
/// A kernel's words are shared among this many work-items.
const ITEMS: usize = 4;

/// A command that moves known bytes from its source to its poisoned target. It is sent once.
pub struct Job {
    operation: Operation,
    data: Vec<u8>,
    poison: Vec<u8>,
    event: OnceLock<Event>,
}

impl Job {
    /// Prepares the command. It reads what `feeder` writes, if that is the kind of memory that it reads.
    pub fn new(rig: &Rig, command: Command, feeder: Option<&Job>) -> Result<Self> {
        let (t, spare) = (rig.t, &rig.spare);
        let shared = [Medium::Buffer, Medium::Image, Medium::Svm].contains(&command.source());
        let (data, source) =
            match feeder.filter(|feeder| shared && feeder.command().target() == command.source()) {
                Some(feeder) => (feeder.data.clone(), feeder.operation.target.clone()),
                None => {
                    let mut rng = t.rng();
                    // A simulator takes too long over a large kernel.
                    let len = rng.pick(&SIZES[..if command.is_kernel() { 2 } else { 3 }]);
                    let data = (rng.u32() & !1).to_le_bytes().repeat(len / 4);
                    (data.clone(), command.source().holding(spare, &data)?)
                }
            };
        let (poison, pattern) = (t.poison(data.len()), std::array::from_fn(|index| data[index]));
        let target = command.target().holding(spare, &poison)?;
        let operation = Operation::new(command, [source, target], data.len(), pattern);
        if command.is_unmap() {
            operation.map_target(spare, &data)?;
        } else if command.is_kernel() {
            let steps = if command == Command::SlowKernel { rig.slow_steps()? } else { 0 };
            let items = if command == Command::Kernel { ITEMS } else { 1 };
            let (kernel, count) = (rig.kernel()?, (data.len() / 4 / items) as u32);
            kernel.set_args(&[operation.source.buffer(), operation.target.buffer(), &count, &steps])?;
            operation.set_kernel(kernel, Range::groups(items, 1));
        }
        Ok(Self { operation, data, poison, event: OnceLock::new() })
    }

    pub fn command(&self) -> Command {
        self.operation.command
    }

    /// Enqueues the command, and leaves its event to the caller.
    pub fn enqueue<'q>(&self, on: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        self.operation.enqueue(on)
    }

    /// Enqueues the command, and keeps its event if it has one.
    pub fn send(&self, on: Enqueue) -> ClResult<()> {
        self.enqueue(on).map(|enqueued| self.keep(enqueued))
    }

    pub fn keep(&self, enqueued: Enqueued) {
        if enqueued.try_event().is_some() {
            self.event.set(enqueued.event()).expect("a job is sent once");
        }
    }

    pub fn event(&self) -> &Event {
        self.try_event().expect("the job was sent with an event")
    }

    /// Compares what the command has brought to the host, if anything. It makes no OpenCL call.
    pub fn check_host_data(&self) -> Result<()> {
        let Some(bytes) = self.operation.host_bytes() else { return Ok(()) };
        compare::equal(&format!("the bytes of the {}", self.command()), &bytes, &self.data)
            .named("the bytes of a command")
    }

    /// Checks that the command is complete and has had its effect, and undoes a map. It waits for nothing.
    /// The findings do not name the command, which the seed may have chosen.
    pub fn verify(&self, rig: &Rig) -> Result<()> {
        let (t, command) = (rig.t, self.command());
        t.check(self.check_host_data())?;
        if let Some(event) = self.try_event() {
            let status = event.status()?;
            let fault = format!("the {command} that was waited for is still {}", status_name(status));
            t.expect(status == CL_COMPLETE, fault).named("incomplete after a wait")?;
        }
        if command.target() != Medium::Nothing {
            let bytes = self.operation.target.peek(&rig.spare)?;
            t.expect_slice(&format!("the target of the {command}"), &bytes, &self.data)
                .named("the target of a command")?;
        }
        Ok(self.operation.undo_map(&rig.spare)?)
    }
}

impl Held for Job {
    fn try_event(&self) -> Option<&Event> {
        self.event.get()
    }

    fn name(&self) -> &str {
        self.command().name()
    }

    fn shows_effect(&self, spare: &Queue) -> ClResult<bool> {
        // What is written through a mapping may show at any time.
        let can_show = self.command().target() != Medium::Nothing && !self.command().is_unmap();
        Ok(can_show && self.operation.target.peek(spare)? != self.poison)
    }
}
