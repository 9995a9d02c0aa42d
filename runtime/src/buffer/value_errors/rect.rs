//! The regions and pitches that a rectangular command must refuse.

use crate::buffer::rect::Verb;
use harness::{
    cl::Pitched,
    device::Version,
    kits::{misuse::expect_refusal, tracked::Backing},
    prelude::*,
};

const LEN: usize = 1024;

axis! {
    enum Wrong {
        NoWidth = "zero_width", NoHeight = "zero_height", NoDepth = "zero_depth",
        ShortRow = "short_row_pitch", ShortSlice = "short_slice_pitch", RaggedSlice = "ragged_slice_pitch",
    }
}
axis! { enum Side { Source = "source", Target = "target" } }
params! { struct Rect { command: Verb, mistake: Wrong, side: Side } }

impl Rect {
    /// Until OpenCL 3.1, a read or a write had to refuse only a slice pitch that is both too short and no
    /// multiple of the row pitch. A copy always had to refuse either.
    fn may_be_accepted(self, version: Version) -> bool {
        self.mistake >= Wrong::ShortSlice && self.command != Verb::Copy && version < Version(3, 1)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Rect>("buffer_rect_errors", "A rectangular command with a wrong region or pitch is refused.")
        .of_misuse()
        .spec("OpenCL_API#clEnqueueReadBufferRect")
        .keep(|p| p.mistake >= Wrong::ShortRow || p.side == Side::Source)
        .cost(|_| 1)
        .also_wimpy(|_| true)
        .run(refuse);
}

fn refuse(t: &Ctx, p: Rect) -> Result<()> {
    let (region, pitches) = match p.mistake {
        Wrong::NoWidth => ([0, 3, 2], [8, 32]),
        Wrong::NoHeight => ([4, 0, 2], [8, 32]),
        Wrong::NoDepth => ([4, 3, 0], [8, 32]),
        Wrong::ShortRow => ([4, 3, 2], [3, 33]),
        Wrong::ShortSlice => ([4, 3, 2], [8, 16]),
        Wrong::RaggedSlice => ([4, 3, 2], [8, 33]),
    };
    let sides = if p.side == Side::Source { [pitches, [8, 32]] } else { [[8, 32], pitches] };
    let [from, to] = sides.map(|pitches| Pitched { origin: [0; 3], pitches });
    let (subject, host) = (Backing::Copied.track(t, LEN)?, Memory::host(t.context(), &[0_u8; LEN]));
    let (other, command) = (Buffer::new(t.context(), CL_MEM_READ_WRITE, LEN)?, t.queue().enqueue());
    let result = match p.command {
        Verb::Read => command.read_rect((subject.buffer(), from), (&host.ptr(), to), region),
        Verb::Write => command.write_rect((subject.buffer(), to), (&host.ptr(), from), region),
        Verb::Copy => command.copy_rect((&other, from), (subject.buffer(), to), region),
    };
    if result.is_ok() && p.may_be_accepted(t.caps().version) {
        return Err(t.inconclusive("the slice pitch was accepted, which is an error only from OpenCL 3.1 on"));
    }
    expect_refusal(t, (p.mistake.name(), &[CL_INVALID_VALUE]), result, || {
        subject.check(t, "the buffer after a refused call")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_transfer_before_3_1_may_accept_a_wrong_slice_pitch() {
        let may = |command, mistake, minor| {
            Rect { command, mistake, side: Side::Source }.may_be_accepted(Version(3, minor))
        };
        assert!(may(Verb::Read, Wrong::RaggedSlice, 0) && may(Verb::Write, Wrong::ShortSlice, 0));
        assert!(!may(Verb::Read, Wrong::RaggedSlice, 1));
        assert!(!may(Verb::Copy, Wrong::RaggedSlice, 0));
        assert!(!may(Verb::Read, Wrong::ShortRow, 0));
    }
}
