//! The list of OpenCL C features as a whole. `feature_macro` has those that one query claims.

use super::{defined, expect_none};
use harness::{cl::Image, device::Version, prelude::*};

const PREFIX: &str = "__opencl_c_";

/// A feature, and one that must come with it.
const IMPLIED: [(&str, &str); 5] = [
    ("3d_image_writes", "images"),
    ("read_write_images", "images"),
    ("pipes", "generic_address_space"),
    ("device_enqueue", "generic_address_space"),
    ("device_enqueue", VARIABLES),
];
const VARIABLES: &str = "program_scope_global_variables";

/// What OpenCL C 2.0 has on every device, and on one with images.
const OF_2_0: [&str; 2] = [
    "atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices device_enqueue
     generic_address_space pipes program_scope_global_variables work_group_collective_functions",
    "3d_image_writes read_write_images",
];

pub fn register(suite: &mut Suite) {
    let need = |(): ()| Need::opencl(3, 0) & Need::opencl_c(3, 0) & Need::compiler();
    suite
        .test::<()>("features_macro_coupling", "A listed feature comes with those that it requires.")
        .of_queries()
        .spec("OpenCL_C#features")
        .needs(need)
        .cost(|()| 1)
        .run(|t, ()| coupling(t));
    suite
        .test::<()>(
            "feature_list",
            "Each listed feature has a macro, and the list agrees with the other claims.",
        )
        .of_queries()
        .spec("OpenCL_C#features")
        .needs(need)
        .cost(|()| 150)
        .run(|t, ()| list(t));
}

fn is_listed(t: &Ctx, feature: &str) -> bool {
    t.caps().opencl_c_features.contains(&format!("{PREFIX}{feature}"))
}

fn coupling(t: &Ctx) -> Result<()> {
    for (feature, required) in IMPLIED {
        let holds = !is_listed(t, feature) || is_listed(t, required);
        let verdict = t.expect(holds, format_args!("{feature} is listed without {required}"));
        // That rule came with edition 3.0.11.
        t.go_on(if required == VARIABLES { t.since(3, 1, verdict) } else { verdict })?;
    }
    if Version::find(&t.device().info_string(CL_DEVICE_OPENCL_C_VERSION)?) < Some(Version(2, 0)) {
        return Ok(());
    }
    let required = OF_2_0[..=usize::from(t.caps().images)].iter().flat_map(|names| names.split_whitespace());
    expect_none(t, "OpenCL C 2.0 without its features", required.filter(|feature| !is_listed(t, feature)))
}

/// The features that no single core query claims, and whether the device has them.
fn claims(t: &Ctx) -> Result<Vec<(&'static str, bool)>> {
    let caps = t.caps();
    let writes_3d =
        caps.images && !Image::formats(t.context(), CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE3D)?.is_empty();
    let mut claims = vec![("int64", caps.int64), ("3d_image_writes", writes_3d)];
    if caps.has_extension("cl_khr_integer_dot_product") {
        let inputs = t.device().number(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR)?;
        claims.extend([
            (
                "integer_dot_product_input_4x8bit",
                inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR != 0,
            ),
            (
                "integer_dot_product_input_4x8bit_packed",
                inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR != 0,
            ),
        ]);
    }
    claims.push(("ext_image_unorm_int_2_101010", caps.has_extension("cl_ext_image_unorm_int_2_101010")));
    Ok(claims)
}

fn list(t: &Ctx) -> Result<()> {
    let (claims, listed) = (claims(t)?, &t.caps().opencl_c_features);
    let unlike = claims.iter().filter(|claim| is_listed(t, claim.0) != claim.1).map(|claim| claim.0);
    t.go_on(expect_none(t, "the list is unlike the claims", unlike))?;
    let mut all = listed.clone();
    all.extend(claims.iter().map(|claim| format!("{PREFIX}{}", claim.0)));
    let all = Vec::from_iter(all.iter().map(String::as_str));
    let defined = defined(t, "", &all)?;
    t.go_on(expect_none(
        t,
        "listed without a macro",
        listed.iter().filter(|name| !defined.contains(&&***name)),
    ))?;
    expect_none(t, "a macro that is not listed", defined.iter().filter(|name| !listed.contains(**name)))
}
