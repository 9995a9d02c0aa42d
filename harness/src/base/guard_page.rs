//! Host memory that ends where a page without access begins, so that reading past it is a crash.

use std::{io, ptr};

pub(crate) struct BeforeGuard {
    start: *mut u8,
    /// The bytes before the guard page.
    room: usize,
}

// SAFETY: the value owns its mapping, and gives out only an address.
unsafe impl Send for BeforeGuard {}
// SAFETY: as for `Send`.
unsafe impl Sync for BeforeGuard {}

fn page() -> usize {
    // SAFETY: the call only reads a setting of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

impl BeforeGuard {
    /// Has room for at least `bytes`.
    pub fn new(bytes: usize) -> Self {
        let room = bytes.max(1).next_multiple_of(page());
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new mapping at an address of the system's choice overlaps nothing, and the room is part of it.
        let (start, is_open) = unsafe {
            let start = libc::mmap(ptr::null_mut(), room + page(), libc::PROT_NONE, flags, -1, 0);
            let access = libc::PROT_READ | libc::PROT_WRITE;
            (start, start != libc::MAP_FAILED && libc::mprotect(start, room, access) == 0)
        };
        assert!(is_open, "cannot map {room} bytes: {}", io::Error::last_os_error());
        Self { start: start.cast(), room }
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// The address of the last `bytes` before the guard.
    pub fn last(&self, bytes: usize) -> *mut u8 {
        self.start.wrapping_add(self.room.checked_sub(bytes).expect("there is room"))
    }
}

impl Drop for BeforeGuard {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and it is not used again.
        unsafe { libc::munmap(self.start.cast(), self.room + page()) };
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use std::os::fd::AsRawFd;

    /// Asks the system, which reports a bad address where a load would crash.
    pub fn is_readable(address: *const u8) -> bool {
        let file = tempfile::tempfile().unwrap();
        // SAFETY: the system checks the address.
        unsafe { libc::write(file.as_raw_fd(), address.cast(), 1) == 1 }
    }

    #[test]
    fn the_byte_after_the_last_cannot_be_read() {
        for bytes in [1, 4096, 70_001] {
            let memory = BeforeGuard::new(bytes);
            let readable = [bytes, 1, 0].map(|before| is_readable(memory.last(before)));
            assert_eq!(readable, [true, true, false]);
        }
    }
}
