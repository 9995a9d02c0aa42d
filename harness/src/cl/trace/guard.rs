//! Moves the lists, patterns, values and texts that a call reads to just before a guard page, and spoils them once it
//! has returned. A driver that reads past one then crashes in every run, and one that reads it late finds junk.

use super::{capture::MOST_BYTES, functions::Index, kind::Kind};
use crate::base::{guard_page::BeforeGuard, lock};
use std::{ptr, sync::Mutex};

const JUNK: u8 = 0xd5;

/// They are never unmapped, so that a late read stays harmless.
static SPARE: Mutex<Vec<BeforeGuard>> = Mutex::new(Vec::new());

/// The copy of one argument.
pub(in crate::cl) struct Moved {
    memory: Option<BeforeGuard>,
    start: *mut u8,
    len: usize,
}

impl Moved {
    /// `bytes` are what was recorded of the argument. Gives nothing for one that must stay where it is.
    pub fn of(function: Index, kind: Kind, bytes: &[u8]) -> Option<Self> {
        use {Index::*, Kind::*};
        let end: &[u8] = match (function, kind) {
            // Another argument points into these.
            (clEnqueueNativeKernel, Bytes(_)) => return None,
            // The specification does not say that these lists may be reused when the call returns.
            (clEnqueueMigrateMemObjects, Handles(super::Class::Buffer, _)) => return None,
            (clEnqueueSVMMigrateMem, Addresses(_) | Sizes(_)) => return None,
            // A driver that reads this late would free what a later call left here. Its wrapper wipes it instead.
            (clEnqueueSVMFree, Addresses(_)) => return None,
            // These properties are no pairs, and with a narrower word some are not words.
            (clCreateSubDevices, Properties) => return None,
            (_, Properties) if size_of::<usize>() == 8 => &[0; 8],
            (_, Text | Triple | Sizes(_) | Handles(..) | Addresses(_) | Bytes(_)) => &[],
            // A crash here would hide the pixels of every fill. `guard_page_colour` guards the colour instead.
            (clEnqueueFillImage, Colour) => return None,
            (_, Colour | Format | Description | Region) => &[],
            _ => return None,
        };
        // The record may have been cut short.
        (bytes.len() + end.len() < MOST_BYTES).then(|| Self::list(&[bytes, end].concat()))
    }

    /// Moves any list, such as one that the trace does not follow.
    pub fn list<T: Copy>(list: &[T]) -> Self {
        let len = size_of_val(list);
        let spare = {
            let mut spares = lock(&SPARE);
            spares.iter().rposition(|memory| memory.room() >= len).map(|index| spares.remove(index))
        };
        let memory = spare.unwrap_or_else(|| BeforeGuard::new(len.max(MOST_BYTES)));
        // The size of a value is a multiple of its alignment, so the start is aligned.
        let start = memory.last(len);
        // SAFETY: there is room for the list, and no one else has the memory.
        unsafe { start.copy_from_nonoverlapping(list.as_ptr().cast(), len) };
        Self { memory: Some(memory), start, len }
    }

    /// The list as a call takes it, which is NULL for an empty one.
    pub fn pointer<T>(&self) -> *const T {
        if self.len == 0 { ptr::null() } else { self.start.cast() }
    }

    pub fn address(&self) -> u64 {
        self.start as u64
    }
}

impl Drop for Moved {
    fn drop(&mut self) {
        // SAFETY: these bytes lie in the memory, which the call is done with.
        unsafe { self.start.write_bytes(JUNK, self.len) };
        lock(&SPARE).extend(self.memory.take());
    }
}

#[cfg(test)]
mod tests {
    use super::{super::recorded, *};
    use crate::base::guard_page::tests::is_readable;

    #[test]
    fn a_list_of_any_length_ends_at_a_guard_page_and_an_empty_one_is_null() {
        for len in [3, MOST_BYTES / 4, MOST_BYTES + 1, 1] {
            let list = Vec::from_iter(1..=len as u32);
            let moved = Moved::list(&list);
            let copy = moved.pointer::<u32>();
            // SAFETY: the copy is as long as the list, and is alive.
            unsafe {
                assert!(std::slice::from_raw_parts(copy, len) == list && !is_readable(copy.add(len).cast()))
            };
        }
        assert!(Moved::list::<u32>(&[]).pointer::<u32>().is_null());
    }

    #[test]
    fn a_pattern_ends_at_a_guard_page_and_is_spoilt_after_the_call() {
        let pattern = [1_u8, 2, 3, 4];
        let words = [0, 0, pattern.as_ptr() as u64, 4, 0, 8, 0, 0, 0];
        // SAFETY: the only pointer has the stated length, and its copy is never unmapped.
        let later = unsafe {
            let given = recorded(Index::clEnqueueFillBuffer, words, |given| {
                let copy = given[2] as *const [u8; 4];
                assert!(copy.read() == pattern && !is_readable(copy.add(1).cast()));
                assert_eq!((&given[..2], &given[3..]), (&words[..2], &words[3..]));
                copy
            });
            given.read_volatile()
        };
        assert_ne!(later, pattern);
    }
}
