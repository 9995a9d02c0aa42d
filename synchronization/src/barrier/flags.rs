//! The flags of a barrier, and the model of an exchange through the memory that they fence.

use super::geometry::ITEMS;
use harness::prelude::*;

axis! { pub enum Flags { Local = "local", Global = "global", Both = "local_global" } }

impl Flags {
    pub fn has_local(self) -> bool {
        self != Self::Global
    }

    pub fn has_global(self) -> bool {
        self != Self::Local
    }

    pub fn cl(self) -> &'static str {
        match self {
            Self::Local => "CLK_LOCAL_MEM_FENCE",
            Self::Global => "CLK_GLOBAL_MEM_FENCE",
            Self::Both => "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
        }
    }

    /// A unit whose `BARRIER` calls `function`, and whose `IN_LOCAL` and `IN_GLOBAL` say what that fences.
    pub fn unit(self, source: impl Into<String>, function: &str, scope: Option<Scope>) -> Unit {
        let scope = scope.map(|scope| format!(", {}", scope.cl())).unwrap_or_default();
        Unit::new(source.into())
            .header(ITEMS)
            .define("BARRIER", format!("{function}({}{scope})", self.cl()))
            .flag("IN_LOCAL", self.has_local())
            .flag("IN_GLOBAL", self.has_global())
    }

    /// The rounds of `fences.cl` in one team of items. Gives what is left in the team's global slots.
    pub fn exchange(self, values: &mut [u32], rounds: u32) -> Vec<u32> {
        let (size, mut far) = (values.len(), Vec::new());
        for round in 0..rounds as usize {
            let near = values.to_vec();
            far = near.iter().map(|value| !value).collect();
            for (me, value) in values.iter_mut().enumerate() {
                let peer = (me + 1 + round * (size / 3)) % size;
                if self.has_local() {
                    *value = value.wrapping_mul(31).wrapping_add(near[peer]);
                }
                if self.has_global() {
                    *value = value.wrapping_mul(33).wrapping_add(far[size - 1 - peer]);
                }
            }
        }
        if self.has_global() { far } else { Vec::new() }
    }
}

/// Lets `change` work on the elements of `all` that `members` lists, as one slice.
pub fn update<T: Copy, R>(all: &mut [T], members: &[usize], change: impl FnOnce(&mut [T]) -> R) -> R {
    let mut values = Vec::from_iter(members.iter().map(|&item| all[item]));
    let result = change(&mut values);
    for (&item, value) in members.iter().zip(values) {
        all[item] = value;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fenced_space_reaches_the_result() {
        let after = |flags: Flags| {
            let mut values = [1, 2, 3];
            (flags.exchange(&mut values, 1), values)
        };
        assert_eq!(after(Flags::Local), (vec![], [33, 65, 94]));
        assert_eq!(after(Flags::Global), (vec![!1, !2, !3], [30, 64, 95]));
        assert_eq!(after(Flags::Both).1, [33 * 33 - 3, 65 * 33 - 2, 94 * 33 - 4]);
    }
}
