//! The names of extensions, and the macros of those that change the language.

use super::{TABLE, defined, expect_none};
use harness::prelude::*;

/// The extensions of Khronos that change OpenCL C, without `cl_khr_`.
const LANGUAGE: &str = "3d_image_writes async_work_group_copy_fence byte_addressable_store depth_images
    device_enqueue_local_arg_types extended_async_copies extended_bit_ops fp16 fp64 gl_msaa_sharing
    global_int32_base_atomics global_int32_extended_atomics int64_base_atomics int64_extended_atomics
    integer_dot_product kernel_clock local_int32_base_atomics local_int32_extended_atomics mipmap_image
    mipmap_image_writes select_fprounding_mode srgb_image_writes subgroup_ballot subgroup_clustered_reduce
    subgroup_extended_types subgroup_named_barrier subgroup_non_uniform_arithmetic subgroup_non_uniform_vote
    subgroup_rotate subgroup_shuffle subgroup_shuffle_relative subgroups work_group_uniform_arithmetic";

/// The others that Khronos has published or that its CTS knows.
const API: &str = "command_buffer command_buffer_multi_device command_buffer_mutable_dispatch
    command_buffer_mutable_memory_commands cooperative_matrix create_command_queue
    d3d10_sharing d3d11_sharing device_uuid dx9_media_sharing egl_event egl_image expect_assume extended_versioning
    external_memory external_memory_android_hardware_buffer external_memory_dma_buf external_memory_opaque_fd
    external_memory_win32 external_semaphore external_semaphore_dx_fence external_semaphore_opaque_fd
    external_semaphore_sync_fd external_semaphore_win32 gl_depth_images gl_event gl_sharing icd icd_unloadable
    il_program image2d_from_buffer initialize_memory pci_bus_info priority_hints semaphore spir
    spirv_extended_debug_info spirv_linkonce_odr spirv_no_integer_wrap_decoration spirv_queries
    suggested_local_work_size terminate_context throttle_hints unified_svm";

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "extension_names",
            "Extensions are separated by spaces, and named as the convention says.",
        )
        .of_queries()
        .spec(TABLE)
        .cost(|()| 1)
        .run(|t, ()| names(t));
    suite
        .test::<()>(
            "compiler_defines_for_extensions",
            "An extension of the language has a macro if and only if the device lists it.",
        )
        .of_queries()
        .spec("OpenCL_C#preprocessor-directives-for-optional-extensions")
        .needs(|()| Need::compiler())
        .cost(|()| 150)
        .run(|t, ()| macros(t));
}

fn names(t: &Ctx) -> Result<()> {
    let text = t.device().info_string(CL_DEVICE_EXTENSIONS)?;
    let names = || text.split(' ').filter(|name| !name.is_empty());
    let spaced = names().filter(|name| name.contains(char::is_whitespace)).map(str::escape_debug);
    t.go_on(expect_none(t, "a separator that is no space", spaced))?;
    let is_embedded = t.probe(|device| device.is_embedded());
    let strange = names().filter(|name| !is_conventional(name, is_embedded));
    let why = "the convention is only encouraged, and an extension may be newer than this suite";
    t.advise(why, expect_none(t, "an unknown or unconventional name", strange))
}

fn is_conventional(name: &str, is_embedded: bool) -> bool {
    match Vec::from_iter(name.splitn(3, '_'))[..] {
        ["cl", "khr", rest] => LANGUAGE.split_whitespace().chain(API.split_whitespace()).any(|it| it == rest),
        ["cles", "khr", "int64" | "2d_image_array_writes"] => is_embedded,
        ["cl", vendor, rest] => !vendor.is_empty() && !rest.is_empty(),
        _ => false,
    }
}

fn macros(t: &Ctx) -> Result<()> {
    let mut all = Vec::from_iter(LANGUAGE.split_whitespace().map(|name| format!("cl_khr_{name}")));
    all.extend(t.caps().extensions.get("cles_khr_int64").cloned());
    let all = Vec::from_iter(all.iter().map(String::as_str));
    let (listed, absent): (Vec<&str>, Vec<&str>) = all.iter().partition(|name| t.caps().has_extension(name));
    let pragma = |name, state| format!("#pragma OPENCL EXTENSION {name} : {state}\n");
    let pragmas =
        listed.iter().flat_map(|name| ["enable", "disable", "enable"].map(|state| pragma(name, state)));
    let defined = defined(t, &String::from_iter(pragmas), &all)?;
    t.go_on(expect_none(t, "listed without a macro", listed.iter().filter(|name| !defined.contains(name))))?;
    expect_none(t, "a macro without the extension", absent.iter().filter(|name| defined.contains(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_or_misplaced_name_is_found() {
        assert!(
            ["cl_khr_fp64", "cl_acme_x", "cles_khr_int64"].iter().all(|name| is_conventional(name, true))
        );
        let wrong = ["cl_khr_fp65", "cl_acme", "cl__x", "acme_x_y", "cles_khr_int64"];
        assert!(!wrong.iter().any(|name| is_conventional(name, false)));
    }
}
