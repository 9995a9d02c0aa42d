//! The order of the commands within a command buffer.
//!
//! No user event can hold one of them alone, so a slow kernel does: whatever does not wait overtakes it.

use super::{
    chain::{Chain, Link},
    operands::{between, poisoned, result, write},
    rig::{self, BYTES, Cells, SLOW, WORDS, range},
};
use harness::{
    kits::command::{Command, Medium},
    prelude::*,
};

const NODES: usize = 24;

params! { struct One { command: Command = Command::RECORDABLE, link: Link } }
params! { struct Graph { link: Link, graph: Sample = Sample::first(4) } }

pub fn register(suite: &mut Suite) {
    let about = "A recorded command waits for the one before it, and is waited for, by each kind of link.";
    rig::test(suite, "command_buffer_sync_point", about, |p: One| {
        p.command.needs_to_record() & p.link.needs()
    })
    .also_checks(&["OpenCL_API#clCommandBarrierWithWaitListKHR"])
    .also_wimpy(|p| p.link == Link::AmongOthers)
    .run(one);
    let about = "In a random graph of recorded kernels, each waits for both of those whose results it reads.";
    rig::test(suite, "command_buffer_graph", about, |p: Graph| p.link.needs()).cost(|_| 20).run(graph);
}

/// A slow kernel feeds a command that writes what the subject reads, or else what it writes. A last one reads that.
fn one(t: &Ctx, p: One) -> Result<()> {
    let outer = if p.command.uses(Medium::Svm) { Medium::Svm } else { Medium::Buffer };
    let (source, target) = (poisoned(t, p.command.source())?, poisoned(t, p.command.target())?);
    let (first, slowed, last) = (poisoned(t, outer)?, poisoned(t, outer)?, poisoned(t, outer)?);
    let (fed, medium) = match p.command.source() {
        Medium::Nothing => (&target, p.command.target()),
        medium => (&source, medium),
    };
    let copy = |medium, of_image| match medium {
        Medium::Image => of_image,
        Medium::Svm => Command::SvmCopy,
        _ => Command::Copy,
    };
    let operations = [
        between(t, Command::SlowKernel, [&first, &slowed], SLOW)?,
        between(t, copy(medium, Command::BufferToImage), [&slowed, fed], 0)?,
        between(t, p.command, [&source, &target], 0)?,
        between(t, copy(p.command.target(), Command::ImageToBuffer), [&target, &last], 0)?,
    ];
    let mut chain = Chain::new(t, p.link, 0)?;
    for operation in &operations {
        chain.push(|on| operation.record(on))?;
    }
    chain.rig.buffer.finalize()?;
    for _ in 0..2 {
        let bytes = t.rng().vec(BYTES);
        write(t, &first, &bytes)?;
        write(t, &target, &t.poison(BYTES))?;
        chain.rig.run()?;
        let expected = result(p.command, bytes);
        for object in [&target, &last] {
            t.expect_slice("the bytes that went down the chain", &object.read(t.queue())?, &expected)?;
        }
    }
    Ok(())
}

fn graph(t: &Ctx, p: Graph) -> Result<()> {
    let (mut rng, mut chain) = (t.rng(), Chain::new(t, p.link, 0)?);
    // The first cells are the input, and each node writes the next.
    let cells = (0..=NODES).map(|_| Cells::new(t)).collect::<Result<Vec<_>>>()?;
    let inputs = Vec::from_iter((1..=NODES).map(|node| [rng.below(node), rng.below(node)]));
    for (node, &[left, right]) in inputs.iter().enumerate() {
        let (kernel, steps) = (t.kernel_named("join")?, if rng.chance(0.25) { SLOW / 2 } else { 0 });
        kernel.set_args(&[&cells[left].buffer, &cells[right].buffer, &cells[node + 1].buffer, &steps])?;
        let mut earlier = Vec::from_iter([left, right].iter().filter_map(|input| input.checked_sub(1)));
        earlier.dedup();
        chain.push_after(&earlier, |on| on.kernel(&kernel, &range()))?;
    }
    chain.rig.buffer.finalize()?;
    for _ in 0..2 {
        let mut expected = vec![rng.vec::<u32>(WORDS)];
        rig::put(t, &cells[0].buffer, &expected[0])?;
        chain.rig.run()?;
        for (node, &[left, right]) in (1..).zip(&inputs) {
            let join =
                |(l, r): (&u32, &u32)| l.wrapping_mul(3).wrapping_add(r.wrapping_mul(5)).wrapping_add(1);
            expected.push(expected[left].iter().zip(&expected[right]).map(join).collect());
            let what = format!("the result of a node: {node}, of {left} and {right}");
            t.expect_slice(&what, &cells[node].buffer.read(t.queue())?, &expected[node])?;
        }
    }
    Ok(())
}
