//! The sets of items that act together: work-groups, or the sub-groups that a driver divides them into.

use crate::barrier::geometry::ITEMS;
use anyhow::ensure;
use harness::{base::trace::note_premise, prelude::*};

axis! { pub enum Level { WorkGroup = "work_group", SubGroup = "sub_group" } }

impl Level {
    pub fn needs(self) -> Need {
        Need::opencl_c(2, 0)
            & if self == Self::WorkGroup { Need::work_group_collectives() } else { Need::sub_groups() }
    }

    pub fn clause(self) -> &'static str {
        if self == Self::WorkGroup { "OpenCL_C#work-group-functions" } else { "OpenCL_C#sub-group-functions" }
    }

    /// A unit in which `TEAM(name)` is this level's function, `TEAM_LEN` the size of an item's team,
    /// and `PLACE` what the item must write to `places`.
    pub fn unit(self, source: impl Into<String>) -> Unit {
        self.define(Unit::new(source.into()).header(ITEMS))
    }

    /// Adds the macros of [`Self::unit`].
    pub fn define(self, unit: Unit) -> Unit {
        let (len, place) = match self {
            Self::WorkGroup => ("GROUP_LEN", "LOCAL_INDEX"),
            // In a partial sub-group, `get_sub_group_size()` may count items that do not exist.
            Self::SubGroup => ("lens[ITEM_INDEX]", "(get_sub_group_id() << 16 | get_sub_group_local_id())"),
        };
        let unit = unit.extension("cl_khr_subgroups").define("TEAM(name)", format!("{self}_##name"));
        unit.define("TEAM_LEN", len).define("PLACE", place)
    }
}

/// A team's items by their id in it, as global linear ids.
pub type Team = Vec<usize>;

/// How the items of a launch are divided.
pub struct Teams {
    /// Each item's team within its work-group in the high half, and its id in that team in the low half.
    places: Vec<u32>,
    /// Each work-group's teams.
    pub groups: Vec<Vec<Team>>,
}

impl Teams {
    /// Learns the teams of a kernel whose arguments are `places`, a number, `lens`, and then ones like `rest`.
    ///
    /// Sub-groups are the driver's choice, but the same in every launch of a kernel with one group size. So
    /// the kernel is launched once, with the number 0, lengths of 1 and `rest`, to report them.
    pub fn of(t: &Ctx, level: Level, kernel: &Kernel, range: &Range, rest: &[&dyn Arg]) -> Result<Self> {
        let places = if level == Level::WorkGroup {
            range.items().map(|item| item.local_linear_id() as u32).collect()
        } else {
            let places = t.poisoned_buffer::<u32>(range.len())?;
            let lens = t.buffer(&vec![1_u32; range.len()])?;
            t.launch(kernel, range, &[&[&places as &dyn Arg, &0_u32, &lens], rest].concat())?;
            t.read(&places).inspect(|_| note_premise("the division into sub-groups"))?
        };
        Self::from_places(range, places).with_context(|| range.to_string())
    }

    /// Fails unless the places number each work-group's teams, and each team's items, from 0.
    pub fn from_places(range: &Range, places: Vec<u32>) -> Result<Self> {
        let divide =
            |(group, members)| divide(members, &places).with_context(|| format!("work-group {group}"));
        let groups = range.members().into_iter().enumerate().map(divide).collect::<Result<_>>()?;
        Ok(Self { places, groups })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Team> {
        self.groups.iter().flatten()
    }

    /// The size of each item's team.
    pub fn lens(&self) -> Vec<u32> {
        let mut lens = vec![0; self.places.len()];
        for team in self.iter() {
            team.iter().for_each(|&item| lens[item] = team.len() as u32);
        }
        lens
    }

    /// Launches with `number` and `rest`, and checks that the teams are still the same.
    pub fn verify(&self, t: &Ctx, kernel: &Kernel, range: &Range, number: u32, rest: &[Slot]) -> Result<()> {
        let places = Slot::output("the items' places in their teams", &self.places);
        t.verify(kernel, range, &[&[places, Slot::value(number), Slot::input(&self.lens())], rest].concat())
    }
}

fn divide(mut members: Vec<usize>, places: &[u32]) -> Result<Vec<Team>> {
    members.sort_by_key(|&item| places[item]);
    let teams =
        Vec::from_iter(members.chunk_by(|&a, &b| places[a] >> 16 == places[b] >> 16).map(<[_]>::to_vec));
    for (index, team) in teams.iter().enumerate() {
        for (id, &item) in team.iter().enumerate() {
            let got = (places[item] as usize >> 16, places[item] as usize & 0xffff);
            ensure!(
                got == (index, id),
                "sub-group and local ids skip or repeat: {got:?} stands in place of {:?}",
                (index, id)
            );
        }
    }
    Ok(teams)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divided(places: &[(u32, u32)]) -> Result<Vec<Team>> {
        divide((0..places.len()).collect(), &Vec::from_iter(places.iter().map(|(team, id)| team << 16 | id)))
    }

    #[test]
    fn any_mapping_will_do() {
        assert_eq!(divided(&[(0, 1), (1, 0), (0, 0)]).unwrap(), [vec![2, 0], vec![1]]);
    }

    #[test]
    fn the_host_tells_a_partial_sub_group_its_size() {
        let teams = Teams::from_places(&Range::groups(1, 3), vec![0, 1, 1 << 16]).unwrap();
        assert_eq!(teams.lens(), [2, 2, 1]);
        assert!(!Level::SubGroup.unit("").source(&Default::default()).text.contains("get_sub_group_size"));
    }

    #[test]
    fn ids_may_neither_skip_nor_repeat() {
        for places in [[(0, 0), (0, 0)], [(0, 0), (0, 2)], [(0, 0), (2, 0)], [(1, 0), (1, 1)]] {
            assert!(divided(&places).is_err(), "{places:?}");
        }
    }
}
