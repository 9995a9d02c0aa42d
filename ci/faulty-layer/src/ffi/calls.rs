//! The entry points that faults and profiles intercept or call.

use super::callback::EventCallback;
use super::route::Route;
use super::{Call, Command, Handle, Hook, List, Out, Query, Reply, Table, Text, Waits, cl, stack};

/// An origin, a region or the sizes of an ND-range.
type Sizes = List<usize>;

calls! {
    SvmAlloc = clSVMAlloc(context: Handle, flags: u64, size: usize, alignment: u32) -> usize;
    SvmFree = clSVMFree(context: Handle, pointer: usize) -> ();
    SetArgSvm = clSetKernelArgSVMPointer(kernel: Handle, index: u32, pointer: usize) -> i32;
    SetExecInfo = clSetKernelExecInfo(kernel: Handle, name: u32, size: usize, value: usize) -> i32;

    CreateBuffer = clCreateBuffer(context: Handle, flags: u64, size: usize, host: usize, code: Out<i32>) -> Handle;
    CreateSubBuffer = clCreateSubBuffer(parent: Handle, flags: u64, kind: u32, region: Sizes, code: Out<i32>) -> Handle;
    CreateImage = clCreateImage(
        context: Handle, flags: u64, format: usize, descriptor: List<cl::cl_image_desc>, host: usize, code: Out<i32>
    ) -> Handle;
    CreateBufferWithProperties = clCreateBufferWithProperties(
        context: Handle, properties: List<u64>, flags: u64, size: usize, host: usize, code: Out<i32>
    ) -> Handle;
    CreateImageWithProperties = clCreateImageWithProperties(
        context: Handle, properties: List<u64>, flags: u64, format: usize, descriptor: List<cl::cl_image_desc>,
        host: usize, code: Out<i32>
    ) -> Handle;
    CreatePipe = clCreatePipe(
        context: Handle, flags: u64, packet_size: u32, packets: u32, properties: usize, code: Out<i32>
    ) -> Handle;
    ImageFormats = clGetSupportedImageFormats(
        context: Handle, flags: u64, kind: u32, room: u32, formats: Out<[u32; 2]>, count: Out<u32>
    ) -> i32;
    RetainMemory = clRetainMemObject(memory: Handle) -> i32;
    ReleaseMemory = clReleaseMemObject(memory: Handle) -> i32;
    SetMemDestructor = clSetMemObjectDestructorCallback(memory: Handle, callback: usize, data: usize) -> i32;

    CreateSampler = clCreateSampler(context: Handle, normalized: u32, addressing: u32, filter: u32, code: Out<i32>) -> Handle;
    CreateSamplerWithProperties = clCreateSamplerWithProperties(
        context: Handle, properties: List<u64>, code: Out<i32>
    ) -> Handle;
    RetainSampler = clRetainSampler(sampler: Handle) -> i32;
    ReleaseSampler = clReleaseSampler(sampler: Handle) -> i32;
    CreateSubDevices = clCreateSubDevices(
        device: Handle, properties: List<usize>, room: u32, parts: Out<Handle>, count: Out<u32>
    ) -> i32;
    RetainDevice = clRetainDevice(device: Handle) -> i32;
    ReleaseDevice = clReleaseDevice(device: Handle) -> i32;
    CreateContext = clCreateContext(
        properties: List<usize>, count: u32, devices: List<Handle>, callback: usize, data: usize, code: Out<i32>
    ) -> Handle;
    ExtensionAddress = clGetExtensionFunctionAddressForPlatform(platform: Handle, name: Text) -> usize;
    RetainContext = clRetainContext(context: Handle) -> i32;
    ReleaseContext = clReleaseContext(context: Handle) -> i32;
    SetContextDestructor = clSetContextDestructorCallback(context: Handle, callback: usize, data: usize) -> i32;

    CreateProgram = clCreateProgramWithSource(
        context: Handle, count: u32, strings: List<Text>, lengths: Sizes, code: Out<i32>
    ) -> Handle;
    CreateProgramFromBinary = clCreateProgramWithBinary(
        context: Handle, count: u32, devices: List<Handle>, lengths: Sizes, binaries: List<List<u8>>,
        statuses: Out<i32>, code: Out<i32>
    ) -> Handle;
    BuildProgram = clBuildProgram(
        program: Handle, count: u32, devices: List<Handle>, options: Text, callback: usize, data: usize
    ) -> i32;
    CompileProgram = clCompileProgram(
        program: Handle, count: u32, devices: List<Handle>, options: Text,
        header_count: u32, headers: List<Handle>, header_names: List<Text>, callback: usize, data: usize
    ) -> i32;
    CreateProgramFromIl = clCreateProgramWithIL(context: Handle, il: usize, size: usize, code: Out<i32>) -> Handle;
    LinkProgram = clLinkProgram(
        context: Handle, count: u32, devices: List<Handle>, options: Text,
        input_count: u32, inputs: List<Handle>, callback: usize, data: usize, code: Out<i32>
    ) -> Handle;
    UnloadCompiler = clUnloadPlatformCompiler(platform: Handle) -> i32;
    SetConstant = clSetProgramSpecializationConstant(program: Handle, id: u32, size: usize, value: List<u8>) -> i32;
    RetainProgram = clRetainProgram(program: Handle) -> i32;
    ReleaseProgram = clReleaseProgram(program: Handle) -> i32;
    SetProgramDestructor = clSetProgramReleaseCallback(program: Handle, callback: usize, data: usize) -> i32;
    SetArg = clSetKernelArg(kernel: Handle, index: u32, size: usize, value: List<u8>) -> i32;
    CreateKernel = clCreateKernel(program: Handle, name: Text, code: Out<i32>) -> Handle;
    CreateKernels = clCreateKernelsInProgram(program: Handle, room: u32, kernels: Out<Handle>, count: Out<u32>) -> i32;
    CloneKernel = clCloneKernel(kernel: Handle, code: Out<i32>) -> Handle;
    SubGroupInfo = clGetKernelSubGroupInfo(
        kernel: Handle, device: Handle, name: u32, input_size: usize, input: usize,
        size: usize, value: Out<u8>, size_out: Out<usize>
    ) -> i32;
    RetainKernel = clRetainKernel(kernel: Handle) -> i32;
    ReleaseKernel = clReleaseKernel(kernel: Handle) -> i32;

    CreateQueue = clCreateCommandQueue(context: Handle, device: Handle, flags: u64, code: Out<i32>) -> Handle;
    CreateQueueWithProperties = clCreateCommandQueueWithProperties(
        context: Handle, device: Handle, properties: List<u64>, code: Out<i32>
    ) -> Handle;
    RetainQueue = clRetainCommandQueue(queue: Handle) -> i32;
    ReleaseQueue = clReleaseCommandQueue(queue: Handle) -> i32;
    SetDefaultQueue = clSetDefaultDeviceCommandQueue(context: Handle, device: Handle, queue: Handle) -> i32;
    ReadTimers = clGetDeviceAndHostTimer(device: Handle, on_device: Out<u64>, host: Out<u64>) -> i32;
    ReadHostTimer = clGetHostTimer(device: Handle, host: Out<u64>) -> i32;
    Flush = clFlush(queue: Handle) -> i32;
    Finish = clFinish(queue: Handle) -> i32;
    WaitForEvents = clWaitForEvents(count: u32, list: List<Handle>) -> i32;
    CreateUserEvent = clCreateUserEvent(context: Handle, code: Out<i32>) -> Handle;
    SetUserEvent = clSetUserEventStatus(event: Handle, status: i32) -> i32;
    SetEventCallback = clSetEventCallback(event: Handle, trigger: i32, callback: EventCallback, data: usize) -> i32;
    RetainEvent = clRetainEvent(event: Handle) -> i32;
    ReleaseEvent = clReleaseEvent(event: Handle) -> i32;
}

commands! {
    SvmCopy = clEnqueueSVMMemcpy(blocking: u32, to: usize, from: usize, size: usize) -> i32;
    SvmFill = clEnqueueSVMMemFill(pointer: usize, pattern: List<u8>, pattern_size: usize, size: usize) -> i32;
    SvmMap = clEnqueueSVMMap(blocking: u32, flags: u64, pointer: usize, size: usize) -> i32;
    SvmUnmap = clEnqueueSVMUnmap(pointer: usize) -> i32;
    SvmMigrate = clEnqueueSVMMigrateMem(count: u32, pointers: List<usize>, sizes: Sizes, flags: u64) -> i32;
    SvmEnqueueFree = clEnqueueSVMFree(count: u32, pointers: List<usize>, callback: usize, data: usize) -> i32;

    Read = clEnqueueReadBuffer(buffer: Handle, blocking: u32, offset: usize, size: usize, host: usize) -> i32;
    Write = clEnqueueWriteBuffer(buffer: Handle, blocking: u32, offset: usize, size: usize, host: usize) -> i32;
    CopyBuffer = clEnqueueCopyBuffer(from: Handle, to: Handle, from_offset: usize, to_offset: usize, size: usize) -> i32;
    Fill = clEnqueueFillBuffer(
        buffer: Handle, pattern: List<u8>, pattern_size: usize, offset: usize, size: usize
    ) -> i32;
    ReadRect = clEnqueueReadBufferRect(
        buffer: Handle, blocking: u32, origin: Sizes, host_origin: Sizes, region: Sizes,
        row_pitch: usize, slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, host: usize
    ) -> i32;
    WriteRect = clEnqueueWriteBufferRect(
        buffer: Handle, blocking: u32, origin: Sizes, host_origin: Sizes, region: Sizes,
        row_pitch: usize, slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, host: usize
    ) -> i32;
    CopyRect = clEnqueueCopyBufferRect(
        from: Handle, to: Handle, from_origin: Sizes, to_origin: Sizes, region: Sizes,
        from_row_pitch: usize, from_slice_pitch: usize, to_row_pitch: usize, to_slice_pitch: usize
    ) -> i32;
    Map = clEnqueueMapBuffer(buffer: Handle, blocking: u32, flags: u64, offset: usize, size: usize; code) -> usize;
    Migrate = clEnqueueMigrateMemObjects(count: u32, objects: List<Handle>, flags: u64) -> i32;
    Unmap = clEnqueueUnmapMemObject(memory: Handle, pointer: usize) -> i32;

    ReadImage = clEnqueueReadImage(
        image: Handle, blocking: u32, origin: Sizes, region: Sizes, row_pitch: usize, slice_pitch: usize, host: usize
    ) -> i32;
    WriteImage = clEnqueueWriteImage(
        image: Handle, blocking: u32, origin: Sizes, region: Sizes, row_pitch: usize, slice_pitch: usize, host: usize
    ) -> i32;
    FillImage = clEnqueueFillImage(image: Handle, colour: List<u32>, origin: Sizes, region: Sizes) -> i32;
    CopyImage = clEnqueueCopyImage(from: Handle, to: Handle, from_origin: Sizes, to_origin: Sizes, region: Sizes) -> i32;
    ImageToBuffer = clEnqueueCopyImageToBuffer(
        image: Handle, buffer: Handle, origin: Sizes, region: Sizes, offset: usize
    ) -> i32;
    BufferToImage = clEnqueueCopyBufferToImage(
        buffer: Handle, image: Handle, offset: usize, origin: Sizes, region: Sizes
    ) -> i32;
    MapImage = clEnqueueMapImage(
        image: Handle, blocking: u32, flags: u64, origin: Sizes, region: Sizes,
        row_pitch: Out<usize>, slice_pitch: Out<usize>; code
    ) -> usize;

    Launch = clEnqueueNDRangeKernel(kernel: Handle, dimensions: u32, offset: Sizes, global: Sizes, local: Sizes) -> i32;
    Task = clEnqueueTask(kernel: Handle) -> i32;
    NativeKernel = clEnqueueNativeKernel(
        function: usize, arguments: usize, size: usize, count: u32, objects: List<Handle>, places: usize
    ) -> i32;
    Marker = clEnqueueMarkerWithWaitList() -> i32;
    Barrier = clEnqueueBarrierWithWaitList() -> i32;
}

queries! {
    PlatformInfo = clGetPlatformInfo(platform: Handle);
    DeviceInfo = clGetDeviceInfo(device: Handle);
    ContextInfo = clGetContextInfo(context: Handle);
    QueueInfo = clGetCommandQueueInfo(queue: Handle);
    MemInfo = clGetMemObjectInfo(memory: Handle);
    ImageInfo = clGetImageInfo(image: Handle);
    PipeInfo = clGetPipeInfo(pipe: Handle);
    EventInfo = clGetEventInfo(event: Handle);
    ProfilingInfo = clGetEventProfilingInfo(event: Handle);
    ProgramInfo = clGetProgramInfo(program: Handle);
    BuildInfo = clGetProgramBuildInfo(program: Handle, device: Handle);
    SamplerInfo = clGetSamplerInfo(sampler: Handle);
    KernelInfo = clGetKernelInfo(kernel: Handle);
    ArgInfo = clGetKernelArgInfo(kernel: Handle, index: u32);
    WorkGroupInfo = clGetKernelWorkGroupInfo(kernel: Handle, device: Handle);
}
