//! Variables of every type at program scope.

use crate::language::plain;
use harness::{base::Label, device::INT64_ATOMICS, prelude::*, types::AddressTy};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
enum Ty {
    Scalar(ScalarTy),
    Address(AddressTy),
    Bool,
}

impl Label for Ty {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Scalar(ty) => ty.label(),
            Self::Address(ty) => ty.label(),
            Self::Bool => "bool".into(),
        }
    }
}

fn types() -> impl Iterator<Item = Ty> {
    let scalars = ScalarTy::ALL.iter().copied().map(Ty::Scalar);
    scalars.chain(AddressTy::ALL.iter().copied().map(Ty::Address)).chain([Ty::Bool])
}

params! { struct P { ty: Ty = types(), width: usize = VectorTy::WIDTHS, atomic: bool } }

const FRAME: &str = "#define CALL(index) case index: ARM(index, swap)(in, out); break;
kernel void test(uint arm, global const void *in, global void *out) { switch (arm) { EACH_ARM(CALL) } }";
/// What the first call shows, and what the second shows last.
const INITIAL: [u8; 6] = [0, 1, 0, 3, 4, 0];
const POINTED_AT: u8 = 2;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_scope_types",
            "A variable of any type starts as declared or as zero, and keeps a new value.",
        )
        .spec("OpenCL_C#global-or-global")
        .keep(|p| p.width == 1 || matches!(p.ty, Ty::Scalar(_)) && !p.atomic)
        .keep(|p| !p.atomic || p.ty.in_buffer(32).size() >= 4)
        .needs(|p| {
            let [base, extended] = INT64_ATOMICS.map(Need::extension);
            Need::program_scope_variables()
                & Need::scalar(p.ty.in_buffer(32))
                & (base & extended).when(p.atomic && p.ty.in_buffer(64).size() == 8)
        })
        .kernel(|p| {
            let name = if let Ty::Scalar(ty) = p.ty { ty.vector(p.width).label() } else { p.ty.label() };
            let unit = Unit::new(include_str!("typed.cl")).in_frame(FRAME).with_all_types();
            INT64_ATOMICS
                .into_iter()
                .fold(unit, Unit::extension)
                .define("T", format_args!("{}{name}", if p.atomic { "atomic_" } else { "" }))
                .define("PLAIN", if matches!(p.ty, Ty::Bool) { "uchar" } else { &name })
                .flag("ATOMIC", p.atomic)
        })
        .batch(32)
        .run(swap);
}

impl Ty {
    fn in_buffer(self, address_bits: u32) -> ScalarTy {
        match self {
            Self::Scalar(ty) => ty,
            Self::Address(ty) => ty.scalar(address_bits),
            Self::Bool => ScalarTy::Uchar,
        }
    }
}

fn swap(t: &Ctx, p: P) -> Result<()> {
    let (kernel, ty) = (t.kernel()?, p.ty.in_buffer(t.caps().address_bits));
    let (lanes, is_bool) = (ty.vector(p.width).stored_width(), matches!(p.ty, Ty::Bool));
    let splat = |number: u8| {
        let number = if is_bool { number.min(1) } else { number };
        vec![if ty.is_float() { ty.nearest(number.into()) } else { number.into() }; lanes]
    };
    let initial = INITIAL.map(splat).concat();
    let bytes = t.rng().vec::<u8>(5 * lanes * ty.size()).into_iter().map(plain);
    let new = if is_bool { vec![1, 0, 1, 0, 0] } else { ty.unpack(&Vec::from_iter(bytes)) };
    let changed = [new, splat(POINTED_AT)].concat();
    let defined =
        |values: &[u64]| Vec::from_iter(values.chunks(lanes).flat_map(|it| &it[..p.width]).copied());
    // The second launch restores the initial values, since the case may run again in the same program.
    for (what, given, shown) in
        [("the initial values", &changed, &initial), ("the new values", &initial, &changed)]
    {
        let (given, out) = (t.buffer(&ty.pack(given))?, t.poisoned_buffer::<u8>(shown.len() * ty.size())?);
        t.launch(&kernel, &Range::groups(1, 1), &[&given, &out])?;
        t.go_on(t.expect_slice(what, &defined(&ty.unpack(&t.read(&out)?)), &defined(shown)))?;
    }
    Ok(())
}
