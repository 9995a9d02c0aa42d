//! The generator against the interpreter, and the interpreter against programs whose verdict is known.

mod wider;

use harness::base::digest;

use super::expr::{Expr, Op, Query, Ty, Var};
use super::generate::generate;
use super::geometry::Launch;
use super::illegal::Illegal;
use super::program::{
    Atomic, Block, Exit, Fence, Fill, LoopForm, Program, Qualifier, Stmt, Storage, Variable, statements,
};
use super::{BARRIERS, has_uneven_loop, interpret, launch, print, shape::shape};

const OUT: Var = 0;
const TILE: Var = 1;
const X: Var = 2;
const I: Var = 3;

/// One group of four items. `out` starts as 0, 7, 14, 21.
fn program(body: Block) -> Program {
    let variable = |stem, storage| Variable { stem, ty: Ty::Int, storage, qualifier: Qualifier::None };
    let variables = vec![
        variable("out", Storage::Global { len: 4, fill: Fill::Ramp(0) }),
        variable("tile", Storage::Local { len: 4, argument: false }),
        variable("x", Storage::Scalar),
        variable("i", Storage::Scalar),
    ];
    Program { launch: Launch { dims: 1, local: [4, 1, 1], groups: [1; 3], offset: [0; 3] }, variables, body }
}

fn run(body: Block) -> Result<Vec<i128>, Illegal> {
    interpret(&program(body)).map(|mut buffers| buffers.remove(OUT))
}

fn int(value: i128) -> Expr {
    Expr::constant(Ty::Int, value)
}

fn lid() -> Expr {
    Expr::item(Ty::Int, Query::LocalId, 0)
}

fn get(var: Var) -> Expr {
    Expr::new(Ty::Int, Op::Read(var), [])
}

fn at(array: Var, index: Expr) -> Expr {
    Expr::new(Ty::Int, Op::Read(array), [index])
}

fn set(target: Expr, value: Expr) -> Stmt {
    Stmt::Assign { target, value }
}

fn output(value: Expr) -> Stmt {
    set(at(OUT, lid()), value)
}

fn barrier() -> Stmt {
    Stmt::Barrier(Fence::Local)
}

/// Each item reads the slot of its mirror image.
fn mirror(between: Block) -> Block {
    [vec![set(at(TILE, lid()), lid())], between, vec![output(at(TILE, int(3).with(Op::Sub, lid())))]].concat()
}

/// Sums the rounds of a loop that runs `lid + 2` times, with a barrier in the first rounds.
fn ragged(rounds_with_barrier: i128) -> Block {
    let body = vec![
        set(get(X), get(X).with(Op::Add, get(I))),
        Stmt::when(get(I).with_constant(Op::Lt, rounds_with_barrier), vec![barrier()]),
    ];
    let repeat = Stmt::Loop { form: LoopForm::Up, counter: I, limit: lid().with_constant(Op::Add, 2), body };
    vec![Stmt::Let { var: X, values: vec![int(0)] }, repeat, output(get(X))]
}

fn return_if(condition: Expr) -> Stmt {
    Stmt::when(condition, vec![Stmt::Exit(Exit::Return)])
}

#[test]
fn a_barrier_orders_only_the_memory_that_it_names() {
    assert_eq!(run(mirror(vec![barrier()])), Ok(vec![3, 2, 1, 0]));
    assert_eq!(run(mirror(vec![])), Err(Illegal::Race));
    assert_eq!(run(mirror(vec![Stmt::Barrier(Fence::Global)])), Err(Illegal::Race));
    let overwritten_too_soon = [mirror(vec![barrier()]), vec![set(at(TILE, lid()), int(0))]].concat();
    assert_eq!(run(overwritten_too_soon), Err(Illegal::Race));
}

#[test]
fn nothing_orders_two_groups() {
    let mut twice = program(vec![barrier(), output(int(1)), Stmt::Barrier(Fence::Both)]);
    twice.launch.groups[0] = 2;
    assert_eq!(interpret(&twice), Err(Illegal::Race));
}

#[test]
fn atomics_of_one_kind_commute_and_others_race() {
    let update = |op| Stmt::Atomic { op, target: at(OUT, int(1)), value: lid() };
    assert_eq!(run(vec![update(Atomic::Add), update(Atomic::Add)]), Ok(vec![0, 19, 14, 21]));
    assert_eq!(run(vec![update(Atomic::Add), update(Atomic::Max)]), Err(Illegal::Race));
    assert_eq!(run(vec![update(Atomic::Add), output(int(0))]), Err(Illegal::Race));
}

#[test]
fn all_items_reach_a_barrier_in_the_same_round_or_none_does() {
    assert_eq!(run(ragged(2)), Ok(vec![1, 3, 6, 10]));
    assert_eq!(run(ragged(3)), Err(Illegal::DivergentBarrier));
    assert_eq!(run(vec![Stmt::when(lid(), vec![barrier()])]), Err(Illegal::DivergentBarrier));
    assert_eq!(run(vec![return_if(lid()), barrier()]), Err(Illegal::DivergentBarrier));
    let own_round = vec![Stmt::when(get(I).with(Op::Eq, lid()), vec![barrier()])];
    let once_each = Stmt::Loop { form: LoopForm::Up, counter: I, limit: int(4), body: own_round };
    assert_eq!(run(vec![once_each]), Err(Illegal::DivergentBarrier));
}

#[test]
fn a_loop_is_uneven_only_if_it_has_a_barrier_and_its_items_part() {
    let even = Stmt::Loop { form: LoopForm::Up, counter: I, limit: int(4), body: vec![barrier()] };
    let beside = [vec![barrier()], ragged(0), vec![barrier()]].concat();
    assert_eq!(
        [ragged(2), beside, vec![even]].map(|body| has_uneven_loop(&program(body))),
        [true, false, false]
    );
}

#[test]
fn a_return_ends_only_its_own_function() {
    let callee = vec![return_if(lid()), output(int(5))];
    assert_eq!(run(vec![Stmt::Call(callee), barrier()]), Ok(vec![5, 7, 14, 21]));
}

#[test]
fn undefined_and_inexact_results_are_refused() {
    let float = |value| Expr::constant(Ty::Float, value);
    let refused = [
        (int(i32::MAX.into()).with(Op::Add, lid()), Illegal::Arithmetic),
        (int(1).with(Op::Rem, lid()), Illegal::Arithmetic),
        (int(1).with_constant(Op::Shr, 32), Illegal::Arithmetic),
        (float(4097).with(Op::Mul, float(4097)).cast(Ty::Int), Illegal::Arithmetic),
        (float(-1).cast(Ty::Uint).with_constant(Op::And, 1).cast(Ty::Int), Illegal::Arithmetic),
        (at(OUT, lid().with_constant(Op::Add, 4)), Illegal::OutOfBounds),
        (at(TILE, lid()), Illegal::Uninitialised),
        (get(X), Illegal::IllFormed),
        (int(1).with(Op::Add, float(1)), Illegal::IllFormed),
    ];
    for (value, why) in refused {
        assert_eq!(run(vec![output(value.clone())]), Err(why), "{value:?}");
    }
    let wraps = Expr::constant(Ty::Uint, 1).with_constant(Op::Sub, 2).with_constant(Op::Shr, 28);
    assert_eq!(run(vec![output(wraps.cast(Ty::Int))]), Ok(vec![15; 4]));
    assert_eq!(run(vec![Stmt::when(int(0), vec![Stmt::Exit(Exit::Break)])]), Err(Illegal::IllFormed));
    let endless = Stmt::Loop { form: LoopForm::Up, counter: I, limit: int(1 << 30), body: vec![] };
    assert_eq!(run(vec![endless]), Err(Illegal::TooLong));
}

#[test]
fn source_reads_as_a_person_would_write_it() {
    let mut body = ragged(2);
    body.insert(2, Stmt::Call(vec![set(get(X), get(X).with(Op::Mul, lid().with_constant(Op::Sub, 1)))]));
    let expected = "\
void phase0(int *x) {
    (*x) = (*x) * ((int)get_local_id(0) - 1);
}
kernel void test(global int *out) {
    int x = 0;
    for (int i = 0; i < (int)get_local_id(0) + 2; i++) {
        x += i;
        if (i < 2) barrier(CLK_LOCAL_MEM_FENCE);
    }
    phase0(&x);
    out[get_local_id(0)] = x;
}
";
    assert_eq!(print::source(&program(body)), expected);
}

#[test]
fn a_shape_ignores_constants_and_plain_statements() {
    assert_eq!(shape(&program(ragged(2))), "loop{if{barrier}}");
    assert_eq!(shape(&program([ragged(1), vec![output(int(9))]].concat())), "loop{if{barrier}}");
    assert_eq!(shape(&program(mirror(vec![barrier()]))), "barrier with local memory");
}

#[test]
fn generated_programs_are_legal_and_have_a_barrier() {
    for number in (0..3000).chain([u64::MAX]) {
        let program = generate(number);
        assert_eq!(interpret(&program).err(), None, "program {number}:\n{}", print::source(&program));
        assert!(
            statements(&program.body).iter().any(|stmt| matches!(stmt, Stmt::Barrier(_))),
            "program {number}"
        );
    }
}

#[test]
fn many_programs_race_without_their_barriers() {
    fn strip(block: &mut Block) {
        block.retain(|stmt| !matches!(stmt, Stmt::Barrier(_)));
        block.iter_mut().flat_map(Stmt::blocks_mut).for_each(strip);
    }
    let races = |&number: &u64| {
        let mut program = generate(number);
        strip(&mut program.body);
        interpret(&program) == Err(Illegal::Race)
    };
    let racing = (0..300).filter(races).count();
    assert!(racing > 100, "{racing}");
}

/// Baselines name programs by number, so a change to the grammar or the printer makes them all stale.
#[test]
fn the_fixed_programs_do_not_change() {
    let describe = |number: u32| {
        let program = generate(number.into());
        let arguments = launch::describe_arguments(&program).concat();
        format!("{}{}{arguments}", print::source(&program), launch::range(&program))
    };
    assert_eq!(digest((0..BARRIERS.fixed).map(describe).collect::<String>()), 13_244_055_499_763_127_792);
}

/// The same for what a case compiles, and for the bytes that it passes and expects.
#[test]
fn the_fixed_programs_keep_their_inputs_and_results() {
    let describe = |number: u32| {
        let program = generate(number.into());
        let slots = launch::slots(&program, &interpret(&program).unwrap());
        digest(format!("{}{slots:?}", print::unit_source(&program))).to_le_bytes()
    };
    assert_eq!(digest(Vec::from_iter((0..BARRIERS.fixed).flat_map(describe))), 18_105_059_972_690_130_174);
}
