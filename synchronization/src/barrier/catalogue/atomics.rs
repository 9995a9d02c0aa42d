//! Atomic updates and compare-and-swap loops between barriers.

use super::step::{self, GROUPS};
use crate::barrier::{CLAUSE, HANG_SECONDS, flags::Flags, forms::Forms};
use harness::prelude::*;

const FORMS: Forms = Forms(include_str!("atomics.cl"));
const ROUNDS: u32 = 3;

axis! { enum Op { Add = "add", Min = "min", Max = "max" } }

impl Op {
    fn start(self) -> u32 {
        if self == Self::Min { u32::MAX } else { 0 }
    }

    fn apply(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

params! { struct P { form: &'static str = FORMS.names(), op: Op, space: Flags = [Flags::Local, Flags::Global] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("barrier_atomic", "After a barrier, every item sees all of its group's atomic updates.")
        .spec(CLAUSE)
        .kernel(|p| {
            FORMS
                .unit(p.form)
                .define("SPACE", p.space)
                .define("FENCE", p.space.cl())
                .define("CELL", if p.space == Flags::Local { "0" } else { "get_group_id(0)" })
                .define("START", format!("{}u", p.op.start()))
                .define("ATOMIC", format!("atomic_{}", p.op))
                .define(
                    "COMBINE(a, b)",
                    if p.op == Op::Add { "(a + b)".into() } else { format!("{}(a, b)", p.op) },
                )
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 50)
        .run(|t, p| step::each_size(t, |kernel, size| combine(t, p, kernel, size)));
}

fn combine(t: &Ctx, p: P, kernel: &Kernel, size: usize) -> Result<()> {
    let before = t.rng().vec::<u32>(GROUPS * size);
    let (mut after, mut cells) = (before.clone(), [0; GROUPS]);
    for (values, cell) in after.chunks_mut(size).zip(&mut cells) {
        for _ in 0..ROUNDS {
            *cell = values.iter().fold(p.op.start(), |all, &v| p.op.apply(all, v));
            values.iter_mut().for_each(|v| *v = v.wrapping_mul(31).wrapping_add(*cell));
        }
    }
    let cells =
        if p.space == Flags::Local { Slot::local::<u32>(1) } else { Slot::output("the cells", &cells) };
    let values = Slot::in_out("the values", &before, &after);
    t.verify(kernel, &Range::groups(GROUPS, size), &[values, cells, Slot::value(ROUNDS)])
}
