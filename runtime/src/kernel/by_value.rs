//! Structures, unions and the other types that calling conventions treat specially, passed by value.

use crate::table::Row;
use harness::{device::Query, prelude::*};

#[derive(Clone, Copy, Debug)]
struct Shape {
    ty: &'static str,
    /// The bytes of data, then those of padding, and so on by turns.
    runs: &'static [usize],
    /// Its scalar that a device may lack, if any.
    needs: ScalarTy,
}

const fn shape(name: &'static str, ty: &'static str, runs: &'static [usize]) -> Row<Shape> {
    needing(ScalarTy::Int, name, ty, runs)
}

const fn needing(
    needs: ScalarTy,
    name: &'static str,
    ty: &'static str,
    runs: &'static [usize],
) -> Row<Shape> {
    Row(name, Shape { ty, runs, needs })
}

const SHAPES: [Row<Shape>; 20] = [
    shape("one_char", "struct { char a; }", &[1]),
    shape("three_chars", "struct { char a, b, c; }", &[3]),
    shape("two_floats", "struct { float a, b; }", &[8]),
    shape("three_floats", "struct { float a, b, c; }", &[12]),
    shape("int_and_floats", "struct { int a; float b, c, d; }", &[16]),
    shape("padded", "struct { char a; int b; short c; }", &[1, 3, 6, 2]),
    shape("packed", "struct __attribute__((packed)) { char a; int b; short c; }", &[7]),
    shape("aligned", "struct __attribute__((aligned(64))) { int a, b; }", &[8, 56]),
    shape("nested", "struct { char a; struct { short b; int c; } inner[2]; }", &[1, 3, 2, 2, 6, 2, 4]),
    shape("vector_member", "struct { char a; float4 b; uchar3 c; }", &[1, 15, 19, 13]),
    shape("array", "struct { uint a[100]; }", &[400]),
    shape("union", "union { uchar a[12]; int b; float c; }", &[12]),
    shape("char3", "char3", &[3, 1]),
    shape("float", "float", &[4]),
    shape("float2", "float2", &[8]),
    shape("float3", "float3", &[12, 4]),
    needing(ScalarTy::Long, "long_member", "struct { char a; long b; }", &[1, 7, 8]),
    needing(ScalarTy::Double, "double_member", "struct { float a; double b; }", &[4, 4, 8]),
    needing(ScalarTy::Double, "double3", "double3", &[24, 8]),
    needing(ScalarTy::Half, "half", "half", &[2]),
];
params! { struct P { ty: Row<Shape> = SHAPES } }

const ITEMS: usize = 4;
const STEP: u8 = 3;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_argument_by_value",
            "Each work-item gets a copy of its own of an argument of any shape.",
        )
        .spec("OpenCL_API#setting-kernel-arguments")
        .needs(|p| Need::scalar(p.ty.1.needs) & room(p.ty.1))
        .kernel(|p| Unit::new(include_str!("by_value.cl")).define("TYPE", p.ty.1.ty).with_all_types())
        .batch(SHAPES.len())
        .cost(|_| 40)
        .run(|t, p| run(t, p.ty.1));
}

/// Only the embedded profile may have too little for the kernel's arguments.
fn room(shape: Shape) -> Need {
    let size = shape.runs.iter().sum::<usize>() as u64;
    // Two values, two pointers and a byte, which may be padded to the widest alignment.
    let bytes = 2 * size + 2 * size.clamp(16, 64);
    let fits = Need::asking(format!("{bytes} bytes of arguments"), move |device| {
        Some(device.number(Query::Device(CL_DEVICE_MAX_PARAMETER_SIZE))? >= bytes)
    });
    fits.condition()
}

fn run(t: &Ctx, shape: Shape) -> Result<()> {
    let runs = shape.runs.iter().enumerate();
    let is_data = Vec::from_iter(runs.flat_map(|(run, &len)| vec![run % 2 == 0; len]));
    let data = |bytes: &[u8]| {
        Vec::from_iter(bytes.iter().zip(is_data.iter().cycle()).map(|(&byte, &is)| byte * u8::from(is)))
    };
    // No float with such bytes is a NaN or denormal, which a copy may change.
    let value = || Vec::from_iter(t.rng().vec::<u8>(is_data.len()).iter().map(|byte| 0x10 + byte % 0x30));
    let (kernel, first, second, none) = (t.kernel()?, value(), value(), Buffer::<u8>::null(t.context()));
    let (mut changed, kept) = (first.repeat(ITEMS), second.repeat(ITEMS));
    (0..ITEMS).for_each(|item| changed[item * first.len()] += item as u8 * STEP);
    kernel.set_args(&[&none, &none, &first, &STEP, &second])?;
    let size = t.max_group_size(&kernel)?.min(ITEMS / 2);
    // The second launch must not see what the first did to its copies.
    for _ in 0..2 {
        let out = [t.poisoned_buffer::<u8>(kept.len())?, t.poisoned_buffer(kept.len())?];
        t.launch(&kernel, &Range::groups(ITEMS / size, size), &[&out[0], &out[1]])?;
        t.go_on(t.expect_slice(
            "the copies that the items changed",
            &data(&t.read(&out[0])?),
            &data(&changed),
        ))?;
        t.go_on(t.expect_slice("the other copies", &data(&t.read(&out[1])?), &data(&kept)))?;
    }
    Ok(())
}
