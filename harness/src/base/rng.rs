//! Seeded random inputs. Values come from raw Mersenne Twister words, so a seed replays in every release.

use bytemuck::Pod;
use rand_mt::Mt;
use std::ops::RangeInclusive;

/// A 64-bit FNV-1a digest: the same on every machine and in every release.
pub fn digest(bytes: impl AsRef<[u8]>) -> u64 {
    let fnv = bytes.as_ref().iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    // FNV's low bits mix poorly, and callers sort and seed by them.
    (fnv ^ (fnv >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A stream of random values.
#[derive(Clone)]
pub struct Rng(Mt);

impl Rng {
    /// The stream that belongs to a seed and a name, and to nothing else.
    pub fn for_case(seed: u64, name: &str) -> Self {
        let name = digest(name);
        Self(Mt::new_with_key([seed as u32, (seed >> 32) as u32, name as u32, (name >> 32) as u32]))
    }

    pub fn u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    pub fn u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A value in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "no value lies below 0");
        ((u128::from(self.u64()) * bound as u128) >> 64) as usize
    }

    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        f64::from(self.u32()) < probability * 4_294_967_296.0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// `len` values of random bits.
    pub fn vec<T: Pod>(&mut self, len: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); len];
        rand::Rng::fill_bytes(&mut self.0, bytemuck::cast_slice_mut(&mut values));
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_depends_on_the_seed_and_the_name_only() {
        let first = |seed, name| Rng::for_case(seed, name).vec::<u32>(4);
        assert_eq!(first(0, "a.b"), first(0, "a.b"));
        assert_ne!(first(0, "a.b"), first(1 << 40, "a.b"));
        assert_ne!(first(0, "a.b"), first(0, "a.c"));
    }

    #[test]
    fn a_range_reaches_both_ends_and_no_further() {
        let mut rng = Rng::for_case(0, "range");
        let seen: std::collections::BTreeSet<_> = (0..200).map(|_| rng.range(3..=6)).collect();
        assert_eq!(Vec::from_iter(seen), [3, 4, 5, 6]);
    }
}
