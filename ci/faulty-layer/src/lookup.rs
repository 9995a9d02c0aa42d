//! What faults ask the driver about its objects. An invalid object gives 0 or nothing.

use crate::ffi::{Handle, calls::*, cl::*};

/// The string in the answer to a query.
pub fn text(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer.strip_suffix(b"\0").unwrap_or(answer)).into_owned()
}

/// The handles, sizes or properties in the answer to a query.
pub fn words(answer: &[u8]) -> Vec<usize> {
    answer.as_chunks().0.iter().map(|&word| usize::from_ne_bytes(word)).collect()
}

pub fn program_devices(program: Handle) -> Vec<Handle> {
    words(&ProgramInfo::ask_bytes(program, CL_PROGRAM_DEVICES).unwrap_or_default())
}

pub fn context_devices(context: Handle) -> Vec<Handle> {
    words(&ContextInfo::ask_bytes(context, CL_CONTEXT_DEVICES).unwrap_or_default())
}

pub fn queue_device(queue: Handle) -> Handle {
    QueueInfo::ask(queue, CL_QUEUE_DEVICE).unwrap_or(0)
}

/// `None` for a root device.
pub fn parent_device(device: Handle) -> Option<Handle> {
    DeviceInfo::ask(device, CL_DEVICE_PARENT_DEVICE).filter(|&parent| parent != 0)
}

/// The type of the binary for the program's first device.
pub fn binary_type(program: Handle) -> Option<u32> {
    BuildInfo::ask(program, *program_devices(program).first()?, CL_PROGRAM_BINARY_TYPE)
}

/// Intel's runtime describes arguments even without `-cl-kernel-arg-info`. Other drivers may not.
pub fn argument_space(kernel: Handle, index: u32) -> u32 {
    ArgInfo::ask(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER).unwrap_or(0)
}

/// See [`argument_space`].
pub fn argument_type(kernel: Handle, index: u32) -> String {
    text(&ArgInfo::ask_bytes(kernel, index, CL_KERNEL_ARG_TYPE_NAME).unwrap_or_default())
}

pub fn memory_type(memory: Handle) -> u32 {
    MemInfo::ask(memory, CL_MEM_TYPE).unwrap_or(0)
}

pub fn channel_order(image: Handle) -> u32 {
    image_format(image)[0]
}

pub fn channel_type(image: Handle) -> u32 {
    image_format(image)[1]
}

fn image_format(image: Handle) -> [u32; 2] {
    ImageInfo::ask(image, CL_IMAGE_FORMAT).unwrap_or_default()
}
