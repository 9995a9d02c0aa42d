//! The calls that a device must refuse because it lacks their feature.

use super::asking::has;
use harness::{
    cl::{
        Program,
        object::{pipe_info, try_image_over, try_pipe},
    },
    prelude::*,
};

axis! {
    enum Call {
        Pipe = "pipe",
        PipeQuery = "pipe_query",
        ImageOverBuffer = "image_over_buffer",
        ListedImageOverBuffer = "listed_image_over_buffer",
        IlProgram = "il_program",
        Specialization = "specialization",
        // These may be absent in any version.
        Build = "build",
        Compile = "compile",
        Link = "link",
    }
}
params! { struct P { call: Call } }

/// An empty module of SPIR-V 1.0: its header, the capabilities Addresses, Linkage and Kernel, and its memory model.
const MODULE: [u32; 14] =
    [0x0723_0203, 0x1_0000, 0, 1, 0, 0x2_0011, 4, 0x2_0011, 5, 0x2_0011, 6, 0x3_000e, 2, 2];

impl Call {
    fn absence(self) -> Need {
        let lacks = |name, query| Need::asking(name, move |device| Some(has(device, query) == Some(false)));
        match self {
            Self::Pipe | Self::PipeQuery => lacks("a device without pipes", CL_DEVICE_PIPE_SUPPORT),
            Self::ImageOverBuffer | Self::ListedImageOverBuffer => {
                Need::that("a device without 2D images from buffers", |caps| {
                    !caps.has_extension("cl_khr_image2d_from_buffer")
                })
            }
            Self::IlProgram | Self::Specialization => {
                Need::that("a device without intermediate languages", |caps| caps.il_version.is_empty())
            }
            Self::Build | Self::Compile => lacks("a device without a compiler", CL_DEVICE_COMPILER_AVAILABLE),
            Self::Link => lacks("a device without a linker", CL_DEVICE_LINKER_AVAILABLE),
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "feature_refused",
            "A call of a feature that the device lacks is refused with the error for that.",
        )
        .of_misuse()
        .spec("OpenCL_API#opencl-3.0-backwards-compatibility")
        .needs(|p| Need::opencl(3, 0).when(p.call < Call::Build) & p.call.absence().condition())
        .isolated()
        .cost(|_| 2)
        .run(refuse);
}

fn refuse(t: &Ctx, P { call }: P) -> Result<()> {
    let context = t.context();
    let buffer = Buffer::<u8>::new(context, CL_MEM_READ_WRITE, 1024)?;
    let program = Program::from_text(context, "kernel void test(void) {}")?;
    // Where there are two codes, the call has a second mistake that no such device lets it avoid.
    let (result, codes): (_, &[i32]) = match call {
        Call::Pipe => (try_pipe(context), &[CL_INVALID_OPERATION]),
        Call::PipeQuery => {
            (pipe_info(&buffer).info::<u32>(CL_PIPE_PACKET_SIZE).map(drop), &[CL_INVALID_MEM_OBJECT])
        }
        Call::ImageOverBuffer | Call::ListedImageOverBuffer => {
            (try_image_over(context, &buffer, call == Call::ListedImageOverBuffer), &[CL_INVALID_OPERATION])
        }
        Call::IlProgram => {
            (Program::from_il(context, bytemuck::cast_slice(&MODULE)).map(drop), &[CL_INVALID_OPERATION])
        }
        Call::Specialization => {
            (program.specialize(0, Some(&[0; 4])), &[CL_INVALID_OPERATION, CL_INVALID_PROGRAM])
        }
        Call::Build => (program.build(""), &[CL_COMPILER_NOT_AVAILABLE]),
        Call::Compile => (program.compile("", &[]), &[CL_COMPILER_NOT_AVAILABLE]),
        Call::Link => (
            Program::link(context, "", &[&program]).map(drop),
            &[CL_LINKER_NOT_AVAILABLE, CL_INVALID_OPERATION],
        ),
    };
    t.expect_error(call.name(), result, codes)
}
