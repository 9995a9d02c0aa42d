//! Where records go. Both kinds of log are files, so a supervisor can read them after their worker's death.

use super::entry::Record;
use crate::base::sys;
use std::{
    fs::File,
    io::{self, Write},
    sync::atomic::{Ordering, compiler_fence},
};

/// A ring has two halves, and forgets the older when the newer is full. One holds a few thousand calls.
const HALF: usize = 256 << 10;
/// Its header has three words: the bytes used in each half, and which half is the newer.
const HEADER: usize = 12;
const NEWER: usize = 2;
const RING: usize = HEADER + 2 * HALF;
/// A whole log ends here, so that a case that polls for ever does not fill the disk.
const MOST_BYTES: usize = 512 << 20;

/// How much a worker records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Depth {
    /// The latest calls of the running case, without data. It is cheap enough to be always on.
    Latest,
    /// Every call since the worker's start, with its data.
    Whole,
}

pub(super) enum Log {
    Ring(&'static mut [u8]),
    Whole { file: File, bytes: usize },
}

/// The records of a log, and whether some are missing.
pub(crate) type Records = (Vec<Record>, bool);

impl Log {
    pub fn in_memory() -> Self {
        Self::Ring(vec![0; RING].leak())
    }

    /// `file` is empty.
    pub fn in_file(mut file: File, depth: Depth) -> io::Result<Self> {
        if depth == Depth::Whole {
            return Ok(Self::Whole { file, bytes: 0 });
        }
        // Written, since a hole in a mapped file on a full disk would be a signal, and look like a crash.
        file.write_all(&vec![0; RING])?;
        Ok(Self::Ring(sys::map_for_good(&file, RING)?))
    }

    pub fn append(&mut self, record: &[u8]) {
        match self {
            Self::Whole { file, bytes } if *bytes < MOST_BYTES => {
                *bytes = file.write_all(record).map_or(MOST_BYTES, |()| *bytes + record.len());
            }
            Self::Ring(ring) if record.len() <= HALF => {
                if word(ring, word(ring, NEWER) % 2) + record.len() > HALF {
                    let turns = word(ring, NEWER) + 1;
                    set_word(ring, turns % 2, 0);
                    set_word(ring, NEWER, turns);
                }
                let half = word(ring, NEWER) % 2;
                let used = word(ring, half);
                ring[HEADER + half * HALF + used..][..record.len()].copy_from_slice(record);
                set_word(ring, half, used + record.len());
            }
            _ => {}
        }
    }

    /// Empties a ring.
    pub fn restart(&mut self) {
        if let Self::Ring(ring) = self {
            ring[..HEADER].fill(0);
        }
    }

    pub fn records(&self) -> Records {
        match self {
            Self::Ring(ring) => of_ring(ring),
            Self::Whole { file, .. } => read(file, Depth::Whole),
        }
    }
}

fn word(ring: &[u8], index: usize) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&ring[4 * index..][..4]) as usize
}

/// The process may die at any point, so a word is written after what it describes.
fn set_word(ring: &mut [u8], index: usize, value: usize) {
    compiler_fence(Ordering::SeqCst);
    ring[4 * index..][..4].copy_from_slice(&(value as u32).to_ne_bytes());
}

/// As many records as can be read: a faulty driver may have written over the rest.
fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Record> {
    std::iter::from_fn(move || {
        let (record, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(record)
    })
}

fn of_ring(ring: &[u8]) -> Records {
    let turns = word(ring, NEWER);
    let half = |half: usize| decode(&ring[HEADER + half * HALF..][..word(ring, half).min(HALF)]);
    (half((turns + 1) % 2).chain(half(turns % 2)).collect(), turns > 1)
}

/// What a worker has recorded in `file`.
pub(crate) fn read(file: &File, depth: Depth) -> Records {
    let len = file.metadata().map_or(0, |metadata| metadata.len() as usize);
    let mut bytes = vec![0; if depth == Depth::Latest { RING } else { len }];
    match (sys::read_at(file, &mut bytes, 0), depth) {
        (Err(_), _) => (Vec::new(), true),
        (Ok(()), Depth::Latest) => of_ring(&bytes),
        (Ok(()), Depth::Whole) => (decode(&bytes).collect(), len >= MOST_BYTES),
    }
}

#[cfg(test)]
mod tests {
    use super::{super::entry::Entry, *};

    fn fill(depth: Depth, count: u32) -> (Vec<u32>, bool) {
        let file = tempfile::tempfile().unwrap();
        let mut log = Log::in_file(file.try_clone().unwrap(), depth).unwrap();
        for thread in 0..count {
            let record = Record { thread, is_clean_up: false, entry: Entry::CallbackEnd };
            log.append(&postcard::to_allocvec(&record).unwrap());
        }
        let (records, has_gap) = read(&file, depth);
        (records.iter().map(|record| record.thread).collect(), has_gap)
    }

    #[test]
    fn a_ring_keeps_the_latest_records_in_order_and_tells_of_the_rest() {
        assert_eq!(fill(Depth::Latest, 70_000), ((0..70_000).collect(), false));
        let (kept, has_gap) = fill(Depth::Latest, 200_000);
        assert!(has_gap && kept.len() > 50_000 && kept.iter().copied().eq(kept[0]..200_000));
        assert_eq!(fill(Depth::Whole, 5), ((0..5).collect(), false));
    }
}
