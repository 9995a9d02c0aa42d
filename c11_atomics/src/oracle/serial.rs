//! Whether racing read-modify-writes happened one at a time.
//!
//! Each call leads from the value that it returned to the value that it must have left. A serial order is a
//! walk from the first value to the last that takes every such edge once. By Euler's theorem there is one if
//! and only if each value is entered as often as it is left, and all are connected.

use super::{ByValue, History};
use anyhow::{Result, bail, ensure};

struct Node {
    value: u64,
    entered: u32,
    left: u32,
    /// Where the last edge that left here goes.
    next: usize,
    /// Toward the root of this node's connected part.
    parent: usize,
}

struct Graph {
    nodes: Vec<Node>,
    ids: ByValue<usize>,
}

impl Graph {
    fn node(&mut self, value: u64) -> usize {
        *self.ids.entry(value).or_insert_with(|| {
            let id = self.nodes.len();
            self.nodes.push(Node { value, entered: 0, left: 0, next: id, parent: id });
            id
        })
    }

    fn root(&mut self, mut id: usize) -> usize {
        while self.nodes[id].parent != id {
            self.nodes[id].parent = self.nodes[self.nodes[id].parent].parent;
            id = self.nodes[id].parent;
        }
        id
    }

    fn join(&mut self, from: usize, to: usize) {
        self.nodes[from].left += 1;
        self.nodes[from].next = to;
        self.nodes[to].entered += 1;
        let (a, b) = (self.root(from), self.root(to));
        self.nodes[a.max(b)].parent = a.min(b);
    }
}

pub fn judge(history: &History) -> Result<()> {
    let History { scalar, calls, .. } = *history;
    let room = calls.len() + 2;
    let mut graph = Graph { nodes: Vec::with_capacity(room), ids: ByValue::default() };
    graph.ids.reserve(room);
    let (start, end) = (graph.node(history.start), graph.node(history.end));
    let edges = Vec::from_iter(calls.iter().map(|call| {
        let from = graph.node(call.returned);
        let to = graph.node(call.op.apply(scalar, call.returned, call.operand));
        if from != to {
            graph.join(from, to);
        }
        (from, to)
    }));
    graph.nodes[start].entered += 1;
    graph.nodes[end].left += 1;
    let mut uneven = graph.nodes.iter().filter(|node| node.left > node.entered);
    if let Some(node) = uneven.next() {
        bail!(
            "no serial order explains its {} calls: {} was replaced or left at the end {} time(s), but written \
             {} time(s); {} more values are like it",
            calls.len(),
            scalar.show_bits(node.value),
            node.left,
            node.entered,
            uneven.count()
        );
    }
    for (call, &(from, _)) in calls.iter().zip(&edges) {
        let was_held = graph.root(from) == start;
        ensure!(was_held, "thread {} got {}, which it never held", call.row, scalar.show_bits(call.returned));
    }
    if graph.nodes.iter().any(|node| node.left > 1) {
        return Ok(());
    }

    // No value came twice, so there is only one order, and it must agree with each thread's own.
    let (mut position, mut at) = (vec![0; graph.nodes.len()], start);
    for count in 1..position.len() {
        at = graph.nodes[at].next;
        position[at] = count;
    }
    for (calls, edges) in calls.windows(2).zip(edges.windows(2)) {
        ensure!(
            calls[0].row != calls[1].row || position[edges[0].1] <= position[edges[1].0],
            "thread {} got {}, which its own call before had seen replaced",
            calls[1].row,
            scalar.show_bits(calls[1].returned)
        );
    }
    Ok(())
}
