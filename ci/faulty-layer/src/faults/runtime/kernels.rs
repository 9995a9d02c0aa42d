//! Kernel arguments and their information, attributes, and clones.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["kernel_*"])
}

const INFORMATION: Topic = topic("OpenCL_API#kernel-argument-info-table");
const ARGUMENTS: Topic = topic("OpenCL_API#setting-kernel-arguments");
const CLONES: Topic = topic("OpenCL_API#clCloneKernel");

/// Each clone and its source, until either is released.
static FAMILY: Memo<(), Vec<(Handle, Handle)>> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        INFORMATION
            .fault(
                "argument_type_unsigned_short",
                "A pointer to `ushort` has the type name `unsigned short*`.",
            )
            .reword::<ArgInfo>(CL_KERNEL_ARG_TYPE_NAME, |name| {
                (name == "ushort*").then(|| "unsigned short*".into())
            }),
        INFORMATION
            .fault("argument_local_not_volatile", "A pointer to volatile local memory lacks that qualifier.")
            .misreport(CL_KERNEL_ARG_TYPE_QUALIFIER, |q: &ArgInfo, set: u64| {
                match argument_space(q.kernel, q.index) {
                    CL_KERNEL_ARG_ADDRESS_LOCAL => set & !u64::from(CL_KERNEL_ARG_TYPE_VOLATILE),
                    _ => set,
                }
            }),
        INFORMATION
            .fault("argument_read_write_as_write", "A `read_write` image is described as `write_only`.")
            .misreport(CL_KERNEL_ARG_ACCESS_QUALIFIER, |_: &ArgInfo, access: u32| match access {
                CL_KERNEL_ARG_ACCESS_READ_WRITE => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                _ => access,
            }),
        ARGUMENTS
            .fault(
                "argument_loses_ragged_tail",
                "An argument of more than a word loses the bytes after its last whole word.",
            )
            .alter(
                |c: &SetArg| !c.value.is_null() && c.size > 4 && ragged(c.size, 4),
                |c| c.value.edit(c.size, |bytes| bytes.as_chunks_mut::<4>().1.fill(0)),
            ),
        ARGUMENTS
            .fault("argument_null_constant_refused", "A pointer to constant memory cannot be set to NULL.")
            .refuse(CL_INVALID_ARG_VALUE, |c: &SetArg| {
                c.value.is_null()
                    && c.size == size_of::<Handle>()
                    && argument_space(c.kernel, c.index) == CL_KERNEL_ARG_ADDRESS_CONSTANT
            }),
        topic("OpenCL_API#kernel-info-table")
            .fault("attributes_only_first", "A kernel with several attributes reports only one.")
            .reword::<KernelInfo>(CL_KERNEL_ATTRIBUTES, |all| {
                let (first, rest) = all.split_once(") ")?;
                (!rest.trim().is_empty()).then(|| format!("{first})"))
            }),
        topic("OpenCL_API#clEnqueueNDRangeKernel")
            .fault(
                "required_size_ignores_depth",
                "A group that differs from the required size only in depth is accepted.",
            )
            .accept(CL_INVALID_WORK_GROUP_SIZE, |c: &Launch| {
                let required =
                    WorkGroupInfo::ask(c.kernel, queue_device(c.queue), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
                required.is_some_and(|[x, y, z]: [usize; 3]| {
                    c.dimensions == 3 && x > 0 && c.local.read(2) == [x, y] && c.local.at(2) != z
                })
            }),
        watch_clones(
            CLONES
                .fault("clone_shares_values", "An argument passed by value is set in a kernel's clones too."),
            |kernel| kernel,
        )
        .hook(|c: SetArg| {
            if argument_space(c.kernel, c.index) == CL_KERNEL_ARG_ADDRESS_PRIVATE {
                for (clone, source) in FAMILY.get(()).unwrap_or_default() {
                    if fires(source == c.kernel) {
                        SetArg { kernel: clone, ..c }.forward();
                    }
                }
            }
            c.forward()
        }),
        watch_clones(
            CLONES.fault(
                "clone_of_clone_copies_first",
                "The clone of a clone gets the arguments of the first kernel.",
            ),
            |kernel| {
                let family = FAMILY.get(()).unwrap_or_default();
                family
                    .into_iter()
                    .find(|&(clone, _)| fires(clone == kernel))
                    .map_or(kernel, |(_, source)| source)
            },
        ),
    ]
}

/// Keeps [`FAMILY`]. A clone is made from the kernel that `source` gives for the one that was named.
fn watch_clones(fault: Fault, source: fn(Handle) -> Handle) -> Fault {
    fault
        .hook(move |c: CloneKernel| {
            let kernel = source(c.kernel);
            let clone = CloneKernel { kernel, ..c }.forward();
            FAMILY.update((), |family| family.extend((clone != 0).then_some((clone, kernel))));
            clone
        })
        .hook(|c: ReleaseKernel| {
            FAMILY.update((), |family| {
                family.retain(|&(clone, source)| clone != c.kernel && source != c.kernel)
            });
            c.forward()
        })
}
