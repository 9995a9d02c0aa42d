//! The commonest use of an atomic counter: handing out places in an array.

use crate::{
    case::{LEGACY_EXTENSIONS, Prefix},
    kernel::with_extensions,
};
use anyhow::ensure;
use harness::{kits::atomic::ACROSS_GROUPS, prelude::*};

params! { struct P { prefix: Prefix, items: usize = [1, 63, 2048, 16384] } }

const FREE: u32 = u32::MAX;

pub fn register(suite: &mut Suite) {
    for (name, counters, per_bin) in [
        ("atomic_add_index", "one counter", usize::MAX),
        ("atomic_add_index_bin", "the counters of many bins", 12),
    ] {
        suite
            .test::<P>(name, format!("Work-items that draw places from {counters} each get their own."))
            .spec("OpenCL_C#atomic-legacy")
            .family("indexed")
            .needs(|p| {
                Need::opencl_c(1, 1) & Need::extension(LEGACY_EXTENSIONS[0]).when(p.prefix == Prefix::Atom)
            })
            .kernel(|p| {
                let unit =
                    Unit::new(include_str!("indexed.cl")).define("ADD", format_args!("{}_add", p.prefix));
                with_extensions(unit).opencl_c_1_2()
            })
            .run(move |t, p| {
                let kernel = t.kernel()?;
                let group = Range::groups(1, t.max_group_size(&kernel)?.min(p.items).min(256));
                for verdict in fill_bins(t, &kernel, &group, per_bin)? {
                    t.go_on(verdict)?;
                }
                let verdicts = fill_bins(t, &kernel, &Range::new(&[p.items]), per_bin)?;
                verdicts.into_iter().try_for_each(|verdict| t.advise(ACROSS_GROUPS, verdict))
            });
    }
}

/// The verdicts on the counters and on the places.
fn fill_bins(t: &Ctx, kernel: &Kernel, range: &Range, per_bin: usize) -> Result<[Result<()>; 2]> {
    let (items, count, mut rng) = (range.len(), range.len().div_ceil(per_bin), t.rng());
    let bins = Vec::from_iter((0..items).map(|_| rng.below(count) as u32));
    let mut members = vec![Vec::new(); count];
    (0..).zip(&bins).for_each(|(id, &bin)| members[bin as usize].push(id));
    let room = 1 + members.iter().map(Vec::len).max().unwrap_or(0);
    let (counters, places) = (t.buffer(&vec![0_u32; count])?, t.buffer(&vec![FREE; count * room])?);
    let bins = t.buffer(&bins)?;
    t.launch(kernel, range, &[&bins, &counters, &places, &(room as u32)])?;
    let counts = Vec::from_iter(members.iter().map(|ids| ids.len() as u32));
    Ok([
        t.expect_slice("the counters", &t.read(&counters)?, &counts),
        t.check(judge(&t.read(&places)?, &members)).named("the places"),
    ])
}

/// Each bin starts with its own members in any order, and is free after them.
fn judge(places: &[u32], members: &[Vec<u32>]) -> Result<()> {
    for (bin, (places, members)) in places.chunks(places.len() / members.len()).zip(members).enumerate() {
        let (taken, rest) = places.split_at(members.len());
        compare::permutation(&format!("the ids in bin {bin}"), taken, members)?;
        ensure!(rest.iter().all(|&place| place == FREE), "bin {bin} has an id past its last member");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_or_stray_id_is_found() {
        let passes = |places: [u32; 3]| judge(&places, &[vec![0, 1]]).is_ok();
        assert!(passes([1, 0, FREE]) && !passes([1, FREE, FREE]) && !passes([1, 0, 0]));
    }
}
