//! Programs that are large in one way. Other tests share programs, and must not take the blame for their size.

use harness::{prelude::*, source::Recipe};

axis! {
    /// What the program has many of.
    enum Part {
        Switch = "switch", SwitchOfCalls = "switch_of_calls", Kernels = "kernels", Functions = "functions",
        Statements = "statements", Variables = "variables", Loop = "loop",
    }
}

// Both counts are within the translation limits of C99, such as 511 variables in a block.
params! { struct P { part: Part, count: Sample = [Sample(100), Sample(300)] } }

/// How often `size.cl` repeats its statements.
const REPEATS: u32 = 4;
/// The rounds of the loop for each of `count`.
const ROUNDS: u32 = 1000;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_size", "A large switch, many kernels or a long function give exact results.")
        .spec("OpenCL_C#the-opencl-c-programming-language")
        .needs(|_| Need::compiler())
        .cost(|p| p.count.0 * if p.part == Part::Kernels { 20 } else { 4 })
        .also_wimpy(|p| p.count.0 == 100)
        .run(check);
}

fn unit(part: Part, count: u32) -> Unit {
    let flag = match part {
        Part::Switch => "SWITCH",
        Part::SwitchOfCalls => "SWITCH_OF_CALLS",
        Part::Kernels => "KERNELS",
        Part::Functions => "FUNCTIONS",
        Part::Statements => "STATEMENTS",
        Part::Variables => "VARIABLES",
        Part::Loop => "LOOP",
    };
    let each = Vec::from_iter((0..count).map(|n| format!("X({n})"))).join(" ");
    Unit::new(include_str!("size.cl")).define("EACH(X)", each).flag(flag, true).opencl_c_1_2()
}

fn step(v: u32, n: u32) -> u32 {
    v.wrapping_mul(2 * n + 3).wrapping_add(v >> 3)
}

/// What becomes of `v`. `chosen` is the item's arm of a switch, or the kernel.
fn result(part: Part, count: u32, chosen: u32, mut v: u32) -> u32 {
    match part {
        Part::Switch | Part::SwitchOfCalls if chosen >= count => v,
        Part::Switch | Part::SwitchOfCalls | Part::Kernels => step(v, chosen),
        Part::Functions => (0..count).fold(v, step),
        Part::Statements => (0..REPEATS).flat_map(|_| 0..count).fold(v, step),
        Part::Variables => {
            let kept = Vec::from_iter((0..count).map(|n| {
                v = step(v, n);
                v
            }));
            (0..).zip(kept).fold(v, |v, (n, kept)| step(v, n) ^ kept)
        }
        Part::Loop => (0..count * ROUNDS).fold(v, step),
    }
}

fn check(t: &Ctx, P { part, count: Sample(count) }: P) -> Result<()> {
    let (unit, mut rng) = (unit(part, count), t.rng());
    let items = match part {
        // The last few items take no arm.
        Part::Switch | Part::SwitchOfCalls => count as usize + 4,
        Part::Loop => 1,
        _ => 16,
    };
    let range = Range::new(&[items]);
    let mut slots = |kernel: Option<u32>| {
        let before = rng.vec::<u32>(items);
        let after = (0..).zip(&before).map(|(item, &v)| result(part, count, kernel.unwrap_or(item), v));
        vec![Slot::in_out("the values", &before, &Vec::from_iter(after)), Slot::value(count * ROUNDS)]
    };
    if part != Part::Kernels {
        return t.follow(&Recipe {
            source: unit.source(t.caps()),
            kernel: "test".into(),
            range,
            slots: slots(None),
        });
    }
    // Some drivers generate a kernel's code at its first launch, so only a few of them run.
    let program = t.build(&unit)?;
    [0, count / 2, count - 1].into_iter().try_for_each(|n| {
        t.verify(&program.kernel(&format!("test{n}"))?, &range, &slots(Some(n)))
            .with_context(|| format!("kernel {n}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_agrees_with_a_worked_example() {
        let of = |part, chosen| result(part, 2, chosen, 8);
        assert_eq!([of(Part::Switch, 0), of(Part::Switch, 1), of(Part::Switch, 2)], [25, 41, 8]);
        assert_eq!(of(Part::Functions, 0), 128);
        assert_eq!(of(Part::Variables, 0), step(400 ^ 25, 1) ^ 128);
    }
}
