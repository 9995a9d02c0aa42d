//! Packets on their way through a pipe: of each type, by each kind of call, and in crowds.
//!
//! Each direction gets a new pipe, since what follows a refusal or a wrap is the subject of other tests.

use super::{
    CLAUSE,
    order::{Bytes, Moved, interleaves},
    packet::Packet,
    rig::{Access, Rig, Via, Work, unit},
};
use harness::{
    base::{Axis, Label},
    prelude::*,
};
use std::borrow::Cow;

axis! {
    /// `Scarce` is a pipe that holds, or has, about half of the packets that the teams ask for.
    enum Room { Exact = "exact", Scarce = "scarce" }
}

const FORMS: [Via; 5] = [Via::Private, Via::Local, Via::Function, Via::Divergent, Via::Loop];

/// A vector of several elements. It is no axis, so that wimpy mode need not build each one for sub-groups.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Wide(Packet);

impl Label for Wide {
    const IS_AXIS: bool = false;

    fn label(&self) -> Cow<'static, str> {
        self.0.label()
    }
}

fn wide() -> impl Iterator<Item = Wide> {
    Packet::values().into_iter().filter(|packet| packet.is_wide()).map(Wide)
}

params! { struct Typed { ty: Packet, access: Access } }
params! { struct Vectors { ty: Wide = wide(), access: Access = [Access::SubGroup] } }
params! { struct Reached { via: Via = FORMS, access: Access } }
params! { struct Crowded { access: Access, room: Room } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Typed>("pipe_packets", "Packets of every type pass through a pipe whole, once and in order.")
        .spec(CLAUSE)
        .also_checks(&["OpenCL_API#_pipes", "OpenCL_API#clCreatePipe"])
        .keep(|p| p.access != Access::SubGroup || !p.ty.is_wide())
        .needs(|p| p.access.needs() & p.ty.needs())
        .kernel(|p| unit(p.ty, p.access, Via::Global))
        .cost(|_| 60)
        .run(|t, p| Flow::new(t, p.ty, p.access, Via::Global, [3, 32])?.run(t, Room::Exact));
    suite
        .test::<Vectors>(
            "pipe_sub_group_vectors",
            "Sub-groups move vectors of every type as they move scalars.",
        )
        .spec(CLAUSE)
        .needs(|p| p.access.needs() & p.ty.0.needs())
        .kernel(|p| unit(p.ty.0, p.access, Via::Global))
        .cost(|_| 60)
        .run(|t, p| Flow::new(t, p.ty.0, p.access, Via::Global, [3, 32])?.run(t, Room::Exact));
    suite
        .test::<Reached>(
            "pipe_calls",
            "Pipes work from every address space, in functions, branches and loops.",
        )
        .spec(CLAUSE)
        .needs(|p| p.access.needs())
        .kernel(|p| unit(Packet::usual(), p.access, p.via))
        // Items that disagree on their group's reservation write anywhere.
        .company(|p| {
            if (p.via, p.access) == (Via::Loop, Access::WorkGroup) { Company::Isolated } else { Company::Any }
        })
        .also_wimpy(|p| {
            p.access == Access::WorkGroup || p.via == Via::Divergent && p.access != Access::SubGroup
        })
        .cost(|_| 60)
        .run(|t, p| Flow::new(t, Packet::usual(), p.access, p.via, [4, 64])?.run(t, Room::Exact));
    suite
        .test::<Crowded>("pipe_contention", "Many groups that race for a pipe lose and repeat no packet.")
        .spec(CLAUSE)
        .needs(|p| p.access.needs())
        .kernel(|p| unit(Packet::usual(), p.access, Via::Global))
        .wimpy_pairs()
        .cost(|_| 100)
        .run(|t, p| Flow::new(t, Packet::usual(), p.access, Via::Global, [256, 64])?.run(t, p.room));
}

fn count(moved: &Moved) -> usize {
    moved.iter().flatten().map(Vec::len).sum()
}

struct Flow {
    packet: Packet,
    work: Work,
    packets: Vec<Bytes>,
    do_some_sit_out: bool,
}

impl Flow {
    /// In `groups` groups of up to `size` items.
    fn new(t: &Ctx, packet: Packet, access: Access, via: Via, [groups, size]: [usize; 2]) -> Result<Self> {
        let most =
            t.max_group_size(&t.kernel_named("put")?)?.min(t.max_group_size(&t.kernel_named("take")?)?);
        let (run, rounds) =
            (if access == Access::Plain { 1 } else { 2 }, if via == Via::Loop { 3 } else { 1 });
        let work = Work { range: Range::groups(groups, size.min(most)), run, rounds };
        let packets = packet.draw(&mut t.rng(), work.packets());
        Ok(Self { packet, work, packets, do_some_sit_out: via == Via::Divergent })
    }

    fn run(&self, t: &Ctx, room: Room) -> Result<()> {
        let capacity = if room == Room::Exact { self.packets.len() } else { self.packets.len() / 2 + 1 };
        t.go_on(self.write(t, capacity).context("as the teams write"))?;
        self.read(t, capacity).context("as the teams read")
    }

    /// The teams write, and one item reads.
    fn write(&self, t: &Ctx, capacity: usize) -> Result<()> {
        let rig = Rig::new(t, self.packet, capacity)?;
        let (written, refused) = rig.put(self.work, &self.packets)?;
        self.judge_amount(t, capacity, count(&written), refused)?;
        t.check(interleaves(&written, &rig.drain(self.packets.len() + 1)?))
    }

    /// One item writes, and the teams read. What they leave behind counts as the run of one more team.
    fn read(&self, t: &Ctx, capacity: usize) -> Result<()> {
        let rig = Rig::new(t, self.packet, capacity)?;
        rig.fill(&self.packets[..capacity])?;
        let (mut read, refused) = rig.take(self.work)?;
        self.judge_amount(t, capacity, count(&read), refused)?;
        read.push(vec![rig.drain(capacity + 1)?]);
        t.check(interleaves(&read, &self.packets[..capacity]))
    }

    /// If room is scarce, it is open who is refused, and a failing reservation may stand in another's way for a moment.
    fn judge_amount(&self, t: &Ctx, capacity: usize, moved: usize, refused: usize) -> Result<()> {
        let is_enough = capacity == self.packets.len();
        t.expect(
            refused == 0 || !is_enough,
            format_args!("a call was refused in spite of room: {refused} were"),
        )?;
        let least = if is_enough && !self.do_some_sit_out { capacity } else { 1 };
        let is_fitting = (least..=capacity).contains(&moved);
        t.expect(
            is_fitting,
            format_args!("the number of packets moved: {moved} is not in {least}..={capacity}"),
        )
    }
}
