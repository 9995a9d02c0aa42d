//! Barriers that fence image memory.

use super::{
    flags::{Flags, update},
    geometry::{DIMS, ITEMS, Limits, Size},
};
use harness::{
    cl::{Image, ImageDesc},
    prelude::*,
};

const ROUNDS: u32 = 3;

axis! {
    /// An image fence takes no scope but the work-group.
    enum Call { Barrier = "barrier", WorkGroupBarrier = "work_group_barrier", Scoped = "scoped" }
}

params! { struct P { call: Call, also: Option<Flags>, dims: usize = DIMS } }

impl P {
    fn unit(self) -> Unit {
        let flags = format!("CLK_IMAGE_MEM_FENCE | {}", self.also.map_or("0", Flags::cl));
        let barrier = match self.call {
            Call::Scoped => format!("work_group_barrier({flags}, memory_scope_work_group)"),
            function => format!("{function}({flags})"),
        };
        Unit::new(include_str!("image.cl"))
            .header(ITEMS)
            .extension("cl_khr_3d_image_writes")
            .define("BARRIER", barrier)
            .define("IMAGE", format!("image{}d_t", self.dims))
            .define("COORDINATES", ["x", "xy", "xyzw"][self.dims - 1])
            .flag("IN_LOCAL", self.also.is_some_and(Flags::has_local))
            .flag("IN_GLOBAL", self.also.is_some_and(Flags::has_global))
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("barrier_image", "Pixels written before an image fence are read by the group after it.")
        .spec(super::CLAUSE)
        .also_checks(&["OpenCL_C#reading-and-writing-to-the-same-image-in-a-kernel"])
        .needs(|_| Need::opencl_c(2, 0) & Need::read_write_images())
        .needs(|p| Need::extension("cl_khr_3d_image_writes").when(p.dims == 3))
        .kernel(P::unit)
        .cost(|_| 100)
        .also_wimpy(|p| p.also.is_none() && p.dims == 2)
        .run(exchange);
}

fn exchange(t: &Ctx, p: P) -> Result<()> {
    let kernel = t.kernel()?;
    let range = Size::Odd.range(p.dims, Limits::of(t, &kernel, size_of::<u32>())?);
    let before = t.rng().vec::<u32>(range.len());
    let after = |rounds| {
        let mut values = before.clone();
        for members in range.members() {
            update(&mut values, &members, |values| Flags::Local.exchange(values, rounds));
        }
        values
    };
    let kind = [CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D][p.dims - 1];
    // Every device with read-write images has this format.
    let desc = ImageDesc::new(kind, [CL_RGBA, CL_UNSIGNED_INT32], range.global);
    let image = Image::from_slice(t.context(), CL_MEM_READ_WRITE, desc, &t.poison::<[u32; 4]>(range.len()))?;
    let (values, far) = (t.buffer(&before)?, t.poisoned_buffer::<u32>(range.len())?);
    let near = Local(range.group_size().iter().product::<usize>() * size_of::<u32>());
    t.launch(&kernel, &range, &[&image, &values, &far, &near, &ROUNDS])?;
    t.go_on(t.expect_contents("the values", &values, &after(ROUNDS)))?;
    let pixels = Vec::from_iter(after(ROUNDS - 1).into_iter().map(|value| [value; 4]));
    t.expect_slice("the pixels", &image.read::<[u32; 4]>(t.queue())?, &pixels)
}
