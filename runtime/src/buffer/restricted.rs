//! The commands that a buffer's flags allow and forbid.

use super::flags::{Commands, HostPtr, Restriction, Touch};
use harness::{
    cl::{ClResult, Enqueue, Pitched},
    kits::tracked::copy_out,
    prelude::*,
};

axis! {
    enum Verb {
        Read = "read", ReadRect = "read_rect", MapRead = "map_read",
        Write = "write", WriteRect = "write_rect", MapWrite = "map_write", MapInvalidate = "map_invalidate",
        CopyFrom = "copy_from", CopyRectFrom = "copy_rect_from",
        Fill = "fill", CopyTo = "copy_to", CopyRectTo = "copy_rect_to",
    }
}
axis! {
    /// The buffer itself, or a sub-buffer that inherits the restriction or alone has it.
    enum View { Whole = "whole", Inherits = "sub_inherits", Narrows = "sub_narrows" }
}
params! { struct P { restriction: Restriction, commands: Commands, view: View, host_ptr: HostPtr } }

/// The commands touch three rows of 16 bytes, which follow each other after one such row.
const REGION: [usize; 3] = [16, 3, 1];
const START: usize = 16;
const SPAN: usize = 48;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "buffer_restricted",
            "A buffer serves the commands that its flags allow, and refuses the others.",
        )
        .impact(|p| p.commands.impact())
        .spec("OpenCL_API#memory-flags-table")
        .keep(|p| p.restriction.goes_with(p.host_ptr, p.commands))
        .keep(|p| {
            p.view != View::Narrows || !matches!(p.restriction, Restriction::None | Restriction::Immutable)
        })
        .needs(|p| p.restriction.needs())
        .cost(|_| 5)
        .wimpy_pairs()
        .run(|t, p| {
            for &verb in Verb::ALL.iter().filter(|verb| p.restriction.judges(verb.touch()) == p.commands) {
                // That is the subject of `buffer_sub_rect`.
                if p.view != View::Whole && matches!(verb, Verb::CopyRectFrom | Verb::CopyRectTo) {
                    continue;
                }
                for &blocking in verb.touch().blockings() {
                    t.go_on(attempt(t, p, verb, blocking).with_context(|| format!("blocking {blocking}")))?;
                }
            }
            Ok(())
        });
}

fn attempt(t: &Ctx, p: P, verb: Verb, blocking: bool) -> Result<()> {
    let (align, flags) = (t.caps().base_align, p.restriction.flags());
    let mut model = t.rng().vec::<u8>(align + 256);
    let whole = p.host_ptr.buffer(t, if p.view == View::Narrows { 0 } else { flags }, &model)?;
    let (buffer, start) = match p.view {
        View::Whole => (whole.clone(), START),
        View::Inherits => (whole.sub(0, align, 128)?, align + START),
        View::Narrows => (whole.sub(flags, align, 128)?, align + START),
    };
    let new = if verb == Verb::Fill { t.rng().vec::<u8>(4).repeat(SPAN / 4) } else { t.rng().vec(SPAN) };
    let old = model[start..][..SPAN].to_vec();
    let outcome = verb.make(t, p.commands, t.queue().enqueue().blocking(blocking), &buffer, &new);
    p.commands.judge(t, (verb.name(), &old), outcome, |has_run| {
        if has_run && verb.touch().writes() {
            model[start..][..SPAN].copy_from_slice(&new);
        }
        t.expect_slice(&format!("the buffer after {verb}"), &copy_out(t, &whole)?, &model)
    })
}

impl Verb {
    fn touch(self) -> Touch {
        match self {
            _ if self <= Self::MapRead => Touch::HostReads,
            _ if self <= Self::MapInvalidate => Touch::HostWrites,
            _ if self <= Self::CopyRectFrom => Touch::DeviceReads,
            _ => Touch::DeviceWrites,
        }
    }

    /// Writes `new`, or gives the bytes that it sees, or both.
    fn make(
        self,
        t: &Ctx,
        commands: Commands,
        on: Enqueue,
        buffer: &Buffer<u8>,
        new: &[u8],
    ) -> ClResult<Option<Vec<u8>>> {
        let (host, other) = (Memory::host(t.context(), new), Buffer::from_slice(t.context(), 0, new)?);
        let (at, packed) = ((buffer, Pitched { origin: [0, 1, 0], pitches: [0; 2] }), Pitched::default());
        let map = |on: Enqueue, flags| {
            let (mapping, enqueued) = on.map(buffer, flags, START, SPAN)?;
            enqueued.wait()?;
            let seen = (flags != CL_MAP_WRITE_INVALIDATE_REGION).then(|| mapping.load());
            if flags != CL_MAP_READ {
                mapping.store(0, new);
            }
            commands.unmap(t, mapping).map(|()| seen)
        };
        let enqueued = match self {
            Self::MapRead => return map(on, CL_MAP_READ),
            Self::MapWrite => return map(on, CL_MAP_WRITE),
            Self::MapInvalidate => return map(on, CL_MAP_WRITE_INVALIDATE_REGION),
            Self::Read => on.read(buffer, START, &host),
            Self::ReadRect => on.read_rect(at, (&host.ptr(), packed), REGION),
            Self::Write => on.write(buffer, START, &host),
            Self::WriteRect => on.write_rect(at, (&host.ptr(), packed), REGION),
            Self::CopyFrom => on.copy((buffer, START), (&other, 0), SPAN),
            Self::CopyRectFrom => on.copy_rect(at, (&other, packed), REGION),
            Self::Fill => on.fill(buffer, &new[..4], START, SPAN),
            Self::CopyTo => on.copy((&other, 0), (buffer, START), SPAN),
            Self::CopyRectTo => on.copy_rect((&other, packed), at, REGION),
        };
        enqueued?.wait()?;
        Ok(match self.touch() {
            Touch::HostReads => Some(host.load()),
            Touch::DeviceReads => Some(other.read(t.queue())?),
            _ => None,
        })
    }
}
