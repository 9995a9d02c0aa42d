//! What the host and kernels can ask about a pipe.

use super::{
    needs_pipes_in_kernels,
    packet::Packet,
    rig::{Rig, with_ends},
};
use harness::{
    cl::{
        Pipe,
        object::{Room, argument_info, ask},
    },
    device::Version,
    prelude::*,
};

axis! { enum Flags { Zero = "zero", ReadWrite = "read_write", NoAccess = "host_no_access", Both = "both" } }
axis! { enum End { Reading = "reading", Writing = "writing" } }

params! { struct Made { flags: Flags } }
params! { struct Asked { end: End, capacity: usize = [1, 5, 64, 1000] } }
params! { struct Declared { end: End } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Made>("pipe_info", "A pipe reports what it was made with.")
        .spec("OpenCL_API#clGetPipeInfo")
        .of_queries()
        .needs(|_| Need::pipes())
        .run(|t, p| of_the_host(t, p.flags));
    suite
        .test::<Asked>("pipe_query_functions", "A kernel learns a pipe's capacity and the packets in it.")
        .spec("OpenCL_C#built-in-pipe-query-functions")
        .needs(|_| needs_pipes_in_kernels())
        .kernel(|_| with_ends(Packet::usual(), include_str!("queries.cl")))
        .wimpy_pairs()
        .run(|t, p| of_a_kernel(t, p.end, p.capacity));
    suite
        .test::<Declared>(
            "pipe_argument_info",
            "A kernel reports that an argument is a pipe, and of which end.",
        )
        .spec("OpenCL_API#clGetKernelArgInfo")
        .of_queries()
        .needs(|_| needs_pipes_in_kernels())
        .kernel(|_| with_ends(Packet::usual(), include_str!("queries.cl")).option("-cl-kernel-arg-info"))
        .run(|t, p| of_an_argument(t, p.end));
}

fn of_the_host(t: &Ctx, flags: Flags) -> Result<()> {
    const BOTH: u64 = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    let flags = [0, CL_MEM_READ_WRITE, CL_MEM_HOST_NO_ACCESS, BOTH][flags as usize];
    let pipe = Pipe::create(t.context(), flags, [12, 77], &[])?;
    for (what, name, answer) in [
        ("CL_PIPE_PACKET_SIZE", CL_PIPE_PACKET_SIZE, 12_u32),
        ("CL_PIPE_MAX_PACKETS", CL_PIPE_MAX_PACKETS, 77),
    ] {
        t.expect_answer(what, pipe.info(name), answer)?;
        t.expect_answer(&format!("the size of {what}"), ask(&pipe, name, Room::Null(0), true), Some(4))?;
        let mut room = [0xa5; 4];
        let got = ask(&pipe, name, Room::Bytes(&mut room), false).map(|_| u32::from_ne_bytes(room));
        t.expect_answer(&format!("{what} without its size"), got, answer)?;
    }
    if t.caps().platform_version >= Version(3, 0) {
        t.expect_answer("CL_PIPE_PROPERTIES", pipe.info_vec::<isize>(CL_PIPE_PROPERTIES), vec![])?;
    }
    let memory = pipe.as_memory();
    t.expect_answer("CL_MEM_TYPE", memory.info(CL_MEM_TYPE), CL_MEM_OBJECT_PIPE)?;
    t.expect_answer("CL_MEM_CONTEXT", memory.info(CL_MEM_CONTEXT), t.context().raw() as usize)?;
    for (what, name) in [("CL_MEM_HOST_PTR", CL_MEM_HOST_PTR), ("CL_MEM_OFFSET", CL_MEM_OFFSET)] {
        t.expect_answer(what, memory.info(name), 0_usize)?;
    }
    t.expect_answer("CL_MEM_ASSOCIATED_MEMOBJECT", memory.info(CL_MEM_ASSOCIATED_MEMOBJECT), 0_usize)?;
    // A driver may fill in the defaults.
    let got = memory.info::<u64>(CL_MEM_FLAGS)?;
    t.expect(
        got & flags == flags && got & !BOTH == 0,
        format_args!("CL_MEM_FLAGS: gave {flags:#x}, got {got:#x}"),
    )
}

fn of_a_kernel(t: &Ctx, end: End, capacity: usize) -> Result<()> {
    let (rig, kernel) = (Rig::new(t, Packet::usual(), capacity)?, t.kernel_named(&format!("ask_{end}"))?);
    let (packets, some) = (Packet::usual().draw(&mut t.rng(), capacity), capacity.div_ceil(3));
    let mut held = 0;
    for (written, read) in
        [(0..0, 0), (0..some, 0), (some..capacity, 0), (0..0, some), (0..0, capacity - some)]
    {
        held = held + written.len() - read;
        if !written.is_empty() {
            rig.fill(&packets[written])?;
        } else if read > 0 {
            t.expect_eq("the packets that were read", rig.drain(read)?.len(), read)?;
        }
        let answers = t.poisoned_buffer::<u32>(2)?;
        t.launch(&kernel, &Range::groups(1, 1), &[&rig.pipe, &answers])?;
        let answers = t.read(&answers)?;
        t.go_on(t.expect_eq("get_pipe_max_packets", answers[0] as usize, capacity))?;
        let verdict = t.expect_eq("get_pipe_num_packets", answers[1] as usize, held);
        if end == End::Writing && answers[1] as usize == capacity - held {
            t.advise("the \"available entries\" of a pipe that is written may mean its free room", verdict)?;
        } else {
            t.go_on(verdict)?;
        }
    }
    Ok(())
}

fn of_an_argument(t: &Ctx, end: End) -> Result<()> {
    let kernel = t.kernel_named(&format!("ask_{end}"))?;
    let argument = argument_info(&kernel, 0);
    let qualifier = argument.info::<u64>(CL_KERNEL_ARG_TYPE_QUALIFIER);
    let is_online = t.settings().compilation.compilation_mode == harness::base::CompilationMode::Online;
    if !is_online && qualifier.is_err_and(|error| error.code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
        return Err(t.skip("needs a program from source"));
    }
    t.expect_answer("CL_KERNEL_ARG_TYPE_QUALIFIER", qualifier, CL_KERNEL_ARG_TYPE_PIPE.into())?;
    let access =
        if end == End::Reading { CL_KERNEL_ARG_ACCESS_READ_ONLY } else { CL_KERNEL_ARG_ACCESS_WRITE_ONLY };
    t.expect_answer("CL_KERNEL_ARG_ACCESS_QUALIFIER", argument.info(CL_KERNEL_ARG_ACCESS_QUALIFIER), access)
}
