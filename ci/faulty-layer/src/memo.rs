//! What a fault remembers from one call to the next.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A map for a `static`. Its lock is never held during a call of the driver, which may call back.
pub struct Memo<K, V>(Mutex<BTreeMap<K, V>>);

impl<K: Ord + Copy, V: Clone> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Remembers `value`, and returns the one before it.
    pub fn swap(&self, key: K, value: V) -> Option<V> {
        self.lock().insert(key, value)
    }

    pub fn take(&self, key: K) -> Option<V> {
        self.lock().remove(&key)
    }

    /// The entry with the greatest key that is not above `key`.
    pub fn floor(&self, key: K) -> Option<(K, V)> {
        self.lock().range(..=key).next_back().map(|(key, value)| (*key, value.clone()))
    }

    pub fn clear(&self) {
        self.lock().clear();
    }
}
