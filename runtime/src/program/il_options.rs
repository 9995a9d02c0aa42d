//! Build options on a program from SPIR-V.

use super::{
    answer::{Stage, Variant, answers, expect_options, linked, logged, tools},
    spirv,
};
use harness::{cl::Program, prelude::*};

/// The first four are ignored for a program from IL, so the macro must not rename the kernel.
const OPTIONS: [Variant<&str>; 9] = [
    Variant("preprocessor", "-D answer=other -I no-such-folder"),
    Variant("single_precision_constant", "-cl-single-precision-constant"),
    Variant("warnings", "-w -Werror"),
    Variant("language", "-cl-std=CL1.2"),
    Variant("opt_disable", "-cl-opt-disable"),
    Variant("math", "-cl-denorms-are-zero -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only"),
    Variant("fast_math", "-cl-unsafe-math-optimizations -cl-fast-relaxed-math"),
    Variant("kernel_arg_info", "-cl-kernel-arg-info"),
    Variant("debug", "-g"),
];

params! { struct P { options: Variant<&'static str> = OPTIONS, call: Stage } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_il_option", "A program from SPIR-V takes the standard options, and reports them.")
        .spec("OpenCL_API#compiler-options")
        .needs(|p| tools() & spirv::need() & Need::opencl(2, 0).when(p.options.0 == "debug"))
        .cost(|_| 150)
        .run(|t, P { options: Variant(_, options), call }| {
            let mut program = Program::from_il(t.context(), &spirv::module(t.caps().address_bits))?;
            let step =
                if call == Stage::Build { program.build(options) } else { program.compile(options, &[]) };
            logged(t, &program, step)?;
            expect_options(t, &program.build_info(t.device()), options)?;
            if call == Stage::Compile {
                program = linked(t, "", &[&program])?;
            }
            let results = answers(t.queue(), &program, spirv::DEFAULTS.len())?;
            t.expect_slice("the kernel's results", &results, &spirv::DEFAULTS)
        });
}
