//! Values that are costly to make, made once however many threads ask.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, TryLockError};
use std::time::Duration;

use deepen_search::Cancel;

use super::TableError;
use crate::lock;

pub(crate) struct Shelf<K, V>(Mutex<HashMap<K, Arc<Slot<V>>>>);

struct Slot<V> {
    value: OnceLock<Arc<V>>,
    making: Mutex<()>,
}

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Shelf<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<Arc<V>> {
        lock(&self.0).get(key)?.value.get().cloned()
    }

    /// The value for `key`. One caller makes it while the others wait; if it fails, the next tries.
    pub(crate) fn get_or_make(
        &self,
        key: K,
        cancel: &Cancel,
        make: impl FnOnce() -> Result<V, TableError>,
    ) -> Result<Arc<V>, TableError> {
        let empty = || {
            Arc::new(Slot {
                value: OnceLock::new(),
                making: Mutex::new(()),
            })
        };
        let slot = lock(&self.0).entry(key).or_insert_with(empty).clone();
        let _making = wait_for(cancel, || match slot.making.try_lock() {
            Err(TryLockError::WouldBlock) if slot.value.get().is_none() => None,
            turn => Some(turn),
        })?;
        if let Some(value) = slot.value.get() {
            return Ok(value.clone());
        }
        let value = make()?;
        Ok(slot.value.get_or_init(|| value.into()).clone())
    }
}

/// Tries until it succeeds. Blocking would be simpler, but could not be cancelled.
pub(super) fn wait_for<T>(
    cancel: &Cancel,
    mut attempt: impl FnMut() -> Option<T>,
) -> Result<T, TableError> {
    loop {
        if let Some(value) = attempt() {
            return Ok(value);
        } else if cancel.is_cancelled() {
            return Err(TableError::Cancelled);
        }
        std::thread::sleep(Duration::from_micros(250));
    }
}
