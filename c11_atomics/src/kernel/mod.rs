//! The source of a case: one call in an arm, under a frame that reads a script.
//!
//! Arms pass raw bits, so that all operations and types share the frame, and with it their programs.

mod endurance;

use crate::{
    case::{Case, LEGACY_EXTENSIONS, Team, Uniform, Via},
    op::Op,
    script::{ELEMENTS, MOST_REGIONS, SUB_GROUP_ELEMENTS},
};
use harness::prelude::*;

/// The bytes before the objects, which keep the groups' counter out of their cache lines.
pub const HEAD: usize = 128;

/// Enables whichever optional atomic types and functions the device has.
pub fn with_extensions(unit: Unit) -> Unit {
    LEGACY_EXTENSIONS.into_iter().fold(unit, Unit::extension).with_all_types()
}

pub fn unit(case: Case) -> Unit {
    let [first, second] = case.op.pair();
    let source = match case.op {
        Op::Strong | Op::Weak => include_str!("compare.cl"),
        Op::TestAndSet => include_str!("flag.cl"),
        _ => include_str!("call.cl"),
    };
    let linkage = if case.via == Via::Inline { "always_inline" } else { "noinline" };
    let mut arm = if case.endures { endurance::arm(source, case) } else { Unit::new(source) }
        .define("LINKAGE", format_args!("STATIC __attribute__(({linkage}))"))
        .define("SPACE", if case.via == Via::Generic { "" } else { "OBJECTS" })
        .define("A", object_type(case))
        .define("T", case.ty)
        .define("CALL", call(case, first, case.order));
    if second != first {
        arm = arm.define("SECOND_CALL", call(case, second, case.second_order()));
    }
    if case.op == Op::TestAndSet {
        arm = arm.flag("LOCKS", case.locks());
    }
    framed(arm, case)
}

fn object_type(case: Case) -> String {
    match case.op {
        _ if case.legacy.is_some() => case.ty.to_string(),
        Op::TestAndSet => "atomic_flag".into(),
        _ => format!("atomic_{}", case.ty),
    }
}

/// An expression that calls `op`, and has the bits of its result.
fn call(case: Case, op: Op, order: Option<Order>) -> String {
    let bits = case.literal().map_or("operand".into(), |bits| format!("{bits:#x}"));
    let operand =
        if matches!(op, Op::Add | Op::Sub) { case.ty.difference() } else { case.ty }.cl_value(&bits);
    let mut arguments = match op {
        Op::Load | Op::TestAndSet | Op::Clear | Op::Inc | Op::Dec => "object".into(),
        Op::Strong | Op::Weak if case.legacy.is_some() => format!("object, seen, {operand}"),
        Op::Strong | Op::Weak => format!("object, &seen, {operand}"),
        _ => format!("object, {operand}"),
    };
    let function = match case.legacy.zip(op.legacy_name()) {
        Some((prefix, name)) => format!("{prefix}_{name}"),
        None => {
            let orders = order.into_iter().chain(case.failure).map(Order::cl);
            arguments.extend(orders.chain(case.scope.map(Scope::cl)).map(|name| format!(", {name}")));
            format!("atomic_{op}{}", if order.is_some() { "_explicit" } else { "" })
        }
    };
    let call = format!("{function}({arguments})");
    match op {
        Op::Init | Op::Store => format!("({call}, 0)"),
        Op::Strong | Op::Weak if case.legacy.is_some() => format!("(seen = {call}) == (T)expected"),
        _ => case.ty.cl_bits(&call),
    }
}

fn framed(arm: Unit, case: Case) -> Unit {
    let mut unit = with_extensions(arm)
        .header(include_str!("header.cl"))
        .in_frame(if case.endures { endurance::FRAME } else { include_str!("frame.cl") })
        .define_shared("STATIC", if case.legacy.is_some() { "" } else { "static" })
        .define_shared("OBJECTS", if case.place.is_local() { "local" } else { "global" })
        .define_shared("HEAD", HEAD)
        .define_shared("ELEMENTS", ELEMENTS)
        .define_shared("IS_LOCAL", u8::from(case.place.is_local()))
        .define_shared("SUB_GROUPS", u8::from(case.team() == Team::SubGroup))
        .define_shared("SAME_ADDRESS", u8::from(case.uniform.is_some()))
        .define_shared("SAME_OPERAND", u8::from(case.uniform == Some(Uniform::Operand)))
        .define_shared("KEEP", if case.uniform == Some(Uniform::Unused) { "" } else { "last =" })
        .define_shared(
            "HINT",
            if may_vectorize(case) { "" } else { "__attribute__((vec_type_hint(uint2)))" },
        );
    if case.place.is_declared() {
        // Each type of variable needs a program. Integers of one size compile alike, so of the C11 functions only
        // `atomic_init` has them all.
        let ty = if case.op == Op::Init || case.legacy.is_some() { case.ty } else { case.ty.without_sign() };
        unit = unit
            .define_shared("DECLARED", object_type(Case { ty, ..case }))
            .define_shared("MOST_REGIONS", MOST_REGIONS);
    }
    unit = match case.team() {
        Team::SubGroup => {
            unit.extension("cl_khr_subgroups").define_shared("SUB_GROUP_ELEMENTS", SUB_GROUP_ELEMENTS)
        }
        Team::Group => unit,
        Team::Device => with_meeting(unit, case),
    };
    if case.legacy.is_some() { unit.opencl_c_1_2() } else { unit }
}

/// Running work-items as the lanes of a vector can be nine tenths of a CPU driver's build time. Most kernels
/// therefore hint that they are vector code already; every function and type has cases in each place that do not.
fn may_vectorize(case: Case) -> bool {
    let is_weakest = case.order == Some(Order::Relaxed) || case.op == Op::Init;
    // Variables need a program for each type, so they take only the scope that every device has.
    let is_cheap = !case.place.is_declared() || case.scope == Some(Scope::WorkGroup) || case.op == Op::Init;
    case.legacy.is_some() || case.uniform.is_some() || is_weakest && case.via == Via::Inline && is_cheap
}

/// The groups' counter is relaxed, and no wider in scope than its threads need.
fn with_meeting(unit: Unit, case: Case) -> Unit {
    let (tick, ticks) = if case.legacy.is_some() {
        ("atomic_inc((global uint *)memory)".into(), "atomic_or((global uint *)memory, 0)".into())
    } else {
        let scope = if case.has_host() { Scope::AllSvmDevices } else { Scope::Device }.cl();
        let (counter, rest) = ("(global atomic_uint *)memory", format!("memory_order_relaxed, {scope}"));
        (
            format!("atomic_fetch_add_explicit({counter}, 1, {rest})"),
            format!("atomic_load_explicit({counter}, {rest})"),
        )
    };
    unit.define_shared("TICK", tick)
        .define_shared("TICKS", ticks)
        .define_shared("POLLS", "POLL ".repeat(polls_per_round(case) as usize))
}

/// How often a round of the first group's wait looks for company. An OpenCL 1.x kernel has no atomic load, and
/// looks with a much slower read-modify-write.
pub fn polls_per_round(case: Case) -> u32 {
    if case.legacy.is_some() { 4 } else { 32 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{case::Place, types::Ty};
    use harness::base::Axis;

    #[test]
    fn every_operation_type_and_place_has_a_vectorized_case_for_a_minimal_device() {
        let has_hint = |case| unit(case).source(&Default::default()).text.contains("vec_type_hint");
        for &op in Op::ALL {
            for (ty, &place) in
                Ty::values().into_iter().flat_map(|ty| Place::ALL.iter().map(move |it| (ty, it)))
            {
                let (order, scope) = (Some(Order::Relaxed), Some(Scope::WorkGroup));
                let case = Case { ty, order, scope, place, ..Case::of(op) }.with_failure();
                assert!(!has_hint(case), "{case:?}");
            }
        }
        assert!(has_hint(Case::of(Op::Add)));
    }
}
