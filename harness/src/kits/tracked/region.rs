//! The host's model of a copy between boxes of bytes or pixels.

use super::Tracked;
use crate::cl::Pitched;

/// A box of pixels.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub origin: [usize; 3],
    pub region: [usize; 3],
}

impl Tracked {
    /// The model's pixels in `window`, packed.
    pub fn pixels(&self, window: Window) -> Vec<u8> {
        let (at, region) = self.bytes_of(window);
        gather(self.model(), at, region)
    }

    /// Records that packed pixels were put in `window`.
    pub fn put_pixels(&mut self, window: Window, packed: &[u8]) {
        let (at, region) = self.bytes_of(window);
        scatter(self.model_mut(), at, region, packed);
    }

    fn bytes_of(&self, window: Window) -> (Pitched, [usize; 3]) {
        let desc = self.image().desc();
        let in_bytes = |[x, y, z]: [usize; 3]| [x * desc.pixel_bytes(), y, z];
        let pitches = [in_bytes(desc.size)[0], desc.bytes() / desc.size[2]];
        (Pitched { origin: in_bytes(window.origin), pitches }, in_bytes(window.region))
    }
}

/// The bytes of `region`, packed.
pub fn gather(from: &[u8], at: Pitched, region: [usize; 3]) -> Vec<u8> {
    at.rows(region).flat_map(|row| &from[row]).copied().collect()
}

/// Spreads packed bytes over `region`.
pub fn scatter(to: &mut [u8], at: Pitched, region: [usize; 3], packed: &[u8]) {
    for (row, bytes) in at.rows(region).zip(packed.chunks(region[0])) {
        to[row].copy_from_slice(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_moves_between_pitches_and_leaves_the_rest() {
        let packed = gather(&[0, 1, 2, 3, 4, 5], Pitched { origin: [1, 0, 0], pitches: [3, 0] }, [2, 2, 1]);
        assert_eq!(packed, [1, 2, 4, 5]);
        let mut to = [9; 10];
        scatter(&mut to, Pitched { origin: [0, 1, 0], pitches: [4, 0] }, [2, 2, 1], &packed);
        assert_eq!(to, [9, 9, 9, 9, 1, 2, 9, 9, 4, 5]);
    }
}
