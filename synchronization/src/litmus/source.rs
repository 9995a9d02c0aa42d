//! A case's program and its control as OpenCL C: an arm of `frame.cl`.

use super::{
    case::{Case, Dialect, Place},
    layout::{CONTROL_EVERY, POLLS_PER_ROUND},
    program::{Action, LOCATIONS, MAX_THREADS, Op, REGISTERS},
    shapes::Shape,
    variant,
};
use harness::{device::INT64_ATOMICS, prelude::*};

pub fn unit(shape: &Shape, case: Case, dialect: Dialect) -> Unit {
    let spelt =
        |implicit| move |op| if dialect == Dialect::Legacy { legacy_call(op) } else { call(op, implicit) };
    let tested =
        (0..).zip(case.program(shape)).map(|(part, ops)| thread(part, &ops, spelt(case.order.is_none())));
    let control =
        (MAX_THREADS..).zip(variant::control(shape)).map(|(part, ops)| thread(part, &ops, spelt(false)));
    let parts = String::from_iter(tested.chain(control));
    let cells = LOCATIONS.map(|name| format!("volatile SPACE ATOMIC *{name}")).join(", ");
    let source = format!(
        "// Parts from {MAX_THREADS} on are the threads of the control.\n\
         void SYM(run_part)(uint part, {cells}, global T *row, uint pitch) {{\n    switch (part) {{\n{parts}    }}\n}}"
    );
    let is_local = case.memory == Place::Local;
    let (prefix, arrive, arrivals) = match dialect {
        Dialect::C11 => (
            "atomic_",
            "atomic_fetch_add_explicit(arrived, (T)1, memory_order_relaxed, SCOPE)",
            "atomic_load_explicit(arrived, memory_order_relaxed, SCOPE)",
        ),
        Dialect::Legacy => ("", "atomic_inc(arrived)", "atomic_or(arrived, 0u)"),
    };
    let unit = Unit::new(source)
        .in_frame(include_str!("frame.cl"))
        .define_shared("T", case.ty)
        .define_shared("ATOMIC", format_args!("{prefix}{}", case.ty))
        .define_shared("ARRIVE", arrive)
        .define_shared("ARRIVALS", arrivals)
        // The same in every byte, so that a torn value shows.
        .define_shared("VALUE(byte)", "((T)(byte) * ((T)-1 / 255))")
        .define_shared("SPACE", if is_local { "local" } else { "global" })
        .define_shared("FLAGS", if is_local { "CLK_LOCAL_MEM_FENCE" } else { "CLK_GLOBAL_MEM_FENCE" })
        .define_shared("IS_LOCAL", u8::from(is_local))
        .define_shared("SCOPE", case.scope().cl())
        .define_shared("REGISTERS", REGISTERS)
        .define_shared("MAX_THREADS", MAX_THREADS)
        .define_shared("CONTROL_EVERY", CONTROL_EVERY)
        .define_shared("POLLS", "POLL ".repeat(POLLS_PER_ROUND));
    let unit = if dialect == Dialect::Legacy { unit.opencl_c_1_2() } else { unit };
    if case.ty == ScalarTy::Ulong { INT64_ATOMICS.into_iter().fold(unit, Unit::extension) } else { unit }
}

/// Registers are written out last, so that no other access comes between those of the program.
fn thread(part: usize, ops: &[Op], call: impl Fn(Op) -> String) -> String {
    let guard = |op: &Op| op.guard.map(|(register, value)| format!("if (r{register} == VALUE({value})) "));
    let accesses = ops.iter().map(|op| match (op.register, guard(op)) {
        (Some(register), Some(guard)) => {
            format!("T r{register}; {guard}r{register} = {}", call(*op))
        }
        (Some(register), None) => format!("T r{register} = {}", call(*op)),
        (None, _) => call(*op),
    });
    let results = ops.iter().filter_map(|op| {
        op.register
            .map(|register| format!("{}row[{register} * pitch] = r{register}", guard(op).unwrap_or_default()))
    });
    let body = String::from_iter(accesses.chain(results).map(|statement| format!("        {statement};\n")));
    format!("    case {part}: {{\n{body}    }} break;\n")
}

fn call(op: Op, implicit: bool) -> String {
    let cell = LOCATIONS[op.location];
    let (function, operands) = match (op.action, op.order) {
        (Action::Store(value), None) => return format!("*(SPACE T *){cell} = VALUE({value})"),
        (_, None) => return format!("*(SPACE T *){cell}"),
        (Action::Fence, Some(order)) => {
            return format!("atomic_work_item_fence(FLAGS, {}, SCOPE)", order.cl());
        }
        (Action::Load, _) => ("load", cell.into()),
        (Action::Store(value), _) => ("store", format!("{cell}, VALUE({value})")),
        (Action::Exchange(value), _) => ("exchange", format!("{cell}, VALUE({value})")),
        (Action::Add(value), _) => ("fetch_add", format!("{cell}, VALUE({value})")),
    };
    // Before OpenCL 3.1, atomics of different scopes do not synchronize, so all take the implicit one.
    let scope = if implicit { "memory_scope_device" } else { "SCOPE" };
    match op.order.filter(|_| !(implicit && op.is_seq_cst())) {
        Some(order) => format!("atomic_{function}_explicit({operands}, {}, {scope})", order.cl()),
        None => format!("atomic_{function}({operands})"),
    }
}

fn legacy_call(op: Op) -> String {
    let cell = LOCATIONS[op.location];
    match op.action {
        Action::Load => format!("atomic_or({cell}, 0u)"),
        Action::Store(value) | Action::Exchange(value) => format!("atomic_xchg({cell}, VALUE({value}))"),
        Action::Add(value) => format!("atomic_add({cell}, VALUE({value}))"),
        Action::Fence => unreachable!("a relaxed program has no fence"),
    }
}
