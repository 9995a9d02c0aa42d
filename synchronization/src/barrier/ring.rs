//! `work_group_barrier` over many random launch shapes.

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

pub fn register(suite: &mut Suite) {
    for (space, fence) in [("global", "CLK_GLOBAL_MEM_FENCE"), ("local", "CLK_LOCAL_MEM_FENCE")] {
        let is_local = space == "local";
        suite
            .test::<P>(
                format!("work_group_barrier_{space}"),
                format!("Values passed round a work-group through {space} memory arrive in every round."),
            )
            .spec("OpenCL_C#synchronization-functions")
            .needs(|_| Need::opencl_c(2, 0))
            .kernel(move |_| {
                Unit::new(include_str!("ring.cl"))
                    .define("SPACE", space)
                    .define("FENCE", fence)
                    .flag("IS_LOCAL", is_local)
            })
            .cost(|_| 4)
            .also_wimpy(|p| p.shape.0 < 6)
            .run(move |t, _| pass_round(t, is_local));
    }
}

fn pass_round(t: &Ctx, is_local: bool) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let used = kernel.group_info().info::<u64>(CL_KERNEL_LOCAL_MEM_SIZE)? as usize;
    let fitting = (t.caps().local_mem_size.saturating_sub(used) / size_of::<u32>()).max(1);
    let size = rng.pick(&GROUP_SIZES).min(t.max_group_size(&kernel)?).min(fitting);
    let mut len = rng.range(size..=size.max(t.settings().elements as usize));
    if !t.caps().non_uniform_groups {
        len -= len % size;
    }
    let (rounds, stride) = (rng.range(2..=20), rng.below(1000));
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
    let slots = if is_local { Slot::local::<u32>(size) } else { Slot::output("the ring", &published) };
    let values = Slot::in_out("the values", &before, &after);
    let range = Range::new(&[len]).local(&[size]);
    t.verify(&kernel, &range, &[values, slots, Slot::value(rounds as u32), Slot::value(stride as u32)])
}
