//! A kernel that tells over which range it ran.

use super::rig::put;
use harness::prelude::*;

/// More work-items than any range here has.
const ROOM: usize = 512;

pub fn unit(attribute: &str) -> Unit {
    Unit::new(include_str!("grid.cl")).define("ATTRIBUTE", attribute)
}

/// The first `dims` of each list.
pub fn range(
    dims: usize,
    global: [usize; 3],
    local: Option<[usize; 3]>,
    offset: Option<[usize; 3]>,
) -> Range {
    let range = Range::new(&global[..dims]);
    let range = local.map_or(range, |local| range.local(&local[..dims]));
    offset.map_or(range, |offset| range.offset(&offset[..dims]))
}

pub struct Grid {
    pub kernel: Kernel,
    pub items: Guarded<[u32; 4]>,
}

impl Grid {
    /// Without `knows_local`, the kernel does not tell the size of its groups.
    pub fn new(t: &Ctx, knows_local: bool) -> Result<Self> {
        let (kernel, items) = (t.kernel()?, t.poisoned_buffer(ROOM)?);
        kernel.set_args(&[&items, &(ROOM as u32), &if knows_local { u32::MAX } else { 0 }])?;
        Ok(Self { kernel, items })
    }

    /// These sizes, or groups of one if the device has no such groups.
    pub fn fitting(&self, t: &Ctx, local: [usize; 3]) -> Result<[usize; 3]> {
        let each_fits = local.iter().zip(t.caps().max_item_sizes).all(|(&size, most)| size <= most);
        Ok(if each_fits && local.iter().product::<usize>() <= self.kernel.max_group_size()? {
            local
        } else {
            [1; 3]
        })
    }

    /// Checks that exactly the work-items of `range` have run, and poisons what they wrote.
    pub fn ran_over(&self, t: &Ctx, what: &str, range: &Range) -> Result<()> {
        let packed = |[x, y, z]: [usize; 3]| (x | y << 8 | z << 16) as u32;
        let mut expected = t.poison(ROOM);
        for item in range.items() {
            expected[item.index] = [
                packed(item.global_id),
                packed(range.global),
                range.local.map_or(0, packed),
                range.dims as u32,
            ];
        }
        t.expect_contents(&format!("{what}: {range}"), &self.items, &expected)?;
        put(t, self.items.buffer(), &t.poison(ROOM))
    }
}
