//! ND-ranges, and the host's model of the work-items in one.

use serde::{Deserialize, Serialize};
use std::{array, fmt};

/// The index space of a launch. Unused dimensions have size 1 and offset 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub dims: usize,
    pub global: [usize; 3],
    /// `None` lets the driver choose.
    pub local: Option<[usize; 3]>,
    /// `None` passes NULL.
    pub offset: Option<[usize; 3]>,
}

/// One work-item, as the work-item functions must describe it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkItem {
    /// `get_global_linear_id()`.
    pub index: usize,
    /// With the offset.
    pub global_id: [usize; 3],
    pub local_id: [usize; 3],
    pub group_id: [usize; 3],
    /// The size of this item's own group, which is smaller at a non-uniform edge.
    pub local_size: [usize; 3],
}

impl WorkItem {
    pub fn local_linear_id(&self) -> usize {
        linear(self.local_id, self.local_size)
    }

    pub fn group_len(&self) -> usize {
        self.local_size.iter().product()
    }
}

/// The position of `id` in a box of `size`, the first dimension varying fastest.
pub fn linear(id: [usize; 3], size: [usize; 3]) -> usize {
    (id[2] * size[1] + id[1]) * size[0] + id[0]
}

/// The inverse of [`linear`].
pub fn coordinates(index: usize, size: [usize; 3]) -> [usize; 3] {
    [index % size[0], index / size[0] % size[1], index / size[0] / size[1]]
}

fn padded(values: &[usize], filler: usize) -> [usize; 3] {
    array::from_fn(|dim| values.get(dim).copied().unwrap_or(filler))
}

impl Range {
    /// A range with as many dimensions as `global` has sizes.
    pub fn new(global: &[usize]) -> Self {
        Self { dims: global.len(), global: padded(global, 1), local: None, offset: None }
    }

    /// One dimension of `groups` groups with `size` items each.
    pub fn groups(groups: usize, size: usize) -> Self {
        Self::new(&[groups * size]).local(&[size])
    }

    pub fn local(self, local: &[usize]) -> Self {
        Self { local: Some(padded(local, 1)), ..self }
    }

    pub fn offset(self, offset: &[usize]) -> Self {
        Self { offset: Some(padded(offset, 0)), ..self }
    }

    /// The number of work-items.
    pub fn len(&self) -> usize {
        self.global.iter().product()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The enqueued local size; groups of one item where the driver chooses.
    pub fn group_size(&self) -> [usize; 3] {
        self.local.unwrap_or([1; 3])
    }

    /// The number of groups in each dimension.
    pub fn group_counts(&self) -> [usize; 3] {
        array::from_fn(|dim| self.global[dim].div_ceil(self.group_size()[dim]))
    }

    /// The work-item whose global linear id is `index`.
    pub fn item(&self, index: usize) -> WorkItem {
        let (position, size) = (coordinates(index, self.global), self.group_size());
        let group_id: [usize; 3] = array::from_fn(|dim| position[dim] / size[dim]);
        WorkItem {
            index,
            global_id: array::from_fn(|dim| position[dim] + self.offset.unwrap_or_default()[dim]),
            local_id: array::from_fn(|dim| position[dim] % size[dim]),
            group_id,
            local_size: array::from_fn(|dim| size[dim].min(self.global[dim] - group_id[dim] * size[dim])),
        }
    }

    /// Every work-item, by global linear id.
    pub fn items(&self) -> impl Iterator<Item = WorkItem> + '_ {
        (0..self.len()).map(|index| self.item(index))
    }

    /// Each group's global linear ids, in the order of their local linear ids. Groups come in linear order.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let counts = self.group_counts();
        let mut groups = vec![Vec::new(); counts.iter().product()];
        for item in self.items() {
            groups[linear(item.group_id, counts)].push(item.index);
        }
        groups
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dims = self.dims.min(3);
        let show = |sizes: Option<[usize; 3]>| sizes.map_or("NULL".into(), |s| format!("{:?}", &s[..dims]));
        let (global, local, offset) = (show(Some(self.global)), show(self.local), show(self.offset));
        write!(f, "global {global}, local {local}, offset {offset}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_group_of_a_dimension_is_the_remainder() {
        let range = Range::new(&[5, 3]).local(&[2, 2]).offset(&[10, 20]);
        let last = range.item(14);
        assert_eq!((last.global_id, last.group_id, last.local_size), ([14, 22, 0], [2, 1, 0], [1, 1, 1]));
        assert_eq!(range.members(), [&[0, 1, 5, 6][..], &[2, 3, 7, 8], &[4, 9], &[10, 11], &[12, 13], &[14]]);
    }
}
