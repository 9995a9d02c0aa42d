//! Faults in built-in functions: a preamble of macros goes before the source of every program.

pub mod builtins;
pub mod wrapper;

use crate::fault::Fault;
use crate::ffi::{Call, Handle, List, Query, Text, calls::*, cl::*};
use crate::fired::{fires, has_fired};
use crate::lookup::program_devices;
use builtins::Signature;

/// The warning that `prelude.cl` gives at each call to which the fault may apply.
const SITE_WARNING: &str = "clverdict fault site";

impl Fault {
    /// Calls of `functions` (separated by spaces) evaluate `wrong` if `when` holds. See [`wrapper`].
    pub(crate) fn wrap(self, signature: Signature, functions: &str, when: &str, wrong: &str) -> Self {
        self.define(&wrapper::macros(signature, functions, when, wrong))
    }

    /// Calls of `functions` run the statements `spoil` if `when` holds, which may change the right result, `$out`.
    pub(crate) fn amend(self, signature: Signature, functions: &str, when: &str, spoil: &str) -> Self {
        self.wrap(signature, functions, when, &format!("({{ CLV_LET($out, $real); {spoil}; $out; }})"))
    }

    /// Puts `macros` before every program.
    pub(crate) fn define(mut self, macros: &str) -> Self {
        let preamble = wrapper::preamble(macros);
        self.preamble = Some(preamble.clone());
        let hidden = preamble.clone();
        self.hook(move |call| prepend(call, &preamble))
            .hook(move |query| hide(query, &hidden))
            .hook(|c: BuildProgram| {
                note_sites(c.program, BuildProgram { options: loud(c.options), ..c }.forward())
            })
            .hook(|c: CompileProgram| {
                note_sites(c.program, CompileProgram { options: loud(c.options), ..c }.forward())
            })
    }
}

pub fn prepend(call: CreateProgram, preamble: &str) -> Handle {
    match source_of(call) {
        Some(source) => with_source(call, [preamble.as_bytes(), &source].concat()),
        None => call.forward(),
    }
}

/// The pieces of the source, joined. `None` if the driver must refuse them.
pub fn source_of(call: CreateProgram) -> Option<Vec<u8>> {
    let strings = call.strings.read(call.count as usize);
    if strings.is_empty() || strings.iter().any(|string| string.is_null()) {
        return None;
    }
    let mut source = Vec::new();
    for (index, string) in strings.into_iter().enumerate() {
        source.extend(match call.lengths.at(index) {
            0 => string.bytes(),
            length => string.read(length),
        });
    }
    Some(source)
}

/// Makes the program from another source.
pub fn with_source(call: CreateProgram, source: Vec<u8>) -> Handle {
    let lengths = List::of(vec![source.len()]);
    CreateProgram { count: 1, strings: List::of(vec![Text::terminated(source)]), lengths, ..call }.forward()
}

/// Gives the application its own source back: a test must catch the fault, not the preamble.
pub fn hide(query: ProgramInfo, preamble: &str) -> i32 {
    if query.name == CL_PROGRAM_SOURCE
        && let Some(source) = ProgramInfo::ask_bytes(query.program, query.name)
        && let Some(own) = source.strip_prefix(preamble.as_bytes())
    {
        return query.reply().give(own);
    }
    query.forward()
}

/// The options without `-w`, which would silence [`SITE_WARNING`].
fn loud(options: Text) -> Text {
    if !options.contains("-w") {
        return options;
    }
    let bytes = options.bytes();
    let words: Vec<_> = bytes.split(|&byte| byte == b' ').filter(|word| word != b"-w").collect();
    Text::terminated(words.join(&b' '))
}

/// Fires if the fault is in the program. A build that failed never counts.
fn note_sites(program: Handle, code: i32) -> i32 {
    if code == CL_SUCCESS && !has_fired() {
        let mut logs = (program_devices(program).into_iter())
            .filter_map(|device| BuildInfo::ask_bytes(program, device, CL_PROGRAM_BUILD_LOG));
        fires(logs.any(|log| String::from_utf8_lossy(&log).contains(SITE_WARNING)));
    }
    code
}
