//! The whole life of an application's objects: many times over, and from a program's binary.

use super::{Stir, WORD, platform_property};
use crate::buffer::bytes_unit;
use harness::{
    cl::{
        Program,
        object::{Devices, Notify, Room, ask, create_context},
    },
    prelude::*,
};

axis! { enum Start { List = "list", Type = "type", Binary = "binary" } }
params! { struct P { start: Start } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "object_life_cycle",
            "A context and all its objects can be made, used and released repeatedly.",
        )
        .spec("OpenCL_API#clCreateContext")
        .also_checks(&["OpenCL_API#clCreateContextFromType", "OpenCL_API#clCreateProgramWithBinary"])
        .needs(|_| Need::compiler())
        .cost(|_| 600)
        .run(run);
}

fn run(t: &Ctx, P { start }: P) -> Result<()> {
    let (platform, device, mut binary) = (platform_property(t)?, [t.device()], None::<Vec<u8>>);
    // Only the first round from a binary needs the compiler, so that case can afford many.
    for _ in 0..if start == Start::Binary { 12 } else { 2 } {
        let context = match start {
            Start::Type => {
                let kind = Devices::OfType(t.caps().kind & !CL_DEVICE_TYPE_DEFAULT);
                create_context(Some(&platform), kind, Notify::Function)?
            }
            _ => create_context(None, Devices::Listed(&device), Notify::Function)?,
        };
        if context.devices() != device {
            return Err(t.skip("the platform has other devices of this type"));
        }
        let program = match &binary {
            Some(binary) => {
                let program = Program::from_binaries(&context, &[(t.device(), Some(binary))], None)?;
                program.build("").map(|()| program)?
            }
            None => t.build_in(&context, &bytes_unit())?,
        };
        if start == Start::Binary && binary.is_none() {
            let size = ask(&program, CL_PROGRAM_BINARIES, Room::Null(0), true);
            t.expect_answer("the size of CL_PROGRAM_BINARIES", size, Some(WORD))?;
            binary = Some(program.binary()?);
        }
        Stir::new(t, &context)?.run(t, &Queue::new(&context, 0)?, &program.kernel("test")?)?;
        t.still_alive();
    }
    Ok(())
}
