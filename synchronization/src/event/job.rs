//! One command with memory of its own, so that its effect shows whether and when it ran.

use super::{
    command::{Command, Medium},
    rig::Rig,
    side::{Side, pixels},
};
use harness::{
    cl::{ClResult, Enqueue, Enqueued, Mapping, Pitched},
    prelude::*,
};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Drivers treat small transfers differently from large ones. Each size is that of a square image.
const SIZES: [usize; 3] = [64, 1024, 65536];
/// A kernel's words are shared among this many work-items.
const ITEMS: usize = 4;

/// A command that moves known bytes from its source to its poisoned target. It is sent once.
pub struct Job {
    pub command: Command,
    data: Vec<u8>,
    poison: Vec<u8>,
    source: Side,
    target: Side,
    kernel: Mutex<Option<Kernel>>,
    /// With its row pitch, or 0.
    mapping: Mutex<Option<(Mapping<u8>, usize)>>,
    event: OnceLock<Event>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    /// Prepares the command. It reads what `feeder` writes, if that is the kind of memory that it reads.
    pub fn new(rig: &Rig, command: Command, feeder: Option<&Job>) -> Result<Self> {
        let (t, spare) = (rig.t, &rig.spare);
        if command == Command::NativeKernel
            && t.device().info::<u64>(CL_DEVICE_EXECUTION_CAPABILITIES)? & CL_EXEC_NATIVE_KERNEL == 0
        {
            return Err(t.skip("needs native kernels"));
        }
        let shared = [Medium::Buffer, Medium::Image, Medium::Svm].contains(&command.source());
        let (data, source) =
            match feeder.filter(|feeder| shared && feeder.command.target() == command.source()) {
                Some(feeder) => (feeder.data.clone(), feeder.target.clone()),
                None => {
                    let mut rng = t.rng();
                    // A simulator takes too long over a large kernel.
                    let len = rng.pick(&SIZES[..if command.is_kernel() { 2 } else { 3 }]);
                    let data = (rng.u32() & !1).to_le_bytes().repeat(len / 4);
                    (data.clone(), Side::new(command.source(), spare, &data)?)
                }
            };
        let poison = t.poison(data.len());
        let target = Side::new(command.target(), spare, &poison)?;
        let (kernel, mapping, event) = Default::default();
        let job = Self { command, data, poison, source, target, kernel, mapping, event };
        job.prepare(rig)?;
        Ok(job)
    }

    fn prepare(&self, rig: &Rig) -> Result<()> {
        let (len, blocking) = (self.data.len(), rig.spare.enqueue().blocking(true));
        match self.command {
            Command::Unmap => {
                let (mapping, _) = blocking.map(self.target.buffer(), CL_MAP_WRITE, 0, len)?;
                mapping.store(0, &self.data);
                *lock(&self.mapping) = Some((mapping, 0));
            }
            Command::SvmUnmap => {
                blocking.svm_map(&self.target.memory().ptr(), CL_MAP_WRITE, len)?;
                self.target.memory().store(&self.data);
            }
            command if command.is_kernel() => {
                let steps = if command == Command::SlowKernel { rig.slow_steps()? } else { 0 };
                let (kernel, count) = (rig.kernel()?, (len / 4 / self.range().len()) as u32);
                kernel.set_args(&[self.source.buffer(), self.target.buffer(), &count, &steps])?;
                *lock(&self.kernel) = Some(kernel);
            }
            _ => {}
        }
        Ok(())
    }

    fn range(&self) -> Range {
        Range::groups(if self.command == Command::Kernel { ITEMS } else { 1 }, 1)
    }

    /// Enqueues the command, and leaves its event to the caller.
    pub fn enqueue<'q>(&self, on: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        let (from, to, len, pattern) = (&self.source, &self.target, self.data.len(), &self.data[..4]);
        let (region, rows, packed) = (pixels(len), [16, len / 16, 1], Pitched::default());
        let (kernel, mut mapping) = (lock(&self.kernel), lock(&self.mapping));
        let kernel = || kernel.as_ref().expect("prepared");
        match self.command {
            Command::Kernel | Command::SlowKernel => on.kernel(kernel(), &self.range()),
            Command::Task => on.task(kernel()),
            Command::NativeKernel => on.native_copy(from.buffer(), to.buffer()),
            Command::Marker => on.marker(),
            Command::Barrier => on.barrier(),
            Command::Migrate => on.migrate(&[from.buffer()], 0),
            Command::Read => on.read(from.buffer(), 0, to.memory()),
            Command::Write => on.write(to.buffer(), 0, from.memory()),
            Command::Copy => on.copy((from.buffer(), 0), (to.buffer(), 0), len),
            Command::Fill => on.fill(to.buffer(), pattern, 0, len),
            Command::Map => on.map(from.buffer(), CL_MAP_READ, 0, len).map(|(mapped, enqueued)| {
                *mapping = Some((mapped, 0));
                enqueued
            }),
            Command::Unmap => on.unmap(mapping.take().expect("prepared").0),
            Command::ReadRect => on.read_rect((from.buffer(), packed), (&to.memory().ptr(), packed), rows),
            Command::WriteRect => on.write_rect((to.buffer(), packed), (&from.memory().ptr(), packed), rows),
            Command::CopyRect => on.copy_rect((from.buffer(), packed), (to.buffer(), packed), rows),
            Command::ReadImage => on.read_image(from.image(), (&to.memory().ptr(), [0; 2]), region),
            Command::WriteImage => on.write_image(to.image(), (&from.memory().ptr(), [0; 2]), region),
            Command::CopyImage => on.copy_image(from.image(), to.image(), region),
            Command::FillImage => {
                on.fill_image(to.image(), std::array::from_fn(|i| pattern[i].into()), region)
            }
            Command::MapImage => {
                on.map_image(from.image(), CL_MAP_READ, region).map(|(mapped, pitches, enqueued)| {
                    *mapping = Some((mapped, pitches[0]));
                    enqueued
                })
            }
            Command::ImageToBuffer => on.copy_image_to_buffer(from.image(), (to.buffer(), 0), region),
            Command::BufferToImage => on.copy_buffer_to_image((from.buffer(), 0), to.image(), region),
            Command::SvmCopy => on.svm_copy(&to.memory().ptr(), &from.memory().ptr(), len),
            Command::SvmFill => on.svm_fill(&to.memory().ptr(), pattern, len),
            Command::SvmMap => on.svm_map(&from.memory().ptr(), CL_MAP_READ, len),
            Command::SvmUnmap => on.svm_unmap(&to.memory().ptr()),
            Command::SvmMigrate => on.svm_migrate(1, &[from.memory().ptr()], &[len], 0),
        }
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

    pub fn try_event(&self) -> Option<&Event> {
        self.event.get()
    }

    pub fn event(&self) -> &Event {
        self.try_event().expect("the job was sent with an event")
    }

    /// Whether the target has been written. What is written through a mapping may show at any time.
    pub fn shows_effect(&self, spare: &Queue) -> ClResult<bool> {
        if matches!(self.command, Command::Unmap | Command::SvmUnmap) {
            return Ok(false);
        }
        Ok(self.target.read(spare)?.is_some_and(|bytes| bytes != self.poison))
    }

    /// Compares what the command has brought to the host, if anything. It makes no OpenCL call.
    pub fn check_host_data(&self) -> Result<(), compare::Wrong> {
        let bytes = match (&*lock(&self.mapping), self.command) {
            (Some((mapping, 0)), Command::Map) => mapping.load(),
            (Some((mapping, pitch)), Command::MapImage) => {
                let row = pixels(self.data.len())[0] * 4;
                mapping.load().chunks(row.max(*pitch)).flat_map(|bytes| &bytes[..row]).copied().collect()
            }
            (_, Command::SvmMap) => self.source.memory().load(),
            (_, command) if command.target() == Medium::Host => self.target.memory().load(),
            _ => return Ok(()),
        };
        compare::equal(&format!("the bytes of the {}", self.command), &bytes, &self.data)
    }

    /// Checks that the command is complete and has had its effect, and undoes a map. It waits for nothing.
    pub fn verify(&self, rig: &Rig) -> Result<()> {
        let (t, command) = (rig.t, self.command);
        t.check(self.check_host_data())?;
        if let Some(event) = self.try_event() {
            t.expect_eq(
                &format!("the status of the {command} that was waited for"),
                event.status()?,
                CL_COMPLETE,
            )?;
        }
        if let Some(bytes) = self.target.read(&rig.spare)? {
            t.expect_slice(&format!("the target of the {command}"), &bytes, &self.data)?;
        }
        if let Some((mapping, _)) = lock(&self.mapping).take() {
            rig.spare.enqueue().unmap(mapping)?.wait()?;
        } else if command == Command::SvmMap {
            rig.spare.enqueue().svm_unmap(&self.source.memory().ptr())?.wait()?;
        }
        Ok(())
    }
}
