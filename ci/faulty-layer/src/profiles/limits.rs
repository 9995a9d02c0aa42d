//! Lower limits, and the refusal of whatever passes the limits that the device then reports.

use super::{
    images,
    shape::{Shape, failed},
};
use crate::{
    ffi::{Call, Handle, List, calls::*, cl::*},
    memo::Memo,
};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// Each query, and the least that the full and the embedded profile of 3.0 allow.
const LEAST: [(u32, u64, u64); 18] = [
    (CL_DEVICE_GLOBAL_MEM_SIZE, 128 * MIB, 128 * MIB),
    (CL_DEVICE_MAX_MEM_ALLOC_SIZE, 32 * MIB, 32 * MIB),
    (CL_DEVICE_LOCAL_MEM_SIZE, 32 * KIB, KIB),
    (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * KIB, KIB),
    (CL_DEVICE_MAX_CONSTANT_ARGS, 8, 4),
    (CL_DEVICE_MAX_PARAMETER_SIZE, KIB, 256),
    (CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 64 * KIB, 64 * KIB),
    (CL_DEVICE_MAX_READ_IMAGE_ARGS, 128, 8),
    (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64, 8),
    (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64, 8),
    (CL_DEVICE_MAX_SAMPLERS, 16, 8),
    (CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384, 2048),
    (CL_DEVICE_IMAGE2D_MAX_HEIGHT, 16384, 2048),
    (CL_DEVICE_IMAGE3D_MAX_WIDTH, 2048, 2048),
    (CL_DEVICE_IMAGE3D_MAX_HEIGHT, 2048, 2048),
    (CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048, 2048),
    (CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536, 2048),
    (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048, 256),
];

pub fn full(shape: &mut Shape) {
    lower(shape, LEAST.map(|(query, least, _)| (query, least)));
    lower(shape, [(CL_DEVICE_MAX_COMPUTE_UNITS, 1)]);
    groups(shape, 1, [1; 3]);
    enforce(shape);
}

/// Its groups have many items, so that they can overrun its local memory.
pub fn embedded(shape: &mut Shape) {
    lower(shape, LEAST.map(|(query, _, least)| (query, least)));
    groups(shape, 128, [128, 64, 16]);
    enforce(shape);
}

pub fn images_of_1_2(shape: &mut Shape) {
    lower(shape, [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT].map(|query| (query, 8192)));
    lower(shape, [(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8)]);
    enforce(shape);
}

fn lower(shape: &mut Shape, limits: impl IntoIterator<Item = (u32, u64)>) {
    for (query, most) in limits {
        shape.number::<DeviceInfo>(&[query], move |beneath| beneath.min(most));
    }
}

fn groups(shape: &mut Shape, most: usize, each: [usize; 3]) {
    let sizes = [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE];
    lower(shape, sizes.map(|query| (query, most as u64)));
    shape.rewrite::<DeviceInfo>(&[CL_DEVICE_MAX_WORK_ITEM_SIZES], move |_| {
        each.map(usize::to_ne_bytes).concat()
    });
    let sizes = [CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE];
    shape.number::<WorkGroupInfo>(&sizes, move |beneath| beneath.min(most as u64));
    shape.hook(move |c: Launch| match self::sizes(&c).map(|(_, local)| local) {
        Some(local) if local.iter().zip(each).any(|(&size, most)| size > most) => CL_INVALID_WORK_ITEM_SIZE,
        Some(local) if local.iter().product::<usize>() > most => CL_INVALID_WORK_GROUP_SIZE,
        _ => c.forward(),
    });
    choose_groups(shape, most, each);
}

/// A launch that leaves the choice to the driver gets uniform groups within these limits.
pub fn choose_groups(shape: &mut Shape, most: usize, each: [usize; 3]) {
    shape.hook(move |mut c: Launch| {
        if c.local.is_null() && required_group(&c).is_none() && (1..=3).contains(&c.dimensions) {
            let mut room = about_kernel(&c, CL_KERNEL_WORK_GROUP_SIZE).unwrap_or(1).min(most);
            let divisor = |(all, most): (usize, usize)| {
                let size = (1..=room.min(most).min(all)).rfind(|&size| all.is_multiple_of(size)).unwrap_or(1);
                room /= size;
                size
            };
            c.local =
                List::of(c.global.read(c.dimensions as usize).into_iter().zip(each).map(divisor).collect());
        }
        c.forward()
    });
}

fn about_kernel<T: Copy + Default>(c: &Launch, name: u32) -> Option<T> {
    WorkGroupInfo::ask(c.kernel, QueueInfo::ask(c.queue, CL_QUEUE_DEVICE)?, name)
}

pub fn required_group(c: &Launch) -> Option<[usize; 3]> {
    about_kernel(c, CL_KERNEL_COMPILE_WORK_GROUP_SIZE).filter(|&size| size != [0; 3])
}

/// The global and the local sizes of a launch that has both.
pub fn sizes(c: &Launch) -> Option<(Vec<usize>, Vec<usize>)> {
    let dimensions = (1..=3).contains(&c.dimensions).then_some(c.dimensions as usize)?;
    let local = if c.local.is_null() { required_group(c)?.into() } else { c.local.read(dimensions) };
    Some((c.global.read(dimensions), local))
}

/// Whether `value` is above a limit of the context's first device.
fn exceeds(context: Handle, query: u32, value: usize) -> bool {
    let limit = DeviceInfo::ask_bytes(first_device(context).unwrap_or(0), query).unwrap_or_default();
    let narrow = || limit[..].try_into().map(|bytes| u32::from_ne_bytes(bytes).into());
    limit[..].try_into().map(u64::from_ne_bytes).or_else(|_| narrow()).is_ok_and(|limit| value as u64 > limit)
}

pub fn first_device(context: Handle) -> Option<Handle> {
    ContextInfo::ask_bytes(context, CL_CONTEXT_DEVICES)?.first_chunk().copied().map(Handle::from_ne_bytes)
}

/// The size of each argument of each kernel, the memory object that it is if it is one, and its local memory.
static ARGUMENTS: Memo<(Handle, u32), (usize, Handle, usize)> = Memo::new();

fn enforce(shape: &mut Shape) {
    let is_large = |context, size| exceeds(context, CL_DEVICE_MAX_MEM_ALLOC_SIZE, size);
    shape.hook(move |c: SvmAlloc| if is_large(c.context, c.size) { 0 } else { c.forward() });
    shape.hook(move |c: CreateBuffer| match is_large(c.context, c.size) {
        true => failed(c.code, CL_INVALID_BUFFER_SIZE),
        false => c.forward(),
    });
    shape.hook(move |c: CreateBufferWithProperties| match is_large(c.context, c.size) {
        true => failed(c.code, CL_INVALID_BUFFER_SIZE),
        false => c.forward(),
    });
    images::vet(shape, image_fault);

    let noted = |code, slot, argument| {
        if code == CL_SUCCESS {
            ARGUMENTS.swap(slot, argument);
        }
        code
    };
    shape.hook(move |c: SetArg| {
        let code = c.forward();
        let bytes = c.value.read(if code == CL_SUCCESS { c.size } else { 0 });
        let object = bytes.try_into().map_or(0, Handle::from_ne_bytes);
        let (size, local) = if c.value.is_null() { (size_of::<usize>(), c.size) } else { (c.size, 0) };
        noted(code, (c.kernel, c.index), (size, object, local))
    });
    shape.hook(move |c: SetArgSvm| noted(c.forward(), (c.kernel, c.index), (size_of::<usize>(), 0, 0)));
    shape.hook(|c: ReleaseKernel| {
        for index in 0..KernelInfo::ask(c.kernel, CL_KERNEL_NUM_ARGS).unwrap_or(0) {
            ARGUMENTS.take((c.kernel, index));
        }
        c.forward()
    });
    shape.refuse_if(CL_OUT_OF_RESOURCES, |c: &Launch| asks_too_much(c).unwrap_or(false));
}

fn image_fault(image: Handle) -> Option<i32> {
    let context = MemInfo::ask(image, CL_MEM_CONTEXT)?;
    let limits = match MemInfo::ask(image, CL_MEM_TYPE)? {
        CL_MEM_OBJECT_IMAGE3D => [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => [CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, CL_DEVICE_IMAGE2D_MAX_HEIGHT],
        _ => [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT],
    };
    let limits = limits.into_iter().chain([CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE]);
    let sizes = [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE];
    if limits
        .zip(sizes)
        .any(|(limit, size)| exceeds(context, limit, ImageInfo::ask(image, size).unwrap_or(0)))
    {
        return Some(CL_INVALID_IMAGE_SIZE);
    }
    exceeds(context, CL_DEVICE_MAX_MEM_ALLOC_SIZE, MemInfo::ask(image, CL_MEM_SIZE)?)
        .then_some(CL_MEM_OBJECT_ALLOCATION_FAILURE)
}

fn asks_too_much(c: &Launch) -> Option<bool> {
    let (kernel, context) = (c.kernel, KernelInfo::ask(c.kernel, CL_KERNEL_CONTEXT)?);
    let all = 0..KernelInfo::ask(kernel, CL_KERNEL_NUM_ARGS)?;
    let noted = |index| ARGUMENTS.get((kernel, index)).unwrap_or_default();
    let those =
        |name, value: u32| all.clone().filter(move |&index| ArgInfo::ask(kernel, index, name) == Some(value));
    let constants = those(CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    let largest = constants.clone().filter_map(|index| MemInfo::ask(noted(index).1, CL_MEM_SIZE)).max();
    let images = |access| those(CL_KERNEL_ARG_ACCESS_QUALIFIER, access).count();
    // Some drivers always answer 0.
    let local = match about_kernel::<u64>(c, CL_KERNEL_LOCAL_MEM_SIZE)? {
        0 => all.clone().map(|index| noted(index).2).sum(),
        bytes => bytes as usize,
    };
    let uses = [
        (CL_DEVICE_LOCAL_MEM_SIZE, local),
        (CL_DEVICE_MAX_PARAMETER_SIZE, all.clone().map(|index| noted(index).0).sum()),
        (CL_DEVICE_MAX_CONSTANT_ARGS, constants.count()),
        (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, largest.unwrap_or(0)),
        (CL_DEVICE_MAX_READ_IMAGE_ARGS, images(CL_KERNEL_ARG_ACCESS_READ_ONLY)),
        (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, images(CL_KERNEL_ARG_ACCESS_WRITE_ONLY)),
    ];
    Some(uses.into_iter().any(|(limit, used)| exceeds(context, limit, used)))
}
