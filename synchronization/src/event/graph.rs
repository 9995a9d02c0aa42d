//! Random graphs of commands over several queues, let go one user event at a time.

use super::{
    job::Job,
    mode::Mode,
    rig::{self, Rig},
};
use harness::{
    kits::{command::Command, hold::Stage},
    prelude::*,
};

params! {
    struct P {
        queue: Mode = [Mode::InOrder, Mode::OutOfOrder],
        queues: usize = [1, 2, 4],
        graph: Sample = Sample::first(30),
    }
}

const NODES: usize = 32;
const GATES: usize = 3;
const COMMANDS: [Command; 10] = [
    Command::Kernel,
    Command::Kernel,
    Command::Copy,
    Command::CopyRect,
    Command::Write,
    Command::Fill,
    Command::Read,
    Command::Marker,
    Command::Marker,
    Command::Barrier,
];

struct Node {
    command: Command,
    queue: usize,
    /// The earlier nodes in the wait list.
    after: Vec<usize>,
    /// The user event in the wait list.
    gate: Option<usize>,
}

pub fn register(suite: &mut Suite) {
    rig::test::<P>(
        suite,
        "event_graph",
        "In a random graph of commands, none starts before all that it depends on.",
    )
    .also_checks(&[
        "OpenCL_API#_execution_model",
        "OpenCL_API#execution-model-sync",
        "OpenCL_API#clEnqueueMarkerWithWaitList",
        "OpenCL_API#clEnqueueBarrierWithWaitList",
        "OpenCL_API#_host_side_and_device_side_commands",
    ])
    .needs(|p| p.queue.needs())
    .also_wimpy(|p| p.graph.0 < 3)
    .cost(|_| 20)
    .run(run);
}

fn draw(rng: &mut Rng, queues: usize) -> Vec<Node> {
    let node = |index: usize| {
        let mut after = Vec::from_iter((0..rng.pick(&[0, 0, 1, 1, 3]).min(index)).map(|_| rng.below(index)));
        after.sort();
        after.dedup();
        // Early commands get the early user events, so that each event frees some.
        let gate = rng.chance(0.2).then(|| rng.range(0..=index * GATES / NODES));
        Node { command: rng.pick(&COMMANDS), queue: rng.below(queues), after, gate }
    };
    (0..NODES).map(node).collect()
}

/// For each node, a bit per node that must be complete before it starts.
fn ancestors(nodes: &[Node], in_order: bool) -> Vec<u64> {
    let mut all: Vec<u64> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let has_no_list = node.after.is_empty() && node.gate.is_none();
        let collects = has_no_list && matches!(node.command, Command::Marker | Command::Barrier);
        let precedes = |&earlier: &usize| {
            let is_implied = in_order || collects || nodes[earlier].command == Command::Barrier;
            node.after.contains(&earlier) || (nodes[earlier].queue == node.queue && is_implied)
        };
        all.push((0..index).filter(precedes).fold(0, |bits, earlier| bits | 1 << earlier | all[earlier]));
    }
    all
}

/// The nodes that cannot start while the user events from `gate` on are unset.
fn held(nodes: &[Node], ancestors: &[u64], gate: usize) -> Vec<usize> {
    let gated: u64 =
        (0..nodes.len()).filter(|&index| nodes[index].gate >= Some(gate)).map(|index| 1 << index).sum();
    (0..nodes.len()).filter(|&index| (ancestors[index] | 1 << index) & gated != 0).collect()
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let (rig, mut rng) = (Rig::new(t)?, t.rng());
    let nodes = draw(&mut rng, p.queues);
    let ancestors = ancestors(&nodes, p.queue == Mode::InOrder);
    let describe = |(index, node): (usize, &Node)| {
        let gate = node.gate.map_or(String::new(), |gate| format!(" and user event {gate}"));
        format!("{index}: {} on queue {} after {:?}{gate}", node.command, node.queue, node.after)
    };
    let queues = (0..p.queues).map(|_| rig.queue(p.queue)).collect::<Result<Vec<_>, _>>()?;
    let mut jobs: Vec<Job> = Vec::new();
    for (node, bits) in nodes.iter().zip(&ancestors) {
        let feeds = |&earlier: &usize| {
            bits >> earlier & 1 == 1 && nodes[earlier].command.target() == node.command.source()
        };
        let job = Job::new(&rig, node.command, (0..jobs.len()).rfind(feeds).map(|earlier| &jobs[earlier]))?;
        jobs.push(job);
    }
    let gates = (0..GATES).map(|_| rig.gate()).collect::<Result<Vec<_>, _>>()?;
    for (node, job) in nodes.iter().zip(&jobs) {
        let list = node
            .after
            .iter()
            .map(|&earlier| jobs[earlier].event())
            .chain(node.gate.map(|gate| &*gates[gate]));
        job.send(queues[node.queue].enqueue().after(&Vec::from_iter(list)))?;
    }
    let stage = |(index, gate)| Stage {
        gate,
        held: held(&nodes, &ancestors, index).iter().map(|&node| &jobs[node]).collect(),
    };
    let stages = Vec::from_iter(gates.iter().enumerate().map(stage));
    let follow = || {
        rig.hold(&Vec::from_iter(queues.iter().map(|queue| &**queue))).release_in_turn(&stages, || Ok(()))?;
        queues.iter().try_for_each(|queue| queue.finish())?;
        jobs.iter()
            .enumerate()
            .try_for_each(|(index, job)| job.verify(&rig).with_context(|| format!("command {index}")))
            // The kind of command is drawn at random, so it must not name the finding.
            .named("the effect of a command")
    };
    follow()
        .inspect_err(|_| t.note("graph", Vec::from_iter(nodes.iter().enumerate().map(describe)).join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A held copy, then `middle` with this wait list, then another copy; and a copy on a second queue.
    fn held_by(middle: Command, after: &[usize], in_order: bool) -> Vec<usize> {
        let node = |command, queue, after: &[usize], gate| Node { command, queue, after: after.into(), gate };
        let nodes = [
            node(Command::Copy, 1, &[], None),
            node(Command::Copy, 0, &[], Some(0)),
            node(middle, 0, after, None),
            node(Command::Copy, 0, &[], None),
        ];
        assert!(held(&nodes, &ancestors(&nodes, in_order), 1).is_empty());
        held(&nodes, &ancestors(&nodes, in_order), 0)
    }

    #[test]
    fn only_what_the_specification_orders_is_held() {
        assert_eq!(held_by(Command::Copy, &[], true), [1, 2, 3]);
        assert_eq!(held_by(Command::Copy, &[], false), [1]);
        assert_eq!(held_by(Command::Copy, &[1], false), [1, 2]);
        assert_eq!(held_by(Command::Marker, &[], false), [1, 2]);
        assert_eq!(held_by(Command::Barrier, &[], false), [1, 2, 3]);
        assert_eq!(held_by(Command::Barrier, &[1], false), [1, 2, 3]);
        assert_eq!(held_by(Command::Barrier, &[0], false), [1]);
    }
}
