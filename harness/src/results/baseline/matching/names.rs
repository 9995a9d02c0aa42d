//! An index of whole names, in eight bytes for each.

use super::Texts;
use std::hash::{BuildHasher, RandomState};

#[derive(Default)]
pub struct Names {
    hasher: RandomState,
    /// Sorted. Each is the hash of a text in its upper half, and the text's number in its lower.
    keys: Vec<u64>,
}

impl Names {
    /// Indexes the texts with the numbers `ids`. Of equal texts the last counts, and `repeated` is told of each two
    /// that follow one another.
    pub fn new(texts: &Texts, ids: impl Iterator<Item = u32>, mut repeated: impl FnMut(u32, u32)) -> Self {
        let hasher = RandomState::new();
        let mut keys = Vec::from_iter(ids.map(|id| hasher.hash_one(texts.get(id)) << 32 | u64::from(id)));
        keys.sort_unstable();
        let mut kept = 0;
        for index in 0..keys.len() {
            let key = keys[index];
            let mut alike = keys[..kept].iter_mut().rev().take_while(|other| **other >> 32 == key >> 32);
            if let Some(earlier) = alike.find(|other| texts.get(**other as u32) == texts.get(key as u32)) {
                repeated(*earlier as u32, key as u32);
                *earlier = key;
            } else {
                keys[kept] = key;
                kept += 1;
            }
        }
        keys.truncate(kept);
        keys.shrink_to_fit();
        Self { hasher, keys }
    }

    pub fn find(&self, texts: &Texts, name: &str) -> Option<u32> {
        let hash = self.hasher.hash_one(name) << 32;
        let alike = self.keys[self.keys.partition_point(|&key| key < hash)..].iter();
        alike
            .take_while(|&key| key >> 32 == hash >> 32)
            .map(|&key| key as u32)
            .find(|&id| texts.get(id) == name)
    }
}
