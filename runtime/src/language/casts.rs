//! Casts of a scalar to a vector.

use super::{VECTORS, sheet::Sheet};
use harness::prelude::*;

params! { struct P { from: ScalarTy, to: ScalarTy } }

const ITEMS: usize = 16;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "explicit_s2v",
            "A scalar that is cast to a vector is converted and fills every component.",
        )
        .spec("OpenCL_C#explicit-casts")
        .needs(|p| Need::scalar(p.from) & Need::scalar(p.to))
        .kernel(|p| sheet(p).unit())
        .run(|t, p| {
            let (sheet, mut rng) = (sheet(p), t.rng());
            sheet.run(t, &Vec::from_iter((0..ITEMS * sheet.input_len()).map(|_| draw(&mut rng, p))))
        });
}

/// A value that `to` holds exactly, but for a fraction that an integer must drop.
fn draw(rng: &mut Rng, P { from, to }: P) -> u64 {
    let low = *from.exact_range().start().max(to.exact_range().start());
    let high = from.exact_max().min(to.exact_max());
    let any = low + i128::from(rng.u64()) % (high - low + 1);
    let number = rng.pick(&[low, high, 0, any % 100, any, any]);
    if !from.is_float() {
        return number as u64 & from.mask();
    }
    let fraction = if number.abs() < 100 { 0.75 * number.signum() as f64 } else { 0.0 };
    from.nearest(number as f64 + fraction)
}

fn sheet(P { from, to }: P) -> Sheet {
    let mut sheet = Sheet::for_items(from.vector(1), ITEMS);
    let convert = move |x: &[u64], _| match (from.is_float(), to.is_float()) {
        (true, true) => to.nearest(from.real(x[0])),
        (true, false) => from.real(x[0]) as i128 as u64,
        (false, true) => to.nearest(from.wrap(x[0].into()) as f64),
        (false, false) => from.wrap(x[0].into()) as u64,
    };
    for ty in VECTORS.map(|width| to.vector(width)) {
        sheet.value("the cast", ty, format_args!("({ty})a"), convert);
        if from != to {
            continue;
        }
        sheet.value("the implicit conversion", ty, "a", convert);
        if !to.is_float() {
            let code = format!("bool truth = a; *r = ({ty})truth");
            sheet
                .statements("the cast of a bool", ty, code, |x, _| Some(u64::from(x[0] != 0).wrapping_neg()));
        }
    }
    sheet
}
