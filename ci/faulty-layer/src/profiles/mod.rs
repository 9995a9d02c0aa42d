//! Devices that the specification allows, but that differ from the driver beneath. A test that fails only under one
//! of them assumes too much.

mod absent;
mod commands;
mod images;
mod language;
mod limits;
mod memory;
mod queues;
mod shape;
mod versions;

use crate::ffi::Table;
use shape::Shape;

/// One correct device.
pub struct Profile {
    pub name: &'static str,
    /// How it differs, in one sentence.
    pub description: &'static str,
    /// Each lies on top of those before it.
    parts: &'static [&'static [Part]],
}

type Part = fn(&mut Shape);

impl Profile {
    pub(crate) fn install(&self, table: &mut Table) {
        let mut shape = Shape::new(table);
        self.parts.concat().iter().for_each(|part| part(&mut shape));
        shape.finish();
    }
}

/// What came after OpenCL 1.2, apart from the language, and the device's own extensions do not bring back.
const OF_2_0: &[Part] = &[
    absent::svm,
    absent::float_atomics,
    absent::collectives,
    absent::non_uniform_groups,
    absent::timers,
    images::no_read_write,
    images::no_3d_writes,
    images::none_over_buffers,
];

/// These make or measure work-groups where the layer cannot hold them to a limit.
const UNBOUNDED: &[Part] = &[absent::sub_groups, absent::device_enqueue, absent::suggested_sizes];

const EMBEDDED: &[Part] = &[
    absent::doubles,
    absent::long_atomics,
    absent::longs,
    absent::intermediate_languages,
    images::no_read_write,
    images::no_3d_writes,
    images::none_over_buffers,
    images::embedded_formats,
    limits::embedded,
    versions::embedded,
    versions::opencl_3_0,
];

pub const PROFILES: &[Profile] = &[
    Profile {
        name: "opencl_1_2",
        description: "OpenCL 1.2 with cl_khr_il_program, only the required image formats, and no 3D image writes.",
        parts: &[UNBOUNDED, OF_2_0, &[images::required_formats, limits::images_of_1_2, versions::opencl_1_2]],
    },
    Profile {
        name: "opencl_2_1",
        description: "OpenCL 2.1 with OpenCL C 2.0, and without cl_khr_subgroups.",
        parts: &[&[absent::sub_group_functions, versions::opencl_2_1]],
    },
    Profile {
        name: "embedded",
        description: "The embedded profile of OpenCL 3.0, with its least limits and formats, and no 64-bit integers.",
        parts: &[UNBOUNDED, EMBEDDED],
    },
    Profile {
        name: "no_compiler",
        description: "The embedded device, without a compiler or a linker.",
        parts: &[UNBOUNDED, EMBEDDED, &[absent::compiler]],
    },
    Profile {
        name: "nothing_optional",
        description: "OpenCL 3.0 with no optional feature, and only the extensions that it must list.",
        parts: &[
            UNBOUNDED,
            OF_2_0,
            &[
                absent::strong_atomics,
                absent::long_atomics,
                absent::generic_pointers,
                absent::program_variables,
                absent::pipes,
                absent::doubles,
                absent::halves,
                absent::intermediate_languages,
                absent::out_of_order_queues,
                absent::sub_devices,
                absent::native_kernels,
                images::none,
                versions::opencl_3_0,
            ],
        ],
    },
    Profile {
        name: "least_limits",
        description: "The least limits and formats of the full profile of OpenCL 3.0, such as work-groups of one item.",
        parts: &[
            UNBOUNDED,
            &[
                absent::pipes,
                absent::sub_devices,
                images::required_formats,
                limits::full,
                versions::opencl_3_0,
            ],
        ],
    },
    Profile {
        name: "separate_memory",
        description: "The host sees a buffer, an image or coarse-grain SVM only through a map or a copy.",
        parts: &[&[memory::separate]],
    },
    Profile {
        name: "starts_at_flush",
        description: "A command starts only when its own queue is flushed.",
        parts: &[&[queues::start_at_flush]],
    },
    Profile {
        name: "runs_in_flush",
        description: "Commands start only at a flush, and clFlush returns when they have ended.",
        parts: &[&[queues::run_in_flush]],
    },
];
