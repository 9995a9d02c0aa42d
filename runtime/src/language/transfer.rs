//! `vloadn` and `vstoren` in a whole group, which a compiler may turn into gathers and scatters.

use super::{VECTORS, plain};
use harness::prelude::*;

axis! { enum Space { Global = "global", Local = "local", Private = "private", Constant = "constant" } }
params! { struct P { space: Space, ty: ScalarTy, width: usize = VECTORS } }

const MOST_ITEMS: usize = 16;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "vector_load_store",
            "A group loads and stores adjacent vectors in any order, at every alignment.",
        )
        .spec("OpenCL_C#vector-data-load-and-store-functions")
        .needs(|p| {
            let room = Need::that("4 KiB of local memory", |caps| caps.local_mem_size >= 4096);
            Need::scalar(p.ty) & room.when(p.space == Space::Local)
        })
        .kernel(|p| {
            Unit::new(include_str!("transfer.cl"))
                .with_all_types()
                .define("T", p.ty)
                .define("WIDTH", p.width)
                .define("MOST_ITEMS", MOST_ITEMS)
                .flag("IN_LOCAL", p.space == Space::Local)
                .flag("IN_PRIVATE", p.space == Space::Private)
                .flag("IN_CONSTANT", p.space == Space::Constant)
        })
        .cost(|_| 60)
        .run(run);
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let (items, size) = (t.max_group_size(&kernel)?.min(MOST_ITEMS), p.width * p.ty.size());
    let items = if p.space == Space::Constant {
        // Half is left for the guards and the spare vector.
        let room = t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)? / 2;
        (items as u64).min(room / size as u64).max(1) as usize
    } else {
        items
    };
    for shift in 0..p.width {
        let mut vectors = |count| Vec::from_iter(rng.vec::<u8>(count * size).into_iter().map(plain));
        let (before, fresh) = (vectors(items + 1), vectors(items));
        let mut places = Vec::from_iter(0..items as u32);
        rng.shuffle(&mut places);
        let (mut after, mut loaded) = (before.clone(), Vec::<u8>::new());
        for (&place, vector) in places.iter().zip(fresh.chunks(size)) {
            let start = place as usize * size + shift * p.ty.size();
            loaded.extend(&before[start..][..size]);
            after[start..][..size].copy_from_slice(vector);
        }
        places.push(shift as u32);
        let slots = [
            Slot::in_out("the memory after the stores", &before, &after),
            Slot::input(&before),
            Slot::input(&fresh),
            Slot::output("the loaded vectors", &loaded),
            Slot::input(&places),
            Slot::value(shift as u32),
            Slot::value(((items + 1) * p.width) as u32),
        ];
        t.verify(&kernel, &Range::groups(1, items), &slots)
            .with_context(|| format!("at a shift of {shift}"))?;
    }
    Ok(())
}
