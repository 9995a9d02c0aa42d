//! What value a kernel sees in a pointer that it does not follow.

use harness::prelude::*;

pub fn unit() -> Unit {
    Unit::new(include_str!("values.cl"))
}

/// Launches the kernel of [`unit`] on `queue`, and gives the address that it found in `pointer`.
pub fn seen(t: &Ctx, queue: &Queue, kernel: &Kernel, pointer: &dyn Arg) -> Result<usize> {
    let value = Buffer::from_slice(queue.context(), CL_MEM_READ_WRITE, &t.poison::<usize>(1))?;
    let table = Buffer::from_slice(queue.context(), CL_MEM_READ_ONLY, &[0_u32])?;
    kernel.set_args(&[pointer, &value, &Local(4), &table, &vec![0_u32; 2]])?;
    queue.enqueue().kernel(kernel, &Range::groups(1, 1))?;
    Ok(value.read(queue)?[0])
}
