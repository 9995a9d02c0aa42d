//! Programs that are built again, and caches of programs with keys that are too short.

use super::prelude::*;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#program-build-info-table",
            "history_options_answer_cached",
            "The options of a program stay as first reported after another build.",
        )
        .rewrite(CL_PROGRAM_BUILD_OPTIONS, |q: &BuildInfo, right| {
            before_build(answered::<BuildInfo>(q.program, q.name, right)?)
        }),
        fault(
            "OpenCL_API#program-info-table",
            "history_kernel_names_cached",
            "The names of a program's kernels stay as first reported after another build.",
        )
        .reported("kpet/clvk#185")
        .rewrite(CL_PROGRAM_KERNEL_NAMES, |q: &ProgramInfo, right| {
            before_build(answered::<ProgramInfo>(q.program, q.name, right)?)
        }),
        fault(
            BUILD,
            "history_options_not_restored",
            "A third build with the options of the first keeps those of the second.",
        )
        .recall(|now| detour(&calls::<BuildProgram>(now.object), now), build_like),
        fault(
            BUILD,
            "history_recycled_source_keeps_defines",
            "A program with the source of one that was just released is built with that one's \
             definitions.",
        )
        .recall(
            |now| {
                let made = origin(now.object).filter(|made| made.is::<CreateProgram>())?;
                let old = predecessor(&made).filter(|old| old.bytes == made.bytes)?;
                let build = between::<BuildProgram>(&old, &made)?;
                let defines = |build: &Step| build.bytes.windows(2).any(|word| word == b"-D");
                (defines(&build) && defines(now) && build.bytes != now.bytes).then_some(build)
            },
            build_like,
        ),
        fault(
            BUILD,
            "history_cloned_kernel_blocks_rebuild",
            "A program cannot be built again once one of its kernels has been cloned, though all \
             are released.",
        )
        .refuse(CL_INVALID_OPERATION, |c: &BuildProgram| {
            let Some(made) = origin(c.program) else { return false };
            let is_ours = |kernel: &Past| kernel.owner == c.program && kernel.serial > made.serial;
            !steps(|step| step.is::<CloneKernel>() && step.origin.as_ref().is_some_and(is_ours)).is_empty()
        }),
        fault(
            "OpenCL_API#clCompileProgram",
            "history_second_compile_fails",
            "A compiled program that has not been linked cannot be compiled with other options.",
        )
        .reported("kpet/clvk#797")
        .refuse(CL_COMPILE_PROGRAM_FAILURE, |c: &CompileProgram| {
            c.callback == 0 && recompiles(&c.step()).is_some_and(|old| !is_linked(&old))
        }),
        fault(
            "OpenCL_API#clLinkProgram",
            "history_link_uses_older_object",
            "A program that is compiled again after a link goes into the next link as it was.",
        )
        .recall(
            |now| recompiles(now).filter(|old| is_linked(old)),
            |c: &mut CompileProgram, old| c.options = Text::terminated(old.bytes.clone()),
        ),
        fault(
            "OpenCL_API#clCreateProgramWithBinary",
            "history_binary_known_by_length",
            "A binary of the length of the last that the context loaded is taken for that one.",
        )
        .recall(
            |now| {
                last::<CreateProgramFromBinary>(now.owner).filter(|old| {
                    old.key == [1]
                        && now.key == [1]
                        && old.bytes.len() == now.bytes.len()
                        && old.bytes != now.bytes
                })
            },
            |c: &mut CreateProgramFromBinary, old| c.binaries = List::of(vec![List::of(old.bytes.clone())]),
        ),
        fault(
            "OpenCL_API#clSetProgramSpecializationConstant",
            "history_cache_ignores_constants",
            "A second program from the same IL gets the specialization constants that the first was \
             built with.",
        )
        .reported("intel/compute-runtime@abfed5a762")
        .recall(
            |now| {
                let made = origin(now.object)?;
                let first = calls::<CreateProgramFromIl>(made.owner)
                    .into_iter()
                    .find(|old| old.serial < made.serial && old.bytes == made.bytes)?;
                between::<BuildProgram>(&first, &made)?;
                between::<SetConstant>(&first, &made).filter(|old| {
                    old.key == now.key && old.bytes.len() == now.bytes.len() && old.bytes != now.bytes
                })
            },
            |c: &mut SetConstant, old| c.value = List::of(old.bytes.clone()),
        ),
        fault(
            "OpenCL_API#clCreateKernel",
            "history_twin_programs_share_variables",
            "Two programs with the same source and options share their variables at program scope.",
        )
        .recall(twin_with_variables, |c: &mut CreateKernel, twin| c.program = twin),
    ]
}

fn build_like(call: &mut BuildProgram, build: Past) {
    call.options = Text::terminated(build.bytes.clone());
}

/// An answer that was given between two builds.
pub(super) fn before_build(answer: Past) -> Option<Vec<u8>> {
    let builds = calls::<BuildProgram>(answer.object);
    (builds.first()?.serial > answer.serial && builds.last()?.serial < answer.serial)
        .then(|| answer.bytes.clone())
}

/// The program's last compilation, if it had other options.
fn recompiles(now: &Step) -> Option<Past> {
    last::<CompileProgram>(now.object).filter(|old| old.bytes != now.bytes)
}

fn is_linked(compilation: &Step) -> bool {
    let uses = |link: &Step| link.serial > compilation.serial && link.key.contains(&compilation.object);
    !steps(|step| step.is::<LinkProgram>() && uses(step)).is_empty()
}

/// An older program like that of a new kernel, if it has variables.
fn twin_with_variables(now: &Step) -> Option<Handle> {
    let made = origin(now.owner).filter(|made| made.is::<CreateProgram>())?;
    let options = |program| last::<BuildProgram>(program).map(|build| build.bytes.clone());
    let own = Some(options(made.object)?);
    let twin = siblings(&made)
        .into_iter()
        .rfind(|twin| twin.serial < made.serial && twin.bytes == made.bytes && options(twin.object) == own)?;
    let device = *program_devices(twin.object).first()?;
    let size: usize = BuildInfo::ask(twin.object, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)?;
    (size > 0).then_some(twin.object)
}
