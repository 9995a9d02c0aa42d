//! The ND-range of a generated kernel, and what the work-item functions return in it.

use harness::types::coordinates;

use super::expr::Query;

/// Dimensions from `dims` on have one group of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    pub dims: usize,
    pub local: [usize; 3],
    pub groups: [usize; 3],
    pub offset: [usize; 3],
}

impl Launch {
    pub fn group_size(&self) -> usize {
        self.local.iter().product()
    }

    pub fn group_count(&self) -> usize {
        self.groups.iter().product()
    }

    pub fn items(&self) -> usize {
        self.group_size() * self.group_count()
    }

    pub fn global(&self) -> [usize; 3] {
        [0, 1, 2].map(|dim| self.local[dim] * self.groups[dim])
    }

    /// What a work-item function returns to an item of a group, both given by linear index.
    pub fn query(&self, query: Query, dim: usize, group: usize, item: usize) -> usize {
        let (local_id, group_id) = (coordinates(item, self.local)[dim], coordinates(group, self.groups)[dim]);
        match query {
            Query::LocalId => local_id,
            Query::GlobalId => self.offset[dim] + group_id * self.local[dim] + local_id,
            Query::GroupId => group_id,
            Query::LocalSize => self.local[dim],
            Query::GlobalSize => self.global()[dim],
            Query::NumGroups => self.groups[dim],
            Query::GlobalOffset => self.offset[dim],
        }
    }
}
