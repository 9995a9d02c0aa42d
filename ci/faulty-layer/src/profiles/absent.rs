//! Optional features. Each function takes one away: from the queries, the calls and the compiler.

use super::{
    language::expand,
    limits,
    shape::{Shape, failed},
    versions::FLOAT_ATOMICS,
};
use crate::{
    ffi::{Call, Handle, Out, Query, calls::*, cl::*},
    inject::ragged,
};

const DOUBLE_ATOMICS: u32 = *FLOAT_ATOMICS.start() + 1;

pub fn svm(shape: &mut Shape) {
    shape.zero(&[CL_DEVICE_SVM_CAPABILITIES]);
    shape.number::<MemInfo>(&[CL_MEM_USES_SVM_POINTER], |_| 0);
    shape.hook(|_: SvmAlloc| 0);
    shape.hook(|_: SvmFree| ());
    shape.refuse::<SetArgSvm>();
    shape.refuse::<SetExecInfo>();
    shape.refuse::<SvmCopy>();
    shape.refuse::<SvmFill>();
    shape.refuse::<SvmMap>();
    shape.refuse::<SvmUnmap>();
    shape.refuse::<SvmMigrate>();
    shape.refuse::<SvmEnqueueFree>();
}

/// Leaves relaxed atomics and acq_rel fences, both at work-group scope.
pub fn strong_atomics(shape: &mut Shape) {
    const LEAST: u64 = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    shape.number::<DeviceInfo>(&[CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES], |_| LEAST);
    shape.number::<DeviceInfo>(&[CL_DEVICE_ATOMIC_FENCE_CAPABILITIES], |_| {
        LEAST | CL_DEVICE_ATOMIC_ORDER_ACQ_REL
    });
    shape.lack(
        "__opencl_c_atomic_{order_acq_rel,order_seq_cst,scope_device,scope_all_devices}",
        "memory_order_seq_cst memory_scope_{device,all_devices,all_svm_devices}",
    );
    shape.language.add(include_str!("relaxed.cl"));
    let families = [
        "atomic_{load,flag_test_and_set,flag_clear}",
        "atomic_{store,exchange} atomic_fetch_{add,sub,or,xor,and,min,max}",
        "atomic_compare_exchange_{strong,weak}",
    ];
    for (operands, functions) in (1..).zip(families) {
        shape.language.forbid(functions);
        for name in expand(functions) {
            let name = format!("{name}_explicit");
            let define = |name: &str| format!("#define {name}(...) CLV_WEAK{operands}({name}, __VA_ARGS__)");
            // PoCL's headers rename a built-in with a macro.
            let (renamed, plain) = (define(&format!("_cl_{name}")), define(&name));
            shape.language.add(&format!("#ifdef {name}\n{renamed}\n#else\n{plain}\n#endif"));
        }
    }
}

/// With 64-bit addresses, that includes the atomic types of an address's size.
pub fn long_atomics(shape: &mut Shape) {
    shape.lack(
        "cl_khr_int64_{base,extended}_atomics __opencl_c_ext_fp64_{global,local}_atomic_{add,min_max}",
        "atomic_{long,ulong,double,size_t,ptrdiff_t,intptr_t,uintptr_t}",
    );
    shape.zero(&[DOUBLE_ATOMICS]);
}

pub fn float_atomics(shape: &mut Shape) {
    let macros = "__opencl_c_ext_fp{16,32,64}_{global,local}_atomic_{add,min_max,load_store}";
    shape.lack(&format!("cl_ext_float_atomics {macros}"), "atomic_half");
    shape.unknown::<DeviceInfo>(|name| FLOAT_ATOMICS.contains(&name));
}

pub fn longs(shape: &mut Shape) {
    shape.lack(
        "__opencl_c_int64",
        "{,as_}{long,ulong}{,2,3,4,8,16} convert_{long,ulong}{,2,3,4,8,16}{,_sat} {LONG_MIN,LONG_MAX,ULONG_MAX}",
    );
}

pub fn doubles(shape: &mut Shape) {
    shape.lack("cl_khr_fp64 __opencl_c_fp64", "{,as_,convert_}double{,2,3,4,8,16}");
    shape.zero(&[
        CL_DEVICE_DOUBLE_FP_CONFIG,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
    ]);
}

/// `half` itself stays, as a type to point to.
pub fn halves(shape: &mut Shape) {
    shape.lack("cl_khr_fp16", "half{2,3,4,8,16} {as,convert}_half{,2,3,4,8,16}");
    shape.zero(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF]);
    shape.unknown::<DeviceInfo>(|name| name == CL_DEVICE_HALF_FP_CONFIG);
}

pub fn generic_pointers(shape: &mut Shape) {
    shape.lack("__opencl_c_generic_address_space", "{,__}generic to_{global,local,private} get_fence");
    shape.zero(&[CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT]);
}

pub fn program_variables(shape: &mut Shape) {
    shape.lack("__opencl_c_program_scope_global_variables", "");
    shape.zero(&[CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE]);
    shape.number::<BuildInfo>(&[CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE], |_| 0);
}

pub fn pipes(shape: &mut Shape) {
    shape.lack("__opencl_c_pipes", "pipe reserve_id_t");
    shape.zero(&[
        CL_DEVICE_PIPE_SUPPORT,
        CL_DEVICE_MAX_PIPE_ARGS,
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
        CL_DEVICE_PIPE_MAX_PACKET_SIZE,
    ]);
    shape.hook(|c: CreatePipe| failed(c.code, CL_INVALID_OPERATION));
    shape.hook(|_: PipeInfo| CL_INVALID_MEM_OBJECT);
}

/// The functions of this prefix that work-groups and sub-groups have alike.
fn collectives_of(group: &str) -> String {
    format!("{group}_{{all,any,broadcast}} {group}_{{reduce,scan_inclusive,scan_exclusive}}_{{add,min,max}}")
}

pub fn collectives(shape: &mut Shape) {
    shape.lack("__opencl_c_work_group_collective_functions", &collectives_of("work_group"));
    shape.zero(&[CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT]);
}

/// OpenCL 2.1 has sub-groups, but its OpenCL C has their functions only with an extension.
pub fn sub_group_functions(shape: &mut Shape) {
    shape.lack("cl_khr_subgroups __opencl_c_subgroups", &collectives_of("sub_group"));
    shape.language.forbid(
        "get_{,max_}sub_group_size get_{,enqueued_}num_sub_groups get_sub_group_{,local_}id sub_group_barrier
        memory_scope_sub_group get_kernel_{sub_group_count,max_sub_group_size}_for_ndrange",
    );
}

pub fn sub_groups(shape: &mut Shape) {
    sub_group_functions(shape);
    shape.zero(&[CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS]);
    shape.refuse::<SubGroupInfo>();
}

pub fn non_uniform_groups(shape: &mut Shape) {
    shape.zero(&[CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT]);
    shape.refuse_if(CL_INVALID_WORK_GROUP_SIZE, |c: &Launch| {
        limits::sizes(c)
            .is_some_and(|(global, local)| global.iter().zip(local).any(|(&all, one)| ragged(all, one)))
    });
    limits::choose_groups(shape, 256, [256; 3]);
}

pub fn device_enqueue(shape: &mut Shape) {
    shape.lack(
        "__opencl_c_device_enqueue",
        "enqueue_{kernel,marker} get_default_queue {queue,ndrange,clk_event}_t",
    );
    shape.zero(&[
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
        CL_DEVICE_MAX_ON_DEVICE_QUEUES,
        CL_DEVICE_MAX_ON_DEVICE_EVENTS,
    ]);
    shape.hook(|c: CreateQueueWithProperties| queue_without(CL_QUEUE_ON_DEVICE, c.forward(), c.code));
    shape.refuse::<SetDefaultQueue>();
    shape.hook(|query: QueueInfo| match query.name {
        CL_QUEUE_DEVICE_DEFAULT if query.queue != 0 => query.reply().give(&[0; size_of::<Handle>()]),
        _ => query.forward(),
    });
    shape.hook(|query: ProfilingInfo| match query.name {
        CL_PROFILING_COMMAND_COMPLETE => ProfilingInfo { name: CL_PROFILING_COMMAND_END, ..query }.forward(),
        _ => query.forward(),
    });
}

pub fn out_of_order_queues(shape: &mut Shape) {
    const BIT: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    shape.number::<DeviceInfo>(&[CL_DEVICE_QUEUE_ON_HOST_PROPERTIES], |all| all & !BIT);
    shape.hook(|c: CreateQueue| queue_without(BIT, c.forward(), c.code));
    shape.hook(|c: CreateQueueWithProperties| queue_without(BIT, c.forward(), c.code));
}

/// Takes back a new queue that has this property. The driver has had its say on all other mistakes.
fn queue_without(property: u64, queue: Handle, code: Out<i32>) -> Handle {
    if QueueInfo::ask::<u64>(queue, CL_QUEUE_PROPERTIES).is_none_or(|all| all & property == 0) {
        return queue;
    }
    ReleaseQueue { queue }.forward();
    failed(code, CL_INVALID_QUEUE_PROPERTIES)
}

pub fn sub_devices(shape: &mut Shape) {
    shape.zero(&[CL_DEVICE_PARTITION_MAX_SUB_DEVICES, CL_DEVICE_PARTITION_AFFINITY_DOMAIN]);
    shape.rewrite::<DeviceInfo>(&[CL_DEVICE_PARTITION_PROPERTIES], |_| 0_isize.to_ne_bytes().into());
    shape.refuse_if(CL_INVALID_VALUE, |c: &CreateSubDevices| c.device != 0);
}

pub fn native_kernels(shape: &mut Shape) {
    shape.number::<DeviceInfo>(&[CL_DEVICE_EXECUTION_CAPABILITIES], |_| CL_EXEC_KERNEL);
    shape.refuse::<NativeKernel>();
}

pub fn timers(shape: &mut Shape) {
    shape.number::<PlatformInfo>(&[CL_PLATFORM_HOST_TIMER_RESOLUTION], |_| 0);
    shape.refuse::<ReadTimers>();
    shape.refuse::<ReadHostTimer>();
}

/// The device does not list `extension`, and has no address for its function.
fn extension_with(shape: &mut Shape, extension: &str, function: &'static str) {
    shape.lack(extension, "");
    shape.hook(move |c: ExtensionAddress| if c.name.contains(function) { 0 } else { c.forward() });
}

pub fn suggested_sizes(shape: &mut Shape) {
    extension_with(shape, "cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSize");
}

pub fn intermediate_languages(shape: &mut Shape) {
    extension_with(shape, "cl_khr_il_program", "clCreateProgramWithIL");
    shape.text::<DeviceInfo>(CL_DEVICE_IL_VERSION, "");
    shape.rewrite::<DeviceInfo>(&[CL_DEVICE_ILS_WITH_VERSION], |_| Vec::new());
    shape.hook(|c: CreateProgramFromIl| failed(c.code, CL_INVALID_OPERATION));
    shape.refuse::<SetConstant>();
}

/// Only the embedded profile allows this. Binaries still build.
pub fn compiler(shape: &mut Shape) {
    shape.zero(&[CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE]);
    shape.text::<DeviceInfo>(CL_DEVICE_OPENCL_C_VERSION, "");
    shape.rewrite::<DeviceInfo>(&[CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_OPENCL_C_FEATURES], |_| {
        Vec::new()
    });
    shape.refuse_if(CL_COMPILER_NOT_AVAILABLE, |c: &BuildProgram| {
        ProgramInfo::ask_bytes(c.program, CL_PROGRAM_SOURCE).is_some_and(|source| source.len() > 1)
    });
    shape.refuse_if(CL_COMPILER_NOT_AVAILABLE, |c: &CompileProgram| c.program != 0);
    shape.hook(|c: LinkProgram| failed(c.code, CL_LINKER_NOT_AVAILABLE));
}
