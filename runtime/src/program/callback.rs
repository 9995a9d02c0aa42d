//! Builds, compilations and links that report to a callback.

use super::{
    answer::{answering, built, compiled, expect_result, linked, reloaded, tools},
    state::unlinkable,
};
use harness::{
    base::lock,
    cl::{Build, Program},
    kits::rendezvous::eventually,
    prelude::*,
};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

axis! { enum Call { Build = "build", Binary = "binary", Compile = "compile", Link = "link", Library = "library" } }
params! { struct P { call: Call, succeeds: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_callback",
            "The callback runs once, with the program, and sees the step's outcome.",
        )
        .spec("OpenCL_API#clBuildProgram")
        .also_checks(&["OpenCL_API#clCompileProgram", "OpenCL_API#clLinkProgram"])
        .keep(|p| p.succeeds || !matches!(p.call, Call::Binary | Call::Library))
        .needs(|_| tools())
        .timeout(20)
        .cost(|_| 250)
        .run(notify);
}

fn notify(t: &Ctx, p: P) -> Result<()> {
    let text = match (p.succeeds, p.call) {
        (true, _) => answering(42),
        (false, Call::Link) => unlinkable(),
        (false, _) => answering("]"),
    };
    let input = match p.call {
        Call::Build | Call::Compile => Program::from_text(t.context(), &text)?,
        Call::Binary => reloaded(t, &built(t, &text, "")?)?,
        Call::Link | Call::Library => compiled(t, &text, "", &[])?,
    };
    let (calls, device) = (Arc::new(Mutex::new(Vec::new())), t.device());
    let (record, has_kernel) =
        (calls.clone(), p.succeeds && !matches!(p.call, Call::Compile | Call::Library));
    // Applications wait for a step in this way. The callback must not keep the event, which holds back releases.
    let done = Arc::new(UserEvent::new(t.context())?);
    let signal = Arc::downgrade(&done);
    let build = if p.call == Call::Library { Build::with("-create-library") } else { Build::default() };
    let build = build.on(&[device]).notify(t.context(), move |program| {
        let status = program.build_info(device).info::<i32>(CL_PROGRAM_BUILD_STATUS);
        let kernel = if has_kernel { program.kernel("answer").map(drop) } else { Ok(()) };
        let set = signal.upgrade().map_or(Ok(()), |done| done.complete());
        lock(&record).push((program.raw() as usize, status, kernel, set));
    });
    // The input outlives a link that is in progress, since nothing says that the link retains it.
    let ((made, result), failure) = match p.call {
        Call::Build | Call::Binary => ((None, build.build(&input)), CL_BUILD_PROGRAM_FAILURE),
        Call::Compile => ((None, build.compile(&input, &[])), CL_COMPILE_PROGRAM_FAILURE),
        Call::Link | Call::Library => (build.link(t.context(), &[&input]), CL_LINK_PROGRAM_FAILURE),
    };
    let program = if matches!(p.call, Call::Link | Call::Library) { made.as_ref() } else { Some(&input) };
    let program =
        program.context("a link that could begin gave no program").named("no program from a link")?;
    // A driver that does not wait returns success for a step that will fail.
    if p.succeeds {
        result?;
    } else if result.is_err() {
        t.go_on(t.expect_error("a wrong program", result, &[failure]))?;
    }
    let status = || program.build_info(device).info::<i32>(CL_PROGRAM_BUILD_STATUS);
    let is_called =
        eventually(Duration::from_secs(if result.is_ok() { 10 } else { 3 }), || !lock(&calls).is_empty());
    t.still_alive();
    if !is_called && status()? == CL_BUILD_IN_PROGRESS {
        return Err(t.inconclusive("the step was still in progress at the end of the wait"));
    }
    t.expect(is_called, "the callback did not run")?;
    let (handle, seen, kernel, set) = lock(&calls)[0];
    t.go_on(set.and_then(|()| done.wait()).named("a user event in the callback"))?;
    drop(done);
    let outcome = if p.succeeds { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR };
    t.go_on(t.expect(handle == program.raw() as usize, "the callback was given another program"))?;
    let seen =
        seen.map_err(Into::into).and_then(|seen| t.expect_eq("the status in the callback", seen, outcome));
    t.go_on(t.since(3, 0, seen))?;
    t.go_on(t.since(3, 0, kernel.named("a kernel in the callback")))?;
    eventually(Duration::from_secs(2), || !matches!(status(), Ok(CL_BUILD_IN_PROGRESS)));
    t.expect_answer("CL_PROGRAM_BUILD_STATUS", status(), outcome)?;
    match p.call {
        _ if !p.succeeds => {}
        Call::Compile | Call::Library => expect_result(t, &linked(t, "", &[program])?, 42)?,
        _ => expect_result(t, program, 42)?,
    }
    t.expect_eq("the number of callbacks", lock(&calls).len(), 1)
}
