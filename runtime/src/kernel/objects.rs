//! Memory objects as arguments: buffers of many types at once, and images that change from launch to launch.

use harness::{
    cl::{Image, ImageDesc},
    prelude::*,
};

const SPEC: &str = "OpenCL_API#setting-kernel-arguments";
const ITEMS: usize = 33;
const LAUNCHES: usize = 40;
const MEASURE: &str = "kernel void SYM(test)(read_only image2d_t image, global int2 *size)
{
    *size = (int2)(get_image_width(image), get_image_height(image));
}";

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "kernel_argument_buffers",
            "Buffers of structures and of many vector types arrive side by side.",
        )
        .spec(SPEC)
        .kernel(|()| Unit::new(include_str!("buffers.cl")))
        .cost(|()| 100)
        .run(|t, ()| buffers(t));
    suite
        .test::<()>(
            "kernel_argument_images",
            "Each of many queued launches keeps the image that it was given.",
        )
        .spec(SPEC)
        .needs(|()| Need::images())
        .kernel(|()| Unit::new(MEASURE))
        .cost(|()| 50)
        .run(|t, ()| images(t));
}

fn buffers(t: &Ctx) -> Result<()> {
    let pairs = t.rng().vec::<i32>(2 * ITEMS);
    let chosen =
        Vec::from_iter(pairs.chunks(2).map(|it| if it[0] < it[1] && it[0] > 0 { it[0] } else { it[1] }));
    let mut slots = vec![Slot::input(&pairs), Slot::output("the chosen members", &chosen)];
    for size in [1, 2, 4, 4].into_iter().flat_map(|scalar| [2, 4, 8].map(|width| scalar * width)) {
        // No float with such bytes is a NaN or denormal, which a copy may change.
        let bytes = Vec::from_iter(t.rng().vec::<u8>(size * ITEMS).iter().map(|byte| 0x10 + byte % 0x30));
        slots.extend([Slot::input(&bytes), Slot::output("a copy of vectors", &bytes)]);
    }
    t.verify(&t.kernel()?, &Range::groups(ITEMS, 1), &slots)
}

fn images(t: &Ctx) -> Result<()> {
    let (kernel, size) = (t.kernel()?, |launch: usize| [1 + launch, 1 + launch * 7 % LAUNCHES]);
    let operands = |launch| {
        let desc = ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], size(launch)[0], size(launch)[1]);
        Ok((Image::new(t.context(), CL_MEM_READ_ONLY, desc)?, t.poisoned_buffer::<i32>(2)?))
    };
    let (all, gate) =
        ((0..LAUNCHES).map(operands).collect::<Result<Vec<_>>>()?, UserEvent::new(t.context())?);
    for (image, out) in &all {
        kernel.set_args(&[image, out])?;
        t.queue().enqueue().after(&[&gate]).with_event(false).kernel(&kernel, &Range::groups(1, 1))?;
    }
    gate.complete()?;
    let expect = |(launch, (_, out)): (usize, &(Image, _))| {
        t.expect_contents("the size of the launch's image", out, &size(launch).map(|side| side as i32))
    };
    all.iter().enumerate().try_for_each(expect)
}
