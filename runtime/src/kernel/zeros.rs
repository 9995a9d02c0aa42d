//! The sign of a zero result, which an emulated `fma` easily gets wrong.

use harness::prelude::*;

params! { struct P { ty: ScalarTy = [ScalarTy::Float, ScalarTy::Double] } }

const SOURCE: &str = "kernel void SYM(test)(global const T *abc, global T *out)
{ size_t i = get_global_id(0); out[i] = fma(abc[3 * i], abc[3 * i + 1], abc[3 * i + 2]); }";

const OPERANDS: [f32; 4] = [0.0, -0.0, 1.0, -1.0];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "fma_signed_zero",
            "A fused multiply-add of zeros and ones is exact, down to the sign of a zero.",
        )
        .spec("OpenCL_C#edge-case-behavior")
        // An embedded device without these is not held to the edge cases of IEEE 754.
        .needs(|p| {
            Need::scalar(p.ty)
                & Need::device_bits("infinities and NaNs", CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN)
        })
        .kernel(|p| Unit::new(SOURCE).with_all_types().define("T", p.ty))
        .run(|t, p| if p.ty == ScalarTy::Float { fused::<f32>(t) } else { fused::<f64>(t) });
}

fn fused<T: Scalar + From<f32>>(t: &Ctx) -> Result<()> {
    let triples = Vec::from_iter((0..64).map(|n| [n / 16, n / 4 % 4, n % 4].map(|index| OPERANDS[index])));
    let input = Vec::from_iter(triples.iter().flatten().map(|&operand| T::from(operand)));
    // Every product is exact, so the host needs no fused operation.
    let results = Vec::from_iter(triples.iter().map(|[a, b, c]| T::from(a * b + c)));
    let output = Slot::output("fma: of each three of 0, -0, 1 and -1", &results);
    t.verify(&t.kernel()?, &Range::new(&[triples.len()]), &[Slot::input(&input), output]).with_operands(
        |index| {
            let [a, b, c] = triples[index];
            format!("fma({a:?}, {b:?}, {c:?})")
        },
    )
}
