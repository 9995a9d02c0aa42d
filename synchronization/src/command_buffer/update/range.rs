//! Updates of each part of the range.

use super::{CLAUSE, Field, UPDATABLE, info::reports};
use crate::command_buffer::{
    grid::{self, Grid},
    rig::{self, Mode, Rig, claims},
};
use harness::{
    cl::command_buffer::{BUFFER_ASSERTS, CommandBuffer, Update},
    prelude::*,
};

const KEPT_LOCAL_SIZE: &str =
    "an update without a local size leaves it unchanged, which may mean the one that the driver chose";

axis! {
    enum Part {
        Offset = "offset",
        Global = "global",
        /// The global size, where the driver chooses the local one.
        FreeGlobal = "global_without_local",
        Local = "local",
        /// The three, one after another.
        InTurn = "in_turn",
        /// The three at once, with arguments and execution information if the device can update them.
        All = "all",
    }
}
axis! {
    /// What is asserted to get no more work-groups.
    enum Asserted { Buffer = "buffer", Command = "command", Both = "both" }
}

params! { struct Parts { part: Part, dims: usize = 1..=3, states_dims: bool } }
params! { struct Asserts { on: Asserted } }

impl Part {
    /// The fields of each update.
    fn updates(self) -> &'static [&'static [Field]] {
        use Field::{Global, Local, Offset};
        match self {
            Self::Offset => &[&[Offset], &[Offset]],
            Self::Global | Self::FreeGlobal => &[&[Global], &[Global]],
            Self::Local => &[&[Local], &[Local]],
            Self::InTurn => &[&[Offset], &[Global], &[Local], &[Offset], &[Global]],
            Self::All => &[&[Offset, Global, Local], &[Offset, Global, Local]],
        }
    }
}

pub fn register(suite: &mut Suite) {
    let about =
        "An update of a part of the range changes that part alone, in the next runs and in the queries.";
    let needs =
        |p: Parts| p.part.updates().concat().iter().fold(Need::nothing(), |need, field| need & field.needs());
    rig::bare_test(suite, "command_buffer_update_range", about, needs)
        .spec(CLAUSE)
        .kernel(|_| grid::unit(""))
        .run(parts);
    let about = "With the assertion of no additional work-groups, a range can shrink and grow back.";
    rig::bare_test(suite, "command_buffer_update_asserted", about, |_| Field::Global.needs())
        .spec(CLAUSE)
        .kernel(|_| grid::unit(""))
        .run(asserted);
}

fn parts(t: &Ctx, p: Parts) -> Result<()> {
    let (has_local, flags) = (p.part != Part::FreeGlobal, CL_COMMAND_BUFFER_MUTABLE_KHR);
    let (rig, mut grid) = (Rig::with_flags(t, Mode::InOrder, flags)?, Grid::new(t, has_local)?);
    // Each field has a value for the recording, and one for each of its updates. Every local size divides.
    let offsets = [None, Some([3, 70, 11]), Some([0, 1, 0])];
    let globals =
        if has_local { [[8, 4, 4], [12, 6, 6], [4, 2, 2]] } else { [[8, 4, 4], [16, 4, 8], [3, 7, 5]] };
    let locals = [grid.fitting(t, [4, 1, 2])?, grid.fitting(t, [2, 2, 1])?, [1; 3]];
    let range_at = |[offset, global, local]: [usize; 3]| {
        grid::range(p.dims, globals[global], has_local.then_some(locals[local]), offsets[offset])
    };
    let can = |field: Field| p.part == Part::All && claims(t).updatable.unwrap_or(0) & field.bit() != 0;
    let (mut counts, mut fields) = ([0; 3], p.part.updates().concat());
    fields.extend([Field::Arguments, Field::ExecInfo].into_iter().filter(|&field| can(field)));
    let on =
        rig.buffer.record().properties(&[UPDATABLE, fields.iter().fold(0, |bits, field| bits | field.bit())]);
    let command = on.with_handle().kernel(&grid.kernel, &range_at(counts))?.command();
    rig.buffer.finalize()?;
    rig.run()?;
    grid.ran_over(t, "the work-items before an update", &range_at(counts))?;
    for &fields in p.part.updates() {
        fields.iter().for_each(|&field| counts[field as usize] += 1);
        let range = range_at(counts);
        let mut update = Update {
            dims: if p.states_dims { p.dims as u32 } else { 0 },
            offset: range.offset.filter(|_| fields.contains(&Field::Offset)),
            global: Some(range.global).filter(|_| fields.contains(&Field::Global)),
            local: range.local.filter(|_| fields.contains(&Field::Local)),
            ..Update::of(&command)
        };
        if can(Field::Arguments) {
            grid.items = Grid::new(t, has_local)?.items;
            update = update.argument(0, grid.items.buffer());
        }
        if can(Field::ExecInfo) && t.caps().svm != 0 {
            update.svm_pointers = Some(vec![Storage::Coarse.allocate::<u32>(t.context(), 1)?.ptr()]);
        }
        let updated = rig.buffer.update(&[update]);
        // Whichever local size the driver chose, it divides the first new size, but it need not divide the second.
        if let (Err(error), false, [_, 2, _]) = (&updated, has_local, counts)
            && [CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_OPERATION, CL_INVALID_VALUE].contains(&error.code)
        {
            return t.advise(KEPT_LOCAL_SIZE, updated);
        }
        updated?;
        reports(t, &command, &range)?;
        for _ in 0..2 {
            rig.run()?;
            grid.ran_over(t, "the work-items after an update", &range)?;
        }
    }
    Ok(())
}

fn asserted(t: &Ctx, p: Asserts) -> Result<()> {
    let (queue, grid) = (Mode::InOrder.queue(t)?, Grid::new(t, true)?);
    let assertion = |name, is_made: bool| {
        if is_made {
            vec![name, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR]
        } else {
            Vec::new()
        }
    };
    let flags = vec![CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR];
    let properties = [flags, assertion(BUFFER_ASSERTS, p.on != Asserted::Command)].concat();
    let create = || CommandBuffer::with_properties(&[&queue], Some(&properties));
    let (spoilt, buffer) = (create()?, create()?);
    let rig = Rig { buffer, queue };
    let fields = vec![UPDATABLE, Field::Global.bit()];
    let properties = [fields, assertion(CL_MUTABLE_DISPATCH_ASSERTS_KHR, p.on != Asserted::Buffer)].concat();
    let without_local = spoilt.record().properties(&properties).kernel(&grid.kernel, &Range::new(&[8]));
    t.go_on(t.expect_error("the assertion without a local size", without_local, &[CL_INVALID_VALUE]))?;
    let (size, on) = (grid.fitting(t, [4, 1, 1])?[0], rig.buffer.record().properties(&properties));
    let command = on.with_handle().kernel(&grid.kernel, &Range::groups(8, size))?.command();
    rig.buffer.finalize()?;
    rig.run()?;
    grid.ran_over(t, "the work-items before an update", &Range::groups(8, size))?;
    for range in &[8, 2, 5, 8].map(|groups| Range::groups(groups, size)) {
        rig.buffer.update(&[Update { global: Some(range.global), ..Update::of(&command) }])?;
        rig.run()?;
        grid.ran_over(t, "the work-items after an update", range)?;
    }
    Ok(())
}
