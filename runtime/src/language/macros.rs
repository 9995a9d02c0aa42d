//! Predefined macros. `language_version` has those that depend on `-cl-std`.

use harness::{device::Version, prelude::*};

const FILE: &[u8] = b"some folder/a name.cl\0";

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("kernel_preprocessor_macros", "The predefined macros describe the source and the device.")
        .spec("OpenCL_C#preprocessor-directives-and-macros")
        .needs(|()| Need::opencl_c(1, 2))
        .kernel(|()| Unit::new(include_str!("macros.cl")).define("ROOM", FILE.len()))
        .cost(|()| 150)
        .run(|t, ()| run(t));
}

fn run(t: &Ctx) -> Result<()> {
    let (one, is_little) = (Range::groups(1, 1), t.device().info::<u32>(CL_DEVICE_ENDIAN_LITTLE)? != 0);
    let known = [100, 110, 120, 200, 300].into_iter();
    let versions = Vec::from_iter(known.filter(|n| Version(n / 100, n / 10 % 10) <= t.caps().opencl_c));
    let slots = [
        Slot::output("__LINE__", &[701_u32]),
        Slot::output("__FILE__", FILE),
        Slot::output("__func__", b"test\0"),
        Slot::output("__ENDIAN_LITTLE__", &[u32::from(is_little)]),
        Slot::output("the CL_VERSION macros", &versions),
    ];
    t.go_on(t.verify(&t.kernel()?, &one, &slots))?;
    for (name, value) in [("hinted", 1_u32), ("hinted_too", 2)] {
        t.go_on(t.verify(
            &t.kernel_named(name)?,
            &one,
            &[Slot::output("a kernel of kernel_exec", &[value])],
        ))?;
    }
    Ok(())
}
