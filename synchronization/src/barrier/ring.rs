//! `work_group_barrier` over many random launch shapes.

use super::{flags::Flags, geometry::Limits};
use harness::prelude::*;

params! { struct P { shape: Sample = Sample::first(1000) } }

/// Some drivers compile anew for every group size, so the shapes share these few.
const GROUP_SIZES: [usize; 24] = [
    2,
    3,
    4,
    5,
    7,
    8,
    13,
    16,
    17,
    31,
    32,
    33,
    63,
    64,
    65,
    100,
    127,
    128,
    255,
    256,
    257,
    1000,
    1024,
    usize::MAX,
];

pub const SPACES: [Flags; 2] = [Flags::Global, Flags::Local];

/// A ring kernel whose slots are in `space`.
pub fn in_space(source: impl Into<String>, space: Flags) -> Unit {
    let unit = Unit::new(source.into()).define("SPACE", space).define("FENCE", space.cl());
    unit.flag("IS_LOCAL", space.has_local())
}

pub fn register(suite: &mut Suite) {
    for space in SPACES {
        suite
            .test::<P>(
                format!("work_group_barrier_{space}"),
                format!("Values passed round a work-group through {space} memory arrive in every round."),
            )
            .spec(super::CLAUSE)
            .needs(|_| Need::opencl_c(2, 0))
            .kernel(move |_| in_space(include_str!("ring.cl"), space))
            .cost(|_| 4)
            .also_wimpy(|p| p.shape.0 < 6)
            .run(move |t, _| {
                let shape = [t.rng().pick(&GROUP_SIZES), t.rng().range(2..=20)];
                pass_round(t, &t.kernel()?, space, shape, t.caps().non_uniform_groups)
            });
    }
}

/// Launches a ring kernel over a random length, in groups of `size` or the largest that it allows.
pub fn pass_round(
    t: &Ctx,
    kernel: &Kernel,
    space: Flags,
    [size, rounds]: [usize; 2],
    non_uniform: bool,
) -> Result<()> {
    let mut rng = t.rng();
    let size = Limits::of(t, kernel, size_of::<u32>())?.line(size);
    let mut len = rng.range(size..=size.max(t.settings().elements as usize));
    if !non_uniform {
        len -= len % size;
    }
    let stride = rng.below(1000);
    let before = rng.vec::<u32>(len);
    let (mut after, mut published) = (before.clone(), before.clone());
    for (values, ring) in after.chunks_mut(size).zip(published.chunks_mut(size)) {
        for round in 0..rounds {
            ring.copy_from_slice(values);
            for (me, value) in values.iter_mut().enumerate() {
                *value = value.wrapping_mul(31).wrapping_add(ring[(me + 1 + round * stride) % ring.len()]);
            }
        }
    }
    let slots =
        if space.has_local() { Slot::local::<u32>(size) } else { Slot::output("the ring", &published) };
    let values = Slot::in_out("the values", &before, &after);
    let range = Range::new(&[len]).local(&[size]);
    t.verify(kernel, &range, &[values, slots, Slot::value(rounds as u32), Slot::value(stride as u32)])
}
