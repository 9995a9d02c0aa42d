//! What `clSVMAlloc` must answer with NULL.

use crate::place::{ALLOCATED, Access, any_svm};
use harness::{
    base::trace::{Check, failed},
    cl::{error::NULL_HANDLE, svm::alloc_in_null_context},
    prelude::*,
};

axis! {
    enum Mistake {
        SizeZero = "size_zero",
        SizeAboveLimit = "size_above_limit",
        SizeMax = "size_max",
        Align3 = "align_3",
        Align24 = "align_24",
        Align127 = "align_127",
        Align129 = "align_129",
        ReadWriteAndReadOnly = "read_write_and_read_only",
        ReadWriteAndWriteOnly = "read_write_and_write_only",
        ReadOnlyAndWriteOnly = "read_only_and_write_only",
        UseHostPtr = "use_host_ptr",
        AllocHostPtr = "alloc_host_ptr",
        CopyHostPtr = "copy_host_ptr",
        HostReadOnly = "host_read_only",
        HostWriteOnly = "host_write_only",
        HostNoAccess = "host_no_access",
        Immutable = "immutable",
        UnknownFlag = "unknown_flag",
        AtomicsWithoutFine = "atomics_without_fine",
        NullContext = "null_context",
    }
}
params! { struct Wrong { mistake: Mistake, memory: Storage = ALLOCATED } }
params! { struct Unclaimed { memory: Storage = [Storage::Fine, Storage::FineAtomics] } }

/// `CL_MEM_IMMUTABLE_EXT`, which is invalid here with its extension and without.
const IMMUTABLE: u64 = 1 << 6;
/// A bit that neither the specification nor a registered extension uses.
const UNASSIGNED: u64 = 1 << 62;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Wrong>("svm_alloc_errors", "A bad size, alignment, flag or context gives NULL.")
        .spec("OpenCL_API#svm-flags-table")
        .also_checks(&["OpenCL_API#clSVMAlloc"])
        .keep(|p| p.memory == Storage::Coarse || p.mistake < Mistake::AtomicsWithoutFine)
        .needs(|p| p.memory.needs())
        .of_misuse()
        .cost(|_| 1)
        .also_wimpy(|_| true)
        .run(wrong);
    suite
        .test::<Unclaimed>(
            "svm_alloc_unclaimed",
            "A kind of memory that the device does not claim gives NULL.",
        )
        .spec("OpenCL_API#svm-flags-table")
        .also_checks(&["OpenCL_API#clSVMAlloc"])
        .needs(|p| {
            let lacking = match p.memory {
                Storage::Fine => Need::that("a device without fine-grain buffers", |caps| {
                    caps.svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER == 0
                }),
                _ => Need::that("a device without SVM atomics", |caps| caps.svm & CL_DEVICE_SVM_ATOMICS == 0),
            };
            any_svm() & lacking.condition()
        })
        .of_misuse()
        .cost(|_| 1)
        .run(|t, p| expect_null(t, Access::ReadWrite.svm_flags(p.memory), 1024, 0));
}

fn wrong(t: &Ctx, p: Wrong) -> Result<()> {
    let kind = Access::Default.svm_flags(p.memory);
    let sized = |size| expect_null(t, kind, size, 0);
    let aligned = |align| expect_null(t, kind, 1024, align);
    let flagged = |flags| expect_null(t, kind | flags, 1024, 0);
    match p.mistake {
        Mistake::SizeZero => sized(0),
        Mistake::SizeAboveLimit => {
            sized(t.caps().max_alloc_size.saturating_add(1).try_into().unwrap_or(usize::MAX))
        }
        Mistake::SizeMax => sized(usize::MAX),
        Mistake::Align3 => aligned(3),
        Mistake::Align24 => aligned(24),
        Mistake::Align127 => aligned(127),
        Mistake::Align129 => aligned(129),
        Mistake::ReadWriteAndReadOnly => flagged(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY),
        Mistake::ReadWriteAndWriteOnly => flagged(CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY),
        Mistake::ReadOnlyAndWriteOnly => flagged(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
        Mistake::UseHostPtr => flagged(CL_MEM_USE_HOST_PTR),
        Mistake::AllocHostPtr => flagged(CL_MEM_ALLOC_HOST_PTR),
        Mistake::CopyHostPtr => flagged(CL_MEM_COPY_HOST_PTR),
        Mistake::HostReadOnly => flagged(CL_MEM_HOST_READ_ONLY),
        Mistake::HostWriteOnly => flagged(CL_MEM_HOST_WRITE_ONLY),
        Mistake::HostNoAccess => flagged(CL_MEM_HOST_NO_ACCESS),
        Mistake::Immutable => flagged(IMMUTABLE),
        Mistake::UnknownFlag => flagged(UNASSIGNED),
        Mistake::AtomicsWithoutFine => flagged(CL_MEM_SVM_ATOMICS),
        Mistake::NullContext => t.expect_eq("clSVMAlloc without a context", alloc_in_null_context(1024)?, 0),
    }
}

pub fn expect_null(t: &Ctx, flags: u64, size: usize, align: u32) -> Result<()> {
    t.note("arguments", format_args!("flags {flags:#x}, size {size}, alignment {align}"));
    let result = Memory::<u8>::svm(t.context(), flags, size, align);
    t.check(match result {
        Err(error) if error.code == NULL_HANDLE => Ok(()),
        _ => Err(failed(
            Check::Codes { allowed: vec![NULL_HANDLE], refused: None },
            "clSVMAlloc did not return NULL",
        )),
    })
}
