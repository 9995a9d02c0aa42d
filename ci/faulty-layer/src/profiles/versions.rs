//! Older versions of OpenCL. Each takes away what the next one brought.

use super::{
    language::{ENTRY, expand},
    shape::{Shape, failed},
};
use crate::ffi::{Call, calls::*, cl::*};
use std::ops::RangeInclusive;

/// The extensions and features that a profile knows how to keep true. An older device lists no others.
const KNOWN: &str = "cl_khr_{icd,byte_addressable_store,fp16,fp64,il_program,suggested_local_work_size}
    cl_khr_{global,local}_int32_{base,extended}_atomics cl_khr_int64_{base,extended}_atomics cl_ext_float_atomics
    cl_khr_{3d_image_writes,depth_images,image2d_from_buffer}
    __opencl_c_{3d_image_writes,images,read_write_images,fp64,int64,pipes,subgroups,device_enqueue}
    __opencl_c_atomic_{order_acq_rel,order_seq_cst,scope_device,scope_all_devices}
    __opencl_c_{generic_address_space,program_scope_global_variables,work_group_collective_functions}";

/// The queries of `cl_ext_float_atomics` for float, double and half.
pub const FLOAT_ATOMICS: RangeInclusive<u32> = 0x4231..=0x4233;

/// `CL_DEVICE_UUID` to `CL_DEVICE_NODE_MASK`, which lie among the queries of 3.0.
const IDENTITY: RangeInclusive<u32> = 0x106a..=0x106e;

/// Names the version, and fails the build of a program for which `is_too_new` holds.
fn claim(shape: &mut Shape, [major, minor]: [u32; 2], opencl_c: &str, is_too_new: &str) {
    let version = format!("OpenCL {major}.{minor} clverdict");
    shape.text::<PlatformInfo>(CL_PLATFORM_VERSION, &version);
    shape.text::<DeviceInfo>(CL_DEVICE_VERSION, &version);
    shape.text::<DeviceInfo>(CL_DEVICE_OPENCL_C_VERSION, &format!("OpenCL C {opencl_c} "));
    shape.language.add(&format!("#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {major}{minor}0"));
    shape
        .language
        .add(&format!("#if {is_too_new}\n#error the device lacks this version of OpenCL C\n#endif"));
}

fn before_3_1(shape: &mut Shape) {
    let known = expand(KNOWN);
    shape.language.unlist_if(move |name| known.iter().all(|known| known != name));
    shape.lack("CL_VERSION_3_1", "");
    shape.unknown::<DeviceInfo>(|name| {
        IDENTITY.contains(&name)
            || name > CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED && !FLOAT_ATOMICS.contains(&name)
    });
    shape.refuse_if(CL_INVALID_VALUE, |c: &SetExecInfo| c.kernel != 0 && (c.value == 0 || c.size == 0));
    shape.refuse_if(CL_INVALID_ARG_SIZE, |c: &SetArg| c.kernel != 0 && c.size == 0);
}

fn before_3_0(shape: &mut Shape) {
    before_3_1(shape);
    shape.language.unlist_if(|name| name.starts_with("__opencl_c_"));
    shape.lack("CL_VERSION_3_0", "memory_scope_all_devices");
    shape.unknown::<DeviceInfo>(|name| name >= CL_DEVICE_NUMERIC_VERSION && !FLOAT_ATOMICS.contains(&name));
    shape.unknown::<PlatformInfo>(|name| {
        [CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_EXTENSIONS_WITH_VERSION].contains(&name)
    });
    shape.unknown::<QueueInfo>(|name| name == CL_QUEUE_PROPERTIES_ARRAY);
    shape.unknown::<MemInfo>(|name| name == CL_MEM_PROPERTIES);
    shape.unknown::<SamplerInfo>(|name| name == CL_SAMPLER_PROPERTIES);
    shape.hook(|c: CreateBufferWithProperties| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateImageWithProperties| failed(c.code, CL_INVALID_OPERATION));
    shape.refuse::<SetContextDestructor>();
    // These came with 2.2.
    shape.unknown::<ProgramInfo>(|name| name > CL_PROGRAM_IL);
    shape.refuse::<SetConstant>();
    shape.refuse::<SetProgramDestructor>();
}

/// A device that lacks an optional feature cannot compile OpenCL C 2.0, so every one here does without.
pub fn opencl_3_0(shape: &mut Shape) {
    const PACKED: u32 = 3 << 22;
    before_3_1(shape);
    claim(shape, [3, 0], "1.2", "__OPENCL_C_VERSION__ == 200 || __OPENCL_C_VERSION__ > 300");
    shape.number::<DeviceInfo>(&[CL_DEVICE_NUMERIC_VERSION], |_| PACKED.into());
    shape.number::<PlatformInfo>(&[CL_PLATFORM_NUMERIC_VERSION], |_| PACKED.into());
    shape.rewrite::<DeviceInfo>(&[CL_DEVICE_OPENCL_C_ALL_VERSIONS], |all| {
        let is_kept = |version: u32| version >> 22 == 1 || version == PACKED;
        let entries = all.as_chunks::<ENTRY>().0.iter();
        entries
            .filter(|&&[a, b, c, d, ..]| is_kept(u32::from_ne_bytes([a, b, c, d])))
            .flatten()
            .copied()
            .collect()
    });
}

pub fn opencl_2_1(shape: &mut Shape) {
    before_3_0(shape);
    claim(shape, [2, 1], "2.0", "__OPENCL_C_VERSION__ > 200");
    shape.text::<DeviceInfo>(CL_DEVICE_IL_VERSION, "SPIR-V_1.0");
}

/// The optional features of 3.0 must be gone already. The queries about intermediate languages stay, since
/// `cl_khr_il_program` has the same numbers.
pub fn opencl_1_2(shape: &mut Shape) {
    before_3_0(shape);
    claim(shape, [1, 2], "1.2", "__OPENCL_C_VERSION__ > 120");
    shape.lack("CL_VERSION_2_0", "");
    shape.text::<DeviceInfo>(CL_DEVICE_IL_VERSION, "SPIR-V_1.0");
    shape.unknown::<DeviceInfo>(|name| name > CL_DEVICE_PRINTF_BUFFER_SIZE && name != CL_DEVICE_IL_VERSION);
    shape.unknown::<PlatformInfo>(|name| name == CL_PLATFORM_HOST_TIMER_RESOLUTION);
    shape.unknown::<QueueInfo>(|name| name > CL_QUEUE_PROPERTIES);
    shape.unknown::<MemInfo>(|name| name == CL_MEM_USES_SVM_POINTER);
    shape.unknown::<BuildInfo>(|name| name == CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    shape.unknown::<ProfilingInfo>(|name| name == CL_PROFILING_COMMAND_COMPLETE);
    shape.hook(|c: CreateQueueWithProperties| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateSamplerWithProperties| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreatePipe| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CreateProgramFromIl| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|c: CloneKernel| failed(c.code, CL_INVALID_OPERATION));
    shape.refuse_if(CL_INVALID_VALUE, |c: &ImageFormats| c.flags & CL_MEM_KERNEL_READ_AND_WRITE != 0);
    shape.hook(|c: Launch| match () {
        () if !(1..=3).contains(&c.dimensions) => c.forward(),
        () if c.global.is_null() || c.global.read(c.dimensions as usize).contains(&0) => {
            CL_INVALID_GLOBAL_WORK_SIZE
        }
        () if c.local.is_null() && super::limits::required_group(&c).is_some() => CL_INVALID_WORK_GROUP_SIZE,
        () => c.forward(),
    });
}

pub fn embedded(shape: &mut Shape) {
    shape.text::<PlatformInfo>(CL_PLATFORM_PROFILE, "EMBEDDED_PROFILE");
    shape.text::<DeviceInfo>(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    shape.language.add("#define __EMBEDDED_PROFILE__ 1");
}
