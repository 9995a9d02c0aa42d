//! The record that tells "never triggered" from "triggered but not noticed".

use crate::{FIRED_VARIABLE, fatal};
use std::sync::Once;

static FIRED: Once = Once::new();

/// Records that the fault is about to change what the driver does.
pub fn fire() {
    FIRED.call_once(|| {
        let Some(path) = std::env::var_os(FIRED_VARIABLE).filter(|path| !path.is_empty()) else { return };
        if let Err(error) = std::fs::File::options().create(true).append(true).open(&path) {
            fatal(&format!("cannot create {path:?}, named by {FIRED_VARIABLE}: {error}"));
        }
    });
}

/// Fires if `condition` holds, and returns it.
pub fn fires(condition: bool) -> bool {
    if condition {
        fire();
    }
    condition
}

pub fn has_fired() -> bool {
    FIRED.is_completed()
}
