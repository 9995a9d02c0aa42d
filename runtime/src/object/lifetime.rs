//! References that keep an object alive, and objects that outlive the handle of what they were made from.

use super::{LEN, Stir, delay, exercise, exercise_context, random_buffer};
use crate::{
    buffer::{BYTES_FAMILY, bytes_unit},
    destructors::Destructors,
};
use harness::{
    cl::{
        ClResult, Context, Image, ImageDesc, Program, Sampler,
        object::{Counted, Reference, give_up},
    },
    device::Version,
    prelude::*,
};

axis! {
    enum Object {
        Context = "context", Queue = "queue", Buffer = "buffer", SubBuffer = "sub_buffer", Kernel = "kernel",
        Event = "event", UserEvent = "user_event", Image = "image",
        /// A buffer that is a kernel's argument, which is no reference.
        Argument = "argument",
    }
}
axis! {
    /// What is used, and what was released before.
    enum Pair {
        QueueContext = "queue_context", EventContext = "event_context", SubBufferBuffer = "sub_buffer_buffer",
        EventQueue = "event_queue",
        // Each of these is the last object of its context.
        BufferContext = "buffer_context", ImageContext = "image_context", SamplerContext = "sampler_context",
        SourceContext = "source_context", IdleQueueContext = "idle_queue_context",
        // From here on they need a kernel.
        KernelProgram = "kernel_program", KernelContext = "kernel_context", ProgramContext = "program_context",
        LaunchKernel = "launch_kernel",
    }
}
params! { struct P { object: Object } }
params! { struct Outlives { pair: Pair } }

const COUNTS: &str = "the count is for finding leaks, and may include the driver's own references";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("object_retain", "An object lasts as long as any reference to it, and no longer.")
        .spec("OpenCL_API#clRetainMemObject")
        .also_checks(&[
            "OpenCL_API#clRetainContext",
            "OpenCL_API#clRetainCommandQueue",
            "OpenCL_API#clRetainKernel",
            "OpenCL_API#clRetainEvent",
        ])
        .needs(|p| Need::images().when(p.object == Object::Image))
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .run(retain);
    suite
        .test::<Outlives>("object_outlives", "An object works after the release of what it was made from.")
        .spec("OpenCL_API#clReleaseContext")
        .also_checks(&[
            "OpenCL_API#clReleaseMemObject",
            "OpenCL_API#clReleaseCommandQueue",
            "OpenCL_API#clReleaseProgram",
            "OpenCL_API#clReleaseKernel",
        ])
        .needs(|p| {
            Need::compiler().when(p.pair >= Pair::KernelProgram || p.pair == Pair::SourceContext)
                & Need::images().when(matches!(p.pair, Pair::ImageContext | Pair::SamplerContext))
        })
        .cost(|p| if p.pair >= Pair::KernelProgram { 200 } else { 10 })
        .timeout(20)
        .run(outlive);
}

/// Takes three references and gives two back, with `count` as the query of their number.
fn hold(t: &Ctx, object: Counted, count: u32) -> Result<Reference> {
    let kept = Reference::to(object)?;
    let before = kept.info::<u32>(count)?;
    if matches!(object, Counted::Queue(_) | Counted::Memory(_)) {
        t.advise(COUNTS, t.expect_eq("the count of a new object that was retained once", before, 2))?;
    }
    let more = [Reference::to(object)?, Reference::to(object)?];
    let most = kept.info::<u32>(count)?;
    more.into_iter().try_for_each(Reference::release)?;
    let counts = [before, most, kept.info(count)?];
    let verdict = t.expect_eq(
        "the counts over two retains and releases",
        counts,
        [before, before.wrapping_add(2), before],
    );
    t.advise(COUNTS, verdict)?;
    Ok(kept)
}

fn small_image(context: &Context) -> ClResult<Image> {
    Image::new(context, CL_MEM_READ_ONLY, ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 4, 4))
}

fn retain(t: &Ctx, p: P) -> Result<()> {
    let (context, mut destructors) = (t.context(), None);
    let (own, kernel) = (context.raw() as usize, t.kernel()?);
    // Each arm drops the reference that the creation gave, and names a query that the object must still answer.
    let (kept, query, answer) = match p.object {
        Object::Context => {
            let context = t.new_context()?;
            let kept = hold(t, Counted::Context(&context), CL_CONTEXT_REFERENCE_COUNT)?;
            if t.caps().version >= Version(3, 0) {
                destructors = Some(Destructors::register(kept.address(), |call| context.on_destroy(call))?);
            }
            exercise_context(t, &context)?;
            (kept, CL_CONTEXT_DEVICES, t.device().raw() as usize)
        }
        Object::Queue => {
            let queue = Queue::new(context, 0)?;
            let kept = hold(t, Counted::Queue(&queue), CL_QUEUE_REFERENCE_COUNT)?;
            exercise(t, &queue, &random_buffer(t, context)?.0)?;
            (kept, CL_QUEUE_CONTEXT, own)
        }
        Object::Buffer | Object::SubBuffer => {
            let whole = random_buffer(t, context)?.0;
            let buffer = if p.object == Object::Buffer { whole } else { whole.sub(0, 0, LEN)? };
            let kept = hold(t, Counted::Memory(&buffer), CL_MEM_REFERENCE_COUNT)?;
            destructors = Some(Destructors::register(kept.address(), |call| buffer.on_destroy(call))?);
            exercise(t, &Queue::new(context, 0)?, &buffer)?;
            (kept, CL_MEM_SIZE, LEN)
        }
        Object::Image => {
            let image = small_image(context)?;
            let kept = hold(t, Counted::Memory(image.object()), CL_MEM_REFERENCE_COUNT)?;
            destructors =
                Some(Destructors::register(kept.address(), |call| image.object().on_destroy(call))?);
            (kept, CL_MEM_CONTEXT, own)
        }
        Object::Argument => {
            let buffer = random_buffer(t, context)?.0;
            let kept = Reference::to(Counted::Memory(&buffer))?;
            destructors = Some(Destructors::register(kept.address(), |call| buffer.on_destroy(call))?);
            // As bytes, so that the wrapper does not keep it either. The kernel is never launched.
            kernel.set_bytes(0, &kept.address().to_ne_bytes())?;
            (kept, CL_MEM_SIZE, LEN)
        }
        Object::Kernel => {
            let kernel = t.kernel()?;
            let kept = hold(t, Counted::Kernel(&kernel), CL_KERNEL_REFERENCE_COUNT)?;
            Stir::new(t, context)?.run(t, t.queue(), &kernel)?;
            (kept, CL_KERNEL_CONTEXT, own)
        }
        Object::Event => {
            let event = t.queue().enqueue().marker()?.event();
            t.queue().finish()?;
            let kept = Reference::to(Counted::Event(&event))?;
            // The driver may still be letting go of its own references, so the count says nothing.
            Reference::to(Counted::Event(&event))?.release()?;
            (kept, CL_EVENT_CONTEXT, own)
        }
        Object::UserEvent => {
            let event = UserEvent::new(context)?;
            (hold(t, Counted::Event(&event), CL_EVENT_REFERENCE_COUNT)?, CL_EVENT_CONTEXT, own)
        }
    };
    t.expect_answer("a query through the last reference", kept.info(query), answer)?;
    destructors.iter().try_for_each(|it| it.expect_none(t, "while a reference was left"))?;
    kept.release()?;
    destructors.map_or(Ok(()), |it| it.expect_all(t))
}

/// Releases a context whose only object is `object`, which names it in answer to `query`.
fn keeps_context<O>(t: &Ctx, context: Context, object: O, query: fn(&O) -> ClResult<usize>) -> Result<()> {
    let handle = context.raw() as usize;
    let destructors = (t.caps().version >= Version(3, 0))
        .then(|| Destructors::register(handle, |call| context.on_destroy(call)))
        .transpose()?;
    give_up(context)?;
    destructors.iter().try_for_each(|it| it.expect_none(t, "while the context had an object"))?;
    t.expect_answer("the object's context", query(&object), handle)?;
    drop(object);
    destructors.map_or(Ok(()), |it| it.expect_all(t))
}

fn outlive(t: &Ctx, p: Outlives) -> Result<()> {
    let context = t.new_context()?;
    match p.pair {
        Pair::BufferContext => {
            let buffer = random_buffer(t, &context)?.0;
            return keeps_context(t, context, buffer, |it| it.info(CL_MEM_CONTEXT));
        }
        Pair::ImageContext => {
            let image = small_image(&context)?;
            return keeps_context(t, context, image, |it| it.object().info(CL_MEM_CONTEXT));
        }
        Pair::SamplerContext => {
            let sampler = Sampler::new(&context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)?;
            return keeps_context(t, context, sampler, |it| it.info(CL_SAMPLER_CONTEXT));
        }
        Pair::SourceContext => {
            let program = Program::from_text(&context, "kernel void test(void) {}\n")?;
            return keeps_context(t, context, program, |it| it.info(CL_PROGRAM_CONTEXT));
        }
        Pair::IdleQueueContext => {
            let queue = Queue::new(&context, 0)?;
            return keeps_context(t, context, queue, |it| it.info(CL_QUEUE_CONTEXT));
        }
        _ => {}
    }
    let (queue, stir) = (Queue::new(&context, CL_QUEUE_PROFILING_ENABLE)?, Stir::new(t, &context)?);
    if p.pair >= Pair::KernelProgram {
        let program = t.build_in(&context, &bytes_unit())?;
        if p.pair == Pair::ProgramContext {
            give_up(context.clone())?;
        }
        let kernel = program.kernel("test")?;
        let handle = program.raw() as usize;
        t.expect_answer("CL_KERNEL_PROGRAM", kernel.info(CL_KERNEL_PROGRAM), handle)?;
        drop(program);
        // A program is deleted only after its kernels.
        t.expect_answer("CL_KERNEL_PROGRAM: after its release", kernel.info(CL_KERNEL_PROGRAM), handle)?;
        match p.pair {
            Pair::KernelContext => give_up(context)?,
            Pair::LaunchKernel => {
                delay(t, &queue)?;
                stir.launch(&queue, &kernel)?;
                drop(kernel);
                return stir.check(t, &queue);
            }
            _ => {}
        }
        t.expect_answer(
            "CL_KERNEL_FUNCTION_NAME",
            kernel.info_string(CL_KERNEL_FUNCTION_NAME),
            "test".into(),
        )?;
        return stir.run(t, &queue, &kernel);
    }
    match p.pair {
        Pair::QueueContext => {
            give_up(context)?;
            exercise(t, &queue, &stir.to)?;
            exercise(t, &queue, &stir.from.sub(0, 0, LEN)?)
        }
        Pair::SubBufferBuffer => {
            let (parent, bytes) = random_buffer(t, &context)?;
            let sub = parent.sub(0, 0, LEN)?;
            drop(parent);
            // Takes the place of storage that was freed too soon.
            let _successor = random_buffer(t, &context)?;
            t.expect_slice("the sub-buffer", &sub.read(&queue)?, &bytes)?;
            exercise(t, &queue, &sub)
        }
        _ => {
            let event = queue.enqueue().copy((&stir.from, 0), (&stir.to, 0), LEN)?.event();
            drop((queue, stir));
            let _kept = (p.pair == Pair::EventQueue).then_some(context);
            event.wait()?;
            t.expect_answer("CL_EVENT_COMMAND_EXECUTION_STATUS", event.status(), CL_COMPLETE)?;
            t.expect_answer(
                "CL_EVENT_COMMAND_TYPE",
                event.info(CL_EVENT_COMMAND_TYPE),
                CL_COMMAND_COPY_BUFFER,
            )?;
            t.check(event.time(CL_PROFILING_COMMAND_END).map(drop))
        }
    }
}
