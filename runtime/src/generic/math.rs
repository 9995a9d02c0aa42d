//! The math functions that store a second result through a pointer.

use super::{CLAUSE, range, unit};
use harness::prelude::*;

axis! {
    enum Function {
        Fract = "fract", Modf = "modf", Sincos = "sincos", Frexp = "frexp", LgammaR = "lgamma_r", Remquo = "remquo",
    }
}
params! { struct P { function: Function, width: usize = [1, 2, 3, 16] } }

impl Function {
    /// An operand and both results, which the specification fixes exactly.
    fn example(self) -> [f32; 3] {
        match self {
            Self::Fract => [2.75, 0.75, 2.0],
            Self::Modf => [-2.75, -0.75, -2.0],
            Self::Sincos => [0.0, 0.0, 1.0],
            Self::Frexp => [24.0, 0.75, 5.0],
            Self::LgammaR => [1.0, 0.0, 1.0],
            Self::Remquo => [11.0, -1.0, 3.0],
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "generic_pointer_math",
            "Math functions store their second result through a generic pointer.",
        )
        .spec(CLAUSE)
        .needs(|_| Need::generic_address_space())
        .kernel(|p| {
            let real = ScalarTy::Float.vector(p.width);
            let second = if p.function < Function::Frexp { real } else { ScalarTy::Int.vector(p.width) };
            let divisor = if p.function == Function::Remquo { "(REAL)4, " } else { "" };
            let store = if p.width == 1 {
                "to[me] = value".into()
            } else {
                format!("vstore{}(value, me, to)", p.width)
            };
            unit(include_str!("math.cl"))
                .define("REAL", real)
                .define("SECOND", second)
                .define("TO_REAL", format!("convert_{real}"))
                .define("CALL", format!("{}(x, {divisor}pointer)", p.function))
                .define("STORE(value, to)", store)
        })
        .family("generic")
        .cost(|_| 30)
        .run(|t, p| {
            let (kernel, [operand, first, second]) = (t.kernel()?, p.function.example());
            let range = range(t, &kernel)?;
            let lanes = range.len() * p.width;
            let room = t.poisoned_buffer::<f32>(range.len() * 16)?;
            let (firsts, seconds) = (t.poisoned_buffer::<f32>(lanes)?, t.poisoned_buffer::<f32>(lanes)?);
            t.launch(&kernel, &range, &[&room, &firsts, &seconds, &operand])?;
            // By value, since the sign of a zero is not the subject.
            t.go_on(t.expect_eq("the results that were returned", t.read(&firsts)?, vec![first; lanes]))?;
            t.expect_contents("the results that were stored", &seconds, &vec![second; lanes])
        });
}
