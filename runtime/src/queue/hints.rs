//! Queues with a priority or a throttle. Neither promises any effect, so the queue need only work.

use crate::{
    buffer::{BYTES_FAMILY, bytes_range, bytes_unit, stirred},
    table::Row,
};
use harness::{device::Version, prelude::*};

/// An extension and its property: `CL_QUEUE_PRIORITY_KHR` or `CL_QUEUE_THROTTLE_KHR`.
type Hint = Row<(&'static str, u32)>;

const HINTS: [Hint; 2] =
    [Row("priority", ("cl_khr_priority_hints", 0x1096)), Row("throttle", ("cl_khr_throttle_hints", 0x1097))];
/// Both extensions number them alike.
const LEVELS: [Row<u64>; 3] = [Row("high", 1), Row("medium", 2), Row("low", 4)];
const LEN: usize = 67;

params! { struct P { hint: Hint = HINTS, level: Row<u64> = LEVELS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("queue_hint", "A queue with a priority or a throttle reports it, and runs a kernel.")
        .spec("OpenCL_API#queue-properties-table")
        .needs(|p| Need::opencl(2, 0) & Need::extension(p.hint.1.0))
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|_| 2)
        .run(run);
}

fn run(t: &Ctx, P { hint: Row(_, (_, name)), level: Row(_, level) }: P) -> Result<()> {
    let queue = Queue::with_properties(t.context(), t.device(), &[(name, level)])?;
    if t.caps().version >= Version(3, 0) {
        let list = queue.info_vec::<u64>(CL_QUEUE_PROPERTIES_ARRAY);
        t.expect_answer("CL_QUEUE_PROPERTIES_ARRAY", list, vec![name.into(), level, 0])?;
    }
    let (kernel, bytes) = (t.kernel()?, t.rng().vec::<u8>(LEN));
    let (from, to) = (t.buffer(&bytes)?, t.poisoned_buffer::<u8>(LEN)?);
    kernel.set_args(&[&to, &from, &1_u8])?;
    t.queue().finish()?;
    queue.enqueue().kernel(&kernel, &bytes_range(LEN))?.wait()?;
    t.expect_contents("the result", &to, &stirred(&bytes, 1))
}
