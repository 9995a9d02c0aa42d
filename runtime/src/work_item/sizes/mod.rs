//! What a driver tells the host about the group sizes of a kernel.

mod chosen;

use super::shape::Offset;
use harness::prelude::*;
use std::array;

const FAMILY: &str = "work_item_sizes";
const SUGGESTION: &str = "OpenCL_API#clGetKernelSuggestedLocalWorkSize";

axis! {
    enum Query {
        Largest = "largest", Required = "required", Hints = "hints", GlobalSize = "global_size", Unknown = "unknown",
        ShortAnswer = "short_answer",
    }
}
axis! { enum Global { One = "one", Prime = "prime", Even = "even", Large = "large" } }
axis! {
    enum Mistake { NoArguments = "no_arguments", ZeroSize = "zero_size", ForeignQueue = "foreign_queue" }
}

params! { struct Asked { query: Query } }
params! { struct Suggested { dims: usize = 1..=3, global: Global, offset: Offset = [Offset::Null, Offset::Odd] } }
params! { struct Wrong { mistake: Mistake } }

/// A kernel that reports the size of its first group. It may declare so many local words, or take some.
fn unit(attribute: &str, declared: usize, argument: bool) -> Unit {
    Unit::new(include_str!("first.cl"))
        .define("ATTRIBUTE", attribute)
        .define("DECLARED", declared)
        .flag("ARGUMENT", argument)
}

fn suggestions() -> Need {
    Need::extension("cl_khr_suggested_local_work_size")
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Asked>(
            "kernel_group_info",
            "A kernel runs in the largest group that it reports, and wrong queries are refused.",
        )
        .impact(|p| match p.query {
            Query::Largest => Impact::Program,
            Query::Required | Query::Hints => Impact::Query,
            _ => Impact::Misuse,
        })
        .spec("OpenCL_API#clGetKernelWorkGroupInfo")
        .needs(|p| {
            Need::asking("a device that is not custom", |device| {
                Some(device.caps.kind != CL_DEVICE_TYPE_CUSTOM)
            })
            .condition()
            .when(p.query == Query::GlobalSize)
        })
        .kernel(|_| unit("", 0, false))
        .family(FAMILY)
        .run(ask);
    suite
        .test::<Suggested>(
            "kernel_suggested_size",
            "The suggested local size is the one that a launch without any gets.",
        )
        .of_queries()
        .spec(SUGGESTION)
        .needs(|_| suggestions())
        .kernel(|_| unit("", 0, false))
        .family(FAMILY)
        .wimpy_pairs()
        .run(suggest);
    suite
        .test::<Wrong>(
            "kernel_suggested_size_errors",
            "No local size is suggested for a launch that cannot be made.",
        )
        .of_misuse()
        .spec(SUGGESTION)
        .needs(|_| suggestions())
        .kernel(|_| unit("", 0, false))
        .family(FAMILY)
        .run(refuse);
    chosen::register(suite);
}

fn expect_first_group(t: &Ctx, kernel: &Kernel, range: &Range, size: [usize; 3]) -> Result<()> {
    t.verify(kernel, range, &[Slot::output("the size of the first group", &size.map(|side| side as u32))])
}

fn ask(t: &Ctx, p: Asked) -> Result<()> {
    let kernel = t.kernel()?;
    let info = kernel.group_info();
    let refused = |name, room: &mut [u8]| {
        t.expect_error(p.query.name(), info.info_into(name, room), &[CL_INVALID_VALUE])
    };
    match p.query {
        Query::Largest => {
            let (most, limit) = (kernel.max_group_size()?, t.caps().max_group_size);
            t.expect(
                (1..=limit).contains(&most),
                format_args!("CL_KERNEL_WORK_GROUP_SIZE: {most}, but the device takes {limit}"),
            )
            .impact(Impact::Query)?;
            let size = t.max_group_size(&kernel)?;
            expect_first_group(t, &kernel, &Range::groups(2, size), [size, 1, 1])
        }
        Query::Required => t.expect_answer(
            "CL_KERNEL_COMPILE_WORK_GROUP_SIZE",
            info.info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            [0_usize; 3],
        ),
        Query::Hints => {
            t.note("private bytes", info.info::<u64>(CL_KERNEL_PRIVATE_MEM_SIZE)?);
            let multiple = info.info::<usize>(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?;
            t.expect(multiple > 0, "the preferred multiple of the group size is 0")?;
            let fits = t.expect(
                multiple <= kernel.max_group_size()?,
                "the preferred multiple is larger than any group",
            );
            t.advise("it is only a hint", fits)
        }
        // Only a built-in kernel or a custom device has one.
        Query::GlobalSize => refused(CL_KERNEL_GLOBAL_WORK_SIZE, &mut [0; size_of::<[usize; 3]>()]),
        Query::Unknown => refused(CL_DEVICE_TYPE, &mut [0; 8]),
        Query::ShortAnswer => {
            refused(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, &mut [0; size_of::<[usize; 3]>()][..8])
        }
    }
}

fn suggest(t: &Ctx, p: Suggested) -> Result<()> {
    let global = match p.global {
        Global::One => [1; 3],
        Global::Prime => [1009, 13, 7],
        Global::Even => [96, 20, 6],
        Global::Large => [1 << (21 - 3 * p.dims), 16, 4],
    };
    let range = p.offset.apply(Range::new(&global[..p.dims]), t.caps());
    let (kernel, alike) = (t.kernel()?, t.buffer(&[0_u32; 3])?);
    kernel.set_args(&[&alike])?;
    let suggested = kernel.suggested_size(t.queue(), &range)?;
    t.note("suggested", format_args!("{:?}", &suggested[..p.dims]));
    t.expect(
        suggested[p.dims..].iter().all(|&side| side == usize::MAX),
        "more sizes were written than asked for",
    )?;
    // A partial group may be the only one.
    expect_first_group(t, &kernel, &range, array::from_fn(|dim| suggested[dim].min(range.global[dim])))
}

fn refuse(t: &Ctx, p: Wrong) -> Result<()> {
    let (kernel, out) = (t.kernel()?, t.buffer(&[0_u32; 3])?);
    if p.mistake != Mistake::NoArguments {
        kernel.set_args(&[&out])?;
    }
    let ask = |queue, global| kernel.suggested_size(queue, &Range::new(&[4, global]));
    let foreign;
    let (result, code) = match p.mistake {
        Mistake::NoArguments => (ask(t.queue(), 4), CL_INVALID_KERNEL_ARGS),
        Mistake::ZeroSize => (ask(t.queue(), 0), CL_INVALID_GLOBAL_WORK_SIZE),
        Mistake::ForeignQueue => {
            foreign = Queue::new(&t.foreign_context()?, 0)?;
            (ask(&foreign, 4), CL_INVALID_CONTEXT)
        }
    };
    t.expect_error(p.mistake.name(), result, &[code])
}
