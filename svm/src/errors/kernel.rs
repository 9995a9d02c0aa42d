//! Bad calls of `clSetKernelArgSVMPointer` and `clSetKernelExecInfo`.

use crate::probe::{self, ITEMS, Probe};
use harness::{
    cl::svm::{set_exec_info, set_pointer_of_null_kernel},
    kits::misuse::expect_refusal,
    prelude::*,
};

axis! {
    enum Mistake {
        ArgNullKernel = "arg_null_kernel",
        ArgIndexPastEnd = "arg_index_past_end",
        ArgIndexMax = "arg_index_max",
        ArgNotPointer = "arg_not_pointer",
        InfoNullKernel = "info_null_kernel",
        InfoUnknownName = "info_unknown_name",
        PointersNull = "pointers_null",
        PointersRaggedSize = "pointers_ragged_size",
        SystemNull = "system_null",
        SystemShortSize = "system_short_size",
        SystemUnclaimed = "system_unclaimed",
        SystemArgUnclaimed = "system_arg_unclaimed",
    }
}
params! { struct P { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(suite, "svm_kernel_errors", "A bad SVM argument or execution property is refused.")
        .spec("OpenCL_API#kernel-exec-info-table")
        .also_checks(&["OpenCL_API#clSetKernelArgSVMPointer", "OpenCL_API#clSetKernelExecInfo"])
        .needs(|p| {
            let lacking = Need::that("a device without system SVM", |caps| {
                caps.svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM == 0
            });
            Storage::Coarse.needs() & lacking.condition().when(p.mistake >= Mistake::SystemUnclaimed)
        })
        .of_misuse()
        .run(wrong);
}

fn wrong(t: &Ctx, p: P) -> Result<()> {
    const POINTERS: u32 = CL_KERNEL_EXEC_INFO_SVM_PTRS;
    const SYSTEM: u32 = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    const WORD: usize = size_of::<usize>();
    let probe = Probe::new(t)?;
    let (mut tracked, kernel) = (probe.track(Storage::Coarse, 256)?, &t.kernel()?);
    let (pointer, list) = (tracked.memory().ptr(), [tracked.memory().ptr().address(); 2]);
    let info = |name, bytes, value| set_exec_info(Some(kernel), name, bytes, value);
    let (result, codes): (_, &[i32]) = match p.mistake {
        Mistake::ArgNullKernel => (set_pointer_of_null_kernel(&pointer), &[CL_INVALID_KERNEL]),
        Mistake::ArgIndexPastEnd => (kernel.set_arg(4, &pointer), &[CL_INVALID_ARG_INDEX]),
        Mistake::ArgIndexMax => (kernel.set_arg(u32::MAX, &pointer), &[CL_INVALID_ARG_INDEX]),
        // The specification forbids this without saying which error it is.
        Mistake::ArgNotPointer => match kernel.set_arg(2, &pointer) {
            Ok(()) => return Err(t.inconclusive("a pointer was accepted for an argument of type uint")),
            refusal => (refusal, &[CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE]),
        },
        Mistake::InfoNullKernel => (set_exec_info(None, POINTERS, WORD, &list), &[CL_INVALID_KERNEL]),
        Mistake::InfoUnknownName => (info(CL_KERNEL_NUM_ARGS, WORD, &list), &[CL_INVALID_VALUE]),
        Mistake::PointersNull => (info(POINTERS, WORD, &[]), &[CL_INVALID_VALUE]),
        Mistake::PointersRaggedSize => (info(POINTERS, WORD + 1, &list), &[CL_INVALID_VALUE]),
        Mistake::SystemNull => (info(SYSTEM, size_of::<cl_bool>(), &[]), &[CL_INVALID_VALUE]),
        Mistake::SystemShortSize => (info(SYSTEM, 1, &[0]), &[CL_INVALID_VALUE]),
        Mistake::SystemUnclaimed => (kernel.set_system_svm(true), &[CL_INVALID_OPERATION]),
        // Refused when it is set, or at the launch. With a length of 0 the kernel follows no pointer.
        Mistake::SystemArgUnclaimed => {
            let host = Memory::host(t.context(), &[0_u8; 256]);
            let launch = |()| t.queue().enqueue().kernel(kernel, &Range::new(&[ITEMS])).map(drop);
            let result = kernel.set_args(&[&pointer, &host, &0_u32, &0_u8]).and_then(launch);
            (result, &[CL_INVALID_ARG_VALUE, CL_INVALID_OPERATION])
        }
    };
    expect_refusal(t, (p.mistake.name(), codes), result, || {
        probe::flip_with(kernel, t.queue().enqueue(), [&pointer, &pointer], 256, 0xff)?.wait()?;
        tracked.flip(0xff);
        probe.expect("the output after a refused call", &tracked)
    })
}
