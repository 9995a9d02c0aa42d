//! The rectangular commands on buffers. Everything counts bytes.

use super::{Buffer, ClResult, Enqueue, Enqueued, Ptr, enqueue::submit};

/// Where a box of bytes lies in linear memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pitched {
    pub origin: [usize; 3],
    /// The row and slice pitch; 0 is packed.
    pub pitches: [usize; 2],
}

impl Pitched {
    /// The offset of a row's first byte. It saturates, since one that wrapped round would pass for in bounds.
    fn start(&self, region: [usize; 3], y: usize, z: usize) -> usize {
        let row = if self.pitches[0] == 0 { region[0] } else { self.pitches[0] };
        let slice = if self.pitches[1] == 0 { region[1].saturating_mul(row) } else { self.pitches[1] };
        let along = |axis: usize, steps, pitch| self.origin[axis].saturating_add(steps).saturating_mul(pitch);
        along(2, z, slice).saturating_add(along(1, y, row)).saturating_add(self.origin[0])
    }

    /// The bytes of each row of `region`, in order.
    pub fn rows(self, region: [usize; 3]) -> impl Iterator<Item = std::ops::Range<usize>> {
        let starts =
            (0..region[1] * region[2]).map(move |row| self.start(region, row % region[1], row / region[1]));
        starts.map(move |start| start..start + region[0])
    }

    /// The offset after the last byte of `region`.
    pub fn end(&self, region: [usize; 3]) -> usize {
        self.start(region, region[1].saturating_sub(1), region[2].saturating_sub(1)).saturating_add(region[0])
    }
}

type InBuffer<'a> = (&'a Buffer<u8>, Pitched);

/// Reads and writes take the same arguments.
macro_rules! transfer {
    ($method:ident, $call:ident, $role:ident) => {
        #[track_caller]
        pub fn $method(
            self,
            buffer: InBuffer,
            host: (&Ptr, Pitched),
            region: [usize; 3],
        ) -> ClResult<Enqueued<'q>> {
            let address = self.$role(host.0, host.1.end(region));
            let (blocking, there, here) = (self.blocking, buffer.1, host.1);
            // SAFETY: the host's range is in bounds, and is freed only after all commands have ended.
            unsafe {
                submit!(
                    self,
                    $call(
                        buffer.0.raw(),
                        blocking,
                        there.origin.as_ptr(),
                        here.origin.as_ptr(),
                        region.as_ptr(),
                        there.pitches[0],
                        there.pitches[1],
                        here.pitches[0],
                        here.pitches[1],
                        address
                    )
                )
            }
        }
    };
}

impl<'q> Enqueue<'q> {
    transfer!(read_rect, clEnqueueReadBufferRect, target);
    transfer!(write_rect, clEnqueueWriteBufferRect, source);

    #[track_caller]
    pub fn copy_rect(self, from: InBuffer, to: InBuffer, region: [usize; 3]) -> ClResult<Enqueued<'q>> {
        let (source, target) = (from.1, to.1);
        // SAFETY: the handles are alive, and each array has three entries.
        unsafe {
            submit!(
                self,
                clEnqueueCopyBufferRect(
                    from.0.raw(),
                    to.0.raw(),
                    source.origin.as_ptr(),
                    target.origin.as_ptr(),
                    region.as_ptr(),
                    source.pitches[0],
                    source.pitches[1],
                    target.pitches[0],
                    target.pitches[1]
                )
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_follow_the_pitches_and_zero_is_packed() {
        let rows = |pitches| Vec::from_iter(Pitched { origin: [1, 1, 1], pitches }.rows([2, 2, 2]));
        assert_eq!(rows([10, 100]), [111..113, 121..123, 211..213, 221..223]);
        assert_eq!(rows([10, 0]), [31..33, 41..43, 51..53, 61..63]);
        assert_eq!(rows([0, 0]), [7..9, 9..11, 11..13, 13..15]);
    }
}
