//! The local size for each number of sub-groups.

use harness::prelude::*;

params! { struct P { dims: usize = 1..=3 } }

const SOURCE: &str =
    "kernel void SYM(test)(global uint *count) { count[get_global_id(0)] = get_num_sub_groups(); }";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_sub_group_counts",
            "Each number of whole sub-groups that a group can have has a local size.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetKernelSubGroupInfo")
        .needs(|_| Need::opencl(2, 1) & Need::sub_groups())
        .kernel(|_| Unit::new(SOURCE).extension("cl_khr_subgroups"))
        .cost(|_| 50)
        .run(counts);
}

fn counts(t: &Ctx, P { dims }: P) -> Result<()> {
    let kernel = t.kernel()?;
    let ask = |name, items: usize| kernel.sub_group_info(name, &[items], 1).map(|answer| answer[0]);
    let (most, mut last) = (t.max_group_size(&kernel)?, None);
    let size = ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, most)?.max(1);
    for count in 1..=(most / size).max(1) {
        let local = kernel.sub_group_info(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count], dims)?;
        let items = local.iter().fold(1_usize, |all, &side| all.saturating_mul(side));
        if items == 0 {
            // The size of sub-groups may depend on that of the group.
            let whole = (count * size).min(most);
            let exists = ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, whole)? == count
                && ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, whole)? * count == whole;
            t.expect(!exists, format_args!("no local size: {whole} work-items are {count} sub-groups"))?;
            continue;
        }
        let counted = ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, items)?;
        t.expect(
            counted == count,
            format_args!("the local size: {local:?} for {count} sub-groups has {counted}"),
        )?;
        last = Some((items, count as u32)).filter(|_| items <= most).or(last);
    }
    last.map_or(Ok(()), |(items, count)| {
        t.verify(
            &kernel,
            &Range::groups(1, items),
            &[Slot::output("get_num_sub_groups", &vec![count; items])],
        )
    })
}
