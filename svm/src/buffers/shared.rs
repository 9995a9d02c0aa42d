//! A buffer over SVM is the same memory under another name.

use crate::{
    commands::map::{MapFlags, Part},
    place::{ALLOCATED, Access},
    probe::{self, Probe},
};
use harness::prelude::*;

params! {
    struct Shared {
        memory: Storage = ALLOCATED,
        access: Access,
        size: usize = [1, 1024, 4097, 70_001],
        map: MapFlags = [MapFlags::Write, MapFlags::ReadWrite, MapFlags::Invalidate],
        part: Part,
    }
}

axis! { enum Call { Write = "write", Read = "read", Fill = "fill", CopyTo = "copy_to", CopyFrom = "copy_from", Kernel = "kernel" } }
params! { struct Commands { memory: Storage = ALLOCATED, call: Call, sub_buffer: bool } }

pub fn register(suite: &mut Suite) {
    probe::test::<Shared>(
        suite,
        "svm_allocate_shared_buffer",
        "A buffer over an allocation maps to the allocation's own addresses and holds the same bytes.",
    )
    .spec("OpenCL_API#_creating_buffer_objects")
    .keep(|p| p.size > 1 || p.part == Part::Whole)
    .needs(|p| p.memory.needs())
    .wimpy_pairs()
    .run(shared);
    probe::test::<Commands>(
        suite,
        "svm_buffer_commands",
        "A command on a buffer over an allocation acts on the allocation, which outlives the buffer.",
    )
    .spec("OpenCL_API#_creating_buffer_objects")
    .needs(|p| p.memory.needs())
    .also_wimpy(|_| true)
    .run(commands);
}

fn shared(t: &Ctx, p: Shared) -> Result<()> {
    let (probe, mut rng, queue) = (Probe::new(t)?, t.rng(), t.queue());
    let memory = Memory::<u8>::svm(t.context(), p.access.svm_flags(p.memory), p.size, 0)?;
    let mut model = rng.vec::<u8>(p.size);
    memory.write(queue, &model)?;
    let buffer = Buffer::over(t.context(), p.access.flags(), &memory)?;

    let span = p.part.of(p.size);
    let map = |flags| -> Result<_> {
        let (mapping, _) = queue.enqueue().blocking(true).map(&buffer, flags, span.start, span.len())?;
        let offset = mapping.address().wrapping_sub(memory.ptr().address());
        t.go_on(t.expect_eq("the mapped address: its offset from the allocation", offset, span.start))?;
        Ok(mapping)
    };
    let mapping = map(p.map.bits())?;
    if p.map != MapFlags::Invalidate {
        t.go_on(t.expect_slice("the first contents", &mapping.load(), &model[span.clone()]))?;
    }
    model[span.clone()].copy_from_slice(&rng.vec(span.len()));
    mapping.store(0, &model[span.clone()]);
    queue.enqueue().unmap(mapping)?.wait()?;
    t.expect_slice("the allocation after a write to the mapped buffer", &memory.read(queue)?, &model)?;

    for (name, view) in [("the buffer", &buffer as &dyn Arg), ("the pointer", &memory)] {
        if p.access.reads() {
            let seen = probe.read(view, p.size)?;
            t.go_on(t.expect_slice(&format!("what a kernel reads through {name}"), &seen, &model))?;
        }
        if p.access.writes() {
            model = rng.vec(p.size);
            probe.write(view, &model)?;
        }
        let mapping = map(CL_MAP_READ)?;
        let seen = mapping.load();
        queue.enqueue().unmap(mapping)?.wait()?;
        t.go_on(t.expect_slice(
            &format!("the mapping after a kernel used {name}"),
            &seen,
            &model[span.clone()],
        ))?;
    }
    Ok(())
}

fn commands(t: &Ctx, p: Commands) -> Result<()> {
    const FIRST: usize = 12;
    const LEN: usize = 1000;
    let (probe, queue) = (Probe::new(t)?, t.queue());
    let origin = if p.sub_buffer { 2 * t.caps().base_align } else { 0 };
    let mut tracked = probe.track(p.memory, origin + 2 * LEN)?;
    let whole = Buffer::over(t.context(), CL_MEM_READ_WRITE, tracked.memory())?;
    let buffer = if p.sub_buffer { whole.sub(0, origin, FIRST + LEN + 8)? } else { whole.clone() };
    // Changed through the pointer once the buffer exists, so a buffer that took a copy is out of date.
    probe.scramble(&mut tracked, 0..origin + 2 * LEN)?;

    let (span, bytes) = (origin + FIRST..origin + FIRST + LEN, t.rng().vec::<u8>(LEN));
    let (host, other) = (Memory::host(t.context(), &bytes), Buffer::from_slice(t.context(), 0, &bytes)?);
    match p.call {
        Call::Write => queue.enqueue().write(&buffer, FIRST, &host)?,
        Call::Read => queue.enqueue().read(&buffer, FIRST, &host)?,
        Call::Fill => queue.enqueue().fill(&buffer, &bytes[..4], FIRST, LEN)?,
        Call::CopyTo => queue.enqueue().copy((&other, 0), (&buffer, FIRST), LEN)?,
        Call::CopyFrom => queue.enqueue().copy((&buffer, FIRST), (&other, 0), LEN)?,
        Call::Kernel => probe.flip(queue.enqueue(), [&buffer, &other], LEN, 0)?,
    }
    .wait()?;
    match p.call {
        Call::Write | Call::CopyTo => tracked.put(span.start, &bytes),
        Call::Fill => tracked.fill(span, &bytes[..4]),
        Call::Kernel => tracked.put(origin, &bytes),
        Call::Read => t.go_on(t.expect_slice("what was read", &host.load(), &tracked.model()[span]))?,
        Call::CopyFrom => t.go_on(t.expect_slice("the copy", &other.read(queue)?, &tracked.model()[span]))?,
    }
    probe.expect("the allocation", &tracked)?;
    drop((buffer, whole));
    probe.expect("the allocation after the release", &tracked)
}
