//! The ranges that are launched.

use harness::{device::Caps, prelude::*};
use std::array;

axis! {
    pub enum Group { Auto = "auto", One = "one", Odd = "odd", Even = "even", Largest = "largest" }
}

axis! {
    /// The dimensions whose last group is partial. With `Short` the whole range is less than one group.
    pub enum Partial { None = "none", First = "first", Last = "last", All = "all", Short = "short" }
}

axis! {
    pub enum Offset {
        Null = "null", Zero = "zero", One = "one", Aligned = "aligned", Odd = "odd",
        /// Only the first dimension has one, or only the last.
        First = "first", Last = "last",
        /// The ids start below this power of two and end above it.
        Across16 = "across_2_16", Across31 = "across_2_31", Across32 = "across_2_32",
        Wide = "wide",
        /// Offset and size add up to the largest `size_t`.
        Limit = "limit",
    }
}

/// The largest `size_t` that both the host and the device have.
pub fn size_max(caps: &Caps) -> usize {
    usize::MAX >> usize::BITS.saturating_sub(caps.address_bits)
}

impl Offset {
    pub fn needs(self) -> Need {
        let wide = Need::that("a 64-bit size_t", |caps| size_max(caps) > u32::MAX as usize);
        wide.when(matches!(self, Self::Across32 | Self::Wide))
    }

    pub fn apply(self, range: Range, caps: &Caps) -> Range {
        let across =
            |bits: u32, dim: usize| ((1_u64 << bits) - range.global[dim].div_ceil(2) as u64) as usize;
        let offsets = (0..range.dims).map(|dim| match self {
            Self::Null | Self::Zero => 0,
            Self::One => 1,
            Self::Aligned => 64 << dim,
            Self::Odd => [1001, 37, 259][dim],
            Self::First => 77 * usize::from(dim == 0),
            Self::Last => 77 * usize::from(dim + 1 == range.dims),
            Self::Across16 => across(16, dim),
            Self::Across31 => across(31, dim),
            Self::Across32 => across(32, dim),
            Self::Wide => (0x0123_4567_89ab_u64 << (4 * dim)) as usize,
            Self::Limit => size_max(caps) - range.global[dim],
        });
        if self == Self::Null { range } else { range.offset(&Vec::from_iter(offsets)) }
    }
}

impl Group {
    /// The local size, made to fit the device and a kernel's `limit`.
    fn size(self, dims: usize, limit: usize, caps: &Caps) -> [usize; 3] {
        let wanted = match self {
            Self::One => [1; 3],
            Self::Auto | Self::Odd => [7, 3, 5],
            Self::Even => [[64, 1, 1], [16, 4, 1], [8, 4, 2]][dims - 1],
            Self::Largest => [limit >> (2 * (dims - 1)), 4, 4],
        };
        let mut room = limit;
        array::from_fn(|dim| {
            let size = if dim < dims { wanted[dim].clamp(1, room.min(caps.max_item_sizes[dim])) } else { 1 };
            room /= size;
            size
        })
    }

    /// A few groups in each of `dims` dimensions, with no offset.
    pub fn range(self, dims: usize, partial: Partial, limit: usize, caps: &Caps) -> Range {
        let local = self.size(dims, limit, caps);
        let counts = if self == Self::Largest { [2, 1, 1] } else { [4, 3, 2] };
        let range = partial.range(&local[..dims], counts);
        if self == Self::Auto { Range { local: None, ..range } } else { range }
    }
}

impl Partial {
    /// `counts` whole groups of the size `local`, and the partial ones.
    pub fn range(self, local: &[usize], counts: [usize; 3]) -> Range {
        let global = Vec::from_iter((0..local.len()).map(|dim| {
            let (whole, rest) = (local[dim] * counts[dim], (local[dim] / 2).max(1));
            match self {
                Self::Short => rest,
                Self::All => whole + rest,
                Self::First if dim == 0 => whole + 1,
                Self::Last if dim + 1 == local.len() => whole + local[dim] - 1,
                _ => whole,
            }
        }));
        Range::new(&global).local(local)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_fits_even_the_least_device() {
        for (limit, max_item_sizes) in [(1, [1; 3]), (20, [16, 2, 1]), (1024, [1024, 1024, 64])] {
            let caps = Caps { max_item_sizes, address_bits: 32, ..Caps::default() };
            for (&group, dims) in Group::ALL.iter().flat_map(|group| [1, 2, 3].map(|dims| (group, dims))) {
                let range = Offset::Limit.apply(group.range(dims, Partial::None, limit, &caps), &caps);
                let local = range.group_size();
                assert!(local.iter().product::<usize>() <= limit, "{range}");
                assert!(
                    (0..3).all(|d| local[d] <= max_item_sizes[d] && range.global[d].is_multiple_of(local[d]))
                );
                assert_eq!(range.item(range.len() - 1).global_id[0], u32::MAX as usize - 1);
            }
        }
    }
}
