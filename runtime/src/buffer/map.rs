//! Mapping buffers.

use super::linear::subject;
use crate::{call::Call, table::Row};
use harness::{
    cl::Mapping,
    kits::tracked::{Backing, Tracked},
    prelude::*,
};

const ACCESS: [Row<u64>; 4] = [
    Row("read", CL_MAP_READ),
    Row("write", CL_MAP_WRITE),
    Row("read_write", CL_MAP_READ | CL_MAP_WRITE),
    Row("invalidate", CL_MAP_WRITE_INVALIDATE_REGION),
];

params! {
    struct P {
        backing: Backing, access: Row<u64> = ACCESS, size: usize = [1, 63, 4096, 65_537], offset: usize = [0, 1, 128, 4097], call: Call,
    }
}
params! { struct Many { backing: Backing, access: Row<u64> = ACCESS, size: usize = [5, 4096] } }
params! { struct Count { backing: Backing } }

const SPEC: &str = "OpenCL_API#clEnqueueMapBuffer";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("buffer_map", "A mapping shows the latest bytes, and unmapping keeps what the host wrote.")
        .spec(SPEC)
        .cost(|_| 1)
        .wimpy_pairs()
        .also_wimpy(|p| p.size == 63 && p.offset == 1)
        .run(map);
    suite
        .test::<Many>("buffer_map_regions", "Eight regions are mapped at once and unmapped in any order.")
        .spec("OpenCL_API#accessing-mapped-regions")
        .cost(|_| 2)
        .wimpy_pairs()
        .run(regions);
    suite
        .test::<Count>(
            "buffer_map_count",
            "One region can be mapped for reading several times, and each map counts.",
        )
        .spec("OpenCL_API#unmapping-mapped-memory")
        .cost(|_| 1)
        .run(count);
}

/// Changes the buffer on the device, so that a copy kept on the host is stale.
fn renew(t: &Ctx, subject: &mut Tracked) -> Result<()> {
    let bytes = t.rng().vec::<u8>(subject.buffer().len());
    let staging = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &bytes)?;
    t.queue().enqueue().with_event(false).copy((&staging, 0), (subject.buffer(), 0), bytes.len())?;
    subject.put(0, &bytes);
    Ok(())
}

/// Checks what a mapping shows, and writes to it as `access` allows.
fn visit(
    t: &Ctx,
    subject: &mut Tracked,
    mapping: &Mapping<u8>,
    access: u64,
    offset: usize,
    size: usize,
) -> Result<()> {
    if let Some(host) = subject.host() {
        t.go_on(t.expect_eq(
            "the address of a mapped host pointer",
            mapping.address(),
            host.at(offset).address(),
        ))?;
    }
    let model = &mut subject.model_mut()[offset..][..size];
    let discards = access == CL_MAP_WRITE_INVALIDATE_REGION;
    if !discards {
        t.expect_slice("the mapping", &mapping.load(), model)?;
    }
    if access != CL_MAP_READ {
        // What is left unwritten must survive.
        let kept = if discards { 0..0 } else { size / 3..size / 2 };
        for part in [0..kept.start, kept.end..size] {
            model[part.clone()].copy_from_slice(&t.rng().vec(part.len()));
            mapping.store(part.start, &model[part]);
        }
    }
    Ok(())
}

fn map(t: &Ctx, p: P) -> Result<()> {
    let mut subject = subject(t, p.backing, p.offset + p.size)?;
    let unmap = if Call::QUEUED.contains(&p.call) { p.call } else { Call::Finish };
    // The second round meets whatever the driver kept from the first.
    for _ in 0..2 {
        renew(t, &mut subject)?;
        let mapping = p.call.make_with(t, |c| c.map(subject.buffer(), p.access.1, p.offset, p.size))?;
        let visited = visit(t, &mut subject, &mapping, p.access.1, p.offset, p.size);
        unmap.make(t, |command| command.unmap(mapping))?;
        visited?;
        subject.check(t, "the buffer after the unmap")?;
    }
    Ok(())
}

fn regions(t: &Ctx, p: Many) -> Result<()> {
    let mut subject = p.backing.track(t, 8 * p.size)?;
    renew(t, &mut subject)?;
    let map = |offset| Ok((offset, t.queue().enqueue().map(subject.buffer(), p.access.1, offset, p.size)?.0));
    let mut mappings = (0..8).map(|region| map(region * p.size)).collect::<Result<Vec<_>>>()?;
    t.queue().finish()?;
    t.rng().shuffle(&mut mappings);
    for (offset, mapping) in mappings {
        visit(t, &mut subject, &mapping, p.access.1, offset, p.size)?;
        t.queue().enqueue().unmap(mapping)?.wait()?;
    }
    subject.check(t, "the buffer after the unmaps")
}

fn count(t: &Ctx, p: Count) -> Result<()> {
    let mut subject = p.backing.track(t, 300)?;
    let buffer = subject.buffer().clone();
    let counted = |mapped: usize| -> Result<()> {
        t.queue().finish()?;
        let count = buffer.info::<u32>(CL_MEM_MAP_COUNT)?;
        if count as usize != mapped {
            t.warn(format_args!("CL_MEM_MAP_COUNT, which may be stale, is {count} instead of {mapped}"));
        }
        Ok(())
    };
    let mut mappings = Vec::new();
    for _ in 0..3 {
        counted(mappings.len())?;
        mappings.push(t.queue().enqueue().blocking(true).map(&buffer, CL_MAP_READ, 7, 200)?.0);
    }
    while let Some(mapping) = mappings.pop() {
        counted(mappings.len() + 1)?;
        visit(t, &mut subject, &mapping, CL_MAP_READ, 7, 200)?;
        t.queue().enqueue().unmap(mapping)?;
    }
    counted(0)
}
