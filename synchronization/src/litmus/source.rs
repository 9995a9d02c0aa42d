//! A case's program and its control as OpenCL C: an arm of `frame.cl`.

use super::{
    case::{Case, Place},
    layout::{CONTROL_EVERY, POLLS_PER_ROUND, SCRATCH_ROWS},
    program::{Action, LOCATIONS, MAX_THREADS, Op, REGISTERS},
    shapes::Shape,
    variant,
};
use harness::{device::INT64_ATOMICS, prelude::*};

pub fn unit(shape: &Shape, case: Case) -> Unit {
    let tested = (0..).zip(case.program(shape)).map(|(part, ops)| thread(part, &ops, case.order.is_none()));
    let control = (MAX_THREADS..).zip(variant::control(shape)).map(|(part, ops)| thread(part, &ops, false));
    let parts = String::from_iter(tested.chain(control));
    let cells = LOCATIONS.map(|name| format!("volatile SPACE ATOMIC *{name}")).join(", ");
    let source = format!(
        "// Parts from {MAX_THREADS} on are the threads of the control.\n\
         void SYM(run_part)(uint part, {cells}, global T *row, uint pitch) {{\n    switch (part) {{\n{parts}    }}\n}}"
    );
    let is_local = case.memory == Place::Local;
    let unit = Unit::new(source)
        .in_frame(include_str!("frame.cl"))
        .define_shared("T", case.ty)
        .define_shared("ATOMIC", format!("atomic_{}", case.ty))
        // The same in every byte, so that a torn value shows.
        .define_shared("VALUE(byte)", "((T)(byte) * ((T)-1 / 255))")
        .define_shared("SPACE", if is_local { "local" } else { "global" })
        .define_shared("FLAGS", if is_local { "CLK_LOCAL_MEM_FENCE" } else { "CLK_GLOBAL_MEM_FENCE" })
        .define_shared("IS_LOCAL", u8::from(is_local))
        .define_shared("SCOPE", case.scope().cl())
        .define_shared("REGISTERS", REGISTERS)
        .define_shared("MAX_THREADS", MAX_THREADS)
        .define_shared("CONTROL_EVERY", CONTROL_EVERY)
        .define_shared("POLLS", "POLL ".repeat(POLLS_PER_ROUND))
        .define_shared("SCRATCH_ROWS", SCRATCH_ROWS);
    if case.ty == ScalarTy::Ulong { INT64_ATOMICS.into_iter().fold(unit, Unit::extension) } else { unit }
}

/// Registers are written out last, so that no other access comes between those of the program.
fn thread(part: usize, ops: &[Op], implicit: bool) -> String {
    let guard = |op: &Op| op.guard.map(|(register, value)| format!("if (r{register} == VALUE({value})) "));
    let accesses = ops.iter().map(|op| match (op.register, guard(op)) {
        (Some(register), Some(guard)) => {
            format!("T r{register}; {guard}r{register} = {}", call(*op, implicit))
        }
        (Some(register), None) => format!("T r{register} = {}", call(*op, implicit)),
        (None, _) => call(*op, implicit),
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
