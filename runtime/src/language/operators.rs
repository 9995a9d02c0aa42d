//! Operators on every scalar and vector type.

use super::{Typed, sheet::Sheet};
use harness::prelude::*;

const ITEMS: usize = 32;

/// The subject, the code, and its value from one component of `a`, `b`, `c` and `d`.
type Rule<T, R = T> = (&'static str, &'static str, fn([T; 4]) -> R);

/// `c` and `d` are so small that a signed result never overflows. `b` is neither 0 nor -1.
const INTEGER: [Rule<i128>; 12] = [
    ("addition", "c + d", |[_, _, c, d]| c + d),
    ("subtraction", "c - d", |[_, _, c, d]| c - d),
    ("multiplication", "c * d", |[_, _, c, d]| c.wrapping_mul(d)),
    ("multiplication", "c * d + c", |[_, _, c, d]| c.wrapping_mul(d).wrapping_add(c)),
    ("division", "a / b", |[a, b, ..]| a / b),
    ("remainder", "a % b", |[a, b, ..]| a % b),
    ("sign", "-c", |[_, _, c, _]| -c),
    ("sign", "+a", |[a, ..]| a),
    ("bitwise operator", "a & b", |[a, b, ..]| a & b),
    ("bitwise operator", "a | b", |[a, b, ..]| a | b),
    ("bitwise operator", "a ^ b", |[a, b, ..]| a ^ b),
    ("bitwise operator", "~a", |[a, ..]| !a),
];
/// Statements on `v`, a copy of `c`. Their results are not promoted.
const CHANGES: [Rule<i128>; 4] = [
    ("compound assignment", "v *= d; v -= c; v += d; *r = v", |[_, _, c, d]| {
        c.wrapping_mul(d).wrapping_sub(c).wrapping_add(d)
    }),
    ("compound assignment", "v ^= a; v &= b; v |= d; *r = v", |[a, b, c, d]| (c ^ a) & b | d),
    ("increment", "*r = v++; *r += ++v", |[_, _, c, _]| 2 * c + 2),
    ("decrement", "*r = v--; *r += --v", |[_, _, c, _]| 2 * c - 2),
];
/// Division is left out, since it need not be correctly rounded.
const REAL: [Rule<f64>; 4] = [
    ("addition", "c + d", |[_, _, c, d]| c + d),
    ("subtraction", "c - d", |[_, _, c, d]| c - d),
    ("multiplication", "c * d", |[_, _, c, d]| c * d),
    ("sign", "-c", |[_, _, c, _]| -c),
];
/// From whether `a < b`, `a > b`, `a` is not zero, and `c` is not zero.
const TRUTHS: [Rule<bool>; 9] = [
    ("comparison", "a < b", |[less, ..]| less),
    ("comparison", "a > b", |[_, greater, ..]| greater),
    ("comparison", "a <= b", |[_, greater, ..]| !greater),
    ("comparison", "a >= b", |[less, ..]| !less),
    ("comparison", "a == b", |[less, greater, ..]| less == greater),
    ("comparison", "a != b", |[less, greater, ..]| less != greater),
    ("logical operator", "a && c", |[.., a, c]| a && c),
    ("logical operator", "a || c", |[.., a, c]| a || c),
    ("logical operator", "!a", |[.., a, _]| !a),
];

pub fn register(suite: &mut Suite) {
    suite
        .test::<Typed>("language_operators", "Operators are right in every component of every type.")
        .spec("OpenCL_C#operators")
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| sheet(p).unit())
        .cost(|p| 40 * p.width as u32)
        .run(|t, p| sheet(p).run(t, &input(t, p)?));
}

fn sheet(Typed { ty, width }: Typed) -> Sheet {
    let (vector, is_scalar) = (ty.vector(width), width == 1);
    // Long vectors in many work-items are slow to compile.
    let mut sheet = Sheet::for_items(vector, if width < 8 { ITEMS } else { 1 });
    let bits = move |x: &[u64], lane: usize| [0, 1, 2, 3].map(|n| x[n * vector.stored_width() + lane]);
    let truth = if is_scalar { ScalarTy::Int } else { ty.signed() }.vector(width);
    for (subject, code, rule) in TRUTHS {
        sheet.value(subject, truth, code, move |x, lane| {
            let [a, b, c, _] = bits(x, lane);
            let holds = u64::from(rule([ty.less(a, b), ty.less(b, a), a != 0, c != 0]));
            if is_scalar { holds } else { holds.wrapping_neg() }
        });
    }
    sheet.value("selection", vector, "a < b ? c : d", move |x, lane| {
        let [a, b, c, d] = bits(x, lane);
        if ty.less(a, b) { c } else { d }
    });
    if ty.is_float() {
        for (subject, code, rule) in REAL {
            let model = move |x: &[u64], lane| ty.nearest(rule(bits(x, lane).map(|bits| ty.real(bits))));
            sheet.value(subject, vector, code, model);
        }
        sheet.value("scalar operand", vector, "x[0] - b", move |x, lane| {
            ty.nearest(ty.real(x[0]) - ty.real(bits(x, lane)[1]))
        });
        return sheet;
    }
    let numbers = move |x: &[u64], lane| bits(x, lane).map(|bits| ty.wrap(bits.into()));
    let promoted = if is_scalar && ty.is_narrow() { ScalarTy::Int } else { ty };
    let result = promoted.vector(width);
    for (subject, code, rule) in INTEGER {
        sheet.value(subject, result, code, move |x, lane| rule(numbers(x, lane)) as u64);
    }
    for (subject, code, rule) in CHANGES {
        let code = format!("{vector} v = c; {code}");
        sheet.statements(subject, vector, code, move |x, lane| Some(rule(numbers(x, lane)) as u64));
    }
    // Only the low bits of a count matter.
    let count = move |bits: u64| bits % u64::from(promoted.bits());
    let (a, b) = (move |x: &[u64], lane| numbers(x, lane)[0], move |x: &[u64], lane| bits(x, lane)[1]);
    sheet.value("shift", result, "a << b", move |x, lane| (a(x, lane) << count(b(x, lane))) as u64);
    sheet.value("shift", result, "a >> b", move |x, lane| (a(x, lane) >> count(b(x, lane))) as u64);
    sheet.value("scalar operand", result, "a >> x[0]", move |x, lane| (a(x, lane) >> count(x[0])) as u64);
    sheet.value("scalar operand", result, "x[0] ^ a", move |x, lane| (a(x, 0) ^ a(x, lane)) as u64);
    // A vector selects by the highest bit of each component.
    sheet.value("selection", vector, "a ? c : d", move |x, lane| {
        let [a, _, c, d] = bits(x, lane);
        if a & if is_scalar { u64::MAX } else { ty.sign() } == 0 { d } else { c }
    });
    sheet
}

fn input(t: &Ctx, Typed { ty, width }: Typed) -> Result<Vec<u64>> {
    let config = if ty == ScalarTy::Half { CL_DEVICE_HALF_FP_CONFIG } else { CL_DEVICE_SINGLE_FP_CONFIG };
    // A device that rounds toward zero gets operands whose results are exact.
    let is_exact = ty.is_float() && t.device().info::<u64>(config)? & CL_FP_ROUND_TO_NEAREST == 0;
    let (mut rng, mut input) = (t.rng(), Vec::new());
    for _ in 0..ITEMS {
        let lanes = Vec::from_iter((0..ty.vector(width).stored_width()).map(|_| {
            let [a, b, c, d] = if ty.is_float() {
                [(); 4].map(|()| real(&mut rng, ty, is_exact))
            } else {
                integers(&mut rng, ty, width)
            };
            [rng.pick(&[0, b, a, a, a]), b, rng.pick(&[0, c, c, c]), d]
        }));
        input.extend((0..4).flat_map(|operand| lanes.iter().map(move |lane| lane[operand])));
    }
    Ok(input)
}

/// From 1/8 to 16 in magnitude, so that no result overflows or is denormal.
fn real(rng: &mut Rng, ty: ScalarTy, is_short: bool) -> u64 {
    let dropped = if is_short { ty.fraction_bits() - 3 } else { 0 };
    let fraction = rng.u64() >> (64 - ty.fraction_bits()) >> dropped << dropped;
    ty.nearest(rng.pick(&[0.125, -0.125]) * f64::from(1 << rng.below(7))) | fraction
}

fn integers(rng: &mut Rng, ty: ScalarTy, width: usize) -> [u64; 4] {
    let mut any = || {
        let bits = rng.u64();
        rng.pick(&[bits, bits, bits >> (64 - ty.bits() / 2), !(bits >> 60), ty.sign(), ty.sign() - 1])
    };
    let (a, b) = (any(), any() & ty.mask());
    let b = if b == 0 || b == ty.mask() { 3 } else { b };
    // A scalar `ushort` is promoted to `int`, which must not overflow either.
    let wraps = ty.is_unsigned() && (ty, width) != (ScalarTy::Ushort, 1);
    let mut small = || match rng.u64() {
        bits if wraps => bits,
        bits if ty.is_unsigned() => bits >> (65 - ty.bits()),
        bits => (bits as i64 >> (64 - ty.bits() / 2)) as u64,
    };
    [a, b, small(), small()].map(|bits| bits & ty.mask())
}
