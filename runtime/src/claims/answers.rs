//! Rules about the answers to several queries, of the device and its platform.

use super::{TABLE, asking::*};
use crate::table::Row;
use harness::{
    device::{Probe, Query, Version},
    prelude::*,
};

/// It gives `None` if a query that it needs has no answer.
type Holds = fn(&Probe) -> Option<bool>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Age {
    /// It applies to devices of this version and later ones.
    From(u32, u32),
    /// It came with a late edition of OpenCL 3.0.
    Late,
    /// The specification does not state it, for this reason.
    Open(&'static str),
}

type Rule = Row<(Age, &'static str, Holds)>;

const fn rule(name: &'static str, age: Age, words: &'static str, holds: Holds) -> Rule {
    Row(name, (age, words, holds))
}

const ALWAYS: Age = Age::From(1, 2);
const OF_3_0: Age = Age::From(3, 0);
const NEAREST_AND_NAN: u64 = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
const WRITING: [u64; 3] = [CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE];

const RULES: &[Rule] = &[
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
    rule(
        "pipes",
        OF_3_0,
        "pipes come with their limits and generic pointers, and the limits with them",
        |d| {
            let support = has(d, CL_DEVICE_PIPE_SUPPORT)?;
            let limits = [
                CL_DEVICE_MAX_PIPE_ARGS,
                CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
                CL_DEVICE_PIPE_MAX_PACKET_SIZE,
            ];
            Some(are_all(d, &limits, support)? && (!support || d.caps.generic_address_space))
        },
    ),
    rule(
        "device_queues",
        OF_3_0,
        "a default queue can be replaced only where there are queues on the device",
        |d| {
            let bits = number(d, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)?;
            Some(bits == 0 || bits & CL_DEVICE_QUEUE_SUPPORTED != 0)
        },
    ),
    rule("variables", OF_3_0, "a device without program-scope variables prefers none", |d| {
        Some(d.caps.program_scope_variables || !has(d, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE)?)
    }),
    rule("il_program", OF_3_0, "cl_khr_il_program comes with SPIR-V", |d| {
        Some(!lists(d, "il_program") || d.caps.il_version.contains("SPIR-V"))
    }),
    rule(
        "image_from_buffer",
        OF_3_0,
        "cl_khr_image2d_from_buffer comes with its alignments, and they with it",
        |d| {
            agree(
                d,
                "cl_khr_image2d_from_buffer",
                &[CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT],
            )
        },
    ),
    rule("read_write_formats", OF_3_0, "read-write images come with formats, and those with them", |d| {
        let kinds = Vec::from_iter(CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE1D_BUFFER);
        Some(formats(d, &WRITING[2..], &kinds)?.is_empty() != d.caps.read_write_images)
    }),
    rule("depth_formats", OF_3_0, "cl_khr_depth_images comes with depth formats, and they with it", |d| {
        let all =
            formats(d, &[CL_MEM_READ_ONLY, WRITING[0], WRITING[1], WRITING[2]], &[CL_MEM_OBJECT_IMAGE2D])?;
        Some(all.iter().any(|format| format[0] == CL_DEPTH) == lists(d, "depth_images"))
    }),
    rule("written_3d_formats", OF_3_0, "cl_khr_3d_image_writes comes with formats, and they with it", |d| {
        Some(formats(d, &WRITING, &[CL_MEM_OBJECT_IMAGE3D])?.is_empty() != lists(d, "3d_image_writes"))
    }),
    rule(
        "opencl_3_1",
        Age::From(3, 1),
        "OpenCL 3.1 has sub-groups, SPIR-V 1.4, its language and extensions",
        |d| {
            let extensions = "device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types \
                          subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size";
            let has_spirv = (0..=4).all(|minor| d.caps.il_version.contains(&format!("SPIR-V_1.{minor}")));
            let compiles = has_spirv && d.caps.opencl_c_versions.contains(&Version(3, 1));
            Some(
                d.caps.sub_groups
                    && lists(d, extensions)
                    && (compiles || !has(d, CL_DEVICE_COMPILER_AVAILABLE)?),
            )
        },
    ),
];

params! { struct P { rule: Rule = RULES.iter().copied() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_answers",
            "The answers of a device and its platform suit its version and each other.",
        )
        .of_queries()
        .spec(TABLE)
        .also_checks(&["OpenCL_API#required-opencl-extensions"])
        .needs(|p| {
            let is_common =
                Need::that("a device that is not custom", |caps| caps.kind != CL_DEVICE_TYPE_CUSTOM);
            is_common.condition()
                & if let Age::From(major, minor) = p.rule.1.0 {
                    Need::opencl(major, minor)
                } else {
                    Need::nothing()
                }
        })
        .cost(|_| 1)
        .run(|t, P { rule: Row(_, (age, words, holds)) }| {
            let holds = t
                .probe(holds)
                .with_context(|| format!("a query has no answer: for the rule that {words}"))?;
            let verdict = t.expect(holds, format_args!("the answers: they break the rule that {words}"));
            match age {
                Age::From(..) => verdict,
                Age::Late => t.since(3, 1, verdict),
                Age::Open(why) => t.advise(why, verdict),
            }
        });
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::Caps;

    #[test]
    fn every_rule_can_be_broken() {
        let caps = Caps { images: true, extensions: ["cl_khr_il_program".into()].into(), ..Caps::default() };
        let answer = |query| {
            Some(match query {
                Query::Device(CL_DEVICE_PROFILE | CL_DEVICE_VERSION | CL_DEVICE_OPENCL_C_VERSION) => {
                    b"FULL\0".into()
                }
                Query::Device(CL_DEVICE_LINKER_AVAILABLE) => vec![0; 4],
                Query::Device(CL_DEVICE_SINGLE_FP_CONFIG) => CL_FP_DENORM.to_ne_bytes().into(),
                Query::Device(_) => 6_u64.to_ne_bytes().into(),
                Query::Platform(_) => b"cl_khr_fp16\0".into(),
                _ => bytemuck::pod_collect_to_vec(&[CL_DEPTH, CL_FLOAT]),
            })
        };
        for Row(name, (_, _, holds)) in RULES {
            assert_eq!(holds(&Probe::new(&caps, &answer)), Some(false), "{name}");
        }
    }
}
