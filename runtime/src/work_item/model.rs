//! What each work-item function must return.

use harness::{prelude::*, types::WorkItem};

axis! {
    /// Those with a dimension come first.
    pub enum Function {
        GlobalSize = "get_global_size", GlobalId = "get_global_id", GlobalOffset = "get_global_offset",
        LocalSize = "get_local_size", LocalId = "get_local_id",
        NumGroups = "get_num_groups", GroupId = "get_group_id",
        EnqueuedLocalSize = "get_enqueued_local_size",
        WorkDim = "get_work_dim", GlobalLinearId = "get_global_linear_id", LocalLinearId = "get_local_linear_id",
    }
}

impl Function {
    pub fn takes_dimension(self) -> bool {
        self < Self::WorkDim
    }

    pub fn is_of_2_0(self) -> bool {
        matches!(self, Self::EnqueuedLocalSize | Self::GlobalLinearId | Self::LocalLinearId)
    }

    pub fn needs(self) -> Need {
        Need::int64() & Need::opencl_c(2, 0).when(self.is_of_2_0())
    }

    pub fn value(self, range: &Range, item: &WorkItem, dim: u32) -> u64 {
        let of =
            |values: [usize; 3], beyond| values[..range.dims].get(dim as usize).copied().unwrap_or(beyond);
        let value = match self {
            Self::GlobalSize => of(range.global, 1),
            Self::GlobalId => of(item.global_id, 0),
            Self::GlobalOffset => of(range.offset.unwrap_or_default(), 0),
            Self::LocalSize => of(item.local_size, 1),
            Self::LocalId => of(item.local_id, 0),
            Self::NumGroups => of(range.group_counts(), 1),
            Self::GroupId => of(item.group_id, 0),
            Self::EnqueuedLocalSize => of(range.group_size(), 1),
            Self::WorkDim => range.dims,
            Self::GlobalLinearId => item.index,
            Self::LocalLinearId => item.local_linear_id(),
        };
        value as u64
    }

    /// Every work-item's answers for these dimensions, by global linear id.
    pub fn table(self, range: &Range, dims: &[u32]) -> Vec<u64> {
        range.items().flat_map(|item| dims.iter().map(move |&dim| self.value(range, &item, dim))).collect()
    }
}

/// The argument of `place` in `place.cl`.
pub fn bounds(range: &Range) -> Vec<u64> {
    range.offset.unwrap_or_default().iter().chain(&range.global).map(|&value| value as u64).collect()
}

/// Each work-item runs once, and none runs outside the range.
pub fn visits(range: &Range) -> Vec<u32> {
    (0..=range.len()).map(|index| u32::from(index < range.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_item_of_a_partial_range_is_as_worked_out_by_hand() {
        let range = Range::new(&[5, 3]).local(&[2, 2]).offset(&[10, 20]);
        let answers =
            |dim| Vec::from_iter(Function::ALL.iter().map(|f| f.value(&range, &range.item(14), dim)));
        assert_eq!(answers(0), [5, 14, 10, 1, 0, 3, 2, 2, 2, 14, 0]);
        assert_eq!(answers(1)[..8], [3, 22, 20, 1, 0, 2, 1, 2]);
        for beyond in [2, 3, 256, u32::MAX] {
            assert_eq!(answers(beyond)[..8], [1, 0, 0, 1, 0, 1, 0, 1]);
        }
    }
}
