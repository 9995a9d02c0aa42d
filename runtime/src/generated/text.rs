//! Programs as text, in RON with a call on each line, and the words of their shapes.

use super::program::*;
use anyhow::{Context, Result, ensure};
use std::{fs::File, io::Read, path::Path};

const MOST_BYTES: u64 = 1 << 20;

/// What a shape can name, and so what a search can avoid.
pub const WORDS: [&str; 42] = [
    "context",
    "halves",
    "out_of_order",
    "host_memory",
    "sub_buffer",
    "image",
    "view",
    "sampler",
    "svm",
    "usm",
    "pipe",
    "build",
    "binary",
    "clone",
    "command_buffer",
    "user_event",
    "retain",
    "release",
    "query",
    "callback",
    "update",
    "host_access",
    "rectangle",
    "write",
    "copy",
    "fill",
    "mapping",
    "migration",
    "launch",
    "task",
    "native",
    "marker",
    "barrier",
    "free",
    "null",
    "volume",
    "sub_device",
    "link",
    "variable",
    "failed_build",
    "failed_event",
    "host_limit",
];

pub fn line(value: &impl serde::Serialize) -> String {
    let config = ron::ser::PrettyConfig::new().depth_limit(0);
    ron::ser::to_string_pretty(value, config).expect("a program is plain data")
}

pub fn print(program: &Program) -> String {
    let calls = String::from_iter(program.calls.iter().map(|call| format!("    {},\n", line(call))));
    format!("(features: {}, calls: [\n{calls}])\n", line(&program.features))
}

pub fn read(path: &Path) -> Result<Program> {
    let parse = || {
        let mut text = String::new();
        File::open(path)?.take(MOST_BYTES + 1).read_to_string(&mut text)?;
        ensure!(text.len() as u64 <= MOST_BYTES, "it has more than {MOST_BYTES} bytes");
        let program: Program = ron::from_str(text.trim_start_matches('\u{feff}'))?;
        super::model::check(&program.calls).map_err(|why| anyhow::anyhow!("it is not legal: {why:?}"))?;
        Ok(program)
    };
    parse().with_context(|| format!("cannot run the program in {}", path.display()))
}

/// The kinds of call that a program has, apart from those that nearly every one has.
pub fn shape(program: &Program) -> Vec<&'static str> {
    let used = Vec::from_iter(program.calls.iter().flat_map(words));
    WORDS.into_iter().filter(|word| used.contains(word)).collect()
}

fn words(call: &Call) -> Vec<&'static str> {
    let backed = |backing| match backing {
        Backing::Host(_) => "host_memory",
        Backing::Over(_) => "view",
        _ => "",
    };
    let limited = |host| if host == HostAccess::ReadWrite { "" } else { "host_limit" };
    match *call {
        Call::Make(_, ref thing) => match *thing {
            Thing::Context { halves } => vec![if halves { "halves" } else { "context" }],
            Thing::Queue { kind: QueueKind::OutOfOrder, .. } => vec!["out_of_order"],
            Thing::Queue { .. } | Thing::Kernel { .. } => vec![],
            Thing::Part { .. } | Thing::ContextOfPart { .. } => vec!["sub_device"],
            Thing::Buffer { backing, host, .. } => vec![backed(backing), limited(host)],
            Thing::SubBuffer { host, .. } => vec!["sub_buffer", limited(host)],
            Thing::Image { backing, size, .. } => {
                vec![if size[2] > 1 { "volume" } else { "" }, "image", backed(backing)]
            }
            Thing::Sampler { .. } => vec!["sampler"],
            Thing::Pointer { kind, .. } => vec![if kind.is_usm() { "usm" } else { "svm" }],
            Thing::Pipe { .. } => vec!["pipe"],
            Thing::Program { text: Text::Counting, .. } => vec!["build", "variable"],
            Thing::Program { .. } | Thing::Compiled { .. } => vec!["build"],
            Thing::Linked { .. } | Thing::Joined { .. } => vec!["link"],
            Thing::Reloaded { .. } => vec!["binary"],
            Thing::Clone { .. } => vec!["clone"],
            Thing::List { .. } => vec!["command_buffer"],
            Thing::Gate { .. } | Thing::FurtherGate { .. } => vec!["user_event"],
            Thing::Reference { .. } | Thing::EventReference { .. } => vec!["retain"],
        },
        Call::Release(_) => vec!["release"],
        Call::FreeAndWait(_) => vec!["free"],
        Call::Spoil(_) => vec!["failed_build"],
        Call::Fail(_) => vec!["failed_event"],
        Call::Ask(_) => vec!["query"],
        Call::Watch(_) | Call::WatchSubmission(_) => vec!["callback"],
        Call::Set { value: Value::Null, .. } => vec!["null"],
        Call::Update { .. } => vec!["update"],
        Call::Load(_) | Call::Store(..) => vec!["host_access"],
        Call::Record { ref op, .. } | Call::Enqueue(Command { ref op, .. }) => {
            let form = |region: Region| if region.pitches.is_some() { "rectangle" } else { "" };
            match *op {
                Op::Read { from, .. } => vec![form(from)],
                Op::Write { to, .. } => vec!["write", form(to)],
                Op::Copy { to, .. } => vec!["copy", form(to)],
                Op::Fill { .. } => vec!["fill"],
                Op::Map { .. } | Op::MapBeside { .. } => vec!["mapping"],
                Op::Migrate { .. } | Op::MigrateSvm { .. } => vec!["migration"],
                Op::Launch { .. } => vec!["launch"],
                Op::Task { .. } => vec!["task"],
                Op::NativeCopy { .. } => vec!["native"],
                Op::Marker => vec!["marker"],
                Op::Barrier => vec!["barrier"],
                Op::Free(_) => vec!["free"],
                Op::Unmap { .. } | Op::Replay { .. } => vec![],
            }
        }
        _ => vec![],
    }
}
