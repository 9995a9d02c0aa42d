//! The ways in which a recorded command is put after the one before it.

use super::rig::{Mode, Rig, capability};
use harness::{
    cl::{
        ClResult,
        command_buffer::{CommandBuffer, Record, Recorded, SyncPoint},
    },
    prelude::*,
};
use std::sync::Arc;

axis! {
    pub enum Link {
        InOrder = "in_order",
        /// Sync points that the queue's order makes needless.
        InOrderPoints = "in_order_points",
        Points = "points",
        /// The same, in the middle of a list whose other sync points are soon reached.
        AmongOthers = "among_others",
        Barrier = "barrier",
        /// A barrier that waits for a sync point, and blocks what follows it.
        BarrierList = "barrier_list",
        /// The same barrier, whose own sync point is waited for.
        BarrierPoint = "barrier_point",
        /// Sync points between two in-order queues, which take turns.
        TwoQueues = "two_queues",
    }
}

impl Link {
    pub fn mode(self) -> Mode {
        match self {
            Self::InOrder | Self::InOrderPoints | Self::TwoQueues => Mode::InOrder,
            _ => Mode::OutOfOrder,
        }
    }

    pub fn needs(self) -> Need {
        let several =
            capability("command buffers of several queues", CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR);
        self.mode().needs() & (Need::multi_device_command_buffers() & several).when(self == Self::TwoQueues)
    }
}

/// A command buffer that is being recorded with one kind of link.
pub struct Chain {
    pub rig: Rig,
    pub second: Option<Arc<Queue>>,
    link: Link,
    points: Vec<SyncPoint>,
    /// The other sync points of [`Link::AmongOthers`].
    others: Vec<SyncPoint>,
}

impl Chain {
    pub fn new(t: &Ctx, link: Link, flags: u64) -> Result<Self> {
        let second = (link == Link::TwoQueues).then(|| link.mode().queue(t)).transpose()?;
        Self::on(link.mode().queue(t)?, second, link, flags)
    }

    pub fn on(queue: Arc<Queue>, second: Option<Arc<Queue>>, link: Link, flags: u64) -> Result<Self> {
        let buffer =
            CommandBuffer::new(&Vec::from_iter([&*queue].into_iter().chain(second.as_deref())), flags)?;
        // These barriers come first, so they wait for nothing.
        let count = if link == Link::AmongOthers { 2 } else { 0 };
        let others = (0..count).map(|_| Ok(buffer.record().barrier()?.point())).collect::<Result<_>>()?;
        Ok(Self { rig: Rig { buffer, queue }, second, link, points: Vec::new(), others })
    }

    /// Records a command after the last one.
    pub fn push(&mut self, command: impl FnOnce(Record) -> ClResult<Recorded>) -> ClResult<Recorded> {
        self.push_after(self.points.len().checked_sub(1).as_slice(), command)
    }

    /// Records a command after those with these positions.
    pub fn push_after(
        &mut self,
        earlier: &[usize],
        command: impl FnOnce(Record) -> ClResult<Recorded>,
    ) -> ClResult<Recorded> {
        let (points, buffer) = (Vec::from_iter(earlier.iter().map(|&it| self.points[it])), &self.rig.buffer);
        let on = match &self.second {
            Some(second) => buffer.record().to([&self.rig.queue, second][self.points.len() % 2]),
            None => buffer.record(),
        };
        let recorded = command(match self.link {
            _ if earlier.is_empty() => on,
            Link::InOrder => on,
            Link::InOrderPoints | Link::Points | Link::TwoQueues => on.after(&points),
            Link::AmongOthers => on.after(&self.others[..1]).after(&points).after(&self.others[1..]),
            Link::Barrier => buffer.record().with_point(false).barrier().map(|_| on)?,
            Link::BarrierList => buffer.record().after(&points).barrier().map(|_| on)?,
            Link::BarrierPoint => on.after(&[buffer.record().after(&points).barrier()?.point()]),
        })?;
        self.points.push(recorded.point());
        Ok(recorded)
    }
}
