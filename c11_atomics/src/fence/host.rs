//! The host as the peer of every work-item.

use super::{LINE, oracle};
use harness::prelude::*;
use std::sync::atomic::{Ordering, fence};

/// Plays `seat` as `pair.cl` does, with seq_cst fences, which are enough for any order on the other side.
pub fn play(
    counters: &Memory<u32>,
    messages: &Memory<u32>,
    [seat, peer]: [usize; 2],
    (rounds, salt): (usize, u32),
    patience: &mut u32,
) -> Vec<oracle::Sight> {
    let (counters, messages) = (counters.atomics_u32(), messages.atomics_u32());
    let (mine, theirs) = (&counters[seat * LINE], &counters[peer * LINE]);
    let play_round = |round: usize| {
        messages[seat * rounds + round].store(oracle::message(seat, round, rounds, salt), Ordering::Relaxed);
        fence(Ordering::SeqCst);
        mine.store(round as u32 + 1, Ordering::Relaxed);
        fence(Ordering::SeqCst);
        let seen = theirs.load(Ordering::Relaxed);
        fence(Ordering::SeqCst);
        let announced = (seen as usize).checked_sub(1).filter(|&index| index < rounds);
        let got = announced.map_or(0, |index| messages[peer * rounds + index].load(Ordering::Relaxed));
        while *patience > 0 && theirs.load(Ordering::Relaxed) as usize <= round {
            *patience -= 1;
        }
        [seen, got]
    };
    (0..rounds).map(play_round).collect()
}
