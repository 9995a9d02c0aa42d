//! Wrong arguments to the calls on programs.

use super::{
    answer::{answering, built, compiled, reloaded, tools},
    spirv,
};
use crate::table::Row;
use harness::{
    cl::{Build, BuildFlaw, BuildFlaw::*, ClResult, Program},
    prelude::*,
};

/// The listed errors, and a function that prepares the wrong call and makes it.
type Mistake = Row<(&'static [i32], fn(&Ctx) -> Result<ClResult<()>>)>;

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const PROGRAM: &[i32] = &[CL_INVALID_PROGRAM];
const TEXT: &[u8] = b"\n\0";

const MISTAKES: [Mistake; 24] = [
    Row("no_strings", (VALUE, |t| Ok(Program::from_pieces(t.context(), &[], None).map(drop)))),
    Row(
        "null_string",
        (VALUE, |t| Ok(Program::from_pieces(t.context(), &[Some(TEXT), None], None).map(drop))),
    ),
    Row("binary_without_devices", (VALUE, |t| Ok(Program::from_binaries(t.context(), &[], None).map(drop)))),
    Row(
        "null_binary",
        (VALUE, |t| Ok(Program::from_binaries(t.context(), &[(t.device(), None)], None).map(drop))),
    ),
    Row("empty_il", (VALUE, |t| il(t, &[]))),
    Row("junk_il", (VALUE, |t| il(t, &[0xa5; 64]))),
    Row("unknown_built_in", (VALUE, |t| built_in(t, 1, Some("no_such_kernel")))),
    Row("null_built_in", (VALUE, |t| built_in(t, 1, None))),
    Row("built_in_without_devices", (VALUE, |t| built_in(t, 0, Some("no_such_kernel")))),
    Row("build_null", (PROGRAM, |t| Ok(Program::with_null(t.context(), |null| null.build(""))))),
    Row("compile_null", (PROGRAM, |t| Ok(Program::with_null(t.context(), |null| null.compile("", &[]))))),
    Row("link_null", (PROGRAM, |t| Ok(Program::with_null(t.context(), |null| link(t, &[null]))))),
    Row(
        "retain_null",
        (PROGRAM, |t| Ok(Program::with_null(t.context(), Program::another_reference).map(drop))),
    ),
    Row("compile_binary", (OPERATION, |t| Ok(reloaded(t, &executable(t)?)?.compile("", &[])))),
    Row(
        "compile_with_kernel",
        (OPERATION, |t| {
            let program = executable(t)?;
            let _kernel = program.kernel("answer")?;
            Ok(program.compile("", &[]))
        }),
    ),
    Row("build_linked", (OPERATION, |t| Ok(Program::link(t.context(), "", &[&object(t)?])?.build("")))),
    Row("link_uncompiled", (OPERATION, |t| Ok(link(t, &[&object(t)?, &new(t)?])))),
    Row(
        "link_executable",
        (&[CL_INVALID_OPERATION, CL_INVALID_PROGRAM, CL_LINK_PROGRAM_FAILURE], |t| {
            Ok(link(t, &[&object(t)?, &executable(t)?]))
        }),
    ),
    Row("link_twice_defined", (&[CL_LINK_PROGRAM_FAILURE], |t| Ok(link(t, &[&object(t)?, &object(t)?])))),
    Row(
        "build_undefined",
        (&[CL_BUILD_PROGRAM_FAILURE], |t| {
            Ok(Program::from_text(t.context(), &super::state::unlinkable())?.build(""))
        }),
    ),
    Row(
        "missing_header",
        (&[CL_COMPILE_PROGRAM_FAILURE], |t| {
            Ok(Program::from_text(t.context(), "#include \"no_such_header.h\"\n")?.compile("", &[]))
        }),
    ),
    Row(
        "kernel_of_object",
        (&[CL_INVALID_PROGRAM_EXECUTABLE], |t| Ok(object(t)?.kernel("answer").map(drop))),
    ),
    Row("unknown_query", (VALUE, |t| Ok(new(t)?.info_vec::<u8>(CL_PROGRAM_BUILD_LOG).map(drop)))),
    Row(
        "unknown_build_query",
        (VALUE, |t| Ok(new(t)?.build_info(t.device()).info_vec::<u8>(CL_PROGRAM_SOURCE).map(drop))),
    ),
];

const FLAWS: [Row<BuildFlaw>; 6] = [
    Row("count_without_devices", CountWithoutDevices),
    Row("devices_without_count", DevicesWithoutCount),
    Row("data_without_callback", DataWithoutCallback),
    Row("count_without_inputs", CountWithoutInputs),
    Row("inputs_without_count", InputsWithoutCount),
    Row("headers_without_names", HeadersWithoutNames),
];

axis! { enum Call { Build = "build", Compile = "compile", Link = "link" } }
params! { struct P { mistake: Mistake = MISTAKES } }
params! { struct Flawed { mistake: Row<BuildFlaw> = FLAWS, call: Call } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_call_errors", "A wrong call on a program is refused with the listed error.")
        .of_misuse()
        .spec("OpenCL_API#_program_objects")
        .needs(|p| tools() & spirv::need().when(p.mistake.0.ends_with("_il")))
        .isolated()
        .cost(|_| 100)
        .run(|t, p| {
            let Row(name, (codes, call)) = p.mistake;
            let result = call(t)?;
            let verdict = t.expect_error(name, result, codes);
            if name == "build_linked" && result.is_ok() {
                return t.advise("every driver that was tried accepts it", verdict);
            }
            verdict
        });
    suite
        .test::<Flawed>(
            "program_list_errors",
            "A list that contradicts its count is refused, as is stray user data.",
        )
        .of_misuse()
        .spec("OpenCL_API#_program_objects")
        .keep(|p| match p.mistake.1 {
            HeadersWithoutNames => p.call == Call::Compile,
            CountWithoutInputs | InputsWithoutCount => p.call != Call::Build,
            _ => true,
        })
        .needs(|_| tools())
        .isolated()
        .cost(|_| 100)
        .run(|t, p| {
            let build = Build::with("").on(&[t.device()]).flawed(p.mistake.1);
            let result = match p.call {
                Call::Build => build.build(&new(t)?),
                Call::Compile => build.compile(&new(t)?, &[("unused.h", &new(t)?)]),
                Call::Link => build.link(t.context(), &[&object(t)?]).1,
            };
            t.expect_error(p.mistake.0, result, VALUE)
        });
}

fn new(t: &Ctx) -> ClResult<Program> {
    Program::from_text(t.context(), &answering(1))
}

fn object(t: &Ctx) -> Result<Program> {
    compiled(t, &answering(1), "", &[])
}

fn executable(t: &Ctx) -> Result<Program> {
    built(t, &answering(1), "")
}

fn link(t: &Ctx, inputs: &[&Program]) -> ClResult<()> {
    Program::link(t.context(), "", inputs).map(drop)
}

fn il(t: &Ctx, bytes: &[u8]) -> Result<ClResult<()>> {
    Ok(Program::from_il(t.context(), bytes).map(drop))
}

fn built_in(t: &Ctx, devices: usize, names: Option<&str>) -> Result<ClResult<()>> {
    Ok(Program::from_built_ins(t.context(), &[t.device()][..devices], names).map(drop))
}
