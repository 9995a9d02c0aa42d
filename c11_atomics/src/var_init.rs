//! The initialisers of atomic objects at program scope.

use crate::{
    case::{Case, Place},
    kernel::with_extensions,
    op::Op,
    types::Ty,
};
use harness::prelude::*;

// No type stands for `atomic_flag`.
params! { struct P { ty: Option<Ty> } }

const WEAKEST: &str = "memory_order_relaxed, memory_scope_work_group";

pub fn register(suite: &mut Suite) {
    let switches = suite.settings().atomics.clone();
    suite
        .test::<P>("atomic_var_init", "ATOMIC_VAR_INIT and ATOMIC_FLAG_INIT give objects their first values.")
        .spec("OpenCL_C#the-atomic_var_init-macro")
        .keep(|p| p.ty != Some(Ty::HALF))
        .needs(move |p| {
            let (ty, place) = (p.ty.unwrap_or(Ty::UINT), Place::ProgramScope);
            Case { ty, place, ..Case::of(Op::Init) }.switched(&switches).needs(&switches)
        })
        .kernel(|p| with_extensions(unit(p.ty)))
        .run(|t, p| {
            let scalar = p.ty.unwrap_or(Ty::UINT).scalar(t.caps().address_bits);
            let initial = |index: u64| match scalar.is_float() {
                true => scalar.nearest(index as f64 - 1.5),
                false => (index.wrapping_sub(2) << (scalar.bits() - 3) | index) & scalar.mask(),
            };
            let (first, second) = match p.ty {
                Some(_) => ([0, 1, 2, 3].map(initial), [3, 2, 1, 0].map(initial)),
                None => ([0; 4], [1; 4]),
            };
            let (first, second) = (scalar.pack(&first), scalar.pack(&second));
            let slots = [Slot::output("the first values", &first), Slot::output("the next values", &second)];
            t.verify(&t.kernel()?, &Range::groups(1, 1), &slots)
        });
}

/// The kernel leaves each object as it found it, so that it can run again.
fn unit(ty: Option<Ty>) -> Unit {
    let unit = Unit::new(include_str!("var_init.cl"));
    let Some(ty) = ty else {
        return unit
            .define("A", "atomic_flag")
            .define("T", "uint")
            .define("INITIAL(i)", "ATOMIC_FLAG_INIT")
            .define(
                "REPLACE(object, value)",
                format_args!("atomic_flag_test_and_set_explicit(object, {WEAKEST})"),
            )
            .define("RESET(object)", format_args!("atomic_flag_clear_explicit(object, {WEAKEST})"));
    };
    let value = if ty.is_float() { "((T)(i) - 1.5f)" } else { "((T)((i) - 2) << (8 * sizeof(T) - 3) | (i))" };
    unit.define("A", format_args!("atomic_{ty}"))
        .define("T", ty)
        .define("INITIAL_VALUE(i)", value)
        .define("INITIAL(i)", "ATOMIC_VAR_INIT(INITIAL_VALUE(i))")
        .define("REPLACE(object, value)", format_args!("atomic_exchange_explicit(object, value, {WEAKEST})"))
        .define("RESET(object)", "")
}
