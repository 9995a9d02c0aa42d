//! `barrier` and `work_group_barrier` with each set of flags and each scope, in every kind of launch.

use super::{
    flags::{Flags, update},
    geometry::{DIMS, Limits, Size, shifted},
};
use harness::prelude::*;

const ROUNDS: u32 = 4;

/// The dimensions, the group size, and whether there is an offset.
type Geometry = (usize, Size, bool);
const PLAIN: Geometry = (1, Size::Odd, false);

params! { struct Plain { flags: Flags, storage: Storage, dims: usize = DIMS, size: Size, offset: bool } }
params! {
    struct Scoped { flags: Flags, scope: Option<Scope>, storage: Storage, dims: usize = DIMS, size: Size, offset: bool }
}
params! { struct Sized { flags: Flags = [Flags::Both], items: Sample = sizes() } }
params! {
    struct Thin {
        dims: usize = [2, 3],
        /// Bit `d` says whether dimension `d` has more than one item.
        wide: usize = 1..7,
    }
}

/// Every size up to two wide sub-groups, then those around each power of two.
fn sizes() -> impl Iterator<Item = Sample> {
    (1..=66).chain((7..=13).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1])).map(Sample)
}

pub fn register(suite: &mut Suite) {
    let source = include_str!("fences.cl");
    suite
        .test::<Plain>("barrier", "What a group writes before `barrier`, all of it reads afterwards.")
        .spec(super::CLAUSE)
        .also_checks(&[
            "OpenCL_API#_work_group_functions",
            "OpenCL_API#_memory_consistency_model_for_opencl_1_x",
            "OpenCL_API#execution-model-sync",
        ])
        .keep(|p| p.flags.has_global() || p.storage == Storage::Buffer)
        .needs(|p| p.storage.needs() & p.size.needs())
        .kernel(move |p| {
            let unit = p.flags.unit(source, "barrier", None);
            if p.size == Size::NonUniform { unit } else { unit.opencl_c_1_2() }
        })
        .wimpy_pairs()
        .also_wimpy(|p| is_telling(p.flags, p.storage, (p.dims, p.size, p.offset)))
        .run(|t, p| in_geometry(t, p.flags, p.storage, (p.dims, p.size, p.offset)));
    suite
        .test::<Scoped>("wg_barrier", "`work_group_barrier` orders the fenced memory at every scope.")
        .spec(super::CLAUSE)
        .also_checks(&["OpenCL_API#_work_group_functions", "OpenCL_C#memory-scope"])
        .keep(|p| p.flags.has_global() || p.storage == Storage::Buffer)
        // The scope is ignored for local memory. For global memory, this one would not reach the whole group.
        .keep(|p| p.scope != Some(Scope::SubGroup) || p.flags == Flags::Local)
        .needs(|p| Need::fence(Order::AcqRel, p.scope.unwrap_or(Scope::WorkGroup)))
        .needs(|p| p.storage.needs() & p.size.needs())
        .kernel(move |p| p.flags.unit(source, "work_group_barrier", p.scope).extension("cl_khr_subgroups"))
        .cost(|_| 5)
        .wimpy_pairs()
        .also_wimpy(|p| {
            let geometry = (p.dims, p.size, p.offset);
            geometry == PLAIN || p.scope.is_none() && is_telling(p.flags, p.storage, geometry)
        })
        .run(|t, p| in_geometry(t, p.flags, p.storage, (p.dims, p.size, p.offset)));
    suite
        .test::<Sized>("barrier_group_size", "`barrier` holds a group of any size.")
        .spec(super::CLAUSE)
        .kernel(move |p| p.flags.unit(source, "barrier", None).opencl_c_1_2())
        .also_wimpy(|p| {
            [2, 3, 4, 8, 9, 16, 17, 32, 33, 64, 65, 255, 256, 257, 1024, 1025].contains(&p.items.0)
        })
        .run(|t, p| {
            let (kernel, items) = (t.kernel()?, p.items.0 as usize);
            if Limits::of(t, &kernel, size_of::<u32>())?.line(items) < items {
                return Err(t.skip(format!("needs work-groups of {items} items")));
            }
            check(t, &kernel, p.flags, Storage::Buffer, &Range::groups(3, items))
        });
    suite
        .test::<Thin>("barrier_thin_group", "`barrier` holds a group that has a side of one item.")
        .spec(super::CLAUSE)
        .keep(|p| p.wide < (1 << p.dims) - 1)
        .kernel(move |_| Flags::Both.unit(source, "barrier", None).opencl_c_1_2())
        .also_wimpy(|_| true)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let wanted =
                Vec::from_iter((0..p.dims).map(|d| if p.wide >> d & 1 == 1 { 9 - 2 * d } else { 1 }));
            let local = Limits::of(t, &kernel, size_of::<u32>())?.fit(&wanted);
            let range = Range::new(&Vec::from_iter(local.iter().map(|side| 2 * side))).local(&local);
            check(t, &kernel, Flags::Both, Storage::Buffer, &range)
        });
}

/// A group of one item hides a lost barrier. So wimpy mode also tries all memory in one plain launch,
/// and one kind of memory in all launches.
fn is_telling(flags: Flags, storage: Storage, geometry: Geometry) -> bool {
    geometry == PLAIN || (flags, storage) == (Flags::Both, Storage::Buffer)
}

fn in_geometry(t: &Ctx, flags: Flags, storage: Storage, geometry: Geometry) -> Result<()> {
    let (kernel, (dims, size, offset)) = (t.kernel()?, geometry);
    let range = size.range(dims, Limits::of(t, &kernel, size_of::<u32>())?);
    check(t, &kernel, flags, storage, &if offset { shifted(range) } else { range })
}

fn check(t: &Ctx, kernel: &Kernel, flags: Flags, storage: Storage, range: &Range) -> Result<()> {
    let (groups, pitch) = (range.members(), range.group_size().iter().product::<usize>());
    let (before, blank) = (t.rng().vec::<u32>(range.len()), t.poison::<u32>(groups.len() * pitch));
    let (mut after, mut published) = (before.clone(), blank.clone());
    for (members, slots) in groups.iter().zip(published.chunks_mut(pitch)) {
        let far = update(&mut after, members, |values| flags.exchange(values, ROUNDS));
        slots[..far.len()].copy_from_slice(&far);
    }
    if storage == Storage::Buffer {
        let (values, slots) =
            (Slot::in_out("the values", &before, &after), Slot::in_out("the slots", &blank, &published));
        let near = Slot::local::<u32>(pitch);
        return t.verify(
            kernel,
            range,
            &[values, slots, near, Slot::value(pitch as u32), Slot::value(ROUNDS)],
        );
    }
    let (values, slots) = (t.store(storage, &before)?, t.store(storage, &blank)?);
    t.launch(kernel, range, &[&values, &slots, &Local(pitch * size_of::<u32>()), &(pitch as u32), &ROUNDS])?;
    t.go_on(t.expect_contents("the values", &values, &after))?;
    t.expect_contents("the slots", &slots, &published)
}
