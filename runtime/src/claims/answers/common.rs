//! The rules for devices of every version.

use super::{Age, Rule, rule};
use crate::claims::asking::*;
use harness::{
    device::{Query, Version},
    prelude::*,
};

const ALWAYS: Age = Age::From(1, 2);
const NEAREST_AND_NAN: u64 = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;

pub const RULES: &[Rule] = &[
    rule("type", Age::Late, "a device has one type, which is not the default", |d| {
        Some(d.caps.kind.count_ones() == 1 && d.caps.kind != CL_DEVICE_TYPE_DEFAULT)
    }),
    rule("profile", ALWAYS, "the device and its platform name one of the two profiles", |d| {
        let names = [text(d, CL_DEVICE_PROFILE)?, d.text(Query::Platform(CL_PLATFORM_PROFILE))?];
        Some(names.iter().all(|name| ["FULL_PROFILE", "EMBEDDED_PROFILE"].contains(&&**name)))
    }),
    rule("tools", ALWAYS, "the full profile has a compiler, and a compiler comes with a linker", |d| {
        Some(if has(d, CL_DEVICE_COMPILER_AVAILABLE)? {
            has(d, CL_DEVICE_LINKER_AVAILABLE)?
        } else {
            !is_full(d)?
        })
    }),
    rule("version_text", ALWAYS, "a version reads `OpenCL MAJOR.MINOR `, and then anything", |d| {
        let texts = [text(d, CL_DEVICE_VERSION)?, d.text(Query::Platform(CL_PLATFORM_VERSION))?];
        Some(texts.iter().all(|text| version_after("OpenCL ", text).is_some()))
    }),
    rule("language_text", ALWAYS, "the language reads `OpenCL C MAJOR.MINOR `, and suits the device", |d| {
        let least = if d.caps.version.0 == 2 { Version(2, 0) } else { Version(1, 2) };
        let named = version_after("OpenCL C ", &text(d, CL_DEVICE_OPENCL_C_VERSION)?);
        Some(!has(d, CL_DEVICE_COMPILER_AVAILABLE)? || named >= Some(least))
    }),
    rule("kernels", ALWAYS, "a device executes OpenCL kernels", |d| {
        Some(number(d, CL_DEVICE_EXECUTION_CAPABILITIES)? & CL_EXEC_KERNEL != 0)
    }),
    rule("item_sizes", ALWAYS, "each dimension takes at least one work-item", |d| {
        let sizes = d.list::<usize>(Query::Device(CL_DEVICE_MAX_WORK_ITEM_SIZES))?;
        Some(
            sizes.len() as u64 >= number(d, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?.max(3)
                && !sizes.contains(&0),
        )
    }),
    rule("least_limits", ALWAYS, "the limits are at least those of the embedded profile", |d| {
        let images = u64::from(d.caps.images);
        let least = [
            (CL_DEVICE_MAX_COMPUTE_UNITS, 1),
            (CL_DEVICE_MAX_WORK_GROUP_SIZE, 1),
            (CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1_000_000),
            (CL_DEVICE_MAX_PARAMETER_SIZE, 256),
            (CL_DEVICE_MEM_BASE_ADDR_ALIGN, 512),
            (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 1000),
            (CL_DEVICE_MAX_CONSTANT_ARGS, 4),
            (CL_DEVICE_LOCAL_MEM_SIZE, 1000),
            (CL_DEVICE_MAX_READ_IMAGE_ARGS, 8 * images),
            (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, images),
            (CL_DEVICE_MAX_SAMPLERS, 8 * images),
        ];
        least.into_iter().try_fold(true, |all, (query, least)| Some(all && number(d, query)? >= least))
    }),
    rule(
        "alignment",
        Age::Open("only its minimum is given"),
        "the alignment of sub-buffers is a power of two",
        |d| Some(number(d, CL_DEVICE_MEM_BASE_ADDR_ALIGN)?.is_power_of_two()),
    ),
    rule("float", ALWAYS, "single precision has the rounding and the values of its profile", |d| {
        let bits = number(d, CL_DEVICE_SINGLE_FP_CONFIG)?;
        let rounds = bits & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO) != 0;
        Some(if is_full(d)? { bits & NEAREST_AND_NAN == NEAREST_AND_NAN } else { rounds })
    }),
    rule(
        "double",
        ALWAYS,
        "cl_khr_fp64 comes with its minimum and its vector widths, and they with it",
        |d| {
            let directed = if d.caps.version.0 < 2 { CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF } else { 0 };
            let (bits, least) = (
                number(d, CL_DEVICE_DOUBLE_FP_CONFIG)?,
                NEAREST_AND_NAN | CL_FP_FMA | CL_FP_DENORM | directed,
            );
            let widths = [CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE];
            Some(
                agree(d, "cl_khr_fp64", &widths)?
                    && if d.caps.fp64 { bits & least == least } else { bits == 0 },
            )
        },
    ),
    rule("half", ALWAYS, "cl_khr_fp16 comes with its minimum and its vector widths, and they with it", |d| {
        let suffices = |bits| bits & CL_FP_ROUND_TO_ZERO != 0 || bits & NEAREST_AND_NAN == NEAREST_AND_NAN;
        let widths = [CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF];
        let is_sound = !d.caps.has_extension("cl_khr_fp16") || suffices(number(d, CL_DEVICE_HALF_FP_CONFIG)?);
        Some(is_sound && agree(d, "cl_khr_fp16", &widths)?)
    }),
    rule("core_extensions", ALWAYS, "the extensions that became part of the version are listed", |d| {
        let of_2_0 = d.caps.version.0 != 2
            || !d.caps.images
            || lists(d, "3d_image_writes depth_images image2d_from_buffer");
        let atomics = "global_int32_base_atomics global_int32_extended_atomics local_int32_base_atomics \
                       local_int32_extended_atomics";
        Some(of_2_0 && lists(d, "byte_addressable_store") && lists(d, atomics))
    }),
    rule(
        "platform_extensions",
        Age::Open("the newest text asks only the converse"),
        "the device has the platform's extensions of the kernel language",
        |d| {
            let is_of_language =
                |name: &&str| ["atomics", "_fp", "image_writes", "_store"].iter().any(|it| name.contains(it));
            let listed = d.text(Query::Platform(CL_PLATFORM_EXTENSIONS))?;
            Some(listed.split(' ').filter(is_of_language).all(|name| d.caps.has_extension(name)))
        },
    ),
];
