//! The interpreter's memory. Each cell remembers who has touched it, which is how races are found.

use super::illegal::{Illegal, require};
use super::program::Atomic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    Atomic(Atomic),
}

impl Touch {
    /// Whether the outcome is the same in either order.
    fn commutes_with(self, other: Touch) -> bool {
        self == other && self != Touch::Write
    }
}

/// A work-item, by linear indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    pub group: usize,
    pub item: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// `None` until the first write.
    pub value: Option<i128>,
    /// The running group's touches since its last barrier that fenced this cell, with the item of each.
    unordered: Vec<(usize, Touch)>,
    /// The first group that touched the cell. No barrier orders two groups, and the atomics of
    /// OpenCL C 1.2 promise nothing between them.
    first_group: Option<usize>,
    shared_by_groups: bool,
    written: bool,
}

impl Cell {
    pub fn holding(value: i128) -> Cell {
        Cell { value: Some(value), ..Cell::default() }
    }

    pub fn touch(&mut self, actor: Actor, touch: Touch) -> Result<(), Illegal> {
        self.shared_by_groups |= *self.first_group.get_or_insert(actor.group) != actor.group;
        self.written |= touch != Touch::Read;
        require(!(self.shared_by_groups && self.written), Illegal::Race)?;
        let ordered = |&(item, other): &(usize, Touch)| item == actor.item || touch.commutes_with(other);
        require(self.unordered.iter().all(ordered), Illegal::Race)?;
        if !self.unordered.contains(&(actor.item, touch)) {
            self.unordered.push((actor.item, touch));
        }
        Ok(())
    }

    pub fn fence(&mut self) {
        self.unordered.clear();
    }
}
