//! Bad calls of the functions that give a kernel SVM or USM, and of `clSetKernelExecInfo`.

use crate::{
    place::{Api, Place, by},
    probe::{self, ITEMS, Probe},
};
use harness::{
    cl::{
        svm::{self, set_exec_info},
        usm,
    },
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
        FlagNull = "flag_null",
        FlagShortSize = "flag_short_size",
        SystemNull = "system_null",
        SystemShortSize = "system_short_size",
        SystemUnclaimed = "system_unclaimed",
        SystemArgUnclaimed = "system_arg_unclaimed",
    }
}

impl Mistake {
    fn applies_to(self, api: Api) -> bool {
        by(
            api,
            !matches!(self, Self::FlagNull | Self::FlagShortSize),
            self < Self::SystemNull && self != Self::InfoUnknownName,
        )
    }
}

params! { struct P { mistake: Mistake } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<P>(
        suite,
        api,
        "kernel_errors",
        &format!("A bad {} argument or execution property is refused.", by(api, "SVM", "USM")),
    )
    .spec(by(api, "OpenCL_API#kernel-exec-info-table", crate::usm::KERNELS))
    .also_checks(by(api, &["OpenCL_API#clSetKernelArgSVMPointer"], &[]))
    .also_checks(&["OpenCL_API#clSetKernelExecInfo"])
    .keep(move |p| p.mistake.applies_to(api))
    .needs(move |p| {
        let lacking =
            Need::that("a device without system SVM", |caps| caps.svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM == 0);
        memory(api).needs() & lacking.condition().when(p.mistake >= Mistake::SystemUnclaimed)
    })
    .of_misuse()
    .run(move |t, p| wrong(t, api, p));
}

/// The kind that every device with these functions has.
fn memory(api: Api) -> Place {
    by(api, Place::Coarse, Place::UsmDevice)
}

fn wrong(t: &Ctx, api: Api, p: P) -> Result<()> {
    const WORD: usize = size_of::<usize>();
    let pointers = by(api, CL_KERNEL_EXEC_INFO_SVM_PTRS, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
    let flag =
        by(api, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL);
    let probe = Probe::new(t)?;
    let (mut tracked, kernel) = (probe.track(memory(api), 256)?, &t.kernel()?);
    let start = tracked.memory().ptr();
    let (pointer, list) = (start.arg(), [start.address(); 2]);
    let info = |name, bytes, value| set_exec_info(Some(kernel), name, bytes, value);
    let (result, codes): (_, &[i32]) = match p.mistake {
        Mistake::ArgNullKernel if api == Api::Usm => {
            (usm::set_pointer_of_null_kernel(t.context(), &start), &[CL_INVALID_KERNEL])
        }
        Mistake::ArgNullKernel => (svm::set_pointer_of_null_kernel(&start), &[CL_INVALID_KERNEL]),
        Mistake::ArgIndexPastEnd => (kernel.set_arg(4, &pointer), &[CL_INVALID_ARG_INDEX]),
        Mistake::ArgIndexMax => (kernel.set_arg(u32::MAX, &pointer), &[CL_INVALID_ARG_INDEX]),
        // The specification forbids this without saying which error it is.
        Mistake::ArgNotPointer => match kernel.set_arg(2, &pointer) {
            Ok(()) => return Err(t.inconclusive("a pointer was accepted for an argument of type uint")),
            refusal => (refusal, &[CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE]),
        },
        Mistake::InfoNullKernel => (set_exec_info(None, pointers, WORD, &list), &[CL_INVALID_KERNEL]),
        Mistake::InfoUnknownName => (info(CL_KERNEL_NUM_ARGS, WORD, &list), &[CL_INVALID_VALUE]),
        Mistake::PointersNull => (info(pointers, WORD, &[]), &[CL_INVALID_VALUE]),
        Mistake::PointersRaggedSize => (info(pointers, WORD + 1, &list), &[CL_INVALID_VALUE]),
        Mistake::SystemNull | Mistake::FlagNull => {
            (info(flag, size_of::<cl_bool>(), &[]), &[CL_INVALID_VALUE])
        }
        Mistake::SystemShortSize | Mistake::FlagShortSize => (info(flag, 1, &[0]), &[CL_INVALID_VALUE]),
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
