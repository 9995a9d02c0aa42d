//! Ranges of millions of work-items.

use super::LAUNCH;
use harness::prelude::*;
use std::time::{Duration, Instant};

axis! {
    /// `X`, `Y` and `Z` are as long as a group may be in that dimension.
    enum Group { Auto = "auto", One = "one", Odd = "odd", X = "x", Y = "y", Z = "z" }
}
axis! {
    /// The number of groups in each dimension, or of items if the driver chooses, relative to a power of two.
    enum Count {
        Power = "power_of_two", Less = "one_less", More = "one_more",
        /// One item more, in a partial group.
        Partial = "partial",
    }
}
params! { struct Large { dims: usize = 1..=3, group: Group, count: Count } }
params! { struct Huge { shape: Sample = Sample::first(6) } }

/// The base 2 logarithm of the number of cells.
const BITS: u32 = 16;
const FAMILY: &str = "work_item_large";

pub fn register(suite: &mut Suite) {
    let unit = || Unit::new(include_str!("large.cl")).define("BITS", BITS);
    suite
        .test::<Large>(
            "work_item_large_range",
            "Each work-item of a square or narrow range of up to 2^22 runs once.",
        )
        .spec(LAUNCH)
        .keep(|p| p.group.axis().is_none_or(|axis| axis < p.dims))
        .keep(|p| p.count != Count::Partial || !matches!(p.group, Group::Auto | Group::One))
        .needs(|p| (Need::non_uniform_groups() & Need::opencl_c(2, 0)).when(p.count == Count::Partial))
        .kernel(move |_| unit())
        .family(FAMILY)
        .cost(|_| 150)
        .run(|t, p| grow(t, p, 22, Duration::from_millis(150)));
    suite
        .test::<Huge>("work_item_huge_range", "Each work-item of a range of up to 2^30 runs once.")
        .spec(LAUNCH)
        .kernel(move |_| unit())
        .family(FAMILY)
        .cost(|p| [300, 1000, 4000][p.shape.0 as usize / 2])
        .run(|t, p| {
            let (dims, group) = (1 + p.shape.0 as usize / 2, [Group::Auto, Group::X][p.shape.0 as usize % 2]);
            grow(
                t,
                Large { dims, group, count: Count::Power },
                [25, 28, 30][dims - 1],
                Duration::from_secs(1),
            )
        });
}

impl Group {
    fn axis(self) -> Option<usize> {
        (self as usize).checked_sub(Self::X as usize)
    }

    fn size(self, t: &Ctx, dims: usize, mut room: usize) -> Vec<usize> {
        Vec::from_iter((0..dims).map(|dim| {
            let wanted = match self {
                Self::Odd => [7, 3, 5][dim],
                _ if self.axis() == Some(dim) => room,
                _ => 1,
            };
            let size = wanted.min(room).min(t.caps().max_item_sizes[dim]).max(1);
            room /= size;
            size
        }))
    }
}

/// Launches ever larger ranges, up to about 2^`most` items or until one takes longer than `patience`.
fn grow(t: &Ctx, p: Large, most: u32, patience: Duration) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let local = p.group.size(t, p.dims, kernel.max_group_size()?);
    let group_bits = local.iter().product::<usize>().ilog2();
    for bits in [3, 10].into_iter().chain((14..most).step_by(2)).chain([most]) {
        // Every other range gives all its groups to one dimension. The last is as even as it can be.
        let long = (bits % 4 == 0 && bits < most.min(22)).then(|| rng.below(p.dims));
        let mut counts = vec![1_usize; p.dims];
        for _ in group_bits..bits {
            let shortest = (0..p.dims).min_by_key(|&dim| counts[dim] * local[dim]);
            counts[long.or(shortest).unwrap_or(0)] *= 2;
        }
        let global = counts.iter().zip(&local).map(|(&count, size)| match p.count {
            Count::Power => size * count,
            Count::Less => size * (count - 1).max(1),
            Count::More => size * (count + usize::from(count > 1)),
            Count::Partial => size * count + usize::from(*size > 1),
        });
        let range = Range::new(&Vec::from_iter(global));
        let range = if p.group == Group::Auto { range } else { range.local(&local) };
        t.note("largest range", range);
        let took = count(t, &kernel, &range)?;
        // A launch may be slow only because the driver compiles for its group size. Then it gets a second chance.
        let may_have_compiled = bits <= 14 || took < Duration::from_secs(1);
        if bits == most || took > patience && (!may_have_compiled || count(t, &kernel, &range)? > patience) {
            break;
        }
    }
    Ok(())
}

/// Gives the time that the launch took.
fn count(t: &Ctx, kernel: &Kernel, range: &Range) -> Result<Duration> {
    let (items, start) = (range.len(), Instant::now());
    let len = items.min(1 << BITS);
    let squares = (0..len).map(|cell| ((items - cell).div_ceil(1 << BITS) as u32).pow(2));
    let after = Vec::from_iter(squares.chain([0]));
    let mut slots = vec![Slot::in_out("the sums of the work-items' runs", &vec![0; len + 1], &after)];
    slots.extend([len].iter().chain(&range.global).map(|&number| Slot::value(number as u32)));
    t.verify(kernel, range, &slots)?;
    t.still_alive();
    Ok(start.elapsed())
}
