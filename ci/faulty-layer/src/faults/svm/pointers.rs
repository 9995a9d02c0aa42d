//! Shared pointers in kernels and under buffers.

use super::allocation::{allocation_of, tracked};
use crate::faults::prelude::*;

const ARGUMENT: Topic = Svm.topic("OpenCL_API#clSetKernelArgSVMPointer", &["svm_*pointer*", "svm_*arg*"]);
const EXEC_INFO: Topic = Svm.topic("OpenCL_API#clSetKernelExecInfo", &["svm_*exec_info*"]);
const BUFFER: Topic = Svm.topic("OpenCL_API#clCreateBuffer", &["svm_*buffer*", "svm_*old_api"]);
const QUERY: Topic = Svm.topic("OpenCL_API#CL_MEM_USES_SVM_POINTER", &["svm_*buffer*"]);
const ATOMICS: Topic = Svm.topic("OpenCL_API#shared-virtual-memory", &["svm_fine_grain*", "svm_atomic*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        ARGUMENT
            .fault("svm_argument_rounded_down", "A pointer argument loses its two lowest bits.")
            .alter(|c: &SetArgSvm| ragged(c.pointer, 4), |c| c.pointer &= !3),
        tracked(
            ARGUMENT.fault("svm_argument_offset_16_bits", "An interior pointer's offset is kept in 16 bits."),
        )
        .alter(|c: &SetArgSvm| offset(c.pointer) > 0xFFFF, |c| c.pointer -= offset(c.pointer) & !0xFFFF),
        keep_binding(tracked(ARGUMENT.fault(
            "svm_argument_not_rebound",
            "Setting another pointer into the same allocation is ignored.",
        ))),
        ARGUMENT
            .fault("svm_argument_refuses_null", "A NULL pointer argument is refused.")
            .refuse(CL_INVALID_ARG_VALUE, |c: &SetArgSvm| c.kernel != 0 && c.pointer == 0),
        ARGUMENT.fault("svm_argument_index_code", "An index out of range gives CL_INVALID_VALUE.").recode(
            CL_INVALID_ARG_INDEX,
            CL_INVALID_VALUE,
            |_: &SetArgSvm| true,
        ),
        EXEC_INFO
            .fault(
                "svm_exec_info_refuses_empty_set",
                "The set of pointers cannot be cleared with a size of 0.",
            )
            .refuse(CL_INVALID_VALUE, |c: &SetExecInfo| {
                c.name == CL_KERNEL_EXEC_INFO_SVM_PTRS && c.size == 0
            }),
        EXEC_INFO
            .fault("svm_exec_info_accepts_ragged_size", "A size that splits a pointer is accepted.")
            .recode(CL_INVALID_VALUE, CL_SUCCESS, |c: &SetExecInfo| {
                c.name == CL_KERNEL_EXEC_INFO_SVM_PTRS && ragged(c.size, size_of::<usize>())
            }),
        EXEC_INFO
            .fault("svm_exec_info_refuses_system", "Saying whether system memory is used is refused.")
            .refuse(CL_INVALID_OPERATION, |c: &SetExecInfo| {
                c.name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
            }),
        EXEC_INFO.fault("svm_exec_info_accepts_unknown_name", "An unknown name is accepted.").recode(
            CL_INVALID_VALUE,
            CL_SUCCESS,
            |c: &SetExecInfo| {
                !matches!(c.name, CL_KERNEL_EXEC_INFO_SVM_PTRS | CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
            },
        ),
        tracked(BUFFER.fault("svm_buffer_is_a_copy", "A buffer over shared memory gets storage of its own."))
            .alter(
                |c: &CreateBuffer| room(c).is_some_and(|room| c.size <= room),
                |c| c.flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
            ),
        tracked(
            BUFFER.fault("svm_buffer_accepts_excess_size", "A buffer may be larger than its allocation."),
        )
        .alter(
            |c: &CreateBuffer| room(c).is_some_and(|room| c.size > room),
            |c| c.size = room(c).unwrap_or(c.size),
        ),
        QUERY
            .fault("svm_sub_buffer_denies_sharing", "A sub-buffer denies that it uses a shared pointer.")
            .misreport(
                CL_MEM_USES_SVM_POINTER,
                |q: &MemInfo, uses: u32| if is_sub_buffer(q.memory) { CL_FALSE } else { uses },
            ),
        QUERY
            .fault("svm_plain_buffer_claims_sharing", "A buffer without a host pointer claims a shared one.")
            .misreport(CL_MEM_USES_SVM_POINTER, |q: &MemInfo, uses: u32| {
                if MemInfo::ask(q.memory, CL_MEM_HOST_PTR) == Some(0usize) { CL_TRUE } else { uses }
            }),
        write_back(tracked(ATOMICS.fault(
            "svm_kernel_writes_back_stale_byte",
            "After a kernel, the last byte of its first argument's allocation is as it was at the launch.",
        ))),
        ATOMICS
            .fault("svm_add_not_atomic_with_host", "Addition at all-devices scope is a load and a store.")
            .wrap(WRITE, "atomic_fetch_add", "$scope == CLV_ALL_DEVICES", "CLV_SPLIT($p, $old + $v)"),
        ATOMICS
            .fault("svm_compare_not_atomic_with_host", "Compare-exchange at all-devices scope is not atomic.")
            .wrap(
                COMPARE,
                "atomic_compare_exchange_strong atomic_compare_exchange_weak",
                "CLV_INTEGER($T) && $scope == CLV_ALL_DEVICES && CLV_LOAD($p) == *$e",
                "CLV_STORE($p, $v), (bool)true",
            ),
    ]
}

/// How far `pointer` is into its allocation; 0 outside of any.
fn offset(pointer: usize) -> usize {
    allocation_of(pointer).map_or(0, |allocation| pointer - allocation.start)
}

/// The shared bytes from the buffer's host pointer on, if it is to use them.
fn room(c: &CreateBuffer) -> Option<usize> {
    allocation_of(c.host)
        .filter(|_| has(c.flags, CL_MEM_USE_HOST_PTR))
        .map(|allocation| allocation.end - c.host)
}

fn keep_binding(fault: Fault) -> Fault {
    static BOUND: Memo<(Handle, u32), usize> = Memo::new();
    fault
        .hook(|mut c: SetArgSvm| {
            if let Some(old) = BOUND.swap((c.kernel, c.index), c.pointer)
                && fires(old != c.pointer && allocation_of(c.pointer).is_some_and(|a| a.contains(&old)))
            {
                c.pointer = old;
            }
            c.forward()
        })
        .hook(|c: ReleaseKernel| {
            BOUND.clear();
            c.forward()
        })
}

fn write_back(fault: Fault) -> Fault {
    static FIRST: Memo<Handle, usize> = Memo::new();
    fault
        .hook(|c: SetArgSvm| {
            if c.index == 0 {
                FIRST.swap(c.kernel, c.pointer);
            }
            c.forward()
        })
        .hook(|c: Launch| {
            let allocation = FIRST.take(c.kernel).and_then(allocation_of);
            let Some(pointer) = allocation.map(|allocation| allocation.end - 1) else { return c.forward() };
            let pattern = List::of(Vec::from_iter(Out::<u8>::at(pointer).get()));
            let code = Launch { event: Out::NULL, ..c }.forward();
            if !fires(code == CL_SUCCESS) {
                return code;
            }
            let Launch { queue, event, .. } = c;
            let (wait_count, wait_list) = (0, List::NULL);
            SvmFill { queue, pointer, pattern, pattern_size: 1, size: 1, wait_count, wait_list, event }
                .forward()
        })
}
