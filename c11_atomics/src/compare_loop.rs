//! Compare-exchange as programs use it: in a retry loop, with `expected` in each address space.

use crate::{
    case::{Case, Place},
    kernel::with_extensions,
    op::Op,
    types::Ty,
};
use harness::{kits::atomic::MOST_LOOP_ROUNDS, prelude::*};

params! {
    struct P {
        op: Op = [Op::Strong, Op::Weak],
        ty: Ty = [Ty::UINT, Ty::ULONG],
        place: Place = [Place::Global, Place::Local],
        expected: &'static str = ["private", "local", "global"],
    }
}

const GROUPS: usize = 4;
const MOST_ITEMS: usize = 64;
const ROUNDS: usize = 2;
const TURNS: usize = 3;
const TRIES: usize = 10_000;
const _: () = assert!(ROUNDS * TURNS * (TRIES + 2) <= MOST_LOOP_ROUNDS as usize);

pub fn register(suite: &mut Suite) {
    let switches = suite.settings().atomics.clone();
    suite
        .test::<P>("atomic_compare_exchange_loop", "Retry loops that count hand out every ticket once.")
        .spec("OpenCL_C#atomic_compare_exchange")
        .needs(move |P { op, ty, place, .. }| {
            let (order, scope) = (Some(Order::Relaxed), Some(Scope::WorkGroup));
            Need::opencl_c(2, 0) & Case { ty, order, scope, place, ..Case::of(op) }.needs(&switches)
        })
        .kernel(unit)
        .cost(|_| 60)
        .wimpy_pairs()
        .run(count);
}

fn unit(p: P) -> Unit {
    let expected = match p.expected {
        "private" => "&private_seen",
        "local" => "local_seen + get_local_id(0)",
        _ => "global_seen + get_global_id(0)",
    };
    with_extensions(Unit::new(include_str!("compare_loop.cl")))
        .define("T", p.ty)
        .define("A", format_args!("atomic_{}", p.ty))
        .define("COMPARE", format_args!("atomic_{}_explicit", p.op))
        .define("OBJECT_SPACE", p.place)
        .define(
            "OBJECT",
            if p.place.is_local() { "&local_counter" } else { "global_counters + get_group_id(0)" },
        )
        .define("EXPECTED_SPACE", p.expected)
        .define("EXPECTED", expected)
        .define("MOST_ITEMS", MOST_ITEMS)
        .define("ROUNDS", ROUNDS)
        .define("TURNS", TURNS)
        .define("TRIES", TRIES)
}

fn count(t: &Ctx, p: P) -> Result<()> {
    let (kernel, scalar) = (t.kernel()?, p.ty.scalar(t.caps().address_bits));
    let size = t.max_group_size(&kernel)?.min(MOST_ITEMS);
    let (stride, per_group) = (t.rng().u64() | 1, size * ROUNDS * TURNS);
    let output = |len: usize| t.poisoned_buffer::<u8>(GROUPS * len * scalar.size());
    let (counters, seen, tickets, totals) = (output(1)?, output(size)?, output(per_group)?, output(1)?);
    let gave_up = t.buffer(&vec![0_u32; GROUPS * size])?;
    let args: [&dyn Arg; 6] = [&counters, &seen, &tickets, &totals, &gave_up, &scalar.pack(&[stride])];
    t.launch(&kernel, &Range::groups(GROUPS, size), &args)?;
    if t.read(&gave_up)?.contains(&1) {
        let problem = format!("a loop of {TRIES} compare-exchanges never succeeded");
        // A strong one fails only when another call has succeeded, and there are far fewer of those.
        return Err(if p.op == Op::Weak { t.inconclusive(problem) } else { anyhow::anyhow!(problem) });
    }
    let ticket = |index: usize| stride.wrapping_mul(index as u64) & scalar.mask();
    let all = Vec::from_iter((0..per_group).map(ticket));
    for group in scalar.unpack(&t.read(&tickets)?).chunks(per_group) {
        t.go_on(t.expect_permutation("a group's tickets", group, &all).named("the tickets"))?;
    }
    t.expect_slice("the totals", &scalar.unpack(&t.read(&totals)?), &[ticket(per_group); GROUPS])
}
