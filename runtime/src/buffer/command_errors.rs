//! The errors that the buffer commands have in common.

use harness::{
    base::trace::cleaning_up,
    cl::{ClResult, Enqueue, Image, ImageDesc, Pitched},
    kits::{
        misuse::{Misuse, expect_refusal},
        tracked::Backing,
    },
    prelude::*,
};

axis! {
    /// A command, and for a copy the side that the mistake is on.
    enum Command {
        Read = "read", Write = "write", CopyFrom = "copy_from", CopyTo = "copy_to", Fill = "fill",
        MapRead = "map_read", MapWrite = "map_write", MapInvalidate = "map_invalidate",
        ReadRect = "read_rect", WriteRect = "write_rect", CopyRectFrom = "copy_rect_from", CopyRectTo = "copy_rect_to",
        Migrate = "migrate",
    }
}

axis! {
    enum Mistake {
        NullBuffer = "null_buffer", Image = "image", ForeignBuffer = "foreign_buffer",
        PastEnd = "past_end", PastSubBuffer = "past_sub_buffer", OffsetOverflow = "offset_overflow",
        /// The buffer's flags forbid just this access, or all access.
        Forbidden = "forbidden", NoAccess = "no_access",
    }
}

params! { struct OnBuffer { command: Command, mistake: Mistake } }
params! { struct OnCommand { command: Command, mistake: Misuse } }
params! { struct OnUnmap { mistake: Misuse } }

const LEN: usize = 256;
/// The bytes that each command touches.
const SPAN: usize = 16;
const SPEC: &str = "OpenCL_API#_buffer_objects";

impl Command {
    /// The flag that forbids this command and not its opposite.
    fn forbidden_by(self) -> Option<u64> {
        match self {
            Self::Read | Self::MapRead | Self::ReadRect => Some(CL_MEM_HOST_WRITE_ONLY),
            Self::Write | Self::MapWrite | Self::MapInvalidate | Self::WriteRect => {
                Some(CL_MEM_HOST_READ_ONLY)
            }
            _ => None,
        }
    }

    fn on(self, t: &Ctx, command: Enqueue, buffer: &Buffer<u8>, offset: usize) -> ClResult<()> {
        let host = Memory::host(t.context(), &[0_u8; SPAN]);
        let other = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &[0_u8; SPAN])?;
        let (at, start, region) =
            (Pitched { origin: [offset, 0, 0], pitches: [0; 2] }, Pitched::default(), [SPAN, 1, 1]);
        let map = |command: Enqueue, flags| {
            let (mapping, _) = command.map(buffer, flags, offset, SPAN)?;
            cleaning_up(|| t.queue().enqueue().unmap(mapping).map(drop))
        };
        match self {
            Self::MapRead => return map(command, CL_MAP_READ),
            Self::MapWrite => return map(command, CL_MAP_WRITE),
            Self::MapInvalidate => return map(command, CL_MAP_WRITE_INVALIDATE_REGION),
            Self::Read => command.read(buffer, offset, &host),
            Self::Write => command.write(buffer, offset, &host),
            Self::CopyFrom => command.copy((buffer, offset), (&other, 0), SPAN),
            Self::CopyTo => command.copy((&other, 0), (buffer, offset), SPAN),
            Self::Fill => command.fill(buffer, &[0], offset, SPAN),
            Self::ReadRect => command.read_rect((buffer, at), (&host.ptr(), start), region),
            Self::WriteRect => command.write_rect((buffer, at), (&host.ptr(), start), region),
            Self::CopyRectFrom => command.copy_rect((buffer, at), (&other, start), region),
            Self::CopyRectTo => command.copy_rect((&other, start), (buffer, at), region),
            Self::Migrate => command.migrate(&[&other, buffer], 0),
        }
        .map(drop)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<OnBuffer>(
            "buffer_object_errors",
            "A command on a wrong buffer or range is refused, and changes nothing.",
        )
        .of_misuse()
        .spec(SPEC)
        .keep(|p| match p.mistake {
            Mistake::NullBuffer | Mistake::ForeignBuffer => true,
            Mistake::Forbidden | Mistake::NoAccess => p.command.forbidden_by().is_some(),
            _ => p.command != Command::Migrate,
        })
        .needs(|p| (Need::images() & Need::wrong_objects()).when(p.mistake == Mistake::Image))
        // A driver that takes an image for a buffer may corrupt its heap.
        .company(|p| if p.mistake == Mistake::Image { Company::Isolated } else { Company::Any })
        .timeout(30)
        .cost(|p| if p.mistake == Mistake::Image { 150 } else { 2 })
        .also_wimpy(|p| p.mistake != Mistake::Image)
        .run(wrong_buffer);
    suite
        .test::<OnCommand>(
            "buffer_command_errors",
            "A buffer command with a wrong queue or wait list is refused.",
        )
        .of_misuse()
        .spec(SPEC)
        .keep(|p| {
            !matches!(
                p.command,
                Command::CopyFrom | Command::CopyRectFrom | Command::MapWrite | Command::MapInvalidate
            )
        })
        .cost(|_| 2)
        .wimpy_pairs()
        .run(|t, p| {
            let subject = Backing::Copied.track(t, LEN)?;
            let issue = |command: Enqueue| p.command.on(t, command, subject.buffer(), 0);
            p.mistake.expect_harmless(t, t.queue().enqueue(), issue, || {
                subject.check(t, "the buffer after a refused command")
            })
        });
    suite
        .test::<OnUnmap>("buffer_unmap_errors", "An unmap with a wrong queue or wait list is refused.")
        .of_misuse()
        .spec("OpenCL_API#clEnqueueUnmapMemObject")
        .cost(|_| 2)
        .run(|t, p| {
            let subject = Backing::Used.track(t, LEN)?;
            let (mapping, _) =
                t.queue().enqueue().blocking(true).map(subject.buffer(), CL_MAP_READ, 0, LEN)?;
            let address = subject.host().expect("the buffer uses a host pointer").ptr();
            let issue = |command: Enqueue| command.unmap_address(subject.buffer(), &address).map(drop);
            p.mistake.expect_harmless(t, t.queue().enqueue(), issue, || {
                let unmapped = t.queue().enqueue().unmap(mapping).and_then(|unmap| unmap.wait());
                t.advise(
                    "the specification does not say whether a mapping outlasts a refused unmap",
                    unmapped,
                )
            })
        });
}

fn wrong_buffer(t: &Ctx, p: OnBuffer) -> Result<()> {
    let flags = match p.mistake {
        Mistake::Forbidden => p.command.forbidden_by().expect("only such commands are kept"),
        Mistake::NoAccess => CL_MEM_HOST_NO_ACCESS,
        _ => 0,
    };
    // An offset that wraps round lands just before the buffer, which in a sub-buffer is still checked memory.
    let backing = if matches!(p.mistake, Mistake::PastSubBuffer | Mistake::OffsetOverflow) {
        Backing::Sub
    } else {
        Backing::Copied
    };
    let subject = backing.track_with(t, flags, LEN)?;
    let own = subject.buffer().clone();
    let (buffer, offset, code) = match p.mistake {
        Mistake::NullBuffer => (Buffer::null(t.context()), 0, CL_INVALID_MEM_OBJECT),
        Mistake::Image => {
            let image =
                Image::new(t.context(), CL_MEM_READ_WRITE, ImageDesc::two_d([CL_RGBA, CL_UNORM_INT8], 8, 8))?;
            (image.object().clone(), 0, CL_INVALID_MEM_OBJECT)
        }
        Mistake::ForeignBuffer => (Buffer::new(&t.foreign_context()?, 0, LEN)?, 0, CL_INVALID_CONTEXT),
        Mistake::PastEnd | Mistake::PastSubBuffer => (own, LEN - SPAN + 1, CL_INVALID_VALUE),
        Mistake::OffsetOverflow => (own, usize::MAX - SPAN / 2 + 1, CL_INVALID_VALUE),
        Mistake::Forbidden | Mistake::NoAccess => (own, 0, CL_INVALID_OPERATION),
    };
    let result = p.command.on(t, t.queue().enqueue(), &buffer, offset);
    expect_refusal(t, (p.mistake.name(), &[code]), result, || {
        subject.check_by_copy(t, "the buffer after a refused command")
    })
}
