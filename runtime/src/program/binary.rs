//! Building again, from source and from binaries.

use super::{build, expect_runs, whole};
use harness::{cl::Program, prelude::*, source::std_option};

axis! { enum Options { Default = "default", Newest = "newest", Unoptimised = "unoptimised" } }
axis! { enum Route { SameContext = "same_context", OtherContext = "other_context", AfterRun = "after_run", Twice = "twice" } }
params! { struct P { route: Route, options: Options } }

axis! { enum Change { Options = "options", Source = "source", AfterFailure = "after_failure" } }
params! { struct Again { change: Change } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_binary", "A program made from another's binary builds and computes the same.")
        .spec("OpenCL_API#clCreateProgramWithBinary")
        .needs(|_| Need::compiler())
        .cost(|_| 250)
        .run(round_trip);
    suite
        .test::<Again>(
            "program_rebuild",
            "A build follows its own source and options, not those of the build before.",
        )
        .spec("OpenCL_API#clBuildProgram")
        .needs(|_| Need::compiler())
        .cost(|_| 250)
        .run(rebuild);
}

fn round_trip(t: &Ctx, p: P) -> Result<()> {
    let options = match p.options {
        Options::Default => "-D FACTOR=3".into(),
        Options::Newest => format!("-D FACTOR=3 {}", std_option(t.caps().opencl_c)),
        Options::Unoptimised => "-D FACTOR=3 -cl-opt-disable".into(),
    };
    let mut program = whole(t.context())?;
    build(t, &program, &options)?;
    if p.route == Route::AfterRun {
        expect_runs(t, t.queue(), &program, 3)?;
    }
    let context = if p.route == Route::OtherContext { t.new_context()? } else { t.context().clone() };
    for _ in 0..if p.route == Route::Twice { 2 } else { 1 } {
        let binary = program.binary()?;
        t.expect(!binary.is_empty(), "a built program has no binary")?;
        let (loaded, status) = Program::from_binary(&context, &binary)?;
        t.expect_answer("binary_status", Ok(status), CL_SUCCESS)?;
        drop(binary);
        program = loaded;
        build(t, &program, &options)?;
    }
    expect_runs(t, &Queue::new(&context, 0)?, &program, 3)
}

fn rebuild(t: &Ctx, p: Again) -> Result<()> {
    let mut program = whole(t.context())?;
    let (mut options, mut factor) = ("-D FACTOR=5", 5);
    if p.change == Change::AfterFailure {
        t.expect_error("a build without FACTOR", program.build(""), &[CL_BUILD_PROGRAM_FAILURE])?;
    } else {
        build(t, &program, "-D FACTOR=3")?;
        expect_runs(t, t.queue(), &program, 3)?;
    }
    if p.change == Change::Source {
        // The same options and the same length, which is all that a careless cache compares.
        let text = program.info_string(CL_PROGRAM_SOURCE)?.replace("* FACTOR", "*-FACTOR");
        (program, options, factor) =
            (Program::from_text(t.context(), &text)?, "-D FACTOR=3", 3_u32.wrapping_neg());
    }
    build(t, &program, options)?;
    let reported = program.build_info(t.device()).info_string(CL_PROGRAM_BUILD_OPTIONS);
    t.expect_answer("CL_PROGRAM_BUILD_OPTIONS", reported.map(|text| text.trim().to_owned()), options.into())?;
    expect_runs(t, t.queue(), &program, factor)
}
