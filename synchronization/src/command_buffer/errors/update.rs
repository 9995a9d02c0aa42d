//! Mistakes in updating and asking a mutable command.

use crate::command_buffer::{
    rig::{self, Cells, Mode, Rig, WORDS, claims, range},
    update::{Field, UPDATABLE},
};
use harness::{
    cl::command_buffer::{CommandBuffer, Malformed, MutableCommand, Update, Value},
    kits::misuse::expect_refusal,
    prelude::*,
};

axis! {
    enum Mistake {
        NullBuffer = "null_buffer",
        Recording = "recording",
        Immutable = "immutable",
        NullCommand = "null_command",
        /// A command of another command buffer.
        ForeignCommand = "foreign_command",
        OtherDimensions = "other_dimensions",
        LargeGroup = "large_group",
        ArgumentIndex = "argument_index",
        ArgumentSize = "argument_size",
        /// A valid update, followed in the same call by one with other dimensions.
        SecondOfTwo = "second_of_two",
        AskNull = "ask_null",
        UnknownQuery = "unknown_query",
    }
}

params! { struct Wrong { mistake: Mistake } }
params! { struct Lists { mistake: Malformed } }
params! { struct Fixed { field: Field } }

const CLAUSE: &str = "OpenCL_API#clUpdateMutableCommandsKHR";

pub fn register(suite: &mut Suite) {
    let needs = |p: Wrong| match p.mistake {
        Mistake::LargeGroup => Field::Local.needs() & Field::Global.needs(),
        Mistake::ArgumentIndex | Mistake::ArgumentSize => Field::Arguments.needs(),
        Mistake::SecondOfTwo => Field::Global.needs(),
        _ => Need::mutable_dispatch(),
    };
    rig::test(
        suite,
        "command_buffer_update_errors",
        "An invalid update is refused, and changes nothing.",
        needs,
    )
    .spec(CLAUSE)
    .of_misuse()
    // A driver that accepts the index writes past its list of arguments.
    .company(|p| if p.mistake == Mistake::ArgumentIndex { Company::Isolated } else { Company::Any })
    .run(wrong);
    let needs = |p: Lists| match p.mistake {
        Malformed::NoArguments | Malformed::NoSvmArguments => Field::Arguments.needs(),
        Malformed::NoExecInfos => Field::ExecInfo.needs(),
        _ => Need::mutable_dispatch(),
    };
    rig::test(
        suite,
        "command_buffer_update_bad_lists",
        "An update whose lists and counts disagree is refused.",
        needs,
    )
    .spec(CLAUSE)
    .of_misuse()
    .run(lists);
    let about = "A field that was not recorded as updatable is not updated.";
    let needs = |p: Fixed| p.field.needs() & Storage::Coarse.needs().when(p.field == Field::ExecInfo);
    rig::test(suite, "command_buffer_update_fixed_field", about, needs).spec(CLAUSE).of_misuse().run(fixed);
}

/// One step of the cells, in a command buffer that is not yet finalized.
struct Subject {
    rig: Rig,
    cells: Cells,
    command: MutableCommand,
}

impl Subject {
    fn new(t: &Ctx, but: Option<Field>) -> Result<Self> {
        let (rig, cells) =
            (Rig::with_flags(t, Mode::InOrder, CL_COMMAND_BUFFER_MUTABLE_KHR)?, Cells::new(t)?);
        let fields = claims(t).updatable.unwrap_or(0) & !but.map_or(0, Field::bit);
        let on = rig.buffer.record().with_handle();
        let on = if but.is_some() { on.properties(&[UPDATABLE, fields]) } else { on };
        let command = on.kernel(&cells.step(t, 1, 0)?, &range())?.command();
        Ok(Self { rig, cells, command })
    }

    fn finalized(t: &Ctx, but: Option<Field>) -> Result<Self> {
        let subject = Self::new(t, but)?;
        subject.rig.buffer.finalize()?;
        Ok(subject)
    }

    fn is_unchanged(&self, t: &Ctx) -> Result<()> {
        self.rig.run()?;
        self.cells.went_through(t, "the cells after a refused update", &[1])
    }
}

fn wrong(t: &Ctx, p: Wrong) -> Result<()> {
    let (subject, other) = (Subject::new(t, None)?, Subject::finalized(t, None)?);
    let (buffer, command) = (&subject.rig.buffer, &subject.command);
    if p.mistake != Mistake::Recording {
        buffer.finalize()?;
    }
    let (null, of, large) =
        (MutableCommand::null(buffer), || Update::of(command), [t.caps().max_group_size + 1, 1, 1]);
    let (invalid, operation) = (&[CL_INVALID_MUTABLE_COMMAND_KHR], &[CL_INVALID_OPERATION]);
    let (result, codes): (_, &[i32]) = match p.mistake {
        Mistake::NullBuffer => {
            (CommandBuffer::null(t.context())?.update(&[of()]), &[CL_INVALID_COMMAND_BUFFER_KHR])
        }
        Mistake::Recording => return t.expect_error("recording", buffer.update(&[of()]), operation),
        Mistake::Immutable => {
            let immutable = Rig::new(t, Mode::InOrder)?;
            immutable.buffer.finalize()?;
            return t.expect_error("immutable", immutable.buffer.update(&[]), operation);
        }
        Mistake::NullCommand => (buffer.update(&[Update::of(&null)]), invalid),
        Mistake::ForeignCommand => (buffer.update(&[Update::of(&other.command)]), invalid),
        Mistake::OtherDimensions => (buffer.update(&[Update { dims: 2, ..of() }]), operation),
        Mistake::LargeGroup => (
            buffer.update(&[Update { global: Some(large), local: Some(large), ..of() }]),
            &[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE],
        ),
        Mistake::ArgumentIndex => {
            (buffer.update(&[of().argument(5, Value::plain(2_u32))]), &[CL_INVALID_ARG_INDEX])
        }
        Mistake::ArgumentSize => {
            (buffer.update(&[of().argument(3, Value::plain(2_u8))]), &[CL_INVALID_ARG_SIZE])
        }
        Mistake::SecondOfTwo => {
            (buffer.update(&[Update { global: Some([1; 3]), ..of() }, Update { dims: 2, ..of() }]), operation)
        }
        Mistake::AskNull => (null.info::<u32>(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR).map(drop), invalid),
        Mistake::UnknownQuery => {
            (command.info::<u64>(CL_COMMAND_BUFFER_STATE_KHR).map(drop), &[CL_INVALID_VALUE])
        }
    };
    expect_refusal(t, (p.mistake.name(), codes), result, || subject.is_unchanged(t))
}

fn lists(t: &Ctx, p: Lists) -> Result<()> {
    let subject = Subject::finalized(t, None)?;
    let result = subject.rig.buffer.update_malformed(&[Update::of(&subject.command)], Some(p.mistake));
    expect_refusal(t, (p.mistake.name(), &[CL_INVALID_VALUE]), result, || subject.is_unchanged(t))
}

fn fixed(t: &Ctx, p: Fixed) -> Result<()> {
    let subject = Subject::finalized(t, Some(p.field))?;
    let mut update = Update::of(&subject.command);
    match p.field {
        Field::Offset => update.offset = Some([0; 3]),
        Field::Global => update.global = Some([WORDS / 2, 1, 1]),
        Field::Local => update.local = Some([1; 3]),
        Field::Arguments => update = update.argument(3, Value::plain(2_u32)),
        Field::ExecInfo => {
            update.svm_pointers = Some(vec![Storage::Coarse.allocate::<u32>(t.context(), 1)?.ptr()])
        }
    }
    let result = subject.rig.buffer.update(&[update]);
    expect_refusal(t, ("a fixed field", &[CL_INVALID_OPERATION]), result, || subject.is_unchanged(t))
}
