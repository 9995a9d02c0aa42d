//! Large amounts of local memory.

use crate::table::Row;
use harness::prelude::*;

axis! {
    /// In the order of how many of the two arrays the kernel declares itself.
    enum Source { Arguments = "arguments", Mixed = "mixed", Declared = "declared" }
}

/// `None` is all that the device has.
const SIZES: [Row<Option<usize>>; 4] =
    [Row("1000", Some(1000)), Row("16k", Some(16 << 10)), Row("32k", Some(32 << 10)), Row("all", None)];
params! { struct P { bytes: Row<Option<usize>> = SIZES, source: Source } }

const GROUPS: usize = 3;
/// Left for a driver to align the arguments in.
const SLACK: usize = 256;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("local_memory_large", "Every word of two large local arrays is a group's own.")
        .spec("OpenCL_C#local-or-local")
        .also_checks(&["OpenCL_API#_fundamental_memory_regions", "OpenCL_API#clGetKernelWorkGroupInfo"])
        .keep(|p| p.bytes.1.is_some() || p.source == Source::Arguments)
        .needs(|p| {
            Need::that("32 KiB of local memory", |caps| caps.local_mem_size >= 32 << 10)
                .when(p.bytes.1 > Some(1000))
        })
        .kernel(|p| {
            let words = if p.source == Source::Arguments { 0 } else { p.bytes.1.unwrap_or(0) / 8 };
            Unit::new(include_str!("local_memory.cl"))
                .define("DECLARED", p.source as usize)
                .define("WORDS", words)
        })
        .cost(|_| 30)
        .wimpy_pairs()
        .run(gather);
}

fn sum(words: u32, size: u32, item: u32) -> u32 {
    let salt = (item / size).wrapping_mul(0x0100_0193);
    (item % size..words).step_by(size as usize).fold(0_u32, |sum, word| {
        let first = ((words - 1 - word) * 7).wrapping_add(salt);
        let second = (!((word + 1) % words)).wrapping_mul(11).wrapping_add(salt);
        sum.wrapping_mul(31).wrapping_add(first).wrapping_mul(31).wrapping_add(second)
    })
}

fn gather(t: &Ctx, p: P) -> Result<()> {
    let (kernel, declared) = (t.kernel()?, p.source as usize);
    let used = || kernel.group_info().info::<u64>(CL_KERNEL_LOCAL_MEM_SIZE).map(|bytes| bytes as usize);
    let free = t.caps().local_mem_size.saturating_sub(used()?.saturating_add(SLACK));
    let words = p.bytes.1.unwrap_or(free.min(4 << 20)) / 8;
    let arguments = 2 - declared;
    for index in 0..arguments {
        kernel.set_arg(2 + index as u32, &Local(4 * words))?;
    }
    if used()? > t.caps().local_mem_size {
        return Err(t.skip(format_args!("the kernel needs {} bytes of local memory", used()?)));
    }
    let size = t.max_group_size(&kernel)?.min(64);
    let sums = Vec::from_iter((0..GROUPS * size).map(|item| sum(words as u32, size as u32, item as u32)));
    let mut slots = vec![Slot::output("the sums", &sums), Slot::value(words as u32)];
    slots.extend(vec![Slot::local::<u32>(words); arguments]);
    t.go_on(t.verify(&kernel, &Range::groups(GROUPS, size), &slots))?;
    let counted = used()?;
    t.expect(
        counted >= 8 * words,
        format_args!("CL_KERNEL_LOCAL_MEM_SIZE: {counted} for arrays of {} bytes", 8 * words),
    )
    .impact(Impact::Query)
}
