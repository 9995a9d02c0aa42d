//! Whether racing loads and stores were whole and coherent.
//!
//! A thread meets stores, by making or loading them, in the object's modification order. There is such an
//! order if and only if what all threads met has no cycle, begins with the first value and ends with the last.

use super::{ByValue, History};
use crate::op::Op;
use anyhow::{Result, bail, ensure};

pub fn judge(history: &History) -> Result<()> {
    let History { scalar, calls, .. } = *history;
    // A store is known by the index of its call. A value that was written twice tells nothing.
    let start = calls.len();
    let mut stores = ByValue::default();
    stores.reserve(calls.len());
    stores.insert(history.start, Some(start));
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| call.op == Op::Store) {
        stores.entry(call.operand).and_modify(|store| *store = None).or_insert(Some(index));
    }
    let (mut edges, mut before) = (Vec::new(), start);
    for (index, call) in calls.iter().enumerate() {
        if index > 0 && calls[index - 1].row != call.row {
            before = start;
        }
        let loaded = || format!("thread {} loaded {}", call.row, scalar.show_bits(call.returned));
        let met = match stores.get(&call.returned) {
            _ if call.op == Op::Store => index,
            None => bail!("{}, which nothing stored", loaded()),
            Some(None) => continue,
            Some(&Some(store)) => store,
        };
        ensure!(met != start || before == start, "{}, after it had seen that replaced", loaded());
        let is_own_future = met > index && calls.get(met).is_some_and(|store| store.row == call.row);
        ensure!(!is_own_future, "{}, before it stored that itself", loaded());
        if met != before {
            edges.push((before, met));
        }
        before = met;
    }
    let is_last = match stores.get(&history.end) {
        None => false,
        Some(store) => edges.iter().all(|&(from, _)| Some(from) != *store),
    };
    ensure!(is_last, "it ended as {}, which cannot be the last store", scalar.show_bits(history.end));
    let cycles = in_cycles(edges, start);
    ensure!(cycles == 0, "its threads disagree about the order of {cycles} stores");
    Ok(())
}

/// How many nodes lie in or behind a cycle. Every node can be reached from `start`, the highest.
fn in_cycles(mut edges: Vec<(usize, usize)>, start: usize) -> usize {
    edges.sort_unstable();
    let mut waiting = vec![0_u32; start + 1];
    edges.iter().for_each(|&(_, to)| waiting[to] += 1);
    let mut ready = vec![start];
    while let Some(node) = ready.pop() {
        let first = edges.partition_point(|&(from, _)| from < node);
        for &(_, to) in edges[first..].iter().take_while(|&&(from, _)| from == node) {
            waiting[to] -= 1;
            ready.extend((waiting[to] == 0).then_some(to));
        }
    }
    waiting.iter().filter(|&&count| count > 0).count()
}
