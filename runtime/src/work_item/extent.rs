//! The longest and the shortest ranges.

use super::LAUNCH;
use harness::prelude::*;

axis! { enum Group { Auto = "auto", One = "one", Wide = "wide" } }
params! { struct Long { axis: usize = 0..3, group: Group } }

axis! { enum Empty { First = "first", Last = "last", Null = "null" } }
params! { struct Nothing { size: Empty, offset: bool } }

fn unit(axis: usize) -> Unit {
    Unit::new(include_str!("extent.cl")).define("AXIS", axis)
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Long>(
            "global_offset_long",
            "Every work-item of a range with far more than 65,536 groups runs once.",
        )
        .spec(LAUNCH)
        .kernel(|p| unit(p.axis))
        .cost(|_| 150)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let most = if p.group == Group::One { 1 << 18 } else { 1 << 22 };
            let len = (t.caps().max_alloc_size / 1024).clamp(1 << 17, most) as usize / 64 * 64;
            let along = |value, elsewhere| {
                Vec::from_iter((0..=p.axis).map(|dim| if dim == p.axis { value } else { elsewhere }))
            };
            let range = Range::new(&along(len, 1)).offset(&along(64, 0));
            let widest = kernel.max_group_size()?.min(t.caps().max_item_sizes[p.axis]).min(32);
            let range = match p.group {
                Group::Auto => range,
                Group::One => range.local(&[1]),
                Group::Wide => range.local(&along(1 << widest.ilog2(), 1)),
            };
            let ids = Vec::from_iter((64..).take(len).chain([0_u32]));
            t.verify(
                &kernel,
                &range,
                &[Slot::in_out("the ids", &vec![0; len + 1], &ids), Slot::value(len as u32)],
            )
        });
    suite
        .test::<Nothing>("work_item_empty_range", "A range of no work-items succeeds and runs nothing.")
        .spec(LAUNCH)
        .keep(|p| !(p.offset && p.size == Empty::Null))
        .needs(|_| Need::opencl(2, 1))
        .kernel(|_| unit(0))
        .run(|t, p| {
            let (kernel, ids) = (t.kernel()?, t.buffer(&[0_u32])?);
            kernel.set_args(&[&ids, &0_u32])?;
            let range = Range::new(if p.size == Empty::First { &[0] } else { &[4, 4, 0] });
            let range = if p.offset { range.offset(&[5, 6, 7]) } else { range };
            let command = t.queue().enqueue();
            match p.size {
                Empty::Null => command.kernel_without_size(&kernel)?.wait()?,
                _ => command.kernel(&kernel, &range)?.wait()?,
            }
            t.expect_contents("whether a work-item ran", &ids, &[0])
        });
}
