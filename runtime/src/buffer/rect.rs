//! The rectangular forms of read, write and copy.

use crate::{call::Call, table::Row};
use harness::{
    cl::Pitched,
    kits::tracked::{Backing, gather, scatter},
    prelude::*,
};

axis! {
    /// Which pitches are given, and whether they leave gaps.
    enum Pitch { Zero = "zero", Tight = "tight", Rows = "rows", Slices = "slices", Both = "both" }
}

impl Pitch {
    /// `gap` tells the two sides of a command apart.
    fn of(self, [width, height, _]: [usize; 3], gap: usize) -> [usize; 2] {
        match self {
            Self::Zero => [0, 0],
            Self::Tight => [width, width * height],
            Self::Rows => [width + gap, 0],
            Self::Slices => [0, width * (height + gap)],
            Self::Both => [width + gap, (width + gap) * (height + 2)],
        }
    }
}

const REGIONS: [Row<[usize; 3]>; 6] = [
    Row("row", [61, 1, 1]),
    Row("column", [1, 19, 1]),
    Row("plane", [13, 7, 1]),
    Row("pillar", [3, 1, 9]),
    Row("box", [11, 5, 3]),
    Row("aligned", [256, 16, 4]),
];
const ORIGINS: [Row<[usize; 3]>; 5] = [
    Row("zero", [0; 3]),
    Row("x", [3, 0, 0]),
    Row("y", [0, 2, 0]),
    Row("z", [0, 0, 1]),
    Row("xyz", [1, 2, 3]),
];

params! { struct P { region: Row<[usize; 3]> = REGIONS, from: Pitch, to: Pitch, origin: Row<[usize; 3]> = ORIGINS } }

axis! {
    /// How two boxes of one buffer lie to each other: touching, but with no byte in common.
    enum Beside { Columns = "columns", Rows = "rows", Slices = "slices" }
}
params! { struct Within { beside: Beside, backwards: bool, backing: Backing } }

axis! { pub enum Verb { Read = "read", Write = "write", Copy = "copy" } }

params! { struct InSub { command: Verb, region: Row<[usize; 3]> = REGIONS } }

const WHOLE: [Backing; 5] =
    [Backing::Device, Backing::Copied, Backing::Allocated, Backing::Used, Backing::Unaligned];

pub fn register(suite: &mut Suite) {
    for &verb in Verb::ALL {
        let calls = if verb == Verb::Copy { &Call::QUEUED } else { Call::ALL };
        suite
            .test::<P>(format!("buffer_{verb}_rect"), format!("A rectangular {verb} moves exactly its rows."))
            .spec(if verb == Verb::Copy {
                "OpenCL_API#clEnqueueCopyBufferRect"
            } else {
                "OpenCL_API#clEnqueueReadBufferRect"
            })
            .cost(|_| 3)
            .wimpy_pairs()
            .also_wimpy(|p| p.region.0 == "box")
            .run(move |t, p| {
                calls.iter().try_for_each(|&call| {
                    let backing = t.rng().pick(&WHOLE);
                    t.go_on(
                        transfer(t, verb, call, backing, p)
                            .with_context(|| format!("{}, backing {backing}", call.describe())),
                    )
                })
            });
    }
    suite
        .test::<InSub>("buffer_sub_rect", "A rectangular command counts from the start of its sub-buffer.")
        .spec("OpenCL_API#clCreateSubBuffer")
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, InSub { command, region }| {
            let p = P { region, from: Pitch::Both, to: Pitch::Rows, origin: ORIGINS[4] };
            transfer(t, command, Call::Finish, Backing::Sub, p)
        });
    suite
        .test::<Within>(
            "buffer_copy_rect_within",
            "Boxes of one buffer that interleave without overlap can be copied.",
        )
        .spec("OpenCL_API#check-copy-overlap")
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| {
            let (region, pitches) = ([5, 3, 2], [10, 60]);
            let mut origins = [[0; 3]; 2];
            origins[usize::from(!p.backwards)][p.beside as usize] = region[p.beside as usize];
            let [from, to] = origins.map(|origin| Pitched { origin, pitches });
            let mut subject = p.backing.track(t, 4 * pitches[1])?;
            t.queue().enqueue().copy_rect((subject.buffer(), from), (subject.buffer(), to), region)?;
            let moved = gather(subject.model(), from, region);
            scatter(subject.model_mut(), to, region, &moved);
            subject.check(t, "the buffer")
        });
}

fn transfer(t: &Ctx, verb: Verb, call: Call, backing: Backing, p: P) -> Result<()> {
    let region = p.region.1;
    let from = Pitched { origin: p.origin.1, pitches: p.from.of(region, 3) };
    let to = Pitched { origin: p.origin.1.map(|start| 2 * start), pitches: p.to.of(region, 8) };

    t.note("command", format_args!("{region:?} from {from:?} to {to:?}"));
    // Whole slices with one to spare, so that a stray row shows.
    let room = |at: Pitched| at.end([region[0], region[1], region[2] + 1]) + 64;
    let source = backing.track(t, room(from))?;
    let mut target = backing.track(t, room(to))?;
    let host = Memory::host(t.context(), if verb == Verb::Read { target.model() } else { source.model() });
    scatter(target.model_mut(), to, region, &gather(source.model(), from, region));
    match verb {
        Verb::Read => {
            call.make(t, |c| c.read_rect((source.buffer(), from), (&host.ptr(), to), region))?;
            return t.expect_slice("the bytes read", &host.load(), target.model());
        }
        Verb::Write => {
            call.make(t, |c| c.write_rect((target.buffer(), to), (&host.ptr(), from), region))?;
            host.store(&t.poison(host.len()));
        }
        Verb::Copy => {
            call.make(t, |c| c.copy_rect((source.buffer(), from), (target.buffer(), to), region))?;
            t.go_on(source.check(t, "the source"))?;
        }
    }
    target.check(t, "the target")
}
