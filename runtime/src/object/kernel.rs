//! Every query of a kernel, in every form.

use super::{
    WORD,
    forms::{
        Answer::{self, *},
        Form, check, queries,
    },
};
use crate::is_online;
use harness::{cl::object, prelude::*};

axis! {
    /// `SoleDevice` makes the work-group queries with NULL as the device.
    enum About {
        Kernel = "kernel", Group = "group", SoleDevice = "sole_device", SubGroups = "sub_groups", Argument = "argument",
    }
}
params! { struct P { about: About, form: Form } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("kernel_query", "A kernel answers each query alike, whichever of the pointers are NULL.")
        .impact(|p| p.form.impact())
        .spec("OpenCL_API#clGetKernelInfo")
        .also_checks(&[
            "OpenCL_API#clGetKernelWorkGroupInfo",
            "OpenCL_API#clGetKernelSubGroupInfo",
            "OpenCL_API#clGetKernelArgInfo",
        ])
        .needs(|p| (Need::opencl(2, 1) & Need::sub_groups()).when(p.about == About::SubGroups))
        .kernel(|_| {
            Unit::new("kernel void SYM(test)(global int *out) { *out = 1; }").option("-cl-kernel-arg-info")
        })
        .cost(|_| 1)
        .also_wimpy(|_| true)
        .run(run);
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let kernel = t.kernel()?;
    let of_group = queries![
        CL_KERNEL_WORK_GROUP_SIZE => Sized(WORD), CL_KERNEL_COMPILE_WORK_GROUP_SIZE => Answer::of([0_usize; 3]),
        CL_KERNEL_LOCAL_MEM_SIZE => Sized(8), CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Sized(WORD),
        CL_KERNEL_PRIVATE_MEM_SIZE => Sized(8),
    ];
    match p.about {
        About::Kernel => {
            let all = queries![
                CL_KERNEL_FUNCTION_NAME => Text, CL_KERNEL_NUM_ARGS => Answer::of(1_u32),
                CL_KERNEL_REFERENCE_COUNT => Sized(4), CL_KERNEL_CONTEXT => Answer::of(t.context().raw() as usize),
                CL_KERNEL_PROGRAM => Sized(WORD), CL_KERNEL_ATTRIBUTES => Text,
            ];
            check(t, p.form, &kernel, all)
        }
        About::Group => check(t, p.form, &kernel.group_info(), of_group),
        About::SoleDevice => check(t, p.form, &object::sole_group_info(&kernel), of_group),
        About::SubGroups => {
            let of_range = queries![
                CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => Sized(WORD),
                CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => Answer::of(1_usize),
            ];
            check(t, p.form, &object::sub_group_info(&kernel, &[1]), of_range)?;
            let all = queries![
                CL_KERNEL_MAX_NUM_SUB_GROUPS => Sized(WORD), CL_KERNEL_COMPILE_NUM_SUB_GROUPS => Answer::of(0_usize),
            ];
            check(t, p.form, &object::sub_group_info(&kernel, &[]), all)
        }
        About::Argument if !is_online(t.settings()) => Err(t.skip("needs a program from source")),
        About::Argument => {
            let all = queries![
                CL_KERNEL_ARG_ADDRESS_QUALIFIER => Sized(4), CL_KERNEL_ARG_ACCESS_QUALIFIER => Sized(4),
                CL_KERNEL_ARG_TYPE_NAME => Text, CL_KERNEL_ARG_TYPE_QUALIFIER => Sized(8), CL_KERNEL_ARG_NAME => Text,
            ];
            check(t, p.form, &object::argument_info(&kernel, 0), all)
        }
    }
}
