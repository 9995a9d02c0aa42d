//! Tests with enough parameters for groups, heat maps and histograms. They run under `--host`.

use harness::{base::Bar, prelude::*};
use std::process;

axis! { enum Kind { Line = "1d", Lines = "1d_array", Plane = "2d" } }

axis! { enum Way { In = "in", Out = "out" } }

params! { struct P { kind: Kind, way: Way, n: u32 = 0..4 } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("copies", "A copy out of a line overruns it, and the last such copy crashes.")
        .spec("OpenCL_API#opencl-runtime")
        .runs_on_host()
        .run(|t, p| match (p.kind, p.way, p.n) {
            (Kind::Line, Way::Out, 3) => process::abort(),
            (Kind::Line, Way::Out, _) => t.expect_slice("the copy", &[1_u8, 0], &[1, 2]),
            (Kind::Plane, Way::In, _) => Err(t.skip("needs planes")),
            (Kind::Plane, Way::Out, 0..3) => Err(t.skip("needs planes, exits")),
            _ => t.expect(true, ""),
        });
    suite
        .test::<()>("races", "Only the control shows the weak outcome.")
        .spec("OpenCL_API#opencl-runtime")
        .runs_on_host()
        .run(|t, ()| {
            let bar = |label: &str, count, forbidden| Bar { label: label.into(), count, forbidden };
            t.histogram("outcomes", vec![bar("r0=0 r1=1", 90, false), bar("r0=0 r1=0", 0, true)]);
            t.histogram("control", vec![bar("r0=0 r1=1", 83, false), bar("r0=0 r1=0", 7, false)]);
            t.expect(true, "")
        });
}
