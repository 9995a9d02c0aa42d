//! Unloading the compiler, between the steps of a program's life and during them.

use super::{
    answer::{
        answering, answers, built, compiled, expect_options, expect_result, linked, logged, reloaded, tools,
    },
    spirv,
};
use harness::{
    cl::{Context, Platform, Program},
    prelude::*,
};
use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

axis! { enum Unload { Platform = "platform", Any = "any" } }
params! { struct P { call: Unload } }

// `steps` unloads after each step, and `thread` all the time, while two others build.
axis! { enum When { Steps = "steps", Thread = "thread" } }
axis! { enum Origin { Source = "source", Binary = "binary", Il = "il" } }
params! { struct Life { from: Origin, when: When } }

const BUILDERS: usize = 2;
const ROUNDS: usize = 2;
const VALUE: i32 = spirv::DEFAULTS[0];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_unload_compiler",
            "Unloading the compiler before, between and after the steps does no harm.",
        )
        .spec("OpenCL_API#clUnloadPlatformCompiler")
        .needs(|_| tools())
        .isolated()
        .cost(|_| 400)
        .run(unload);
    suite
        .test::<Life>(
            "program_unload_origin",
            "A program of any origin builds, whenever the compiler is unloaded.",
        )
        .spec("OpenCL_API#clUnloadPlatformCompiler")
        .needs(|p| tools() & spirv::need().when(p.from == Origin::Il))
        .isolated()
        .cost(|_| 600)
        .run(|t, p| {
            let bytes = match p.from {
                Origin::Source => answering(VALUE).into_bytes(),
                Origin::Binary => built(t, &answering(VALUE), "")?.binary()?,
                Origin::Il => spirv::module(t.caps().address_bits),
            };
            let programs =
                if p.when == When::Steps { in_steps(t, p.from, &bytes) } else { racing(t, p.from, bytes) }?;
            programs.iter().try_for_each(|program| {
                t.expect_eq(
                    "the kernel's result",
                    answers(t.queue(), program, spirv::DEFAULTS.len())?[0],
                    VALUE,
                )
            })
        });
}

fn unload(t: &Ctx, p: P) -> Result<()> {
    const OPTIONS: &str = "-D VALUE=1";
    let platform = t.device().platform()?;
    let unload = || match p.call {
        Unload::Platform => t.go_on(platform.unload_compiler()),
        Unload::Any => t.go_on(Platform::unload_any_compiler()),
    };
    unload()?;
    let whole = built(t, &answering("VALUE"), OPTIONS)?;
    let build = whole.build_info(t.device());
    let log = build.info_string(CL_PROGRAM_BUILD_LOG)?;
    let variables = || build.info_vec::<u8>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    let total = (t.caps().version.0 >= 2).then(variables).transpose()?;
    unload()?;
    let object = compiled(t, &format!("int value(void);\n{}", answering("value()")), "", &[])?;
    unload()?;
    let helper = compiled(t, "int value(void) { return 2; }\n", "", &[])?;
    unload()?;
    let program = linked(t, "", &[&object, &helper])?;
    unload()?;
    unload()?;
    t.expect_answer("CL_PROGRAM_BUILD_STATUS", build.info(CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS)?;
    t.expect_answer("CL_PROGRAM_BUILD_LOG", build.info_string(CL_PROGRAM_BUILD_LOG), log)?;
    expect_options(t, &build, OPTIONS)?;
    super::expect_type(t, &whole, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)?;
    if let Some(total) = total {
        t.expect_answer("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", variables(), total)?;
    }
    let copy = reloaded(t, &whole)?;
    logged(t, &copy, copy.build(OPTIONS))?;
    [(&whole, 1), (&copy, 1), (&program, 2)]
        .into_iter()
        .try_for_each(|(it, value)| expect_result(t, it, value))
}

fn create(context: &Context, origin: Origin, bytes: &[u8]) -> Result<Program> {
    Ok(match origin {
        Origin::Source => Program::from_pieces(context, &[Some(bytes)], Some(&[bytes.len()]))?,
        Origin::Binary => Program::from_binary(context, bytes)?.0,
        Origin::Il => Program::from_il(context, bytes)?,
    })
}

fn in_steps(t: &Ctx, origin: Origin, bytes: &[u8]) -> Result<Vec<Program>> {
    let platform = t.device().platform()?;
    let then_unload =
        |step: Result<Program>| step.and_then(|it| Ok(platform.unload_compiler().map(|()| it)?));
    platform.unload_compiler()?;
    let whole = then_unload(create(t.context(), origin, bytes))?;
    let mut programs = vec![then_unload(logged(t, &whole, whole.build("")).map(|()| whole))?];
    if origin != Origin::Binary {
        let object = create(t.context(), origin, bytes)?;
        let object = then_unload(logged(t, &object, object.compile("", &[])).map(|()| object))?;
        programs.push(then_unload(linked(t, "", &[&object]))?);
    }
    Ok(programs)
}

fn racing(t: &Ctx, origin: Origin, bytes: Vec<u8>) -> Result<Vec<Program>> {
    let (context, platform) = (t.context().clone(), t.device().platform()?);
    let (ended, start) = (AtomicUsize::new(0), Instant::now());
    let threads = HostThreads::start(BUILDERS + 1, move |index| {
        if index == BUILDERS {
            while ended.load(Ordering::Relaxed) < BUILDERS && start.elapsed() < Duration::from_secs(10) {
                platform.unload_compiler()?;
                thread::sleep(Duration::from_millis(1));
            }
            return Ok(Vec::new());
        }
        let round = |_| {
            let program = create(&context, origin, &bytes)?;
            Ok(program.build("").map(|()| program)?)
        };
        let programs = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>();
        ended.fetch_add(1, Ordering::Relaxed);
        programs
    });
    Ok(threads.join()?.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
