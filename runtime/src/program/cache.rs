//! Pairs of programs that differ in one thing, which a cache must not overlook.

use super::{
    answer::{answering, built, compiled, expect_result, linked, logged, reloaded, tools},
    folder::Folder,
};
use harness::{cl::Program, prelude::*};

axis! {
    enum Difference {
        HeaderFile = "header_file", HeaderFolder = "header_folder", EmbeddedHeader = "embedded_header",
        LastOption = "last_option", LastLine = "last_line", LinkedObject = "linked_object", Binary = "binary",
        Recompiled = "recompiled",
    }
}
params! { struct P { difference: Difference } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_cache", "Two programs that differ in one input each keep their own kernel.")
        .spec("OpenCL_API#clBuildProgram")
        .needs(|_| tools())
        .cost(|_| 400)
        .run(|t, p| {
            let folder = Folder::new(t)?;
            let shared = Program::from_text(
                t.context(),
                &match p.difference {
                    Difference::Recompiled => answering("VALUE"),
                    _ => format!("int value(void);\n{}", answering("value()")),
                },
            )?;
            if p.difference == Difference::LinkedObject {
                logged(t, &shared, shared.compile("", &[]))?;
            }
            let first = make(t, p.difference, &folder, &shared, 1)?;
            expect_result(t, &first, 1)?;
            let second = make(t, p.difference, &folder, &shared, 2)?;
            t.go_on(expect_result(t, &second, 2).named("the second program's result"))?;
            expect_result(t, &first, 1).named("the first program's result after the second")
        });
}

/// An executable that gives `value`. Texts, options and files have the same length for every value.
fn make(t: &Ctx, difference: Difference, folder: &Folder, shared: &Program, value: i32) -> Result<Program> {
    let (header, option) = (format!("#define VALUE {value}\n"), format!("-D VALUE={value}"));
    let including = format!("#include \"value.h\"\n{}", answering("VALUE"));
    match difference {
        Difference::HeaderFile | Difference::HeaderFolder => {
            let place = if difference == Difference::HeaderFile { 0 } else { value };
            folder.write(t, &format!("{place}/value.h"), &header)?;
            built(t, &including, &folder.fill_in(&format!("-I @/{place}")))
        }
        Difference::EmbeddedHeader => {
            let header = Program::from_text(t.context(), &header)?;
            linked(t, "", &[&compiled(t, &including, "", &[("value.h", &header)])?])
        }
        Difference::LastOption => {
            built(t, &answering("VALUE"), &format!("-D PADDING={} {option}", "x".repeat(600)))
        }
        Difference::LastLine => built(t, &("int declared(void);\n".repeat(4000) + &answering(value)), ""),
        Difference::LinkedObject => {
            linked(t, "", &[shared, &compiled(t, "int value(void) { return VALUE; }\n", &option, &[])?])
        }
        Difference::Binary => {
            let program = reloaded(t, &built(t, &answering(value), "")?)?;
            logged(t, &program, program.build("")).map(|()| program)
        }
        Difference::Recompiled => {
            logged(t, shared, shared.compile(&option, &[]))?;
            linked(t, "", &[shared])
        }
    }
}
