//! The rules for the features that OpenCL 3.0 made optional, and for those that 3.1 requires.

use super::{Age, Rule, rule};
use crate::claims::asking::*;
use harness::{device::Version, prelude::*};

const OF_3_0: Age = Age::From(3, 0);
const WRITING: [u64; 3] = [CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE];

pub const RULES: &[Rule] = &[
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
