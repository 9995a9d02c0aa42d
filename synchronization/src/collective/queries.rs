//! What kernels and the host are told about sub-groups.

use super::teams::{Level, Teams};
use crate::barrier::geometry::{DIMS, Limits, Size};
use anyhow::ensure;
use harness::{base::trace::note_premise, prelude::*};

axis! {
    enum Query {
        MaxSize = "max_size", Count = "count", LocalSize = "local_size", MaxCount = "max_count",
        CompileCount = "compile_count", Invalid = "invalid",
    }
}

params! { struct Items { dims: usize = DIMS, size: Size } }
params! { struct Host { query: Query, dims: usize = DIMS } }
params! { struct Extension { dims: usize = DIMS } }

/// What `queries.cl` gives per item: its sub-group's size, the count, the enqueued count and the largest size.
type Answers = [u32; 4];

const PARTIAL: &str = "a partial sub-group may count items that do not exist \
    (https://github.com/KhronosGroup/OpenCL-CTS/pull/2709)";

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
            t.note("range", range);
            let Verdicts { settled, partial } = judge(&range, places, &answers)?;
            settled.into_iter().try_for_each(|verdict| t.go_on(t.check(verdict)))?;
            t.advise(PARTIAL, partial)
        });
    suite
        .test::<Host>("sub_group_info_core", "`clGetKernelSubGroupInfo` agrees with what the kernel sees.")
        .spec("OpenCL_API#kernel-sub-group-info-table")
        .also_checks(&["OpenCL_API#clGetKernelSubGroupInfo"])
        .needs(|_| Need::opencl(2, 1) & Level::SubGroup.needs())
        .kernel(move |_| unit())
        .impact(|p| if p.query == Query::Invalid { Impact::Misuse } else { Impact::Query })
        .wimpy_pairs()
        .run(host_query);
    suite
        .test::<Extension>(
            "sub_group_info_ext",
            "`clGetKernelSubGroupInfoKHR` agrees with what the kernel sees.",
        )
        .spec("OpenCL_API#clGetKernelSubGroupInfo")
        .needs(|_| Need::extension("cl_khr_subgroups") & Level::SubGroup.needs())
        .kernel(move |_| unit())
        .of_queries()
        .run(extension_query);
}

fn extension_query(t: &Ctx, p: Extension) -> Result<()> {
    let kernel = t.kernel()?;
    let limits = Limits::of(t, &kernel, 0)?;
    for size in [Size::Odd, Size::PowerOfTwo] {
        let range = size.range(p.dims, limits);
        let [_, count, _, largest] = ask(t, &kernel, &range)?.1[0];
        for (what, name, seen) in [
            (
                "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR",
                CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                largest,
            ),
            ("CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR", CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, count),
        ] {
            t.expect_answer(
                what,
                kernel.sub_group_info_khr(name, &range.group_size()[..p.dims]),
                seen as usize,
            )?;
        }
    }
    Ok(())
}

fn ask(t: &Ctx, kernel: &Kernel, range: &Range) -> Result<(Vec<u32>, Vec<Answers>)> {
    let (places, answers) = (t.poisoned_buffer(range.len())?, t.poisoned_buffer(range.len())?);
    t.launch(kernel, range, &[&places, &answers])?;
    Ok((t.read(&places).inspect(|_| note_premise("the division into sub-groups"))?, t.read(&answers)?))
}

struct Verdicts {
    settled: Vec<Result<()>>,
    /// Fails if `get_sub_group_size()` of a last sub-group is too large, but no larger than the maximum.
    partial: Result<(), compare::Wrong>,
}

/// The first work-group must have the enqueued size. Fails if the places describe no division at all.
fn judge(range: &Range, places: Vec<u32>, answers: &[Answers]) -> Result<Verdicts> {
    let members = range.members();
    let alike = members.iter().enumerate().try_for_each(|(index, group)| {
        let same = group.iter().zip(&members[0]).all(|(&a, &b)| places[a] == places[b]);
        ensure!(same || group.len() != members[0].len(), "work-groups 0 and {index} are divided differently");
        Ok(())
    });
    let (teams, largest) = (Teams::from_places(range, places)?, answers[0][3]);
    let (lens, mut counts) = (teams.lens(), vec![0; answers.len()]);
    let mut most = lens.clone();
    for group in &teams.groups {
        group.iter().flatten().for_each(|&item| counts[item] = group.len() as u32);
        group.last().into_iter().flatten().for_each(|&item| most[item] = largest);
    }
    let column = |column: usize| Vec::from_iter(answers.iter().map(|answer| answer[column]));
    let sizes = column(0);
    let padded =
        |item: usize| if (lens[item]..=most[item]).contains(&sizes[item]) { sizes[item] } else { lens[item] };
    let tolerated = Vec::from_iter((0..sizes.len()).map(padded));
    let maxima = Vec::from_iter(lens.iter().map(|&len| largest.max(len)));
    let columns = [
        compare::equal("get_sub_group_size", &sizes, &tolerated),
        compare::equal("get_num_sub_groups", &column(1), &counts),
        compare::equal("get_enqueued_num_sub_groups", &column(2), &vec![counts[0]; counts.len()]),
        compare::equal("get_max_sub_group_size", &column(3), &maxima),
    ];
    let even =
        teams.groups.iter().try_for_each(|group| evenly_sized(&Vec::from_iter(group.iter().map(Vec::len))));
    let division = [alike.named("divided differently"), even.named("divided unevenly")];
    Ok(Verdicts {
        settled: columns.into_iter().map(|verdict| Ok(verdict?)).chain(division).collect(),
        partial: compare::equal("get_sub_group_size", &tolerated, &lens),
    })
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
    let agree = |what, name, column: usize| {
        locals
            .iter()
            .try_for_each(|local| t.expect_answer(what, one(name, local), seen(local)?[0][column] as usize))
    };
    let local_size = |count: usize| {
        let local = kernel.sub_group_info(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count], p.dims)?;
        let expect = |holds, fault| t.expect(holds, format!("{fault}: {local:?} for {count} sub-groups"));
        if local.iter().all(|&side| side == 0) {
            // A group of one item has one sub-group, so only larger counts can be out of reach.
            return expect(count > 1, "no local size");
        }
        expect(local.iter().skip(1).all(|&side| side == 1), "a local size of several dimensions")?;
        expect((1..=kernel.max_group_size()?).contains(&local[0]), "a local size beyond the kernel")?;
        let whole =
            seen(&local)?.iter().all(|answer| answer[..2] == [(local[0] / count) as u32, count as u32]);
        expect(whole, "a local size without as many whole sub-groups")
    };
    match p.query {
        Query::MaxSize => {
            agree("CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 3)
        }
        Query::Count => {
            agree("CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 1)
        }
        Query::LocalSize => [1, 2, 3, limits.items.saturating_add(1)]
            .into_iter()
            .try_for_each(|count| t.go_on(local_size(count))),
        Query::MaxCount => {
            let (most, count) = (one(CL_KERNEL_MAX_NUM_SUB_GROUPS, &[])?, seen(&locals[1])?[0][1] as usize);
            t.expect(count <= most, format!("CL_KERNEL_MAX_NUM_SUB_GROUPS: {most}, but a group has {count}"))
        }
        Query::CompileCount => {
            t.expect_answer("CL_KERNEL_COMPILE_NUM_SUB_GROUPS", one(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[]), 0)
        }
        Query::Invalid => {
            let count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
            t.go_on(t.expect_error(
                "an unknown query",
                one(CL_KERNEL_NUM_ARGS, &locals[0]),
                &[CL_INVALID_VALUE],
            ))?;
            t.go_on(t.expect_error("no local size", one(count, &[]), &[CL_INVALID_VALUE]))?;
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
        // Whether the case fails, and whether it warns.
        let verdict = |places: &[u32], answers: &[Answers]| {
            let Verdicts { settled, partial } = judge(&range, places.to_vec(), answers).unwrap();
            (settled.iter().any(Result::is_err), partial.is_err())
        };
        assert_eq!(verdict(&places, &answers), (false, false));
        for (item, column) in (0..7).flat_map(|item| (0..4).map(move |column| (item, column))) {
            for change in [-1, 2] {
                let mut wrong = answers;
                wrong[item][column] = wrong[item][column].wrapping_add_signed(change);
                assert!(verdict(&places, &wrong).0);
            }
        }
        assert!(verdict(&[0, 1, 1 << 16, 1, 0, 1 << 16, 0], &answers).0);
        let always_the_maximum = answers.map(|[_, count, enqueued, most]| [most, count, enqueued, most]);
        assert_eq!(verdict(&places, &always_the_maximum), (false, true));
        let too_large = answers.map(|[_, count, enqueued, _]| [4, count, enqueued, 4]);
        assert!(verdict(&places, &too_large).0);
    }
}
