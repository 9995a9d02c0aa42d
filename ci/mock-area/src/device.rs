//! Cases that misbehave on a real driver. Only for CPU drivers: one kernel never ends, and one faults.

use harness::prelude::*;

axis! {
    enum Deed {
        Right = "right", Unbuildable = "unbuildable", Wrong = "wrong", Underrun = "underrun",
        Fault = "fault", Spin = "spin",
    }
}

params! { struct P { deed: Deed, n: u32 = 0..2 } }

params! { struct Crowded { n: u32 = 0..2 } }

const FRAME: &str = "#define CALL(index) case index: ARM(index, step)(out); break;
kernel void test(uint arm, global uint *out) { switch (arm) { EACH_ARM(CALL) } }";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("kernels", "Each kernel stores its number.")
        .spec("OpenCL_C#work-item-functions")
        .keep(|p| p.n == 0 || p.deed == Deed::Right)
        .needs(|_| Need::that("a CPU", |caps| caps.kind & CL_DEVICE_TYPE_CPU != 0))
        .kernel(|p| {
            Unit::new(include_str!("misdeeds.cl"))
                .in_frame(FRAME)
                .define("DEED", p.deed as u32)
                .define("N", p.n)
        })
        .run(|t, p| t.verify(&t.kernel()?, &Range::groups(1, 1), &[Slot::output("the number", &[p.n])]));

    suite
        .test::<Crowded>("crowded", "A kernel that is wrong unless it is the first of its program.")
        .spec("OpenCL_C#work-item-functions")
        .kernel(|p| {
            Unit::new("kernel void SYM(test)(global uint *out) { *out = N + __COUNTER__; }").define("N", p.n)
        })
        .run(|t, p| t.verify(&t.kernel()?, &Range::groups(1, 1), &[Slot::output("the number", &[p.n])]));

    suite
        .test::<()>("unpinned", "Fails where the driver would see MOCK_PIN.")
        .spec("OpenCL_API#opencl-runtime")
        .needs(|()| Need::device_bits("a compiler", CL_DEVICE_COMPILER_AVAILABLE, 1))
        .run(|t, ()| t.expect_eq("the pin", std::env::var_os("MOCK_PIN"), None));

    suite
        .test::<()>(
            "returns_early",
            "An error under an unset user event frees nothing too soon and hangs nothing.",
        )
        .spec("OpenCL_API#event-objects")
        .run(|t, ()| {
            let gate = UserEvent::new(t.context())?;
            let buffer = Buffer::from_slice(t.context(), 0, &vec![7_u8; 1 << 22])?;
            let host = Memory::host(t.context(), &vec![0_u8; 1 << 22]);
            t.queue().enqueue().after(&[&gate]).read(&buffer, 0, &host)?;
            Err(t.inconclusive("returned early"))
        });
}
