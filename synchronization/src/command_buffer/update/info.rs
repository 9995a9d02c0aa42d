//! The queries of a mutable command.

use super::UPDATABLE;
use crate::command_buffer::{
    grid::{self, Grid},
    info::answers,
    rig::{self, Mode, Rig, claims},
};
use bytemuck::{bytes_of, cast_slice};
use harness::{cl::command_buffer::MutableCommand, prelude::*};

params! { struct P { dims: usize = 1..=3, given: bool } }

pub fn register(suite: &mut Suite) {
    let about =
        "A mutable command reports what it was recorded with, and the defaults of what was not given.";
    rig::bare_test(suite, "command_buffer_mutable_info", about, |_| Need::mutable_dispatch())
        .spec("OpenCL_API#clGetMutableCommandInfoKHR")
        .kernel(|_| grid::unit(""))
        .of_queries()
        .run(queries);
}

/// Checks the queries of the range. A local size that was left to the driver is not asked for.
pub fn reports(t: &Ctx, command: &MutableCommand, range: &Range) -> Result<()> {
    let parts = [
        (
            "GLOBAL_WORK_OFFSET",
            CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR,
            Some(range.offset.unwrap_or_default()),
        ),
        ("GLOBAL_WORK_SIZE", CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, Some(range.global)),
        ("LOCAL_WORK_SIZE", CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, range.local),
    ];
    for (name, query, sizes) in parts {
        let Some(sizes) = sizes else { continue };
        let name = format!("CL_MUTABLE_DISPATCH_{name}_KHR");
        t.expect_answer(&name, command.info_vec(query), sizes[..range.dims].to_vec())?;
    }
    Ok(())
}

fn queries(t: &Ctx, p: P) -> Result<()> {
    let (rig, grid) =
        (Rig::with_flags(t, Mode::InOrder, CL_COMMAND_BUFFER_MUTABLE_KHR)?, Grid::new(t, false)?);
    let local = grid.fitting(t, [4, 1, 2])?;
    let range = grid::range(p.dims, [12, 5, 4], p.given.then_some(local), p.given.then_some([3, 70, 11]));
    let properties = if p.given { vec![UPDATABLE, claims(t).updatable.unwrap_or(0), 0] } else { Vec::new() };
    let on = if p.given { rig.buffer.record().properties(&properties[..2]) } else { rig.buffer.record() };
    let command = on.with_handle().kernel(&grid.kernel, &range)?.command();
    let [queue, buffer, kernel] =
        [rig.queue.raw(), rig.buffer.raw(), grid.kernel.raw()].map(|raw| raw as usize);
    let (dims, local) = (p.dims as u32, range.local.unwrap_or_default());
    macro_rules! named {
        ($($query:ident: $expected:expr,)*) => { [$(((stringify!($query), $query), $expected)),*] };
    }
    let expected = named! {
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: bytes_of(&queue),
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: bytes_of(&buffer),
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: bytes_of(&CL_COMMAND_NDRANGE_KERNEL),
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: cast_slice(&properties),
        CL_MUTABLE_DISPATCH_KERNEL_KHR: bytes_of(&kernel),
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: bytes_of(&dims),
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: cast_slice(&local[..p.dims]),
    };
    let all = || {
        expected.iter().try_for_each(|&(query, expected)| answers(t, &command, query, expected))?;
        reports(t, &command, &range)
    };
    all()?;
    rig.buffer.finalize()?;
    all()
}
