//! The ring in C++ for OpenCL: built by the driver where it can, and else handed over as SPIR-V.

use super::{forms::Forms, ring};
use harness::{
    cl::{Program, Source},
    device::Caps,
    prelude::*,
};

const FORMS: Forms = Forms(include_str!("cxx.clcpp"));
const EXTENSION: &str = "cl_ext_cxx_for_opencl";
/// Group sizes and rounds. They are fixed, so that a fault that needs one of them shows with every seed.
const SHAPES: [[usize; 2]; 6] = [[3, 7], [32, 2], [32, 15], [32, 16], [257, 5], [257, 20]];

params! { struct P { form: &'static str = FORMS.names() } }

fn takes_cxx(caps: &Caps) -> bool {
    caps.has_extension(EXTENSION) || caps.il_version.contains("SPIR-V")
}

pub fn register(suite: &mut Suite) {
    for space in ring::SPACES {
        suite
            .test::<P>(
                format!("work_group_barrier_cxx_{space}"),
                format!("In C++ for OpenCL, values passed round a group through {space} memory arrive."),
            )
            .spec(super::CLAUSE)
            // `this` is a generic pointer.
            .needs(|_| {
                Need::that("cl_ext_cxx_for_opencl or SPIR-V", takes_cxx) & Need::generic_address_space()
            })
            .batch(1)
            .cost(|_| 500)
            .run(move |t, p| {
                let program = build(t, ring::in_space(FORMS.source(p.form), space).source(t.caps()).text)?;
                // A program from SPIR-V need not allow non-uniform groups.
                let kernel = program.kernel("test")?;
                SHAPES.iter().try_for_each(|&shape| ring::pass_round(t, &kernel, space, shape, false))
            });
    }
}

fn build(t: &Ctx, text: String) -> Result<Program> {
    t.require(&Need::compiler())?;
    if !t.caps().has_extension(EXTENSION) {
        t.note("compiler", "clang, through SPIR-V");
        return t.build_cxx_through_spirv(text);
    }
    t.note("compiler", "the driver's");
    let program = Program::from_text(t.context(), &text)?;
    let program = program.built(&Source { text, options: "-cl-std=CLC++".into() })?;
    t.still_alive();
    Ok(program)
}
