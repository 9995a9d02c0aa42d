//! The name that a search is for, with the places of each of its bytes.

pub(super) struct Subject {
    pub text: Vec<u8>,
    /// A bit for each ASCII byte that it has.
    pub bytes: u128,
    /// For every 64 places and each such byte, a bit per place.
    places: Vec<[u64; 128]>,
}

impl Subject {
    pub fn new(text: Vec<u8>) -> Self {
        let (mut bytes, mut places) = (0, vec![[0; 128]; text.len().div_ceil(64)]);
        for (at, &byte) in text.iter().enumerate().filter(|(_, byte)| byte.is_ascii()) {
            bytes |= 1 << byte;
            places[at / 64][usize::from(byte)] |= 1 << (at % 64);
        }
        Self { text, bytes, places }
    }

    /// The first place of an ASCII byte at or after `from`.
    pub fn find(&self, byte: u8, mut from: usize) -> Option<usize> {
        loop {
            match self.places.get(from / 64)?[usize::from(byte)] >> (from % 64) {
                0 => from += 64 - from % 64,
                bits => return Some(from + bits.trailing_zeros() as usize),
            }
        }
    }
}
