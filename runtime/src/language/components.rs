//! Reading and assigning the components of a vector.

use super::{DIGITS, VECTORS, Vector, sheet::Sheet};
use harness::prelude::*;

axis! { enum Notation { Xyzw = "xyzw", Rgba = "rgba", Numeric = "numeric" } }
params! { struct Swizzle { ty: ScalarTy, width: usize = VECTORS, notation: Notation } }

const SPEC: &str = "OpenCL_C#vector-components";

pub fn register(suite: &mut Suite) {
    suite
        .test::<Swizzle>("vector_swizzle", "A swizzle reads or assigns the named components and no others.")
        .spec(SPEC)
        .needs(|p| {
            // Before OpenCL C 3.0 only vectors of up to four components have `xyzw`.
            let is_new = p.notation == Notation::Rgba || p.notation == Notation::Xyzw && p.width > 4;
            Need::scalar(p.ty) & Need::opencl_c(3, 0).when(is_new)
        })
        .kernel(|p| swizzles(p).unit())
        .cost(|_| 40)
        .run(|t, p| swizzles(p).run_moves(t));
    suite
        .test::<Vector>("hiloeo", "`hi`, `lo`, `even` and `odd` read or assign their half of a vector.")
        .spec(SPEC)
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| halves(p).unit())
        .cost(|_| 40)
        .run(|t, p| halves(p).run_moves(t));
}

/// Reads `vector.suffix`, which has the components `lanes`. The fourth of a vector of three is undefined.
fn read(sheet: &mut Sheet, subject: &str, ty: VectorTy, vector: &str, suffix: &str, lanes: Vec<usize>) {
    let (part, code) = (ty.element().vector(lanes.len()), format!("*r = {vector}.{suffix}"));
    sheet.statements(subject, part, code, move |x, lane| (lanes[lane] < ty.width()).then(|| x[lanes[lane]]));
}

/// Assigns the first components of `b` to `a.suffix`, in global or in private memory.
fn assign(sheet: &mut Sheet, ty: VectorTy, suffix: &str, lanes: Vec<usize>, is_global: bool) {
    let value = format!("b.s{}", &DIGITS[..lanes.len()]);
    let (subject, code) = if is_global {
        ("assigning in global memory", format!("*r = a; (*r).{suffix} = {value}"))
    } else {
        ("assigning in private memory", format!("{ty} v = a; v.{suffix} = {value}; *r = v"))
    };
    sheet.statements(subject, ty, code, move |x, lane| {
        Some(x[lanes.iter().position(|&named| named == lane).map_or(lane, |at| ty.stored_width() + at)])
    });
}

fn swizzles(p: Swizzle) -> Sheet {
    let ty = p.ty.vector(p.width);
    let (mut sheet, mut rng) = (Sheet::new(ty), Rng::for_case(0, &format!("{ty} {}", p.notation)));
    let letters = if p.notation == Notation::Numeric { DIGITS } else { p.notation.name() };
    let named = p.width.min(letters.len());
    let spell = |lanes: &[usize], is_upper: bool| {
        let text = String::from_iter(lanes.iter().map(|&lane| &letters[lane..=lane]));
        match p.notation {
            Notation::Numeric if is_upper => format!("S{}", text.to_uppercase()),
            Notation::Numeric => format!("s{text}"),
            _ => text,
        }
    };
    let mut lists = Vec::from_iter((0..named).map(|lane| vec![lane]));
    lists.extend([(0..named).collect(), (0..named).rev().collect()]);
    for len in VECTORS.into_iter().filter(|&len| len <= named) {
        let mut lanes = Vec::from_iter(0..named);
        rng.shuffle(&mut lanes);
        lists.push(lanes[..len].to_vec());
    }
    for (index, lanes) in lists.into_iter().enumerate() {
        let suffix = spell(&lanes, rng.chance(0.5));
        read(&mut sheet, "reading", ty, "a", &suffix, lanes.clone());
        assign(&mut sheet, ty, &suffix, lanes, (index + p.ty as usize).is_multiple_of(2));
    }
    // Only a swizzle that is read may repeat a component, and so be longer than its vector.
    let lanes = Vec::from_iter((0..4).map(|_| rng.below(named)));
    read(&mut sheet, "reading", ty, "a", &spell(&lanes, false), lanes);
    sheet
}

fn halves(p: Vector) -> Sheet {
    let ty = p.ty.vector(p.width);
    let (mut sheet, half) = (Sheet::new(ty), ty.stored_width() / 2);
    let elements = Vec::from_iter((0..p.width).map(|lane| format!("x[{lane}]")));
    let literal = format!("(({ty})({}))", elements.join(", "));
    for (suffix, first, step) in [("lo", 0, 1), ("hi", half, 1), ("even", 0, 2), ("odd", 1, 2)] {
        let lanes = Vec::from_iter((first..).step_by(step).take(half));
        read(&mut sheet, "reading", ty, "a", suffix, lanes.clone());
        read(&mut sheet, "reading from a literal", ty, &literal, suffix, lanes.clone());
        if half > 1 {
            read(&mut sheet, "reading", ty, "a", &format!("{suffix}.lo"), lanes[..half / 2].to_vec());
        }
        for is_global in [false, true] {
            assign(&mut sheet, ty, suffix, lanes.clone(), is_global);
        }
    }
    sheet
}
