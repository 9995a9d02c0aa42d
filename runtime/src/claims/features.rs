//! Optional features: the query, the list of features and the macro agree, and a claimed feature compiles.

use crate::table::Row;
use harness::{
    cl::{Program, Source},
    device::{Caps, Probe, Version},
    prelude::*,
    source::std_option,
};

#[derive(Clone, Copy, Debug)]
struct Feature {
    /// The query that claims it, with the bits that do.
    query: (u32, u64),
    /// What stands before the kernel, its parameters after `out`, and statements that leave 1 in `*out`.
    code: [&'static str; 3],
}

const fn feature(name: &'static str, query: u32, bits: u64, code: [&'static str; 3]) -> Row<Feature> {
    Row(name, Feature { query: (query, bits), code })
}

const fn atomic(name: &'static str, bit: u64, statement: &'static str) -> Row<Feature> {
    feature(
        name,
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
        bit,
        ["#define STORE(o, s) atomic_store_explicit((global atomic_uint *)out, 1, o, s)", "", statement],
    )
}

const ANY: u64 = u64::MAX;

const FEATURES: &[Row<Feature>] = &[
    atomic(
        "atomic_order_acq_rel",
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
        "STORE(memory_order_release, memory_scope_work_group);",
    ),
    atomic(
        "atomic_order_seq_cst",
        CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
        "STORE(memory_order_seq_cst, memory_scope_work_group);",
    ),
    atomic(
        "atomic_scope_device",
        CL_DEVICE_ATOMIC_SCOPE_DEVICE,
        "STORE(memory_order_relaxed, memory_scope_device);",
    ),
    atomic(
        "atomic_scope_all_devices",
        CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
        "STORE(memory_order_relaxed, memory_scope_all_devices);",
    ),
    feature(
        "generic_address_space",
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
        ANY,
        ["", "", "generic uint *any = out; *to_global(any) = 1;"],
    ),
    feature(
        "program_scope_global_variables",
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
        ANY,
        ["global uint count;", "", "*out = ++count;"],
    ),
    feature(
        "work_group_collective_functions",
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
        ANY,
        ["", "", "*out = work_group_reduce_add(1u);"],
    ),
    feature("subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, ANY, ["", "", "*out = sub_group_reduce_add(1u);"]),
    feature("fp64", CL_DEVICE_DOUBLE_FP_CONFIG, ANY, ["", "", "*out = (double)*out + 1.0 > 0.5;"]),
    feature(
        "device_enqueue",
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
        ANY,
        [
            "",
            ", queue_t queue",
            "enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 1; });",
        ],
    ),
    feature(
        "pipes",
        CL_DEVICE_PIPE_SUPPORT,
        ANY,
        ["", ", read_only pipe uint from", "read_pipe(from, out);"],
    ),
    feature(
        "images",
        CL_DEVICE_IMAGE_SUPPORT,
        ANY,
        ["", ", read_only image2d_t image", "*out = read_imageui(image, (int2)0).x;"],
    ),
    feature(
        "read_write_images",
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
        ANY,
        ["", ", read_write image2d_t image", "write_imageui(image, (int2)0, read_imageui(image, (int2)1));"],
    ),
];

params! { struct P { feature: Row<Feature> = FEATURES.iter().copied() } }

const LANGUAGES: [Row<Version>; 4] = [
    Row("1_1", Version(1, 1)),
    Row("1_2", Version(1, 2)),
    Row("2_0", Version(2, 0)),
    Row("3_0", Version(3, 0)),
];
params! { struct Language { opencl_c: Row<Version> = LANGUAGES } }

const SPEC: &str = "OpenCL_C#features";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "feature_macro",
            "A feature's query, its entry in the list of features and its macro agree.",
        )
        .of_queries()
        .spec(SPEC)
        .also_checks(&["OpenCL_API#_memory_consistency_model", "OpenCL_API#_work_group_collective_functions"])
        .needs(|_| Need::opencl(3, 0) & Need::opencl_c(3, 0) & Need::compiler())
        .cost(|_| 60)
        .run(|t, P { feature: Row(name, feature) }| {
            let (claimed, name) = (is_claimed(t, feature)?, format!("__opencl_c_{name}"));
            let listed = t.caps().opencl_c_features.contains(&name);
            t.go_on(t.expect_eq("the list of features: against the query", listed, claimed))?;
            let report = format!("#ifdef {name}\n*out = 1;\n#else\n*out = 0;\n#endif");
            let defined = Slot::output("the macro: against the query", &[u32::from(claimed)]);
            t.verify(&from_source(t, ["", "", &report])?, &Range::groups(1, 1), &[defined])
        });
    suite
        .test::<P>("feature_compiles", "A feature that the device claims can be used.")
        .spec(SPEC)
        .needs(|_| Need::opencl(3, 0) & Need::opencl_c(3, 0) & Need::compiler())
        .needs(|P { feature: Row(name, Feature { query, .. }) }| {
            Need::device_bits(format!("__opencl_c_{name}"), query.0, query.1)
        })
        .cost(|_| 120)
        .run(|t, P { feature: Row(_, feature) }| {
            let kernel = from_source(t, feature.code)?;
            if feature.code[1].is_empty() {
                return t.verify(
                    &kernel,
                    &Range::groups(1, 1),
                    &[Slot::in_out("the result", &[0_u32], &[1])],
                );
            }
            t.expect_answer("CL_KERNEL_NUM_ARGS", kernel.info(CL_KERNEL_NUM_ARGS), 2_u32)
        });
    suite
        .test::<Language>(
            "language_version",
            "Each listed version of OpenCL C builds, and its macros describe the device.",
        )
        .of_queries()
        .spec("OpenCL_C#preprocessor-directives-and-macros")
        .needs(|Language { opencl_c: Row(_, version) }| {
            let is_listed = move |device: &Probe| Some(device.caps.opencl_c_versions.contains(&version));
            Need::asking(format!("a compiler for OpenCL C {version}"), is_listed) & Need::compiler()
        })
        .cost(|_| 120)
        .run(|t, Language { opencl_c: Row(_, version) }| {
            let source = Source { text: include_str!("language.cl").into(), options: std_option(version) };
            let out = t.poisoned_buffer::<u32>(4)?;
            t.launch(&built_by_driver(t, &source)?, &Range::groups(1, 1), &[&out])?;
            let (got, expected) = (t.read(&out)?, described(t.caps(), version));
            let names =
                ["__OPENCL_C_VERSION__", "__OPENCL_VERSION__", "the bits of size_t", "__IMAGE_SUPPORT__"];
            for (index, name) in names.into_iter().enumerate() {
                let what = if expected[index] == 201 {
                    format!("{name}: counting any higher value as 201")
                } else {
                    name.into()
                };
                let verdict = t.expect_eq(&what, got[index], expected[index]);
                // OpenCL 2.1 and 2.2 came with the language's text of 2.0, which gives 200.
                let is_of_2_0 = index == 1 && got[index] == 200 && t.caps().version > Version(2, 0);
                t.go_on(if is_of_2_0 { t.since(3, 0, verdict) } else { verdict })?;
            }
            Ok(())
        });
}

/// These tests are about the driver's compiler, so no mode of compilation puts another in its place.
fn built_by_driver(t: &Ctx, source: &Source) -> Result<Kernel> {
    let program = Program::from_text(t.context(), &source.text)?.built(source)?;
    t.still_alive();
    Ok(program.kernel("test")?)
}

fn from_source(t: &Ctx, [before, parameters, body]: [&str; 3]) -> Result<Kernel> {
    let text = format!("{before}\nkernel void SYM(test)(global uint *out{parameters})\n{{\n{body}\n}}");
    built_by_driver(t, &Unit::new(text).source(t.caps()))
}

fn is_claimed(t: &Ctx, feature: Feature) -> Result<bool> {
    Ok(t.device().number(feature.query.0)? & feature.query.1 != 0)
}

/// What `language.cl` must report.
fn described(caps: &Caps, language: Version) -> [u32; 4] {
    let number = |Version(major, minor)| major.saturating_mul(100).saturating_add(minor.saturating_mul(10));
    [number(language), number(caps.version).min(201), caps.address_bits, caps.images.into()]
}
