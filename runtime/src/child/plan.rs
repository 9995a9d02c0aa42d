//! The ranges and the rule by which `tree.cl` grows, and the visits that must come of them.

use harness::prelude::*;

/// How many shapes the children have.
pub const SHAPES: usize = 4;
/// The items of the host's launch.
pub const ROOT: usize = 12;

axis! {
    /// Which items of a kernel enqueue.
    pub enum Spawners { One = "one", Some = "some", All = "all" }
}
axis! {
    pub enum Groups {
        Chosen = "chosen", Uniform = "uniform", NonUniform = "non_uniform", Largest = "largest", Preferred = "preferred",
    }
}

impl Groups {
    /// The children's ranges, with mixed dimensions if `dims` is `None`. They are large where only one item enqueues.
    pub fn shapes(
        self,
        rng: &mut Rng,
        spawners: Spawners,
        dims: Option<usize>,
        [largest, preferred]: [usize; 2],
        longest: [usize; 3],
    ) -> Vec<Range> {
        const SMALL: [&[usize]; 3] = [&[12], &[4, 3], &[3, 2, 2]];
        const LARGE: [[&[usize]; SHAPES]; 3] = [
            [&[1], &[60], &[4096], &[1 << 18]],
            [&[1, 1], &[10, 6], &[128, 32], &[512, 512]],
            [&[1, 1, 1], &[5, 4, 3], &[32, 8, 16], &[64, 64, 64]],
        ];
        let shape = |index: usize| {
            let dims = dims.unwrap_or(index % 3 + 1);
            let global = if spawners == Spawners::One { LARGE[dims - 1][index] } else { SMALL[dims - 1] };
            let groups_of = |size: usize| Range::groups(index + 1, size.min(largest).min(longest[0]));
            let mut room = largest;
            let side = |(&global, longest): (&usize, usize)| {
                let suits = |side: &usize| global.is_multiple_of(*side) == (self == Self::Uniform);
                let sides = Vec::from_iter((1..=global.min(room).min(longest)).filter(suits));
                let side = if sides.is_empty() { 1 } else { rng.pick(&sides) };
                room /= side;
                side
            };
            let range = match self {
                Self::Chosen => return Range::new(global),
                Self::Largest => groups_of(largest),
                Self::Preferred => groups_of(preferred),
                _ => Range::new(global).local(&Vec::from_iter(global.iter().zip(longest).map(side))),
            };
            if index % 2 == 1 { range.offset(&[1001, 37, 259][..dims]) } else { range }
        };
        (0..SHAPES).map(shape).collect()
    }
}

pub struct Plan {
    /// The host's launch, and then those of the children.
    shapes: Vec<Range>,
    /// Every so many items enqueue `fan` children each.
    stride: u32,
    fan: u32,
    /// Whether the children of some items have fewer generations below them.
    uneven: bool,
    pub depth: u32,
}

impl Plan {
    /// A few hundred children at most, since a full queue may refuse one.
    pub fn tree(spawners: Spawners, uneven: bool, children: Vec<Range>) -> Self {
        let (stride, fan, depth) = match spawners {
            Spawners::One => (u32::MAX, 2, 3),
            Spawners::Some => (4, 1, 4),
            Spawners::All => (1, 1, 2 + u32::from(uneven)),
        };
        Self { shapes: [vec![Range::new(&[ROOT])], children].concat(), stride, fan, uneven, depth }
    }

    /// One child in each of `depth` generations.
    pub fn chain(depth: u32) -> Self {
        Self { fan: 1, depth, ..Self::tree(Spawners::One, false, vec![Range::new(&[3]); SHAPES]) }
    }

    pub fn rule(&self) -> [u32; 3] {
        [self.stride, self.fan, self.uneven.into()]
    }

    /// The array of `shape` structs.
    pub fn table(&self) -> Vec<u32> {
        let (mut table, mut start) = (Vec::new(), 0);
        for range in &self.shapes {
            let sizes = [range.offset.unwrap_or_default(), range.global, range.local.unwrap_or_default()];
            table.extend([range.dims, start].iter().chain(sizes.as_flattened()).map(|&word| word as u32));
            start += range.len();
        }
        table
    }

    pub fn visits(&self) -> Vec<u32> {
        let (mut launches, mut pending) = (vec![0; self.shapes.len()], vec![(0, self.depth)]);
        while let Some((shape, depth)) = pending.pop() {
            launches[shape] += 1;
            let spawners =
                if depth == 0 { 0 } else { (self.shapes[shape].len() as u32).div_ceil(self.stride) };
            for (rank, child) in (0..spawners).flat_map(|rank| (0..self.fan).map(move |child| (rank, child)))
            {
                let left = depth.saturating_sub(1 + u32::from(self.uneven) * (rank % 3));
                pending.push((1 + (shape + (rank + child) as usize) % SHAPES, left));
            }
        }
        self.shapes.iter().zip(launches).flat_map(|(range, count)| vec![count; range.len()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_has_as_many_kernels_as_its_rule_says() {
        let kernels = |spawners, uneven| {
            let plan = Plan::tree(spawners, uneven, vec![Range::new(&[ROOT]); SHAPES]);
            plan.visits().iter().sum::<u32>() / ROOT as u32
        };
        assert_eq!(
            [Spawners::One, Spawners::Some, Spawners::All].map(|who| kernels(who, false)),
            [15, 121, 157]
        );
        assert_eq!(kernels(Spawners::All, true), 1 + 4 * (1 + 12 + 4 * 12) + 4 * 13 + 4);
    }

    #[test]
    fn groups_fit_the_block_and_are_uniform_unless_asked() {
        let mut rng = Rng::for_case(0, "groups");
        for (&groups, largest) in Groups::ALL[1..].iter().flat_map(|groups| [(groups, 1), (groups, 100)]) {
            let shapes = groups.shapes(&mut rng, Spawners::One, Some(1), [largest, 128], [64; 3]);
            assert!(shapes.iter().all(|range| range.group_size()[0] <= largest.min(64)));
            let is_ragged = shapes.iter().any(|range| !range.len().is_multiple_of(range.group_size()[0]));
            assert_eq!(is_ragged, groups == Groups::NonUniform && largest > 1);
        }
    }
}
