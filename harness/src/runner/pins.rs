//! The pins of this process's workers. A process tests one device, so they are part of its environment.

use super::Launcher;
use crate::{base::lock, results::Pins};
use std::sync::Mutex;

static PINS: Mutex<Pins> = Mutex::new(Pins::new());

pub(super) fn set(pins: Pins) {
    *lock(&PINS) = pins;
}

impl Launcher {
    /// The driver's variables that the baseline has set.
    pub fn pins(&self) -> Pins {
        lock(&PINS).clone()
    }

    /// The pins as the start of a shell command. Their names and values need no quotes.
    pub fn pinned_command(&self) -> String {
        let pins = self.pins();
        if pins.is_empty() { String::new() } else { format!("env {} ", crate::results::assignments(&pins)) }
    }
}
