//! The functions of extensions that faults intercept. Those of command buffers are as from version 0.9.5 on.

use super::{Call, Command, Handle, Hook, List, Out, Query, Reply, Table, Waits, cl, route::Route, stack};

type Sizes = List<usize>;

/// `cl_mutable_dispatch_config_khr`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Update {
    pub command: Handle,
    pub argument_count: u32,
    pub svm_count: u32,
    pub exec_info_count: u32,
    pub dimensions: u32,
    pub arguments: usize,
    pub svm_arguments: usize,
    pub exec_infos: usize,
    pub offset: Sizes,
    pub global: Sizes,
    pub local: Sizes,
}

/// `cl_mutable_dispatch_arg_khr`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct UpdatedArgument {
    pub index: u32,
    pub size: usize,
    pub value: List<u8>,
}

calls! {
    CreateCommandBuffer = clCreateCommandBufferKHR[extension](
        count: u32, queues: List<Handle>, properties: List<u64>, code: Out<i32>
    ) -> Handle;
    RecordCopy = clCommandCopyBufferKHR[extension](
        buffer: Handle, queue: Handle, properties: usize, from: Handle, to: Handle, from_offset: usize,
        to_offset: usize, size: usize, point_count: u32, points: List<u32>, point: Out<u32>, handle: Out<Handle>
    ) -> i32;
    RecordFill = clCommandFillBufferKHR[extension](
        buffer: Handle, queue: Handle, properties: usize, to: Handle, pattern: List<u8>, pattern_size: usize,
        offset: usize, size: usize, point_count: u32, points: List<u32>, point: Out<u32>, handle: Out<Handle>
    ) -> i32;
    RecordLaunch = clCommandNDRangeKernelKHR[extension](
        buffer: Handle, queue: Handle, properties: usize, kernel: Handle, dimensions: u32, offset: Sizes,
        global: Sizes, local: Sizes, point_count: u32, points: List<u32>, point: Out<u32>, handle: Out<Handle>
    ) -> i32;
    Finalize = clFinalizeCommandBufferKHR[extension](buffer: Handle) -> i32;
    Replay = clEnqueueCommandBufferKHR[extension](
        queue_count: u32, queues: List<Handle>, buffer: Handle, wait_count: u32, wait_list: List<Handle>,
        event: Out<Handle>
    ) -> i32;
    UpdateCommands = clUpdateMutableCommandsKHR[extension](
        buffer: Handle, count: u32, kinds: List<u32>, updates: List<List<Update>>
    ) -> i32;

    HostAlloc = clHostMemAllocINTEL[extension](
        context: Handle, properties: List<u64>, size: usize, alignment: u32, code: Out<i32>
    ) -> usize;
    DeviceAlloc = clDeviceMemAllocINTEL[extension](
        context: Handle, device: Handle, properties: List<u64>, size: usize, alignment: u32, code: Out<i32>
    ) -> usize;
    BlockingFree = clMemBlockingFreeINTEL[extension](context: Handle, pointer: usize) -> i32;
    SetArgUsm = clSetKernelArgMemPointerINTEL[extension](kernel: Handle, index: u32, pointer: usize) -> i32;
}

commands! {
    UsmCopy = clEnqueueMemcpyINTEL[extension](blocking: u32, to: usize, from: usize, size: usize) -> i32;
    UsmFill = clEnqueueMemFillINTEL[extension](
        pointer: usize, pattern: List<u8>, pattern_size: usize, size: usize
    ) -> i32;
    UsmMigrate = clEnqueueMigrateMemINTEL[extension](pointer: usize, size: usize, flags: u64) -> i32;
}

queries! {
    CommandBufferInfo = clGetCommandBufferInfoKHR[extension](buffer: Handle);
    AllocationInfo = clGetMemAllocInfoINTEL[extension](context: Handle, pointer: usize);
}
