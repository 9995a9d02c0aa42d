//! Allocations of every flag set, size and alignment.

use crate::{
    place::{ALLOCATED, Access, type_of_size},
    probe::{self, Probe},
};
use anyhow::ensure;
use harness::{cl::error::NULL_HANDLE, prelude::*};

params! {
    struct Shape {
        memory: Storage = ALLOCATED,
        access: Access,
        size: usize = [1, 3, 64, 129, 1000, 4096, 4097, 65_537],
        align: u32 = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 4096],
    }
}
params! { struct Large { memory: Storage = ALLOCATED } }

/// Alive at once, so that none is aligned by luck and a short one runs into its neighbour.
pub const NEIGHBOURS: usize = 6;
/// The most that `svm_alloc_large` asks for.
const BUDGET: u64 = 256 << 20;
/// What every device must be able to allocate, even an embedded one.
const LEAST_LIMIT: u64 = 1 << 20;

pub fn register(suite: &mut Suite) {
    probe::test::<Shape>(
        suite,
        "svm_alloc",
        "Allocations are aligned and disjoint, and both sides can use them.",
    )
    .spec("OpenCL_API#svm-flags-table")
    .also_checks(&["OpenCL_API#clSVMAlloc"])
    .needs(|p| p.memory.needs() & type_of_size(p.align as usize))
    .cost(|_| 5)
    .wimpy_pairs()
    .also_wimpy(|p| p.access == Access::ReadWrite && p.size == 129)
    .run(neighbours);
    probe::test::<Large>(
        suite,
        "svm_alloc_large",
        "Both ends and the middle of a large allocation are shared.",
    )
    .spec("OpenCL_API#clSVMAlloc")
    .needs(|p| p.memory.needs())
    .cost(|_| 50)
    .run(large);
}

fn neighbours(t: &Ctx, p: Shape) -> Result<()> {
    let largest_type = t.caps().largest_type().alignment() as u32;
    let allocate = |_| Memory::<u8>::svm(t.context(), p.access.svm_flags(p.memory), p.size, p.align);
    let all = match (0..NEIGHBOURS).map(allocate).collect::<Result<Vec<_>, _>>() {
        Err(error) if error.code == NULL_HANDLE && p.align > largest_type => {
            return Err(t.skip("needs alignments above that of the largest type"));
        }
        all => all?,
    };
    expect_usable(t, &all, p.align, p.access)
}

/// Allocations of one size are aligned as was asked, and disjoint, and both sides can use them.
pub fn expect_usable(t: &Ctx, all: &[Memory<u8>], align: u32, access: Access) -> Result<()> {
    let (probe, mut rng, size) = (Probe::new(t)?, t.rng(), all[0].len());
    let starts = Vec::from_iter(all.iter().map(|memory| memory.ptr().address()));
    t.go_on(t.check(aligned(
        &starts,
        if align == 0 { t.caps().largest_type().alignment() } else { align as usize },
    )))?;
    t.check(disjoint(&starts, size))?;

    let mut contents = || Vec::from_iter(all.iter().map(|memory| (memory, rng.vec::<u8>(size))));
    let from_host = contents();
    for (memory, bytes) in &from_host {
        memory.write(t.queue(), bytes)?;
    }
    for (memory, bytes) in &from_host {
        let seen = if access.reads() { probe.read(&memory.arg(), size)? } else { memory.read(t.queue())? };
        t.go_on(t.expect_slice("what the host wrote", &seen, bytes))?;
    }
    if access.writes() {
        let from_device = contents();
        for (memory, bytes) in &from_device {
            probe.write(&memory.arg(), bytes)?;
        }
        for (memory, bytes) in &from_device {
            t.expect_slice("what a kernel wrote", &memory.read(t.queue())?, bytes)?;
        }
    }
    Ok(())
}

fn aligned(starts: &[usize], align: usize) -> Result<()> {
    ensure!(
        starts.iter().all(|start| start.is_multiple_of(align)),
        "misaligned allocation: not a multiple of {align}"
    );
    Ok(())
}

fn disjoint(starts: &[usize], size: usize) -> Result<()> {
    for (index, start) in starts.iter().enumerate() {
        let is_apart = |other: &usize| start.abs_diff(*other) >= size;
        ensure!(starts[..index].iter().all(is_apart), "overlapping allocations: each has {size} bytes");
    }
    Ok(())
}

fn large(t: &Ctx, p: Large) -> Result<()> {
    const SPOT: usize = 5000;
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let size = t.caps().max_alloc_size.clamp(LEAST_LIMIT, BUDGET) as usize;
    let Ok(memory) = p.memory.allocate::<u8>(t.context(), size) else {
        return Err(t.inconclusive(format_args!("clSVMAlloc has no room for {size} bytes")));
    };
    let spots =
        [0, size / 2 - SPOT / 2, size - SPOT].map(|at| (memory.slice(at..at + SPOT), rng.vec::<u8>(SPOT)));
    for (spot, bytes) in &spots {
        spot.write(t.queue(), bytes)?;
        probe.flip(t.queue().enqueue(), [spot, spot], SPOT, 0xff)?.wait()?;
    }
    for (spot, bytes) in &spots {
        let flipped = Vec::from_iter(bytes.iter().map(|byte| !byte));
        t.expect_slice("the flipped bytes", &spot.read(t.queue())?, &flipped)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misaligned_or_overlapping_allocation_is_found() {
        assert!(aligned(&[256, 128], 128).is_ok() && disjoint(&[256, 128], 128).is_ok());
        assert!(aligned(&[256, 64], 128).is_err());
        assert!(disjoint(&[256, 128], 129).is_err());
        assert!(disjoint(&[256, 256], 1).is_err());
    }
}
