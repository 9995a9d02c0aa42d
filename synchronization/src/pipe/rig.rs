//! A pipe with the kernels that use it.

use super::{
    needs_pipes_in_kernels,
    order::{Bytes, Moved},
    packet::Packet,
};
use crate::collective::teams::{Team, Teams};
use anyhow::{bail, ensure};
use harness::{cl::Pipe, prelude::*};

axis! {
    /// Who reserves packets. `Plain` calls need no reservation.
    pub enum Access { Plain = "plain", Reserved = "reserved", WorkGroup = "work_group", SubGroup = "sub_group" }
}

axis! {
    /// How the calls are reached. The first three say where a packet is; in `Divergent` the odd teams sit out. Only
    /// `Loop` runs more than one round.
    pub enum Via {
        Global = "global", Private = "private", Local = "local", Function = "function", Divergent = "divergent",
        Loop = "loop",
    }
}

impl Access {
    pub fn needs(self) -> Need {
        needs_pipes_in_kernels() & Need::sub_groups().when(self == Self::SubGroup)
    }

    pub fn is_of_items(self) -> bool {
        self <= Self::Reserved
    }

    /// Defines `TEAM(name)`, this team's form of a function; `TEAM_LEN`; and `PLACE`, as [`Teams`] takes it.
    pub fn define(self, unit: Unit) -> Unit {
        let (prefix, len, place) = match self {
            Self::Plain | Self::Reserved => ("", "1", "(uint)get_local_id(0) << 16"),
            Self::WorkGroup => ("work_group_##", "get_local_size(0)", "(uint)get_local_id(0)"),
            // In a partial sub-group, `get_sub_group_size()` may count items that do not exist.
            Self::SubGroup => (
                "sub_group_##",
                "sub_group_reduce_add(1u)",
                "get_sub_group_id() << 16 | get_sub_group_local_id()",
            ),
        };
        let unit = unit.extension("cl_khr_subgroups").define("TEAM(name)", format!("{prefix}name"));
        // The functions of sub-groups are optional, so a driver that cannot link them spoils no other batch.
        let unit = unit.define_shared("BY_SUB_GROUPS", u8::from(self == Self::SubGroup));
        unit.define("TEAM_LEN", len).define("PLACE", format!("({place})"))
    }
}

/// The type `SYM(packet)`, then `source`, then the kernels that [`Rig::fill`] and [`Rig::drain`] launch.
pub fn with_ends(packet: Packet, source: &str) -> Unit {
    let source = format!("typedef PACKET SYM(packet);\n{source}{}", include_str!("ends.cl"));
    Unit::new(source).define("PACKET", packet.declaration()).with_all_types()
}

pub fn unit(packet: Packet, access: Access, via: Via) -> Unit {
    let is_idle = if via == Via::Divergent { "((get_group_id(0) + (PLACE >> 16)) % 2)" } else { "0" };
    let unit = access.define(with_ends(packet, include_str!("rig.cl"))).define("IS_IDLE", is_idle);
    let unit = unit.flag("IS_PLAIN", access == Access::Plain).flag("VIA_PRIVATE", via == Via::Private);
    let unit = unit.flag("VIA_LOOP", via == Via::Loop);
    unit.flag("VIA_LOCAL", via == Via::Local).flag("VIA_FUNCTION", via == Via::Function)
}

/// A launch in which each team tries `rounds` times to move `run` packets for each of its items.
#[derive(Clone, Copy)]
pub struct Work {
    pub range: Range,
    pub run: usize,
    pub rounds: usize,
}

impl Work {
    pub fn packets(&self) -> usize {
        self.range.len() * self.run * self.rounds
    }
}

type KernelByName<'t> = Box<dyn Fn(&str) -> Result<Kernel> + 't>;

pub struct Rig<'t> {
    t: &'t Ctx<'t>,
    kernel: KernelByName<'t>,
    pub packet: Packet,
    pub pipe: Pipe,
}

impl<'t> Rig<'t> {
    /// With the kernels of the case's own unit.
    pub fn new(t: &'t Ctx, packet: Packet, capacity: usize) -> Result<Self> {
        Self::with_kernels(t, packet, capacity, |name| Ok(t.kernel_named(name)?))
    }

    pub fn with_kernels(
        t: &'t Ctx,
        packet: Packet,
        capacity: usize,
        kernel: impl Fn(&str) -> Result<Kernel> + 't,
    ) -> Result<Self> {
        Ok(Self {
            t,
            kernel: Box::new(kernel),
            packet,
            pipe: Pipe::new(t.context(), packet.size(), capacity)?,
        })
    }

    /// Has one work-item write all of `packets`, for which there is room.
    pub fn fill(&self, packets: &[Bytes]) -> Result<()> {
        let written = self.alone("fill", packets.concat())?.len();
        self.t.expect_eq("the plain writes that a pipe with room took", written, packets.len())
    }

    /// Has one work-item read until the pipe is empty, or has given `most` packets.
    pub fn drain(&self, most: usize) -> Result<Vec<Bytes>> {
        self.alone("drain", self.t.poison(most * self.packet.size()))
    }

    /// Drains the pipe, which must give exactly `packets`.
    pub fn holds(&self, packets: &[Bytes]) -> Result<()> {
        let drained = self.drain(packets.len() + 1)?;
        self.t.expect_eq("the number of packets in the pipe", drained.len(), packets.len())?;
        self.t.expect_slice("the packets in the pipe", &drained.concat(), &packets.concat())
    }

    fn alone(&self, name: &str, bytes: Bytes) -> Result<Vec<Bytes>> {
        let (t, count) = (self.t, bytes.len() / self.packet.size());
        let (packets, moved) = (t.buffer(&bytes)?, t.poisoned_buffer::<u32>(1)?);
        t.launch(
            &(self.kernel)(name)?,
            &Range::groups(1, 1),
            &[&self.pipe, &packets, &(count as u32), &moved],
        )?;
        let (mut packets, moved) = (self.packet.split(&t.read(&packets)?), t.read(&moved)?[0] as usize);
        ensure!(moved <= count, "the kernel did not run: it left its count at {moved:#x}");
        packets.truncate(moved);
        Ok(packets)
    }

    /// Has the teams write `packets`. Gives the runs that they wrote, and how many were refused.
    pub fn put(&self, work: Work, packets: &[Bytes]) -> Result<(Moved, usize)> {
        self.in_teams("put", work, packets.concat())
    }

    /// Gives the runs that the teams read, and how many were refused.
    pub fn take(&self, work: Work) -> Result<(Moved, usize)> {
        self.in_teams("take", work, self.t.poison(work.packets() * self.packet.size()))
    }

    fn in_teams(&self, name: &str, work: Work, bytes: Bytes) -> Result<(Moved, usize)> {
        let (t, Work { range, run, rounds }) = (self.t, work);
        let (packets, places) = (t.buffer(&bytes)?, t.poisoned_buffer::<u32>(range.len())?);
        let outcomes = t.buffer(&vec![SAT_OUT; range.len() * rounds])?;
        // Only packets of the usual type pass through local memory.
        let shared = Local(range.group_size()[0] * Packet::usual().size());
        let args: [&dyn Arg; 7] =
            [&self.pipe, &packets, &places, &outcomes, &shared, &(run as u32), &(rounds as u32)];
        t.launch(&(self.kernel)(name)?, &range, &args)?;
        let teams = Teams::from_places(&range, t.read(&places)?)?;
        runs(teams.iter(), work, &self.packet.split(&t.read(&packets)?), &t.read(&outcomes)?)
    }
}

/// The outcome of a round that was not run.
const SAT_OUT: u32 = 3;

fn runs<'a>(
    teams: impl Iterator<Item = &'a Team>,
    work: Work,
    packets: &[Bytes],
    outcomes: &[u32],
) -> Result<(Moved, usize)> {
    let (mut moved, mut refused) = (Moved::new(), 0);
    for (number, team) in teams.enumerate() {
        let mut runs = Vec::new();
        for round in 0..work.rounds {
            let turns = Vec::from_iter(team.iter().map(|item| item * work.rounds + round));
            let outcomes = Vec::from_iter(turns.iter().map(|&turn| outcomes[turn]));
            let it = format!("round {round} of team {number}");
            ensure!(
                !outcomes.contains(&2),
                "a call returned neither success nor a refusal that it may give: {it}"
            );
            if outcomes.iter().any(|&outcome| outcome != outcomes[0]) {
                bail!("a team's items disagree on their reservation: {it} has the outcomes {outcomes:?}");
            }
            match outcomes[0] {
                0 => refused += 1,
                1 => runs.push(
                    turns.iter().flat_map(|turn| &packets[turn * work.run..][..work.run]).cloned().collect(),
                ),
                _ => {}
            }
        }
        moved.push(runs);
    }
    Ok((moved, refused))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_has_one_outcome_in_each_round() {
        let work = Work { range: Range::groups(1, 2), run: 1, rounds: 2 };
        let of =
            |outcomes: [u32; 4]| runs([vec![1, 0]].iter(), work, &[0, 1, 2, 3].map(|it| vec![it]), &outcomes);
        assert_eq!(of([1, 0, 1, 0]).unwrap(), (vec![vec![vec![vec![2], vec![0]]]], 1));
        assert!(of([1, 0, 1, 1]).unwrap_err().to_string().contains("disagree"));
        assert!(of([2, 0, 2, 0]).unwrap_err().to_string().contains("neither"));
    }
}
