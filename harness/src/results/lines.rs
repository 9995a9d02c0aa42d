//! JSON lines, which both `results.jsonl` and the workers' channels consist of.

use serde::Serialize;
use std::io::{self, Write};

/// Writes one value as a line.
pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)
}
