//! One program object that is built or compiled twice, with options that change what it holds.

use super::{
    answer::{Stage, Variant, compiled, expect_result, linked, logged, tools},
    folder::Folder,
    queries::expect_kernels,
};
use harness::{cl::Program, prelude::*};

/// The options of each round, with `@` for the folder, and its result where that is settled.
type Change = Variant<[(&'static str, Option<i32>); 2]>;

const CHANGES: [Change; 4] = [
    Variant("kernel_added", [("", Some(1)), ("-D EXTRA", Some(2))]),
    Variant("kernel_removed", [("-D EXTRA", Some(2)), ("", Some(1))]),
    Variant("include_folder", [("-D HEADER -I @/3", Some(3)), ("-D HEADER -I @/4", Some(4))]),
    // The option is a hint, so only the build without it has one right result.
    Variant("denormals", [("-D TINY -cl-denorms-are-zero", None), ("-D TINY", Some(10))]),
];

params! { struct P { change: Change = CHANGES, call: Stage } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_options_changed",
            "A second build keeps no macro, header, kernel or mode of the first.",
        )
        .spec("OpenCL_API#clBuildProgram")
        .needs(|p| {
            let denormals = Need::device_bits("denormal floats", CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM);
            tools() & denormals.when(p.change.0 == "denormals")
        })
        .also_wimpy(|p| p.call == Stage::Build && p.change.0 == "denormals")
        .cost(|_| 400)
        .run(twice);
}

fn twice(t: &Ctx, p: P) -> Result<()> {
    let (folder, source) = (Folder::new(t)?, Program::from_text(t.context(), include_str!("again.cl"))?);
    for value in [3, 4] {
        folder.write(t, &format!("{value}/value.h"), &format!("#define VALUE {value}\n"))?;
    }
    let other = "kernel void other(global int *out) { *out = 0; }\n";
    let other = (p.call == Stage::Compile).then(|| compiled(t, other, "", &[])).transpose()?;
    for (options, result) in p.change.1 {
        let mut names =
            Vec::from_iter(["answer"].into_iter().chain(options.contains("EXTRA").then_some("extra")));
        let options = folder.fill_in(options);
        let link;
        let program = if let Some(other) = &other {
            logged(t, &source, source.compile(&options, &[]))?;
            names.push("other");
            link = linked(t, "", &[&source, other])?;
            &link
        } else {
            logged(t, &source, source.build(&options))?;
            &source
        };
        expect_kernels(t, program, &names)?;
        match result {
            Some(value) => t.go_on(expect_result(t, program, value))?,
            None => drop(super::answer::answers(t.queue(), program, 1)?),
        }
        // A launch that has not been cleaned up may hold on to its kernel, which would forbid the next build.
        t.queue().finish()?;
    }
    Ok(())
}
