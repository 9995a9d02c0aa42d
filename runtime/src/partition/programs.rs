//! Programs that are built for only some devices of their context, or differently for each.

use super::pair::{Kind, Pair, expect_devices};
use crate::program::answer::{Variant, answering, expect_options, expect_result_on, logged, tools, variants};
use harness::{
    cl::{Build, Context, Device, Program},
    prelude::*,
};

axis! {
    enum Route {
        Both = "both", First = "first", Second = "second", InTurn = "in_turn", Linked = "linked_second",
        Binaries = "binaries", SecondBinary = "second_binary",
    }
}
params! { struct P { devices: Kind, built: Variant<Route> = variants(Route::ALL, Route::name) } }

const OPTIONS: &str = "-D VALUE=42";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "devices_program",
            "A program keeps a status and a binary per device, and runs where it was built.",
        )
        .spec("OpenCL_API#clBuildProgram")
        .also_checks(&["OpenCL_API#clGetProgramInfo"])
        .needs(|p| tools() & p.devices.need())
        .also_wimpy(|p| {
            p.devices != Kind::ParentAndChild && matches!(p.built.1, Route::Second | Route::Binaries)
        })
        .isolated()
        .timeout(20)
        .cost(|_| 400)
        .run(check);
    suite
        .test::<()>("devices_program_options", "Two root devices each run the build with their own options.")
        .spec("OpenCL_API#clBuildProgram")
        .needs(|()| Need::compiler())
        .isolated()
        .timeout(20)
        .cost(|()| 400)
        .run(|t, ()| differently(t));
}

fn check(t: &Ctx, p: P) -> Result<()> {
    let pair = Pair::new(t, p.devices)?;
    let (queues, devices) = (pair.queues()?, &pair.devices);
    let context = queues[0].context();
    let chosen = match p.built.1 {
        Route::Both | Route::InTurn | Route::Binaries => &devices[..],
        Route::First => &devices[..1],
        Route::Second | Route::Linked | Route::SecondBinary => &devices[1..],
    };
    let (mut program, build) =
        (Program::from_text(context, &answering("VALUE"))?, Build::with(OPTIONS).on(chosen));
    let step = match p.built.1 {
        Route::InTurn => chosen.iter().try_for_each(|&one| Build::with(OPTIONS).on(&[one]).build(&program)),
        Route::Linked => build.compile(&program, &[]),
        _ => build.build(&program),
    };
    logged(t, &program, step)?;
    let (mut members, mut options) = (&devices[..], OPTIONS);
    if p.built.1 == Route::Linked {
        let (made, result) = Build::with("").on(chosen).link(context, &[&program]);
        result?;
        (program, members, options) = (made.expect("a link without a program is an error"), chosen, "");
    } else if matches!(p.built.1, Route::Binaries | Route::SecondBinary) {
        (program, members) = (reloaded(t, context, &program, chosen)?, chosen);
    }
    expect_devices(t, &program, members)?;
    let sizes = program.info_vec::<usize>(CL_PROGRAM_BINARY_SIZES);
    t.expect_answer("CL_PROGRAM_BINARY_SIZES: the number of sizes", sizes.map(|it| it.len()), members.len())?;
    for (&device, queue) in devices.iter().zip(&queues).filter(|entry| members.contains(entry.0)) {
        let build = program.build_info(device);
        if chosen.contains(&device) {
            t.expect_answer(
                "CL_PROGRAM_BUILD_STATUS",
                build.info(CL_PROGRAM_BUILD_STATUS),
                CL_BUILD_SUCCESS,
            )?;
            expect_options(t, &build, options)?;
            t.go_on(binary_of(t, &program, device).map(drop))?;
        } else if p.devices == Kind::ParentAndChild && p.built.1 == Route::First {
            // A sub-device uses its parent's binary.
        } else {
            let status = build.info::<i32>(CL_PROGRAM_BUILD_STATUS);
            let verdict = t.expect_eq("the status on the other device", status.ok(), Some(CL_BUILD_NONE));
            match p.devices {
                Kind::Roots => t.go_on(verdict.impact(Impact::Query))?,
                _ => t.advise("a binary serves its root device and all sub-devices of that", verdict)?,
            }
            continue;
        }
        t.go_on(expect_result_on(t, queue, &program, 42))?;
    }
    Ok(())
}

/// The binary in the place that `CL_PROGRAM_DEVICES` gives the device.
fn binary_of(t: &Ctx, program: &Program, device: Device) -> Result<Vec<u8>> {
    let listed = program.info_vec::<usize>(CL_PROGRAM_DEVICES)?;
    let place = listed.iter().position(|&handle| handle == device.raw() as usize);
    let binary = program.binaries(0)?.into_iter().nth(place.unwrap_or(usize::MAX)).unwrap_or_default();
    let is_written = binary.iter().any(|&byte| byte != 0xa5);
    t.expect(is_written, "no binary in the place of a device that was built for").impact(Impact::Query)?;
    Ok(binary)
}

fn reloaded(t: &Ctx, context: &Context, program: &Program, devices: &[Device]) -> Result<Program> {
    let binaries = devices.iter().map(|&device| binary_of(t, program, device)).collect::<Result<Vec<_>>>()?;
    let entries =
        Vec::from_iter(devices.iter().zip(&binaries).map(|(&device, binary)| (device, Some(&binary[..]))));
    let mut statuses = Vec::new();
    let program = Program::from_binaries(context, &entries, Some(&mut statuses))?;
    t.expect_answer("binary_status", Ok(statuses), vec![CL_SUCCESS; devices.len()])?;
    logged(t, &program, program.build(OPTIONS)).map(|()| program)
}

/// Each device keeps the kernel of its own build, and one without a build refuses a launch.
fn differently(t: &Ctx) -> Result<()> {
    let pair = Pair::new(t, Kind::Roots)?;
    let queues = pair.queues()?;
    let program = Program::from_text(queues[0].context(), &answering("VALUE"))?;
    let options = |side: usize| format!("-D VALUE={side}");
    let build =
        |side| logged(t, &program, Build::with(&options(side)).on(&[pair.devices[side]]).build(&program));
    build(1)?;
    {
        let (kernel, out) =
            (program.kernel("answer")?, Buffer::<i32>::new(queues[0].context(), CL_MEM_READ_WRITE, 1)?);
        kernel.set_args(&[&out])?;
        let launch = queues[0].enqueue().with_event(false).kernel(&kernel, &Range::groups(1, 1));
        t.expect_error("a launch without an executable", launch, &[CL_INVALID_PROGRAM_EXECUTABLE])?;
    }
    build(0)?;
    for (side, queue) in queues.iter().enumerate() {
        expect_options(t, &program.build_info(pair.devices[side]), &options(side))?;
        t.go_on(expect_result_on(t, queue, &program, side as i32))?;
    }
    Ok(())
}
