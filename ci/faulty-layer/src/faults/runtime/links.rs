//! Separate compilation: embedded headers and their cache, libraries, and the binaries of each.

use crate::faults::prelude::*;
use crate::kernel::with_source;
use std::hash::{DefaultHasher, Hash, Hasher};

const HEADERS: Topic = Runtime.topic("OpenCL_API#clCompileProgram", &["program_*"]);
const LINK: Topic = Runtime.topic("OpenCL_API#clLinkProgram", &["program_*"]);
const BUILD_INFO: Topic = Runtime.topic("OpenCL_API#program-build-info-table", &["program_*", "object_*"]);

/// The sources of the headers with which each [`cache_key`] was first compiled.
static CACHE: Memo<u64, Vec<Vec<u8>>> = Memo::new();
/// The programs that were made from binaries.
static RELOADED: Memo<Handle, ()> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        HEADERS
            .fault("header_last_of_name_wins", "Of embedded headers with the same name, the last is used.")
            .alter(
                |c: &CompileProgram| {
                    let names = header_names(c);
                    (1..names.len()).any(|index| names[..index].contains(&names[index]))
                },
                |c| {
                    c.headers.edit(c.header_count as usize, <[_]>::reverse);
                    c.header_names.edit(c.header_count as usize, <[_]>::reverse);
                },
            ),
        HEADERS
            .fault(
                "cache_ignores_header_text",
                "The cache knows embedded headers by their names, and misses a change in their text.",
            )
            .hook(compile_cached),
        LINK.fault("library_of_library_refused", "A library cannot be linked into another library.")
            .withhold(
                CL_INVALID_OPERATION,
                |c: &LinkProgram| c.code,
                |c| {
                    c.options.contains("-create-library")
                        && c.inputs.read(c.input_count as usize).into_iter().any(is_library)
                },
            ),
        BUILD_INFO
            .fault(
                "reloaded_library_is_object",
                "A library made from its binary reports that it is a compiled object.",
            )
            .hook(|c: CreateProgramFromBinary| {
                let program = c.forward();
                RELOADED.swap(program, ());
                program
            })
            .hook(|c: ReleaseProgram| {
                RELOADED.take(c.program);
                c.forward()
            })
            .misreport(CL_PROGRAM_BINARY_TYPE, |q: &BuildInfo, kind: u32| match RELOADED.get(q.program) {
                Some(()) if kind == CL_PROGRAM_BINARY_TYPE_LIBRARY => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                _ => kind,
            }),
    ]
}

fn is_library(program: Handle) -> bool {
    binary_type(program) == Some(CL_PROGRAM_BINARY_TYPE_LIBRARY)
}

fn header_names(c: &CompileProgram) -> Vec<Vec<u8>> {
    c.header_names.read(c.header_count as usize).into_iter().map(Text::bytes).collect()
}

fn source(program: Handle) -> Vec<u8> {
    text(&ProgramInfo::ask_bytes(program, CL_PROGRAM_SOURCE).unwrap_or_default()).into_bytes()
}

fn cache_key(c: &CompileProgram) -> u64 {
    let mut hasher = DefaultHasher::new();
    (source(c.program), c.options.bytes(), header_names(c)).hash(&mut hasher);
    hasher.finish()
}

/// Compiles with the headers of the first compilation that had the same key.
fn compile_cached(c: CompileProgram) -> i32 {
    let given: Vec<_> = c.headers.read(c.header_count as usize).into_iter().map(source).collect();
    if given.is_empty() || given.iter().any(Vec::is_empty) {
        return c.forward();
    }
    let cached = CACHE.get_or(cache_key(&c), given.clone());
    if !fires(cached != given) {
        return c.forward();
    }
    let context = ProgramInfo::ask(c.program, CL_PROGRAM_CONTEXT).unwrap_or(0);
    let create =
        CreateProgram { context, count: 0, strings: List::NULL, lengths: List::NULL, code: Out::NULL };
    let headers: Vec<_> = cached.into_iter().map(|source| with_source(create, source)).collect();
    let code = CompileProgram { headers: List::of(headers.clone()), ..c }.forward();
    headers.into_iter().for_each(|program| _ = ReleaseProgram { program }.forward());
    code
}
