//! Queries of objects in particular states.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["object_*", "context_*", "program_*"])
}

/// The programs whose compilation has failed.
static FAILED: Memo<Handle, ()> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        topic("OpenCL_API#context-info-table")
            .fault(
                "context_properties_unterminated",
                "A context's properties come back without their final zero.",
            )
            .rewrite(CL_CONTEXT_PROPERTIES, |_: &ContextInfo, list| {
                (words(list).len() > 1).then(|| list[..list.len() - size_of::<usize>()].to_vec())
            }),
        topic("OpenCL_API#command-queue-info-table")
            .fault(
                "queue_properties_invented",
                "A queue made from flags reports them as a list of properties.",
            )
            .rewrite(CL_QUEUE_PROPERTIES_ARRAY, |q: &QueueInfo, list| {
                let flags = QueueInfo::ask(q.queue, CL_QUEUE_PROPERTIES)?;
                let invented = [CL_QUEUE_PROPERTIES.into(), flags, 0].map(u64::to_ne_bytes);
                (list.is_empty() && flags != 0).then(|| invented.concat())
            }),
        topic("OpenCL_API#program-info-table")
            .fault(
                "kernel_names_size_short",
                "Asked with the names of its kernels, a program leaves the terminator out of their size.",
            )
            .hook(|q: ProgramInfo| {
                let code = q.forward();
                if code == CL_SUCCESS
                    && q.name == CL_PROGRAM_KERNEL_NAMES
                    && let Some(size) = q.size_out.get()
                    && fires(size > 1 && !q.value.is_null())
                {
                    q.size_out.set(size - 1);
                }
                code
            }),
        topic("OpenCL_API#program-build-info-table")
            .fault(
                "failed_compile_status_none",
                "A program that failed to compile reports that nothing was tried.",
            )
            .hook(|c: CompileProgram| {
                let code = c.forward();
                if code == CL_COMPILE_PROGRAM_FAILURE {
                    FAILED.swap(c.program, ());
                }
                code
            })
            .hook(|c: ReleaseProgram| {
                FAILED.take(c.program);
                c.forward()
            })
            .misreport(CL_PROGRAM_BUILD_STATUS, |q: &BuildInfo, status: i32| {
                if status == CL_BUILD_ERROR && FAILED.get(q.program).is_some() {
                    CL_BUILD_NONE
                } else {
                    status
                }
            }),
        topic("OpenCL_API#mem-info-table")
            .fault("image_1d_forgets_buffer", "A 1D image over a buffer reports no associated object.")
            .misreport(CL_MEM_ASSOCIATED_MEMOBJECT, |q: &MemInfo, buffer: Handle| {
                if memory_type(q.memory) == CL_MEM_OBJECT_IMAGE1D_BUFFER { 0 } else { buffer }
            }),
        topic("OpenCL_API#clCreateKernelsInProgram")
            .fault(
                "kernels_count_is_room",
                "Given spare room for a program's kernels, the call reports the room as their number.",
            )
            .hook(|c: CreateKernels| {
                let code = c.forward();
                if fires(
                    code == CL_SUCCESS
                        && !c.kernels.is_null()
                        && c.count.get().is_some_and(|count| count < c.room),
                ) {
                    c.count.set(c.room);
                }
                code
            }),
    ]
}
