//! The same for what only the second family has.

use harness::device::{Caps, Version};
use harness::kits::atomic::{Order, Scope};

use super::*;
use crate::generated::collective::{Collective, Identity};
use crate::generated::generate::generate_wider;
use crate::generated::program::Arm;
use crate::generated::reduce::reduce;
use crate::generated::shape::WORDS;
use crate::generated::{KEPT, KERNELS, SPIRV};

const P: Var = 4;
const Y: Var = 5;

fn declare(var: Var, value: Expr) -> Stmt {
    Stmt::Let { var, values: vec![value] }
}

fn with_pointer(body: Block) -> Program {
    let mut program = program(body);
    let variable = |stem, storage| Variable { stem, ty: Ty::Int, storage, qualifier: Qualifier::None };
    program.variables.extend([variable("p", Storage::Pointer), variable("y", Storage::Scalar)]);
    program
}

fn collective(function: Collective, value: Expr) -> Block {
    vec![declare(X, value), Stmt::Collective { function, target: get(X) }, output(get(X))]
}

#[test]
fn a_switch_falls_through_and_has_a_barrier_only_under_one_label() {
    let add = |value| output(at(OUT, lid()).with_constant(Op::Add, value));
    let arm = |label, body| Arm { label, body };
    let arms = vec![
        arm(Some(1), vec![add(100)]),
        arm(None, vec![add(1000), Stmt::Exit(Exit::Break)]),
        arm(Some(2), vec![add(1)]),
    ];
    assert_eq!(run(vec![Stmt::Switch { selector: lid(), arms }, barrier()]), Ok(vec![1000, 1107, 15, 1021]));
    let switch = |selector, first, body| {
        run(vec![Stmt::Switch { selector, arms: vec![arm(first, vec![]), arm(None, body)] }])
    };
    assert!(switch(int(0), Some(0), vec![barrier()]).is_ok());
    assert_eq!(switch(lid(), Some(0), vec![barrier()]), Err(Illegal::DivergentBarrier));
    assert_eq!(switch(lid(), None, vec![]), Err(Illegal::IllFormed));
    assert_eq!(switch(lid(), Some(0), vec![Stmt::Exit(Exit::Continue)]), Err(Illegal::IllFormed));
}

#[test]
fn a_pointer_aliases_its_target_and_never_outlives_it() {
    let aim = || Stmt::Aim { pointer: get(P), place: get(Y) };
    let callee = vec![Stmt::when(lid(), vec![aim()]), set(get(P), int(9)), output(get(X))];
    let aliased =
        with_pointer(vec![declare(X, lid()), declare(Y, int(0)), declare(P, get(X)), Stmt::Call(callee)]);
    assert_eq!(interpret(&aliased).unwrap()[OUT], [9, 1, 2, 3]);
    assert!(print::source(&aliased).contains("phase0(out, &x, &p, &y);"));
    let inner = Stmt::when(int(1), vec![declare(Y, int(0)), aim()]);
    let dangling = with_pointer(vec![declare(X, lid()), declare(P, get(X)), inner, output(get(P))]);
    assert_eq!(interpret(&dangling), Err(Illegal::IllFormed));
    assert_eq!(interpret(&with_pointer(vec![declare(P, at(OUT, lid()))])), Err(Illegal::IllFormed));
}

#[test]
fn work_group_functions_match_the_example_of_the_specification() {
    let results = |function: Collective| function.results(Ty::Int, &[3, 1, 7, 0, 4, 1, 6, 3]).unwrap();
    assert_eq!(results(Collective::Inclusive(Op::Add)), [3, 4, 11, 11, 15, 16, 22, 25]);
    assert_eq!(results(Collective::Exclusive(Op::Add)), [0, 3, 4, 11, 11, 15, 16, 22]);
    assert_eq!(results(Collective::Exclusive(Op::Max))[..2], [i32::MIN.into(), 3]);
    assert_eq!(
        [Collective::All, Collective::Any, Collective::Broadcast(2)].map(|it| results(it)[5]),
        [0, 1, 7]
    );
    let in_some_orders = [i32::MAX.into(), -1, 1];
    assert_eq!(Collective::Reduce(Op::Add).results(Ty::Int, &in_some_orders), Err(Illegal::Arithmetic));
}

#[test]
fn a_collective_function_takes_the_whole_group_and_orders_nothing() {
    for function in [Collective::Any, Collective::SubGroup(Identity::Barrier)] {
        assert_eq!(run(vec![Stmt::when(lid(), collective(function, lid()))]), Err(Illegal::DivergentBarrier));
        assert_eq!(run(mirror(collective(function, lid()))), Err(Illegal::Race));
    }
    assert_eq!(run(collective(Collective::Broadcast(4), lid())), Err(Illegal::OutOfBounds));
    assert_eq!(run(collective(Collective::SubGroup(Identity::Scans), lid())), Err(Illegal::IllFormed));
}

#[test]
fn no_result_depends_on_the_sub_groups() {
    let pooled = |index| Stmt::PooledAtomic { op: Atomic::Max, target: at(OUT, index), value: lid() };
    assert_eq!(run(vec![pooled(int(0))]), Ok(vec![3, 7, 14, 21]));
    assert_eq!(run(vec![pooled(lid())]), Err(Illegal::DependsOnSubGroups));
    assert_eq!(run(vec![pooled(int(0)), output(int(0))]), Err(Illegal::Race));
}

#[test]
fn a_program_needs_only_what_it_uses() {
    let caps = Caps { opencl_c: Version(3, 0), ..Caps::default() };
    let unmet = |program: &Program| KERNELS.needs(program).unmet(&caps).unwrap_or_default();
    let mut plain = program(vec![output(lid())]);
    assert_eq!(unmet(&plain), "");
    assert!(SPIRV.needs(&plain).unmet(&caps).unwrap().contains("SPIR-V"));
    plain.variables[OUT].qualifier = Qualifier::Atomic(Order::AcqRel, Scope::Device);
    assert_eq!(unmet(&plain), "needs acq_rel atomics, device-scope atomics");
    assert!(print::source(&plain).contains("memory_order_release"));
    assert_eq!(unmet(&program(collective(Collective::Any, lid()))), "needs work-group collective functions");
    assert_eq!(
        unmet(&program(collective(Collective::SubGroup(Identity::Bounds), lid()))),
        "needs sub-groups"
    );
}

#[test]
fn wider_programs_are_legal() {
    for number in (0..3000).chain([u64::MAX]) {
        let program = generate_wider(number);
        assert_eq!(interpret(&program).err(), None, "program {number}:\n{}", print::source(&program));
    }
}

#[test]
fn each_new_word_is_generated_and_reduces_to_a_few_lines() {
    for word in &WORDS[13..] {
        let has_word = |program: &Program| shape(program).contains(word);
        let wimpy = (0..KERNELS.fixed).filter(|&number| (KERNELS.is_wimpy)(number));
        let program = wimpy.map(|number| generate_wider(number.into())).find(has_word).expect(word);
        let reduced = reduce(program, |candidate, _| Ok(has_word(candidate))).unwrap();
        assert!(print::source(&reduced).lines().count() <= 10, "{}", print::source(&reduced));
    }
}

#[test]
fn the_fixed_programs_of_the_second_family_do_not_change() {
    let describe = |number: u32| {
        let program = generate_wider(number.into());
        let slots = launch::slots(&program, &interpret(&program).unwrap());
        digest(format!("{}{}{slots:?}", print::unit_source(&program), launch::range(&program))).to_le_bytes()
    };
    assert_eq!(digest(Vec::from_iter((0..KERNELS.fixed).flat_map(describe))), 11_559_699_482_451_920_806);
    assert_eq!(KEPT.map(describe).map(u64::from_le_bytes), [13_970_448_613_446_080_996]);
}
