//! The oracle: what went through a pipe, against what each team wrote or read.

use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;

pub type Bytes = Vec<u8>;

/// The packets of one call or reservation, by their index in it.
pub type Run = Vec<Bytes>;

/// Each team's runs in the order of its program.
pub type Moved = Vec<Vec<Run>>;

/// Whether the teams' runs can be interleaved into `sequence`, whose packets are in the pipe's order. Either side
/// may be what the driver gave; the other has no packet twice.
pub fn interleaves(teams: &Moved, sequence: &[Bytes]) -> Result<()> {
    let mut places = HashMap::new();
    for (place, packet) in sequence.iter().enumerate() {
        if let Some(first) = places.insert(packet, place) {
            bail!("a packet is repeated: {packet:02x?} is at places {first} and {place} of the pipe");
        }
    }
    let mut is_taken = vec![false; sequence.len()];
    for (team, runs) in teams.iter().enumerate() {
        let mut end = 0;
        for (round, run) in runs.iter().enumerate() {
            for (index, packet) in run.iter().enumerate() {
                let it = || format!("packet {index} of run {round} of team {team}");
                let place = *places.get(packet).with_context(|| {
                    format!("a packet is lost or changed: {}, {packet:02x?}, is not among the pipe's", it())
                })?;
                ensure!(!is_taken[place], "a packet is repeated: {} was moved twice", it());
                ensure!(
                    index == 0 || place == end,
                    "a reservation is torn: {} is at {place}, not {end}",
                    it()
                );
                ensure!(place >= end, "packets are out of order: {} is before that team's earlier run", it());
                (is_taken[place], end) = (true, place + 1);
            }
        }
    }
    match is_taken.iter().position(|is_taken| !is_taken) {
        Some(place) => bail!("a packet is left over: no team moved that at place {place} of the pipe"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_interleaving_of_whole_runs_will_do() {
        let packets = |numbers: &[u8]| Vec::from_iter(numbers.iter().map(|&number| vec![number]));
        let teams = vec![vec![packets(&[1, 2]), packets(&[3])], vec![packets(&[4, 5])]];
        let verdict = |sequence: &[u8]| interleaves(&teams, &packets(sequence)).map_err(|it| it.to_string());
        assert_eq!([verdict(&[1, 2, 4, 5, 3]), verdict(&[4, 5, 1, 2, 3])], [Ok(()), Ok(())]);
        for (sequence, fault) in [
            (&[1, 4, 5, 2, 3][..], "torn"),
            (&[2, 1, 3, 4, 5], "torn"),
            (&[3, 1, 2, 4, 5], "out of order"),
            (&[1, 2, 3, 4, 6], "lost or changed"),
            (&[1, 2, 3, 4, 5, 5], "repeated"),
            (&[1, 2, 3, 4, 5, 6], "left over"),
        ] {
            assert!(verdict(sequence).unwrap_err().contains(fault), "{sequence:?}");
        }
        let twice = interleaves(&vec![vec![packets(&[1])]; 2], &packets(&[1]));
        assert!(twice.unwrap_err().to_string().contains("moved twice"));
    }
}
