//! Private, local and constant memory, in the largest group.

use super::{LACKS, attempt, build, launch};
use harness::{cl::BuildError, prelude::*};

axis! {
    /// `Chosen` leaves the size to the driver.
    enum Group { Largest = "largest", Chosen = "chosen" }
}
axis! { enum Source { Argument = "argument", Declared = "declared" } }
axis! { enum Amount { All = "all", Double = "double" } }
params! { struct Private { bytes: usize = [256, 4096], barrier: bool, group: Group } }
params! { struct Shared { source: Source, amount: Amount } }
params! { struct Constant { source: Source } }

const SPEC: &str = "OpenCL_API#clEnqueueNDRangeKernel";
const GROUPS: usize = 2;
/// The most bytes of local or constant memory that are tried.
const MOST_BYTES: usize = 64 << 20;
/// The words of a private array that are used.
const USED: usize = 8;
/// The words of a constant table that each work-item reads.
const RUN: usize = 256;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Private>(
            "limit_private_memory",
            "Every work-item of the largest group keeps a large private array.",
        )
        .spec(SPEC)
        .also_checks(&["OpenCL_API#clGetKernelWorkGroupInfo"])
        .needs(|_| Need::compiler())
        .cost(|_| 200)
        .also_wimpy(|p| p.bytes == 4096 && p.barrier && p.group == Group::Largest)
        .run(private);
    suite
        .test::<Shared>(
            "limit_local_memory",
            "The largest group can use all local memory, and more is refused or works.",
        )
        .impact(|p| if p.amount == Amount::All { Impact::Program } else { Impact::Misuse })
        .spec(SPEC)
        .needs(|_| Need::compiler())
        .company(|p| if p.amount == Amount::All { Company::Any } else { Company::Isolated })
        // Even a case that passes may have terminated a command.
        .batch(1)
        .cost(|_| 300)
        .run(shared);
    suite
        .test::<Constant>(
            "limit_constant_memory",
            "A kernel reads the largest constant buffer, and a large table of its own.",
        )
        .spec(SPEC)
        .needs(|_| Need::compiler())
        .cost(|_| 300)
        .run(constant);
}

fn private(t: &Ctx, p: Private) -> Result<()> {
    let words = p.bytes as u32 / 4;
    let unit = Unit::new(include_str!("private.cl")).define("WORDS", words).flag("BARRIER", p.barrier);
    // No amount of private memory is promised, so a compiler may find the larger array too large.
    let too_large = (p.bytes > 256).then_some(CL_BUILD_PROGRAM_FAILURE);
    let kernel = build(t, &unit, &[&LACKS, too_large.as_slice()].concat())?;
    let (size, stride) = (t.max_group_size(&kernel)?, words / USED as u32);
    let range =
        if p.group == Group::Largest { Range::groups(GROUPS, size) } else { Range::new(&[GROUPS * size]) };
    let sum = |item: u32| {
        let used =
            (1..=USED as u32).rev().map(|place| item.wrapping_mul(65537).wrapping_add(place * stride - 1));
        used.fold(0_u32, |sum, word| sum.wrapping_mul(31).wrapping_add(word))
    };
    let out = t.poisoned_buffer::<u32>(range.len())?;
    t.note("range", range);
    launch(t, &kernel, &range, &[&out, &stride])?;
    t.expect_contents("the sums", &out, &Vec::from_iter((0..range.len() as u32).map(sum)))
}

fn shared(t: &Ctx, p: Shared) -> Result<()> {
    let build = |words: usize| t.build(&Unit::new(include_str!("local.cl")).define("DECLARED", words));
    let (limit, mut kernel) = (t.caps().local_mem_size, build(0)?.kernel("test")?);
    let own = kernel.group_info().info::<u64>(CL_KERNEL_LOCAL_MEM_SIZE)? as usize;
    let bytes = if p.amount == Amount::All {
        limit.saturating_sub(own.next_multiple_of(4))
    } else {
        limit.saturating_mul(2)
    };
    let words = bytes.min(MOST_BYTES) / 4;
    if p.source == Source::Declared {
        let program = build(words);
        let failed = program.as_ref().err().and_then(|error| error.downcast_ref::<Box<BuildError>>());
        let codes = [CL_BUILD_PROGRAM_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY];
        if let Some(failed) = failed.filter(|it| p.amount == Amount::Double || codes.contains(&it.error.code))
        {
            if p.amount == Amount::All {
                // The compiler may need some local memory for itself.
                return Err(t.inconclusive(format_args!("the build was refused: {}", failed.error)));
            }
            return t.expect_error::<()>("too large a local array", Err(failed.error), &codes);
        }
        kernel = program?.kernel("test")?;
    }
    let size = t.max_group_size(&kernel)?.min(words).max(1);
    let (out, range, count, array) = (
        t.poisoned_buffer::<u32>(GROUPS * size)?,
        Range::groups(GROUPS, size),
        words as u32,
        Local(4 * words),
    );
    let args = &[&out as &dyn Arg, &count, &array][..if p.source == Source::Declared { 2 } else { 3 }];
    if p.amount == Amount::All {
        launch(t, &kernel, &range, args)?;
    } else if let refused @ Err(_) = attempt(t, &kernel, &range, args).impact(Impact::Misuse)? {
        return t.expect_error(
            "too much local memory",
            refused,
            &[CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY],
        );
    }
    let mirrored = (0..GROUPS * size).map(|item| (item / size * size + size - 1 - item % size) as u32);
    t.expect_contents("the exchanged ids", &out, &Vec::from_iter(mirrored))
}

fn constant(t: &Ctx, p: Constant) -> Result<()> {
    let limit = t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?.min(t.caps().max_alloc_size);
    // A program's own constants share their room with those of the compiler.
    let bytes = if p.source == Source::Argument {
        limit.min(MOST_BYTES as u64 / 4)
    } else {
        (limit / 2).min(32 << 10)
    };
    let table = Vec::from_iter((0..bytes as u32 / 4).map(|index| index.wrapping_mul(0x0100_0193)));
    let declared = match p.source {
        Source::Argument => String::new(),
        Source::Declared => {
            let words = String::from_iter(table.iter().map(|word| format!("{word}u,\n")));
            format!("constant uint table[] = {{{words}}};\n")
        }
    };
    let unit =
        Unit::new(declared + include_str!("constant.cl")).flag("ARGUMENT", p.source == Source::Argument);
    let kernel = build(t, &unit.define("WORDS", table.len()).define("RUN", RUN), &LACKS)?;
    let sum = |run: &[u32]| run.iter().fold(0_u32, |sum, &word| sum.wrapping_mul(31).wrapping_add(word));
    let sums = Vec::from_iter(table.chunks(RUN).map(sum));
    let (out, buffer) =
        (t.poisoned_buffer::<u32>(sums.len())?, Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &table)?);
    let args = &[&out as &dyn Arg, &buffer][..if p.source == Source::Declared { 1 } else { 2 }];
    launch(t, &kernel, &Range::groups(sums.len(), 1), args)?;
    t.expect_contents("the table's words: the sums of their runs", &out, &sums)
}
