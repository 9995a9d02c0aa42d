//! Creating buffers: every flag set, its queries, and a kernel's use of it.

use super::{BYTES_FAMILY, bytes_range, bytes_unit, stirred};
use crate::table::Row;
use harness::{kits::tracked::Backing, prelude::*};

pub const KERNEL_ACCESS: [Row<u64>; 4] = [
    Row("default", 0),
    Row("read_write", CL_MEM_READ_WRITE),
    Row("read_only", CL_MEM_READ_ONLY),
    Row("write_only", CL_MEM_WRITE_ONLY),
];
pub const HOST_ACCESS: [Row<u64>; 4] = [
    Row("default", 0),
    Row("read_only", CL_MEM_HOST_READ_ONLY),
    Row("write_only", CL_MEM_HOST_WRITE_ONLY),
    Row("none", CL_MEM_HOST_NO_ACCESS),
];

params! {
    struct P { backing: Backing, kernel: Row<u64> = KERNEL_ACCESS, host: Row<u64> = HOST_ACCESS, size: usize = [1, 255, 4096, 4099] }
}
pub const LISTS: [Row<&[u64]>; 2] = [Row("null", &[]), Row("empty", &[0])];
params! { struct Properties { list: Row<&'static [u64]> = LISTS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "buffer_create",
            "A buffer holds its initial bytes, describes itself, and serves a kernel as its flags allow.",
        )
        .spec("OpenCL_API#clCreateBuffer")
        .keep(|p| p.backing != Backing::Sub)
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|_| 2)
        .wimpy_pairs()
        .run(create);
    suite
        .test::<Properties>(
            "buffer_properties",
            "A buffer gives back the list of properties that it was made with.",
        )
        .spec("OpenCL_API#mem-info-table")
        .needs(|_| Need::opencl(3, 0))
        .run(|t, p| {
            let buffer = Buffer::<u8>::with_properties(t.context(), p.list.1, CL_MEM_READ_WRITE, 67)?;
            t.expect_answer("CL_MEM_PROPERTIES", buffer.info_vec(CL_MEM_PROPERTIES), p.list.1.to_vec())?;
            let bytes = t.rng().vec(67);
            buffer.write(t.queue(), &bytes)?;
            t.expect_slice("the buffer", &buffer.read(t.queue())?, &bytes)
        });
}

/// What a buffer must say about itself.
pub struct Description<'a> {
    pub flags: u64,
    pub host: usize,
    /// The parent, and the origin in it.
    pub parent: Option<(&'a Buffer<u8>, usize)>,
}

pub fn expect_described(t: &Ctx, buffer: &Buffer<u8>, expected: Description) -> Result<()> {
    let (parent, origin) = expected.parent.map_or((0, 0), |(parent, origin)| (parent.raw() as usize, origin));
    t.expect_answer("CL_MEM_TYPE", buffer.info(CL_MEM_TYPE), CL_MEM_OBJECT_BUFFER)?;
    t.expect_answer("CL_MEM_SIZE", buffer.info(CL_MEM_SIZE), buffer.len())?;
    t.expect_answer("CL_MEM_CONTEXT", buffer.info(CL_MEM_CONTEXT), t.context().raw() as usize)?;
    t.expect_answer("CL_MEM_HOST_PTR", buffer.info(CL_MEM_HOST_PTR), expected.host)?;
    t.expect_answer("CL_MEM_ASSOCIATED_MEMOBJECT", buffer.info(CL_MEM_ASSOCIATED_MEMOBJECT), parent)?;
    t.expect_answer("CL_MEM_OFFSET", buffer.info(CL_MEM_OFFSET), origin)?;
    t.expect_answer("CL_MEM_FLAGS", buffer.info(CL_MEM_FLAGS).map(spelled_out), spelled_out(expected.flags))
}

/// A driver may report the default access or leave it out.
pub fn spelled_out(flags: u64) -> u64 {
    if flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) == 0 { flags | CL_MEM_READ_WRITE } else { flags }
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let flags = p.kernel.1 | p.host.1;
    let mut subject = p.backing.track_with(t, flags, p.size)?;
    let host = subject.host().map_or(0, |host| host.ptr().address());
    expect_described(
        t,
        subject.buffer(),
        Description { flags: flags | p.backing.flags(), host, parent: None },
    )?;
    subject.check_by_copy(t, "the initial bytes")?;
    let (kernel, mut other) = (t.kernel()?, Backing::Sub.track(t, p.size)?);
    if p.kernel.1 != CL_MEM_WRITE_ONLY {
        t.launch(&kernel, &bytes_range(p.size), &[other.buffer(), subject.buffer(), &1_u8])?;
        other.put(0, &stirred(subject.model(), 1));
        t.go_on(other.check(t, "what a kernel read"))?;
        other = Backing::Sub.track(t, p.size)?;
    }
    if p.kernel.1 != CL_MEM_READ_ONLY {
        t.launch(&kernel, &bytes_range(p.size), &[subject.buffer(), other.buffer(), &2_u8])?;
        subject.put(0, &stirred(other.model(), 2));
        subject.check_by_copy(t, "what a kernel wrote")?;
    }
    if flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0 {
        let bytes = t.rng().vec(p.size);
        subject.buffer().write(t.queue(), &bytes)?;
        subject.put(0, &bytes);
        subject.check_by_copy(t, "what the host wrote")?;
    }
    if flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0 {
        subject.check(t, "what the host read")?;
    }
    Ok(())
}
