//! NULL in place of a buffer argument.

use harness::prelude::*;

axis! {
    /// What is NULL: the address of the handle, or the handle.
    enum Null { Value = "value", Handle = "handle" }
}
params! { struct P { null: Null, space: &'static str = ["global", "constant"] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("kernel_argument_null", "A buffer argument may be NULL, before and after it is a buffer.")
        .spec("OpenCL_API#setting-kernel-arguments")
        .kernel(|p| {
            Unit::new("kernel void SYM(test)(global uint *out, SPACE uint *in) { *out = in ? *in : 1; }")
                .define("SPACE", p.space)
        })
        .wimpy_pairs()
        .run(|t, p| {
            let (kernel, value) = (t.kernel()?, t.rng().u32() | 2);
            let (buffer, no_value) = (t.buffer(&[value])?, Local(size_of::<usize>()));
            let no_handle = vec![0_u8; size_of::<usize>()];
            let null: &dyn Arg = if p.null == Null::Value { &no_value } else { &no_handle };
            for (what, argument, expected) in
                [("NULL", null, 1), ("a buffer", &buffer, value), ("NULL after a buffer", null, 1)]
            {
                let out = t.poisoned_buffer::<u32>(1)?;
                t.launch(&kernel, &Range::groups(1, 1), &[&out, argument])?;
                t.go_on(t.expect_contents(&format!("what the kernel made of {what}"), &out, &[expected]))?;
            }
            Ok(())
        });
}
