//! The states of a program, and what its queries must answer in each.

use super::{
    answer::{answering, built, compiled, linked, logged, reloaded},
    spirv,
};
use harness::{
    cl::{Build, Program},
    prelude::*,
};

axis! {
    pub enum State {
        New = "new", Built = "built", NoKernels = "no_kernels", FailedBuild = "failed_build",
        FailedRebuild = "failed_rebuild", Compiled = "compiled", FailedCompile = "failed_compile",
        Library = "library", Linked = "linked", FailedLink = "failed_link", Binary = "binary",
        BuiltBinary = "built_binary", ObjectBinary = "object_binary", LibraryBinary = "library_binary",
        Il = "il", BuiltIl = "built_il",
    }
}
use State::*;

const OPTIONS: &str = "-D VALUE=42";
const BROKEN: &str = "-D VALUE=]";

const LIBRARY: &str = "-create-library";

impl State {
    pub fn is_il(self) -> bool {
        matches!(self, Il | BuiltIl)
    }

    /// The source, if the program was made from it.
    pub fn source(self) -> Option<String> {
        match self {
            NoKernels => Some("int helper(int value) { return value; }\n".into()),
            New | Built | FailedBuild | FailedRebuild | Compiled | FailedCompile => Some(format!(
                "{}kernel void second(global int *out) {{ answer(out); }}\n",
                answering("VALUE")
            )),
            _ => None,
        }
    }

    /// The status and options of the last build, compilation or link.
    pub fn last_step(self) -> (i32, &'static str) {
        match self {
            New | Binary | ObjectBinary | LibraryBinary | Il => (CL_BUILD_NONE, ""),
            Built | NoKernels | Compiled | BuiltBinary => (CL_BUILD_SUCCESS, OPTIONS),
            FailedBuild | FailedRebuild | FailedCompile => (CL_BUILD_ERROR, BROKEN),
            Library => (CL_BUILD_SUCCESS, LIBRARY),
            FailedLink => (CL_BUILD_ERROR, ""),
            Linked | BuiltIl => (CL_BUILD_SUCCESS, ""),
        }
    }

    /// The binary's type, where the specification settles it. A failed step may keep an earlier or partial result.
    pub fn binary_type(self) -> Option<u32> {
        match self {
            New | FailedCompile => Some(CL_PROGRAM_BINARY_TYPE_NONE),
            Compiled | ObjectBinary => Some(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
            Library | LibraryBinary => Some(CL_PROGRAM_BINARY_TYPE_LIBRARY),
            Built | NoKernels | Linked | BuiltBinary | BuiltIl => Some(CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
            FailedBuild | FailedRebuild | FailedLink | Binary | Il => None,
        }
    }

    /// The sorted names of the kernels, if an executable has been built.
    pub fn kernels(self) -> Option<&'static [&'static str]> {
        match self {
            Built | Linked | BuiltBinary => Some(&["answer", "second"]),
            BuiltIl => Some(&["answer"]),
            NoKernels => Some(&[]),
            _ => None,
        }
    }

    pub fn reach(self, t: &Ctx) -> Result<Program> {
        let (text, options) = (self.source().unwrap_or_default(), self.last_step().1);
        let then_built = |program: Program| logged(t, &program, program.build(options)).map(|()| program);
        match self {
            New => Ok(Program::from_text(t.context(), &text)?),
            Built | NoKernels => built(t, &text, options),
            Compiled => compiled(t, &text, options, &[]),
            FailedBuild | FailedRebuild => {
                let program = if self == FailedBuild { New } else { Built }.reach(t)?;
                t.expect_error("a syntax error", program.build(options), &[CL_BUILD_PROGRAM_FAILURE])?;
                Ok(program)
            }
            FailedCompile => {
                let program = New.reach(t)?;
                let result = program.compile(options, &[]);
                t.go_on(t.expect_error("a syntax error", result, &[CL_COMPILE_PROGRAM_FAILURE]))
                    .map(|()| program)
            }
            Library | Linked => linked(t, options, &[&Compiled.reach(t)?]),
            FailedLink => failed_link(t),
            Binary => reloaded(t, &Built.reach(t)?),
            ObjectBinary => reloaded(t, &Compiled.reach(t)?),
            LibraryBinary => reloaded(t, &Library.reach(t)?),
            Il => Ok(Program::from_il(t.context(), &spirv::module(t.caps().address_bits))?),
            BuiltBinary => then_built(Binary.reach(t)?),
            BuiltIl => then_built(Il.reach(t)?),
        }
    }
}

/// A program that compiles, and calls a function that nothing defines.
pub fn unlinkable() -> String {
    format!("int missing(int value);\n{}", answering("missing(*out)"))
}

fn failed_link(t: &Ctx) -> Result<Program> {
    let object = compiled(t, &unlinkable(), "", &[])?;
    let (program, result) = Build::with("").link(t.context(), &[&object]);
    let verdict = t.expect_error("an undefined function", result, &[CL_LINK_PROGRAM_FAILURE]);
    if result.is_ok() { verdict } else { t.go_on(verdict) }?;
    program
        .context("a link that began and failed gave no program, so its log cannot be read")
        .named("no program from a failed link")
        .citing_call("clLinkProgram")
}
