//! The two functions that the loader looks for in a layer.

use super::{List, Out, Reply, cl::*};
use crate::{FAULT_VARIABLE, PROFILE_VARIABLE, choose, choose_profile, fatal, fired::fire};
use std::sync::OnceLock;

/// The dispatch table of whatever lies below this layer.
static BELOW: OnceLock<Vec<usize>> = OnceLock::new();

/// The address of the real entry point in `slot` of the dispatch table.
pub(super) fn below(slot: usize) -> usize {
    match BELOW.get().and_then(|table| table.get(slot)) {
        Some(&address) if address != 0 => address,
        _ => fatal("the OpenCL loader lacks an entry point that this fault needs"),
    }
}

#[unsafe(export_name = "clGetLayerInfo")]
extern "system" fn layer_info(name: u32, size: usize, value: Out<u8>, size_out: Out<usize>) -> i32 {
    let reply = Reply { size, value, size_out };
    match name {
        CL_LAYER_API_VERSION => reply.give(&CL_LAYER_API_VERSION_100.to_ne_bytes()),
        CL_LAYER_NAME => reply.give(b"clverdict faulty driver\0"),
        _ => CL_INVALID_VALUE,
    }
}

#[unsafe(export_name = "clInitLayer")]
extern "system" fn init(
    count: u32,
    below: List<usize>,
    count_out: Out<u32>,
    table_out: Out<List<usize>>,
) -> i32 {
    let mut table = below.read(count as usize);
    // Listed twice, the layer would be its own target and forward to itself for ever.
    if table.is_empty() || BELOW.set(table.clone()).is_err() {
        return CL_INVALID_VALUE;
    }
    let named = |variable| std::env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
    let fault = choose(&named(FAULT_VARIABLE)).unwrap_or_else(|message| fatal(&message));
    fault.inspect(|fault| fault.install(&mut table));
    if let Some(profile) = choose_profile(&named(PROFILE_VARIABLE)).unwrap_or_else(|message| fatal(&message))
    {
        profile.install(&mut table);
        fire();
    }
    count_out.set(count);
    table_out.set(List::of(table));
    CL_SUCCESS
}
