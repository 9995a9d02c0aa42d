//! Calls whose only mistake is a handle.

use crate::{
    cl::{ClResult, Context, Device, Queue, consts::*},
    cl_call, cl_create,
};
use std::{ffi::c_void, ptr};

crate::axis! {
    /// A call, and after `Of` the handle that is wrong if that is not its first.
    pub enum HandleCall {
        PlatformQuery = "platform_query",
        PlatformDevices = "platform_devices",
        ContextOfPlatform = "context_of_platform",
        TypedContextOfPlatform = "typed_context_of_platform",
        DeviceQuery = "device_query",
        RetainDevice = "retain_device",
        ReleaseDevice = "release_device",
        Partition = "partition",
        Timers = "timers",
        HostTimer = "host_timer",
        ContextOfDevice = "context_of_device",
        QueueOfDevice = "queue_of_device",
        ListedQueueOfDevice = "listed_queue_of_device",
        DefaultOfDevice = "default_of_device",
        ContextQuery = "context_query",
        RetainContext = "retain_context",
        ReleaseContext = "release_context",
        ContextDestructor = "context_destructor",
        QueueOfContext = "queue_of_context",
        ListedQueueOfContext = "listed_queue_of_context",
        DefaultOfContext = "default_of_context",
        QueueQuery = "queue_query",
        RetainQueue = "retain_queue",
        ReleaseQueue = "release_queue",
        DefaultOfQueue = "default_of_queue",
        MemoryQuery = "memory_query",
        RetainMemory = "retain_memory",
        ReleaseMemory = "release_memory",
        KernelQuery = "kernel_query",
        RetainKernel = "retain_kernel",
        ReleaseKernel = "release_kernel",
        KernelArgument = "kernel_argument",
    }
}

/// What stands in the place of a handle.
#[derive(Clone, Copy)]
pub enum Stray {
    Null,
    /// A device in the place of a platform, and a platform in any other. See `Need::wrong_objects`.
    OtherKind,
    /// A device that is not in the context.
    Foreign(Device),
}

extern "C" fn ignore(_: cl_context, _: *mut c_void) {}

impl HandleCall {
    /// Makes the call with `stray`, and otherwise with `queue`, its context and that context's first device.
    #[track_caller]
    pub fn make(self, stray: Stray, queue: &Queue) -> ClResult<()> {
        use HandleCall::*;
        let (owner, none) = (queue.context(), ptr::null_mut());
        let (context, device) = (owner.raw(), owner.devices()[0].raw());
        let bad = match stray {
            Stray::Null => none,
            Stray::OtherKind if self < DeviceQuery => device,
            Stray::OtherKind => owner.devices()[0].platform()?.0.raw(),
            Stray::Foreign(other) => {
                assert!((QueueOfDevice..=DefaultOfDevice).contains(&self), "the call would be valid");
                other.raw()
            }
        };
        let (platform, parts) = ([CL_CONTEXT_PLATFORM, bad as isize, 0], [CL_DEVICE_PARTITION_EQUALLY, 1, 0]);
        let (mut size, mut count, mut first, mut second) = (0, 0, 0, 0);
        let (size, count, first, second) = (&raw mut size, &raw mut count, &raw mut first, &raw mut second);
        let new_context = |handle| drop(Context::own(handle, &[]));
        let new_queue = |handle| drop(Queue::own(handle, owner, false));
        // SAFETY: the driver must refuse the stray handle, which is NULL or alive. The other handles are alive,
        // the lists end in 0, and the outputs are locals.
        unsafe {
            match self {
                PlatformQuery => cl_call!(clGetPlatformInfo(bad, CL_PLATFORM_NAME, 0, none, size)),
                PlatformDevices => cl_call!(clGetDeviceIDs(bad, CL_DEVICE_TYPE_ALL, 0, none.cast(), count)),
                ContextOfPlatform => {
                    cl_create!(clCreateContext(platform.as_ptr(), 1, &device, None, none)).map(new_context)
                }
                TypedContextOfPlatform => {
                    cl_create!(clCreateContextFromType(platform.as_ptr(), CL_DEVICE_TYPE_ALL, None, none))
                        .map(new_context)
                }
                DeviceQuery => cl_call!(clGetDeviceInfo(bad, CL_DEVICE_NAME, 0, none, size)),
                RetainDevice => cl_call!(clRetainDevice(bad)),
                ReleaseDevice => cl_call!(clReleaseDevice(bad)),
                Partition => cl_call!(clCreateSubDevices(bad, parts.as_ptr(), 0, none.cast(), count)),
                Timers => cl_call!(clGetDeviceAndHostTimer(bad, first, second)),
                HostTimer => cl_call!(clGetHostTimer(bad, first)),
                ContextOfDevice => {
                    cl_create!(clCreateContext(ptr::null(), 1, &bad, None, none)).map(new_context)
                }
                QueueOfDevice => cl_create!(clCreateCommandQueue(context, bad, 0)).map(new_queue),
                QueueOfContext => cl_create!(clCreateCommandQueue(bad, device, 0)).map(new_queue),
                ListedQueueOfDevice => {
                    cl_create!(clCreateCommandQueueWithProperties(context, bad, ptr::null())).map(new_queue)
                }
                ListedQueueOfContext => {
                    cl_create!(clCreateCommandQueueWithProperties(bad, device, ptr::null())).map(new_queue)
                }
                DefaultOfContext => cl_call!(clSetDefaultDeviceCommandQueue(bad, device, queue.raw())),
                DefaultOfDevice => cl_call!(clSetDefaultDeviceCommandQueue(context, bad, queue.raw())),
                DefaultOfQueue => cl_call!(clSetDefaultDeviceCommandQueue(context, device, bad)),
                ContextQuery => cl_call!(clGetContextInfo(bad, CL_CONTEXT_NUM_DEVICES, 0, none, size)),
                RetainContext => cl_call!(clRetainContext(bad)),
                ReleaseContext => cl_call!(clReleaseContext(bad)),
                ContextDestructor => cl_call!(clSetContextDestructorCallback(bad, Some(ignore), none)),
                QueueQuery => cl_call!(clGetCommandQueueInfo(bad, CL_QUEUE_CONTEXT, 0, none, size)),
                RetainQueue => cl_call!(clRetainCommandQueue(bad)),
                ReleaseQueue => cl_call!(clReleaseCommandQueue(bad)),
                MemoryQuery => cl_call!(clGetMemObjectInfo(bad, CL_MEM_SIZE, 0, none, size)),
                RetainMemory => cl_call!(clRetainMemObject(bad)),
                ReleaseMemory => cl_call!(clReleaseMemObject(bad)),
                KernelQuery => cl_call!(clGetKernelInfo(bad, CL_KERNEL_NUM_ARGS, 0, none, size)),
                RetainKernel => cl_call!(clRetainKernel(bad)),
                ReleaseKernel => cl_call!(clReleaseKernel(bad)),
                KernelArgument => cl_call!(clSetKernelArg(bad, 0, size_of::<u64>(), first.cast())),
            }
        }
    }
}
