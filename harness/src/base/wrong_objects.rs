//! Whether negative tests may pass a live object of the wrong kind. It holds for a whole process.

use std::sync::atomic::{AtomicBool, Ordering};

/// The word of `--invalid-object-scenarios` that asks for such objects.
pub(crate) const SCENARIO: &str = "valid_object_wrong_type";

/// The option, as the Skip of a case that needs it names it.
pub(crate) fn option() -> String {
    format!("--invalid-object-scenarios={SCENARIO}")
}

static ARE_WANTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn want(wanted: bool) {
    ARE_WANTED.store(wanted, Ordering::Relaxed);
}

pub(crate) fn are_wanted() -> bool {
    ARE_WANTED.load(Ordering::Relaxed)
}
