//! Every OpenCL function of the suite, declared once: for the look-up, the recording and the reading of a trace.

use super::{
    capture::declare,
    kind::{
        Class::{self, *},
        Kind::{self, Callback, *},
        Set,
    },
};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub params: &'static [(&'static str, Kind)],
    /// What it returns, if that is no error code.
    pub makes: Option<Class>,
}

const QUEUE: Kind = Handle(Queue);
const CONTEXT: Kind = Handle(Context);
const DEVICE: Kind = Handle(Device);
const BUFFER: Kind = Handle(Buffer);
const IMAGE: Kind = Handle(Image);
const PROGRAM: Kind = Handle(Program);
const KERNEL: Kind = Handle(Kernel);
const EVENT: Kind = Handle(Event);
const ENUM: Kind = Named(Set::Enum);
const BOOL: Kind = Named(Set::Bool);
const MEM_FLAGS: Kind = Named(Set::MemFlags);
const MAP_FLAGS: Kind = Named(Set::MapFlags);
const EVENTS: Kind = Handles(Event, -1);
const DEVICES: Kind = Handles(Device, -1);
const OUT_UINT: Kind = Out("cl_uint", 4);
const OUT_SIZE: Kind = Out("size_t", size_of::<usize>());
const OUT_TIME: Kind = Out("cl_ulong", 8);

declare! {
    // These end with the name of the query, the room, the answer and its size.
    queries {
        clGetPlatformInfo(platform: Handle(Platform))
        clGetDeviceInfo(device: DEVICE)
        clGetContextInfo(context: CONTEXT)
        clGetCommandQueueInfo(queue: QUEUE)
        clGetMemObjectInfo(memobj: BUFFER)
        clGetImageInfo(image: IMAGE)
        clGetPipeInfo(pipe: BUFFER)
        clGetSamplerInfo(sampler: Handle(Sampler))
        clGetProgramInfo(program: PROGRAM)
        clGetProgramBuildInfo(program: PROGRAM, device: DEVICE)
        clGetKernelInfo(kernel: KERNEL)
        clGetKernelArgInfo(kernel: KERNEL, arg_index: Number)
        clGetKernelWorkGroupInfo(kernel: KERNEL, device: DEVICE)
        clGetEventInfo(event: EVENT)
        clGetEventProfilingInfo(event: EVENT)
    }
    // These begin with the queue, and end with the wait list and the event.
    commands {
        clEnqueueReadBuffer(src_buffer: BUFFER, blocking: BOOL, offset: Number, size: Number, ptr: Address)
        clEnqueueWriteBuffer(buffer: BUFFER, blocking: BOOL, offset: Number, size: Number, ptr: Source)
        clEnqueueCopyBuffer(src_buffer: BUFFER, dst_buffer: BUFFER, src_offset: Number, dst_offset: Number,
            size: Number)
        clEnqueueFillBuffer(buffer: BUFFER, pattern: Bytes(1), pattern_size: Number, offset: Number, size: Number)
        clEnqueueReadBufferRect(src_buffer: BUFFER, blocking: BOOL, buffer_origin: Triple, host_origin: Triple,
            region: Triple, buffer_row_pitch: Number, buffer_slice_pitch: Number, host_row_pitch: Number,
            host_slice_pitch: Number, ptr: Address)
        clEnqueueWriteBufferRect(buffer: BUFFER, blocking: BOOL, buffer_origin: Triple, host_origin: Triple,
            region: Triple, buffer_row_pitch: Number, buffer_slice_pitch: Number, host_row_pitch: Number,
            host_slice_pitch: Number, ptr: Source)
        clEnqueueCopyBufferRect(src_buffer: BUFFER, dst_buffer: BUFFER, src_origin: Triple, dst_origin: Triple,
            region: Triple, src_row_pitch: Number, src_slice_pitch: Number, dst_row_pitch: Number,
            dst_slice_pitch: Number)
        clEnqueueReadImage(src_image: IMAGE, blocking: BOOL, origin: Triple, region: Triple, row_pitch: Number,
            slice_pitch: Number, ptr: Address)
        clEnqueueWriteImage(image: IMAGE, blocking: BOOL, origin: Triple, region: Triple, row_pitch: Number,
            slice_pitch: Number, ptr: Source)
        clEnqueueCopyImage(src_image: IMAGE, dst_image: IMAGE, src_origin: Triple, dst_origin: Triple,
            region: Triple)
        clEnqueueFillImage(image: IMAGE, fill_color: Colour, origin: Triple, region: Triple)
        clEnqueueCopyImageToBuffer(src_image: IMAGE, dst_buffer: BUFFER, src_origin: Triple, region: Triple,
            dst_offset: Number)
        clEnqueueCopyBufferToImage(src_buffer: BUFFER, dst_image: IMAGE, src_offset: Number, dst_origin: Triple,
            region: Triple)
        clEnqueueUnmapMemObject(memobj: BUFFER, mapped_ptr: Address)
        clEnqueueMigrateMemObjects(num_mem_objects: Number, mem_objects: Handles(Buffer, -1),
            flags: Named(Set::MigrationFlags))
        clEnqueueNDRangeKernel(kernel: KERNEL, work_dim: Number, global_work_offset: Sizes(-1),
            global_work_size: Sizes(-2), local_work_size: Sizes(-3))
        clEnqueueTask(kernel: KERNEL)
        clEnqueueNativeKernel(user_func: Opaque, args: Bytes(1), cb_args: Number, num_mem_objects: Number,
            mem_list: Handles(Buffer, -1), args_mem_loc: Opaque)
        clEnqueueMarkerWithWaitList()
        clEnqueueBarrierWithWaitList()
        clEnqueueSVMFree(num_svm_pointers: Number, svm_pointers: Addresses(-1), pfn_free_func: Callback,
            user_data: UserData)
        clEnqueueSVMMemcpy(blocking: BOOL, dst_ptr: Address, src_ptr: Source, size: Number)
        clEnqueueSVMMemFill(svm_ptr: Address, pattern: Bytes(1), pattern_size: Number, size: Number)
        clEnqueueSVMMap(blocking: BOOL, flags: MAP_FLAGS, svm_ptr: Address, size: Number)
        clEnqueueSVMUnmap(svm_ptr: Address)
        clEnqueueSVMMigrateMem(num_svm_pointers: Number, svm_pointers: Addresses(-1), sizes: Sizes(-2),
            flags: Named(Set::MigrationFlags))
    }
    others {
        clGetPlatformIDs(num_entries: Number, platforms: Opaque, num_platforms: OUT_UINT)
        clGetDeviceIDs(platform: Handle(Platform), device_type: Number, num_entries: Number, devices: Opaque,
            num_devices: OUT_UINT)
        clGetExtensionFunctionAddressForPlatform(platform: Handle(Platform), func_name: Text)
        clGetExtensionFunctionAddress(func_name: Text)
        clGetDeviceAndHostTimer(device: DEVICE, device_timestamp: OUT_TIME, host_timestamp: OUT_TIME)
        clGetHostTimer(device: DEVICE, host_timestamp: OUT_TIME)
        clGetSupportedImageFormats(context: CONTEXT, flags: MEM_FLAGS, image_type: ENUM, num_entries: Number,
            image_formats: Opaque, num_image_formats: OUT_UINT)
        clGetKernelSubGroupInfo(kernel: KERNEL, device: DEVICE, param_name: ENUM, input_value_size: Number,
            input_value: Bytes(-1), param_value_size: Number, param_value: Answer(-1), size_ret: OUT_SIZE)
        clCreateSubDevices(device: DEVICE, properties: Properties, num_devices: Number,
            out_devices: NewDevices(-1), num_devices_ret: OUT_UINT)
        clCreateContext(properties: Properties, num_devices: Number, devices: DEVICES, pfn_notify: Callback,
            user_data: UserData, errcode_ret: Code) -> Context
        clCreateContextFromType(properties: Properties, device_type: Number, pfn_notify: Callback,
            user_data: UserData, errcode_ret: Code) -> Context
        clSetContextDestructorCallback(context: CONTEXT, pfn_notify: Callback, user_data: UserData)
        clCreateCommandQueue(context: CONTEXT, device: DEVICE, properties: Named(Set::QueueFlags),
            errcode_ret: Code) -> Queue
        clCreateCommandQueueWithProperties(context: CONTEXT, device: DEVICE, properties: Properties,
            errcode_ret: Code) -> Queue
        clSetDefaultDeviceCommandQueue(context: CONTEXT, device: DEVICE, default_queue: QUEUE)
        clSetCommandQueueProperty(queue: QUEUE, properties: Named(Set::QueueFlags), enable: BOOL,
            old_properties: OUT_TIME)
        clFlush(queue: QUEUE)
        clFinish(queue: QUEUE)
        clCreateBuffer(context: CONTEXT, flags: MEM_FLAGS, size: Number, host_ptr: Source, errcode_ret: Code)
            -> Buffer
        clCreateBufferWithProperties(context: CONTEXT, properties: Properties, flags: MEM_FLAGS, size: Number,
            host_ptr: Source, errcode_ret: Code) -> Buffer
        clCreateSubBuffer(buffer: BUFFER, flags: MEM_FLAGS, buffer_create_type: ENUM, buffer_create_info: Region,
            errcode_ret: Code) -> Buffer
        clCreateImage(context: CONTEXT, flags: MEM_FLAGS, image_format: Format, image_desc: Description,
            host_ptr: Source, errcode_ret: Code) -> Image
        clCreateImageWithProperties(context: CONTEXT, properties: Properties, flags: MEM_FLAGS,
            image_format: Format, image_desc: Description, host_ptr: Source, errcode_ret: Code) -> Image
        clCreateImage2D(context: CONTEXT, flags: MEM_FLAGS, image_format: Format, image_width: Number,
            image_height: Number, image_row_pitch: Number, host_ptr: Source, errcode_ret: Code) -> Image
        clCreateImage3D(context: CONTEXT, flags: MEM_FLAGS, image_format: Format, image_width: Number,
            image_height: Number, image_depth: Number, image_row_pitch: Number, image_slice_pitch: Number,
            host_ptr: Source, errcode_ret: Code) -> Image
        clCreatePipe(context: CONTEXT, flags: MEM_FLAGS, pipe_packet_size: Number, pipe_max_packets: Number,
            properties: Properties, errcode_ret: Code) -> Buffer
        clSetMemObjectDestructorCallback(memobj: BUFFER, pfn_notify: Callback, user_data: UserData)
        clEnqueueMapBuffer(queue: QUEUE, buffer: BUFFER, blocking: BOOL, flags: MAP_FLAGS, offset: Number,
            size: Number, num_events: Number, wait_list: EVENTS, event: NewEvent, errcode_ret: Code) -> Mapping
        clEnqueueMapImage(queue: QUEUE, image: IMAGE, blocking: BOOL, flags: MAP_FLAGS, origin: Triple,
            region: Triple, row_pitch: OUT_SIZE, slice_pitch: OUT_SIZE, num_events: Number, wait_list: EVENTS,
            event: NewEvent, errcode_ret: Code) -> Mapping
        clSVMAlloc(context: CONTEXT, flags: MEM_FLAGS, size: Number, alignment: Number) -> Svm
        clSVMFree(context: CONTEXT, svm_pointer: Source)
        clCreateSampler(context: CONTEXT, normalized_coords: BOOL, addressing_mode: ENUM, filter_mode: ENUM,
            errcode_ret: Code) -> Sampler
        clCreateSamplerWithProperties(context: CONTEXT, properties: Properties, errcode_ret: Code) -> Sampler
        clCreateProgramWithSource(context: CONTEXT, count: Number, strings: Listed(1), lengths: Sizes(-2),
            errcode_ret: Code) -> Program
        clCreateProgramWithBinary(context: CONTEXT, num_devices: Number, device_list: DEVICES, lengths: Sizes(-2),
            binaries: Listed(-1), binary_status: Out("cl_int", 4), errcode_ret: Code) -> Program
        clCreateProgramWithIL(context: CONTEXT, il: Module(1), length: Number, errcode_ret: Code) -> Program
        clCreateProgramWithBuiltInKernels(context: CONTEXT, num_devices: Number, device_list: DEVICES,
            kernel_names: Text, errcode_ret: Code) -> Program
        clSetProgramReleaseCallback(program: PROGRAM, pfn_notify: Callback, user_data: UserData)
        clSetProgramSpecializationConstant(program: PROGRAM, spec_id: Number, spec_size: Number,
            spec_value: Bytes(-1))
        clUnloadPlatformCompiler(platform: Handle(Platform))
        clUnloadCompiler()
        clBuildProgram(program: PROGRAM, num_devices: Number, device_list: DEVICES, options: Text,
            pfn_notify: Callback, user_data: UserData)
        clCompileProgram(program: PROGRAM, num_devices: Number, device_list: DEVICES, options: Text,
            num_input_headers: Number, input_headers: Handles(Program, -1), header_include_names: Texts(-2),
            pfn_notify: Callback, user_data: UserData)
        clLinkProgram(context: CONTEXT, num_devices: Number, device_list: DEVICES, options: Text,
            num_input_programs: Number, input_programs: Handles(Program, -1), pfn_notify: Callback,
            user_data: UserData, errcode_ret: Code) -> Program
        clCreateKernel(program: PROGRAM, kernel_name: Text, errcode_ret: Code) -> Kernel
        clCreateKernelsInProgram(program: PROGRAM, num_kernels: Number, kernels: Opaque, num_kernels_ret: OUT_UINT)
        clCloneKernel(kernel: KERNEL, errcode_ret: Code) -> Kernel
        clSetKernelArg(kernel: KERNEL, arg_index: Number, arg_size: Number, arg_value: Bytes(-1))
        clSetKernelArgSVMPointer(kernel: KERNEL, arg_index: Number, arg_value: Source)
        clSetKernelExecInfo(kernel: KERNEL, param_name: ENUM, param_value_size: Number, param_value: Bytes(-1))
        clCreateUserEvent(context: CONTEXT, errcode_ret: Code) -> Event
        clSetUserEventStatus(user_event: EVENT, execution_status: Named(Set::Status))
        clSetEventCallback(of_event: EVENT, callback_type: Named(Set::Status), pfn_notify: Callback,
            user_data: UserData)
        clWaitForEvents(num_events: Number, wait_list: EVENTS)
        clEnqueueWaitForEvents(queue: QUEUE, num_events: Number, wait_list: EVENTS)
        clEnqueueMarker(queue: QUEUE, event: NewEvent)
        clEnqueueBarrier(queue: QUEUE)
        clRetainDevice(object: DEVICE) clReleaseDevice(object: DEVICE)
        clRetainContext(object: CONTEXT) clReleaseContext(object: CONTEXT)
        clRetainCommandQueue(object: QUEUE) clReleaseCommandQueue(object: QUEUE)
        clRetainMemObject(object: BUFFER) clReleaseMemObject(object: BUFFER)
        clRetainSampler(object: Handle(Sampler)) clReleaseSampler(object: Handle(Sampler))
        clRetainProgram(object: PROGRAM) clReleaseProgram(object: PROGRAM)
        clRetainKernel(object: KERNEL) clReleaseKernel(object: KERNEL)
        clRetainEvent(object: EVENT) clReleaseEvent(object: EVENT)
    }
    // No loader exports these, so their callers record them.
    extensions {
        clCreateProgramWithILKHR(context: CONTEXT, il: Module(1), length: Number, errcode_ret: Code) -> Program
        clCreateCommandQueueWithPropertiesKHR(context: CONTEXT, device: DEVICE, properties: Properties,
            errcode_ret: Code) -> Queue
        clGetKernelSubGroupInfoKHR(kernel: KERNEL, device: DEVICE, param_name: ENUM, input_value_size: Number,
            input_value: Bytes(-1), param_value_size: Number, param_value: Answer(-1), size_ret: OUT_SIZE)
        clGetKernelSuggestedLocalWorkSizeKHR(queue: QUEUE, kernel: KERNEL, work_dim: Number,
            global_work_offset: Sizes(-1), global_work_size: Sizes(-2), suggested_size: Out("size_t", size_of::<[usize; 3]>()))

        clHostMemAllocINTEL(context: CONTEXT, properties: Properties, size: Number, alignment: Number,
            errcode_ret: Code) -> Svm
        clDeviceMemAllocINTEL(context: CONTEXT, device: DEVICE, properties: Properties, size: Number,
            alignment: Number, errcode_ret: Code) -> Svm
        clSharedMemAllocINTEL(context: CONTEXT, device: DEVICE, properties: Properties, size: Number,
            alignment: Number, errcode_ret: Code) -> Svm
        clMemFreeINTEL(context: CONTEXT, ptr: Source)
        clMemBlockingFreeINTEL(context: CONTEXT, ptr: Source)
        clGetMemAllocInfoINTEL(context: CONTEXT, ptr: Source, param_name: ENUM, param_value_size: Number,
            param_value: Answer(-1), size_ret: OUT_SIZE)
        clSetKernelArgMemPointerINTEL(kernel: KERNEL, arg_index: Number, arg_value: Source)
        clEnqueueMemFillINTEL(queue: QUEUE, dst_ptr: Address, pattern: Bytes(1), pattern_size: Number, size: Number,
            num_events: Number, wait_list: EVENTS, event: NewEvent)
        clEnqueueMemcpyINTEL(queue: QUEUE, blocking: BOOL, dst_ptr: Address, src_ptr: Source, size: Number,
            num_events: Number, wait_list: EVENTS, event: NewEvent)
        clEnqueueMigrateMemINTEL(queue: QUEUE, ptr: Source, size: Number, flags: Named(Set::MigrationFlags),
            num_events: Number, wait_list: EVENTS, event: NewEvent)
        clEnqueueMemAdviseINTEL(queue: QUEUE, ptr: Source, size: Number, advice: Number, num_events: Number,
            wait_list: EVENTS, event: NewEvent)
        clSetKernelArgDevicePointerEXT(kernel: KERNEL, arg_index: Number, arg_value: Number)

        // No class stands for a command buffer, so its handle is not followed.
        clCreateCommandBufferKHR(num_queues: Number, queues: Handles(Queue, -1), properties: Properties,
            errcode_ret: Code)
        clRemapCommandBufferKHR(command_buffer: Opaque, automatic: BOOL, num_queues: Number,
            queues: Handles(Queue, -1), num_handles: Number, handles: Opaque, handles_ret: Opaque, errcode_ret: Code)
        clRetainCommandBufferKHR(command_buffer: Opaque) clReleaseCommandBufferKHR(command_buffer: Opaque)
        clFinalizeCommandBufferKHR(command_buffer: Opaque)
        clEnqueueCommandBufferKHR(num_queues: Number, queues: Handles(Queue, -1), command_buffer: Opaque,
            num_events: Number, wait_list: EVENTS, event: NewEvent)
        clUpdateMutableCommandsKHR(command_buffer: Opaque, num_configs: Number, config_types: Opaque, configs: Opaque)
        clGetCommandBufferInfoKHR(command_buffer: Opaque, param_name: ENUM, param_value_size: Number,
            param_value: Answer(-1), size_ret: OUT_SIZE)
        clGetMutableCommandInfoKHR(command: Opaque, param_name: ENUM, param_value_size: Number,
            param_value: Answer(-1), size_ret: OUT_SIZE)
        clCommandBarrierWithWaitListKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties,
            num_sync_points: Number, sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandNDRangeKernelKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, kernel: KERNEL,
            work_dim: Number, global_work_offset: Sizes(-1), global_work_size: Sizes(-2), local_work_size: Sizes(-3),
            num_sync_points: Number, sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandCopyBufferKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, src_buffer: BUFFER,
            dst_buffer: BUFFER, src_offset: Number, dst_offset: Number, size: Number, num_sync_points: Number,
            sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandCopyBufferRectKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, src_buffer: BUFFER,
            dst_buffer: BUFFER, src_origin: Triple, dst_origin: Triple, region: Triple, src_row_pitch: Number,
            src_slice_pitch: Number, dst_row_pitch: Number, dst_slice_pitch: Number, num_sync_points: Number,
            sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandFillBufferKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, buffer: BUFFER,
            pattern: Bytes(1), pattern_size: Number, offset: Number, size: Number, num_sync_points: Number,
            sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandCopyImageKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, src_image: IMAGE,
            dst_image: IMAGE, src_origin: Triple, dst_origin: Triple, region: Triple, num_sync_points: Number,
            sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandFillImageKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, image: IMAGE,
            fill_color: Colour, origin: Triple, region: Triple, num_sync_points: Number, sync_point_list: Opaque,
            sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandCopyImageToBufferKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, src_image: IMAGE,
            dst_buffer: BUFFER, src_origin: Triple, region: Triple, dst_offset: Number, num_sync_points: Number,
            sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandCopyBufferToImageKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties,
            src_buffer: BUFFER, dst_image: IMAGE, src_offset: Number, dst_origin: Triple, region: Triple,
            num_sync_points: Number, sync_point_list: Opaque, sync_point: OUT_UINT, mutable_handle: Opaque)
        clCommandSVMMemcpyKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, dst_ptr: Address,
            src_ptr: Source, size: Number, num_sync_points: Number, sync_point_list: Opaque, sync_point: OUT_UINT,
            mutable_handle: Opaque)
        clCommandSVMMemFillKHR(command_buffer: Opaque, queue: QUEUE, properties: Properties, svm_ptr: Address,
            pattern: Bytes(1), pattern_size: Number, size: Number, num_sync_points: Number, sync_point_list: Opaque,
            sync_point: OUT_UINT, mutable_handle: Opaque)
    }
}
