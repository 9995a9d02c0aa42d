//! What two peers may have seen of each other.

use anyhow::{Result, ensure};

/// One round of one peer: the other's counter, and the message that it announced.
pub type Sight = [u32; 2];

/// The message of `seat` in `round`.
pub fn message(seat: usize, round: usize, rounds: usize, salt: u32) -> u32 {
    ((seat * rounds + round) as u32).wrapping_mul(salt)
}

/// Release and acquire: a counter never goes back, and the message that it announces is there.
pub fn messages(log: &[Sight], peer: usize, salt: u32) -> Result<()> {
    let mut before = 0;
    for (round, &[seen, got]) in log.iter().enumerate() {
        ensure!(
            seen as usize <= log.len(),
            "in round {round} the peer's counter was {seen}, which it never stored"
        );
        ensure!(seen >= before, "in round {round} the peer's counter went back from {before} to {seen}");
        if seen > 0 {
            let sent = message(peer, seen as usize - 1, log.len(), salt);
            ensure!(
                got == sent,
                "in round {round} message {seen} was announced, but read {got:#x}, not {sent:#x}"
            );
        }
        before = seen;
    }
    Ok(())
}

/// Sequential consistency: with a fence between store and load, two rounds cannot each miss the other's store.
pub fn total_order(log: &[Sight], peer_log: &[Sight]) -> Result<()> {
    for (round, &[seen, _]) in log.iter().enumerate() {
        // The first of the peer's rounds that this one missed is the likeliest to have missed this one.
        ensure!(
            peer_log.get(seen as usize).is_none_or(|&[peer_saw, _]| peer_saw as usize > round),
            "its round {round} and the peer's round {seen} each missed the other's store, across seq_cst fences"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_message_and_an_impossible_counter_are_found() {
        let passes = |log: [Sight; 2]| messages(&log, 1, 10).is_ok();
        assert!(passes([[0, 0], [2, 30]]) && passes([[1, 20], [1, 20]]));
        assert!(!passes([[0, 0], [2, 20]]) && !passes([[2, 30], [1, 20]]) && !passes([[0, 0], [3, 40]]));
    }

    #[test]
    fn store_buffering_is_found_and_every_interleaving_is_not() {
        let passes = |a: [u32; 2], b: [u32; 2]| total_order(&a.map(|n| [n, 0]), &b.map(|n| [n, 0])).is_ok();
        assert!(passes([0, 0], [2, 2]) && passes([1, 2], [1, 2]) && passes([0, 1], [1, 2]));
        assert!(!passes([0, 2], [0, 2]) && !passes([1, 1], [1, 1]));
    }
}
