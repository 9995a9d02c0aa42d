//! The local size that the driver chooses, for kernels that limit its choice.

use super::{SUGGESTION, expect_first_group, suggestions, unit};
use harness::prelude::*;
use std::array;

// The core call of OpenCL 3.1 can join once a driver has it.
axis! { enum Call { Extension = "extension" } }
axis! { enum Shared { None = "none", Declared = "declared", Large = "large", Argument = "argument" } }
axis! { enum Given { Null = "null", Suggested = "suggested", Other = "other" } }
params! { struct Suggested { call: Call, local_memory: Shared } }
params! { struct Required { size: usize = 1..=3, local: Given } }

/// The words of a small and of a large local array.
const WORDS: [usize; 2] = [64, 6 << 10];

pub fn register(suite: &mut Suite) {
    suite
        .test::<Suggested>(
            "kernel_suggested_size_local",
            "The suggested size fits the kernel and is the one that it gets, whatever local memory it uses.",
        )
        .of_queries()
        .spec(SUGGESTION)
        .needs(|p| {
            let room = Need::that("32 KiB of local memory", |caps| caps.local_mem_size >= 32 << 10);
            room.when(p.local_memory == Shared::Large) & suggestions()
        })
        .kernel(|p| {
            let declared = [0, WORDS[0], WORDS[1], 0][p.local_memory as usize];
            unit("", declared, p.local_memory == Shared::Argument)
        })
        .cost(|_| 100)
        .run(suggested);
    suite
        .test::<Required>(
            "kernel_required_size",
            "A required size is the one that the driver chooses and suggests, and the only one that it takes.",
        )
        .impact(|p| [Impact::Program, Impact::Query, Impact::Misuse][p.local as usize])
        .spec("OpenCL_API#clEnqueueNDRangeKernel")
        .needs(|p| crate::work_item::room_for_groups() & suggestions().when(p.local == Given::Suggested))
        .kernel(|p| {
            let [x, y, z] = p.required();
            unit(&format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))"), 0, false)
        })
        .cost(|_| 40)
        .run(required);
}

fn suggested(t: &Ctx, p: Suggested) -> Result<()> {
    let (kernel, most) = (t.kernel()?, t.caps().max_group_size.min(4096));
    let ranges = [
        Range::new(&[45]),
        Range::new(&[2 * most]).offset(&[10]),
        Range::new(&[most + 1, 3]).offset(&[0, 0]),
        Range::new(&[34, 113, 12]).offset(&[10, 10, 10]),
    ];
    for range in ranges {
        let (out, shared) = (t.poisoned_buffer::<u32>(3)?, Local(4 * WORDS[0]));
        kernel
            .set_args(&[&out as &dyn Arg, &shared][..1 + usize::from(p.local_memory == Shared::Argument)])?;
        let answer = match p.call {
            Call::Extension => kernel.suggested_size(t.queue(), &range),
        };
        let size = &answer?[..range.dims];
        let (items, limit) =
            (size.iter().fold(1_usize, |all, &it| all.saturating_mul(it)), kernel.max_group_size()?);
        let fault = format!("the suggested size: {size:?} for a kernel that takes {limit} work-items");
        t.go_on(t.expect((1..=limit).contains(&items), fault))?;
        t.launch(&kernel, &range, &[])?;
        // A partial group may be the only one.
        let first: [_; 3] =
            array::from_fn(|dim| size.get(dim).map_or(1, |&it| it.min(range.global[dim])) as u32);
        t.go_on(t.expect_contents("the size of the first group", &out, &first))?;
    }
    Ok(())
}

impl Required {
    /// It is wider than 1 in `size` dimensions.
    fn required(self) -> [usize; 3] {
        array::from_fn(|dim| if dim < self.size { [2, 3, 2][dim] } else { 1 })
    }
}

fn required(t: &Ctx, p: Required) -> Result<()> {
    let (kernel, size, alike) = (t.kernel()?, p.required(), t.buffer(&[0_u32; 3])?);
    for dims in p.size..=3 {
        let range = Range::new(&[24; 3][..dims]);
        kernel.set_args(&[&alike])?;
        // Older editions list an error for a launch of such a kernel without a local size.
        match p.local {
            Given::Null => t.go_on(t.since(3, 1, expect_first_group(t, &kernel, &range, size)))?,
            Given::Suggested => {
                let answer = kernel.suggested_size(t.queue(), &range).map_err(Into::into);
                let verdict =
                    answer.and_then(|it| t.expect_eq("the suggested size", &it[..dims], &size[..dims]));
                t.go_on(t.since(3, 1, verdict))?;
            }
            Given::Other => {
                for dim in 0..dims {
                    let other: [_; 3] = array::from_fn(|it| size[it] + usize::from(it == dim));
                    let launched =
                        t.queue().enqueue().kernel(&kernel, &range.local(&other[..dims])).map(drop);
                    let what = format!("another local size: {other:?}");
                    t.go_on(t.expect_error(&what, launched, &[CL_INVALID_WORK_GROUP_SIZE]))?;
                }
            }
        }
    }
    Ok(())
}
