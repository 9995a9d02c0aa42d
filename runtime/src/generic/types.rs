//! Generic pointers to every type.

use super::{CLAUSE, QUALIFIER_FUNCTIONS, range, unit};
use harness::prelude::*;
use std::fmt::Display;

axis! { enum Access { Dereference = "dereference", Vload = "vload_vstore" } }
params! { struct Numbers { ty: ScalarTy, width: usize = VectorTy::WIDTHS, access: Access } }
params! { struct Other { ty: &'static str = ["bool", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"] } }

/// For values of type `ty`, which the host gives and gets as `width` lanes of type `lane`.
fn moving(ty: impl Display, lane: ScalarTy, width: usize, access: Access) -> Unit {
    let (load, store) = match width {
        1 => ("from[index]".into(), "to[index] = value".into()),
        _ => (format!("vload{width}(index, from)"), format!("vstore{width}(value, index, to)")),
    };
    unit(include_str!("types.cl"))
        .define("T", ty)
        .define("LANE", lane)
        .define("WIDTH", width)
        .define("LOAD(index, from)", load)
        .define("STORE(value, index, to)", store)
        .flag("BY_VLOAD", access == Access::Vload)
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Numbers>(
            "generic_pointer_type",
            "Generic pointers move every scalar and vector between the spaces.",
        )
        .spec(CLAUSE)
        .also_checks(&[QUALIFIER_FUNCTIONS])
        .keep(|p| p.width > 1 || p.access == Access::Dereference)
        .needs(|p| Need::generic_address_space() & Need::scalar(p.ty))
        .kernel(|p| moving(p.ty.vector(p.width), p.ty, p.width, p.access))
        .family("generic")
        .cost(|_| 30)
        .run(|t, p| {
            let mut rng = t.rng();
            // Any bits, but no NaN.
            let mut draw =
                || if p.ty.is_float() { p.ty.nearest(rng.below(2000) as f64 / 3.0) } else { rng.u64() };
            move_around(t, p.ty, p.width, &mut draw)
        });
    suite
        .test::<Other>(
            "generic_pointer_other_type",
            "Generic pointers move `bool` and the types of addresses.",
        )
        .spec(CLAUSE)
        .needs(|_| Need::generic_address_space())
        .kernel(|p| moving(p.ty, ScalarTy::Uint, 1, Access::Dereference))
        .family("generic")
        .cost(|_| 30)
        .run(|t, p| {
            let (mut rng, mask) = (t.rng(), if p.ty == "bool" { 1 } else { u64::MAX });
            move_around(t, ScalarTy::Uint, 1, &mut || rng.u64() & mask)
        });
}

fn move_around(t: &Ctx, lane: ScalarTy, width: usize, draw: &mut dyn FnMut() -> u64) -> Result<()> {
    let kernel = t.kernel()?;
    let range = range(t, &kernel)?;
    let count = 3 * range.len();
    let values = lane.pack(&Vec::from_iter((0..count * width).map(|_| draw())));
    // A `long16` is the largest type.
    let room = t.poisoned_buffer::<u8>(count * 128)?;
    let (out, told) = (t.poisoned_buffer::<u8>(values.len())?, t.poisoned_buffer::<u32>(count)?);
    t.launch(&kernel, &range, &[&room, &t.buffer(&values)?, &out, &told])?;
    t.go_on(t.expect_slice(
        "the lanes that were moved",
        &lane.unpack(&t.read(&out)?),
        &lane.unpack(&values),
    ))?;
    t.expect_contents("whether the qualifier functions know each space", &told, &vec![1; count])
        .citing(QUALIFIER_FUNCTIONS)
}
