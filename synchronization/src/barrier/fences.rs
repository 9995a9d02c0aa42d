//! `barrier` and `work_group_barrier` with each set of flags and each scope, in every kind of launch.

use super::geometry::{DIMS, ITEMS, Limits, Size, shifted};
use harness::prelude::*;

const ROUNDS: u32 = 4;

/// The dimensions, the group size, and whether there is an offset.
type Geometry = (usize, Size, bool);
const PLAIN: Geometry = (1, Size::Odd, false);

axis! { pub enum Flags { Local = "local", Global = "global", Both = "local_global" } }

impl Flags {
    pub fn has_local(self) -> bool {
        self != Self::Global
    }

    pub fn has_global(self) -> bool {
        self != Self::Local
    }

    pub fn cl(self) -> &'static str {
        match self {
            Self::Local => "CLK_LOCAL_MEM_FENCE",
            Self::Global => "CLK_GLOBAL_MEM_FENCE",
            Self::Both => "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
        }
    }

    /// A unit whose `BARRIER` calls `function`, and whose `IN_LOCAL` and `IN_GLOBAL` say what that fences.
    pub fn unit(self, source: impl Into<String>, function: &str, scope: Option<Scope>) -> Unit {
        let scope = scope.map(|scope| format!(", {}", scope.cl())).unwrap_or_default();
        Unit::new(source.into())
            .header(ITEMS)
            .define("BARRIER", format!("{function}({}{scope})", self.cl()))
            .flag("IN_LOCAL", self.has_local())
            .flag("IN_GLOBAL", self.has_global())
    }

    /// The rounds of `fences.cl` in one team of items. Gives what is left in the team's global slots.
    pub fn exchange(self, values: &mut [u32], rounds: u32) -> Vec<u32> {
        let (size, mut far) = (values.len(), Vec::new());
        for round in 0..rounds as usize {
            let near = values.to_vec();
            far = near.iter().map(|value| !value).collect();
            for (me, value) in values.iter_mut().enumerate() {
                let peer = (me + 1 + round * (size / 3)) % size;
                if self.has_local() {
                    *value = value.wrapping_mul(31).wrapping_add(near[peer]);
                }
                if self.has_global() {
                    *value = value.wrapping_mul(33).wrapping_add(far[size - 1 - peer]);
                }
            }
        }
        if self.has_global() { far } else { Vec::new() }
    }
}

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
    t.expect_contents("the values", &values, &after)?;
    t.expect_contents("the slots", &slots, &published)
}

/// Lets `change` work on the elements of `all` that `members` lists, as one slice.
pub fn update<T: Copy, R>(all: &mut [T], members: &[usize], change: impl FnOnce(&mut [T]) -> R) -> R {
    let mut values = Vec::from_iter(members.iter().map(|&item| all[item]));
    let result = change(&mut values);
    for (&item, value) in members.iter().zip(values) {
        all[item] = value;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fenced_space_reaches_the_result() {
        let after = |flags: Flags| {
            let mut values = [1, 2, 3];
            (flags.exchange(&mut values, 1), values)
        };
        assert_eq!(after(Flags::Local), (vec![], [33, 65, 94]));
        assert_eq!(after(Flags::Global), (vec![!1, !2, !3], [30, 64, 95]));
        assert_eq!(after(Flags::Both).1, [33 * 33 - 3, 65 * 33 - 2, 94 * 33 - 4]);
    }
}
