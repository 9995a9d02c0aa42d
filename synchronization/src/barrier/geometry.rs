//! The launch shapes that barriers and collectives are tried with.

use harness::prelude::*;

/// Macros for linear ids.
pub const ITEMS: &str = include_str!("items.cl");

pub const DIMS: [usize; 3] = [1, 2, 3];

axis! {
    /// The kind of a work-group's size.
    pub enum Size {
        One = "one", Odd = "odd", PowerOfTwo = "power_of_two", Maximal = "maximal", NonUniform = "non_uniform",
    }
}

/// How large a group of one kernel may be.
#[derive(Clone, Copy)]
pub struct Limits {
    pub items: usize,
    sides: [usize; 3],
}

impl Limits {
    /// For a kernel whose arguments are not yet set, and will take `local_bytes` of local memory per item.
    pub fn of(t: &Ctx, kernel: &Kernel, local_bytes: usize) -> Result<Self> {
        // A driver may pad each argument up to the alignment of the largest type.
        let used = (kernel.group_info().info::<u64>(CL_KERNEL_LOCAL_MEM_SIZE)? as usize).saturating_add(256);
        let fitting = t.caps().local_mem_size.saturating_sub(used).checked_div(local_bytes);
        let items = kernel.max_group_size()?.min(fitting.unwrap_or(usize::MAX)).max(1);
        Ok(Self { items, sides: t.caps().max_item_sizes.map(|side| side.max(1)) })
    }

    /// The size nearest to `wanted` for a one-dimensional group.
    pub fn line(self, wanted: usize) -> usize {
        wanted.min(self.items).min(self.sides[0])
    }

    /// The sizes nearest to `wanted`. The first dimension gives way first.
    pub fn fit(self, wanted: &[usize]) -> Vec<usize> {
        let (mut local, mut room) = (wanted.to_vec(), self.items);
        for (side, most) in local.iter_mut().zip(self.sides).rev() {
            *side = (*side).min(most).min(room);
            room /= *side;
        }
        local
    }
}

impl Size {
    pub fn needs(self) -> Need {
        (Need::non_uniform_groups() & Need::opencl_c(2, 0)).when(self == Self::NonUniform)
    }

    /// A few groups of this kind. No two sides are equal, so that mixing up dimensions shows.
    pub fn range(self, dims: usize, limits: Limits) -> Range {
        const ANY: usize = usize::MAX;
        let wanted: [&[usize]; 3] = match self {
            Self::One => [&[1], &[1, 1], &[1, 1, 1]],
            Self::Odd => [&[67], &[13, 5], &[5, 3, 7]],
            Self::PowerOfTwo => [&[128], &[16, 4], &[8, 2, 4]],
            Self::Maximal => [&[ANY], &[ANY, 8], &[ANY, 4, 2]],
            Self::NonUniform => [&[48], &[10, 6], &[6, 4, 3]],
        };
        let counts: [&[usize]; 3] = match self {
            Self::Maximal => [&[2], &[1, 2], &[1, 1, 2]],
            _ => [&[5], &[3, 2], &[2, 3, 2]],
        };
        let local = limits.fit(wanted[dims - 1]);
        let cut = |side: usize| if self == Self::NonUniform { side.div_ceil(3).min(side - 1) } else { 0 };
        let global = local.iter().zip(counts[dims - 1]).map(|(&side, count)| side * count - cut(side));
        Range::new(&Vec::from_iter(global)).local(&local)
    }
}

/// `range`, moved by an offset that is no multiple of its group size.
pub fn shifted(range: Range) -> Range {
    range.offset(&[1009, 17, 11][..range.dims])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_fits_its_device_and_is_uniform_unless_asked() {
        for (items, sides) in [(1, [1, 1, 1]), (100, [64, 2, 1]), (1024, [1024, 1024, 64])] {
            for (&size, dims) in Size::ALL.iter().flat_map(|size| DIMS.map(|dims| (size, dims))) {
                let range = size.range(dims, Limits { items, sides });
                let local = range.group_size();
                assert!(local.iter().product::<usize>() <= items && (0..3).all(|d| local[d] <= sides[d]));
                let ragged = (0..3).any(|d| !range.global[d].is_multiple_of(local[d]));
                assert_eq!(ragged, size == Size::NonUniform && items > 1, "{range}");
                if (size, items) == (Size::Maximal, 1024) {
                    assert_eq!(local.iter().product::<usize>(), items);
                }
            }
        }
    }
}
