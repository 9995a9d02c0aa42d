//! What a build or a link leaves behind for the next one.

use super::{prelude::*, programs::before_build};

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#program-info-table",
            "history_binary_outlives_rebuild",
            "A program whose binary has been fetched gives that binary after another build.",
        )
        .reported("pocl/pocl@16a5b9905")
        .hook(|q: ProgramInfo| {
            if ![CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES].contains(&q.name)
                || program_devices(q.program).len() != 1
            {
                return q.forward();
            }
            let place = q.reply().get::<usize>().filter(|&place| q.name == CL_PROGRAM_BINARIES && place != 0);
            match (last::<ProgramInfo>(q.program).and_then(before_build), place) {
                (Some(old), _) if q.name == CL_PROGRAM_BINARY_SIZES => {
                    q.reply().give(&old.len().to_ne_bytes())
                }
                (Some(old), Some(place)) if fires(true) => {
                    Out::at(place).set_all(&old);
                    q.size_out.set(size_of::<usize>());
                    CL_SUCCESS
                }
                _ => {
                    let code = q.forward();
                    if let Some(place) = place.filter(|_| code == CL_SUCCESS) {
                        let size = ProgramInfo::ask(q.program, CL_PROGRAM_BINARY_SIZES).unwrap_or(0);
                        note(
                            Step::new::<ProgramInfo>(Role::Use, 0, q.program, &[])
                                .with(List::at_address(place).read(size)),
                        );
                    }
                    code
                }
            }
        }),
        fault(
            BUILD,
            "history_rebuild_calls_old_callback",
            "A build without a callback calls that of the program's earlier build.",
        )
        .hook(|c: BuildProgram| {
            let code = c.forward();
            if c.callback != 0 {
                mark::<ObjectCallback>(c.program, &[c.callback, c.data]);
            } else if let Some(old) = last::<ObjectCallback>(c.program).filter(|_| fires(code == CL_SUCCESS))
            {
                ObjectCallback { callback: old.key[0], data: old.key[1] }.call(c.program);
            }
            code
        }),
        fault(
            "OpenCL_API#clLinkProgram",
            "history_link_known_by_first_input",
            "A link with the first input and the number of inputs of the context's last link repeats \
             that one.",
        )
        .recall(
            |now| {
                let old = last::<LinkProgram>(now.owner)?;
                let is_held = |&input: &Handle| origin(input).is_some_and(|made| made.serial < old.serial);
                let is_alike = old.key.len() == now.key.len() && old.key.first() == now.key.first();
                (is_alike && old.key != now.key && old.key.iter().all(is_held)).then(|| old.key.clone())
            },
            |c: &mut LinkProgram, inputs| c.inputs = List::of(inputs),
        ),
        fault(
            "OpenCL_API#clUnloadPlatformCompiler",
            "history_unload_strands_objects",
            "A program that was compiled before the compiler was unloaded cannot be linked.",
        )
        .watching(watch::<UnloadCompiler>)
        .withhold(
            CL_LINKER_NOT_AVAILABLE,
            |c: &LinkProgram| c.code,
            |c| {
                let Some(unload) = steps(Step::is::<UnloadCompiler>).into_iter().next() else { return false };
                c.step()
                    .key
                    .into_iter()
                    .filter_map(last::<CompileProgram>)
                    .any(|it| it.serial < unload.serial)
            },
        ),
        fault(
            "OpenCL_API#clCreateKernel",
            "history_late_kernel_gets_fresh_variables",
            "A kernel that is made after another of its program has run gets variables at program scope \
             of its own.",
        )
        .hook(|c: CreateKernel| {
            let Some(program) = fresh_instance(c.program).filter(|_| fires(true)) else { return c.forward() };
            let kernel = CreateKernel { program, ..c }.forward();
            ReleaseProgram { program }.forward();
            kernel
        }),
    ]
}

/// A new build of a program that has variables, if one of its kernels has run.
fn fresh_instance(program: Handle) -> Option<Handle> {
    let made = origin(program).filter(|made| made.is::<CreateProgram>())?;
    let build = last::<BuildProgram>(program)?;
    calls::<CreateKernel>(program)
        .iter()
        .find(|kernel| kernel.serial > build.serial && last::<Launch>(kernel.object).is_some())?;
    let device = *program_devices(program).first()?;
    BuildInfo::ask::<usize>(program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)
        .filter(|&size| size > 0)?;
    let strings = List::of(vec![Text::terminated(made.bytes.clone())]);
    let program =
        CreateProgram { context: made.owner, count: 1, strings, lengths: List::NULL, code: Out::NULL }
            .forward();
    let options = Text::terminated(build.bytes.clone());
    BuildProgram { program, count: 0, devices: List::NULL, options, callback: 0, data: 0 }.forward();
    Some(program)
}
