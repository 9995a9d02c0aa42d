//! Invalid calls with pipes.

use super::{needs_pipes_in_kernels, packet::Packet, rig::with_ends};
use harness::{cl::Pipe, prelude::*};

axis! {
    enum Mistake {
        NullContext = "null_context", ReadOnly = "read_only", WriteOnly = "write_only", HostPointer = "host_pointer",
        HostReadOnly = "host_read_only", Properties = "properties", EmptyPackets = "empty_packets",
        LargePackets = "large_packets", NoCapacity = "no_capacity", QueryOfNull = "query_of_null",
        QueryOfBuffer = "query_of_buffer", UnknownQuery = "unknown_query", ShortAnswer = "short_answer",
    }
}
axis! { enum Argument { Null = "null", Short = "short", Buffer = "buffer" } }

params! { struct P { mistake: Mistake } }
params! { struct Set { mistake: Argument } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("pipe_errors", "Invalid calls that make or query a pipe are refused.")
        .spec("OpenCL_API#clCreatePipe")
        .of_misuse()
        .needs(|p| Need::pipes() & Need::wrong_objects().when(p.mistake == Mistake::QueryOfBuffer))
        .run(|t, p| make_or_ask(t, p.mistake));
    suite
        .test::<Set>("pipe_argument_errors", "An argument that is a pipe takes nothing else.")
        .spec("OpenCL_API#clSetKernelArg")
        .of_misuse()
        .needs(|p| needs_pipes_in_kernels() & Need::wrong_objects().when(p.mistake == Argument::Buffer))
        .kernel(|_| with_ends(Packet::usual(), ""))
        .run(|t, p| set(t, p.mistake));
}

fn make_or_ask(t: &Ctx, mistake: Mistake) -> Result<()> {
    let make = |flags, sizes, properties| Pipe::create(t.context(), flags, sizes, properties).map(drop);
    let flagged = |flags| (make(flags, [4, 4], &[]), CL_INVALID_VALUE);
    let sized = |sizes| (make(0, sizes, &[]), CL_INVALID_PIPE_SIZE);
    let ask = |pipe: Pipe, name, room| pipe.info_into(name, &mut [0; 8][..room]).map(drop);
    let posing = |buffer| (ask(Pipe::posing(&buffer), CL_PIPE_MAX_PACKETS, 4), CL_INVALID_MEM_OBJECT);
    let (result, code) = match mistake {
        Mistake::NullContext => (Pipe::without_context(), CL_INVALID_CONTEXT),
        Mistake::ReadOnly => flagged(CL_MEM_READ_ONLY),
        Mistake::WriteOnly => flagged(CL_MEM_WRITE_ONLY),
        Mistake::HostPointer => flagged(CL_MEM_ALLOC_HOST_PTR),
        Mistake::HostReadOnly => flagged(CL_MEM_HOST_READ_ONLY),
        Mistake::Properties => (make(0, [4, 4], &[0x7f01, 1, 0]), CL_INVALID_VALUE),
        Mistake::EmptyPackets => sized([0, 4]),
        Mistake::LargePackets => match t.device().info::<u32>(CL_DEVICE_PIPE_MAX_PACKET_SIZE)?.checked_add(1)
        {
            Some(size) => sized([size, 1]),
            None => return Err(t.skip("needs a limit on the size of a packet")),
        },
        Mistake::NoCapacity => sized([4, 0]),
        Mistake::QueryOfNull => posing(Buffer::null(t.context())),
        Mistake::QueryOfBuffer => posing(Buffer::new(t.context(), 0, 16)?),
        Mistake::UnknownQuery => (ask(Pipe::new(t.context(), 4, 4)?, CL_MEM_SIZE, 8), CL_INVALID_VALUE),
        Mistake::ShortAnswer => {
            (ask(Pipe::new(t.context(), 4, 4)?, CL_PIPE_MAX_PACKETS, 3), CL_INVALID_VALUE)
        }
    };
    let verdict = t.expect_error(mistake.name(), result, &[code]);
    // Early editions of OpenCL 2.0 allow these two flags, and those of 2.2 do not.
    if matches!(mistake, Mistake::ReadOnly | Mistake::WriteOnly) { t.since(2, 2, verdict) } else { verdict }
}

fn set(t: &Ctx, mistake: Argument) -> Result<()> {
    const NO_PIPE: &[i32] = &[CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE];
    let (kernel, pipe) = (t.kernel_named("drain")?, Pipe::new(t.context(), 16, 4)?);
    let (result, codes) = match mistake {
        Argument::Null => (kernel.set_arg(0, &Buffer::<u8>::null(t.context())), NO_PIPE),
        Argument::Buffer => (kernel.set_arg(0, &Buffer::<u8>::new(t.context(), 0, 64)?), NO_PIPE),
        Argument::Short => {
            let handle = (pipe.as_memory().raw() as usize).to_ne_bytes();
            (kernel.set_bytes(0, &handle[..2]), &[CL_INVALID_ARG_SIZE][..])
        }
    };
    t.expect_error(mistake.name(), result, codes)
}
