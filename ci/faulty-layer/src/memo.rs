//! What a fault or a profile remembers from one call to the next.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A map for a `static`. Its lock is never held during a call of the driver, which may call back.
pub struct Memo<K, V>(Mutex<BTreeMap<K, V>>);

impl<K: Ord + Copy, V> Memo<K, V> {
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

    pub fn take_all(&self) -> Vec<V> {
        std::mem::take(&mut *self.lock()).into_values().collect()
    }
}

impl<K: Ord + Copy, V> Memo<K, Vec<V>> {
    /// Changes a list, which is kept only while it has items.
    pub fn update<R>(&self, key: K, change: impl FnOnce(&mut Vec<V>) -> R) -> R {
        let mut all = self.lock();
        let mut list = all.remove(&key).unwrap_or_default();
        let result = change(&mut list);
        all.extend((!list.is_empty()).then_some((key, list)));
        result
    }
}

impl<K: Ord + Copy, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K) -> Option<V> {
        self.lock().get(&key).cloned()
    }

    /// The value of `key`, which becomes `value` if it has none.
    pub fn get_or(&self, key: K, value: V) -> V {
        self.lock().entry(key).or_insert(value).clone()
    }

    pub fn values(&self) -> Vec<V> {
        self.lock().values().cloned().collect()
    }

    /// The entry with the greatest key that is not above `key`.
    pub fn floor(&self, key: K) -> Option<(K, V)> {
        self.lock().range(..=key).next_back().map(|(key, value)| (*key, value.clone()))
    }

    pub fn clear(&self) {
        self.lock().clear();
    }
}
