//! Recorded kernels: their ranges, a required group size, `printf`, and children.

use super::{
    grid::{self, Grid},
    rig::{self, Cells, Mode, Rig, capability},
};
use harness::{kits::printed::Printed, prelude::*};

params! { struct Shape { dims: usize = 1..=3, offset: bool, local: bool } }
params! { struct Required { stated: usize = 1..=3, dims: usize = 1..=3, local: bool } }

const PRINTS: &str = r#"kernel void SYM(test)(global const uint *words) { printf("word %u\n", words[0]); }"#;
const SPAWNS: &str = "kernel void SYM(test)(global uint *words) {
    global uint *word = words + get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *word = *word * 3 + 1; });
}";

pub fn register(suite: &mut Suite) {
    const CLAUSE: &str = "OpenCL_API#clCommandNDRangeKernelKHR";
    let about = "A recorded kernel runs over the range that was recorded.";
    rig::bare_test(suite, "command_buffer_range", about, |_| Need::nothing())
        .spec(CLAUSE)
        .kernel(|_| grid::unit(""))
        .run(shape);
    let about = "A recorded kernel runs in the groups that it requires, also if no local size is given.";
    let fits = Need::that("groups of 2 × 3 × 4", |it| {
        it.max_group_size >= 24 && it.max_item_sizes.iter().zip(2..=4).all(|(&most, size)| size <= most)
    });
    rig::bare_test(suite, "command_buffer_required_size", about, move |_| fits.clone().condition())
        .spec(CLAUSE)
        .keep(|p: Required| p.stated <= p.dims)
        .kernel(|p| {
            let [x, y, z] = p.range().group_size();
            grid::unit(&format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))"))
        })
        .run(required_size);
    let about = "A recorded kernel prints at each replay, and not when it is recorded.";
    let needs = |()| capability("printf in command buffers", CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR);
    rig::bare_test(suite, "command_buffer_printf", about, needs)
        .spec(CLAUSE)
        .kernel(|()| Unit::new(PRINTS))
        .run(prints);
    let about = "The children of a recorded kernel have run when the command buffer ends.";
    let needs = |()| {
        let bit = CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR;
        Need::device_enqueue() & capability("device-side enqueue in command buffers", bit)
    };
    rig::bare_test(suite, "command_buffer_device_enqueue", about, needs)
        .spec(CLAUSE)
        .kernel(|()| Unit::new(SPAWNS))
        .batch(1)
        .family("command_buffer_device_enqueue")
        .run(spawns);
}

fn shape(t: &Ctx, p: Shape) -> Result<()> {
    let (rig, grid) = (Rig::new(t, Mode::InOrder)?, Grid::new(t, p.local)?);
    let local = grid.fitting(t, [4, 1, 2])?;
    let range = grid::range(p.dims, [12, 5, 4], p.local.then_some(local), p.offset.then_some([3, 70, 11]));
    rig.buffer.record().kernel(&grid.kernel, &range)?;
    rig.buffer.finalize()?;
    (0..2).try_for_each(|_| rig.run().and_then(|()| grid.ran_over(t, "the work-items", &range)))
}

impl Required {
    /// Only the first `stated` of the required sizes are above 1.
    fn range(self) -> Range {
        let local = [0, 1, 2].map(|dim| if dim < self.stated { dim + 2 } else { 1 });
        grid::range(self.dims, [8, 6, 8], Some(local), None)
    }
}

fn required_size(t: &Ctx, p: Required) -> Result<()> {
    let (rig, grid, range) = (Rig::new(t, Mode::InOrder)?, Grid::new(t, true)?, p.range());
    let given = Range { local: range.local.filter(|_| p.local), ..range };
    let recorded = rig.buffer.record().kernel(&grid.kernel, &given).map(drop);
    if !p.local && recorded.is_err_and(|error| error.code == CL_INVALID_WORK_GROUP_SIZE) {
        return t.since(3, 1, recorded);
    }
    recorded?;
    rig.buffer.finalize()?;
    rig.run()?;
    grid.ran_over(t, "the work-items", &range)
}

fn prints(t: &Ctx, (): ()) -> Result<()> {
    let (rig, cells, kernel) = (Rig::new(t, Mode::InOrder)?, Cells::new(t)?, t.kernel()?);
    let (printed, mut expected) = (Printed::capture(), String::new());
    kernel.set_args(&[&cells.buffer])?;
    rig.buffer.record().kernel(&kernel, &Range::groups(2, 1))?;
    rig.buffer.finalize()?;
    for word in [7, 1234, 56] {
        rig::put(t, &cells.buffer, &[word; rig::WORDS])?;
        rig.run()?;
        rig.queue.finish()?;
        expected += &format!("word {word}\n").repeat(2);
        t.expect_eq("what was printed", &printed.text(), &expected)?;
    }
    Ok(())
}

fn spawns(t: &Ctx, (): ()) -> Result<()> {
    const PARENTS: usize = 4;
    let properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let _default = Queue::with_properties(t.context(), t.device(), &[(CL_QUEUE_PROPERTIES, properties)])?;
    let (rig, words, kernel) = (Rig::new(t, Mode::InOrder)?, t.buffer(&[1_u32; PARENTS])?, t.kernel()?);
    kernel.set_args(&[&words])?;
    rig.buffer.record().kernel(&kernel, &Range::groups(PARENTS, 1))?;
    rig.buffer.finalize()?;
    for expected in [4, 13] {
        rig.run()?;
        t.expect_contents("what the children wrote", &words, &[expected; PARENTS])?;
    }
    Ok(())
}
