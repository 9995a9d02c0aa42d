//! Programs that must not build, and kernels that must not be made.

use super::{build, whole};
use harness::{cl::Program, prelude::*};

axis! {
    enum Mistake {
        Syntax = "syntax", NotBuilt = "not_built", UnknownKernel = "unknown_kernel", KernelAttached = "kernel_attached",
        EmptyBinary = "empty_binary", LinkNothing = "link_nothing", JunkBinary = "junk_binary",
        ErrorDirective = "error_directive",
    }
}
params! { struct P { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_errors", "A wrong program or kernel name is refused with the listed error.")
        .of_misuse()
        .spec("OpenCL_API#_program_objects")
        .needs(|p| match p.mistake {
            Mistake::NotBuilt | Mistake::EmptyBinary | Mistake::JunkBinary => Need::nothing(),
            Mistake::LinkNothing => Need::linker(),
            _ => Need::compiler(),
        })
        .cost(|_| 60)
        .run(|t, p| {
            let (program, options) = (whole(t.context())?, "-D FACTOR=3");
            let expect = |result, code| t.expect_error(p.mistake.name(), result, &[code]);
            match p.mistake {
                Mistake::Syntax => {
                    expect(program.build("-D FACTOR=]"), CL_BUILD_PROGRAM_FAILURE)?;
                    let status = program.build_info(t.device()).info::<i32>(CL_PROGRAM_BUILD_STATUS);
                    t.expect_answer("CL_PROGRAM_BUILD_STATUS", status, CL_BUILD_ERROR)?;
                    let kernel = program.kernel("scale");
                    t.expect_error("a kernel of a failed build", kernel, &[CL_INVALID_PROGRAM_EXECUTABLE])
                }
                Mistake::ErrorDirective => {
                    let program =
                        Program::from_text(t.context(), "#line 731 \"made/up.cl\"\n#error on purpose\n")?;
                    t.go_on(expect(program.build(""), CL_BUILD_PROGRAM_FAILURE))?;
                    let status = program.build_info(t.device()).info::<i32>(CL_PROGRAM_BUILD_STATUS);
                    t.expect_answer("CL_PROGRAM_BUILD_STATUS", status, CL_BUILD_ERROR)?;
                    let log = program.log();
                    let verdict =
                        t.expect(log.contains("on purpose"), format_args!("the log lacks the text: {log}"));
                    t.advise("the contents of the log are not specified", verdict)
                }
                Mistake::NotBuilt => expect(program.kernel("scale").map(drop), CL_INVALID_PROGRAM_EXECUTABLE),
                Mistake::UnknownKernel => {
                    build(t, &program, options)?;
                    ["scal", "scales", "shift"]
                        .iter()
                        .try_for_each(|name| expect(program.kernel(name).map(drop), CL_INVALID_KERNEL_NAME))
                }
                Mistake::KernelAttached => {
                    build(t, &program, options)?;
                    let _kernel = program.kernel("scale")?;
                    expect(program.build(options), CL_INVALID_OPERATION)
                }
                Mistake::EmptyBinary => {
                    expect(Program::from_binary(t.context(), &[]).map(drop), CL_INVALID_VALUE)
                }
                // A driver need not look at a binary before the build.
                Mistake::JunkBinary => match Program::from_binary(t.context(), &[0xA5; 256]) {
                    Ok((program, _)) => t.expect_error(
                        "building a junk binary",
                        program.build(""),
                        &[CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE],
                    ),
                    refused => expect(refused.map(drop), CL_INVALID_BINARY),
                },
                Mistake::LinkNothing => {
                    expect(Program::link(t.context(), "", &[]).map(drop), CL_INVALID_VALUE)
                }
            }
        });
}
