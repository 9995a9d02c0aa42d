//! The `ndrange` functions.

use super::device_queue;
use crate::work_item::{PLACE, place_slots, room_for_groups};
use harness::prelude::*;

axis! {
    /// The last of the arguments that are given.
    enum Given { Global = "global", Local = "local", Offset = "offset" }
}
params! { struct P { dims: usize = 1..=3, given: Given } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_enqueue_range",
            "A child runs once for every item of the range that its parent describes.",
        )
        .spec("OpenCL_C#built-in-functions-helper-functions")
        .needs(|_| Need::device_enqueue() & Need::int64() & room_for_groups())
        .kernel(|p| {
            let names: &[&str] =
                [&["sizes"][..], &["sizes", "sides"], &["offsets", "sizes", "sides"]][p.given as usize];
            let arguments =
                names.iter().map(|&name| if p.dims == 1 { format!("{name}[0]") } else { name.into() });
            Unit::new(include_str!("range.cl"))
                .header(PLACE)
                .define("RANGE", format!("ndrange_{}D({})", p.dims, Vec::from_iter(arguments).join(", ")))
                .flag("HAS_GROUP", p.given != Given::Global)
        })
        .cost(|_| 60)
        .also_wimpy(|p| p.given == Given::Offset)
        .run(|t, p| {
            let _queue = device_queue(t.context(), CL_QUEUE_ON_DEVICE_DEFAULT)?;
            let offset = if p.given == Given::Offset { [1001, 37, 259] } else { [0; 3] };
            let range =
                Range::new(&[20, 9, 4][..p.dims]).local(&[4, 3, 2][..p.dims]).offset(&offset[..p.dims]);
            let group = range.group_size().map(|side| side as u32);
            let [x, y, z] = if p.given == Given::Global { [0; 3] } else { group };
            let mut slots = place_slots(&range);
            slots.extend([
                Slot::input(&group),
                Slot::output(
                    "each item's group size and dimensions",
                    &[x, y, z, p.dims as u32].repeat(range.len()),
                ),
                Slot::output("what enqueue_kernel returned", &[0_i32]),
            ]);
            t.verify(&t.kernel()?, &Range::groups(1, 1), &slots)
        });
}
