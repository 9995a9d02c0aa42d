//! How many of the passes that race threads really had a race.

use super::text::counted;
use crate::base::{
    Label, Outcome, Status,
    outcome::{LIVE_CONTROL, OVERLAPPED},
};

/// Each note, with the passes that have it and what its `yes` means.
const KINDS: [(&str, &str, &str); 2] = [
    (OVERLAPPED, "that raced threads", "saw them overlap"),
    (LIVE_CONTROL, "with a control", "saw it show reordering"),
];

/// For each of [`KINDS`], the passes with that note, and those of them that say `yes`.
#[derive(Default)]
pub(super) struct Races([(usize, usize); 2]);

impl Races {
    pub fn add(&mut self, outcome: &Outcome) {
        for ((key, ..), (all, real)) in KINDS.iter().zip(&mut self.0) {
            if let Some(answer) = outcome.notes.get(*key).filter(|_| outcome.status == Status::Pass) {
                *all += 1;
                *real += usize::from(*answer == true.label());
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let counts = KINDS.iter().zip(self.0).filter(|(_, (all, _))| *all > 0);
        counts.map(|((_, which, what), (all, real))| {
            format!("Of {} {which}, {real} {what}", counted(all, "pass"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passes_with_the_note_are_counted() {
        let mut races = Races::default();
        assert_eq!(races.lines().count(), 0);
        for (status, key, answer) in [
            (Status::Pass, OVERLAPPED, "yes"),
            (Status::Pass, OVERLAPPED, "no"),
            (Status::Warn, OVERLAPPED, "yes"),
            (Status::Pass, LIVE_CONTROL, "no"),
            (Status::Pass, "other", "yes"),
        ] {
            races.add(&Outcome { notes: [(key.into(), answer.into())].into(), ..Outcome::new(status, "") });
        }
        assert_eq!(
            Vec::from_iter(races.lines()),
            [
                "Of 2 passes that raced threads, 1 saw them overlap",
                "Of 1 pass with a control, 0 saw it show reordering"
            ]
        );
    }
}
