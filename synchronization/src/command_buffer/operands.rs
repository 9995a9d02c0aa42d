//! The operands of every kind of command.

use super::rig::{BYTES, range};
use harness::{
    cl::ClResult,
    kits::{
        command::{Command, Medium, Operation},
        tracked::Object,
    },
    prelude::*,
};

const PATTERN: [u8; 4] = [0x12, 0x34, 0x56, 0x78];

pub fn poisoned(t: &Ctx, medium: Medium) -> ClResult<Object> {
    medium.holding(t.queue(), &t.poison(BYTES))
}

/// The command on these objects. A kernel copies, after a delay of `steps`.
pub fn between(t: &Ctx, command: Command, [source, target]: [&Object; 2], steps: u32) -> Result<Operation> {
    let operation = Operation::new(command, [source.clone(), target.clone()], BYTES, PATTERN);
    if command.is_kernel() {
        let [from, to] = [source, target].map(|object| match object {
            Object::Svm(memory) => memory as &dyn Arg,
            _ => object.buffer(),
        });
        let kernel = t.kernel()?;
        kernel.set_args(&[from, to, &1_u32, &0_u32, &steps])?;
        operation.set_kernel(kernel, range());
    }
    Ok(operation)
}

/// The command on poisoned objects of its own.
pub fn alone(t: &Ctx, command: Command) -> Result<Operation> {
    between(t, command, [&poisoned(t, command.source())?, &poisoned(t, command.target())?], 0)
}

/// What the command writes if its source holds `bytes`.
pub fn result(command: Command, bytes: Vec<u8>) -> Vec<u8> {
    if command.source() == Medium::Nothing { PATTERN.repeat(BYTES / 4) } else { bytes }
}

/// Replaces the contents, and waits for that.
pub fn write(t: &Ctx, object: &Object, bytes: &[u8]) -> ClResult<()> {
    let queue = t.queue();
    match object {
        Object::Nothing => {}
        Object::Buffer(buffer) => buffer.write(queue, bytes)?,
        Object::Host(memory) | Object::Svm(memory) => memory.write(queue, bytes)?,
        Object::Image(image) => {
            let host = Memory::host(t.context(), bytes);
            queue.enqueue().write_image((image, [0; 3]), (&host.ptr(), [0; 2]), image.desc().size)?;
        }
    }
    queue.finish()
}
