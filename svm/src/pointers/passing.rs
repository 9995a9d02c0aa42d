//! Pointers into an allocation as kernel arguments.

use super::{
    block::{Block, Family, Home},
    stored_pointers,
};
use harness::prelude::*;

const LEN: usize = 67;

fn elements() -> [VectorTy; 6] {
    use ScalarTy::*;
    [Uchar.vector(1), Ushort.vector(1), Uint.vector(1), Uint.vector(2), Uint.vector(4), Ulong.vector(16)]
}

axis! { enum Space { Global = "global", Constant = "constant" } }
params! { struct P { memory: Home, ty: VectorTy = elements(), space: Space } }

pub fn register(suite: &mut Suite, family: Family) {
    suite
        .test::<P>(
            format!("{family}_pointer_passing"),
            "A pointer to any element of an allocation arrives as that pointer.",
        )
        .spec(family.choose([
            "OpenCL_API#clSetKernelArgSVMPointer",
            crate::usm::KERNELS,
            crate::device_address::ARGUMENTS,
        ]))
        // A device address is only for a pointer to global memory.
        .keep(move |p| {
            p.memory.family() == family && (family != Family::Addresses || p.space == Space::Global)
        })
        .needs(|p| p.memory.needs() & stored_pointers() & Need::scalar(p.ty.element()))
        .kernel(|p| {
            Unit::new(include_str!("passing.cl"))
                .define("T", p.ty)
                .define("SPACE", p.space)
                .flag("IS_GLOBAL", p.space == Space::Global)
        })
        .family("svm_pointer_passing")
        .cost(|_| 30)
        .wimpy_pairs()
        .run(pass);
}

/// One kernel object gets each element in turn, so an argument that sticks shows too.
fn pass(t: &Ctx, p: P) -> Result<()> {
    let (kernel, size, is_global) = (t.kernel()?, p.ty.size(), p.space == Space::Global);
    if !is_global && t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)? < (LEN * size) as u64 {
        return Err(t.skip(format_args!("needs {} bytes of constant memory", LEN * size)));
    }
    let mut model = t.rng().vec::<u8>(LEN * size);
    let memory = Block::new(t, p.memory, &model)?;
    for index in [0, 1, 2, 3, 32, 33, LEN - 1, 0] {
        // A constant argument may be a copy of the memory from the pointer on.
        let (before, after) = (if is_global { index.min(2) } else { 0 }, (LEN - 1 - index).min(2));
        let around = (index - before) * size..(index + after + 1) * size;
        let (seen, address) = (t.poisoned_buffer::<u8>(around.len())?, t.poisoned_buffer::<usize>(1)?);
        let pointer = memory.arg(index * size);
        t.launch(
            &kernel,
            &Range::groups(1, 1),
            &[&*pointer, &(before as i32), &(after as i32), &seen, &address],
        )?;
        t.expect_contents(&format!("the bytes around element {index}"), &seen, &model[around])?;
        if is_global {
            t.go_on(t.expect_contents(
                &format!("the address of element {index}"),
                &address,
                &[memory.address() + index * size],
            ))?;
            model[index * size..][..size].iter_mut().for_each(|byte| *byte = !*byte);
        }
    }
    t.expect_slice("the allocation after the kernels", &memory.read(t.queue())?, &model)
}
