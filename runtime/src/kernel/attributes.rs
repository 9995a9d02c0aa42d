//! A kernel's attributes: their text, and what they change.

use crate::{is_online, table::Row};
use harness::{device::Query, prelude::*};

const GROUP: &str = "reqd_work_group_size(1,1,1)";
const HINT: &str = "work_group_size_hint(4,2,1)";
const ATTRIBUTES: [Row<&[&str]>; 12] = [
    Row("none", &[]),
    Row("required_size", &[GROUP]),
    Row("size_hint", &[HINT]),
    Row("scalar_hint", &["vec_type_hint(int)"]),
    Row("vector_hint", &["vec_type_hint(uchar4)"]),
    Row("odd_hint", &["vec_type_hint(uint3)"]),
    Row("wide_hint", &["vec_type_hint(ushort16)"]),
    Row("long_hint", &["vec_type_hint(ulong2)"]),
    Row("half_hint", &[HINT, "vec_type_hint(half4)"]),
    Row("double_hint", &["vec_type_hint(double8)", GROUP]),
    Row("all_reordered", &[GROUP, "vec_type_hint(float2)", "work_group_size_hint(1,1,1)"]),
    Row("all", &["vec_type_hint(float4)", "work_group_size_hint(1,1,1)", GROUP]),
];
params! { struct P { attributes: Row<&'static [&'static str]> = ATTRIBUTES } }
params! { struct Required { size: usize = [4, 8, 16, 32] } }

/// The queries of `cl_intel_required_subgroup_size`, which drivers of several vendors have.
const DEVICE_SUB_GROUP_SIZES: u32 = 0x4108;
const KERNEL_COMPILE_SUB_GROUP_SIZE: u32 = 0x410A;

const SUB_GROUPS: &str = "kernel __attribute__((intel_reqd_sub_group_size(SIZE)))
void SYM(test)(global uint *size, global uint *count)
{ size[get_global_id(0)] = get_max_sub_group_size(); count[get_global_id(0)] = get_num_sub_groups(); }";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_attributes",
            "A kernel reports its attributes as declared, and a hint binds no launch.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetKernelInfo")
        .also_checks(&["OpenCL_C#optional-attribute-qualifiers"])
        .needs(|p| match p.attributes.0 {
            "long_hint" => Need::int64(),
            "half_hint" => Need::scalar(ScalarTy::Half),
            "double_hint" => Need::fp64(),
            _ => Need::nothing(),
        })
        .kernel(|p| {
            let list = String::from_iter(p.attributes.1.iter().map(|it| format!("__attribute__(( {it} )) ")));
            Unit::new(format!(
                "kernel {list}void SYM(test)(global uint *out) {{ *out = get_local_size(0); }}"
            ))
            .with_all_types()
        })
        .cost(|_| 30)
        .run(|t, p| attributes(t, p.attributes.1));
    suite
        .test::<Required>(
            "kernel_required_sub_group_size",
            "A required size of sub-groups holds for the queries and the launch.",
        )
        .spec("OpenCL_API#clGetKernelSubGroupInfo")
        .needs(|p| {
            let is_listed = Need::asking(format!("sub-groups of {}", p.size), move |device| {
                let sizes = device.list::<usize>(Query::Device(DEVICE_SUB_GROUP_SIZES));
                Some(sizes.is_some_and(|sizes| sizes.contains(&p.size)))
            });
            Need::opencl(2, 1)
                & Need::sub_groups()
                & Need::extension("cl_intel_required_subgroup_size")
                & is_listed.condition()
        })
        .kernel(|p| Unit::new(SUB_GROUPS).define("SIZE", p.size).extension("cl_khr_subgroups"))
        .cost(|_| 100)
        .run(|t, p| sub_groups(t, p.size));
}

fn attributes(t: &Ctx, declared: &[&str]) -> Result<()> {
    let kernel = t.kernel()?;
    let text = kernel.info_string(CL_KERNEL_ATTRIBUTES)?;
    if is_online(t.settings()) {
        // A driver may add attributes of its own, and spaces after commas.
        let (joined, what) = (text.replace(", ", ","), "CL_KERNEL_ATTRIBUTES");
        let is_whole = declared.iter().all(|it| joined.split(' ').any(|got| got == *it));
        t.go_on(t.expect(is_whole, format_args!("{what}: expected {declared:?}, got {text:?}")))?;
    } else {
        t.expect_answer("CL_KERNEL_ATTRIBUTES without source", Ok(text), String::new())?;
    }
    let required = [usize::from(declared.contains(&GROUP)); 3];
    t.expect_answer(
        "CL_KERNEL_COMPILE_WORK_GROUP_SIZE",
        kernel.group_info().info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
        required,
    )?;
    t.verify(&kernel, &Range::groups(1, 1), &[Slot::output("the group's size", &[1_u32])])
        .impact(Impact::Program)
}

fn sub_groups(t: &Ctx, size: usize) -> Result<()> {
    let kernel = t.kernel()?;
    let ask = |name, input: &[usize]| kernel.sub_group_info(name, input, 1).map(|answer| answer[0]);
    t.expect_answer("CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL", ask(KERNEL_COMPILE_SUB_GROUP_SIZE, &[]), size)?;
    let count = (t.max_group_size(&kernel)? / size).min(4);
    if count == 0 {
        return Err(t.skip("the kernel's largest group is smaller than one sub-group"));
    }
    let items = count * size;
    t.expect_answer(
        "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
        ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &[items]),
        size,
    )?;
    t.expect_answer(
        "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE",
        ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &[items]),
        count,
    )?;
    t.expect_answer(
        "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
        ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count]),
        items,
    )?;
    let each = |what, value: usize| Slot::output(what, &vec![value as u32; items]);
    t.verify(
        &kernel,
        &Range::groups(1, items),
        &[each("get_max_sub_group_size", size), each("get_num_sub_groups", count)],
    )
}
