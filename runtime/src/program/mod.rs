//! The ways from source to a kernel: options, binaries and linking.

mod again;
pub mod answer;
mod binary;
mod cache;
mod call_errors;
mod callback;
mod errors;
mod folder;
mod il_options;
mod lifetime;
mod link;
mod many;
mod option_errors;
mod options;
mod parts;
mod preprocessor;
mod queries;
mod size;
mod source;
mod specialization;
mod spirv;
mod state;
mod threads;
mod unload;
mod unroll;

use harness::{cl::Program, prelude::*};

/// It needs `FACTOR` defined, and `shift` either defined or linked.
const SOURCE: &str = include_str!("scale.cl");
const SHIFT: &str = "uint shift(uint value) { return value + 7; }\n";

pub fn register(suite: &mut Suite) {
    binary::register(suite);
    link::register(suite);
    errors::register(suite);
    size::register(suite);
    cache::register(suite);
    call_errors::register(suite);
    callback::register(suite);
    lifetime::register(suite);
    option_errors::register(suite);
    options::register(suite);
    parts::register(suite);
    preprocessor::register(suite);
    queries::register(suite);
    source::register(suite);
    specialization::register(suite);
    threads::register(suite);
    again::register(suite);
    il_options::register(suite);
    many::register(suite);
    unload::register(suite);
    unroll::register(suite);
}

/// The whole program, not yet built.
fn whole(context: &harness::cl::Context) -> Result<Program> {
    Ok(Program::from_text(context, &format!("{SHIFT}{SOURCE}"))?)
}

fn build(t: &Ctx, program: &Program, options: &str) -> Result<()> {
    answer::logged(t, program, program.build(options))
}

fn expect_type(t: &Ctx, program: &Program, kind: u32) -> Result<()> {
    t.expect_answer(
        "CL_PROGRAM_BINARY_TYPE",
        program.build_info(t.device()).info(CL_PROGRAM_BINARY_TYPE),
        kind,
    )
}

/// The program is an executable whose kernel multiplies by `factor`.
fn expect_runs(t: &Ctx, queue: &Queue, program: &Program, factor: u32) -> Result<()> {
    expect_type(t, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)?;
    let status = program.build_info(t.device()).info::<i32>(CL_PROGRAM_BUILD_STATUS);
    t.expect_answer("CL_PROGRAM_BUILD_STATUS", status, CL_BUILD_SUCCESS)?;
    t.expect_answer("CL_PROGRAM_KERNEL_NAMES", program.info_string(CL_PROGRAM_KERNEL_NAMES), "scale".into())?;
    let (kernel, values) = (program.kernel("scale")?, t.rng().vec::<u32>(64));
    let buffer = Buffer::from_slice(queue.context(), CL_MEM_READ_WRITE, &values)?;
    kernel.set_args(&[&buffer])?;
    queue.enqueue().kernel(&kernel, &Range::groups(values.len(), 1).offset(&[5]))?;
    let scaled =
        |(value, id): (&u32, u32)| value.wrapping_mul(factor).wrapping_add(7 + [10, 20, 30][id as usize % 3]);
    t.expect_slice("the results", &buffer.read(queue)?, &Vec::from_iter(values.iter().zip(5..).map(scaled)))
}
