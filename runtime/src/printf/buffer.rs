//! The size of the buffer for output, and kernels that print more than it holds.

use super::heard;
use harness::{kits::printed::Printed, prelude::*};

/// The calls of a work-item, and the bytes that each takes at least.
const CALLS: usize = 64;
const BYTES: usize = 64;
const LARGEST: usize = 32 << 20;

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("printf_buffer_size", "The buffer has at least 1 MB, or 1 KB in the embedded profile.")
        .of_queries()
        .spec("OpenCL_API#device-queries-table")
        .cost(|()| 1)
        .run(|t, ()| {
            let size = t.device().info::<usize>(CL_DEVICE_PRINTF_BUFFER_SIZE)?;
            let power = if t.probe(|device| device.is_embedded()) { 1 } else { 2 };
            let has = |kilo: usize| {
                let least = kilo.pow(power);
                t.expect(size >= least, format_args!("CL_DEVICE_PRINTF_BUFFER_SIZE: {size} is below {least}"))
            };
            has(1000)?;
            t.advise("a KB may be 1,000 bytes", has(1024))
        });
    suite
        .test::<()>(
            "printf_overflow",
            "A kernel that overfills the buffer completes, and the next one prints.",
        )
        .spec("OpenCL_C#printf")
        .needs(|()| Need::opencl_c(1, 2))
        .kernel(|()| Unit::new(include_str!("buffer.cl")))
        .isolated()
        .cost(|()| 1500)
        .run(|t, ()| overflow(t));
}

/// What the first kernel prints is not judged, since any of its calls may fail.
fn overflow(t: &Ctx) -> Result<()> {
    let size = t.device().info::<usize>(CL_DEVICE_PRINTF_BUFFER_SIZE)?;
    if size > LARGEST {
        return Err(t.skip("the buffer is too large to fill"));
    }
    let (kernel, items) = (t.kernel()?, size * 9 / 8 / (CALLS * BYTES) + 1);
    let print = |items: usize, calls: usize| -> Result<Printed> {
        let (done, printed) = (t.poisoned_buffer::<u32>(items)?, Printed::capture());
        t.launch(&kernel, &Range::groups(items, 1), &[&(calls as u32), &done])?;
        t.queue().finish()?;
        t.expect_contents("the items that ended", &done, &Vec::from_iter(0..items as u32))?;
        Ok(printed)
    };
    drop(print(items, CALLS)?);
    t.still_alive();
    let text = heard(t, print(1, 1)?.text())?;
    let line = format!("{}      0\n", "       0".repeat(15));
    t.expect(text == line, format_args!("the next kernel's output: {} bytes, from {text:.130}", text.len()))
}
