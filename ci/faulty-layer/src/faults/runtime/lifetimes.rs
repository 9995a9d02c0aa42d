//! References, and objects that outlive the handle of what they were made from.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["object_*", "context_*", "sampler_*"])
}

/// One item for each reference that the application holds beyond its first.
static RETAINED: Memo<Handle, Vec<()>> = Memo::new();
/// The programs that the application has given up.
static RELEASED: Memo<Handle, ()> = Memo::new();
/// What each object that the application holds was made from.
static PARENTS: Memo<Handle, Handle> = Memo::new();
/// The destructors that have not run.
static DESTRUCTORS: Memo<Handle, Vec<ObjectCallback>> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        topic("OpenCL_API#kernel-info-table")
            .fault(
                "kernel_forgets_released_program",
                "A kernel reports no program once the application has released it.",
            )
            .hook(|c: RetainProgram| retain(c.program, c))
            .hook(|c: ReleaseProgram| {
                if is_last_release(c.program) {
                    RELEASED.swap(c.program, ());
                }
                c.forward()
            })
            .hook(|c: CreateKernel| in_use(c.program, c))
            .hook(|c: CreateKernels| in_use(c.program, c))
            .misreport(CL_KERNEL_PROGRAM, |_: &KernelInfo, program: Handle| {
                RELEASED.get(program).map_or(program, |()| 0)
            }),
        topic("OpenCL_API#clReleaseContext")
            .fault(
                "context_destroyed_under_sampler",
                "A context's destructors run at its release, though it still has a sampler.",
            )
            .hook(|c: CreateSampler| adopt(c.context, c))
            .hook(|c: CreateSamplerWithProperties| adopt(c.context, c))
            .hook(|c: RetainSampler| retain(c.sampler, c))
            .hook(|c: ReleaseSampler| release(c.sampler, c))
            .hook(|c: RetainContext| retain(c.context, c))
            .hook(|c: ReleaseContext| release(c.context, c))
            .hook(|c: SetContextDestructor| {
                let ObjectCallback { callback, data } = destructor(c.context, c.callback, c.data);
                SetContextDestructor { callback, data, ..c }.forward()
            }),
        topic("OpenCL_API#clRetainProgram")
            .fault(
                "compiled_program_retain_lost",
                "Retaining a program that is compiled but not linked adds no reference.",
            )
            .replace(
                |c: &RetainProgram| binary_type(c.program) == Some(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
                |_| CL_SUCCESS,
            ),
    ]
}

/// Forwards a call which shows that `program` is held: its handle may be that of an earlier one.
fn in_use<C: Call>(program: Handle, call: C) -> C::Output {
    RELEASED.take(program);
    call.forward()
}

/// Forwards a call that makes an object from `parent`.
fn adopt(parent: Handle, call: impl Call<Output = Handle>) -> Handle {
    let child = call.forward();
    if child != 0 && parent != 0 {
        PARENTS.swap(child, parent);
    }
    child
}

fn retain(object: Handle, call: impl Call<Output = i32>) -> i32 {
    RETAINED.update(object, |references| references.push(()));
    call.forward()
}

fn is_last_release(object: Handle) -> bool {
    RETAINED.update(object, Vec::pop).is_none()
}

/// Forwards a release. The last one of a parent runs its destructors, whatever became of its children.
fn release(object: Handle, call: impl Call<Output = i32>) -> i32 {
    if is_last_release(object) {
        PARENTS.take(object);
        if PARENTS.values().contains(&object)
            && let Some(destructors) = DESTRUCTORS.take(object)
        {
            fires(true);
            destructors.iter().rev().for_each(|destructor| destructor.call(object));
        }
    }
    call.forward()
}

/// What to register in place of a destructor, so that it runs once: at [`release`], or else in its time.
fn destructor(object: Handle, callback: usize, data: usize) -> ObjectCallback {
    let own = ObjectCallback { callback, data };
    if callback == 0 {
        return own;
    }
    DESTRUCTORS.update(object, |destructors| destructors.push(own));
    ObjectCallback::of(move |object| {
        if DESTRUCTORS.update(object, Vec::pop).is_some() {
            own.call(object);
        }
    })
}
