//! Safe code cannot make a correct driver, or the wrappers, touch freed, read-only or out-of-bounds memory.
//! These tests need a device with SVM and images.

use harness::{
    cl::{
        Context, Device, Image, ImageDesc, Pitched, Platform, Program, Sampler, error::WITHHELD,
        svm::free_in_vain,
    },
    device::Version,
    prelude::*,
};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{LazyLock, mpsc},
    thread,
    time::Duration,
};

/// So many bytes go back to the operating system when freed, so that a late access crashes.
const LARGE: usize = 48 << 20;
const SMALL: usize = 64;
const OVERRUN: &str = "overrun the";
const FREED: &str = "freed by a command";
const DROPPED: &str = "dropped after its last launch";
const READ_ONLY: &str = "read-only";
const KERNELS: &str = "
    kernel void copy(global uchar *to, global uchar *from) { *to = *from; }
    kernel void follow(global uchar *to, ulong address) { *to = *(global uchar *)address; }
    kernel void sample(sampler_t sampler) {}";

static BYTES: [u8; SMALL] = [7; SMALL];
static DEVICE: LazyLock<Device> = LazyLock::new(|| {
    let mut devices = Platform::all().unwrap().into_iter().flat_map(|platform| platform.devices().unwrap());
    let fits = |device: &Device| device.caps().is_ok_and(|caps| caps.svm != 0 && caps.images);
    devices.find(fits).expect("no device has SVM and images; `cargo xtask install-drivers` installs one")
});

/// A queue in a context of its own.
fn queue() -> Queue {
    Queue::new(&Context::new(&[*DEVICE]).unwrap(), 0).unwrap()
}

fn svm(queue: &Queue, len: usize) -> Memory<u8> {
    let memory = Memory::svm(queue.context(), CL_MEM_READ_WRITE, len, 0).unwrap();
    memory.slice(0..SMALL).write(queue, &BYTES).unwrap();
    memory
}

fn host(queue: &Queue) -> Memory<u8> {
    Memory::host(queue.context(), &BYTES)
}

fn buffer(queue: &Queue, value: u8) -> Buffer<u8> {
    Buffer::from_slice(queue.context(), CL_MEM_READ_WRITE, &[value; SMALL]).unwrap()
}

fn kernel(queue: &Queue, name: &str) -> Kernel {
    let program = Program::from_text(queue.context(), KERNELS).unwrap();
    program.build("").unwrap();
    program.kernel(name).unwrap()
}

fn launch(queue: &Queue, kernel: &Kernel) {
    queue.enqueue().kernel(kernel, &Range::new(&[1])).unwrap().wait().unwrap();
}

fn free(queue: &Queue, pointers: &[Ptr]) {
    queue.enqueue().svm_free(pointers.len(), pointers).unwrap().wait().unwrap();
}

#[track_caller]
fn assert_panics<R>(cause: &str, call: impl FnOnce() -> R) {
    let panic = catch_unwind(AssertUnwindSafe(call)).err().expect("the call was let through");
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    assert!(message.unwrap().contains(cause), "{message:?} does not say {cause:?}");
}

#[test]
fn a_free_in_vain_takes_no_live_pointer() {
    let queue = queue();
    let memory = svm(&queue, SMALL);
    free_in_vain(queue.context(), &Ptr::NULL).unwrap();
    assert_panics("would free", || free_in_vain(queue.context(), &memory.ptr()));
    assert_eq!(memory.read(&queue).unwrap(), BYTES);
}

#[test]
fn freed_memory_cannot_be_used() {
    let queue = queue();
    let (memory, other, kernel) = (svm(&queue, SMALL), buffer(&queue, 0), kernel(&queue, "copy"));
    kernel.set_args(&[&other, &memory]).unwrap();
    free(&queue, &[memory.ptr()]);
    assert_panics(FREED, || memory.load());
    assert_panics(FREED, || memory.store(&BYTES));
    assert_panics(FREED, || queue.enqueue().read(&other, 0, &memory));
    assert_panics(FREED, || queue.enqueue().svm_fill(&memory.ptr(), &[0], 1));
    assert_panics(FREED, || queue.enqueue().svm_migrate(1, &[memory.ptr()], &[], 0));
    assert_panics(FREED, || Buffer::over(queue.context(), 0, &memory));
    assert_panics(FREED, || kernel.set_arg(0, &memory));
    assert_panics(FREED, || launch(&queue, &kernel));
    assert_panics(FREED, || free(&queue, &[memory.ptr()]));
}

#[test]
fn memory_that_a_callback_frees_cannot_be_used() {
    let queue = queue();
    let memory = svm(&queue, SMALL);
    queue.enqueue().svm_free_by_callback(&[memory.ptr()], true).unwrap().0.wait().unwrap();
    assert_panics(FREED, || memory.load());
}

#[test]
fn only_whole_svm_of_the_context_is_freed_and_only_once() {
    let (queue, foreign) = (queue(), queue());
    let memory = svm(&queue, SMALL);
    for wrong in [memory.at(1), host(&queue).ptr(), svm(&foreign, SMALL).ptr(), Ptr::of_static(&BYTES)] {
        assert_panics("clSVMAlloc", || free(&queue, &[wrong]));
    }
    assert_panics(FREED, || free(&queue, &[memory.ptr(), memory.ptr()]));
    assert!(queue.enqueue().claim_wait_count(1).svm_free(1, &[memory.ptr()]).is_err());
    assert_eq!(memory.read(&queue).unwrap(), BYTES);
}

#[test]
fn memory_under_a_buffer_is_not_freed() {
    let queue = queue();
    let memory = svm(&queue, SMALL);
    let part = Buffer::over(queue.context(), 0, &memory).unwrap().sub(0, 0, 1).unwrap();
    assert_panics("still use", || free(&queue, &[memory.ptr()]));
    drop(part);
    free(&queue, &[memory.ptr()]);
}

#[test]
fn memory_under_atomics_is_not_freed() {
    let queue = queue();
    let memory = Memory::<u32>::svm(queue.context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 1, 0).unwrap();
    let _atomics = memory.atomics_u32();
    assert_panics("still use", || free(&queue, &[memory.ptr()]));
}

#[test]
fn static_memory_has_bounds() {
    let queue = queue();
    let (to, from) = (svm(&queue, SMALL).ptr(), Ptr::of_static(&BYTES[..8]));
    queue.enqueue().svm_copy(&to, &from, 8).unwrap();
    assert_panics(OVERRUN, || queue.enqueue().svm_copy(&to, &from, 9));
}

#[test]
fn static_memory_is_never_written() {
    let queue = queue();
    let (fixed, whole) = (Ptr::of_static(&BYTES), Pitched::default());
    let (context, other) = (queue.context(), buffer(&queue, 0));
    let desc = ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 2, 2);
    let image = Image::create(context, CL_MEM_COPY_HOST_PTR, desc, fixed.clone()).unwrap();
    assert_panics(READ_ONLY, || queue.enqueue().svm_copy(&fixed, &host(&queue).ptr(), 1));
    assert_panics(READ_ONLY, || queue.enqueue().svm_fill(&fixed, &[0], 1));
    assert_panics(READ_ONLY, || queue.enqueue().read_rect((&other, whole), (&fixed, whole), [1; 3]));
    assert_panics(READ_ONLY, || queue.enqueue().read_image((&image, [0; 3]), (&fixed, [0; 2]), [1; 3]));
    assert_panics(READ_ONLY, || Buffer::<u8>::create(context, CL_MEM_USE_HOST_PTR, 1, fixed.clone()));
    assert_panics(READ_ONLY, || Image::create(context, CL_MEM_USE_HOST_PTR, desc, fixed.clone()));
    assert_panics(READ_ONLY, || kernel(&queue, "copy").set_arg(0, &fixed));
}

#[test]
fn arithmetic_leads_to_no_address_outside_the_memory() {
    let queue = queue();
    let (memory, other) = (host(&queue), buffer(&queue, 0));
    let write = |from: &Ptr, pitches| {
        let host = (from, Pitched { origin: [0, 2, 0], pitches });
        queue.enqueue().write_rect((&other, Pitched::default()), host, [1; 3]).map(drop)
    };
    assert_panics(OVERRUN, || write(&memory.ptr().add_bytes(usize::MAX - 7), [0; 2]));
    assert_panics(OVERRUN, || write(&Ptr::NULL.add_bytes(8), [0; 2]));
    assert_panics(OVERRUN, || write(&memory.ptr(), [usize::MAX / 2 + 1, 0]));
    assert_panics(OVERRUN, || queue.enqueue().svm_fill(&memory.at(2), &[0], usize::MAX));
}

#[test]
fn a_mapping_cannot_be_ended_behind_its_back() {
    let queue = queue();
    let buffer = buffer(&queue, 0);
    let (mapping, _) = queue.enqueue().blocking(true).map(&buffer, CL_MAP_WRITE, 0, SMALL).unwrap();
    assert_panics(OVERRUN, || {
        queue.enqueue().unmap_address(&buffer, &Ptr::NULL.add_bytes(mapping.address()))
    });
    assert_panics(OVERRUN, || mapping.store(usize::MAX, &[0]));
    queue.enqueue().unmap(mapping).unwrap();
}

#[test]
fn a_size_does_not_wrap_round() {
    let (queue, len) = (queue(), usize::MAX / 8 + 2);
    assert_panics("size overflows", || Memory::<u64>::svm(queue.context(), 0, len, 0));
    assert_panics("size overflows", || Buffer::<u64>::new(queue.context(), 0, len));
    assert_panics("size overflows", || queue.enqueue().map(&buffer(&queue, 0).cast::<u64>(), 0, 0, len));
}

#[test]
fn a_buffer_fits_its_host_memory() {
    let queue = queue();
    for flags in [CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR] {
        for start in [host(&queue).ptr(), svm(&queue, SMALL + 1).at(1)] {
            assert_panics(OVERRUN, || Buffer::<u8>::create(queue.context(), flags, SMALL + 1, start));
        }
    }
}

#[test]
fn an_overrun_reaches_only_a_driver_that_must_refuse_it() {
    let (queue, caps) = (queue(), DEVICE.caps().unwrap());
    let code = |flags, len, memory: Memory<u8>| {
        Buffer::<u8>::create(queue.context(), flags, len, memory.ptr()).err().map(|error| error.code)
    };
    let (refused, too_large) = (Some(CL_INVALID_BUFFER_SIZE), caps.max_alloc_size as usize + 1);
    assert_eq!(code(CL_MEM_USE_HOST_PTR, SMALL + 1, svm(&queue, SMALL)), refused);
    assert_eq!(code(CL_MEM_COPY_HOST_PTR, too_large, host(&queue)), refused);
    assert_eq!(code(0, SMALL + 1, host(&queue)), Some(CL_INVALID_HOST_PTR));
    let of_copy = if caps.version < Version(3, 1) { Some(WITHHELD) } else { refused };
    assert_eq!(code(CL_MEM_COPY_HOST_PTR, SMALL + 1, svm(&queue, SMALL)), of_copy);
}

#[test]
fn an_image_needs_the_padding_of_its_last_row() {
    let queue = queue();
    let desc = ImageDesc { pitches: [40, 0], ..ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 2, 2) };
    assert_panics(OVERRUN, || Image::create(queue.context(), CL_MEM_COPY_HOST_PTR, desc, host(&queue).ptr()));
}

/// A mapping is as long as its pixels, so too large a size is as bad as too small a one.
#[test]
fn a_pixel_has_its_exact_size() {
    let bytes = |order, kind| ImageDesc::two_d([order, kind], 1, 1).pixel_bytes();
    assert_eq!(bytes(CL_RGB, CL_UNORM_SHORT_565), 2);
    assert_eq!(bytes(CL_RGB, CL_UNORM_INT_101010), 4);
    assert_eq!(bytes(CL_sRGB, CL_UNORM_INT8), 3);
    assert_eq!(bytes(CL_RG, CL_HALF_FLOAT), 4);
}

#[test]
fn a_kernel_keeps_a_pointer_until_its_launch() {
    let queue = queue();
    let (to, original) = (buffer(&queue, 0), kernel(&queue, "copy"));
    original.set_args(&[&to, &svm(&queue, LARGE)]).unwrap();
    let clone = original.try_clone().unwrap();
    drop(original);
    launch(&queue, &clone);
    assert_eq!(to.read(&queue).unwrap()[0], BYTES[0]);
    assert_panics(DROPPED, || launch(&queue, &clone));
    clone.set_arg(1, &Ptr::NULL).unwrap();
    clone.try_clone().unwrap();
}

#[test]
fn a_kernel_keeps_its_declared_pointers_until_its_launch() {
    let queue = queue();
    let (to, from, kernel) = (buffer(&queue, 0), svm(&queue, LARGE).ptr(), kernel(&queue, "follow"));
    kernel.set_args(&[&to, &(from.address() as u64)]).unwrap();
    kernel.set_svm_pointers(&[from]).unwrap();
    launch(&queue, &kernel);
    assert_eq!(to.read(&queue).unwrap()[0], BYTES[0]);
    assert_panics(DROPPED, || launch(&queue, &kernel));
}

#[test]
fn a_kernel_keeps_a_buffer_until_its_launch_and_no_longer() {
    let queue = queue();
    let (to, from, kernel) = (buffer(&queue, 0), buffer(&queue, 9), kernel(&queue, "copy"));
    let (sender, destroyed) = mpsc::channel();
    from.on_destroy(move |_| sender.send(()).unwrap_or_default()).unwrap();
    kernel.set_args(&[&to, &from]).unwrap();
    drop(from);
    assert!(destroyed.try_recv().is_err(), "released before the launch");
    launch(&queue, &kernel);
    assert_eq!(to.read(&queue).unwrap()[0], 9);
    destroyed.recv_timeout(Duration::from_secs(60)).expect("released after the launch");
    assert_panics(DROPPED, || queue.enqueue().task(&kernel));
    assert_panics(DROPPED, || kernel.try_clone());
}

#[test]
fn a_kernel_keeps_a_sampler_until_its_launch() {
    let queue = queue();
    let kernel = kernel(&queue, "sample");
    kernel
        .set_arg(0, &Sampler::new(queue.context(), false, CL_ADDRESS_NONE, CL_FILTER_NEAREST).unwrap())
        .unwrap();
    launch(&queue, &kernel);
    assert_panics(DROPPED, || launch(&queue, &kernel));
}

#[test]
fn memory_outlasts_the_commands_of_another_context() {
    let (queue, owner) = (queue(), queue());
    let (to, from) = (buffer(&queue, 0), Memory::host(owner.context(), &vec![9_u8; LARGE]));
    let gate = UserEvent::new(queue.context()).unwrap();
    queue.enqueue().after(&[&gate]).write(&to, 0, &from.slice(0..SMALL)).unwrap();
    drop(from);
    gate.complete().unwrap();
    assert_eq!(to.read(&queue).unwrap(), [9; SMALL]);
}

#[test]
fn a_wait_list_is_as_long_as_claimed_in_any_order() {
    let queue = queue();
    let event = queue.enqueue().marker().unwrap().event();
    assert_panics("shorter", || queue.enqueue().claim_wait_count(2).after(&[&event]).marker());
}

#[test]
fn a_query_for_binaries_is_given_no_address() {
    let program = Program::from_text(queue().context(), KERNELS).unwrap();
    program.build("").unwrap();
    assert_panics("Program::binary", || program.info::<usize>(CL_PROGRAM_BINARIES));
    assert!(!program.binary().unwrap().is_empty());
}

#[test]
fn an_empty_source_is_not_read_past_its_end() {
    // A driver may refuse a program of no text.
    match Program::from_text(queue().context(), &KERNELS[..0]) {
        Ok(program) => assert_eq!(program.info_string(CL_PROGRAM_SOURCE).unwrap(), ""),
        Err(error) => assert_eq!(error.code, CL_INVALID_VALUE),
    }
}

#[test]
fn a_sub_device_lives_as_long_as_its_context_and_is_then_refused() {
    let parts = DEVICE.partition(&[CL_DEVICE_PARTITION_EQUALLY, 1]).unwrap();
    let device = parts[0].device();
    let context = Context::new(&[device]).unwrap();
    drop(parts);
    assert_eq!(device.number(CL_DEVICE_MAX_COMPUTE_UNITS).unwrap(), 1);
    drop(context);
    assert_panics("was released", || device.number(CL_DEVICE_MAX_COMPUTE_UNITS));
}

#[test]
fn a_load_never_sees_half_of_a_store() {
    const LEN: usize = 1 << 18;
    let memory = Memory::host(queue().context(), &vec![0_u8; LEN]);
    thread::scope(|scope| {
        let writer = scope.spawn(|| (0..2000).for_each(|round| memory.store(&vec![round as u8; LEN])));
        while !writer.is_finished() {
            let seen = memory.load();
            assert!(seen[1..] == seen[..LEN - 1], "the bytes of two stores are mixed");
        }
    });
}
