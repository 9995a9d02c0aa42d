//! Mistakes in recording each kind of command.

use crate::command_buffer::{
    operands::{alone, between, poisoned, write},
    rig::{self, BYTES, Cells, Mode, Rig, WORDS, range},
    update::{Field, UPDATABLE},
};
use harness::{
    cl::command_buffer::{Claims, CommandBuffer, Revision, SyncPoint},
    kits::{
        command::{Command, Medium},
        misuse::expect_refusal,
        tracked::Object,
    },
    prelude::*,
};

axis! {
    enum Mistake {
        Finalized = "finalized",
        /// With the multi-device extension a queue that is not the command buffer's, and without it any.
        Queue = "queue",
        ForeignQueue = "foreign_queue",
        Property = "property",
        Handle = "handle",
        ListWithoutCount = "list_without_count",
        ForeignSource = "foreign_source",
        ForeignTarget = "foreign_target",
        NullBuffer = "null_buffer",
        CountWithoutList = "count_without_list",
        /// The number after that of the only command.
        UnknownPoint = "unknown_point",
        /// 0, before any command has been recorded.
        EarlyPoint = "early_point",
        /// An operand that is smaller than the region.
        OutOfBounds = "out_of_bounds",
    }
}
axis! {
    enum OfKernel {
        Foreign = "foreign_kernel",
        UnsetArgument = "unset_argument",
        NoDimensions = "no_dimensions",
        LargeGroup = "large_group",
        UnknownField = "unknown_field",
        /// A field that the device cannot update.
        UnclaimedField = "unclaimed_field",
        Null = "null_kernel",
    }
}

params! {
    struct Each { command: Command = Command::RECORDABLE.into_iter().chain([Command::Barrier]), mistake: Mistake }
}
params! { struct Launch { mistake: OfKernel } }

impl Each {
    fn is_possible(self) -> bool {
        let is_object =
            |medium| !self.command.is_kernel() && matches!(medium, Medium::Buffer | Medium::Image);
        match self.mistake {
            Mistake::ForeignSource => is_object(self.command.source()),
            Mistake::ForeignTarget | Mistake::OutOfBounds => is_object(self.command.target()),
            _ => true,
        }
    }

    fn needs(self) -> Need {
        let is_kernel = self.command.is_kernel();
        let immutable = Need::that("a device without mutable dispatch", |caps| {
            !caps.has_extension("cl_khr_command_buffer_mutable_dispatch")
        });
        self.command.needs_to_record()
            & Need::command_buffers_since(Revision::COMMAND_PROPERTIES)
                .when(self.mistake == Mistake::Property && !is_kernel)
            & immutable.condition().when(self.mistake == Mistake::Handle && is_kernel)
    }
}

pub fn register(suite: &mut Suite) {
    let about = "Each recording function refuses each mistake, and records nothing then.";
    rig::test(suite, "command_buffer_record_errors", about, Each::needs)
        .spec("OpenCL_API#_recording_commands_to_a_command_buffer")
        .of_misuse()
        .keep(Each::is_possible)
        .run(each);
    let needs = |p: Launch| match p.mistake {
        OfKernel::UnknownField => Need::mutable_dispatch(),
        OfKernel::UnclaimedField => {
            Claims::need("a field that cannot be updated", |it| unclaimed(it).is_some()).condition()
        }
        _ => Need::nothing(),
    };
    rig::test(
        suite,
        "command_buffer_kernel_errors",
        "An invalid kernel, range or property is not recorded.",
        needs,
    )
    .spec("OpenCL_API#clCommandNDRangeKernelKHR")
    .of_misuse()
    .run(launch);
}

fn each(t: &Ctx, p: Each) -> Result<()> {
    let (rig, null) = (Rig::new(t, Mode::InOrder)?, CommandBuffer::null(t.context())?);
    let is_foreign =
        matches!(p.mistake, Mistake::ForeignQueue | Mistake::ForeignSource | Mistake::ForeignTarget);
    let other = Queue::new(&if is_foreign { t.foreign_context()? } else { t.context().clone() }, 0)?;
    let (source, target) = (p.command.source(), p.command.target());
    let odd = |medium: Medium, bytes| medium.holding(&other, &t.poison(bytes));
    let on_these = |objects: [Object; 2]| between(t, p.command, objects.each_ref(), 0);
    let operation = match p.mistake {
        Mistake::ForeignSource => on_these([odd(source, BYTES)?, poisoned(t, target)?]),
        Mistake::ForeignTarget => on_these([poisoned(t, source)?, odd(target, BYTES)?]),
        Mistake::OutOfBounds => on_these([poisoned(t, source)?, odd(target, BYTES / 4)?]),
        _ => alone(t, p.command),
    }?;
    let point = match p.mistake {
        Mistake::EarlyPoint => SyncPoint(0),
        _ => rig.buffer.record().barrier()?.point(),
    };
    let on = rig.buffer.record();
    let has_queues = t.caps().has_extension("cl_khr_command_buffer_multi_device");
    let points = &[CL_INVALID_SYNC_POINT_WAIT_LIST_KHR];
    let (on, codes): (_, &[i32]) = match p.mistake {
        Mistake::Finalized => (rig.buffer.finalize().map(|()| on)?, &[CL_INVALID_OPERATION]),
        Mistake::Queue => (on.to(if has_queues { &other } else { &rig.queue }), &[CL_INVALID_COMMAND_QUEUE]),
        Mistake::ForeignQueue => (on.to(&other), &[CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT]),
        Mistake::Property => (on.properties(&[0x7fff, 1]), &[CL_INVALID_VALUE]),
        Mistake::Handle => (on.with_handle(), &[CL_INVALID_VALUE]),
        Mistake::ListWithoutCount => (on.after(&[point]).claim_wait_count(0), points),
        Mistake::CountWithoutList => (on.claim_wait_count(1), points),
        Mistake::UnknownPoint => (on.after(&[SyncPoint(point.0.wrapping_add(1))]), points),
        Mistake::EarlyPoint => (on.after(&[point]), points),
        Mistake::ForeignSource | Mistake::ForeignTarget => (on, &[CL_INVALID_CONTEXT]),
        Mistake::NullBuffer => (null.record(), &[CL_INVALID_COMMAND_BUFFER_KHR]),
        Mistake::OutOfBounds => (on, &[CL_INVALID_VALUE]),
    };
    // A command that was let through is never run.
    expect_refusal(t, (p.mistake.name(), codes), operation.record(on), || {
        if is_foreign || p.mistake == Mistake::OutOfBounds || p.command == Command::Barrier {
            return Ok(());
        }
        if p.mistake != Mistake::Finalized {
            rig.buffer.finalize()?;
        }
        write(t, &operation.source, &[0; BYTES])?;
        rig.run()?;
        t.expect_slice(
            "the target of a refused command",
            &operation.target.read(t.queue())?,
            &t.poison(BYTES),
        )
    })
}

fn unclaimed(claims: Claims) -> Option<Field> {
    let fields = claims.updatable?;
    Field::ALL.iter().copied().find(|field| fields & field.bit() == 0)
}

fn launch(t: &Ctx, p: Launch) -> Result<()> {
    let is_mutable = matches!(p.mistake, OfKernel::UnknownField | OfKernel::UnclaimedField);
    let flags = if is_mutable { CL_COMMAND_BUFFER_MUTABLE_KHR } else { 0 };
    let (rig, cells) = (Rig::with_flags(t, Mode::InOrder, flags)?, Cells::new(t)?);
    let (kernel, on) = (cells.step(t, 1, 0)?, rig.buffer.record());
    let (result, codes): (_, &[i32]) = match p.mistake {
        OfKernel::Foreign => {
            let context = t.foreign_context()?;
            let kernel = t.build_in(&context, &rig::unit())?.kernel("count")?;
            kernel.set_args(&[&Buffer::<u32>::new(&context, CL_MEM_READ_WRITE, WORDS)?])?;
            (on.kernel(&kernel, &range()), &[CL_INVALID_CONTEXT])
        }
        OfKernel::UnsetArgument => {
            // From mutable dispatch 0.9.5 on, arguments may be left unset if they can be updated.
            let on = if rig::claims(t).updatable.is_some() { on.properties(&[UPDATABLE, 0]) } else { on };
            (on.kernel(&t.kernel()?, &range()), &[CL_INVALID_KERNEL_ARGS])
        }
        OfKernel::NoDimensions => {
            (on.kernel(&kernel, &Range { dims: 0, ..range() }), &[CL_INVALID_WORK_DIMENSION])
        }
        OfKernel::LargeGroup => (
            on.kernel(&kernel, &Range::groups(1, t.caps().max_group_size + 1)),
            &[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE],
        ),
        OfKernel::UnknownField => (
            on.properties(&[UPDATABLE, 1 << 30]).kernel(&kernel, &range()),
            &[CL_INVALID_VALUE, CL_INVALID_OPERATION],
        ),
        OfKernel::UnclaimedField => {
            let field = unclaimed(rig::claims(t)).expect("the case needs one");
            (on.properties(&[UPDATABLE, field.bit()]).kernel(&kernel, &range()), &[CL_INVALID_OPERATION])
        }
        OfKernel::Null => (on.null_kernel(), &[CL_INVALID_KERNEL]),
    };
    t.expect_error(p.mistake.name(), result, codes)
}
