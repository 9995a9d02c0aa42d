//! Large buffers and large host areas. No case holds more than 256 MiB on the host and the device together.

use harness::{
    cl::Pitched,
    kits::tracked::{gather, scatter},
    prelude::*,
};

const MIB: usize = 1 << 20;

axis! { enum Way { Fill = "fill", Write = "write", Copy = "copy", Map = "map" } }
params! { struct Large { by: Way } }
params! { struct Area { pinned: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Large>("buffer_large", "One command changes nearly all of a 48 MiB buffer.")
        .spec("OpenCL_API#clCreateBuffer")
        .needs(|_| room())
        .cost(|_| 200)
        .run(large);
    suite
        .test::<Area>(
            "buffer_rect_large_pitch",
            "Rows go to and from a 64 MiB host area, plain or mapped from a buffer.",
        )
        .spec("OpenCL_API#clEnqueueReadBufferRect")
        .needs(|_| room())
        .cost(|_| 150)
        .run(area);
}

fn room() -> Need {
    Need::asking("a buffer of 1 MiB", |device| Some(device.caps.max_alloc_size >= MIB as u64)).condition()
}

/// Words that tell their own index.
fn numbered(range: std::ops::Range<usize>) -> Vec<u32> {
    range.map(|index| (index as u32).wrapping_mul(0x9e37_79b1)).collect()
}

fn large(t: &Ctx, p: Large) -> Result<()> {
    const PIECE: usize = MIB / 4;
    /// The words at either end that the command must leave.
    const EDGE: usize = 32;
    let len = (48 * MIB).min(t.caps().max_alloc_size as usize) / MIB * PIECE;
    let (buffer, queue) = (Buffer::<u32>::new(t.context(), CL_MEM_READ_WRITE, len)?, t.queue());
    let (edge, inner) = (t.rng().u32(), EDGE..len - EDGE);
    for end in [0, len - EDGE] {
        queue.enqueue().fill(&buffer, &[edge], end, EDGE)?;
    }
    match p.by {
        Way::Fill => queue.enqueue().fill(&buffer, &[!edge; 32], EDGE, inner.len())?.wait()?,
        Way::Write => {
            let from = Memory::host(t.context(), &numbered(inner));
            queue.enqueue().write(&buffer, EDGE, &from)?.wait()?;
        }
        Way::Copy => {
            let from = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &numbered(inner))?;
            queue.enqueue().copy((&from, 0), (&buffer, EDGE), from.len())?.wait()?;
        }
        Way::Map => {
            let (mapping, _) =
                queue.enqueue().blocking(true).map(&buffer, CL_MAP_WRITE, EDGE, inner.len())?;
            mapping.store(0, &numbered(inner));
            queue.enqueue().unmap(mapping)?.wait()?;
        }
    }
    t.still_alive();
    let got = buffer.read(queue)?;
    let ends = [&got[..EDGE], &got[len - EDGE..]].concat();
    t.go_on(t.expect_slice("the words at both ends", &ends, &[edge; 2 * EDGE]))?;
    for (start, piece) in (EDGE..).step_by(PIECE).zip(got[EDGE..len - EDGE].chunks(PIECE)) {
        let expected =
            if p.by == Way::Fill { vec![!edge; piece.len()] } else { numbered(start..start + piece.len()) };
        t.expect_slice(&format!("the words: from {start} on"), piece, &expected)?;
    }
    Ok(())
}

fn area(t: &Ctx, p: Area) -> Result<()> {
    let (len, queue) = ((64 * MIB).min(t.caps().max_alloc_size as usize), t.queue());
    let (region, packed) = ([1021, 8, 4], Pitched::default());
    let spread = Pitched { origin: [5, 0, 0], pitches: [len / 32, len / 4] };
    let host = Memory::host(t.context(), &vec![0_u8; len]);
    let pin = p.pinned.then(|| Buffer::over(t.context(), CL_MEM_READ_WRITE, &host)).transpose()?;
    let map = |pin| queue.enqueue().blocking(true).map(pin, CL_MAP_READ | CL_MAP_WRITE, 0, len);
    let mapping = pin.as_ref().map(map).transpose()?;
    let bytes = t.rng().vec::<u8>(region.iter().product());
    let from = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &bytes)?;
    let back = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &t.poison(bytes.len()))?;
    queue.enqueue().read_rect((&from, packed), (&host.ptr(), spread), region)?.wait()?;
    queue.enqueue().write_rect((&back, packed), (&host.ptr(), spread), region)?.wait()?;
    let mut got = host.load();
    if let Some((mapping, _)) = mapping {
        queue.enqueue().unmap(mapping)?.wait()?;
    }
    t.expect_slice("the rows on the host", &gather(&got, spread, region), &bytes)?;
    scatter(&mut got, spread, region, &vec![0; bytes.len()]);
    t.go_on(t.expect_eq(
        "the bytes changed between the rows",
        got.iter().filter(|&&byte| byte != 0).count(),
        0,
    ))?;
    t.expect_slice("the rows written back", &back.read(queue)?, &bytes)
}
