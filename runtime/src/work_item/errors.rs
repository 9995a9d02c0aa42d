//! The launches that `clEnqueueNDRangeKernel` must refuse.

use super::{LAUNCH, functions::room_for_groups, shape::size_max};
use crate::is_online;
use harness::{
    cl::{ClResult, Enqueue},
    device::{Query, Version},
    kits::misuse::{Misuse, expect_refusal},
    prelude::*,
};

axis! {
    enum Mistake {
        NullKernel = "null_kernel", ForeignKernel = "foreign_kernel",
        NoArguments = "no_arguments", FirstArgumentUnset = "first_argument_unset", LastArgumentUnset = "last_argument_unset",
        NoDimensions = "no_dimensions", TooManyDimensions = "too_many_dimensions",
        OffsetOverflow = "offset_overflow", LastOffsetOverflow = "last_offset_overflow",
        ZeroSize = "zero_size", NullSize = "null_size",
        Indivisible = "indivisible", LastIndivisible = "last_indivisible", IndivisibleUniform = "indivisible_uniform",
        ZeroGroup = "zero_group", GroupTooLarge = "group_too_large", GroupTooLong = "group_too_long",
        NotRequiredSize = "not_required_size",
    }
}

params! { struct P { mistake: Mistake } }
params! { struct Common { mistake: Misuse } }

fn unit() -> Unit {
    Unit::new(include_str!("errors.cl"))
}

pub fn register(suite: &mut Suite) {
    let online = is_online(suite.settings());
    suite
        .test::<P>("ndrange_errors", "A wrong launch is refused with the listed error, and runs nothing.")
        .of_misuse()
        .spec(LAUNCH)
        .needs(move |p| match p.mistake {
            Mistake::ZeroSize | Mistake::NullSize => {
                Need::that("OpenCL 2.0 or older", |caps| caps.version < Version(2, 1)).condition()
            }
            Mistake::TooManyDimensions => {
                let most = Query::Device(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
                let few = Need::asking("a device of three dimensions", move |device| {
                    Some(device.number(most)? <= 3)
                });
                room_for_groups() & few.condition()
            }
            Mistake::IndivisibleUniform => Need::opencl_c(2, 0) & room_for_groups(),
            // Only in source does OpenCL C 1.2 rule out partial groups.
            Mistake::Indivisible | Mistake::LastIndivisible if !online => {
                let uniform = Need::asking(
                    "a build from source, or a device without non-uniform work-groups",
                    |device| Some(!device.caps.non_uniform_groups),
                );
                room_for_groups() & uniform.condition()
            }
            // An older driver may divide by it.
            Mistake::ZeroGroup => room_for_groups() & Need::opencl(3, 1).condition(),
            _ => room_for_groups(),
        })
        .kernel(|p| match p.mistake {
            Mistake::IndivisibleUniform => unit().option("-cl-uniform-work-group-size"),
            _ => unit().opencl_c_1_2(),
        })
        .family("ndrange_errors")
        .timeout(30)
        .run(|t, p| {
            let runs = t.buffer(&[0_u32])?;
            let (result, codes) = attempt(t, p.mistake, &runs)?;
            expect_refusal(t, (p.mistake.name(), codes), result, || expect_none_ran(t, &runs))
        });
    suite
        .test::<Common>("ndrange_command_errors", "A launch with a wrong queue or wait list is refused.")
        .of_misuse()
        .spec(LAUNCH)
        .kernel(|_| unit().opencl_c_1_2())
        .family("ndrange_errors")
        .run(|t, p| {
            let (kernel, runs) = (t.kernel()?, t.buffer(&[0_u32])?);
            kernel.set_args(&[&runs, &1_u32])?;
            let issue = |command: Enqueue| command.kernel(&kernel, &Range::new(&[1])).map(drop);
            p.mistake.expect_harmless(t, t.queue().enqueue(), issue, || expect_none_ran(t, &runs))
        });
}

fn expect_none_ran(t: &Ctx, runs: &Guarded<u32>) -> Result<()> {
    t.expect_contents("the work-items that ran", runs, &[0])
}

/// Makes the wrong launch, and gives its result and the errors that may answer it.
fn attempt(t: &Ctx, mistake: Mistake, runs: &Guarded<u32>) -> Result<(ClResult<()>, &'static [i32])> {
    use Mistake::*;
    let kernel = t.kernel_named(if mistake == NotRequiredSize { "pairs" } else { "test" })?;
    if !matches!(mistake, NoArguments | FirstArgumentUnset) {
        kernel.set_arg(0, runs)?;
    }
    if !matches!(mistake, NoArguments | LastArgumentUnset) {
        kernel.set_arg(1, &1_u32)?;
    }
    let (caps, one, command) = (t.caps(), Range::new(&[1]), t.queue().enqueue());
    let group = |size: &[usize]| Range::new(size).local(size);
    let (range, codes): (Range, &'static [i32]) = match mistake {
        NullKernel => return Ok((command.null_kernel().map(drop), &[CL_INVALID_KERNEL])),
        NullSize => {
            return Ok((command.kernel_without_size(&kernel).map(drop), &[CL_INVALID_GLOBAL_WORK_SIZE]));
        }
        ForeignKernel => {
            let queue = Queue::new(&t.foreign_context()?, 0)?;
            return Ok((queue.enqueue().kernel(&kernel, &one).map(drop), &[CL_INVALID_CONTEXT]));
        }
        NoArguments | FirstArgumentUnset | LastArgumentUnset => (one, &[CL_INVALID_KERNEL_ARGS]),
        NoDimensions => (Range { dims: 0, ..one }, &[CL_INVALID_WORK_DIMENSION]),
        TooManyDimensions => (Range { dims: 4, ..one }, &[CL_INVALID_WORK_DIMENSION]),
        OffsetOverflow => (Range::new(&[4]).offset(&[size_max(caps) - 1]), &[CL_INVALID_GLOBAL_OFFSET]),
        LastOffsetOverflow => {
            (Range::new(&[1, 1, 4]).offset(&[0, 0, size_max(caps) - 1]), &[CL_INVALID_GLOBAL_OFFSET])
        }
        ZeroSize => (Range::new(&[0]), &[CL_INVALID_GLOBAL_WORK_SIZE]),
        Indivisible | IndivisibleUniform => (Range::new(&[7]).local(&[2]), &[CL_INVALID_WORK_GROUP_SIZE]),
        LastIndivisible => (Range::new(&[4, 4, 3]).local(&[2, 2, 2]), &[CL_INVALID_WORK_GROUP_SIZE]),
        ZeroGroup => (Range::new(&[4]).local(&[0]), &[CL_INVALID_WORK_GROUP_SIZE]),
        NotRequiredSize => (group(&[4]), &[CL_INVALID_WORK_GROUP_SIZE]),
        GroupTooLarge => {
            let width = t.max_group_size(&kernel)?;
            let height = (kernel.max_group_size()? / width).saturating_add(1);
            if height > caps.max_item_sizes[1] {
                return Err(t.skip("no group is too large in its total alone"));
            }
            (group(&[width, height]), &[CL_INVALID_WORK_GROUP_SIZE])
        }
        GroupTooLong => {
            let depth = caps.max_item_sizes[2].saturating_add(1);
            let codes = &[CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE];
            (group(&[1, 1, depth]), if depth > kernel.max_group_size()? { codes } else { &codes[..1] })
        }
    };
    Ok((command.kernel(&kernel, &range).map(drop), codes))
}
