//! An area with one test for each kind of check in the harness. A test is named after the function that it calls, as
//! `ctx_expect_eq` is after `Ctx::expect_eq`. `tests/checks.rs` runs each without and with its fault.

use harness::{
    kits::{
        hold::Hold,
        misuse::{Misuse, expect_refusal},
        rendezvous::eventually,
        tracked::{Object, Tracked},
    },
    prelude::*,
};
use std::{process::ExitCode, time::Duration};

type Body = fn(&Ctx) -> Result<()>;

/// What [`shifted`] must give.
const SHIFTED: [u8; 20] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20];
const LOSES_A_BYTE: &str = "copy_mutually_misaligned";

/// Each test, the fault that must make it fail, and its body.
pub const CHECKS: &[(&str, &str, Body)] = &[
    ("ctx_check", LOSES_A_BYTE, |t| t.check(compare::equal("the copy", &t.read(&shifted(t)?)?, &SHIFTED))),
    ("ctx_expect", LOSES_A_BYTE, |t| t.expect(t.read(&shifted(t)?)? == SHIFTED, "the copy differs")),
    ("ctx_expect_eq", LOSES_A_BYTE, |t| t.expect_eq("the last byte", t.read(&shifted(t)?)?[19], 20)),
    ("ctx_expect_slice", LOSES_A_BYTE, |t| t.expect_slice("the copy", &t.read(&shifted(t)?)?, &SHIFTED)),
    ("ctx_expect_contents", LOSES_A_BYTE, |t| t.expect_contents("the copy", &shifted(t)?, &SHIFTED)),
    ("ctx_expect_permutation", LOSES_A_BYTE, |t| {
        t.expect_permutation("the copy", &t.read(&shifted(t)?)?, &Vec::from_iter((1..=20).rev()))
    }),
    ("ctx_expect_answer", "buffer_size_query_rounded", |t| {
        t.expect_answer("CL_MEM_SIZE", Buffer::<u8>::new(t.context(), 0, 3)?.info(CL_MEM_SIZE), 3_usize)
    }),
    ("ctx_expect_error", "buffer_accepts_size_zero", |t| {
        t.expect_error("size 0", Buffer::<u8>::new(t.context(), 0, 0), &[CL_INVALID_BUFFER_SIZE])
    }),
    ("ctx_verify", "range_drops_last_group", |t| {
        let unit = Unit::new("kernel void SYM(test)(global uint *out) { out[get_global_id(0)] = 7; }");
        t.verify(&t.build(&unit)?.kernel("test")?, &Range::groups(2, 1), &[Slot::output("out", &[7_u32; 2])])
    }),
    ("ctx_verify_except", "range_drops_last_group", |t| {
        let unit = Unit::new("kernel void SYM(test)(global uint *out) { out[get_global_id(0)] = 7; }");
        let first = harness::suite::Unsettled { why: "it is a trial", includes: &|_, index| index == 0 };
        let slots = [Slot::output("out", &[7_u32; 2])];
        t.verify_except(&t.build(&unit)?.kernel("test")?, &Range::groups(2, 1), &slots, first)
    }),
    ("misuse_expect_refused", "read_wait_list_code", |t| {
        let (from, to) = (Buffer::from_slice(t.context(), 0, &SHIFTED)?, Memory::host(t.context(), &SHIFTED));
        Misuse::CountWithoutList.expect_refused(t, t.queue().enqueue(), |it| it.read(&from, 0, &to).map(drop))
    }),
    ("misuse_expect_harmless", LOSES_A_BYTE, |t| {
        let (from, to) = (Buffer::from_slice(t.context(), 0, &SHIFTED)?, Memory::host(t.context(), &SHIFTED));
        let afterwards = || t.expect_contents("the copy", &shifted(t)?, &SHIFTED);
        let command = t.queue().enqueue();
        Misuse::CountWithoutList.expect_harmless(
            t,
            command,
            |it| it.read(&from, 0, &to).map(drop),
            afterwards,
        )
    }),
    ("expect_refusal", LOSES_A_BYTE, |t| {
        let refused = Buffer::<u8>::new(t.context(), 0, 0);
        let afterwards = || t.expect_contents("the copy", &shifted(t)?, &SHIFTED);
        expect_refusal(t, ("no bytes", &[CL_INVALID_BUFFER_SIZE]), refused, afterwards)
    }),
    ("tracked_check", LOSES_A_BYTE, |t| tracked(t)?.check(t, "the copy")),
    ("tracked_check_by_copy", LOSES_A_BYTE, |t| tracked(t)?.check_by_copy(t, "the copy")),
    ("tracked_check_loaded", LOSES_A_BYTE, |t| {
        let loaded = Memory::host(t.context(), &t.read(&shifted(t)?)?);
        Tracked::new(Object::Host(loaded), SHIFTED.into()).check_loaded(t, "the copy", 0..SHIFTED.len())
    }),
    ("hold_release", "fill_ignores_wait_list", |t| {
        let (buffer, gate) = (t.buffer(&SHIFTED)?, UserEvent::new(t.context())?);
        let fill = t.queue().enqueue().after(&[&gate]).fill(buffer.buffer(), &[0], 0, SHIFTED.len())?.event();
        // The fault lets the fill through. Waiting for it keeps a busy host from hiding that.
        eventually(Duration::from_secs(1), || fill.status().is_ok_and(|status| status == CL_COMPLETE));
        Hold::new(t, &[t.queue()]).release(&gate, &[&fill])
    }),
];

/// A copy of the bytes 0 to 20, without the first.
fn shifted(t: &Ctx) -> Result<Guarded<u8>> {
    let (from, to) = (t.buffer(&Vec::from_iter(0..=20_u8))?, t.poisoned_buffer(SHIFTED.len())?);
    t.queue().enqueue().copy((from.buffer(), 1), (to.buffer(), 0), SHIFTED.len())?;
    Ok(to)
}

fn tracked(t: &Ctx) -> Result<Tracked> {
    Ok(Tracked::new(Object::Buffer(shifted(t)?.buffer().clone()), SHIFTED.into()))
}

fn main() -> ExitCode {
    harness::main("checks", |suite| {
        for &(name, _, body) in CHECKS {
            suite
                .test::<()>(name, "A correct driver passes this kind of check.")
                .spec("OpenCL_API#opencl-runtime")
                .run(move |t, ()| body(t));
        }
    })
}
