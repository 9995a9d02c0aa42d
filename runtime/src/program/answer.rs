//! The smallest program whose result shows what was compiled, and the steps that make it.

use harness::{
    base::Label,
    cl::{Build, ClResult, Program},
    kits::rendezvous::eventually,
    prelude::*,
};
use std::{borrow::Cow, fmt::Display, time::Duration};

axis! { pub enum Stage { Build = "build", Compile = "compile" } }

/// A row of a table that costs a build. Wimpy mode runs only the rows that the test names.
#[derive(Clone, Copy, Debug)]
pub struct Variant<T>(pub &'static str, pub T);

impl<T: Copy> Label for Variant<T> {
    const IS_AXIS: bool = false;

    fn label(&self) -> Cow<'static, str> {
        self.0.into()
    }
}

/// The values of an axis as such rows.
pub fn variants<T: Copy>(all: &[T], name: fn(T) -> &'static str) -> Vec<Variant<T>> {
    all.iter().map(|&value| Variant(name(value), value)).collect()
}

pub fn tools() -> Need {
    Need::compiler() & Need::linker()
}

/// The source of the kernel `answer`, which stores the expression `value`.
pub fn answering(value: impl Display) -> String {
    format!("kernel void answer(global int *out) {{ *out = {value}; }}\n")
}

/// Runs one item of `answer`, and reads its first `len` results.
pub fn answers(queue: &Queue, program: &Program, len: usize) -> Result<Vec<i32>> {
    let kernel = program.kernel("answer")?;
    let out = Buffer::from_slice(queue.context(), CL_MEM_READ_WRITE, &vec![-0x5a5a_5a5b; len])?;
    kernel.set_args(&[&out])?;
    queue.enqueue().kernel(&kernel, &Range::groups(1, 1))?;
    Ok(out.read(queue)?)
}

pub fn expect_result_on(t: &Ctx, queue: &Queue, program: &Program, value: i32) -> Result<()> {
    let result = answers(queue, program, 1).impact(Impact::Program)?;
    t.still_alive();
    t.expect_slice("the kernel's result", &result, &[value]).impact(Impact::Program)
}

pub fn expect_result(t: &Ctx, program: &Program, value: i32) -> Result<()> {
    expect_result_on(t, t.queue(), program, value)
}

/// Builds again for as long as the driver finds the program in use. Gives `None` if that outlasts `patience`.
pub fn once_free(patience: Duration, mut build: impl FnMut() -> ClResult<()>) -> Option<ClResult<()>> {
    let mut result = Ok(());
    let is_free = eventually(patience, || {
        result = build();
        !result.as_ref().is_err_and(|error| error.code == CL_INVALID_OPERATION)
    });
    is_free.then_some(result)
}

/// Passes on the result of a step, and notes the log if it failed.
pub fn logged(t: &Ctx, program: &Program, step: ClResult<()>) -> Result<()> {
    t.still_alive();
    Ok(step.inspect_err(|_| t.note("build log", program.log().trim_end()))?)
}

pub fn built(t: &Ctx, text: &str, options: &str) -> Result<Program> {
    let program = Program::from_text(t.context(), text)?;
    logged(t, &program, program.build(options)).map(|()| program)
}

pub fn compiled(t: &Ctx, text: &str, options: &str, headers: &[(&str, &Program)]) -> Result<Program> {
    let program = Program::from_text(t.context(), text)?;
    logged(t, &program, program.compile(options, headers)).map(|()| program)
}

pub fn linked(t: &Ctx, options: &str, inputs: &[&Program]) -> Result<Program> {
    let (program, result) = Build::with(options).link(t.context(), inputs);
    match program {
        Some(program) => logged(t, &program, result).map(|()| program),
        None => Err(result.expect_err("a link without a program is an error").into()),
    }
}

/// An executable whose options went to the call that `stage` names.
pub fn executable(t: &Ctx, stage: Stage, text: &str, options: &str) -> Result<Program> {
    match stage {
        Stage::Build => built(t, text, options),
        Stage::Compile => linked(t, "", &[&compiled(t, text, options, &[])?]),
    }
}

/// A new program from the binary of `program`, not yet built.
pub fn reloaded(t: &Ctx, program: &Program) -> Result<Program> {
    let binary = program.binary()?;
    t.expect(!binary.is_empty(), "the program has no binary")?;
    Ok(Program::from_binaries(t.context(), &[(t.device(), Some(&binary))], None)?)
}

/// The words of `CL_PROGRAM_BUILD_OPTIONS` are those that the last call was given.
pub fn expect_options(t: &Ctx, build: &impl Info, options: &str) -> Result<()> {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let reported = build.info_string(CL_PROGRAM_BUILD_OPTIONS).map(|text| words(&text));
    t.expect_answer("CL_PROGRAM_BUILD_OPTIONS", reported, words(options))
}
