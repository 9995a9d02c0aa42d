//! Builds from several threads at once.

use super::answer::{Variant, answering, answers, built, compiled, tools, variants};
use harness::{
    cl::{Context, Program},
    prelude::*,
};
use std::sync::Arc;

const THREADS: usize = 3;

axis! {
    enum Work {
        OwnSource = "own_source", SameSource = "same_source", OwnContext = "own_context", SameBinary = "same_binary",
        SameObject = "same_object",
    }
}
params! { struct P { work: Variant<Work> = variants(Work::ALL, Work::name) } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_threads",
            "Threads that build and launch at once each get their own program's result.",
        )
        .spec("OpenCL_API#_multiple_host_threads")
        .needs(|_| tools())
        .also_wimpy(|p| matches!(p.work.1, Work::OwnSource | Work::SameSource))
        .isolated()
        .cost(|_| 600)
        .run(|t, p| {
            // Drawn, so that the cases do not find each other's programs in a cache.
            let first = t.rng().below(1 << 30);
            let step = usize::from(!matches!(p.work.1, Work::SameSource | Work::SameBinary));
            let value = move |thread| (first + thread * step) as i32;
            let shared = Arc::new(match p.work.1 {
                Work::SameObject => {
                    compiled(t, &format!("int value(void);\n{}", answering("value()")), "", &[])?
                }
                Work::SameBinary => built(t, &answering(first), "")?,
                _ => Program::from_text(t.context(), "\n")?,
            });
            let (context, device) = (t.context().clone(), t.device());
            let threads = HostThreads::start(THREADS, move |thread| {
                let context =
                    if p.work.1 == Work::OwnContext { Context::new(&[device])? } else { context.clone() };
                let program = make(p.work.1, &context, &shared, value(thread))?;
                answers(&Queue::new(&context, 0)?, &program, 1)
            });
            let results = threads.join()?.into_iter().collect::<Result<Vec<_>>>()?.concat();
            t.expect_slice("the threads' results", &results, &Vec::from_iter((0..THREADS).map(value)))
        });
}

fn make(work: Work, context: &Context, shared: &Program, value: i32) -> Result<Program> {
    let options = format!("-D VALUE={value}");
    let (program, options) = match work {
        Work::SameObject => {
            let own = Program::from_text(context, "int value(void) { return VALUE; }\n")?;
            own.compile(&options, &[])?;
            return Ok(Program::link(context, "", &[shared, &own])?);
        }
        Work::SameBinary => (Program::from_binary(context, &shared.binary()?)?.0, ""),
        _ => (Program::from_text(context, &answering("VALUE"))?, &*options),
    };
    program.build(options)?;
    Ok(program)
}
