//! Barriers and atomics in groups that the edge of the range cuts short.

use super::{
    functions::{required_attribute, required_size, room_for_groups},
    probe::legal_choice,
    shape::{Group, Offset, Partial},
};
use harness::prelude::*;

params! {
    struct P {
        dims: usize = 1..=3,
        group: Group = [Group::Auto, Group::Odd, Group::Even, Group::Largest],
        partial: Partial = [Partial::First, Partial::Last, Partial::All, Partial::Short],
        offset: Offset = [Offset::Null, Offset::Odd],
        /// Whether the kernel has `reqd_work_group_size`, which then gives the group.
        required: bool,
    }
}

/// Left for the kernel's counter, and for a driver to align the argument in.
const SLACK: usize = 256;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "work_item_partial_group",
            "Barriers and atomics involve exactly the items that a partial group has.",
        )
        .spec("OpenCL_API#_mapping_work_items_onto_an_nd_range")
        .keep(|p| !p.required || p.group == Group::Even)
        .needs(|p| Need::non_uniform_groups() & Need::opencl_c(2, 0) & room_for_groups().when(p.required))
        .kernel(|p| {
            let attribute = if p.required { required_attribute(p.dims) } else { String::new() };
            Unit::new(include_str!("partial.cl")).define("ATTRIBUTE", attribute)
        })
        .run(run);
}

fn range(t: &Ctx, p: P, limit: usize) -> Range {
    let range = match p.group {
        _ if p.required => p.partial.range(&required_size(p.dims)[..p.dims], [4, 3, 2]),
        // A prime beyond the largest group leaves a driver only groups of one, or partial ones.
        Group::Auto if p.partial == Partial::All => {
            let is_prime = |n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
            Range::new(&[(limit + 1..).find(is_prime).unwrap_or(limit), 5, 3][..p.dims])
        }
        group => group.range(p.dims, p.partial, limit, t.caps()),
    };
    p.offset.apply(range, t.caps())
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let kernel = t.kernel()?;
    let (most, room) = (kernel.max_group_size()?, t.caps().local_mem_size.saturating_sub(SLACK));
    if p.group == Group::Auto && room < most {
        return Err(t.skip("the largest group has not a byte of local memory for each work-item"));
    }
    let (limit, range) = (most.min(room), range(t, p, most.min(room)));
    let (len, tile) = (range.len(), Local(range.local.map_or(limit, |local| local.iter().product())));
    let (total, enqueued) = (t.buffer(&[0_u32])?, t.poisoned_buffer::<u32>(3)?);
    let (posted, near) = (t.poisoned_buffer::<u32>(len)?, t.poisoned_buffer::<u8>(len)?);
    let (far, counted) = (t.poisoned_buffer::<u32>(len)?, t.poisoned_buffer::<u32>(len)?);
    t.note("range", range);
    t.launch(&kernel, &range, &[&total, &enqueued, &posted, &tile, &near, &far, &counted])?;
    t.go_on(t.expect_contents("the global atomic count", &total, &[len as u32]))?;
    let told = Vec::from_iter(t.read(&enqueued)?.iter().map(|&size| size as usize));
    if let Some(local) = range.local {
        t.expect_slice("get_enqueued_local_size", &told, &local)?;
    }
    let range = Range { local: Some([told[0], told[1], told[2]]), ..range };
    t.check(legal_choice(&range, t.caps().max_group_size, false))?;
    let (mut next, mut sizes) = (vec![0; len], vec![0; len]);
    for members in range.members() {
        for (&item, &follower) in members.iter().zip(members.iter().cycle().skip(1)) {
            (next[item], sizes[item]) = (follower as u32, members.len() as u32);
        }
    }
    let bytes = Vec::from_iter(next.iter().map(|item| (item % 251) as u8));
    t.go_on(t.expect_contents("what passed through local memory", &near, &bytes))?;
    let words = Vec::from_iter(next.iter().map(|item| !item));
    t.go_on(t.expect_contents("what passed through global memory", &far, &words))?;
    t.expect_contents("the local atomic counts", &counted, &sizes)
}
