//! Short commands far into a buffer, where an offset that is kept in too few bits shows.

use harness::{device::Caps, kits::tracked::Backing, prelude::*};

const LEN: usize = 67;

axis! {
    enum Command {
        Read = "read", Write = "write", CopyFrom = "copy_from", CopyTo = "copy_to", Fill = "fill", Map = "map",
        SubBuffer = "sub_buffer",
    }
}
params! { struct P { command: Command, offset_bits: u32 = [16, 24] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("buffer_far_offset", "A command beyond 64 KiB or 16 MiB acts on exactly its bytes.")
        .spec("OpenCL_API#clEnqueueReadBuffer")
        .needs(|p| {
            Need::asking("a buffer of just over 16 MiB", move |device| {
                Some((offset(p, device.caps) + 2 * LEN) as u64 <= device.caps.max_alloc_size)
            })
        })
        .cost(|p| 1 << (p.offset_bits - 16).min(6))
        .wimpy_pairs()
        .run(far);
}

fn offset(p: P, caps: &Caps) -> usize {
    (1 << p.offset_bits) + caps.base_align
}

fn far(t: &Ctx, p: P) -> Result<()> {
    let (offset, queue) = (offset(p, t.caps()), t.queue());
    let mut subject = Backing::Copied.track(t, offset + 2 * LEN)?;
    let (old, mut new) = (subject.model()[offset..][..LEN].to_vec(), t.rng().vec::<u8>(LEN));
    let (buffer, host) = (subject.buffer(), Memory::host(t.context(), &new));
    let other = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &new)?;
    match p.command {
        Command::Read => {
            queue.enqueue().read(buffer, offset, &host)?.wait()?;
            t.go_on(t.expect_slice("the bytes read", &host.load(), &old))?;
            new = old;
        }
        Command::CopyFrom => {
            queue.enqueue().copy((buffer, offset), (&other, 0), LEN)?.wait()?;
            t.go_on(t.expect_slice("the bytes copied", &other.read(queue)?, &old))?;
            new = old;
        }
        Command::Write => queue.enqueue().write(buffer, offset, &host)?.wait()?,
        Command::CopyTo => queue.enqueue().copy((&other, 0), (buffer, offset), LEN)?.wait()?,
        Command::Fill => {
            queue.enqueue().fill(buffer, &new[..1], offset, LEN)?.wait()?;
            new = vec![new[0]; LEN];
        }
        Command::Map => {
            let (mapping, _) =
                queue.enqueue().blocking(true).map(buffer, CL_MAP_READ | CL_MAP_WRITE, offset, LEN)?;
            let seen = mapping.load();
            mapping.store(0, &new);
            queue.enqueue().unmap(mapping)?.wait()?;
            t.go_on(t.expect_slice("the mapped bytes", &seen, &old))?;
        }
        Command::SubBuffer => {
            let sub = buffer.sub(0, offset, LEN)?;
            t.go_on(t.expect_slice("the sub-buffer", &sub.read(queue)?, &old))?;
            sub.write(queue, &new)?;
        }
    }
    subject.put(offset, &new);
    subject.check(t, "the buffer")
}
