//! An area that tells each profile from the driver beneath by what it does, not by what it reports.
//! `tests/profiles.rs` runs each test with and without the profile whose name begins its own.

use harness::{
    cl::{ClResult, Image, ImageDesc, Program},
    kits::rendezvous::eventually,
    prelude::*,
};
use std::{process::ExitCode, thread, time::Duration};

/// The message of a test whose difference did not show.
pub const SAME: &str = "the device does as usual";

type Shows = fn(&Ctx) -> Result<bool>;

/// Each test, and whether the device differs in its way.
pub const DIFFERENCES: &[(&str, Shows)] = &[
    ("opencl_1_2_query", |t| refused(t.device().number(CL_DEVICE_SVM_CAPABILITIES), CL_INVALID_VALUE)),
    ("opencl_1_2_call", |t| {
        refused(Queue::without_properties(t.context(), t.device()), CL_INVALID_OPERATION)
    }),
    ("opencl_1_2_language", |t| unbuilt(t, "3.0", "")),
    ("opencl_1_2_3d_writes", |t| {
        Ok(Image::formats(t.context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE3D)?.is_empty())
    }),
    ("opencl_2_1_query", |t| refused(t.device().number(CL_DEVICE_PIPE_SUPPORT), CL_INVALID_VALUE)),
    ("opencl_2_1_call", |t| {
        refused(Buffer::<u8>::with_properties(t.context(), &[], 0, 1), CL_INVALID_OPERATION)
    }),
    ("opencl_2_1_language", |t| unbuilt(t, "3.0", "")),
    ("embedded_longs", |t| unbuilt(t, "1.2", "*(global ulong *)p = 1;")),
    ("embedded_formats", |t| refused(image(t, CL_BGRA, 1), CL_IMAGE_FORMAT_NOT_SUPPORTED)),
    ("embedded_image_size", |t| refused(image(t, CL_RGBA, 2049), CL_INVALID_IMAGE_SIZE)),
    ("embedded_local_memory", |t| {
        // An argument, since some drivers do not count a kernel's own local arrays.
        let program = Program::from_text(t.context(), "kernel void test(local int *p) { *p = 1; }")?;
        program.build("")?;
        let kernel = program.kernel("test")?;
        kernel.set_arg(0, &harness::cl::Local(1028))?;
        let launched = t.queue().enqueue().kernel(&kernel, &Range::groups(1, 1));
        refused(launched.and_then(|launched| launched.wait()), CL_OUT_OF_RESOURCES)
    }),
    ("no_compiler_build", |t| refused(program(t, "")?.build(""), CL_COMPILER_NOT_AVAILABLE)),
    ("nothing_optional_images", |t| refused(image(t, CL_RGBA, 1), CL_INVALID_OPERATION)),
    ("nothing_optional_svm", |t| Ok(Memory::<u8>::svm(t.context(), CL_MEM_READ_WRITE, 1, 0).is_err())),
    ("nothing_optional_macro", |t| {
        unbuilt(t, "3.0", "\n#ifndef __opencl_c_atomic_scope_device\n#error\n#endif\n")
    }),
    ("nothing_optional_order", |t| {
        let store =
            "atomic_store_explicit((global atomic_int *)p, 1, memory_order_ORDER, memory_scope_work_group);";
        let lacks = |order| unbuilt(t, "3.0", &store.replace("ORDER", order));
        Ok(lacks("release")? && !lacks("relaxed")?)
    }),
    ("least_limits_group", |t| refused(launch(t, "", 2)?, CL_INVALID_WORK_ITEM_SIZE)),
    ("least_limits_buffer", |t| {
        refused(Buffer::<u8>::new(t.context(), 0, (32 << 20) + 1), CL_INVALID_BUFFER_SIZE)
    }),
    ("separate_memory_host_pointer", |t| {
        let host = Memory::host(t.context(), &[1_u8; 256]);
        let buffer = Buffer::over(t.context(), CL_MEM_READ_WRITE, &host)?;
        t.queue().enqueue().fill(&buffer, &[2], 0, 256)?.wait()?;
        let was_stale = host.load() == [1; 256];
        let (mapping, _) = t.queue().enqueue().blocking(true).map(&buffer, CL_MAP_READ, 0, 256)?;
        t.expect_slice("the mapped memory", &host.load(), &[2; 256])?;
        t.queue().enqueue().unmap(mapping)?.wait()?;
        Ok(was_stale)
    }),
    ("separate_memory_coarse_svm", |t| {
        let memory = Memory::<u8>::svm(t.context(), CL_MEM_READ_WRITE, 4, 0)?;
        memory.write(t.queue(), &[1; 4])?;
        t.expect_slice("the mapped memory", &memory.read(t.queue())?, &[1; 4])?;
        t.queue().finish()?;
        Ok(eventually(Duration::from_secs(1), || memory.load() != [1; 4]))
    }),
    ("starts_at_flush_marker", |t| {
        let marker = t.queue().enqueue().marker()?.event();
        let ends_within =
            |seconds| eventually(Duration::from_secs(seconds), || marker.status().ok() == Some(CL_COMPLETE));
        let was_held = !ends_within(1);
        t.queue().flush()?;
        Ok(was_held && ends_within(30))
    }),
    ("runs_in_flush_held", |t| {
        let (gate, queue) = (UserEvent::new(t.context())?, t.queue());
        queue.enqueue().after(&[&gate]).marker()?;
        thread::scope(|scope| {
            let flush = scope.spawn(|| queue.flush());
            let has_returned = eventually(Duration::from_secs(1), || flush.is_finished());
            gate.complete()?;
            Ok(!has_returned)
        })
    }),
];

fn refused<T>(result: ClResult<T>, code: i32) -> Result<bool> {
    match result {
        Err(error) if error.code == code => Ok(true),
        other => Ok(other.map(|_| false)?),
    }
}

fn program(t: &Ctx, body: &str) -> ClResult<Program> {
    Program::from_text(t.context(), &format!("kernel void test(global int *p) {{ {body} }}"))
}

fn unbuilt(t: &Ctx, opencl_c: &str, body: &str) -> Result<bool> {
    refused(program(t, body)?.build(&format!("-cl-std=CL{opencl_c}")), CL_BUILD_PROGRAM_FAILURE)
}

/// The inner result is that of the launch of one group.
fn launch(t: &Ctx, body: &str, items: usize) -> Result<ClResult<()>> {
    let (program, cell) = (program(t, body)?, t.buffer(&[0_i32])?);
    program.build("")?;
    let kernel = program.kernel("test")?;
    kernel.set_arg(0, &cell)?;
    Ok(t.queue().enqueue().kernel(&kernel, &Range::groups(1, items)).and_then(|launched| launched.wait()))
}

fn image(t: &Ctx, order: u32, width: usize) -> ClResult<Image> {
    Image::new(t.context(), CL_MEM_READ_WRITE, ImageDesc::two_d([order, CL_UNORM_INT8], width, 1))
}

fn main() -> ExitCode {
    harness::main("differences", |suite| {
        for &(name, shows) in DIFFERENCES {
            suite
                .test::<()>(name, "The device differs in this way.")
                .spec("OpenCL_API#opencl-runtime")
                .run(move |t, ()| t.expect(shows(t)?, SAME));
        }
    })
}
