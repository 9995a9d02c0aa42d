//! Creating calls with NULL as `errcode_ret`.

use super::{LEN, platform_property};
use crate::buffer::bytes_unit;
use harness::{
    cl::{
        ClResult, Image, ImageDesc, Program, Sampler,
        error::NULL_HANDLE,
        object::{Devices, Notify, create_context, without_error_codes},
    },
    prelude::*,
};

axis! {
    enum Call {
        Context = "context", ContextOfType = "context_of_type", QueueWithList = "queue_with_list", Buffer = "buffer",
        BufferWithList = "buffer_with_list", SubBuffer = "sub_buffer", Map = "map", Image = "image", Kernel = "kernel",
        // From here on they are made only validly.
        Queue = "queue", Sampler = "sampler", Program = "program", Clone = "clone", UserEvent = "user_event",
    }
}
params! { struct P { call: Call, valid: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "object_create_without_code",
            "With NULL for the error code, a call gives its object, or NULL if it is invalid.",
        )
        .impact(|p| if p.valid { Impact::Program } else { Impact::Misuse })
        .spec("OpenCL_API#clCreateBuffer")
        .keep(|p| p.valid || p.call < Call::Queue)
        .needs(|p| match p.call {
            Call::QueueWithList => Need::opencl(2, 0),
            Call::BufferWithList => Need::opencl(3, 0),
            Call::Image | Call::Sampler => Need::images(),
            Call::Kernel | Call::Program => Need::compiler(),
            Call::Clone => Need::opencl(2, 1) & Need::compiler(),
            _ => Need::nothing(),
        })
        .cost(|p| if matches!(p.call, Call::Kernel | Call::Clone) { 100 } else { 2 })
        .also_wimpy(|p| p.call != Call::Kernel)
        .run(|t, p| create(t, p).citing_call(p.call.function()));
}

impl Call {
    fn function(self) -> &'static str {
        match self {
            Self::Context => "clCreateContext",
            Self::ContextOfType => "clCreateContextFromType",
            Self::QueueWithList => "clCreateCommandQueueWithProperties",
            Self::Buffer | Self::BufferWithList => "clCreateBuffer",
            Self::SubBuffer => "clCreateSubBuffer",
            Self::Map => "clEnqueueMapBuffer",
            Self::Image => "clCreateImage",
            Self::Kernel => "clCreateKernel",
            Self::Queue => "clCreateCommandQueue",
            Self::Sampler => "clCreateSampler",
            Self::Program => "clCreateProgramWithSource",
            Self::Clone => "clCloneKernel",
            Self::UserEvent => "clCreateUserEvent",
        }
    }
}

/// Makes the call without a code, and judges whether it gave an object.
fn judge<T>(t: &Ctx, p: P, call: impl FnOnce() -> ClResult<T>) -> Result<Option<T>> {
    let result = without_error_codes(call);
    if p.valid {
        return t.check(result.as_ref().map(drop).map_err(|&error| error)).map(|()| result.ok());
    }
    let is_null = result.is_err_and(|error| error.code == NULL_HANDLE);
    t.expect(is_null, "an invalid call gave an object").map(|()| None)
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let (context, flags, platform) = (t.context(), CL_MEM_READ_WRITE, platform_property(t)?);
    let (parent, len) = (Buffer::<u8>::new(context, flags, LEN)?, if p.valid { LEN } else { 0 });
    let notify = if p.valid { Notify::Nothing } else { Notify::DataAlone };
    let new_context = |devices| judge(t, p, || create_context(Some(&platform), devices, notify)).map(drop);
    match p.call {
        Call::Context => new_context(Devices::Listed(&[t.device()])),
        Call::ContextOfType => new_context(Devices::OfType(CL_DEVICE_TYPE_ALL)),
        Call::Queue => judge(t, p, || Queue::new(context, 0)?.finish()).map(drop),
        Call::QueueWithList => {
            let name = if p.valid { CL_QUEUE_PROPERTIES } else { CL_DEVICE_TYPE };
            judge(t, p, || Queue::with_properties(context, t.device(), &[(name, 0)])).map(drop)
        }
        Call::Buffer => judge(t, p, || Buffer::<u8>::new(context, flags, len)).map(drop),
        Call::BufferWithList => {
            judge(t, p, || Buffer::<u8>::with_properties(context, &[], flags, len)).map(drop)
        }
        Call::SubBuffer => judge(t, p, || parent.sub(flags, 0, 2 * LEN - len)).map(drop),
        Call::Map => {
            let map = || t.queue().enqueue().blocking(true).map(&parent, CL_MAP_READ, LEN - len, LEN);
            match judge(t, p, map)? {
                Some((mapping, _)) => Ok(t.queue().enqueue().unmap(mapping)?.wait()?),
                None => Ok(()),
            }
        }
        Call::Image => {
            let desc = ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 4, 4);
            let flags = if p.valid { CL_MEM_READ_ONLY } else { CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR };
            judge(t, p, || Image::new(context, flags, desc)).map(drop)
        }
        Call::Sampler => {
            judge(t, p, || Sampler::new(context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)).map(drop)
        }
        Call::Program => judge(t, p, || Program::from_text(context, "kernel void test() {}")).map(drop),
        Call::Kernel => {
            let program = t.build(&bytes_unit())?;
            judge(t, p, || program.kernel(if p.valid { "test" } else { "other" })).map(drop)
        }
        Call::Clone => {
            let kernel = t.build(&bytes_unit())?.kernel("test")?;
            judge(t, p, || kernel.try_clone()).map(drop)
        }
        Call::UserEvent => judge(t, p, || UserEvent::new(context)).map(drop),
    }
}
