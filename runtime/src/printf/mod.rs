//! `printf` in kernels: what it prints, and when.

mod buffer;
mod directive;
mod mixed;
mod numbers;
mod order;
mod spaces;
mod text;

use harness::{
    device::{Probe, Query},
    kits::printed::Printed,
    prelude::*,
    suite::{Params, Test},
};

pub fn register(suite: &mut Suite) {
    numbers::register(suite);
    text::register(suite);
    order::register(suite);
    mixed::register(suite);
    spaces::register(suite);
    buffer::register(suite);
}

/// The arms of a program. A kernel with a thousand calls takes some compilers most of a minute.
const BATCH: usize = 10;
const FORMAT: &str = "OpenCL_C#printf-format-string";

/// `printf`, with room for all that a case prints. The full profile has 1 MB, the embedded one perhaps 1 KB.
fn needs() -> Need {
    let has_room = |device: &Probe| {
        Some(!device.is_embedded() || device.number(Query::Device(CL_DEVICE_PRINTF_BUFFER_SIZE))? >= 1 << 17)
    };
    Need::opencl_c(1, 2) & Need::asking("a printf buffer of 128 KiB", has_room).condition()
}

/// Declares a test whose kernel is an [`arm`].
fn in_frame<'a, P: Params>(suite: &'a mut Suite, name: &str, description: &str) -> Test<'a, P> {
    suite.test(name, description).spec(FORMAT).needs(|_| needs()).family("printf").batch(BATCH)
}

/// An arm of `frame.cl`, whose function runs `statements`.
fn arm(statements: &str, optimized: bool) -> Unit {
    let source = format!("int SYM(print)(global const uchar *values, int i)\n{{\n{statements}\n}}");
    let unit = Unit::new(source).in_frame(include_str!("frame.cl")).with_all_types();
    if optimized { unit } else { unit.option("-cl-opt-disable") }
}

/// Runs the case's arm `count` times in one work-item. Gives its output, and what it last returned.
fn print(t: &Ctx, values: &[u8], count: usize) -> Result<(String, i32)> {
    let (kernel, values) = (t.kernel()?, Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, values)?);
    let (returned, printed) = (t.poisoned_buffer::<i32>(1)?, Printed::capture());
    t.launch(&kernel, &Range::groups(1, 1), &[&values, &(count as i32), &returned])?;
    t.queue().finish()?;
    Ok((heard(t, printed.text())?, t.read(&returned)?[0]))
}

/// The verdict on the digits of real numbers, which the model rounds to nearest.
fn rounded(t: &Ctx, verdict: Result<()>) -> Result<()> {
    if t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_ROUND_TO_NEAREST != 0 {
        return verdict;
    }
    t.advise("a device that rounds toward zero may print that way too", verdict)
}

/// Ends the case as Warn if nothing came, since the driver chooses the stream.
fn heard(t: &Ctx, text: String) -> Result<String> {
    if text.is_empty() {
        return Err(t.inconclusive("nothing came on standard output; printf may write to another stream"));
    }
    Ok(text)
}
