//! A slab whose values can also be found by their content.

use super::id::Id;
use super::slab::Slab;
use foldhash::SharedSeed;
use foldhash::quality::SeedableRandomState;
use hashbrown::HashTable;
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hash};
use std::ops::{Index, IndexMut};

/// Hashes keys under a seed from the operating system, since peers choose the keys.
#[derive(Clone)]
pub struct SeededState(SeedableRandomState);

impl Default for SeededState {
    fn default() -> Self {
        let seed = RandomState::new().hash_one(());
        Self(SeedableRandomState::with_seed(seed, SharedSeed::global_random()))
    }
}

impl BuildHasher for SeededState {
    type Hasher = <SeedableRandomState as BuildHasher>::Hasher;

    fn build_hasher(&self) -> Self::Hasher {
        self.0.build_hasher()
    }
}

/// The hash of a key, which a failed lookup returns for the subsequent insertion.
#[derive(Clone, Copy)]
pub struct KeyHash(u32);

impl KeyHash {
    /// hashbrown takes the bucket from the low bits and the tag from the high bits.
    fn to_u64(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

pub struct Table<I, T> {
    hash_state: SeededState,
    index: HashTable<I>,
    slab: Slab<I, (KeyHash, T)>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { hash_state: SeededState::default(), index: HashTable::new(), slab: Slab::default() }
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// The id of the value that has this key, or else the hash to insert it with.
    pub fn find(&self, key: impl Hash, has_key: impl Fn(&T) -> bool) -> Result<I, KeyHash> {
        let hash = KeyHash(self.hash_state.hash_one(key) as u32);
        self.index.find(hash.to_u64(), |&id| has_key(&self[id])).copied().ok_or(hash)
    }

    /// [`Self::find`] for a key that is bytes, such as a GID or a name.
    pub fn find_bytes(&self, key: &[u8], get_key: impl Fn(&T) -> &[u8]) -> Result<I, KeyHash> {
        self.find(key, |value| get_key(value) == key)
    }

    pub fn insert(&mut self, hash: KeyHash, value: T) -> I {
        let id = self.slab.insert((hash, value));
        self.index.insert_unique(hash.to_u64(), id, |&id| self.slab[id].0.to_u64());
        id
    }

    pub fn remove(&mut self, id: I) -> T {
        let (hash, value) = self.slab.remove(id);
        if let Ok(entry) = self.index.find_entry(hash.to_u64(), |&entry_id| entry_id == id) {
            entry.remove();
        }
        if self.index.num_buckets() > 4096.max(16 * self.len()) {
            self.index.shrink_to(2 * self.len(), |&id| self.slab[id].0.to_u64());
        }
        value
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.slab.iter().map(|(id, (_, value))| (id, value))
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.slab[id].1
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.slab[id].1
    }
}
