//! What kernels and the host are told about sub-groups.

use super::teams::{Level, Teams};
use crate::barrier::geometry::{DIMS, Limits, Size};
use anyhow::ensure;
use harness::prelude::*;

axis! {
    enum Query {
        MaxSize = "max_size", Count = "count", LocalSize = "local_size", MaxCount = "max_count",
        CompileCount = "compile_count", Invalid = "invalid",
    }
}

params! { struct Items { dims: usize = DIMS, size: Size } }
params! { struct Host { query: Query, dims: usize = DIMS } }

/// What `queries.cl` gives per item: its sub-group's size, the count, the enqueued count and the largest size.
type Answers = [u32; 4];

pub fn register(suite: &mut Suite) {
    let unit = || Level::SubGroup.unit(include_str!("queries.cl"));
    suite
        .test::<Items>("work_item_functions_core", "The sub-group work-item functions describe one division.")
        .spec("OpenCL_C#work-item-functions")
        .also_checks(&["OpenCL_API#_mapping_work_items_onto_an_nd_range"])
        .needs(|p| Level::SubGroup.needs() & p.size.needs())
        .kernel(move |_| unit())
        .wimpy_pairs()
        .run(|t, p| {
            let kernel = t.kernel()?;
            let range = p.size.range(p.dims, Limits::of(t, &kernel, 0)?);
            let (places, answers) = ask(t, &kernel, &range)?;
            t.check(consistent(&range, places, &answers)).with_context(|| range.to_string())
        });
    suite
        .test::<Host>("sub_group_info_core", "`clGetKernelSubGroupInfo` agrees with what the kernel sees.")
        .spec("OpenCL_API#kernel-sub-group-info-table")
        .also_checks(&["OpenCL_API#clGetKernelSubGroupInfo"])
        .needs(|_| Need::opencl(2, 1) & Level::SubGroup.needs())
        .kernel(move |_| unit())
        .wimpy_pairs()
        .run(host_query);
}

fn ask(t: &Ctx, kernel: &Kernel, range: &Range) -> Result<(Vec<u32>, Vec<Answers>)> {
    let (places, answers) = (t.poisoned_buffer(range.len())?, t.poisoned_buffer(range.len())?);
    t.launch(kernel, range, &[&places, &answers])?;
    Ok((t.read(&places)?, t.read(&answers)?))
}

/// The first work-group must have the enqueued size.
fn consistent(range: &Range, places: Vec<u32>, answers: &[Answers]) -> Result<()> {
    let members = range.members();
    for (index, group) in members.iter().enumerate().filter(|(_, group)| group.len() == members[0].len()) {
        let same = group.iter().zip(&members[0]).all(|(&a, &b)| places[a] == places[b]);
        ensure!(same, "work-groups 0 and {index} are divided differently");
    }
    let (teams, largest) = (Teams::from_places(range, places)?, answers[0][3]);
    let mut expected = answers.to_vec();
    for group in &teams.groups {
        for team in group {
            ensure!(
                team.len() as u32 <= largest,
                "a sub-group has {} items, but the maximum is {largest}",
                team.len()
            );
            let right = [team.len() as u32, group.len() as u32, teams.groups[0].len() as u32, largest];
            team.iter().for_each(|&item| expected[item] = right);
        }
    }
    compare::equal("[size, count, enqueued count, maximum size]", answers, &expected)?;
    teams.groups.iter().try_for_each(|group| evenly_sized(&Vec::from_iter(group.iter().map(Vec::len))))
}

/// Only a work-group's last sub-group may differ from the others, by being smaller.
fn evenly_sized(sizes: &[usize]) -> Result<()> {
    for (index, &size) in sizes.iter().enumerate() {
        let (first, count) = (sizes[0], sizes.len());
        ensure!(
            size == first || size < first && index + 1 == count,
            "sub-group {index} of {count} has {size} items, but the first has {first}"
        );
    }
    Ok(())
}

fn host_query(t: &Ctx, p: Host) -> Result<()> {
    let kernel = t.kernel()?;
    let limits = Limits::of(t, &kernel, 0)?;
    let one = |name, input: &[usize]| kernel.sub_group_info(name, input, 1).map(|answer| answer[0]);
    let seen = |local: &[usize]| ask(t, &kernel, &Range::new(local).local(local)).map(|(_, answers)| answers);
    let locals =
        [Size::Odd, Size::PowerOfTwo].map(|size| size.range(p.dims, limits).group_size()[..p.dims].to_vec());
    let agree = |name, column: usize| {
        locals.iter().try_for_each(|local| {
            t.expect_eq(
                &format!("the answer for {local:?}"),
                one(name, local)?,
                seen(local)?[0][column] as usize,
            )
        })
    };
    match p.query {
        Query::MaxSize => agree(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 3),
        Query::Count => agree(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 1),
        Query::LocalSize => [1, 2, 3, limits.items + 1].into_iter().try_for_each(|count| {
            let local = kernel.sub_group_info(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count], p.dims)?;
            let what = format!("the local size for {count} sub-groups is {local:?}");
            if local.iter().all(|&side| side == 0) {
                // A group of one item has one sub-group, so only larger counts can be out of reach.
                return t.expect(count > 1, what);
            }
            t.expect(local[1..].iter().all(|&side| side == 1), format!("{what}, not one-dimensional"))?;
            let answers = seen(&local).with_context(|| what.clone())?;
            let whole = answers.iter().all(|answer| answer[..2] == [(local[0] / count) as u32, count as u32]);
            t.expect(whole, format!("{what}, which does not give as many whole ones"))
        }),
        Query::MaxCount => {
            let (most, count) = (one(CL_KERNEL_MAX_NUM_SUB_GROUPS, &[])?, seen(&locals[1])?[0][1] as usize);
            t.expect(count <= most, format!("a group has {count} sub-groups, but the maximum is {most}"))
        }
        Query::CompileCount => {
            t.expect_eq("the count in the source", one(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[])?, 0)
        }
        Query::Invalid => {
            let count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
            t.expect_error("an unknown query", one(CL_KERNEL_NUM_ARGS, &locals[0]), &[CL_INVALID_VALUE])?;
            t.expect_error("no local size", one(count, &[]), &[CL_INVALID_VALUE])?;
            t.expect_error(
                "no room for the answer",
                kernel.sub_group_info(count, &locals[0], 0),
                &[CL_INVALID_VALUE],
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_sub_group_may_be_smaller() {
        let sizes: [&[usize]; 4] = [&[8, 8, 5], &[3], &[8, 5, 8], &[5, 8]];
        assert_eq!(sizes.map(|sizes| evenly_sized(sizes).is_ok()), [true, true, false, false]);
    }

    #[test]
    fn every_wrong_answer_and_a_changed_mapping_are_found() {
        let (range, places) = (Range::new(&[7]).local(&[3]), vec![0, 1, 1 << 16, 0, 1, 1 << 16, 0]);
        let (pair, rest) = ([2, 2, 2, 2], [1, 2, 2, 2]);
        let answers = [pair, pair, rest, pair, pair, rest, [1, 1, 2, 2]];
        consistent(&range, places.clone(), &answers).unwrap();
        for (item, column) in (0..7).flat_map(|item| (0..4).map(move |column| (item, column))) {
            let mut wrong = answers;
            wrong[item][column] += 1;
            assert!(consistent(&range, places.clone(), &wrong).is_err());
        }
        assert!(consistent(&range, vec![0, 1, 1 << 16, 1, 0, 1 << 16, 0], &answers).is_err());
    }
}
