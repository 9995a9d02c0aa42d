//! The host and the devices fill one lock-free hash table.
//!
//! A node records its depth, which its inserter computes from the plain node that it found at the head. So a
//! head that becomes visible before its node does leaves a wrong depth.

use super::{
    overlap::{start, until_overlap, while_running},
    protocol::{ATOMIC_MEMORY, Protocol, shared},
};
use crate::{
    latitude::{USM_ORDER, open_in_usm},
    place::{Api, Place, by},
    probe::ITEMS,
    rig::{Devices, Rig},
};
use anyhow::ensure;
use harness::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Keys per inserter. The host has the first of them.
const KEYS: u32 = 10_000;
/// The name of the finding. How a race damages the table is a matter of chance.
const BROKEN: &str = "broken table";

/// A key, the link to the next node, and the length of the chain from here.
type Node = [u32; 3];

params! {
    struct P {
        memory: Place = ATOMIC_MEMORY,
        sync: Protocol = [Protocol::AcqRel, Protocol::SeqCst],
        bins: usize = [1, 29],
        devices: Devices,
    }
}

impl P {
    /// The orders of an exchange that succeeds, and of one that fails.
    fn orders(self) -> (Order, Order) {
        if self.sync == Protocol::SeqCst {
            (Order::SeqCst, Order::SeqCst)
        } else {
            (Order::AcqRel, Order::Acquire)
        }
    }

    fn unit(self) -> Unit {
        self.sync.unit(include_str!("hash_table.cl")).define("SWAP_ORDER", self.orders().0.cl())
    }
}

pub fn register(suite: &mut Suite, api: Api) {
    suite
        .test::<P>(
            by(api, "svm_fine_grain_memory_consistency", "usm_concurrent_atomics"),
            "A hash table filled by the host and kernels at once is whole.",
        )
        .spec(by(api, "OpenCL_API#memory-ordering-rules", crate::usm::KINDS))
        .keep(move |p| p.memory.api() == api && (p.devices == Devices::One || !p.memory.is_of_one_device()))
        .keep(|p| p.devices == Devices::One || p.bins > 1)
        .needs(|p| p.sync.needs(p.memory))
        .kernel(P::unit)
        .family("svm_fine_grain_memory_consistency")
        .exclusive()
        .cost(|p| p.devices.cost(40))
        .run(|t, p| {
            let rig = Rig::new(t, p.devices, &p.sync.needs(p.memory), &p.unit())?;
            until_overlap(t, |steps| fill(t, &rig, p, steps))
        });
}

fn fill(t: &Ctx, rig: &Rig, p: P, steps: u32) -> Result<bool> {
    let capacity = KEYS * (rig.queues.len() as u32 + 1);
    let share = |values: &[u32]| shared(rig.queue(0), p.memory, values);
    let (heads, nodes) = (share(&vec![0; p.bins])?, share(&t.poison(3 * capacity as usize))?);
    let (used, begun, kernel) = (share(&[0])?, share(&[0])?, rig.kernel("test")?);
    let launch = |(device, queue): (u32, _)| {
        let (bins, first) = (p.bins as u32, device * KEYS);
        let args: [&dyn Arg; 9] =
            [&heads.arg(), &bins, &nodes.arg(), &capacity, &used.arg(), &first, &KEYS, &begun.arg(), &steps];
        start(queue, &kernel, &Range::new(&[ITEMS]), &args)
    };
    let running = (1..).zip(&rig.queues).map(launch).collect::<Result<Vec<_>>>()?;

    let counter = &used.atomics_u32()[0];
    while_running(&running, || counter.load(Relaxed) > 0)?;
    for key in 0..KEYS {
        let head = &heads.atomics_u32()[key as usize % p.bins];
        insert(head, nodes.atomics_u32().as_chunks().0, counter.fetch_add(1, Relaxed), key, p.orders())
            .named(BROKEN)?;
        p.sync.publish(&begun.atomics_u32()[0], 1);
    }
    running.iter().try_for_each(Event::wait)?;

    let nodes = nodes.cast::<Node>().load();
    t.expect_eq("the number of nodes taken", used.load()[0], capacity)?;
    open_in_usm(t, p.memory, USM_ORDER, t.check(is_whole(&heads.load(), &nodes)).named(BROKEN))?;
    // Nodes are numbered in the order in which they were taken.
    let changes = nodes.windows(2).filter(|pair| (pair[0][0] < KEYS) != (pair[1][0] < KEYS)).count();
    t.note("changes between host and device", changes);
    Ok(changes >= 2)
}

/// The host's version of the kernel's insertion.
fn insert(
    head: &AtomicU32,
    nodes: &[[AtomicU32; 3]],
    number: u32,
    key: u32,
    orders: (Order, Order),
) -> Result<()> {
    let node = |number: u32| nodes.get(number as usize).context("a shared counter or head names no node");
    let ([own_key, link, depth], mut next) = (node(number)?, head.load(orders.1.host()));
    own_key.store(key, Relaxed);
    loop {
        let below = if next == 0 { 0 } else { node(next - 1)?[2].load(Relaxed) };
        link.store(next, Relaxed);
        depth.store(below.wrapping_add(1), Relaxed);
        match head.compare_exchange(next, number + 1, orders.0.host(), orders.1.host()) {
            Ok(_) => return Ok(()),
            Err(now) => next = now,
        }
    }
}

/// Every key from 0 to the number of nodes is once in its own bin, and every depth is right.
fn is_whole(heads: &[u32], nodes: &[Node]) -> Result<()> {
    let mut keys = Vec::new();
    for (bin, &head) in heads.iter().enumerate() {
        let (mut link, mut depths) = (head, Vec::new());
        while link != 0 {
            let &[key, next, depth] = nodes.get(link as usize - 1).context("a link names no node")?;
            ensure!(keys.len() < nodes.len(), "the chains have a cycle or share nodes");
            ensure!(key as usize % heads.len() == bin, "a key is in the wrong bin");
            keys.push(key);
            depths.push(depth);
            link = next;
        }
        compare::equal(
            "the depths along a chain",
            &depths,
            &Vec::from_iter((1..=depths.len() as u32).rev()),
        )?;
    }
    Ok(compare::permutation("the keys in the table", &keys, &Vec::from_iter(0..nodes.len() as u32))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_node_a_stale_depth_and_a_broken_link_are_found() {
        let nodes = [[0, 0, 1], [1, 0, 1], [2, 1, 2]];
        let with_last = |last| is_whole(&[3, 2], &[nodes[0], nodes[1], last]).is_ok();
        assert!(with_last(nodes[2]));
        assert!(!with_last([2, 0, 1]), "the first node is lost");
        assert!(!with_last([2, 1, 1]), "the depth is stale");
        assert!(!with_last([2, 3, 2]), "the node links to itself");
        assert!(!with_last([2, 9, 2]), "the link leaves the table");
        assert!(is_whole(&[2, 3], &nodes).is_err(), "the bins are swapped");
    }
}
