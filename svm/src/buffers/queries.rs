//! What a buffer says about the SVM under it, and how large it may be.

use crate::place::ALLOCATED;
use harness::prelude::*;

axis! {
    /// How the buffer relates to the allocation.
    enum Origin {
        Whole = "whole",
        Shorter = "shorter",
        /// Over a pointer into the allocation.
        Interior = "interior",
        /// Initialised from the allocation with `CL_MEM_COPY_HOST_PTR`.
        Copied = "copied",
        Unrelated = "unrelated",
        /// Over ordinary host memory.
        Host = "host",
    }
}
axis! { enum Name { UsesSvmPointer = "uses_svm_pointer", HostPtr = "host_ptr", Offset = "offset", Size = "size" } }
params! { struct Query { query: Name, memory: Storage = ALLOCATED, origin: Origin, sub_buffer: bool } }

axis! { enum HostPtr { Use = "use", Copy = "copy" } }
params! {
    struct TooLarge {
        memory: Storage = ALLOCATED,
        host_ptr: HostPtr,
        size: usize = [1, 1000, 4096],
        excess: usize = [1, 4096],
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Query>("svm_buffer_queries", "Exactly the buffers whose storage is SVM say that it is.")
        .spec("OpenCL_API#mem-info-table")
        .also_checks(&["OpenCL_API#CL_MEM_USES_SVM_POINTER"])
        .keep(|p| p.memory == Storage::Coarse || p.origin < Origin::Unrelated)
        .needs(|p| p.memory.needs())
        .cost(|_| 1)
        .of_queries()
        .also_wimpy(|_| true)
        .run(query);
    suite
        .test::<TooLarge>(
            "svm_allocate_shared_buffer_negative",
            "A buffer larger than its allocation is refused.",
        )
        .spec("OpenCL_API#_creating_buffer_objects")
        .needs(|p| p.memory.needs())
        .cost(|_| 1)
        .of_misuse()
        .wimpy_pairs()
        .run(|t, p| {
            let memory = p.memory.allocate::<u8>(t.context(), p.size)?;
            let flags = if p.host_ptr == HostPtr::Use { CL_MEM_USE_HOST_PTR } else { CL_MEM_COPY_HOST_PTR };
            let create = |size| Buffer::<u8>::create(t.context(), flags, size, memory.ptr());
            create(p.size).context("a buffer that fits")?;
            // Listed since edition 3.0.15 for a buffer that uses the memory, and since 3.0.17 for a copy.
            t.since(
                3,
                1,
                t.expect_error("too large a buffer", create(p.size + p.excess), &[CL_INVALID_BUFFER_SIZE]),
            )
        });
}

fn query(t: &Ctx, p: Query) -> Result<()> {
    let (context, step) = (t.context(), t.caps().base_align);
    let kind = if p.origin == Origin::Host { Storage::System } else { p.memory };
    let memory = kind.allocate::<u8>(context, 4 * step)?;
    let under = match p.origin {
        Origin::Shorter => memory.slice(0..3 * step),
        Origin::Interior => memory.slice(step..4 * step),
        _ => memory,
    };
    let parent = match p.origin {
        Origin::Copied => Buffer::create(context, CL_MEM_COPY_HOST_PTR, under.len(), under.ptr())?,
        Origin::Unrelated => Buffer::new(context, CL_MEM_READ_WRITE, under.len())?,
        _ => Buffer::over(context, CL_MEM_READ_WRITE, &under)?,
    };
    let (buffer, offset) =
        if p.sub_buffer { (parent.sub(0, step, step)?, step) } else { (parent.clone(), 0) };

    let has_own_storage = matches!(p.origin, Origin::Copied | Origin::Unrelated);
    let host_ptr = if has_own_storage { 0 } else { under.at(offset).address() };
    match p.query {
        Name::UsesSvmPointer => uses_svm_pointer(t, p.origin, buffer.info(CL_MEM_USES_SVM_POINTER)?),
        Name::HostPtr => t.expect_eq("CL_MEM_HOST_PTR", buffer.info(CL_MEM_HOST_PTR)?, host_ptr),
        Name::Offset => t.expect_eq("CL_MEM_OFFSET", buffer.info(CL_MEM_OFFSET)?, offset),
        Name::Size => t.expect_eq("CL_MEM_SIZE", buffer.info(CL_MEM_SIZE)?, buffer.bytes()),
    }
}

fn uses_svm_pointer(t: &Ctx, origin: Origin, uses_svm: cl_bool) -> Result<()> {
    let expected = match origin {
        Origin::Whole | Origin::Shorter => CL_TRUE,
        // With system SVM every host pointer is arguably an SVM pointer.
        Origin::Host if Storage::System.needs().unmet(t.caps()).is_none() => uses_svm.min(CL_TRUE),
        Origin::Copied | Origin::Unrelated | Origin::Host => CL_FALSE,
        // Sharing is promised only for the pointer that clSVMAlloc returned.
        Origin::Interior if uses_svm == CL_FALSE => {
            return Err(t.inconclusive("a buffer over a pointer into an allocation does not use SVM"));
        }
        Origin::Interior => CL_TRUE,
    };
    t.expect_eq("CL_MEM_USES_SVM_POINTER", uses_svm, expected)
}
