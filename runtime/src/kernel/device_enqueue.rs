//! Kernels that enqueue kernels.

use harness::prelude::*;

axis! { enum Shape { Plain = "plain", Offset = "offset", Local = "local", Nested = "nested", Chained = "chained", Varying = "varying" } }
axis! { enum Target { Default = "default", Passed = "passed" } }
params! { struct P { shape: Shape, queue: Target } }

const PARENTS: usize = 6;
const WIDTH: usize = 8;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_enqueue",
            "Children see their parent's writes, and have ended when the parent's event has.",
        )
        .spec("OpenCL_C#enqueuing-kernels")
        .also_checks(&[
            "OpenCL_API#device-side-enqueue",
            "OpenCL_C#built-in-functions-enqueuing-a-kernel",
            "OpenCL_C#arguments-that-are-a-pointer-type-to-local-address-space",
            "OpenCL_C#determining-when-a-parent-kernel-has-finished-execution",
        ])
        .needs(|_| Need::device_enqueue())
        .kernel(|p| {
            Unit::new(include_str!("device_enqueue.cl"))
                .define("SHAPE", p.shape.name().to_uppercase())
                .define("WIDTH", WIDTH)
                .flag("PASSED", p.queue == Target::Passed)
        })
        .cost(|_| 80)
        .run(spawn);
}

fn expected(shape: Shape, parent: usize, cell: usize) -> u32 {
    let stepped = (31 + parent + cell) as u32;
    match shape {
        Shape::Chained => stepped * 31 + 7,
        Shape::Varying if cell > parent => 1,
        _ => stepped,
    }
}

fn spawn(t: &Ctx, p: P) -> Result<()> {
    let default = if p.queue == Target::Default { CL_QUEUE_ON_DEVICE_DEFAULT } else { 0 };
    let properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | default;
    let queue = Queue::with_properties(t.context(), t.device(), &[(CL_QUEUE_PROPERTIES, properties)])?;
    let (cells, statuses) = (t.poisoned_buffer::<u32>(PARENTS * WIDTH)?, t.poisoned_buffer::<i32>(PARENTS)?);
    let args: [&dyn Arg; 3] = [&cells, &statuses, &queue];
    t.launch(&t.kernel()?, &Range::groups(PARENTS, 1), &args[..2 + usize::from(p.queue == Target::Passed)])?;
    t.expect_contents("what enqueue_kernel returned", &statuses, &[0; PARENTS])?;
    let values =
        Vec::from_iter((0..PARENTS * WIDTH).map(|index| expected(p.shape, index / WIDTH, index % WIDTH)));
    t.expect_contents("the cells", &cells, &values)
}
