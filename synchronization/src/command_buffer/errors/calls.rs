//! Mistakes in creating, finalizing, counting, asking and remapping.

use crate::command_buffer::{
    multi_device::remapping,
    rig::{self, Mode, Rig},
};
use harness::{
    cl::command_buffer::{CommandBuffer, Revision},
    prelude::*,
};

axis! {
    enum Creation {
        NoQueues = "no_queues",
        NullList = "null_list",
        NullQueue = "null_queue",
        /// Without the multi-device extension.
        TwoQueues = "two_queues",
        TwoContexts = "two_contexts",
        UnknownProperty = "unknown_property",
        UnknownFlag = "unknown_flag",
        RepeatedProperty = "repeated_property",
    }
}
axis! {
    enum Call {
        FinalizeTwice = "finalize_twice",
        UnknownQuery = "unknown_query",
        RemapWithoutQueues = "remap_without_queues",
        RemapToMoreQueues = "remap_to_more_queues",
        RemapToForeignQueue = "remap_to_foreign_queue",
        RemapNull = "remap_null",
        FinalizeNull = "finalize_null",
        RetainNull = "retain_null",
        ReleaseNull = "release_null",
        AskNull = "ask_null",
    }
}

params! { struct Create { mistake: Creation } }
params! { struct Other { mistake: Call } }

pub fn register(suite: &mut Suite) {
    let needs = |p: Create| match p.mistake {
        Creation::TwoQueues => {
            let lacks =
                |caps: &harness::device::Caps| !caps.has_extension("cl_khr_command_buffer_multi_device");
            Need::that("a device without cl_khr_command_buffer_multi_device", lacks).condition()
        }
        Creation::TwoContexts => Need::multi_device_command_buffers(),
        _ => Need::nothing(),
    };
    rig::bare_test(
        suite,
        "command_buffer_create_errors",
        "Invalid queues and properties are refused.",
        needs,
    )
    .spec("OpenCL_API#clCreateCommandBufferKHR")
    .of_misuse()
    .run(create);
    let about =
        "The calls on a whole command buffer refuse NULL, and what its state or their arguments rule out.";
    let needs = |p: Other| {
        Need::command_buffers_since(Revision::FINALIZED_ONCE).when(p.mistake == Call::FinalizeTwice)
            & remapping().when((Call::RemapWithoutQueues..=Call::RemapNull).contains(&p.mistake))
    };
    rig::bare_test(suite, "command_buffer_call_errors", about, needs).of_misuse().run(other);
}

fn create(t: &Ctx, p: Create) -> Result<()> {
    const FLAGS: u64 = CL_COMMAND_BUFFER_FLAGS_KHR;
    let queue = Mode::InOrder.queue(t)?;
    let listing = |count, queues: &[_]| CommandBuffer::create(t.context(), count, queues, None);
    let with = |properties: &[u64]| CommandBuffer::with_properties(&[&queue], Some(properties));
    let (result, code) = match p.mistake {
        Creation::NoQueues => (listing(0, &[Some(&queue)]), CL_INVALID_VALUE),
        Creation::NullList => (listing(1, &[]), CL_INVALID_VALUE),
        Creation::NullQueue => (listing(1, &[None]), CL_INVALID_COMMAND_QUEUE),
        Creation::TwoQueues => {
            (CommandBuffer::new(&[&queue, &*Mode::InOrder.queue(t)?], 0), CL_INVALID_VALUE)
        }
        Creation::TwoContexts => {
            (CommandBuffer::new(&[&queue, &Queue::new(&t.foreign_context()?, 0)?], 0), CL_INVALID_CONTEXT)
        }
        Creation::UnknownProperty => (with(&[0x7fff, 1]), CL_INVALID_VALUE),
        Creation::UnknownFlag => (with(&[FLAGS, 1 << 30]), CL_INVALID_VALUE),
        Creation::RepeatedProperty => (with(&[FLAGS, 0, FLAGS, 0]), CL_INVALID_VALUE),
    };
    // Nothing says which error an unknown name is, and two queues may be too many for the device as well.
    let also = match p.mistake {
        Creation::UnknownProperty => Some(CL_INVALID_PROPERTY),
        Creation::TwoContexts => Some(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR),
        _ => None,
    };
    t.expect_error(p.mistake.name(), result, &Vec::from_iter([code].into_iter().chain(also)))
}

fn other(t: &Ctx, p: Other) -> Result<()> {
    let (Rig { buffer, queue }, null) = (Rig::new(t, Mode::InOrder)?, CommandBuffer::null(t.context())?);
    buffer.finalize()?;
    let remap = |buffer: &CommandBuffer, queues: &[&Queue]| buffer.remap(false, queues, &[]).map(drop);
    let invalid = CL_INVALID_COMMAND_BUFFER_KHR;
    let (result, code) = match p.mistake {
        Call::FinalizeTwice => (buffer.finalize(), CL_INVALID_OPERATION),
        Call::UnknownQuery => {
            (buffer.info::<u64>(CL_COMMAND_BUFFER_FLAGS_KHR as u32).map(drop), CL_INVALID_VALUE)
        }
        Call::RemapWithoutQueues => (remap(&buffer, &[]), CL_INVALID_VALUE),
        Call::RemapToMoreQueues => (remap(&buffer, &[&queue, t.queue()]), CL_INVALID_VALUE),
        Call::RemapToForeignQueue => {
            (remap(&buffer, &[&Queue::new(&t.foreign_context()?, 0)?]), CL_INVALID_CONTEXT)
        }
        Call::RemapNull => (remap(&null, &[&queue]), invalid),
        Call::FinalizeNull => (null.finalize(), invalid),
        Call::RetainNull => (null.while_retained(|| ()), invalid),
        Call::ReleaseNull => (CommandBuffer::release_null(t.context()), invalid),
        Call::AskNull => (null.info::<u32>(CL_COMMAND_BUFFER_NUM_QUEUES_KHR).map(drop), invalid),
    };
    t.expect_error(p.mistake.name(), result, &[code])
}
