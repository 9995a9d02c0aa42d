//! Whether racing loads and stores were whole and coherent.

use super::{ByValue, History};
use crate::op::Op;
use anyhow::{Result, bail, ensure};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Start,
    /// The index of the store among the calls.
    Store(usize),
    /// The value was written more than once.
    Several,
}

pub fn judge(history: &History) -> Result<()> {
    let History { number, calls, .. } = *history;
    let mut sources = ByValue::default();
    sources.reserve(calls.len());
    sources.insert(history.start, Source::Start);
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| call.op == Op::Store) {
        sources
            .entry(call.operand)
            .and_modify(|source| *source = Source::Several)
            .or_insert(Source::Store(index));
    }
    // What each thread has already written or seen, and so may not go back before.
    let (mut own_store, mut seen) = (None, Source::Start);
    for (index, call) in calls.iter().enumerate() {
        if index > 0 && calls[index - 1].row != call.row {
            (own_store, seen) = (None, Source::Start);
        }
        if call.op == Op::Store {
            (own_store, seen) = (Some(index), Source::Store(index));
            continue;
        }
        let loaded = || format!("thread {} loaded {}", call.row, number.show(call.returned));
        let Some(&source) = sources.get(&call.returned) else { bail!("{}, which nothing stored", loaded()) };
        let is_coherent = match (source, seen) {
            (Source::Several, _) => continue,
            (Source::Start, _) => seen == Source::Start,
            (Source::Store(store), _) if calls[store].row == call.row => {
                own_store == Some(store) && seen == source
            }
            (Source::Store(store), Source::Store(before)) => {
                calls[store].row != calls[before].row || store >= before
            }
            (Source::Store(_), _) => true,
        };
        ensure!(is_coherent, "{}, out of order with its own calls", loaded());
        seen = source;
    }
    let is_last = match sources.get(&history.end) {
        None => false,
        Some(Source::Several) => true,
        Some(Source::Start) => sources.len() == 1,
        Some(&Source::Store(store)) => calls[store + 1..]
            .iter()
            .take_while(|call| call.row == calls[store].row)
            .all(|call| call.op != Op::Store),
    };
    ensure!(is_last, "it ended as {}, which is no thread's last store", number.show(history.end));
    Ok(())
}
