//! A test of several checks, on a pretended driver whose faults `MOCK_FAULTS` names.

use harness::{cl::ClError, prelude::*};
use std::{env, process};

params! { struct Turn { n: u32 = 0..4 } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("paints", "A write has its event type and its pixels, and a wrong one is refused.")
        .spec("OpenCL_API#opencl-runtime")
        .runs_on_host()
        .run(|t, ()| {
            t.expect_answer("CL_EVENT_COMMAND_TYPE", Ok(if has("type") { t.rng().u32() } else { 0 }), 0)?;
            t.advise("nobody has decided", t.expect(!has("open"), "an odd answer"))?;
            t.go_on(t.expect_slice("pixels", &[1_u8, (!has("pixel")).into()], &[1, 1]))?;
            let write = if has("accept") { Ok(()) } else { Err(ClError::new("clWrite", CL_INVALID_VALUE)) };
            t.expect_error("a write past the edge", write, &[CL_INVALID_VALUE])
        });
    suite
        .test::<()>("misuses", "An invalid call is refused.")
        .spec("OpenCL_API#opencl-runtime")
        .runs_on_host()
        .of_misuse()
        .run(|t, ()| if has("abort") { process::abort() } else { t.expect(true, "") });
    suite
        .test::<()>("asks", "A query is answered.")
        .spec("OpenCL_API#opencl-runtime")
        .runs_on_host()
        .of_queries()
        .run(|t, ()| if has("abort") { process::abort() } else { t.expect(true, "") });
    if has("isolated") {
        for (name, impact) in [("refuses", Impact::Misuse), ("terminates", Impact::Program)] {
            suite
                .test::<Turn>(name, "An isolated case notes its process.")
                .spec("OpenCL_API#opencl-runtime")
                .runs_on_host()
                .isolated()
                .impact(move |_| impact)
                .run(|t, p| {
                    t.note("process", process::id());
                    t.expect(p.n != 1, "a call was accepted")
                });
        }
    }
}

fn has(fault: &str) -> bool {
    env::var("MOCK_FAULTS").is_ok_and(|faults| faults.split(',').any(|named| named == fault))
}
