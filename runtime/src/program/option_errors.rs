//! Options that must be refused, and what the options on warnings do.

use super::{
    answer::{Stage, answering, compiled, tools},
    options::ROUNDED,
};
use crate::table::Row;
use harness::{cl::Program, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// No driver can mean anything by it.
    Invalid,
    /// A vendor might define it, but a driver that does not must call it invalid.
    Unknown,
    /// It must be refused, but may fail in the compiler.
    Failing,
}
use Kind::*;

const MISTAKES: [Row<(&str, Kind)>; 14] = [
    Row("unknown", ("-cl-no-such-option", Invalid)),
    Row("unknown_among_valid", ("-cl-finite-math-only -cl-no-such-option -cl-no-signed-zeros", Invalid)),
    Row("beginning", ("-cl-mad", Unknown)),
    Row("longer", ("-cl-finite-math-only-please", Unknown)),
    Row("run_together", ("-cl-finite-math-only-cl-no-signed-zeros", Unknown)),
    Row("no_dash", ("cl-finite-math-only", Unknown)),
    Row("long_unknown", ("-cl-", Invalid)),
    Row("define_nothing", ("-D", Unknown)),
    Row("include_nothing", ("-I", Unknown)),
    Row("open_quote", ("-I \"folder", Unknown)),
    Row("no_version", ("-cl-std=", Failing)),
    Row("unknown_version", ("-cl-std=CL9.9", Failing)),
    Row("link_options_without_library", ("-enable-link-options", Unknown)),
    Row("unclaimed_rounding", (ROUNDED, Failing)),
];

axis! { enum Call { Build = "build", Compile = "compile", Link = "link" } }
params! { struct P { mistake: Row<(&'static str, Kind)> = MISTAKES, call: Call } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_option_errors", "Invalid options are refused with the error of their call.")
        .of_misuse()
        .spec("OpenCL_API#compiler-options")
        .keep(|p| p.call != Call::Link || p.mistake.1.1 != Failing)
        .needs(|p| tools() & rounds_loosely().when(p.mistake.1.0 == ROUNDED))
        .also_wimpy(|p| p.mistake.0 == "beginning" && p.call == Call::Build)
        .isolated()
        .cost(|_| 100)
        .run(refuse);
    suite
        .test::<()>("program_warnings", "`-w` hides a warning, and `-Werror` makes it an error.")
        .spec("OpenCL_API#compiler-options")
        .needs(|()| Need::compiler())
        .cost(|()| 300)
        .run(|t, ()| {
            Stage::ALL.iter().try_for_each(|&stage| t.go_on(warnings(t, stage).context(stage.name())))
        });
}

fn rounds_loosely() -> Need {
    let query = harness::device::Query::Device(CL_DEVICE_SINGLE_FP_CONFIG);
    Need::asking("a device without correctly rounded division", move |device| {
        Some(device.number(query)? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == 0)
    })
    .condition()
}

fn refuse(t: &Ctx, p: P) -> Result<()> {
    let (Row(name, (options, kind)), text) = (p.mistake, answering(1));
    let options = &format!("{options}{}", "x".repeat(if name == "long_unknown" { 5000 } else { 0 }));
    let new = || Program::from_text(t.context(), &text);
    let (program, codes) = match p.call {
        Call::Build => (new()?, [CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE]),
        Call::Compile => (new()?, [CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE]),
        Call::Link => (compiled(t, &text, "", &[])?, [CL_INVALID_LINKER_OPTIONS; 2]),
    };
    let result = match p.call {
        Call::Build => program.build(options),
        Call::Compile => program.compile(options, &[]),
        Call::Link => Program::link(t.context(), options, &[&program]).map(drop),
    };
    let verdict = t.expect_error("invalid options", result, &codes[..if kind == Failing { 2 } else { 1 }]);
    match result {
        Ok(()) if kind == Unknown => t.advise("a vendor may add options", verdict),
        Ok(()) if options == ROUNDED => t.advise("every driver that was tried accepts it", verdict),
        _ => verdict,
    }
}

/// No construct is sure to draw a warning, so the options are judged only if the plain call shows one.
fn warnings(t: &Ctx, stage: Stage) -> Result<()> {
    const MARK: &str = "mind the gap";
    let text = format!("#warning {MARK}\n{}", answering(1));
    let attempt = |options| -> Result<_> {
        let program = Program::from_text(t.context(), &text)?;
        let result =
            if stage == Stage::Build { program.build(options) } else { program.compile(options, &[]) };
        Ok((result, program))
    };
    if !matches!(attempt("")?, (Ok(()), program) if program.log().contains(MARK)) {
        return Err(t.inconclusive("#warning drew no warning into the log"));
    }
    let (quiet, program) = attempt("-w")?;
    quiet?;
    t.go_on(t.expect(!program.log().contains(MARK), "the log has a warning despite -w"))?;
    let code = if stage == Stage::Build { CL_BUILD_PROGRAM_FAILURE } else { CL_COMPILE_PROGRAM_FAILURE };
    let (strict, _program) = attempt("-Werror")?;
    t.expect_error("a warning under -Werror", strict, &[code])
}
