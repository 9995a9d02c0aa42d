//! Every query of a program, in every state and with each output pointer NULL.

use super::{
    answer::{expect_options, tools},
    spirv,
    state::State,
};
use harness::{
    cl::{
        Program,
        object::{Room, ask},
    },
    device::Version,
    prelude::*,
};

params! { struct P { state: State } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_query", "A program describes itself and its last build in every state.")
        .of_queries()
        .spec("OpenCL_API#clGetProgramInfo")
        .also_checks(&["OpenCL_API#clGetProgramBuildInfo"])
        .needs(|p| if p.state.is_il() { spirv::need() } else { tools().when(p.state != State::New) })
        .cost(|_| 200)
        .run(|t, p| {
            let program = p.state.reach(t)?;
            origin(t, &program, p.state)?;
            last_step(t, &program, p.state)?;
            kernels(t, &program, p.state)?;
            binary(t, &program, p.state)
        });
}

/// The query answers alike whichever pointers are NULL, writes no more than it says, and refuses too little room.
fn forms(t: &Ctx, object: &impl Info, what: &str, query: u32) -> Result<()> {
    let valid = || -> Result<usize> {
        let size = ask(object, query, Room::Null(0), true)?.unwrap_or_default();
        t.expect(size < 1 << 30, format_args!("{what}: the size is unwritten or absurd"))?;
        t.expect_eq(what, ask(object, query, Room::Null(1), true)?, Some(size))?;
        ask(object, query, Room::Null(0), false)?;
        let (mut ample, mut exact) = (vec![0xa5; size + 16], vec![0x5a; size]);
        t.expect_eq(what, ask(object, query, Room::Bytes(&mut ample), true)?, Some(size))?;
        ask(object, query, Room::Bytes(&mut exact), false)?;
        t.expect(
            ample[..size] == exact,
            format_args!("{what}: two answers differ, or are partly unwritten"),
        )?;
        Ok(size)
    };
    let size = valid().with_context(|| format!("the forms of {what}")).named(format_args!("{what} forms"));
    if let Ok(size @ 2..) = size {
        let short = ask(object, query, Room::Bytes(&mut vec![0; size][..size - 1]), true);
        t.go_on(t.expect_error(&format!("too little room: {what}"), short, &[CL_INVALID_VALUE]))?;
    }
    t.go_on(size.map(drop))
}

/// Checks the forms of queries, which it names after their constants.
macro_rules! forms {
    ($t:expr, $object:expr, $($query:ident),+) => { $(forms($t, $object, stringify!($query), $query)?;)+ };
}

fn origin(t: &Ctx, program: &Program, state: State) -> Result<()> {
    t.expect_answer("CL_PROGRAM_CONTEXT", program.info(CL_PROGRAM_CONTEXT), t.context().raw() as usize)?;
    t.expect_answer("CL_PROGRAM_NUM_DEVICES", program.info(CL_PROGRAM_NUM_DEVICES), 1_u32)?;
    t.expect_answer("CL_PROGRAM_DEVICES", program.info(CL_PROGRAM_DEVICES), t.device().raw() as usize)?;
    if let Some(source) = state.source() {
        t.expect_answer("CL_PROGRAM_SOURCE", program.info_string(CL_PROGRAM_SOURCE), source)?;
    }
    forms!(t, program, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_CONTEXT, CL_PROGRAM_NUM_DEVICES);
    forms!(t, program, CL_PROGRAM_DEVICES, CL_PROGRAM_SOURCE, CL_PROGRAM_BINARY_SIZES);
    let is_linked = matches!(state, State::Library | State::Linked | State::FailedLink);
    if t.caps().version >= Version(2, 1) && !is_linked {
        let il = if state.is_il() { spirv::module(t.caps().address_bits) } else { Vec::new() };
        t.expect_answer("CL_PROGRAM_IL", program.info_vec(CL_PROGRAM_IL), il)?;
        forms!(t, program, CL_PROGRAM_IL);
    }
    Ok(())
}

fn last_step(t: &Ctx, program: &Program, state: State) -> Result<()> {
    let (build, (status, options)) = (&program.build_info(t.device()), state.last_step());
    t.expect_answer("CL_PROGRAM_BUILD_STATUS", build.info(CL_PROGRAM_BUILD_STATUS), status)?;
    expect_options(t, build, options)?;
    let log = build.info_vec::<u8>(CL_PROGRAM_BUILD_LOG);
    if status == CL_BUILD_NONE {
        t.expect_answer("CL_PROGRAM_BUILD_LOG", log, vec![0])?;
    } else if let Ok(log) = log {
        t.go_on(t.expect(log.last() == Some(&0), "CL_PROGRAM_BUILD_LOG: it does not end in NUL"))?;
        let explains = t.expect(status != CL_BUILD_ERROR || log.len() > 1, "the log of a failure is empty");
        t.advise("the contents of the log are not specified", explains)?;
    }
    if let Some(kind) = state.binary_type() {
        match build.info(CL_PROGRAM_BINARY_TYPE) {
            // The type is that of a program "compiled using clCompileProgram", which does not say with success.
            Ok(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT) if state == State::FailedCompile => {
                t.warn("CL_PROGRAM_BINARY_TYPE: a failed compilation left the type of a compiled object");
            }
            reported => t.expect_answer("CL_PROGRAM_BINARY_TYPE", reported, kind)?,
        }
    } else if state == State::Binary {
        let kind = build.info::<u32>(CL_PROGRAM_BINARY_TYPE).ok();
        let verdict = t.expect_eq("the type before a build", kind, Some(CL_PROGRAM_BINARY_TYPE_EXECUTABLE));
        t.advise("only a program that was built or linked is said to be an executable", verdict)?;
    }
    forms!(t, build, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG);
    forms!(t, build, CL_PROGRAM_BINARY_TYPE);
    if state.kernels().is_some() { variables(t, build) } else { Ok(()) }
}

/// The total size of an executable's variables is a `size_t`. Its value depends on the driver.
fn variables(t: &Ctx, build: &impl Info) -> Result<()> {
    if t.caps().version >= Version(2, 0) {
        let size = build.info_vec::<u8>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).map(|bytes| bytes.len());
        t.expect_answer("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: its size", size, size_of::<usize>())?;
        forms!(t, build, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    }
    Ok(())
}

/// The executable has the kernels with these sorted names.
pub fn expect_kernels(t: &Ctx, program: &Program, names: &[&str]) -> Result<()> {
    t.expect_answer("CL_PROGRAM_NUM_KERNELS", program.info(CL_PROGRAM_NUM_KERNELS), names.len())?;
    let sorted = program.info_string(CL_PROGRAM_KERNEL_NAMES).map(|listed| {
        let mut listed = Vec::from_iter(listed.split(';'));
        listed.sort_unstable();
        listed.join(";")
    });
    t.expect_answer("CL_PROGRAM_KERNEL_NAMES", sorted, names.join(";"))
}

fn kernels(t: &Ctx, program: &Program, state: State) -> Result<()> {
    let Some(names) = state.kernels() else {
        // These two may hold an executable: the loaded one, or that of the first build.
        if !matches!(state, State::Binary | State::FailedRebuild) {
            let codes = &[CL_INVALID_PROGRAM_EXECUTABLE];
            for query in [CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES] {
                t.go_on(t.expect_error(
                    "kernels without an executable",
                    program.info_vec::<u8>(query),
                    codes,
                ))?;
            }
        }
        return Ok(());
    };
    expect_kernels(t, program, names)?;
    forms!(t, program, CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES);
    if t.caps().version >= Version(2, 2) {
        for query in [CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT] {
            t.expect_answer("constructors or destructors present", program.info(query), CL_FALSE)?;
        }
    }
    Ok(())
}

fn binary(t: &Ctx, program: &Program, state: State) -> Result<()> {
    const SLACK: usize = 16;
    if let Some(kind) = state.binary_type() {
        let has_binary = program.info::<usize>(CL_PROGRAM_BINARY_SIZES).map(|size| size > 0);
        let what = "CL_PROGRAM_BINARY_SIZES: whether there is a binary";
        t.expect_answer(what, has_binary, kind != CL_PROGRAM_BINARY_TYPE_NONE)?;
        if kind != CL_PROGRAM_BINARY_TYPE_NONE {
            let size = program.binaries_list_size();
            t.expect_answer("CL_PROGRAM_BINARIES: the size of the list", size, size_of::<usize>())?;
        }
    }
    let is_within = |rooms: Vec<Vec<u8>>| rooms.iter().all(|room| room.ends_with(&[0xa5; SLACK]));
    t.expect_answer(
        "CL_PROGRAM_BINARIES: whether it keeps to its size",
        program.binaries(SLACK).map(is_within),
        true,
    )
}
