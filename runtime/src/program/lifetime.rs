//! References to a program, its release callbacks, and built-in kernels.

use super::{
    answer::{answering, built, expect_result, logged},
    state::State,
};
use crate::destructors::Destructors;
use harness::{cl::Program, prelude::*};

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "program_retain",
            "A program lives while it has a reference, and builds again once its kernels are gone.",
        )
        .spec("OpenCL_API#clRetainProgram")
        .needs(|()| Need::compiler())
        .cost(|()| 500)
        .run(|t, ()| retain(t));
    suite
        .test::<()>("program_release_callback", "Release callbacks are refused, or run once, last first.")
        .spec("OpenCL_API#clSetProgramReleaseCallback")
        .needs(|()| Need::opencl(2, 2))
        .isolated()
        .run(|t, ()| {
            let program = Program::from_text(t.context(), &answering(1))?;
            let first = program.on_release(|_| {});
            if first.is_err() && t.caps().version.0 > 2 {
                return t.expect_error("a callback without destructors", first, &[CL_INVALID_OPERATION]);
            }
            let destructors = Destructors::register(program.raw() as usize, |it| program.on_release(it))?;
            drop(program.another_reference()?);
            destructors.expect_none(t, "before the last release")?;
            drop(program);
            destructors.expect_all(t)
        });
    suite
        .test::<()>(
            "program_built_in_kernels",
            "A program of the listed built-in kernels gives each of them.",
        )
        .spec("OpenCL_API#clCreateProgramWithBuiltInKernels")
        .needs(|()| {
            let query = harness::device::Query::Device(CL_DEVICE_BUILT_IN_KERNELS);
            Need::asking("built-in kernels", move |device| Some(!device.text(query)?.trim().is_empty()))
        })
        .isolated()
        .run(|t, ()| built_in(t));
}

fn retain(t: &Ctx) -> Result<()> {
    let first = built(t, &answering("VALUE"), "-D VALUE=1")?;
    let count = |program: &Program| program.info::<u32>(CL_PROGRAM_REFERENCE_COUNT);
    let (before, second) = (count(&first)?, first.another_reference()?);
    let retained = count(&first)?;
    drop(first);
    let counts = t.expect_eq("CL_PROGRAM_REFERENCE_COUNT", [retained, count(&second)?], [before + 1, before]);
    t.advise("reference counts are only for debugging", counts)?;
    drop(second.kernel("answer")?);
    logged(t, &second, second.build("-D VALUE=2"))?;
    t.go_on(expect_result(t, &second, 2))?;
    [State::New, State::FailedBuild, State::Compiled, State::Library].into_iter().try_for_each(|state| {
        // `program_query` judges the way to each state.
        let Ok(program) = state.reach(t) else { return Ok(()) };
        let kept = program.another_reference()?;
        drop(program);
        let what = format!("a query through the last reference: {}", state.name());
        t.expect_answer(&what, kept.info(CL_PROGRAM_CONTEXT), t.context().raw() as usize)
    })
}

fn built_in(t: &Ctx) -> Result<()> {
    let listed = t.device().info_string(CL_DEVICE_BUILT_IN_KERNELS)?;
    let names = Vec::from_iter(listed.split(';').map(str::trim).filter(|name| !name.is_empty()));
    let program = Program::from_built_ins(t.context(), &[t.device()], Some(&names.join(";")))?;
    t.expect_answer("CL_PROGRAM_DEVICES", program.info(CL_PROGRAM_DEVICES), t.device().raw() as usize)?;

    names.into_iter().try_for_each(|name| {
        let kernel = program.kernel(name).with_context(|| name.to_owned())?;
        t.expect_answer("CL_KERNEL_FUNCTION_NAME", kernel.info_string(CL_KERNEL_FUNCTION_NAME), name.into())
    })
}
