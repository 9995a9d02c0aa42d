//! The alignment of variables and of what arguments point to.

use anyhow::ensure;
use harness::{device::Query, prelude::*};

axis! { enum Space { Global = "global", Constant = "constant", Local = "local", Private = "private" } }
axis! { enum Source { Argument = "argument", Declared = "declared" } }
params! { struct P { space: Space, source: Source, ty: ScalarTy } }

/// A byte, and an object of each width.
const OBJECTS: usize = 1 + VectorTy::WIDTHS.len();

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("kernel_memory_alignment", "An object in any address space is aligned to its size.")
        .spec("OpenCL_C#alignment-of-types")
        .keep(|p| (p.space, p.source) != (Space::Private, Source::Argument))
        .needs(|p| {
            let constants = Need::asking("8 constant arguments", |device| {
                Some(device.number(Query::Device(CL_DEVICE_MAX_CONSTANT_ARGS))? >= 8)
            });
            Need::scalar(p.ty)
                & constants.condition().when(p.space == Space::Constant)
                & Need::program_scope_variables()
                    .when((p.space, p.source) == (Space::Global, Source::Declared))
        })
        .kernel(|p| {
            Unit::new(include_str!("alignment.cl"))
                .with_all_types()
                .define("T", p.ty)
                .define("SPACE", p.space)
                .flag("IS_ARGUMENT", p.source == Source::Argument)
                .flag("IN_PROGRAM", p.source == Source::Declared && p.space <= Space::Constant)
        })
        .cost(|_| 20)
        .also_wimpy(|p| p.ty == ScalarTy::Long)
        .run(run);
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let (kernel, out) = (t.kernel()?, t.poisoned_buffer::<u32>(OBJECTS)?);
    let types = VectorTy::WIDTHS.map(|width| p.ty.vector(width));
    if p.source == Source::Argument {
        for (index, bytes) in (1..).zip([1].into_iter().chain(types.map(VectorTy::size))) {
            if p.space == Space::Local {
                kernel.set_arg(index, &Local(bytes))?;
            } else {
                kernel.set_arg(
                    index,
                    &Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &vec![0_u8; bytes])?,
                )?;
            }
        }
    }
    t.launch(&kernel, &Range::groups(1, 1), &[&out])?;
    t.check(aligned(&types, &t.read(&out)?[1..]))
}

/// The host judges, since a compiler would fold the test away.
fn aligned(types: &[VectorTy], addresses: &[u32]) -> Result<()> {
    for (ty, &address) in types.iter().zip(addresses) {
        let is_aligned = (address as usize).is_multiple_of(ty.alignment());
        ensure!(is_aligned, "the alignment: the address of a {ty} ends in {address:#x}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_of_three_is_aligned_as_one_of_four() {
        let is_aligned = |address| aligned(&[ScalarTy::Int.vector(3)], &[address]).is_ok();
        assert!(is_aligned(48) && !is_aligned(24));
    }
}
