//! Programs, kernel arguments, address spaces, and what a device claims.

use crate::faults::prelude::*;

const BINARY: Topic = Runtime.topic("OpenCL_API#clCreateProgramWithBinary", &["*binar*"]);
const OPTIONS: Topic =
    Runtime.topic("OpenCL_API#compiler-options", &["*partial*", "*uniform*", "work_item_*"]);
const ARGUMENTS: Topic = Runtime.topic("OpenCL_API#setting-kernel-arguments", &["*local_mem*", "*arg*"]);
const SPACES: Topic = Runtime.topic("OpenCL_C#address-space-qualifier-functions", &["*generic*"]);
const KERNEL: Topic = Runtime.topic("OpenCL_API#kernel-workgroup-info-table", &["*local_mem*", "*claim*"]);
const CLAIMS: Topic =
    Runtime.topic("OpenCL_API#device-queries-table", &["*claim*", "*capabilit*", "*feature*"]);

/// Whether each argument was last set to NULL.
static HANDLES: Memo<(Handle, u32), bool> = Memo::new();

pub fn faults() -> Vec<Fault> {
    [programs(), claims()].into_iter().flatten().collect()
}

fn programs() -> Vec<Fault> {
    vec![
        BINARY
            .fault("binary_status_not_written", "The status of each binary is not written.")
            .alter(|c: &CreateProgramFromBinary| !c.statuses.is_null(), |c| c.statuses = Out::NULL),
        BINARY.fault("binary_invalid_code", "A damaged binary gives CL_INVALID_VALUE.").hook(
            |c: CreateProgramFromBinary| {
                let program = c.forward();
                if fires(c.code.get() == Some(CL_INVALID_BINARY)) {
                    c.code.set(CL_INVALID_VALUE);
                }
                program
            },
        ),
        BINARY.fault("binary_type_none", "An executable reports that it has no binary.").misreport(
            CL_PROGRAM_BINARY_TYPE,
            |_: &BuildInfo, kind: u32| {
                if kind == CL_PROGRAM_BINARY_TYPE_EXECUTABLE { CL_PROGRAM_BINARY_TYPE_NONE } else { kind }
            },
        ),
        OPTIONS
            .fault("uniform_option_ignored", "-cl-uniform-work-group-size still allows partial groups.")
            .alter(
                |c: &BuildProgram| c.options.contains("-cl-uniform-work-group-size"),
                |c| c.options = c.options.without("-cl-uniform-work-group-size"),
            ),
        OPTIONS.fault("language_1_1_built_as_1_2", "-cl-std=CL1.1 is ignored.").alter(
            |c: &BuildProgram| c.options.contains("-cl-std=CL1.1"),
            |c| c.options = c.options.without("-cl-std=CL1.1"),
        ),
        OPTIONS.fault("rebuild_keeps_options", "A program is built again with its first options.").hook(
            |mut c: BuildProgram| {
                let device = ProgramInfo::ask(c.program, CL_PROGRAM_DEVICES).unwrap_or_default();
                if BuildInfo::ask(c.program, device, CL_PROGRAM_BUILD_STATUS) == Some(CL_BUILD_SUCCESS)
                    && let Some(first) = BuildInfo::ask_bytes(c.program, device, CL_PROGRAM_BUILD_OPTIONS)
                    && fires(first.len() > 1)
                {
                    c.options = List::terminated(first);
                }
                c.forward()
            },
        ),
        ARGUMENTS
            .fault("argument_cut_to_64_bytes", "An argument loses its bytes beyond the first 64.")
            .alter(
                |c: &SetArg| !c.value.is_null() && c.size > 64,
                |c| c.value.edit(c.size, |bytes| bytes[64..].fill(0)),
            ),
        ARGUMENTS
            .fault("argument_null_ignored", "A NULL buffer argument leaves the buffer that was set before.")
            .hook(|c: SetArg| {
                let is_null =
                    c.size == size_of::<Handle>() && c.value.read(c.size).iter().all(|&byte| byte == 0);
                let was_set = HANDLES.swap((c.kernel, c.index), is_null) == Some(false);
                if fires(is_null && was_set && c.value.is_null()) { CL_SUCCESS } else { c.forward() }
            })
            .hook(|c: ReleaseKernel| {
                HANDLES.clear();
                c.forward()
            }),
        ARGUMENTS
            .fault("local_argument_capped", "A local argument gets at most 16 KiB.")
            .alter(|c: &SetArg| c.value.is_null() && c.size > 16384, |c| c.size = 16384),
        ARGUMENTS.fault("argument_accepts_wrong_size", "An argument of the wrong size is accepted.").recode(
            CL_INVALID_ARG_SIZE,
            CL_SUCCESS,
            |c: &SetArg| !c.value.is_null(),
        ),
        SPACES.fault("to_local_always_null", "A generic pointer to local memory is not recognised.").wrap(
            OPAQUE,
            "to_local",
            "1",
            "(__typeof__($real))0",
        ),
        SPACES
            .fault(
                "to_global_rounds_down",
                "A generic pointer that is made global loses its three lowest bits.",
            )
            .wrap(OPAQUE, "to_global", "1", "(__typeof__($real))((size_t)$real & ~(size_t)7)"),
        KERNEL
            .fault("kernel_required_size_reversed", "The required group size is reported backwards.")
            .misreport(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, |_: &WorkGroupInfo, [x, y, z]: [usize; 3]| {
                [z, y, x]
            }),
        KERNEL
            .fault("kernel_local_memory_zero", "A kernel reports that it uses no local memory.")
            .misreport(CL_KERNEL_LOCAL_MEM_SIZE, |_: &WorkGroupInfo, _: u64| 0),
    ]
}

fn claims() -> Vec<Fault> {
    let lacks =
        |fault: Fault, query, bit: u64| fault.misreport(query, move |_: &DeviceInfo, bits: u64| bits & !bit);
    let denies = |fault: Fault, query| fault.misreport(query, |_: &DeviceInfo, _: u32| CL_FALSE);
    vec![
        lacks(
            CLAIMS.fault("claims_seq_cst_without_acq_rel", "Atomics claim seq_cst but not acq_rel."),
            CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
            CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
        ),
        lacks(
            CLAIMS.fault("claims_no_work_group_fence", "Fences lack the mandatory work-group scope."),
            CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
            CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
        ),
        lacks(
            CLAIMS.fault("claims_no_profiling", "Host queues lack the mandatory profiling."),
            CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
            CL_QUEUE_PROFILING_ENABLE,
        ),
        denies(
            CLAIMS.fault(
                "claims_no_generic_pointers",
                "The query denies generic pointers, which the compiler has.",
            ),
            CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
        ),
        denies(
            CLAIMS.fault(
                "claims_no_collectives",
                "The query denies work-group functions, which the compiler has.",
            ),
            CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
        ),
        CLAIMS
            .fault("claims_alignment_in_bytes", "The base address alignment is given in bytes, not bits.")
            .misreport(CL_DEVICE_MEM_BASE_ADDR_ALIGN, |_: &DeviceInfo, bits: u32| bits / 8),
        CLAIMS
            .fault("claims_allocation_above_memory", "The largest allocation exceeds the global memory.")
            .misreport(CL_DEVICE_GLOBAL_MEM_SIZE, |q: &DeviceInfo, size: u64| {
                DeviceInfo::ask::<u64>(q.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)
                    .map_or(size, |largest| largest / 2)
            }),
        CLAIMS
            .fault(
                "device_query_accepts_short_buffer",
                "Seven bytes of room for a 64-bit answer are accepted.",
            )
            .recode(CL_INVALID_VALUE, CL_SUCCESS, |q: &DeviceInfo| q.size == 7),
        Runtime
            .topic("OpenCL_API#context-info-table", &["context_create"])
            .fault("context_counts_bytes", "A context counts the bytes of its list of devices.")
            .misreport(CL_CONTEXT_NUM_DEVICES, |_: &ContextInfo, count: u32| count * Handle::BITS / 8),
        CLAIMS
            .fault("claims_other_version", "The numeric version disagrees with the version string.")
            .misreport(CL_DEVICE_NUMERIC_VERSION, |_: &DeviceInfo, version: u32| version ^ 1 << 12),
    ]
}
