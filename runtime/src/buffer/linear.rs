//! Reading, writing, copying, filling and migrating a run of bytes. The bytes around it must stay.

use crate::{call::Call, table::Row};
use harness::{
    kits::tracked::{Backing, Tracked},
    prelude::*,
};

const SIZES: [usize; 10] = [1, 3, 4, 16, 63, 256, 4096, 4099, 65_537, 1_048_583];
const OFFSETS: [usize; 5] = [0, 1, 4, 128, 4097];
/// The bytes on either side of the host's range.
const MARGIN: usize = 64;

params! { struct Transfer { backing: Backing, size: usize = SIZES, offset: usize = OFFSETS, call: Call } }
params! { struct Copying { backing: Backing, size: usize = SIZES, offset: usize = OFFSETS, call: Call = Call::QUEUED } }
params! { struct Sweep { size: usize = [1, 2, 7, 8, 33, 256, 1021], within: bool } }
params! {
    struct Fill {
        backing: Backing,
        pattern: usize = (0..8).map(|power| 1 << power),
        /// These two count patterns.
        count: usize = [1, 3, 64, 1025, 8193],
        offset: usize = [0, 1, 33],
        call: Call = Call::QUEUED,
    }
}

const MIGRATIONS: [Row<u64>; 3] = [
    Row("device", 0),
    Row("host", CL_MIGRATE_MEM_OBJECT_HOST),
    Row("undefined", CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
];
params! { struct Migrate { backing: Backing, to: Row<u64> = MIGRATIONS, call: Call = Call::QUEUED } }

fn cost(bytes: usize) -> u32 {
    1 + (bytes >> 17) as u32
}

pub fn register(suite: &mut Suite) {
    type Body = fn(&Ctx, Transfer) -> Result<()>;
    for (verb, body) in [("read", read as Body), ("write", write)] {
        suite
            .test::<Transfer>(format!("buffer_{verb}"), format!("A {verb} moves exactly its bytes."))
            .spec("OpenCL_API#clEnqueueReadBuffer")
            .cost(|p| cost(p.size))
            .wimpy_pairs()
            .also_wimpy(|p| p.backing == Backing::Copied && p.size < 1 << 20)
            .run(body);
    }
    suite
        .test::<Copying>("buffer_copy", "A copy moves exactly its bytes.")
        .spec("OpenCL_API#clEnqueueCopyBuffer")
        .cost(|p| 2 * cost(p.size))
        .wimpy_pairs()
        .also_wimpy(|p| p.backing == Backing::Copied && p.size < 1 << 20)
        .run(copy);
    suite
        .test::<Sweep>(
            "buffer_copy_unaligned",
            "A copy is right at every pair of alignments, also within one buffer.",
        )
        .spec("OpenCL_API#clEnqueueCopyBuffer")
        .wimpy_pairs()
        .run(sweep);
    suite
        .test::<Fill>("buffer_fill", "A fill repeats its pattern over exactly its bytes.")
        .spec("OpenCL_API#clEnqueueFillBuffer")
        .cost(|p| cost(p.pattern * p.count))
        .wimpy_pairs()
        .also_wimpy(|p| p.backing == Backing::Copied && p.count <= 1025)
        .run(fill);
    suite
        .test::<Migrate>(
            "buffer_migrate",
            "Migrated buffers keep their bytes unless told otherwise, and stay usable.",
        )
        .spec("OpenCL_API#clEnqueueMigrateMemObjects")
        .cost(|_| 1)
        .wimpy_pairs()
        .run(migrate);
}

/// A buffer for a range that ends at `end`: with it, or a little later.
pub fn subject(t: &Ctx, backing: Backing, end: usize) -> Result<Tracked> {
    backing.track(t, end + t.rng().pick(&[0, 131, 131]))
}

/// Random host memory, and the position of `size` bytes in it at a random alignment.
fn host_range(t: &Ctx, size: usize) -> (Vec<u8>, std::ops::Range<usize>) {
    let mut rng = t.rng();
    let start = MARGIN + rng.pick(&[0, 0, 1, 2, 4, 15]);
    (rng.vec(start + size + MARGIN), start..start + size)
}

fn read(t: &Ctx, p: Transfer) -> Result<()> {
    let from = subject(t, p.backing, p.offset + p.size)?;
    let (mut expected, range) = host_range(t, p.size);
    let host = Memory::host(t.context(), &expected);
    let to = host.slice(range.clone());
    p.call.make(t, |command| command.read(from.buffer(), p.offset, &to))?;
    let got = host.load();
    expected[range].copy_from_slice(&from.model()[p.offset..][..p.size]);
    t.go_on(t.expect_slice("the bytes read", &got, &expected))?;
    from.check(t, "the buffer")
}

fn write(t: &Ctx, p: Transfer) -> Result<()> {
    let mut to = subject(t, p.backing, p.offset + p.size)?;
    let (bytes, range) = host_range(t, p.size);
    let (from, poison) = (Memory::host(t.context(), &bytes).slice(range.clone()), t.poison(p.size));
    p.call.make(t, |command| command.write(to.buffer(), p.offset, &from))?;
    from.store(&poison);
    to.put(p.offset, &bytes[range]);
    to.check(t, "the buffer")
}

fn copy(t: &Ctx, p: Copying) -> Result<()> {
    let mut rng = t.rng();
    // The named buffer and offset are first the target's, then the source's.
    let (backing, offset) = (rng.pick(Backing::ALL), rng.pick(&OFFSETS));
    for (source, target) in
        [((backing, offset), (p.backing, p.offset)), ((p.backing, p.offset), (backing, offset))]
    {
        let (from, mut to) =
            (subject(t, source.0, source.1 + p.size)?, subject(t, target.0, target.1 + p.size)?);
        let way = || format!("from {} at {} to {} at {}", source.0, source.1, target.0, target.1);
        p.call
            .make(t, |command| command.copy((from.buffer(), source.1), (to.buffer(), target.1), p.size))
            .with_context(way)?;
        to.put(target.1, &from.model()[source.1..][..p.size]);
        t.go_on(to.check(t, "the target").with_context(way))?;
        t.go_on(from.check(t, "the source").with_context(way))?;
    }
    Ok(())
}

fn sweep(t: &Ctx, p: Sweep) -> Result<()> {
    const ALIGNMENTS: usize = 16;
    // Each copy has a lane of its own. The first is the source's, and within one buffer a copy may touch it.
    let lane = (p.size + 2 * ALIGNMENTS).next_multiple_of(ALIGNMENTS);
    let mut to = Backing::Copied.track(t, lane * (ALIGNMENTS * ALIGNMENTS + 1))?;
    let first = to.model()[..lane].to_vec();
    let from = if p.within { to.buffer().clone() } else { Buffer::from_slice(t.context(), 0, &first)? };
    let pairs = (0..ALIGNMENTS * ALIGNMENTS).map(|n| (n / ALIGNMENTS, (n + 1) * lane + n % ALIGNMENTS));
    for (source, target) in pairs.chain([(lane - p.size, lane)]) {
        t.queue().enqueue().with_event(false).copy((&from, source), (to.buffer(), target), p.size)?;
        to.put(target, &first[source..][..p.size]);
    }
    to.check(t, &format!("the target: in lanes of {lane} bytes"))
}

fn fill(t: &Ctx, p: Fill) -> Result<()> {
    let (offset, size) = (p.offset * p.pattern, p.count * p.pattern);
    let (mut to, pattern) = (subject(t, p.backing, offset + size)?, t.rng().vec::<u8>(p.pattern));
    let mut lent = pattern.clone();
    p.call.make(t, |command| {
        let enqueued = command.fill(to.buffer(), &lent, offset, size);
        // The pattern is the caller's again as soon as the call returns.
        std::hint::black_box(&mut lent).fill(0);
        enqueued
    })?;
    to.fill(offset..offset + size, &pattern);
    to.check(t, "the buffer")
}

fn migrate(t: &Ctx, p: Migrate) -> Result<()> {
    let mut subjects = [p.backing.track(t, 4099)?, Backing::Device.track(t, 67)?];
    let buffers = subjects.each_ref().map(|subject| subject.buffer());
    p.call.make(t, |command| command.migrate(&buffers, p.to.1))?;
    for subject in &mut subjects {
        if p.to.1 != CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED {
            t.go_on(subject.check(t, "a migrated buffer"))?;
        }
        subject.model_mut().reverse();
        subject.buffer().write(t.queue(), subject.model())?;
        subject.check(t, "a migrated buffer after a write")?;
    }
    Ok(())
}
