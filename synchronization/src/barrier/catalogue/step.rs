//! The exchange that the catalogue's shapes are built from, and its model.

use crate::barrier::{forms::Forms, geometry::Limits};
use harness::prelude::*;

pub const GROUPS: usize = 4;

/// One form, with the macros of `step.cl`.
pub fn unit(forms: Forms, form: &str) -> Unit {
    forms.unit(form).header(include_str!("step.cl"))
}

/// Calls `launch` with the case's kernel for two group sizes: one that leaves a remainder at any vector
/// width, and one that fills several vectors or sub-groups.
pub fn each_size(t: &Ctx, mut launch: impl FnMut(&Kernel, usize) -> Result<()>) -> Result<()> {
    let kernel = t.kernel()?;
    let limits = Limits::of(t, &kernel, size_of::<u32>())?;
    [19, 64].into_iter().try_for_each(|size| {
        // Some drivers compile again for each size.
        t.still_alive();
        launch(&kernel, limits.line(size))
    })
}

/// The private `v` and the tally of every item of a launch.
pub struct Model {
    size: usize,
    pub start: Vec<u32>,
    pub v: Vec<u32>,
    tally: Vec<u32>,
}

impl Model {
    pub fn new(rng: &mut Rng, size: usize) -> Self {
        let start = rng.vec::<u32>(GROUPS * size);
        Self { size, v: start.clone(), tally: vec![0; start.len()], start }
    }

    /// `STEP(salt)` in one group.
    pub fn step(&mut self, group: usize, salt: u32) {
        let items = group * self.size..(group + 1) * self.size;
        let ring = self.v[items.clone()].to_vec();
        for (me, item) in items.enumerate() {
            self.v[item] =
                ring[me].wrapping_mul(31).wrapping_add(ring[(me + 1) % self.size]).wrapping_add(salt);
            self.tally[item] += 1;
        }
    }

    pub fn step_all(&mut self, salt: u32) {
        (0..GROUPS).for_each(|group| self.step(group, salt));
    }

    /// Launches a kernel that takes `SHARED` and then `more`, and ends with `values[item] += v`.
    /// That sum is wrong if the end runs twice.
    pub fn verify(&self, t: &Ctx, kernel: &Kernel, more: &[Slot]) -> Result<()> {
        let sums = Vec::from_iter(self.start.iter().zip(&self.v).map(|(start, v)| start.wrapping_add(*v)));
        let shared = [
            Slot::in_out("the values", &self.start, &sums),
            Slot::in_out("the exchanges per item", &vec![0; sums.len()], &self.tally),
            Slot::local::<u32>(self.size),
        ];
        t.verify(kernel, &Range::groups(GROUPS, self.size), &[&shared, more].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_reads_the_next_item_s_old_value_in_its_own_group_only() {
        let v = vec![1, 2, 3, 4];
        let mut model = Model { size: 2, start: v.clone(), v, tally: vec![0; 4] };
        model.step(1, 100);
        assert_eq!((model.v, model.tally), (vec![1, 2, 197, 227], vec![0, 0, 1, 1]));
    }
}
