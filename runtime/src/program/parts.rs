//! Links of several parts: what they share, how they are packed, and which of them pass through a binary.

use super::answer::{Variant, compiled, expect_result, linked, logged, reloaded, tools};
use harness::{cl::Program, prelude::*};

/// The options that choose the symbols, and the kernel's result.
const SYMBOLS: [Variant<(&str, i32)>; 9] = [
    Variant("all", ("-D CONSTANT -D STATIC -D STRUCT -D BARRIER -D KERNEL", 63)),
    Variant("function", ("", 1)),
    Variant("constant", ("-D CONSTANT", 3)),
    Variant("static", ("-D STATIC", 5)),
    Variant("struct", ("-D STRUCT", 9)),
    Variant("barrier", ("-D BARRIER", 17)),
    Variant("kernel", ("-D KERNEL", 33)),
    Variant("constant_struct", ("-D RECORD", 65)),
    Variant("unoptimised", ("-D CONSTANT -D STRUCT -D BARRIER -cl-opt-disable", 27)),
];

axis! {
    enum Packing {
        Objects = "objects", Reversed = "reversed", Libraries = "libraries", Nested = "nested_libraries",
        Whole = "one_library",
    }
}
axis! {
    enum Reload { None = "none", Objects = "objects", Libraries = "libraries", Executable = "executable", All = "all" }
}
params! { struct P { symbols: Variant<(&'static str, i32)> = SYMBOLS, packing: Packing, reload: Reload } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_link_parts", "Parts share their symbols, however they are packed and reloaded.")
        .spec("OpenCL_API#clLinkProgram")
        .keep(|p| match p.symbols.0 {
            "all" => p.reload != Reload::Libraries || p.packing > Packing::Reversed,
            _ => p.packing == Packing::Objects && p.reload == Reload::None,
        })
        .needs(|_| tools())
        .cost(|_| 500)
        .run(link);
}

fn link(t: &Ctx, p: P) -> Result<()> {
    let (options, result) = p.symbols.1;
    let is_reloaded = |stage| p.reload == stage || p.reload == Reload::All;
    let pass = |stage, program| if is_reloaded(stage) { reloaded(t, &program) } else { Ok(program) };
    let object = |part: u32| {
        pass(
            Reload::Objects,
            compiled(t, include_str!("parts.cl"), &format!("-D PART={part} {options}"), &[])?,
        )
    };
    let library = |inputs: &[&Program]| pass(Reload::Libraries, linked(t, "-create-library", inputs)?);
    let (main, middle, last) = (object(0)?, object(1)?, object(2)?);
    let inputs = match p.packing {
        Packing::Objects => vec![main, middle, last],
        Packing::Reversed => vec![last, middle, main],
        Packing::Libraries => vec![main, library(&[&middle])?, library(&[&last])?],
        Packing::Nested => vec![main, library(&[&middle, &library(&[&last])?])?],
        Packing::Whole => vec![library(&[&main, &middle, &last])?],
    };
    let program = pass(Reload::Executable, linked(t, "", &Vec::from_iter(&inputs))?)?;
    drop(inputs);
    if is_reloaded(Reload::Executable) {
        logged(t, &program, harness::cl::Build::default().build(&program))?;
    }
    expect_result(t, &program, result)
}
