//! The macros for the limits of types, and for mathematical constants.

use super::sheet::Sheet;
use harness::prelude::*;
use std::f64::consts;

use ScalarTy::{Char, Double, Float, Half, Int};

params! { struct P { ty: ScalarTy } }
params! { struct Special { ty: ScalarTy = [Float, Double] } }

const SPEC: &str = "OpenCL_C#floating-point-macros-and-pragmas";
const FAMILY: &str = "numeric_constants";

const MATHEMATICAL: [(&str, f64); 13] = [
    ("E", consts::E),
    ("LOG2E", consts::LOG2_E),
    ("LOG10E", consts::LOG10_E),
    ("LN2", consts::LN_2),
    ("LN10", consts::LN_10),
    ("PI", consts::PI),
    ("PI_2", consts::FRAC_PI_2),
    ("PI_4", consts::FRAC_PI_4),
    ("1_PI", consts::FRAC_1_PI),
    ("2_PI", consts::FRAC_2_PI),
    ("2_SQRTPI", consts::FRAC_2_SQRT_PI),
    ("SQRT2", consts::SQRT_2),
    ("SQRT1_2", consts::FRAC_1_SQRT_2),
];
const PROPERTIES: [&str; 6] = ["DIG", "MANT_DIG", "MAX_10_EXP", "MAX_EXP", "MIN_10_EXP", "MIN_EXP"];

/// Each is true.
const FLOAT_FACTS: [&str; 14] = [
    "sizeof(INFINITY) == 4 && sizeof(HUGE_VALF) == 4 && sizeof(NAN) == 4",
    "INFINITY == INFINITY && INFINITY == HUGE_VALF",
    "isinf(INFINITY) && !isnormal(INFINITY) && !isnan(INFINITY)",
    "INFINITY > MAXFLOAT && -INFINITY < -MAXFLOAT",
    "MAXFLOAT + MAXFLOAT == INFINITY",
    "nextafter(MAXFLOAT, INFINITY) == INFINITY && nextafter(-MAXFLOAT, -INFINITY) == -INFINITY",
    "isnan(NAN) && !isinf(NAN) && !isnormal(NAN)",
    "as_uint(NAN) << 1 > 0xff000000",
    "NAN != NAN && !(NAN == NAN)",
    "INFINITY != NAN && !(INFINITY == NAN) && !(-INFINITY == NAN)",
    "!(INFINITY > NAN) && !(NAN > INFINITY) && !(-INFINITY < NAN) && !(NAN < -INFINITY)",
    "isnan(INFINITY - INFINITY) && isnan(INFINITY * 0.0f)",
    "isnan(INFINITY / INFINITY)",
    "isnan(0.0f / 0.0f)",
];
const DOUBLE_FACTS: [&str; 3] = [
    "sizeof(HUGE_VAL) == 8",
    "HUGE_VAL == INFINITY && HUGE_VAL == HUGE_VALF",
    "isinf(HUGE_VAL) && !isnormal(HUGE_VAL) && !isnan(HUGE_VAL)",
];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_numeric_constants",
            "The limits and constants of a type have the specified values.",
        )
        .spec(SPEC)
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| limits(p.ty).unit())
        .family(FAMILY)
        .run(|t, p| limits(p.ty).run_constants(t));
    suite
        .test::<Special>(
            "kernel_limit_constants",
            "The macros for infinity and NaN behave as those values do.",
        )
        .spec(SPEC)
        .needs(|p| {
            let has = |name: &'static str, bit| {
                Need::device_bits(name, CL_DEVICE_SINGLE_FP_CONFIG, bit).condition()
            };
            Need::scalar(p.ty)
                & has("infinities and NaNs", CL_FP_INF_NAN)
                & has("rounding to nearest", CL_FP_ROUND_TO_NEAREST)
        })
        .kernel(|p| special(p.ty).unit())
        .family(FAMILY)
        .run(|t, p| special(p.ty).run_constants(t));
}

fn limits(ty: ScalarTy) -> Sheet {
    let mut sheet = Sheet::new(Int.vector(1));
    if ty.is_float() {
        real_limits(&mut sheet, ty);
        return sheet;
    }
    let stem = ty.name().to_uppercase().replace("SHORT", "SHRT");
    let (least, most) = ty.exact_range().into_inner();
    let mut macros = vec![(format!("{stem}_MAX"), most)];
    macros.extend((least < 0).then(|| (format!("{stem}_MIN"), least)));
    if ty == Char {
        macros.extend([("SCHAR_MAX".into(), most), ("SCHAR_MIN".into(), least), ("CHAR_BIT".into(), 8)]);
    }
    for (name, value) in macros {
        sheet.constant(&name, if ty.is_narrow() { Int } else { ty }, &name, value as u64);
        let code = format!("\n#if {name} > 0\n*r = 1\n#else\n*r = 0\n#endif\n");
        sheet.statements(&format!("{name} in a directive"), Int.vector(1), code, move |_, _| {
            Some((value > 0).into())
        });
    }
    sheet
}

fn real_limits(sheet: &mut Sheet, ty: ScalarTy) {
    let (stem, suffix, properties): (_, _, [i64; 6]) = match ty {
        Half => ("HALF", "_H", [3, 11, 4, 16, -4, -13]),
        Float => ("FLT", "_F", [6, 24, 38, 128, -37, -125]),
        _ => ("DBL", "", [15, 53, 308, 1024, -307, -1021]),
    };
    // The specification has no `DBL_RADIX`.
    let radix = (ty != Double).then_some(("RADIX", 2));
    for (property, value) in PROPERTIES.into_iter().zip(properties).chain(radix) {
        let name = format!("{stem}_{property}");
        sheet.constant(&name, Int, &name, value as u64);
    }
    let (largest, least) = (ty.nearest(f64::INFINITY) - 1, 1_u64 << ty.fraction_bits());
    let limits = [("MAX", largest), ("MIN", least), ("EPSILON", ty.nearest(1.0 / least as f64))];
    let mut macros = limits.map(|(limit, bits)| (format!("{stem}_{limit}"), bits)).to_vec();
    macros.extend(MATHEMATICAL.map(|(name, value)| (format!("M_{name}{suffix}"), ty.nearest(value))));
    if ty == Float {
        macros.push(("MAXFLOAT".into(), largest));
        sheet.constant("MAXFLOAT", Int, "isnormal(MAXFLOAT) && !isinf(MAXFLOAT) && !isnan(MAXFLOAT)", 1);
    }
    for (name, bits) in macros {
        sheet.constant(&name, ty, &name, bits);
        sheet.constant("the type of a macro", Int, format_args!("sizeof({name})"), ty.size() as u64);
    }
}

fn special(ty: ScalarTy) -> Sheet {
    let mut sheet = Sheet::new(Int.vector(1));
    let (infinities, facts): (&[&str], &[&str]) =
        if ty == Float { (&["INFINITY", "HUGE_VALF"], &FLOAT_FACTS) } else { (&["HUGE_VAL"], &DOUBLE_FACTS) };
    for name in infinities {
        sheet.constant(name, ty, name, ty.nearest(f64::INFINITY));
    }
    for fact in facts {
        sheet.constant("an expression of special values", Int, fact, 1);
    }
    sheet
}
