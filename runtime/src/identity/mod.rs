//! What a device says of itself: its versions, extensions, features, identifiers and clocks.

mod description;
mod extensions;
mod features;
mod ids;
mod timers;
mod versions;

use crate::program::answer::{answers, built};
use harness::{prelude::*, source::std_option};
use std::fmt::Display;

const TABLE: &str = "OpenCL_API#device-queries-table";

pub fn register(suite: &mut Suite) {
    description::register(suite);
    extensions::register(suite);
    features::register(suite);
    ids::register(suite);
    timers::register(suite);
    versions::register(suite);
}

/// There are no culprits. The finding is named `what`, and lists them.
fn expect_none(t: &Ctx, what: &str, culprits: impl IntoIterator<Item = impl Display>) -> Result<()> {
    let culprits = Vec::from_iter(culprits.into_iter().map(|culprit| culprit.to_string()));
    t.expect(culprits.is_empty(), format_args!("{what}: {}", culprits.join(", ")))
}

/// Those of `names` that the newest OpenCL C of the device defines as macros, after the lines `before`.
fn defined<'a>(t: &Ctx, before: &str, names: &[&'a str]) -> Result<Vec<&'a str>> {
    let report = |(index, name)| format!("out[{index}] = 0;\n#ifdef {name}\nout[{index}] = 1;\n#endif\n");
    let body = String::from_iter(names.iter().enumerate().map(report));
    let text = format!("{before}kernel void answer(global int *out)\n{{\n{body}}}\n");
    let flags = built(t, &text, &std_option(t.caps().opencl_c))
        .and_then(|program| answers(t.queue(), &program, names.len()))
        .impact(Impact::Program)?;
    Ok(names.iter().zip(flags).filter(|entry| entry.1 == 1).map(|entry| *entry.0).collect())
}
