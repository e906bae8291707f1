//! Hashing that is the same in every run, so that node counts are too.

use ahash::RandomState;

pub(crate) const HASHER: RandomState = RandomState::with_seeds(0, 0, 0, 0);

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, RandomState>;

pub(crate) fn new_map<K, V>() -> HashMap<K, V> {
    HashMap::with_hasher(HASHER)
}
