//! Producers and consumers in successive kernels, with no wait on the host between them.

use super::{
    needs_pipes_in_kernels,
    order::interleaves,
    packet::Packet,
    rig::{Rig, with_ends},
};
use harness::{cl::Pipe, prelude::*};

const PACKETS: usize = 4096;
const STAGES: usize = 6;
/// So large that no pipe wraps round, which `pipe_wrap` tests.
const CAPACITY: usize = PACKETS * STAGES;

axis! {
    /// In `Released`, each stage has a new pipe, which is released as soon as the next stage is enqueued.
    enum Link { InOrder = "in_order", TwoQueues = "two_queues", OutOfOrder = "out_of_order", Released = "released" }
}

params! { struct P { link: Link } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("pipe_chain", "A kernel finds in a pipe all that the kernels before it wrote.")
        .spec("OpenCL_API#clCreatePipe")
        .needs(|p| needs_pipes_in_kernels() & Need::out_of_order_queues().when(p.link == Link::OutOfOrder))
        .kernel(|_| with_ends(Packet::usual(), include_str!("relay.cl")))
        .run(|t, p| run(t, p.link));
}

fn run(t: &Ctx, link: Link) -> Result<()> {
    let (packet, relay) = (Packet::usual(), t.kernel_named("relay")?);
    let new_pipe = || Pipe::new(t.context(), packet.size(), CAPACITY);
    let (mut rig, mut next, mut packets) =
        (Rig::new(t, packet, CAPACITY)?, new_pipe()?, packet.draw(&mut t.rng(), PACKETS));
    rig.fill(&packets)?;
    let (other, mut last) = (t.idle_queue(link == Link::OutOfOrder)?, None::<Event>);
    for stage in 0..STAGES {
        let queue = if link == Link::TwoQueues && stage % 2 == 0 { t.queue() } else { &other };
        let waits =
            Vec::from_iter(last.iter().filter(|_| matches!(link, Link::TwoQueues | Link::OutOfOrder)));
        relay.set_args(&[&rig.pipe, &next])?;
        last = Some(queue.enqueue().after(&waits).kernel(&relay, &Range::new(&[PACKETS]))?.event());
        queue.flush()?;
        std::mem::swap(&mut rig.pipe, &mut next);
        if link == Link::Released {
            next = new_pipe()?;
        }
    }
    last.iter().try_for_each(Event::wait)?;
    for packet in &mut packets {
        let w = bytemuck::pod_read_unaligned::<u32>(&packet[12..]) + STAGES as u32;
        packet[12..].copy_from_slice(&w.to_ne_bytes());
    }
    let in_any_order = packets.into_iter().map(|packet| vec![vec![packet]]).collect();
    t.check(interleaves(&in_any_order, &rig.drain(PACKETS + 1)?))
}
