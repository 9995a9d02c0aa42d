//! Queues on the device, and which of them is the default.

use super::{ON_DEVICE, device_queue};
use harness::{device::Version, prelude::*};

const SOURCE: &str = "kernel void SYM(test)(global int *out) {
    out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = 7; });
}";
/// The least that a device may prefer.
const SIZE: u32 = 16 << 10;

axis! { enum Step { Create = "create", CreateAgain = "create_again", Replace = "replace" } }
params! { struct P { step: Step } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_queue_default",
            "A context has one default queue on the device, which may be replaced.",
        )
        .spec("OpenCL_API#clSetDefaultDeviceCommandQueue")
        .also_checks(&["OpenCL_API#clCreateCommandQueueWithProperties", "OpenCL_API#clGetCommandQueueInfo"])
        .needs(|_| Need::device_enqueue() & Need::opencl(2, 1))
        .cost(|p| if p.step == Step::Replace { 150 } else { 10 })
        .run(run);
}

fn run(t: &Ctx, p: P) -> Result<()> {
    // The default belongs to the context, so the case has one of its own.
    let context = t.new_context()?;
    let (host, bits) = (Queue::new(&context, 0)?, ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
    let properties = [(CL_QUEUE_PROPERTIES, bits), (CL_QUEUE_SIZE, SIZE.into())];
    let first = Queue::with_properties(&context, t.device(), &properties)?;
    let expect_default = |when: &str, queue: &Queue| {
        t.expect_answer(
            &format!("CL_QUEUE_DEVICE_DEFAULT{when}"),
            host.info(CL_QUEUE_DEVICE_DEFAULT),
            queue.raw() as usize,
        )
    };
    match p.step {
        Step::Create => {
            t.expect_answer("CL_QUEUE_PROPERTIES", first.info(CL_QUEUE_PROPERTIES), bits)?;
            t.expect_answer("CL_QUEUE_SIZE", first.info(CL_QUEUE_SIZE), SIZE)?;
            expect_default("", &first)
        }
        Step::CreateAgain => {
            let second = device_queue(&context, CL_QUEUE_ON_DEVICE_DEFAULT)?;
            t.expect(second.raw() == first.raw(), "a second default queue was created")?;
            drop(second);
            expect_default("", &first)
        }
        Step::Replace => {
            let second = device_queue(&context, 0)?;
            expect_default("", &first)?;
            if !is_replaceable(t)? {
                return t.expect_error("a new default queue", second.make_default(), &[CL_INVALID_OPERATION]);
            }
            // There and back, and there again.
            [&second, &first, &second].into_iter().try_for_each(Queue::make_default)?;
            drop(first);
            expect_default(" after a replacement", &second)?;
            let kernel = t.build_in(&context, &Unit::new(SOURCE))?.kernel("test")?;
            let out = Buffer::from_slice(&context, CL_MEM_READ_WRITE, &[-1_i32; 2])?;
            kernel.set_args(&[&out])?;
            host.enqueue().kernel(&kernel, &Range::groups(1, 1))?.wait()?;
            t.expect_slice("the status and the result of the child", &out.read(&host)?, &[0, 7])
        }
    }
}

fn is_replaceable(t: &Ctx) -> Result<bool> {
    let claims = || t.device().info::<u64>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
    Ok(t.caps().version < Version(3, 0) || claims()? & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT != 0)
}
