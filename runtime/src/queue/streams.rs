//! Long runs of commands whose results show their order, with no wait on the host between them.

use crate::buffer::{BYTES_FAMILY, bytes_range, bytes_unit, stirred};
use harness::{cl::Enqueued, kits::tracked::Backing, prelude::*};

params! { struct Queues { queues: usize = [1, 2, 4, 8], shared: bool, flushed: bool } }

axis! { enum Alias { Parent = "parent", Overlapping = "overlapping" } }
axis! { enum Writer { Kernel = "kernel", Copy = "copy", Fill = "fill", Write = "write" } }
params! { struct Dependency { alias: Alias, writer: Writer, backing: Backing = [Backing::Device, Backing::Used] } }

axis! { enum Target { Host = "host", Mapped = "mapped" } }
params! { struct Transfers { to: Target, queues: usize = [1, 2] } }

const LEN: usize = 251;
const ROUNDS: u8 = 24;
const SPEC: &str = "OpenCL_API#_command_queues";

pub fn register(suite: &mut Suite) {
    suite
        .test::<Queues>("multi_queue", "Queues step buffers of their own, or pass one round by events.")
        .spec(SPEC)
        .also_checks(&["OpenCL_API#shared-opencl-objects"])
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .wimpy_pairs()
        .run(multi_queue);
    suite
        .test::<Dependency>(
            "memory_dependency",
            "Commands of one queue stay in order when they reach the same bytes through different buffers.",
        )
        .spec(SPEC)
        .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .wimpy_pairs()
        .run(dependency);
    suite
        .test::<Transfers>(
            "async_transfer",
            "Reads that alternate with kernels each bring the result of their own round.",
        )
        .spec(SPEC)
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .wimpy_pairs()
        .run(transfers);
}

fn queues(t: &Ctx, count: usize) -> Result<Vec<Queue>> {
    (0..count).map(|_| Ok(Queue::new(t.context(), 0)?)).collect()
}

/// Enqueues one step from a buffer to another, or to itself.
fn step<'q>(
    queue: &'q Queue,
    kernel: &Kernel,
    after: Option<&'q Event>,
    [to, from]: [&Buffer<u8>; 2],
    salt: u8,
) -> Result<Enqueued<'q>> {
    kernel.set_args(&[to, from, &salt])?;
    Ok(queue.enqueue().after(after.as_slice()).kernel(kernel, &bytes_range(to.len()))?)
}

fn multi_queue(t: &Ctx, p: Queues) -> Result<()> {
    let (kernel, queues) = (t.kernel()?, queues(t, p.queues)?);
    let pair = |_| Ok((Backing::Copied.track(t, LEN)?, Buffer::new(t.context(), CL_MEM_READ_WRITE, LEN)?));
    let mut pairs = (0..if p.shared { 1 } else { p.queues }).map(pair).collect::<Result<Vec<_>>>()?;
    let mut last = None;
    for (salt, (index, queue)) in (0..ROUNDS * 2).zip(queues.iter().enumerate().cycle()) {
        let (subject, scratch) = &mut pairs[if p.shared { 0 } else { index }];
        step(queue, &kernel, last.as_ref().filter(|_| p.shared), [scratch, subject.buffer()], salt)?;
        last = Some(queue.enqueue().copy((scratch, 0), (subject.buffer(), 0), LEN)?.event());
        let stepped = stirred(subject.model(), salt);
        subject.put(0, &stepped);
        if p.flushed {
            queue.flush()?;
        }
    }
    queues.iter().try_for_each(Queue::flush)?;
    queues.iter().try_for_each(Queue::finish)?;
    pairs.iter().try_for_each(|(subject, _)| subject.check(t, "a buffer"))
}

fn dependency(t: &Ctx, p: Dependency) -> Result<()> {
    let (kernel, queue, align) = (t.kernel()?, t.queue(), t.caps().base_align.max(64));
    let mut parent = p.backing.track(t, 4 * align)?;
    let (inner, window) = (parent.buffer().sub(0, align, 2 * align)?, align..3 * align);
    let outer = if p.alias == Alias::Parent {
        parent.buffer().clone()
    } else {
        parent.buffer().sub(0, 0, 2 * align)?
    };
    let fresh = t.rng().vec::<u8>(align);
    let (host, staging) =
        (Memory::host(t.context(), &fresh), Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &fresh)?);
    for salt in 0..ROUNDS {
        // Every round writes other bytes, so that none hides a mistake of the round before.
        let (at, len, model) = (usize::from(salt) * 2, 3, parent.model_mut());
        let (target, command) = (&mut model[window.clone()], queue.enqueue().with_event(false));
        let written = match p.writer {
            Writer::Kernel => {
                step(queue, &kernel, None, [&inner, &inner], !salt).map(|_| (0, stirred(target, !salt)))?
            }
            Writer::Copy => {
                command.copy((&staging, at), (&inner, at), len).map(|_| (at, fresh[at..][..len].into()))?
            }
            Writer::Fill => command.fill(&inner, &[salt], at, len).map(|_| (at, vec![salt; len]))?,
            Writer::Write => command
                .write(&inner, at, &host.slice(at..at + len))
                .map(|_| (at, fresh[at..][..len].into()))?,
        };
        target[written.0..][..written.1.len()].copy_from_slice(&written.1);
        step(queue, &kernel, None, [&outer, &outer], salt)?;
        let stepped = stirred(&model[..outer.len()], salt);
        model[..outer.len()].copy_from_slice(&stepped);
    }
    parent.check(t, "the parent")
}

fn transfers(t: &Ctx, p: Transfers) -> Result<()> {
    let (kernel, queues) = (t.kernel()?, queues(t, p.queues)?);
    let (stepper, reader) = (&queues[0], &queues[p.queues - 1]);
    let subject = Backing::Device.track(t, LEN)?;
    let host = Memory::host(t.context(), &t.poison::<u8>(LEN * usize::from(ROUNDS)));
    let pin =
        (p.to == Target::Mapped).then(|| Buffer::over(t.context(), CL_MEM_READ_WRITE, &host)).transpose()?;
    let map = |pin| reader.enqueue().blocking(true).map(pin, CL_MAP_READ | CL_MAP_WRITE, 0, host.len());
    let mapping = pin.as_ref().map(map).transpose()?;
    let (mut values, mut expected, mut read) = (subject.model().to_vec(), Vec::new(), None);
    for salt in 0..ROUNDS {
        let stepped = step(stepper, &kernel, read.as_ref(), [subject.buffer(); 2], salt)?.event();
        let slot = host.slice(expected.len()..expected.len() + LEN);
        read = Some(reader.enqueue().after(&[&stepped]).read(subject.buffer(), 0, &slot)?.event());
        values = stirred(&values, salt);
        expected.extend(&values);
    }
    stepper.flush()?;
    reader.finish()?;
    let got = host.load();
    if let Some((mapping, _)) = mapping {
        reader.enqueue().unmap(mapping)?.wait()?;
    }
    t.expect_slice("the rounds", &got, &expected)
}
